-- ranges of an integer key
SELECT count(*) AS assay_0,
  min("id") AS assay_1,
  max("id") AS assay_2
FROM "orders";
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS text) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (CAST(trim_scale("amount") AS text) || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN CAST("ratio" AS text) END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS text) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("day") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "day") AS numeric) ELSE CAST(extract(epoch FROM "day") AS bigint) END * 1000000) AS text) ELSE CAST(extract(epoch FROM "day") AS text) END || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("clock") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "clock") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "clock")) AS bigint) + CAST(extract(microseconds FROM "clock") AS bigint) % 1000000 * 0.000001 END * 1000000) AS text) ELSE CAST(extract(epoch FROM "clock") AS text) END || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("instant") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "instant") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "instant")) AS bigint) + CAST(extract(microseconds FROM "instant") AS bigint) % 1000000 * 0.000001 END * 1000000) AS text) ELSE CAST(extract(epoch FROM "instant") AS text) END || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS text) COLLATE "C") AS text)) AS text) || ':' || CAST((CAST("uuid" AS text) COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;
SELECT assay_0, assay_1, assay_2, assay_3, assay_4, assay_5, assay_6, assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  "ratio" AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  (CAST("uuid" AS text) COLLATE "C") AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS text) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (CAST(trim_scale("amount") AS text) || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN CAST("ratio" AS text) END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS text) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("day") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "day") AS numeric) ELSE CAST(extract(epoch FROM "day") AS bigint) END * 1000000) AS text) ELSE CAST(extract(epoch FROM "day") AS text) END || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("clock") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "clock") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "clock")) AS bigint) + CAST(extract(microseconds FROM "clock") AS bigint) % 1000000 * 0.000001 END * 1000000) AS text) ELSE CAST(extract(epoch FROM "clock") AS text) END || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 OR isfinite("instant") THEN CAST(trunc(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "instant") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "instant")) AS bigint) + CAST(extract(microseconds FROM "instant") AS bigint) % 1000000 * 0.000001 END * 1000000) AS text) ELSE CAST(extract(epoch FROM "instant") AS text) END || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS text) COLLATE "C") AS text)) AS text) || ':' || CAST((CAST("uuid" AS text) COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;
--   On replica:
SELECT assay_0, assay_1, assay_2, assay_3, assay_4, assay_5, assay_6, assay_7
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  "ratio" AS assay_2,
  "paid" AS assay_3,
  "day" AS assay_4,
  "clock" AS assay_5,
  "instant" AS assay_6,
  (CAST("uuid" AS text) COLLATE "C") AS assay_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) AS assay1 ORDER BY assay_0;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM "orders";
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT (coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) % 3) AS assay_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;
SELECT assay_0
FROM (SELECT ("name" COLLATE "C") AS assay_0
FROM "orders"
WHERE ((coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) % 3) IN (2))) AS assay1 ORDER BY assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(assay_1) AS assay1_2
FROM (SELECT (coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) % 3) AS assay_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;
--   On replica:
SELECT assay_0
FROM (SELECT ("name" COLLATE "C") AS assay_0
FROM "orders"
WHERE ((coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) % 3) IN (2))) AS assay1 ORDER BY assay_0;
