-- in one database, with a tolerance and groups
SELECT assay1_1 AS assay2_0,
  sum(CASE WHEN (((assay1_2 > 0) AND (assay1_4 > 0)) AND (CASE WHEN ((assay1_3 = assay1_5) OR ((assay1_3 IS NULL) AND (assay1_5 IS NULL)) OR (abs(assay1_3 - assay1_5) <= 0.01)) THEN 1 END IS NULL)) THEN 0 ELSE CASE WHEN (assay1_2 < assay1_4) THEN assay1_2 ELSE assay1_4 END END) AS assay2_1,
  sum((assay1_2 - CASE WHEN (assay1_2 < assay1_4) THEN assay1_2 ELSE assay1_4 END)) AS assay2_2,
  sum((assay1_4 - CASE WHEN (assay1_2 < assay1_4) THEN assay1_2 ELSE assay1_4 END)) AS assay2_3,
  count(*) FILTER (WHERE (((assay1_2 > 0) AND (assay1_4 > 0)) AND (CASE WHEN ((assay1_3 = assay1_5) OR ((assay1_3 IS NULL) AND (assay1_5 IS NULL)) OR (abs(assay1_3 - assay1_5) <= 0.01)) THEN 1 END IS NULL))) AS assay2_4,
  count(*) FILTER (WHERE (((assay1_2 > 0) AND (assay1_4 > 0)) AND (CASE WHEN ((assay1_3 = assay1_5) OR ((assay1_3 IS NULL) AND (assay1_5 IS NULL)) OR (abs(assay1_3 - assay1_5) <= 0.01)) THEN 1 END IS NULL))) AS assay2_5,
  count(*) FILTER (WHERE (((assay1_2 > 0) AND (assay1_4 > 0)) AND ((assay1_2 + assay1_4) > 2))) AS assay2_6
FROM (SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) FILTER (WHERE (assay_3 = 0)) AS assay1_2,
  max(CASE WHEN (assay_3 = 0) THEN assay_2 END) AS assay1_3,
  count(*) FILTER (WHERE (assay_3 = 1)) AS assay1_4,
  max(CASE WHEN (assay_3 = 1) THEN assay_2 END) AS assay1_5
FROM (SELECT "id" AS assay_0,
  ("name" COLLATE "C") AS assay_1,
  "amount" AS assay_2,
  0 AS assay_3
FROM "orders"
UNION ALL SELECT "id" AS assay_0,
  ("name" COLLATE "C") AS assay_1,
  "amount" AS assay_2,
  1 AS assay_3
FROM "archive") AS assay1
GROUP BY assay_0, assay_1) AS assay2
GROUP BY assay1_1;

-- in one database: the differences
SELECT CASE WHEN (assay4_3 = 0) THEN 'only_here' ELSE CASE WHEN (assay4_1 = 0) THEN 'only_there' ELSE 'changed' END END AS assay5_0,
  CASE WHEN ((assay4_1 > 0) AND (assay4_3 > 0)) THEN substr(('' || '' || CASE WHEN (CASE WHEN ((assay4_2 = assay4_4) OR ((assay4_2 IS NULL) AND (assay4_4 IS NULL)) OR (abs(assay4_2 - assay4_4) <= 0.01)) THEN 1 END IS NULL) THEN ', amount' ELSE '' END), 3) END AS assay5_1,
  assay4_0 AS assay5_2,
  assay4_2 AS assay5_3,
  assay4_4 AS assay5_4
