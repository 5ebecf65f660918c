-- rules that share a scan
SELECT count(*) AS assay_0,
  count(`id`) AS assay_1,
  count(CASE WHEN (1=0) THEN 1 END) AS assay_2,
  max(`id`) AS assay_3
FROM `orders`;

-- rules with different filters
SELECT count(CASE WHEN (id > 1) THEN 1 END) AS assay_0,
  count(CASE WHEN (id > 1) THEN `name` END) AS assay_1,
  count(CASE WHEN (id < 0) THEN 1 END) AS assay_2,
  count(CASE WHEN (id < 0) THEN `id` END) AS assay_3,
  count(CASE WHEN (id < 0) THEN CASE WHEN (1=0) THEN 1 END END) AS assay_4,
  sum(CAST(CASE WHEN (id < 0) THEN `id` END AS DECIMAL(28, 0))) AS assay_5
FROM `orders`
WHERE ((id < 0) OR (id > 1));

-- the suite's filter, parameters, and a rule on the whole table
SELECT count(*) AS assay_0,
  count(`id`) AS assay_1
FROM `orders`
WHERE ((id IN (1, 2) AND day = DATE '2026-01-05') AND (name =  concat('it', chr(39), 's') ));
SELECT count(*) AS assay_0
FROM `orders`;

-- groups
SELECT `name` AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY `name` LIMIT 100001;
SELECT `inner_assay_0` AS assay_0,
  sum(`inner_assay_1`) AS assay_1,
  sum(`inner_assay_2`) AS assay_2,
  count(CASE WHEN (`inner_assay_2` > 0) THEN 1 END) AS assay_3,
  count(CASE WHEN (`inner_assay_2` = 1) THEN 1 END) AS assay_4
FROM (SELECT `name` AS inner_assay_0,
  count(*) AS inner_assay_1,
  count(`id`) AS inner_assay_2
FROM `orders`
GROUP BY `name`, `id`) assay_inner
GROUP BY `inner_assay_0` LIMIT 100001;
SELECT `inner_assay_0` AS assay_0,
  count(*) AS assay_1,
  count(`inner_assay_1`) AS assay_2,
  count(CASE WHEN (1=0) THEN 1 END) AS assay_3,
  max(CASE WHEN ((((`inner_assay_2` + `inner_assay_3`) - `inner_assay_3` - 1) * 2) <= ((`inner_assay_3` - 1) * 1)) THEN `inner_assay_1` END) AS assay_4,
  min(CASE WHEN ((((`inner_assay_2` + `inner_assay_3`) - `inner_assay_3` - 1) * 2) >= ((`inner_assay_3` - 1) * 1)) THEN `inner_assay_1` END) AS assay_5
FROM (SELECT `name` AS inner_assay_0,
  `id` AS inner_assay_1,
  row_number() OVER (PARTITION BY `name` ORDER BY CASE WHEN (`id` IS NULL) THEN 1 ELSE 0 END, `id`) AS inner_assay_2,
  count(`id`) OVER (PARTITION BY `name`) AS inner_assay_3
FROM `orders`) assay_inner
GROUP BY `inner_assay_0` LIMIT 100001;

-- groups by several columns
SELECT CAST(`day` AS STRING) AS assay_0,
  `paid` AS assay_1,
  count(*) AS assay_2
FROM `orders`
GROUP BY `day`, CAST(`day` AS STRING), `paid` LIMIT 100001;

-- a sample, which a row count does not follow
SELECT count(*) AS assay_0,
  count(`id`) AS assay_1
FROM `orders`
WHERE (rand() < 0.1);

-- a table in a schema
SELECT count(*) AS assay_0 FROM `Sales`.`Order lines`;

-- a query in place of a table
SELECT count(*) AS assay_0
FROM (SELECT * FROM orders WHERE paid) assay_query;

-- the time column day, in Tokyo
SELECT count(*) AS assay_0
FROM `orders`
WHERE ((`day` >= DATE '2026-01-05') AND (`day` < DATE '2026-01-06'));

-- the time column clock, in Tokyo
SELECT count(*) AS assay_0
FROM `orders`
WHERE ((`clock` >= TIMESTAMP_NTZ '2026-01-05 00:00:00') AND (`clock` < TIMESTAMP_NTZ '2026-01-06 00:00:00'));

-- the time column instant, in Tokyo
SELECT count(*) AS assay_0
FROM `orders`
WHERE ((`instant` >= TIMESTAMP_LTZ '2026-01-04 15:00:00Z') AND (`instant` < TIMESTAMP_LTZ '2026-01-05 15:00:00Z'));
