-- in(paid, values=[true]), grouped by the same column
SELECT (`paid` + 0) AS assay_0,
  count(*) AS assay_1,
  count(`paid`) AS assay_2,
  count(CASE WHEN ((`paid` IS NOT NULL) AND (`paid` IN (1))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY `paid`, (`paid` + 0) LIMIT 100001;

-- in(code, values=[ab]), grouped by the same column
SELECT (CONVERT(rtrim(`code`) USING utf8mb4) COLLATE utf8mb4_0900_bin) AS assay_0,
  count(*) AS assay_1,
  count(`code`) AS assay_2,
  count(CASE WHEN ((`code` IS NOT NULL) AND ((CONVERT(rtrim(`code`) USING utf8mb4) COLLATE utf8mb4_0900_bin) IN ('ab'))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY (CONVERT(rtrim(`code`) USING utf8mb4) COLLATE utf8mb4_0900_bin) LIMIT 100001;

-- between(single, max=0.1), grouped by the same column
SELECT CAST(`single` AS DOUBLE) AS assay_0,
  count(*) AS assay_1,
  count(`single`) AS assay_2,
  count(CASE WHEN ((`single` IS NOT NULL) AND (`single` <= CAST(0.1e0 AS FLOAT))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY `single`, CAST(`single` AS DOUBLE) LIMIT 100001;

-- between(day, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT CAST(`day` AS CHAR) AS assay_0,
  count(*) AS assay_1,
  count(`day`) AS assay_2,
  count(CASE WHEN ((`day` IS NOT NULL) AND ((`day` >= DATE '2026-01-01') AND if(dayofmonth(`day`) BETWEEN 1 AND 28 AND month(`day`) > 0, TRUE, CAST(`day` AS CHAR) NOT LIKE '%-00%' AND dayofmonth(`day`) <= CASE WHEN month(`day`) = 2 THEN 28 + (year(`day`) % 4 = 0 AND (year(`day`) % 100 <> 0 OR year(`day`) % 400 = 0)) WHEN month(`day`) IN (4, 6, 9, 11) THEN 30 ELSE 31 END))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY `day`, CAST(`day` AS CHAR) LIMIT 100001;

-- between(clock, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT CAST(`clock` AS CHAR) AS assay_0,
  count(*) AS assay_1,
  count(`clock`) AS assay_2,
  count(CASE WHEN ((`clock` IS NOT NULL) AND ((`clock` >= TIMESTAMP '2026-01-01 00:00:00') AND if(dayofmonth(`clock`) BETWEEN 1 AND 28 AND month(`clock`) > 0, TRUE, CAST(`clock` AS CHAR) NOT LIKE '%-00%' AND dayofmonth(`clock`) <= CASE WHEN month(`clock`) = 2 THEN 28 + (year(`clock`) % 4 = 0 AND (year(`clock`) % 100 <> 0 OR year(`clock`) % 400 = 0)) WHEN month(`clock`) IN (4, 6, 9, 11) THEN 30 ELSE 31 END))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY `clock`, CAST(`clock` AS CHAR) LIMIT 100001;

-- between(instant, min=2026-01-01T00:00:00Z), grouped by the same column
SELECT CAST((TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND) AS CHAR) AS assay_0,
  count(*) AS assay_1,
  count(`instant`) AS assay_2,
  count(CASE WHEN ((`instant` IS NOT NULL) AND ((`instant` >= convert_tz(TIMESTAMP '2026-01-01 00:00:00', '+00:00', @@session.time_zone) - INTERVAL 2 HOUR AND ((TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND) >= TIMESTAMP '2026-01-01 00:00:00')) AND ((TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND) <> TIMESTAMP '1970-01-01 00:00:00'))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY (TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND), CAST((TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND) AS CHAR) LIMIT 100001;

-- in(enum, values=[new]), grouped by the same column
SELECT (CONVERT(`enum` USING utf8mb4) COLLATE utf8mb4_0900_bin) AS assay_0,
  count(*) AS assay_1,
  count(`enum`) AS assay_2,
  count(CASE WHEN ((`enum` IS NOT NULL) AND ((CONVERT(`enum` USING utf8mb4) COLLATE utf8mb4_0900_bin) IN ('new'))) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY (CONVERT(`enum` USING utf8mb4) COLLATE utf8mb4_0900_bin) LIMIT 100001;

-- not_null(json), grouped by the same column
SELECT if(instr((CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin), '.0'), regexp_replace((CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin), _utf8mb4 X'2822283f3a5b5e225c5c5d2b2b7c5c5c2e292a2b22297c5c2e30283f215b302d39655d29', '$1'), (CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin)) AS assay_0,
  count(*) AS assay_1,
  count(`json`) AS assay_2
FROM `orders`
GROUP BY if(instr((CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin), '.0'), regexp_replace((CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin), _utf8mb4 X'2822283f3a5b5e225c5c5d2b2b7c5c5c2e292a2b22297c5c2e30283f215b302d39655d29', '$1'), (CONVERT(`json` USING utf8mb4) COLLATE utf8mb4_0900_bin)) LIMIT 100001;

-- between(time_of_day, max=9h), grouped by the same column
SELECT `time_of_day` AS assay_0,
  count(*) AS assay_1,
  count(`time_of_day`) AS assay_2,
  count(CASE WHEN ((`time_of_day` IS NOT NULL) AND (((`time_of_day` + 0) - 40 * ((`time_of_day` + 0) DIV 100) - 2400 * ((`time_of_day` + 0) DIV 10000)) <= 32400)) THEN 1 END) AS assay_3
FROM `orders`
GROUP BY `time_of_day` LIMIT 100001;

-- compare(day, <= clock)
SELECT count(*) AS assay_0,
  count(CASE WHEN ((`day` IS NOT NULL) AND (`clock` IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN (((`day` IS NOT NULL) AND (`clock` IS NOT NULL)) AND ((CAST(`day` AS DATETIME(6)) <= `clock`) AND (NOT (NOT if(dayofmonth(CAST(`day` AS DATETIME(6))) BETWEEN 1 AND 28 AND month(CAST(`day` AS DATETIME(6))) > 0, TRUE, CAST(CAST(`day` AS DATETIME(6)) AS CHAR) NOT LIKE '%-00%' AND dayofmonth(CAST(`day` AS DATETIME(6))) <= CASE WHEN month(CAST(`day` AS DATETIME(6))) = 2 THEN 28 + (year(CAST(`day` AS DATETIME(6))) % 4 = 0 AND (year(CAST(`day` AS DATETIME(6))) % 100 <> 0 OR year(CAST(`day` AS DATETIME(6))) % 400 = 0)) WHEN month(CAST(`day` AS DATETIME(6))) IN (4, 6, 9, 11) THEN 30 ELSE 31 END))) AND (NOT (NOT if(dayofmonth(`clock`) BETWEEN 1 AND 28 AND month(`clock`) > 0, TRUE, CAST(`clock` AS CHAR) NOT LIKE '%-00%' AND dayofmonth(`clock`) <= CASE WHEN month(`clock`) = 2 THEN 28 + (year(`clock`) % 4 = 0 AND (year(`clock`) % 100 <> 0 OR year(`clock`) % 400 = 0)) WHEN month(`clock`) IN (4, 6, 9, 11) THEN 30 ELSE 31 END))))) THEN 1 END) AS assay_2
FROM `orders`;

-- compare(clock, = instant)
SELECT count(*) AS assay_0,
  count(CASE WHEN ((`clock` IS NOT NULL) AND (`instant` IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN (((`clock` IS NOT NULL) AND (`instant` IS NOT NULL)) AND ((any_value((CAST(`clock` AS DATETIME(6)) - INTERVAL (0) SECOND)) = (TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND)) AND (NOT (NOT (any_value((CAST(`clock` AS DATETIME(6)) - INTERVAL (0) SECOND)) <> TIMESTAMP '1970-01-01 00:00:00'))) AND (NOT (NOT ((TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(`instant`) SECOND) <> TIMESTAMP '1970-01-01 00:00:00'))))) THEN 1 END) AS assay_2
FROM `orders`;

-- compare(single, = ratio)
SELECT count(*) AS assay_0,
  count(CASE WHEN ((`single` IS NOT NULL) AND (`ratio` IS NOT NULL)) THEN 1 END) AS assay_1,
  count(CASE WHEN (((`single` IS NOT NULL) AND (`ratio` IS NOT NULL)) AND (CASE WHEN `single` = 0 THEN 0e0 WHEN CAST(least(abs(CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 5))), 'e', (floor(log10(abs(`single`))) - 5)) AS DOUBLE)), 3.4028234663852886e38) AS FLOAT) = abs(`single`) THEN CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 5))), 'e', (floor(log10(abs(`single`))) - 5)) AS DOUBLE) WHEN CAST(least(abs(CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 6))), 'e', (floor(log10(abs(`single`))) - 6)) AS DOUBLE)), 3.4028234663852886e38) AS FLOAT) = abs(`single`) THEN CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 6))), 'e', (floor(log10(abs(`single`))) - 6)) AS DOUBLE) WHEN CAST(least(abs(CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 7))), 'e', (floor(log10(abs(`single`))) - 7)) AS DOUBLE)), 3.4028234663852886e38) AS FLOAT) = abs(`single`) THEN CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 7))), 'e', (floor(log10(abs(`single`))) - 7)) AS DOUBLE) ELSE CAST(concat(round(`single` / pow(10, (floor(log10(abs(`single`))) - 8))), 'e', (floor(log10(abs(`single`))) - 8)) AS DOUBLE) END = `ratio`)) THEN 1 END) AS assay_2
FROM `orders`;