FROM (SELECT assay3_0 AS assay4_0,
  count(*) FILTER (WHERE (assay3_2 = 0)) AS assay4_1,
  max(CASE WHEN (assay3_2 = 0) THEN assay3_1 END) AS assay4_2,
  count(*) FILTER (WHERE (assay3_2 = 1)) AS assay4_3,
  max(CASE WHEN (assay3_2 = 1) THEN assay3_1 END) AS assay4_4
FROM (SELECT assay2_0 AS assay3_0,
  assay2_1 AS assay3_1,
  assay2_2 AS assay3_2,
  row_number() OVER (PARTITION BY assay2_0, assay2_2, assay2_3 ORDER BY assay2_1, assay2_2) AS assay3_3,
  assay2_3 AS assay3_4
FROM (SELECT assay1_0 AS assay2_0,
  assay1_1 AS assay2_1,
  assay1_2 AS assay2_2,
  CASE WHEN (assay1_5 > CASE WHEN (assay1_2 = 0) THEN assay1_4 ELSE (assay1_3 - assay1_4) END) THEN 1 ELSE 0 END AS assay2_3
FROM (SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  assay_2 AS assay1_2,
  count(*) OVER (PARTITION BY assay_0, assay_1) AS assay1_3,
  sum(assay_2) OVER (PARTITION BY assay_0, assay_1) AS assay1_4,
  row_number() OVER (PARTITION BY assay_0, assay_1, assay_2 ORDER BY assay_2) AS assay1_5
FROM (SELECT "id" AS assay_0,
  "amount" AS assay_1,
  0 AS assay_2
FROM "orders"
UNION ALL SELECT "id" AS assay_0,
  "amount" AS assay_1,
  1 AS assay_2
FROM "archive") AS assay1) AS assay2) AS assay3) AS assay4
GROUP BY assay3_0, (assay3_3 * assay3_4)) AS assay5 WHERE ((assay4_1 <> assay4_3) OR (((assay4_1 > 0) AND (assay4_3 > 0)) AND (CASE WHEN ((assay4_2 = assay4_4) OR ((assay4_2 IS NULL) AND (assay4_4 IS NULL)) OR (abs(assay4_2 - assay4_4) <= 0.01)) THEN 1 END IS NULL)));

-- in two databases, as sorted streams
SELECT assay_0, assay_1, assay_2
FROM (SELECT ("name" COLLATE "C") AS assay_0,
  "amount" AS assay_1,
  "clock" AS assay_2
FROM "orders") AS assay1 ORDER BY assay_0;
--   On replica:
SELECT assay_0, assay_1, assay_2
FROM (SELECT ("name" COLLATE "C") AS assay_0,
  "amount" AS assay_1,
  "clock" AS assay_2
FROM "orders") AS assay1 ORDER BY assay_0;

-- references in two databases
SELECT assay1_0, assay1_1
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1
FROM (SELECT "id" AS assay_0
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;
--   On replica:
SELECT assay1_0, assay1_1
FROM (SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1
FROM (SELECT "id" AS assay_0
FROM "orders") AS assay1
GROUP BY assay_0) AS assay2 ORDER BY assay1_0;

-- subtypes in two databases
SELECT assay_0, assay_1, assay_2, CAST(assay_3 AS text) AS assay1_3,
  assay_4, assay_5
FROM (SELECT "id" AS assay_0,
  (CAST("enum" AS text) COLLATE "C") AS assay_1,
  (CAST("uuid" AS text) COLLATE "C") AS assay_2,
  "json" AS assay_3,
  CAST(extract(epoch FROM "time_of_day") AS numeric) AS assay_4,
  (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "duration") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "duration")) AS bigint) + CAST(extract(microseconds FROM "duration") AS bigint) % 1000000 * 0.000001 END - 453600 * CASE WHEN isfinite("duration") THEN CAST(extract(year FROM "duration") AS numeric) ELSE 0 END) AS assay_5
FROM "orders") AS assay1 ORDER BY assay_0;
--   On replica:
SELECT assay_0, assay_1, assay_2, CAST(assay_3 AS text) AS assay1_3,
  assay_4, assay_5
FROM (SELECT "id" AS assay_0,
  (CAST("enum" AS text) COLLATE "C") AS assay_1,
  (CAST("uuid" AS text) COLLATE "C") AS assay_2,
  "json" AS assay_3,
  CAST(extract(epoch FROM "time_of_day") AS numeric) AS assay_4,
  (CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "duration") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "duration")) AS bigint) + CAST(extract(microseconds FROM "duration") AS bigint) % 1000000 * 0.000001 END - 453600 * CASE WHEN isfinite("duration") THEN CAST(extract(year FROM "duration") AS numeric) ELSE 0 END) AS assay_5
FROM "orders") AS assay1 ORDER BY assay_0;
