-- in the host's transaction
/* driver */ BEGIN;
SAVEPOINT assay;
SELECT /*+ SET_VAR(sql_select_limit=18446744073709551615) MAX_EXECUTION_TIME(5001) */ *
FROM `orders` LIMIT 0;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;
SAVEPOINT assay;
SELECT /*+ SET_VAR(sql_select_limit=18446744073709551615) MAX_EXECUTION_TIME(5001) */ (`paid` + 0) AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY `paid`, (`paid` + 0) LIMIT 100001;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;

-- on a pool
/* driver */ BEGIN READ ONLY;
SELECT connection_id(), @@hostname, @@port, @@server_id, @@datadir;
SET a_setting = 1;
SELECT /*+ SET_VAR(sql_select_limit=18446744073709551615) MAX_EXECUTION_TIME(5001) */ *
FROM `orders` LIMIT 0;
/* driver */ ROLLBACK;
/* driver */ BEGIN READ ONLY;
SELECT connection_id(), @@hostname, @@port, @@server_id, @@datadir;
SET a_setting = 1;
SELECT /*+ SET_VAR(sql_select_limit=18446744073709551615) MAX_EXECUTION_TIME(5001) */ (`paid` + 0) AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY `paid`, (`paid` + 0) LIMIT 100001;
/* driver */ ROLLBACK;
