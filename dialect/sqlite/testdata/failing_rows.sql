-- a row rule with a filter
SELECT `id` AS assay_0,
  CAST(`name` AS TEXT) AS assay_1,
  ltrim(assay_time(`clock`, 'UTC'), '?') AS assay_2
FROM `orders`
WHERE (amount > 0) AND (CASE WHEN (amount > 0) THEN CASE WHEN ((`id` IS NOT NULL) AND (CASE WHEN ((`id` IS NOT NULL) AND ((`id` > 0) AND (NOT (`id` >= '')))) THEN 1 END IS NULL)) THEN 1 END END IS NOT NULL);

-- repeated keys
SELECT assay_0 AS assay1_0
FROM (SELECT `id` AS assay_0,
  CASE WHEN (1=0) THEN 1 ELSE 0 END AS assay_1,
  CASE WHEN (`name` IS NOT NULL) THEN 1 ELSE 0 END AS assay_2,
  count(*) OVER (PARTITION BY (CAST(`name` AS TEXT) COLLATE BINARY)) AS assay_3
FROM `orders`) AS assay1 WHERE ((assay_1 = 1) OR ((assay_2 = 1) AND (assay_3 > 1)));

-- orphans
SELECT `id` AS assay_0
FROM `orders`
LEFT JOIN (SELECT (CAST(`name` AS TEXT) COLLATE BINARY) AS assay_key_0,
  1 AS assay_found
FROM `archive`
GROUP BY (CAST(`name` AS TEXT) COLLATE BINARY)) assay_lookup ON ((CAST(`name` AS TEXT) COLLATE BINARY) = assay_lookup.assay_key_0) WHERE ((`name` IS NOT NULL) AND (CASE WHEN ((`name` IS NOT NULL) AND (assay_lookup.assay_found = 1)) THEN 1 END IS NULL));

-- a pattern that is matched in Go
SELECT `id` AS assay_0,
  CAST(`name` AS TEXT) AS assay_1,
  CASE WHEN ((`name` IS NOT NULL) AND (CASE WHEN ((`name` IS NOT NULL) AND (1=1)) THEN 1 END IS NULL)) THEN 1 ELSE 0 END AS assay_2,
  CASE WHEN ((`name` IS NOT NULL) AND (CASE WHEN ((`name` IS NOT NULL) AND (1=0)) THEN 1 END IS NULL)) THEN 1 ELSE 0 END AS assay_3
FROM `orders`;

-- the user's query
SELECT *
FROM (SELECT id FROM orders WHERE amount < 0) assay_query;

-- a run that reports the first five
SELECT count(*) AS assay_0,
  count(`name`) AS assay_1
FROM `orders`;
SELECT `id` AS assay_0
FROM `orders`
WHERE (CASE WHEN (`name` IS NOT NULL) THEN 1 END IS NULL) LIMIT 5;

-- the query for people to run
SELECT assay_0 AS `id`
FROM (SELECT `id` AS assay_0
FROM `orders`
WHERE (CASE WHEN (`name` IS NOT NULL) THEN 1 END IS NULL)) AS assay1;
