-- rules that share a scan
SELECT count(*) AS assay_0,
  count("id") AS assay_1,
  count(CASE WHEN (1=0) THEN 1 END) AS assay_2,
  max("id") AS assay_3
FROM "orders";

-- rules with different filters
SELECT count(CASE WHEN (id > 1) THEN 1 END) AS assay_0,
  count(CASE WHEN (id > 1) THEN "name" END) AS assay_1,
  count(CASE WHEN (id < 0) THEN 1 END) AS assay_2,
  count(CASE WHEN (id < 0) THEN "id" END) AS assay_3,
  count(CASE WHEN (id < 0) THEN CASE WHEN (1=0) THEN 1 END END) AS assay_4,
  sum(CAST(CASE WHEN (id < 0) THEN "id" END AS DECIMAL(19, 0))) AS assay_5
FROM "orders"
WHERE ((id < 0) OR (id > 1));

-- the suite's filter, parameters, and a rule on the whole table
SELECT count(*) AS assay_0,
  count("id") AS assay_1
FROM "orders"
WHERE ((id IN (1, 2) AND day = DATE '2026-01-05') AND (name =  'it''s' ));
SELECT count(*) AS assay_0
FROM "orders";

-- a key against the table, and a reference
SELECT sum(assay_0) AS assay1_0,
  sum(assay_1) AS assay1_1,
  count(CASE WHEN (assay_1 > 0) THEN 1 END) AS assay1_2,
  count(CASE WHEN ((assay_1 > 0) AND (assay_2 = 1)) THEN 1 END) AS assay1_3,
  count(CASE WHEN ((assay_1 > 0) AND (assay_2 = assay_1)) THEN 1 END) AS assay1_4
FROM (SELECT count(CASE WHEN (amount > 0) THEN 1 END) AS assay_0,
  count(CASE WHEN ((amount > 0) AND ("id" IS NOT NULL)) THEN 1 END) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "id") AS assay1 WHERE (assay_0 > 0);
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(CASE WHEN (("name" IS NOT NULL) AND (assay_lookup.assay_found = 1)) THEN 1 END) AS assay_2
FROM "orders"
LEFT JOIN (SELECT "name" AS assay_key_0,
  1 AS assay_found
FROM "archive"
GROUP BY "name") assay_lookup ON ("name" = assay_lookup.assay_key_0) WHERE (amount > 0);

-- the same through indexes, if the engine has them
SELECT sum(assay_0) AS assay1_0,
  sum(assay_1) AS assay1_1,
  count(CASE WHEN (assay_1 > 0) THEN 1 END) AS assay1_2,
  count(CASE WHEN ((assay_1 > 0) AND (assay_2 = 1)) THEN 1 END) AS assay1_3,
  count(CASE WHEN ((assay_1 > 0) AND (assay_2 = assay_1)) THEN 1 END) AS assay1_4
FROM (SELECT count(CASE WHEN (amount > 0) THEN 1 END) AS assay_0,
  count(CASE WHEN ((amount > 0) AND ("id" IS NOT NULL)) THEN 1 END) AS assay_1,
  count("id") AS assay_2 FROM "keyed"
GROUP BY "id") AS assay1 WHERE (assay_0 > 0);
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(CASE WHEN (("name" IS NOT NULL) AND (assay_lookup.assay_found = 1)) THEN 1 END) AS assay_2 FROM "keyed"
LEFT JOIN (SELECT "name" AS assay_key_0,
  1 AS assay_found FROM "keyed"
GROUP BY "name") assay_lookup ON ("name" = assay_lookup.assay_key_0) WHERE ((amount > 0) AND (id > 0));

-- groups
SELECT "name" AS assay_0,
  count(*) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "name" LIMIT 100001;
SELECT assay_0 AS assay1_0,
  sum(assay_1) AS assay1_1,
  sum(assay_2) AS assay1_2,
  count(CASE WHEN (assay_2 > 0) THEN 1 END) AS assay1_3,
  count(CASE WHEN (assay_2 = 1) THEN 1 END) AS assay1_4
FROM (SELECT "name" AS assay_0,
  count(*) AS assay_1,
  count("id") AS assay_2
FROM "orders"
GROUP BY "name", "id") AS assay1
GROUP BY assay_0 LIMIT 100001;
SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(CASE WHEN (1=0) THEN 1 END) AS assay1_3,
  max(CASE WHEN ((((assay_2 + assay_3) - assay_3 - 1) * 2) <= ((assay_3 - 1) * 1)) THEN assay_1 END) AS assay1_4,
  min(CASE WHEN ((((assay_2 + assay_3) - assay_3 - 1) * 2) >= ((assay_3 - 1) * 1)) THEN assay_1 END) AS assay1_5
FROM (SELECT "name" AS assay_0,
  "id" AS assay_1,
  row_number() OVER (PARTITION BY "name" ORDER BY CASE WHEN ("id" IS NULL) THEN 1 ELSE 0 END, "id") AS assay_2,
  count("id") OVER (PARTITION BY "name") AS assay_3
FROM "orders") AS assay1
GROUP BY assay_0 LIMIT 100001;

-- groups by several columns
SELECT CAST("day" AS VARCHAR) AS assay_0,
  "paid" AS assay_1,
  count(*) AS assay_2
FROM "orders"
GROUP BY "day", CAST("day" AS VARCHAR), "paid" LIMIT 100001;

-- a sample, which a row count does not follow
SELECT count(*) AS assay_0,
  count("id") AS assay_1
FROM "orders"
WHERE (random() < 0.1);

-- a table in a schema
SELECT count(*) AS assay_0 FROM "Sales"."Order lines";

-- a query in place of a table
SELECT count(*) AS assay_0
FROM (SELECT * FROM orders WHERE paid) assay_query;

-- the time column day, in Tokyo
SELECT count(*) AS assay_0
FROM "orders"
WHERE (("day" >= DATE '2026-01-05') AND ("day" < DATE '2026-01-06'));

-- the time column clock, in Tokyo
SELECT count(*) AS assay_0
FROM "orders"
WHERE (("clock" >= TIMESTAMP '2026-01-05 00:00:00') AND ("clock" < TIMESTAMP '2026-01-06 00:00:00'));

-- the time column instant, in Tokyo
SELECT count(*) AS assay_0
FROM "orders"
WHERE (("instant" >= TIMESTAMP '2026-01-04 15:00:00 UTC') AND ("instant" < TIMESTAMP '2026-01-05 15:00:00 UTC'));
