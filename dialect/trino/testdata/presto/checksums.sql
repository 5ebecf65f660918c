-- ranges of an integer key
SELECT count(*) AS assay_0,
  min("id") AS assay_1,
  max("id") AS assay_2
FROM "orders";
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(19, 0))) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS VARCHAR) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (regexp_replace(CAST("amount" AS VARCHAR), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN ("ratio" + 0) IS NOT NULL THEN regexp_replace(json_format(CAST(("ratio" + 0) AS JSON)), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS VARCHAR) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', CAST(CAST("day" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE)) * 1000 AS VARCHAR) || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', CAST(CAST("clock" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE)) * 1000 AS VARCHAR) || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', "instant") * 1000 AS VARCHAR) || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST(CAST("uuid" AS VARCHAR) AS VARCHAR)) AS VARCHAR) || ':' || CAST(CAST("uuid" AS VARCHAR) AS VARCHAR)) END)))), 1, 15), 16), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0, assay_1, assay_2, assay_3, CAST(assay_4 AS VARCHAR) AS assay1_4,
  CAST(assay_5 AS VARCHAR) AS assay1_5,
  replace(CAST(assay_6 AT TIME ZONE 'UTC' AS VARCHAR), ' UTC') AS assay1_6,
  assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  ("ratio" + 0) AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  CAST("uuid" AS VARCHAR) AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(19, 0))) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS VARCHAR) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (regexp_replace(CAST("amount" AS VARCHAR), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN ("ratio" + 0) IS NOT NULL THEN regexp_replace(json_format(CAST(("ratio" + 0) AS JSON)), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS VARCHAR) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', CAST(CAST("day" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE)) * 1000 AS VARCHAR) || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', CAST(CAST("clock" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE)) * 1000 AS VARCHAR) || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', "instant") * 1000 AS VARCHAR) || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST(CAST("uuid" AS VARCHAR) AS VARCHAR)) AS VARCHAR) || ':' || CAST(CAST("uuid" AS VARCHAR) AS VARCHAR)) END)))), 1, 15), 16), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0, assay_1, assay_2, assay_3, CAST(assay_4 AS VARCHAR) AS assay1_4,
  CAST(assay_5 AS VARCHAR) AS assay1_5,
  replace(CAST(assay_6 AT TIME ZONE 'UTC' AS VARCHAR), ' UTC') AS assay1_6,
  assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  ("ratio" + 0) AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  CAST("uuid" AS VARCHAR) AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM "orders";
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(19, 0))) AS assay1_2
FROM (SELECT (coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), 1) % 3) AS assay_0,
  coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0
FROM (SELECT "name" AS assay_0
FROM "orders"
WHERE ((coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), 1) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(19, 0))) AS assay1_2
FROM (SELECT (coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), (-1)) % 3) AS assay_0,
  coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0
FROM (SELECT "name" AS assay_0
FROM "orders"
WHERE ((coalesce(from_base(substr(to_hex(sha256(to_utf8((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST("name" AS VARCHAR)) AS VARCHAR) || ':' || CAST("name" AS VARCHAR)) END)))), 1, 15), 16), (-1)) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
