-- ranges of an integer key
SELECT count(*) AS assay0_0,
  min("id") AS assay0_1,
  max("id") AS assay0_2
FROM "orders";
SELECT "assay1_0", "assay1_1", "assay1_2"
FROM (SELECT "assay0_0" AS assay1_0,
  count(*) AS assay1_1,
  sum("assay0_1") AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay0_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS text) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (CAST(trim_scale("amount") AS text) || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN CAST("ratio" AS text) END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS text) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "day") * 1000000) AS text) || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "clock") * 1000000) AS text) || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "instant") * 1000000) AS text) || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS text) COLLATE "C") AS text)) AS text) || ':' || CAST((CAST("uuid" AS text) COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) AS assay0_1
FROM "orders") assay_level1
GROUP BY "assay0_0") assay_level2
ORDER BY "assay1_0";
SELECT "assay0_0", "assay0_1", "assay0_2", "assay0_3", "assay0_4", "assay0_5", "assay0_6", "assay0_7"
FROM (SELECT "id" AS assay0_0,
  "amount" AS assay0_1,
  "ratio" AS assay0_2,
  "paid" AS assay0_3,
  "day" AS assay0_4,
  "clock" AS assay0_5,
  "instant" AS assay0_6,
  (CAST("uuid" AS text) COLLATE "C") AS assay0_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) assay_level1
ORDER BY "assay0_0";
--   On replica:
SELECT "assay1_0", "assay1_1", "assay1_2"
FROM (SELECT "assay0_0" AS assay1_0,
  count(*) AS assay1_1,
  sum("assay0_1") AS assay1_2
FROM (SELECT ("id" - ("id" % 43)) AS assay0_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("id" IS NULL) THEN ';' ELSE (CAST("id" AS text) || ';') END || CASE WHEN ("amount" IS NULL) THEN ';' ELSE (CAST(trim_scale("amount") AS text) || ';') END || CASE WHEN ("ratio" IS NULL) THEN ';' ELSE (CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN CAST("ratio" AS text) END || ';') END || CASE WHEN ("paid" IS NULL) THEN ';' ELSE (CAST(CAST("paid" AS INTEGER) AS text) || ';') END || CASE WHEN ("day" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "day") * 1000000) AS text) || ';') END || CASE WHEN ("clock" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "clock") * 1000000) AS text) || ';') END || CASE WHEN ("instant" IS NULL) THEN ';' ELSE (CAST(trunc(extract(epoch FROM "instant") * 1000000) AS text) || ';') END || CASE WHEN ("uuid" IS NULL) THEN ';' ELSE (CAST(length(CAST((CAST("uuid" AS text) COLLATE "C") AS text)) AS text) || ':' || CAST((CAST("uuid" AS text) COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) AS assay0_1
FROM "orders") assay_level1
GROUP BY "assay0_0") assay_level2
ORDER BY "assay1_0";
--   On replica:
SELECT "assay0_0", "assay0_1", "assay0_2", "assay0_3", "assay0_4", "assay0_5", "assay0_6", "assay0_7"
FROM (SELECT "id" AS assay0_0,
  "amount" AS assay0_1,
  "ratio" AS assay0_2,
  "paid" AS assay0_3,
  "day" AS assay0_4,
  "clock" AS assay0_5,
  "instant" AS assay0_6,
  (CAST("uuid" AS text) COLLATE "C") AS assay0_7
FROM "orders"
WHERE (("id" - ("id" % 43)) IN (86))) assay_level1
ORDER BY "assay0_0";

-- ranges of the hash of a text key
SELECT count(*) AS assay0_0
FROM "orders";
SELECT "assay1_0", "assay1_1", "assay1_2"
FROM (SELECT "assay0_0" AS assay1_0,
  count(*) AS assay1_1,
  sum("assay0_1") AS assay1_2
FROM (SELECT (coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) % 3) AS assay0_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) AS assay0_1
FROM "orders") assay_level1
GROUP BY "assay0_0") assay_level2
ORDER BY "assay1_0";
SELECT "assay0_0"
FROM (SELECT ("name" COLLATE "C") AS assay0_0
FROM "orders"
WHERE ((coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), 1) % 3) IN (2))) assay_level1
ORDER BY "assay0_0";
--   On replica:
SELECT "assay1_0", "assay1_1", "assay1_2"
FROM (SELECT "assay0_0" AS assay1_0,
  count(*) AS assay1_1,
  sum("assay0_1") AS assay1_2
FROM (SELECT (coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) % 3) AS assay0_0,
  coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) AS assay0_1
FROM "orders") assay_level1
GROUP BY "assay0_0") assay_level2
ORDER BY "assay1_0";
--   On replica:
SELECT "assay0_0"
FROM (SELECT ("name" COLLATE "C") AS assay0_0
FROM "orders"
WHERE ((coalesce(CAST(CAST('x' || left(encode(sha256(convert_to((';' || CASE WHEN ("name" IS NULL) THEN ';' ELSE (CAST(length(CAST(("name" COLLATE "C") AS text)) AS text) || ':' || CAST(("name" COLLATE "C") AS text)) END), 'UTF8')), 'hex'), 15) AS bit(60)) AS bigint), (-1)) % 3) IN (2))) assay_level1
ORDER BY "assay0_0";
