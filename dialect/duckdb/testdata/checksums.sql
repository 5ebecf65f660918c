-- ranges of an integer key
SELECT count(*) AS assay_0,
  min("id") AS assay_1,
  max("id") AS assay_2
FROM "orders";
SELECT assay1_0, assay1_1, CAST(assay1_2 AS VARCHAR) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS VARCHAR) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (regexp_replace(CAST("amount" AS VARCHAR), '\.0*$|(\.\d*[1-9])0+$', '\1') || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (regexp_replace(CAST("ratio" AS VARCHAR), '\.0*$|(\.\d*[1-9])0+$', '\1') || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS VARCHAR) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("day") THEN CAST(epoch_us("day") AS VARCHAR) END || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("clock") THEN CAST(epoch_us("clock") AS VARCHAR) END || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("instant") THEN CAST(epoch_us("instant") AS VARCHAR) END || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("uuid" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0, CAST(assay_1 AS VARCHAR) AS assay1_1,
  assay_2, assay_3, CAST(assay_4 AS VARCHAR) AS assay1_4,
  CAST(assay_5 AS VARCHAR) AS assay1_5,
  CAST(timezone('UTC', assay_6) AS VARCHAR) AS assay1_6,
  assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  "ratio" AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  (CAST("uuid" AS VARCHAR) COLLATE "C") AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, CAST(assay1_2 AS VARCHAR) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS VARCHAR) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (regexp_replace(CAST("amount" AS VARCHAR), '\.0*$|(\.\d*[1-9])0+$', '\1') || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (regexp_replace(CAST("ratio" AS VARCHAR), '\.0*$|(\.\d*[1-9])0+$', '\1') || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS VARCHAR) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("day") THEN CAST(epoch_us("day") AS VARCHAR) END || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("clock") THEN CAST(epoch_us("clock") AS VARCHAR) END || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CASE WHEN isfinite("instant") THEN CAST(epoch_us("instant") AS VARCHAR) END || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("uuid" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0, CAST(assay_1 AS VARCHAR) AS assay1_1,
  assay_2, assay_3, CAST(assay_4 AS VARCHAR) AS assay1_4,
  CAST(assay_5 AS VARCHAR) AS assay1_5,
  CAST(timezone('UTC', assay_6) AS VARCHAR) AS assay1_6,
  assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  "ratio" AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  (CAST("uuid" AS VARCHAR) COLLATE "C") AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM "orders";
SELECT assay1_0, assay1_1, CAST(assay1_2 AS VARCHAR) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT (coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), 1) % 3) AS assay_0,
  coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0
FROM (SELECT (CAST("name" AS VARCHAR) COLLATE "C") AS assay_0
FROM "orders"
WHERE ((coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), 1) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, CAST(assay1_2 AS VARCHAR) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT (coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), (-1)) % 3) AS assay_0,
  coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0
FROM (SELECT (CAST("name" AS VARCHAR) COLLATE "C") AS assay_0
FROM "orders"
WHERE ((coalesce(CAST('0x' || left(sha256((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) AS VARCHAR) || ':' || CAST((CAST("name" AS VARCHAR) COLLATE "C") AS VARCHAR)) END)), 15) AS BIGINT), (-1)) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
