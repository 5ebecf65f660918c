-- no time limit
SELECT a FROM t;

-- describe, within 5s
SELECT a FROM t;

-- totals, within 5s
SELECT a FROM t;

-- keys, within 5s
SELECT a FROM t;

-- buckets, within 5s
SELECT a FROM t;

-- ranks, within 5s
SELECT a FROM t;

-- rows, within 5s
SELECT a FROM t;

-- custom, within 5s
SELECT a FROM t;

-- sorted rows
SELECT a FROM t ORDER BY a;

-- a user's query that tries to write
WITH w AS (SELECT 1) INSERT INTO t SELECT * FROM w;
