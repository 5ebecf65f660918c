-- on a pool
SET a_setting = 1;
SELECT *
FROM `orders` LIMIT 0;
SET a_setting = 1;
SELECT `paid` AS assay_0,
  count(rand()) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY `paid` LIMIT 100001;
