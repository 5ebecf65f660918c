-- on a pool
/* driver */ BEGIN READ ONLY;
SET a_setting = 1;
SELECT *
FROM "orders" LIMIT 0;
/* driver */ ROLLBACK;
/* driver */ BEGIN READ ONLY;
SET a_setting = 1;
SELECT "paid" AS assay_0,
  count(*) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "paid" LIMIT 100001;
/* driver */ ROLLBACK;
