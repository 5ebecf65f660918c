-- DuckDB wrote payments.parquet with this statement.
COPY (FROM (VALUES
  (1, 'Müller', true, 12.50::DECIMAL(9, 2), -1.001::DECIMAL(18, 3), -12345678901234567890.12::DECIMAL(38, 2),
   0.1::FLOAT, 'inf'::DOUBLE, (-128)::TINYINT, 4294967295::UINTEGER, 18446744073709551615::UBIGINT,
   DATE '1969-12-31', TIME '08:30:00.25', TIMESTAMP '1969-12-31 23:59:58.5', TIMESTAMP_MS '2026-01-05 08:00:00.001',
   TIMESTAMP_NS '2026-01-05 08:00:00.000000001', TIMESTAMPTZ '2026-01-05 08:00:00+08',
   'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::UUID, '{"n": 9007199254740993}'::JSON, '\xFF'::BLOB,
   {'login': 'ann', 'since': DATE '2025-03-14'}, [{'quantity': 2, 'tags': ['a', NULL]}, NULL, {'quantity': -1, 'tags': []}],
   MAP {1: [[1, 2], [], NULL, [3]], 2: NULL}),
  (2, '', false, 0, 0, 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'null', '',
   {'login': NULL, 'since': NULL}, [], MAP {}),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
   NULL, NULL, NULL)
) t(id, name, paid, amount, fee, large, single, double, tiny, u32, u64, day, clock, wall, millis, nanos, instant,
    uuid, document, bytes, actor, items, grids)) TO 'payments.parquet'
