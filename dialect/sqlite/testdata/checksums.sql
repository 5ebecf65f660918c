-- ranges of an integer key
SELECT count(*) AS assay0_0,
  min(`id`) AS assay0_1,
  max(`id`) AS assay0_2
FROM `orders`;
SELECT `assay1_0`, `assay1_1`, `assay1_2`
FROM (SELECT `assay0_0` AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(`assay0_1` >> 32), sum(`assay0_1` & 4294967295), total(`assay0_1` - CAST(`assay0_1` AS INTEGER))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay0_0,
  coalesce(assay_hash((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (assay_digits(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (assay_digits(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (assay_digits(`ratio`) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (assay_digits(CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (assay_microseconds(assay_date(`day`)) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`clock`, 'UTC')) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`instant`, 'UTC')) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END) END)), 1) AS assay0_1
FROM `orders`) assay_level1
GROUP BY `assay0_0`) assay_level2
ORDER BY `assay1_0` NULLS LAST;
SELECT `assay0_0`, `assay0_1`, `assay0_2`, `assay0_3`, ltrim(`assay0_4`, '?') AS assay1_4,
  ltrim(`assay0_5`, '?') AS assay1_5,
  ltrim(`assay0_6`, '?') AS assay1_6,
  `assay0_7`
FROM (SELECT `id` AS assay0_0,
  `amount` AS assay0_1,
  `ratio` AS assay0_2,
  CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay0_3,
  assay_date(`day`) AS assay0_4,
  assay_time(`clock`, 'UTC') AS assay0_5,
  assay_time(`instant`, 'UTC') AS assay0_6,
  (CAST(`uuid` AS TEXT) COLLATE BINARY) AS assay0_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) assay_level1
ORDER BY `assay0_0` NULLS LAST;
--   On replica:
SELECT `assay1_0`, `assay1_1`, `assay1_2`
FROM (SELECT `assay0_0` AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(`assay0_1` >> 32), sum(`assay0_1` & 4294967295), total(`assay0_1` - CAST(`assay0_1` AS INTEGER))) AS assay1_2
FROM (SELECT (`id` - (`id` % 43)) AS assay0_0,
  coalesce(assay_hash((';' || CASE WHEN (`id` IS NULL) THEN ';' ELSE (assay_digits(`id`) || ';') END || CASE WHEN (`amount` IS NULL) THEN ';' ELSE (assay_digits(`amount`) || ';') END || CASE WHEN (`ratio` IS NULL) THEN ';' ELSE (assay_digits(`ratio`) || ';') END || CASE WHEN (`paid` IS NULL) THEN ';' ELSE (assay_digits(CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END) || ';') END || CASE WHEN (`day` IS NULL) THEN ';' ELSE (assay_microseconds(assay_date(`day`)) || ';') END || CASE WHEN (`clock` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`clock`, 'UTC')) || ';') END || CASE WHEN (`instant` IS NULL) THEN ';' ELSE (assay_microseconds(assay_time(`instant`, 'UTC')) || ';') END || CASE WHEN (`uuid` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`uuid` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`uuid` AS TEXT) COLLATE BINARY) END) END)), (-1)) AS assay0_1
FROM `orders`) assay_level1
GROUP BY `assay0_0`) assay_level2
ORDER BY `assay1_0` NULLS LAST;
--   On replica:
SELECT `assay0_0`, `assay0_1`, `assay0_2`, `assay0_3`, ltrim(`assay0_4`, '?') AS assay1_4,
  ltrim(`assay0_5`, '?') AS assay1_5,
  ltrim(`assay0_6`, '?') AS assay1_6,
  `assay0_7`
FROM (SELECT `id` AS assay0_0,
  `amount` AS assay0_1,
  `ratio` AS assay0_2,
  CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay0_3,
  assay_date(`day`) AS assay0_4,
  assay_time(`clock`, 'UTC') AS assay0_5,
  assay_time(`instant`, 'UTC') AS assay0_6,
  (CAST(`uuid` AS TEXT) COLLATE BINARY) AS assay0_7
FROM `orders`
WHERE ((`id` - (`id` % 43)) IN (86))) assay_level1
ORDER BY `assay0_0` NULLS LAST;

-- ranges of the hash of a text key
SELECT count(*) AS assay0_0
FROM `orders`;
SELECT `assay1_0`, `assay1_1`, `assay1_2`
FROM (SELECT `assay0_0` AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(`assay0_1` >> 32), sum(`assay0_1` & 4294967295), total(`assay0_1` - CAST(`assay0_1` AS INTEGER))) AS assay1_2
FROM (SELECT (coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) % 3) AS assay0_0,
  coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) AS assay0_1
FROM `orders`) assay_level1
GROUP BY `assay0_0`) assay_level2
ORDER BY `assay1_0` NULLS LAST;
SELECT `assay0_0`
FROM (SELECT (CAST(`name` AS TEXT) COLLATE BINARY) AS assay0_0
FROM `orders`
WHERE ((coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), 1) % 3) IN (2))) assay_level1
ORDER BY `assay0_0` NULLS LAST;
--   On replica:
SELECT `assay1_0`, `assay1_1`, `assay1_2`
FROM (SELECT `assay0_0` AS assay1_0,
  count(*) AS assay1_1,
  assay_sum(sum(`assay0_1` >> 32), sum(`assay0_1` & 4294967295), total(`assay0_1` - CAST(`assay0_1` AS INTEGER))) AS assay1_2
FROM (SELECT (coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) % 3) AS assay0_0,
  coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) AS assay0_1
FROM `orders`) assay_level1
GROUP BY `assay0_0`) assay_level2
ORDER BY `assay1_0` NULLS LAST;
--   On replica:
SELECT `assay0_0`
FROM (SELECT (CAST(`name` AS TEXT) COLLATE BINARY) AS assay0_0
FROM `orders`
WHERE ((coalesce(assay_hash((';' || CASE WHEN (`name` IS NULL) THEN ';' ELSE (assay_digits(iif(instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END, char(0)), instr(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END || char(1114111, 0, 1114110), char(1114111, 0, 1114110)) - 1, length(CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END))) || ':' || CASE WHEN instr((CAST(`name` AS TEXT) COLLATE BINARY), char(0)) = 0 THEN (CAST(`name` AS TEXT) COLLATE BINARY) END) END)), (-1)) % 3) IN (2))) assay_level1
ORDER BY `assay0_0` NULLS LAST;
