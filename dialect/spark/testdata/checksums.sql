-- ranges of an integer key
SELECT count(*) AS assay_0,
  min(`id`) AS assay_1,
  max(`id`) AS assay_2
FROM `orders`;
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(28, 0))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`id` IS NULL) THEN concat(chr(59), '') ELSE (CAST(`id` AS STRING) || concat(chr(59), '')) END || CASE WHEN (`amount` IS NULL) THEN concat(chr(59), '') ELSE (regexp_replace(CAST(`amount` AS STRING), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || concat(chr(59), '')) END || CASE WHEN (`ratio` IS NULL) THEN concat(chr(59), '') ELSE (regexp_replace(CAST(`ratio` AS STRING), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || concat(chr(59), '')) END || CASE WHEN (`paid` IS NULL) THEN concat(chr(59), '') ELSE (CAST(CAST(`paid` AS INTEGER) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`day` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(CAST(concat(CAST(CAST(`day` AS TIMESTAMP_NTZ) AS STRING), ' UTC') AS TIMESTAMP_LTZ)) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`clock` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(CAST(concat(CAST(CAST(`clock` AS TIMESTAMP_NTZ) AS STRING), ' UTC') AS TIMESTAMP_LTZ)) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`instant` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(`instant`) AS STRING) || concat(chr(59), '')) END), 256), 1, 15), 16, 10) AS BIGINT), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0, assay_1, assay_2, assay_3, CAST(assay_4 AS STRING) AS assay1_4,
  CAST(assay_5 AS STRING) AS assay1_5,
  CAST(TIMESTAMP_NTZ '1970-01-01' + make_dt_interval(0, 0, 0, unix_micros(assay_6) * 0.000001BD) AS STRING) AS assay1_6
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  `ratio` AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5,
  `instant` AS assay_6
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(28, 0))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`id` IS NULL) THEN concat(chr(59), '') ELSE (CAST(`id` AS STRING) || concat(chr(59), '')) END || CASE WHEN (`amount` IS NULL) THEN concat(chr(59), '') ELSE (regexp_replace(CAST(`amount` AS STRING), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || concat(chr(59), '')) END || CASE WHEN (`ratio` IS NULL) THEN concat(chr(59), '') ELSE (regexp_replace(CAST(`ratio` AS STRING), '([.][0-9]*[1-9])0+$|[.]0+$', '$1') || concat(chr(59), '')) END || CASE WHEN (`paid` IS NULL) THEN concat(chr(59), '') ELSE (CAST(CAST(`paid` AS INTEGER) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`day` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(CAST(concat(CAST(CAST(`day` AS TIMESTAMP_NTZ) AS STRING), ' UTC') AS TIMESTAMP_LTZ)) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`clock` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(CAST(concat(CAST(CAST(`clock` AS TIMESTAMP_NTZ) AS STRING), ' UTC') AS TIMESTAMP_LTZ)) AS STRING) || concat(chr(59), '')) END || CASE WHEN (`instant` IS NULL) THEN concat(chr(59), '') ELSE (CAST(unix_micros(`instant`) AS STRING) || concat(chr(59), '')) END), 256), 1, 15), 16, 10) AS BIGINT), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0, assay_1, assay_2, assay_3, CAST(assay_4 AS STRING) AS assay1_4,
  CAST(assay_5 AS STRING) AS assay1_5,
  CAST(TIMESTAMP_NTZ '1970-01-01' + make_dt_interval(0, 0, 0, unix_micros(assay_6) * 0.000001BD) AS STRING) AS assay1_6
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  `ratio` AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5,
  `instant` AS assay_6
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM `orders`;
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(28, 0))) AS assay1_2
FROM (SELECT (coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), 1) % 3) AS assay_0,
  coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0
FROM (SELECT `name` AS assay_0
FROM `orders`
WHERE ((coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), 1) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sum(CAST(assay_1 AS DECIMAL(28, 0))) AS assay1_2
FROM (SELECT (coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), (-1)) % 3) AS assay_0,
  coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0
FROM (SELECT `name` AS assay_0
FROM `orders`
WHERE ((coalesce(CAST(conv(substr(sha2((concat(chr(59), '') || CASE WHEN (`name` IS NULL) THEN concat(chr(59), '') ELSE (CAST(length(CAST(`name` AS STRING)) AS STRING) || ':' || CAST(`name` AS STRING)) END), 256), 1, 15), 16, 10) AS BIGINT), (-1)) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
