-- not_null(id)
SELECT count(*) AS assay_0,
  count("id") AS assay_1
FROM "orders";

-- is_null(name)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE ("name" IS NULL)) AS assay_1
FROM "orders";

-- not_empty(name)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (("name" COLLATE "C") <> ''))) AS assay_2
FROM "orders";

-- complete(id, name)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("id" IS NOT NULL) AND ("name" IS NOT NULL) AND (NOT (("name" COLLATE "C") IN (''))))) AS assay_1
FROM "orders";

-- between(amount, min=0, max=99.5, max_exclusive)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE (("amount" IS NOT NULL) AND (("amount" >= 0) AND ("amount" < 99.5)))) AS assay_2
FROM "orders";

-- positive(id)
SELECT count(*) AS assay_0,
  count("id") AS assay_1,
  count(*) FILTER (WHERE (("id" IS NOT NULL) AND ("id" > 0))) AS assay_2
FROM "orders";

-- negative(amount)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE (("amount" IS NOT NULL) AND (("amount" < 0) AND (NOT ("amount" = 'NaN'))))) AS assay_2
FROM "orders";

-- zero(ratio)
SELECT count(*) AS assay_0,
  count("ratio") AS assay_1,
  count(*) FILTER (WHERE (("ratio" IS NOT NULL) AND (("ratio" = 0) AND (NOT ("ratio" = 'NaN'))))) AS assay_2
FROM "orders";

-- in(name, values=[a\b, it's, 订单])
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (("name" COLLATE "C") IN ('it''s', E'a\\b', '订单')))) AS assay_2
FROM "orders";

-- not_in(id, values=[1, 2, NULL])
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("id" IS NOT NULL) AND (NOT ("id" IN (1, 2))))) AS assay_1
FROM "orders";

-- matches(name, pattern=^[a-z]+\d$)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (("name" COLLATE "C") ~ '^^[a-z]+[0-9]$$'))) AS assay_2
FROM "orders";

-- matches, of a fixed length
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (octet_length(("name" COLLATE "C")) = 2 AND btrim(substr(textsend(("name" COLLATE "C")), 1, 1), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') = '' AND btrim(substr(textsend(("name" COLLATE "C")), 2, 1), '0123456789') = ''))) AS assay_2
FROM "orders";

-- matches, in Go
SELECT (CAST(("name" COLLATE "C") AS text) COLLATE "C") AS assay_0,
  count(*) AS assay_1,
  count("name") AS assay_2,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (1=1))) AS assay_3,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (1=0))) AS assay_4
FROM "orders"
GROUP BY (CAST(("name" COLLATE "C") AS text) COLLATE "C");

-- not_matches(name, pattern=^test)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (NOT (octet_length(("name" COLLATE "C")) = 4 AND ("name" COLLATE "C") LIKE 'test')))) AS assay_2
FROM "orders";

-- contains(name, keyword=50%)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (position('50%' IN ("name" COLLATE "C")) > 0))) AS assay_2
FROM "orders";

-- not_contains(name, keyword=_)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (NOT (position('_' IN ("name" COLLATE "C")) > 0)))) AS assay_2
FROM "orders";

-- length(name, min=1, max=20)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND ((length(("name" COLLATE "C")) >= 1) AND ((octet_length(("name" COLLATE "C")) <= 20) OR (20 >= length(("name" COLLATE "C"))))))) AS assay_2
FROM "orders";

-- no_whitespace(name)
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (NOT (("name" COLLATE "C") ~ E'[\\U00000009-\\U0000000D \\U00000085\\U000000A0\\U00001680\\U00002000-\\U0000200A\\U00002028-\\U00002029\\U0000202F\\U0000205F\\U00003000]')))) AS assay_2
FROM "orders";

