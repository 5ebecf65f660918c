-- ranges of an integer key
SELECT assay_0, assay_1, assay_2, assay_3, assay_4, assay_5
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  CASE WHEN abs(`ratio`) = 0 THEN 0D ELSE CAST(`ratio` AS DOUBLE) END AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5
FROM `orders`) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay_0, assay_1, assay_2, assay_3, assay_4, assay_5
FROM (SELECT `id` AS assay_0,
  `amount` AS assay_1,
  CASE WHEN abs(`ratio`) = 0 THEN 0D ELSE CAST(`ratio` AS DOUBLE) END AS assay_2,
  `paid` AS assay_3,
  `day` AS assay_4,
  `clock` AS assay_5
FROM `orders`) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;

-- ranges of the hash of a text key
SELECT assay_0
FROM (SELECT CAST(`name` AS STRING) AS assay_0
FROM `orders`) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
--   On replica:
SELECT assay_0
FROM (SELECT CAST(`name` AS STRING) AS assay_0
FROM `orders`) AS assay1 ORDER BY CASE WHEN assay_0 IS NULL THEN 1 ELSE 0 END, assay_0;
