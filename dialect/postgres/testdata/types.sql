-- in(paid, values=[true]), grouped by the same column
SELECT "paid" AS assay_0,
  count(*) AS assay_1,
  count("paid") AS assay_2,
  count(*) FILTER (WHERE (("paid" IS NOT NULL) AND ("paid" IN (TRUE)))) AS assay_3
FROM "orders"
GROUP BY "paid" LIMIT 100001;

-- in(code, values=[ab]), grouped by the same column
SELECT (CAST("code" AS text) COLLATE "C") AS assay_0,
  count(*) AS assay_1,
  count("code") AS assay_2,
  count(*) FILTER (WHERE (("code" IS NOT NULL) AND ((CAST("code" AS text) COLLATE "C") IN ('ab')))) AS assay_3
FROM "orders"
GROUP BY (CAST("code" AS text) COLLATE "C") LIMIT 100001;

-- between(single, max=0.1), grouped by the same column
SELECT "single" AS assay_0,
  count(*) AS assay_1,
  count("single") AS assay_2,
  count(*) FILTER (WHERE (("single" IS NOT NULL) AND ((abs("single") < 'Infinity') AND ("single" <= CAST(0.1 AS REAL))))) AS assay_3
FROM "orders"
GROUP BY "single" LIMIT 100001;

-- between(day, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT "day" AS assay_0,
  count(*) AS assay_1,
  count("day") AS assay_2,
  count(*) FILTER (WHERE (("day" IS NOT NULL) AND (("day" >= DATE '2026-01-01') AND isfinite("day")))) AS assay_3
FROM "orders"
GROUP BY "day" LIMIT 100001;

-- between(clock, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT "clock" AS assay_0,
  count(*) AS assay_1,
  count("clock") AS assay_2,
  count(*) FILTER (WHERE (("clock" IS NOT NULL) AND (("clock" >= TIMESTAMP '2026-01-01 00:00:00') AND isfinite("clock")))) AS assay_3
FROM "orders"
GROUP BY "clock" LIMIT 100001;

-- between(instant, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT "instant" AS assay_0,
  count(*) AS assay_1,
  count("instant") AS assay_2,
  count(*) FILTER (WHERE (("instant" IS NOT NULL) AND (("instant" >= TIMESTAMP WITH TIME ZONE '2026-01-01 00:00:00+00:00') AND isfinite("instant")))) AS assay_3
FROM "orders"
GROUP BY "instant" LIMIT 100001;

-- in(enum, values=[new]), grouped by the same column
SELECT (CAST("enum" AS text) COLLATE "C") AS assay_0,
  count(*) AS assay_1,
  count("enum") AS assay_2,
  count(*) FILTER (WHERE (("enum" IS NOT NULL) AND ((CAST("enum" AS text) COLLATE "C") IN ('new')))) AS assay_3
FROM "orders"
GROUP BY (CAST("enum" AS text) COLLATE "C") LIMIT 100001;

-- in(uuid, values=[A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11]), grouped by the same column
SELECT (CAST("uuid" AS text) COLLATE "C") AS assay_0,
  count(*) AS assay_1,
  count("uuid") AS assay_2,
  count(*) FILTER (WHERE (("uuid" IS NOT NULL) AND ((CAST("uuid" AS text) COLLATE "C") IN ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')))) AS assay_3
FROM "orders"
GROUP BY (CAST("uuid" AS text) COLLATE "C") LIMIT 100001;

-- not_null(json), grouped by the same column
SELECT CAST("json" AS text) AS assay_0,
  count(*) AS assay_1,
  count("json") AS assay_2
FROM "orders"
GROUP BY "json", CAST("json" AS text) LIMIT 100001;

-- between(time_of_day, max=9h), grouped by the same column
SELECT CAST("time_of_day" AS text) AS assay_0,
  count(*) AS assay_1,
  count("time_of_day") AS assay_2,
  count(*) FILTER (WHERE (("time_of_day" IS NOT NULL) AND (CAST(extract(epoch FROM "time_of_day") AS numeric) <= 32400))) AS assay_3
FROM "orders"
GROUP BY "time_of_day", CAST("time_of_day" AS text) LIMIT 100001;

-- between(duration, max=1h30m), grouped by the same column
SELECT CAST("duration" AS text) AS assay_0,
  count(*) AS assay_1,
  count("duration") AS assay_2,
  count(*) FILTER (WHERE (("duration" IS NOT NULL) AND (((CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "duration") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "duration")) AS bigint) + CAST(extract(microseconds FROM "duration") AS bigint) % 1000000 * 0.000001 END - 453600 * CASE WHEN isfinite("duration") THEN CAST(extract(year FROM "duration") AS numeric) ELSE 0 END) * 0 = 0) AND ((CASE WHEN extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000 THEN CAST(extract(epoch FROM "duration") AS numeric) ELSE CAST(extract(epoch FROM date_trunc('second', "duration")) AS bigint) + CAST(extract(microseconds FROM "duration") AS bigint) % 1000000 * 0.000001 END - 453600 * CASE WHEN isfinite("duration") THEN CAST(extract(year FROM "duration") AS numeric) ELSE 0 END) <= 5400)))) AS assay_3
FROM "orders"
GROUP BY "duration", CAST("duration" AS text) LIMIT 100001;

-- compare(day, <= clock)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("day" IS NOT NULL) AND ("clock" IS NOT NULL))) AS assay_1,
  count(*) FILTER (WHERE ((("day" IS NOT NULL) AND ("clock" IS NOT NULL)) AND (CAST("day" AS TIMESTAMP) <= "clock"))) AS assay_2
FROM "orders";

-- compare(clock, = instant)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("clock" IS NOT NULL) AND ("instant" IS NOT NULL))) AS assay_1,
  count(*) FILTER (WHERE ((("clock" IS NOT NULL) AND ("instant" IS NOT NULL)) AND (CASE WHEN ((CAST("clock" AS timestamp) - INTERVAL '3 hours') AT TIME ZONE 'UTC' + INTERVAL '3 hours') AT TIME ZONE 'UTC' = CAST("clock" AS timestamp) THEN ((CAST("clock" AS timestamp) - INTERVAL '3 hours') AT TIME ZONE 'UTC' + INTERVAL '3 hours') ELSE CAST("clock" AS timestamp) AT TIME ZONE 'UTC' END = "instant"))) AS assay_2
FROM "orders";

-- compare(single, = ratio)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("single" IS NOT NULL) AND ("ratio" IS NOT NULL))) AS assay_1,
  count(*) FILTER (WHERE ((("single" IS NOT NULL) AND ("ratio" IS NOT NULL)) AND ((CAST(CAST("single" AS text) AS double precision) = "ratio") AND (NOT (CAST(CAST("single" AS text) AS double precision) = 'NaN')) AND (NOT ("ratio" = 'NaN'))))) AS assay_2
FROM "orders";

-- compare(uuid, = name)
SELECT count(*) AS assay_0,
  count(*) FILTER (WHERE (("uuid" IS NOT NULL) AND ("name" IS NOT NULL))) AS assay_1,
  count(*) FILTER (WHERE ((("uuid" IS NOT NULL) AND ("name" IS NOT NULL)) AND ((CAST("uuid" AS text) COLLATE "C") = lower(("name" COLLATE "C"))))) AS assay_2
FROM "orders";