-- date_format(name, layouts=[yyyyMMdd])
SELECT count(*) AS assay_0,
  count("name") AS assay_1,
  count(*) FILTER (WHERE (("name" IS NOT NULL) AND (("name" COLLATE "C") ~ '^(?:(?:[1-9][0-9]{3}|0(?:[1-9][0-9][0-9]|0(?:[1-9][0-9]|0[1-9])))(?:0[1-9]|1[0-2])(?:0[1-9]|1[0-9]|2[0-8])|(?:[1-9][0-9]{3}|0(?:[1-9][0-9][0-9]|0(?:[1-9][0-9]|0[1-9])))(?:0[13-9]|1[0-2])(?:29|30)|(?:[1-9][0-9]{3}|0(?:[1-9][0-9][0-9]|0(?:[1-9][0-9]|0[1-9])))(?:0[1357-8]|1[02])31|(?:[0-9][0-9](?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00)0229)$'))) AS assay_2
FROM "orders";

-- compare(amount, <= id)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("amount" IS NOT NULL) AND ("id" IS NOT NULL))) AS assay_1,
  count(*) FILTER (WHERE ((("amount" IS NOT NULL) AND ("id" IS NOT NULL)) AND (("amount" <= "id") AND (NOT ("amount" = 'NaN'))))) AS assay_2
FROM "orders";

-- satisfies(sql=amount > id)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE ((amount > id) IS NOT NULL)) AS assay_1,
  count(*) FILTER (WHERE (amount > id)) AS assay_2
FROM "orders";

-- references(id, to=archive[id])
SELECT count(*) AS assay_0,
  count("id") AS assay_1,
  count(*) FILTER (WHERE (("id" IS NOT NULL) AND (assay_lookup.assay_found = 1))) AS assay_2
FROM "orders"
LEFT JOIN (SELECT "id" AS assay_key_0,
  1 AS assay_found
FROM "archive"
GROUP BY "id") assay_lookup ON ("id" = assay_lookup.assay_key_0);

-- readable(name)
SELECT count(*) AS assay_0,
  count("name") AS assay_1
FROM "orders";

-- unique(name)
SELECT sum(assay_0) AS assay1_0,
  sum(CASE WHEN (assay_1 IS NOT NULL) THEN assay_0 ELSE 0 END) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(*) FILTER (WHERE ((assay_1 IS NOT NULL) AND (assay_0 = 1))) AS assay1_3
FROM (SELECT count(*) AS assay_0,
  ("name" COLLATE "C") AS assay_1
FROM "orders"
GROUP BY ("name" COLLATE "C")) AS assay1;

-- primary_key(id, name)
SELECT sum(assay_0) AS assay1_0,
  sum(assay_1) AS assay1_1,
  count(*) FILTER (WHERE (assay_1 > 0)) AS assay1_2,
  count(*) FILTER (WHERE (assay_1 = 1)) AS assay1_3
FROM (SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("id" IS NOT NULL) AND ("name" IS NOT NULL))) AS assay_1
FROM "orders"
GROUP BY "id", ("name" COLLATE "C")) AS assay1;

-- no_gaps(id)
SELECT count(*) AS assay1_0,
  count(assay_0) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(*) FILTER (WHERE ((assay_2 - assay_1 - 1) >= 1)) AS assay1_3,
  sum(CASE WHEN ((assay_2 - assay_1 - 1) >= 1) THEN ((assay_2 - assay_1 - 1) - ((assay_2 - assay_1 - 1) % 1)) END) AS assay1_4
FROM (SELECT "id" AS assay_0,
  CAST(CAST("id" AS bigint) AS numeric) AS assay_1,
  lead(CAST(CAST("id" AS bigint) AS numeric)) OVER (ORDER BY "id") AS assay_2
FROM "orders") AS assay1;

