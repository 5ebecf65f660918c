package enginetest_test

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/enginetest"
)

// The drivers for Spark and Hive are this project's own, and must agree.
func TestOwnDrivers(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(testing.TB) enginetest.Database{"spark": enginetest.Spark, "hive": enginetest.Hive} {
		t.Run(name, func(t *testing.T) {
			db := open(t).DB
			t.Run("types", func(t *testing.T) { testTypes(t, db) })
			t.Run("awkward text", func(t *testing.T) { testAwkwardText(t, db) })
			t.Run("many rows", func(t *testing.T) { testManyRows(t, db) })
			t.Run("errors", func(t *testing.T) { testErrors(t, db) })
			t.Run("sessions", func(t *testing.T) {
				testSessionsAreApart(t, db, "SET hivevar:probe=own", "SELECT '${hivevar:probe}' = 'own'")
			})
		})
	}
}

func testTypes(t *testing.T, db *sql.DB) {
	for _, c := range []struct {
		literal, typeName, size string
		want                    any
	}{
		{"true", "BOOLEAN", "", true},
		{"-128", "TINYINT", "", int64(-128)},
		{"300", "SMALLINT", "", int64(300)},
		{"0", "INT", "", int64(0)},
		{"9223372036854775807", "BIGINT", "", int64(math.MaxInt64)},
		{"1.5", "FLOAT", "", 1.5},
		{"'-Infinity'", "DOUBLE", "", math.Inf(-1)},
		{"'12345678901234567890.12'", "DECIMAL", "(22,2)", "12345678901234567890.12"},
		{"''", "STRING", "", ""},
		{"'ab'", "BINARY", "", []byte("ab")},
		{"'2026-01-05'", "DATE", "", "2026-01-05"},
		{"'2026-01-05 01:02:03.456'", "TIMESTAMP", "", "2026-01-05 01:02:03.456"},
	} {
		t.Run(c.typeName, func(t *testing.T) {
			as := " AS " + c.typeName + c.size
			rows, err := db.QueryContext(t.Context(), "SELECT CAST("+c.literal+as+") AS a, CAST(NULL"+as+") AS b")
			require.NoError(t, err)
			defer rows.Close()
			columns, err := rows.ColumnTypes()
			require.NoError(t, err)
			assert.Equal(t, "a", columns[0].Name())
			assert.Equal(t, c.typeName, columns[0].DatabaseTypeName())

			require.True(t, rows.Next(), rows.Err())
			var value, null any
			require.NoError(t, rows.Scan(&value, &null))
			assert.Equal(t, c.want, value)
			assert.Nil(t, null)
			assert.False(t, rows.Next())
			require.NoError(t, rows.Err())
		})
	}
}

func testAwkwardText(t *testing.T, db *sql.DB) {
	for _, statement := range []string{
		"CREATE TABLE awkward (s STRING) STORED AS ORC",
		`INSERT INTO awkward SELECT explode(array('NULL', NULL, '', '\\N', 'a\tb', 'a\nb\r', 'a;b -- c', '中😀', '\001'))`,
	} {
		_, err := db.ExecContext(t.Context(), statement)
		require.NoError(t, err)
	}
	want := []any{"NULL", nil, "", `\N`, "a\tb", "a\nb\r", "a;b -- c", "中😀", "\x01"}
	assert.ElementsMatch(t, want, firstColumn[any](t, db, "SELECT s FROM awkward"))
	// Hive passes the results of a MapReduce job through a file.
	assert.ElementsMatch(t, want, firstColumn[any](t, db, "SELECT s FROM awkward GROUP BY s"))
	assert.Equal(t, []int{8}, firstColumn[int](t, db,
		"SELECT COUNT(*) FROM awkward a JOIN awkward b ON a.s = b.s"))
}

func testManyRows(t *testing.T, db *sql.DB) {
	const numbers = "SELECT n FROM (SELECT posexplode(split(repeat('x,', 2499), ',')) AS (n, s)) t"
	want := make([]int, 2500)
	for i := range want {
		want[i] = i
	}
	assert.Equal(t, want, firstColumn[int](t, db, numbers))
	assert.Empty(t, firstColumn[int](t, db, numbers+" LIMIT 0"))
}

func testErrors(t *testing.T, db *sql.DB) {
	var value any
	err := db.QueryRowContext(t.Context(), "SELECT absent FROM (SELECT 1 AS n) t").Scan(&value)
	require.ErrorContains(t, err, "absent")
	assert.NotContains(t, err.Error(), "\tat ", "no stack trace")

	const failsWhileRunning = "SELECT COUNT(assert_true(n = 1)) FROM (SELECT explode(array(1, 2)) AS n) t"
	err = db.QueryRowContext(t.Context(), failsWhileRunning).Scan(&value)
	require.Error(t, err)
	require.NotErrorIs(t, err, sql.ErrNoRows)

	require.ErrorIs(t, db.QueryRowContext(t.Context(), "SELECT ?", 1).Scan(&value), errors.ErrUnsupported)
	assert.Equal(t, []int{1}, firstColumn[int](t, db, "SELECT 1"))
}

func testSessionsAreApart(t *testing.T, db *sql.DB, set, isSet string) {
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), set)
	require.NoError(t, err)
	var seen bool
	require.NoError(t, conn.QueryRowContext(t.Context(), isSet).Scan(&seen))
	assert.True(t, seen)
	assert.Equal(t, []bool{false}, firstColumn[bool](t, db, isSet))
}

func TestClickHouseSessionsAreApart(t *testing.T) {
	t.Parallel()
	testSessionsAreApart(t, enginetest.ClickHouse(t).DB, "SET join_use_nulls = 1", "SELECT getSetting('join_use_nulls')")
}

func TestClickHouseKeepsAwkwardText(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []any{"NULL", nil, "", `\N`, "a\tb\n\r\b\f\x00\x01'\xff中"}, firstColumn[any](t, enginetest.ClickHouse(t).DB,
		`SELECT arrayJoin(['NULL', NULL, '', '\\N', 'a\tb\n\r\b\f\0\x01''\xff中'])`))
}

func TestSparkTakesSettingsFromItsURL(t *testing.T) {
	t.Parallel()
	spark := enginetest.Spark(t)
	lenient := reopened(t, spark, "?spark.sql.ansi.enabled=false")
	assert.Equal(t, []any{nil}, firstColumn[any](t, lenient, "SELECT 1 / 0"))
	_, err := reopened(t, spark, "?spark.sql.ansi.enabled=true").ExecContext(t.Context(), "SELECT 1 / 0")
	require.ErrorContains(t, err, "DIVIDE_BY_ZERO")
}

// This test runs alone, because its query takes every task slot of the server.
func TestSparkStopsACancelledQuery(t *testing.T) {
	db := enginetest.Spark(t).DB
	require.NoError(t, db.PingContext(t.Context()))
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	// Left running, this would hold both task slots for five minutes, and the next job would wait.
	_, err := db.ExecContext(ctx, "SELECT java_method('java.lang.Thread', 'sleep', 300000 + id) FROM range(0, 2, 1, 2)")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	ctx, cancel = context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var sum int
	require.NoError(t, db.QueryRowContext(ctx, "SELECT SUM(id) FROM range(5)").Scan(&sum))
	assert.Equal(t, 10, sum)
}
