-- ranges of an integer key
SELECT `assay0_0`, `assay0_1`, `assay0_2`, `assay0_3`, `assay0_4`, `assay0_5`
FROM (SELECT `id` AS assay0_0,
  `amount` AS assay0_1,
  CASE WHEN abs(`ratio`) = 0 THEN 0D ELSE CAST(`ratio` AS DOUBLE) END AS assay0_2,
  `paid` AS assay0_3,
  `day` AS assay0_4,
  `clock` AS assay0_5
FROM `orders`) assay_level1
ORDER BY CASE WHEN `assay0_0` IS NULL THEN 1 ELSE 0 END, `assay0_0`;
--   On replica:
SELECT `assay0_0`, `assay0_1`, `assay0_2`, `assay0_3`, `assay0_4`, `assay0_5`
FROM (SELECT `id` AS assay0_0,
  `amount` AS assay0_1,
  CASE WHEN abs(`ratio`) = 0 THEN 0D ELSE CAST(`ratio` AS DOUBLE) END AS assay0_2,
  `paid` AS assay0_3,
  `day` AS assay0_4,
  `clock` AS assay0_5
FROM `orders`) assay_level1
ORDER BY CASE WHEN `assay0_0` IS NULL THEN 1 ELSE 0 END, `assay0_0`;

-- ranges of the hash of a text key
SELECT `assay0_0`
FROM (SELECT CAST(`name` AS STRING) AS assay0_0
FROM `orders`) assay_level1
ORDER BY CASE WHEN `assay0_0` IS NULL THEN 1 ELSE 0 END, `assay0_0`;
--   On replica:
SELECT `assay0_0`
FROM (SELECT CAST(`name` AS STRING) AS assay0_0
FROM `orders`) assay_level1
ORDER BY CASE WHEN `assay0_0` IS NULL THEN 1 ELSE 0 END, `assay0_0`;