-- no_gaps(day) by name
SELECT assay_0 AS assay1_0,
  count(*) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(assay_2) AS assay1_3,
  count(*) FILTER (WHERE ((assay_3 - assay_2 - 1) >= 86400000000)) AS assay1_4,
  sum(CASE WHEN ((assay_3 - assay_2 - 1) >= 86400000000) THEN ((assay_3 - assay_2 - 1) - ((assay_3 - assay_2 - 1) % 86400000000)) END) AS assay1_5
FROM (SELECT ("name" COLLATE "C") AS assay_0,
  "day" AS assay_1,
  CASE WHEN isfinite("day") THEN CAST(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "day") AS numeric) ELSE CAST(extract(epoch FROM "day") AS bigint) END * 1000000 AS bigint) END AS assay_2,
  lead(CASE WHEN isfinite("day") THEN CAST(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "day") AS numeric) ELSE CAST(extract(epoch FROM "day") AS bigint) END * 1000000 AS bigint) END) OVER (PARTITION BY ("name" COLLATE "C") ORDER BY "day") AS assay_3
FROM "orders") AS assay1
GROUP BY assay_0 LIMIT 100001;

-- no_gaps(clock, step=1h)
SELECT count(*) AS assay1_0,
  count(assay_0) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(*) FILTER (WHERE ((assay_2 - assay_1 - 1) >= 3600000000)) AS assay1_3,
  sum(CASE WHEN ((assay_2 - assay_1 - 1) >= 3600000000) THEN ((assay_2 - assay_1 - 1) - ((assay_2 - assay_1 - 1) % 3600000000)) END) AS assay1_4
FROM (SELECT "clock" AS assay_0,
  CASE WHEN isfinite("clock") THEN CAST(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "clock") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "clock")) AS bigint) + CAST(extract(microseconds FROM "clock") AS bigint) % 1000000 * 0.000001 END * 1000000 AS bigint) END AS assay_1,
  lead(CASE WHEN isfinite("clock") THEN CAST(CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "clock") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "clock")) AS bigint) + CAST(extract(microseconds FROM "clock") AS bigint) % 1000000 * 0.000001 END * 1000000 AS bigint) END) OVER (ORDER BY "clock") AS assay_2
FROM "orders") AS assay1;

-- no_overlaps(day, clock, key=[name])
SELECT count(*) AS assay1_0,
  count(*) FILTER (WHERE ((CASE WHEN ((assay_0 IS NOT NULL) AND (assay_1 IS NOT NULL) AND (NOT (CAST(assay_2 AS TIMESTAMP) <= assay_3))) THEN 1 END IS NULL) AND ((CAST(assay_2 AS TIMESTAMP) = assay_3) OR (assay_4 IS NULL) OR (assay_3 <= assay_5)))) AS assay1_1
FROM (SELECT "day" AS assay_0,
  "clock" AS assay_1,
  "day" AS assay_2,
  "clock" AS assay_3,
  lead(CASE WHEN ("day" IS NOT NULL) THEN 1 ELSE 0 END) OVER (PARTITION BY ("name" COLLATE "C"), CASE WHEN ((("day" IS NOT NULL) AND ("clock" IS NOT NULL) AND (NOT (CAST("day" AS TIMESTAMP) <= "clock"))) OR (CAST("day" AS TIMESTAMP) = "clock")) THEN 1 ELSE 0 END ORDER BY CASE WHEN ("day" IS NOT NULL) THEN 1 ELSE 0 END, CAST("day" AS TIMESTAMP), CASE WHEN ("clock" IS NULL) THEN 1 ELSE 0 END, "clock") AS assay_4,
  lead(CAST("day" AS TIMESTAMP)) OVER (PARTITION BY ("name" COLLATE "C"), CASE WHEN ((("day" IS NOT NULL) AND ("clock" IS NOT NULL) AND (NOT (CAST("day" AS TIMESTAMP) <= "clock"))) OR (CAST("day" AS TIMESTAMP) = "clock")) THEN 1 ELSE 0 END ORDER BY CASE WHEN ("day" IS NOT NULL) THEN 1 ELSE 0 END, CAST("day" AS TIMESTAMP), CASE WHEN ("clock" IS NULL) THEN 1 ELSE 0 END, "clock") AS assay_5
FROM "orders") AS assay1;

