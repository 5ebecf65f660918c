-- ranges of an integer key
SELECT count(*) AS assay_0,
  toString(minOrNull(`id`)) AS assay_1,
  toString(maxOrNull(`id`)) AS assay_2
FROM `orders`;
SELECT toString(assay1_0) AS assay2_0,
  toString(assay1_1) AS assay2_1,
  toString(assay1_2) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sumOrNull(toInt128(assay_1)) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (toString(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (toString(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (toString(if(isNaN(`ratio`), nan, toFloat64(`ratio`) + 0)) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (toString(toUInt8(`paid`)) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (toString(toInt64(toInt32(`day`)) * 86400000000) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (toString(toUnixTimestamp64Micro(toDateTime64(`clock`, 6))) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (toString(toUnixTimestamp64Micro(toDateTime64(`instant`, 6))) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(toString(`uuid`)))) || ':' || toString(toString(`uuid`))) END)), 1, 8))), 4)), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT toString(assay_0) AS assay1_0,
  toString(assay_1) AS assay1_1,
  toFloat64(assay_2) AS assay1_2,
  toString(toUInt8(assay_3)) AS assay1_3,
  toString(assay_4) AS assay1_4,
  toString(assay_5, 'UTC') AS assay1_5,
  toString(assay_6, 'UTC') AS assay1_6,
  assay_7
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  if(isNaN(`ratio`), nan, toFloat64(`ratio`) + 0) AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5,
  `instant` AS assay_6,
  toString(`uuid`) AS assay_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT toString(assay1_0) AS assay2_0,
  toString(assay1_1) AS assay2_1,
  toString(assay1_2) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sumOrNull(toInt128(assay_1)) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (toString(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (toString(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (toString(if(isNaN(`ratio`), nan, toFloat64(`ratio`) + 0)) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (toString(toUInt8(`paid`)) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (toString(toInt64(toInt32(`day`)) * 86400000000) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (toString(toUnixTimestamp64Micro(toDateTime64(`clock`, 6))) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (toString(toUnixTimestamp64Micro(toDateTime64(`instant`, 6))) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(toString(`uuid`)))) || ':' || toString(toString(`uuid`))) END)), 1, 8))), 4)), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT toString(assay_0) AS assay1_0,
  toString(assay_1) AS assay1_1,
  toFloat64(assay_2) AS assay1_2,
  toString(toUInt8(assay_3)) AS assay1_3,
  toString(assay_4) AS assay1_4,
  toString(assay_5, 'UTC') AS assay1_5,
  toString(assay_6, 'UTC') AS assay1_6,
  assay_7
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  if(isNaN(`ratio`), nan, toFloat64(`ratio`) + 0) AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5,
  `instant` AS assay_6,
  toString(`uuid`) AS assay_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM `orders`;
SELECT toString(assay1_0) AS assay2_0,
  toString(assay1_1) AS assay2_1,
  toString(assay1_2) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sumOrNull(toInt128(assay_1)) AS assay1_2
FROM (SELECT (coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), 1) % 3) AS assay_0,
  coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
SELECT assay_0
FROM (SELECT `name` AS assay_0
FROM `orders`
WHERE ((coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), 1) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT toString(assay1_0) AS assay2_0,
  toString(assay1_1) AS assay2_1,
  toString(assay1_2) AS assay2_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  sumOrNull(toInt128(assay_1)) AS assay1_2
FROM (SELECT (coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), (-1)) % 3) AS assay_0,
  coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY CASE WHEN assay1_0 IS NULL THEN 1 ELSE 0 END, assay1_0;
--   On replica:
SELECT assay_0
FROM (SELECT `name` AS assay_0
FROM `orders`
WHERE ((coalesce(toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (toString(lengthUTF8(toString(`name`))) || ':' || toString(`name`)) END)), 1, 8))), 4)), (-1)) % 3) IN (2))) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
