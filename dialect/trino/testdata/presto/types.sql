-- in(paid, values=[true]), grouped by the same column
SELECT "paid" AS assay_0,
  count(*) AS assay_1,
  count("paid") AS assay_2,
  count(CASE WHEN (("paid" IS NOT NULL) AND ("paid" IN (TRUE))) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "paid" LIMIT 100001;

-- in(code, values=[ab]), grouped by the same column
SELECT rtrim(CAST("code" AS VARCHAR), ' ') AS assay_0,
  count(*) AS assay_1,
  count("code") AS assay_2,
  count(CASE WHEN (("code" IS NOT NULL) AND (rtrim(CAST("code" AS VARCHAR), ' ') IN ('ab'))) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY rtrim(CAST("code" AS VARCHAR), ' ') LIMIT 100001;

-- between(single, max=0.1), grouped by the same column
SELECT ("single" + 0) AS assay_0,
  count(*) AS assay_1,
  count("single") AS assay_2,
  count(CASE WHEN (("single" IS NOT NULL) AND (is_finite(("single" + 0)) AND (("single" + 0) <= 1.0000000149011612e-01))) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY ("single" + 0) LIMIT 100001;

-- between(day, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT CAST("day" AS VARCHAR) AS assay_0,
  count(*) AS assay_1,
  count("day") AS assay_2,
  count(CASE WHEN (("day" IS NOT NULL) AND ("day" >= DATE '2026-01-01')) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "day", CAST("day" AS VARCHAR) LIMIT 100001;

-- between(clock, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT CAST("clock" AS VARCHAR) AS assay_0,
  count(*) AS assay_1,
  count("clock") AS assay_2,
  count(CASE WHEN (("clock" IS NOT NULL) AND ("clock" >= TIMESTAMP '2026-01-01 00:00:00')) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "clock", CAST("clock" AS VARCHAR) LIMIT 100001;

-- between(instant, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT replace(CAST("instant" AT TIME ZONE 'UTC' AS VARCHAR), ' UTC') AS assay_0,
  count(*) AS assay_1,
  count("instant") AS assay_2,
  count(CASE WHEN (("instant" IS NOT NULL) AND ("instant" >= TIMESTAMP '2026-01-01 00:00:00 UTC')) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "instant", replace(CAST("instant" AT TIME ZONE 'UTC' AS VARCHAR), ' UTC') LIMIT 100001;

-- in(uuid, values=[A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11]), grouped by the same column
SELECT CAST("uuid" AS VARCHAR) AS assay_0,
  count(*) AS assay_1,
  count("uuid") AS assay_2,
  count(CASE WHEN (("uuid" IS NOT NULL) AND (CAST("uuid" AS VARCHAR) IN ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'))) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY CAST("uuid" AS VARCHAR) LIMIT 100001;

-- not_null(json), grouped by the same column
SELECT "json" AS assay_0,
  count(*) AS assay_1,
  count("json") AS assay_2
FROM "orders"
GROUP BY "json" LIMIT 100001;

-- between(time_of_day, max=9h), grouped by the same column
SELECT CAST("time_of_day" AS VARCHAR) AS assay_0,
  count(*) AS assay_1,
  count("time_of_day") AS assay_2,
  count(CASE WHEN (("time_of_day" IS NOT NULL) AND ((hour("time_of_day") * 3600 + minute("time_of_day") * 60 + CAST(substr(CAST("time_of_day" AS VARCHAR), 7) AS DECIMAL(14, 12))) <= DECIMAL '32400')) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "time_of_day", CAST("time_of_day" AS VARCHAR) LIMIT 100001;

-- between(duration, max=1h30m), grouped by the same column
SELECT "duration" AS assay_0,
  count(*) AS assay_1,
  count("duration") AS assay_2,
  count(CASE WHEN (("duration" IS NOT NULL) AND ((CAST(to_milliseconds("duration") AS DECIMAL(19, 0)) * DECIMAL '0.001') <= DECIMAL '5400')) THEN 1 END) AS assay_3
FROM "orders"
GROUP BY "duration" LIMIT 100001;

-- compare(day, <= clock)
SELECT count(*) AS assay_0,
  count(CASE WHEN (("day" IS NOT NULL) AND ("clock" IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN ((("day" IS NOT NULL) AND ("clock" IS NOT NULL)) AND (CAST(CAST("day" AS VARCHAR) AS TIMESTAMP) <= "clock")) THEN 1 END) AS assay_2
FROM "orders";

-- compare(clock, = instant)
SELECT count(*) AS assay_0,
  count(CASE WHEN (("clock" IS NOT NULL) AND ("instant" IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN ((("clock" IS NOT NULL) AND ("instant" IS NOT NULL)) AND (coalesce(try_cast(CAST("clock" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE), CAST(replace(CAST((CAST(CAST("clock" AS VARCHAR) || ' UTC' AS TIMESTAMP WITH TIME ZONE) - INTERVAL '24' HOUR) AT TIME ZONE 'UTC' AS VARCHAR), ' UTC') || ' UTC' AS TIMESTAMP WITH TIME ZONE) + INTERVAL '24' HOUR) = "instant")) THEN 1 END) AS assay_2
FROM "orders";

-- compare(single, = ratio)
SELECT count(*) AS assay_0,
  count(CASE WHEN (("single" IS NOT NULL) AND ("ratio" IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN ((("single" IS NOT NULL) AND ("ratio" IS NOT NULL)) AND ((if(is_finite(("single" + 0)), CAST(json_format(CAST(("single" + 0) AS JSON)) AS DOUBLE), CAST(("single" + 0) AS DOUBLE)) = ("ratio" + 0)) AND (NOT is_nan(if(is_finite(("single" + 0)), CAST(json_format(CAST(("single" + 0) AS JSON)) AS DOUBLE), CAST(("single" + 0) AS DOUBLE)))) AND (NOT is_nan(("ratio" + 0))))) THEN 1 END) AS assay_2
FROM "orders";

-- compare(uuid, = name)
SELECT count(*) AS assay_0,
  count(CASE WHEN (("uuid" IS NOT NULL) AND ("name" IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN ((("uuid" IS NOT NULL) AND ("name" IS NOT NULL)) AND (CAST("uuid" AS VARCHAR) = lower("name"))) THEN 1 END) AS assay_2
FROM "orders";