-- row_count
SELECT count(*) AS assay_0
FROM "orders";

-- count(name)
SELECT count(*) AS assay_0,
  count("name") AS assay_1
FROM "orders";

-- distinct_count(name)
SELECT sum(assay_0) AS assay1_0,
  sum(CASE WHEN (assay_1 IS NOT NULL) THEN assay_0 ELSE 0 END) AS assay1_1,
  count(assay_1) AS assay1_2,
  count(*) FILTER (WHERE ((assay_1 IS NOT NULL) AND (assay_0 = 1))) AS assay1_3
FROM (SELECT count(*) AS assay_0,
  ("name" COLLATE "C") AS assay_1
FROM "orders"
GROUP BY ("name" COLLATE "C")) AS assay1;

-- sum(id)
SELECT count(*) AS assay_0,
  count("id") AS assay_1,
  count(*) FILTER (WHERE (1=0)) AS assay_2,
  sum("id") AS assay_3
FROM "orders";

-- avg(amount)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE ("amount" = 'NaN')) AS assay_2,
  sum("amount") AS assay_3
FROM "orders";

-- avg_all_rows(ratio)
SELECT count(*) AS assay_0,
  count("ratio") AS assay_1,
  count(*) FILTER (WHERE ("ratio" = 'NaN')) AS assay_2,
  sum(CAST("ratio" AS double precision)) AS assay_3
FROM "orders";

-- min(amount)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE ("amount" = 'NaN')) AS assay_2,
  min("amount") AS assay_3
FROM "orders";

-- max(ratio)
SELECT count(*) AS assay_0,
  count("ratio") AS assay_1,
  count(*) FILTER (WHERE ("ratio" = 'NaN')) AS assay_2,
  max("ratio") AS assay_3
FROM "orders";

-- stddev(amount)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE ("amount" = 'NaN')) AS assay_2,
  stddev_samp("amount") AS assay_3
FROM "orders";

-- median(id)
SELECT count(*) AS assay1_0,
  count(assay_0) AS assay1_1,
  count(*) FILTER (WHERE (1=0)) AS assay1_2,
  max(CASE WHEN ((((assay_1 + assay_2) - assay_2 - 1) * 2) <= ((assay_2 - 1) * 1)) THEN assay_0 END) AS assay1_3,
  min(CASE WHEN ((((assay_1 + assay_2) - assay_2 - 1) * 2) >= ((assay_2 - 1) * 1)) THEN assay_0 END) AS assay1_4
FROM (SELECT "id" AS assay_0,
  row_number() OVER (ORDER BY CASE WHEN ("id" IS NULL) THEN 1 ELSE 0 END, "id") AS assay_1,
  count("id") OVER () AS assay_2
FROM "orders") AS assay1;

-- percentile(ratio, p=0.95)
SELECT count(*) AS assay1_0,
  count(assay_0) AS assay1_1,
  count(*) FILTER (WHERE (assay_0 = 'NaN')) AS assay1_2,
  max(CASE WHEN ((((assay_1 + assay_2) - assay_2 - 1) * 20) <= ((assay_2 - 1) * 19)) THEN assay_0 END) AS assay1_3,
  min(CASE WHEN ((((assay_1 + assay_2) - assay_2 - 1) * 20) >= ((assay_2 - 1) * 19)) THEN assay_0 END) AS assay1_4
FROM (SELECT "ratio" AS assay_0,
  row_number() OVER (ORDER BY CASE WHEN ("ratio" IS NULL) THEN 1 ELSE 0 END, "ratio") AS assay_1,
  count("ratio") OVER () AS assay_2
FROM "orders") AS assay1;

