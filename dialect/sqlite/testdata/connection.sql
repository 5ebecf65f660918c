-- in the host's transaction
/* driver */ BEGIN;
SAVEPOINT assay;
SELECT *
FROM `orders` LIMIT 0;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;
SAVEPOINT assay;
SELECT CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END LIMIT 100001;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;

-- on a pool
PRAGMA query_only;
PRAGMA query_only = 1;
SELECT *
FROM `orders` LIMIT 0;
PRAGMA query_only = 0;
PRAGMA query_only;
PRAGMA query_only = 1;
SELECT CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY CASE lower(`paid`) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE `paid` END LIMIT 100001;
PRAGMA query_only = 0;
