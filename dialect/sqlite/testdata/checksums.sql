-- ranges of an integer key
SELECT count(*) AS assay_0,
  min(`id`) AS assay_1,
  max(`id`) AS assay_2
FROM `orders`;
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(assay_1 >> 32), sum(assay_1 & 4294967295), total(assay_1 - CAST(assay_1 AS INTEGER))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(assay_hash((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (assay_digits(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (assay_digits(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (assay_digits(`ratio`) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (assay_digits(CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (assay_microseconds(assay_date(`day`)) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`clock`, 'UTC')) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`instant`, 'UTC')) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END) END)), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0 NULLS LAST;
SELECT assay_0, assay_1, assay_2, assay_3, ltrim(assay_4, '?') AS assay1_4,
  ltrim(assay_5, '?') AS assay1_5,
  ltrim(assay_6, '?') AS assay1_6,
  assay_7
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  `ratio` AS assay_2,
  CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay_3,
  assay_date(`day`) AS assay_4,
  assay_time(`clock`, 'UTC') AS assay_5,
  assay_time(`instant`, 'UTC') AS assay_6,
  (CAST(`uuid` AS TEXT) COLLATE BINARY) AS assay_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY assay_0 NULLS LAST;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(assay_1 >> 32), sum(assay_1 & 4294967295), total(assay_1 - CAST(assay_1 AS INTEGER))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay_0,
  coalesce(assay_hash((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (assay_digits(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (assay_digits(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (assay_digits(`ratio`) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (assay_digits(CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (assay_microseconds(assay_date(`day`)) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`clock`, 'UTC')) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`instant`, 'UTC')) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END) END)), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0 NULLS LAST;
--   On replica:
SELECT assay_0, assay_1, assay_2, assay_3, ltrim(assay_4, '?') AS assay1_4,
  ltrim(assay_5, '?') AS assay1_5,
  ltrim(assay_6, '?') AS assay1_6,
  assay_7
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  `ratio` AS assay_2,
  CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay_3,
  assay_date(`day`) AS assay_4,
  assay_time(`clock`, 'UTC') AS assay_5,
  assay_time(`instant`, 'UTC') AS assay_6,
  (CAST(`uuid` AS TEXT) COLLATE BINARY) AS assay_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) AS assay1 ORDER BY assay_0 NULLS LAST;

-- ranges of the hash of a text key
SELECT count(*) AS assay_0
FROM `orders`;
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(assay_1 >> 32), sum(assay_1 & 4294967295), total(assay_1 - CAST(assay_1 AS INTEGER))) AS assay1_2
FROM (SELECT (coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) % 3) AS assay_0,
  coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0 NULLS LAST;
SELECT assay_0
FROM (SELECT (CAST(`name` AS TEXT) COLLATE BINARY) AS assay_0
FROM `orders`
WHERE ((coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) % 3) IN (2))) AS assay1 ORDER BY assay_0 NULLS LAST;
--   On replica:
SELECT assay1_0, assay1_1, assay1_2
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(assay_1 >> 32), sum(assay_1 & 4294967295), total(assay_1 - CAST(assay_1 AS INTEGER))) AS assay1_2
FROM (SELECT (coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) % 3) AS assay_0,
  coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) AS assay_1
FROM `orders`) AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0 NULLS LAST;
--   On replica:
SELECT assay_0
FROM (SELECT (CAST(`name` AS TEXT) COLLATE BINARY) AS assay_0
FROM `orders`
WHERE ((coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) % 3) IN (2))) AS assay1 ORDER BY assay_0 NULLS LAST;