-- min_length(name)
SELECT count(*) AS assay_0,
  min(length(("name" COLLATE "C"))) AS assay_1
FROM "orders";

-- max_length(name)
SELECT count(*) AS assay_0,
  max(length(("name" COLLATE "C"))) AS assay_1
FROM "orders";

-- freshness(clock)
SELECT count(*) AS assay_0,
  count("clock") AS assay_1,
  count(*) FILTER (WHERE (1=0)) AS assay_2,
  max("clock") AS assay_3
FROM "orders";

-- schema(id=integer)
--   The description of the table is enough.

-- schema_change
--   The description of the table is enough.

-- drift(amount)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1
FROM "orders";
SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) AS assay1_2
FROM (SELECT 0 AS assay_0,
  CASE WHEN (("amount" = 'NaN') OR (NOT ("amount" <> 'NaN'))) THEN 200000 ELSE CASE WHEN ("amount" > 0) THEN (100000 + floor(log(abs(CAST("amount" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("amount" < 0) THEN ((-100000) - floor(log(abs(CAST("amount" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("amount" = 0) THEN 0 END END END END AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0, assay_1 LIMIT 1000001;

-- drift(name)
SELECT count(*) AS assay_0,
  count("name") AS assay_1
FROM "orders";
SELECT assay2_0 AS assay3_0,
  assay2_1 AS assay3_1,
  assay2_2 AS assay3_2,
  assay2_3 AS assay3_3
FROM (SELECT assay1_0 AS assay2_0,
  assay1_1 AS assay2_1,
  assay1_2 AS assay2_2,
  sum(assay1_2) OVER (PARTITION BY assay1_0) AS assay2_3,
  row_number() OVER (PARTITION BY assay1_0 ORDER BY (0 - assay1_2), assay1_1) AS assay2_4
FROM (SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) AS assay1_2
FROM (SELECT 0 AS assay_0,
  (CAST(substr(("name" COLLATE "C"), 1, 64) AS text) COLLATE "C") AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0, assay_1) AS assay2 WHERE (assay1_1 IS NOT NULL)) AS assay3 WHERE (assay2_4 <= 50) LIMIT 1000001;
SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) AS assay1_2
FROM (SELECT 0 AS assay_0,
  ((length(("name" COLLATE "C")) * 100) + (CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < 'A') THEN CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < '0') THEN CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < '!') THEN 0 ELSE 1 END ELSE CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < ':') THEN 2 ELSE 3 END END ELSE CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < 'a') THEN CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < '[') THEN 4 ELSE 5 END ELSE CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < '{') THEN 6 ELSE CASE WHEN ((CAST(("name" COLLATE "C") AS text) COLLATE "C") < '') THEN 7 ELSE 8 END END END END * 10) + CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < 'A') THEN CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < '0') THEN CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < '!') THEN 0 ELSE 1 END ELSE CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < ':') THEN 2 ELSE 3 END END ELSE CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < 'a') THEN CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < '[') THEN 4 ELSE 5 END ELSE CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < '{') THEN 6 ELSE CASE WHEN ((CAST(right(("name" COLLATE "C"), 1) AS text) COLLATE "C") < '') THEN 7 ELSE 8 END END END END) AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0, assay_1 LIMIT 1000001;

-- sql_rows(sql=SELECT id FROM @[tableName] WHERE ${partition} AND amount < 0)
SELECT count(*) AS assay_0
FROM "orders";
SELECT count(*) AS assay_0
FROM (SELECT id
FROM "orders"
WHERE (1=1) AND amount < 0) assay_query;

-- sql_value(sql=SELECT max(id) FROM @[tableName])
SELECT count(*) AS assay_0
FROM "orders";
SELECT max(id)
FROM "orders";

-- same_aggregate(amount, aggregate=sum, to=archive)
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE ("amount" = 'NaN')) AS assay_2,
  sum("amount") AS assay_3
