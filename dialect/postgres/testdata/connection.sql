-- in the host's transaction
/* driver */ BEGIN;
SAVEPOINT assay;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('row_security', 'off', true), set_config('statement_timeout', '5001', true);
SELECT *
FROM "orders" LIMIT 0;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;
SAVEPOINT assay;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('statement_timeout', '5001', true);
SELECT (SELECT CASE typtype WHEN 'e' THEN 'enum' WHEN 'b' THEN CAST(typname AS text) WHEN 'c' THEN 'composite ' || typname ELSE 'range ' || typname END FROM pg_catalog.pg_type assay_type WHERE assay_type.oid = pg_typeof(coalesce(assay_empty."enum", NULL))) AS assay_0
FROM (SELECT 1 AS assay_one) assay_row
LEFT JOIN (SELECT *
FROM "orders" LIMIT 0) assay_empty ON 1=0;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;
SAVEPOINT assay;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('statement_timeout', '5001', true);
SELECT "paid" AS assay_0,
  count(*) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "paid" LIMIT 100001;
ROLLBACK TO SAVEPOINT assay;
RELEASE SAVEPOINT assay;

-- on a pool
/* driver */ BEGIN READ ONLY;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('row_security', 'off', true), set_config('statement_timeout', '5001', true);
SET a_setting = 1;
SELECT *
FROM "orders" LIMIT 0;
/* driver */ ROLLBACK;
/* driver */ BEGIN READ ONLY;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('statement_timeout', '5001', true);
SET a_setting = 1;
SELECT (SELECT CASE typtype WHEN 'e' THEN 'enum' WHEN 'b' THEN CAST(typname AS text) WHEN 'c' THEN 'composite ' || typname ELSE 'range ' || typname END FROM pg_catalog.pg_type assay_type WHERE assay_type.oid = pg_typeof(coalesce(assay_empty."enum", NULL))) AS assay_0
FROM (SELECT 1 AS assay_one) assay_row
LEFT JOIN (SELECT *
FROM "orders" LIMIT 0) assay_empty ON 1=0;
/* driver */ ROLLBACK;
/* driver */ BEGIN READ ONLY;
SELECT set_config('transaction_read_only', 'on', true), set_config('jit', 'off', true), set_config('extra_float_digits', '1', true), set_config('statement_timeout', '5001', true);
SET a_setting = 1;
SELECT "paid" AS assay_0,
  count(*) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "paid" LIMIT 100001;
/* driver */ ROLLBACK;
