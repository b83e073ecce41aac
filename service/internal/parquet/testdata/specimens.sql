-- Writes the Parquet files of this folder: duckdb < specimens.sql. They were made with DuckDB 1.5.1.
SET autoinstall_known_extensions = false;

COPY (
	SELECT i8::TINYINT i8, i32::INTEGER i32, i64::BIGINT i64, u8::UTINYINT u8, u32::UINTEGER u32, u64::UBIGINT u64,
		name, id::UUID id, yes, mood::ENUM('calm', 'glad') mood, day::DATE AS day, clock::TIME clock,
		t::TIMESTAMP_MS ms, t::TIMESTAMP us, t::TIMESTAMP_NS ns, (t || '+08:00')::TIMESTAMPTZ utc,
		small::DECIMAL(9, 2) d32, small::DECIMAL(18, 6) d64, large::DECIMAL(38, 10) d128, f::FLOAT f32, f::DOUBLE f64, INTERVAL 1 DAY span
	FROM (VALUES
		(-128, -2147483648, '-9223372036854775808', 255, 4294967295, '18446744073709551615', '北京', '123e4567-e89b-12d3-a456-426614174000', true, 'glad',
			'2026-04-03', '09:50:07', '2026-04-03 23:59:59.123', '-0.05', '-1234567890123456789012345678.0123456789', '19.99'),
		(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
		(7, 42, '9007199254740993', 0, 1, '2', '', 'ffffffff-0000-0000-0000-000000000001', false, 'calm',
			'1969-12-31', '23:59:59.5', '1969-12-31 23:59:59.5', '1234567.89', '12.5', '1.2345678e17')
	) v(i8, i32, i64, u8, u32, u64, name, id, yes, mood, day, clock, t, small, large, f)
) TO 'types.parquet';

COPY (
	SELECT * FROM (VALUES
		({'id': 1, 'geo': {'city': 'Paris'}}, DATE '2026-04-03', MAP {'$os': 'ios', 'a.b': 'x'}, MAP {'eur': {'net': 1.5}}, [{'sku': 'A'}, {'sku': 'B'}], [[1]]),
		({'id': 2, 'geo': NULL}, DATE '2026-04-03', MAP {}, NULL, [], NULL),
		({'id': 3, 'geo': {'city': 'Rome'}}, DATE '2026-04-04', MAP {'a.b': NULL, '$os': 'web'}, MAP {'usd': NULL, 'eur': {'net': 2.5}}, [NULL, {'sku': 'C'}], [[2, 3]])
	) v(person, date, properties, paid, items, deep)
) TO 'nested.parquet';

-- The tests work out the same rows. The key "late" comes only after the first 100.
CREATE TABLE orders AS
SELECT i + 1 AS user_id, TIMESTAMP '2026-04-03' + to_minutes(i) AS time, ['ios', 'web', NULL][1 + i % 3] AS os, (i % 1000 / 8)::DOUBLE AS paid, 'n' || i AS note,
	CASE WHEN i = 150 THEN MAP {'late': 'yes'} ELSE MAP {'a': 'b', 'c': 'd'} END AS more
FROM range(5000) r(i);
COPY (FROM orders LIMIT 200) TO 'none.parquet' (COMPRESSION uncompressed);
COPY (FROM orders LIMIT 200) TO 'snappy.parquet' (COMPRESSION snappy);
COPY (FROM orders LIMIT 200) TO 'gzip.parquet' (COMPRESSION gzip);
COPY (FROM orders LIMIT 200) TO 'zstd.parquet' (COMPRESSION zstd);
COPY (FROM orders LIMIT 200) TO 'lz4.parquet' (COMPRESSION lz4_raw);
COPY (FROM orders LIMIT 200) TO 'brotli.parquet' (COMPRESSION brotli);
COPY orders TO 'groups.parquet' (COMPRESSION zstd, ROW_GROUP_SIZE 2048, PARQUET_VERSION v2);
COPY (FROM orders LIMIT 0) TO 'empty.parquet';