FROM "orders";
SELECT count(*) AS assay_0,
  count("amount") AS assay_1,
  count(*) FILTER (WHERE ("amount" = 'NaN')) AS assay_2,
  sum("amount") AS assay_3
FROM "archive";

-- same_rows(key=[id], to=archive)
SELECT sum(CASE WHEN (1=0) THEN 0 ELSE CASE WHEN (assay1_1 < assay1_2) THEN assay1_1 ELSE assay1_2 END END) AS assay2_0,
  sum((assay1_1 - CASE WHEN (assay1_1 < assay1_2) THEN assay1_1 ELSE assay1_2 END)) AS assay2_1,
  sum((assay1_2 - CASE WHEN (assay1_1 < assay1_2) THEN assay1_1 ELSE assay1_2 END)) AS assay2_2,
  count(*) FILTER (WHERE (1=0)) AS assay2_3,
  count(*) FILTER (WHERE (((assay1_1 > 0) AND (assay1_2 > 0)) AND ((assay1_1 + assay1_2) > 2))) AS assay2_4
FROM (SELECT assay_0 AS assay1_0,
  count(*) FILTER (WHERE (assay_1 = 0)) AS assay1_1,
  count(*) FILTER (WHERE (assay_1 = 1)) AS assay1_2
FROM (SELECT "id" AS assay_0,
  0 AS assay_1
FROM "orders"
UNION ALL SELECT "id" AS assay_0,
  1 AS assay_1
FROM "archive") AS assay1
GROUP BY assay_0) AS assay2;

-- drift of several columns
SELECT count(*) AS assay_0,
  count("id") AS assay_1,
  count("ratio") AS assay_2,
  count("paid") AS assay_3
FROM "orders";
SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) AS assay1_2
FROM (SELECT assay_item AS assay_0,
  CASE WHEN (assay_item < 1) THEN CASE WHEN ("id" > 0) THEN (100000 + floor(log(abs(CAST("id" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("id" < 0) THEN ((-100000) - floor(log(abs(CAST("id" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("id" = 0) THEN 0 END END END ELSE CASE WHEN (("ratio" = 'NaN') OR (NOT (abs("ratio") < 'Infinity'))) THEN 200000 ELSE CASE WHEN ("ratio" > 0) THEN (100000 + floor(log(abs(CAST("ratio" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("ratio" < 0) THEN ((-100000) - floor(log(abs(CAST("ratio" AS double precision))) * 200 + 1e-7)) ELSE CASE WHEN ("ratio" = 0) THEN 0 END END END END END AS assay_1
FROM "orders" CROSS JOIN (SELECT 0 AS assay_item
UNION ALL SELECT 1) assay_items) AS assay1
GROUP BY assay_0, assay_1 LIMIT 1000001;
SELECT assay2_0 AS assay3_0,
  assay2_1 AS assay3_1,
  assay2_2 AS assay3_2,
  assay2_3 AS assay3_3
FROM (SELECT assay1_0 AS assay2_0,
  assay1_1 AS assay2_1,
  assay1_2 AS assay2_2,
  sum(assay1_2) OVER (PARTITION BY assay1_0) AS assay2_3,
  row_number() OVER (PARTITION BY assay1_0 ORDER BY (0 - assay1_2), assay1_1) AS assay2_4
FROM (SELECT assay_0 AS assay1_0,
  assay_1 AS assay1_1,
  count(*) AS assay1_2
FROM (SELECT 0 AS assay_0,
  (CAST(CASE WHEN (CAST("paid" AS INTEGER) = 1) THEN 'true' ELSE CASE WHEN (CAST("paid" AS INTEGER) = 0) THEN 'false' END END AS text) COLLATE "C") AS assay_1
FROM "orders") AS assay1
GROUP BY assay_0, assay_1) AS assay2 WHERE (assay1_1 IS NOT NULL)) AS assay3 WHERE (assay2_4 <= 50) LIMIT 1000001;
