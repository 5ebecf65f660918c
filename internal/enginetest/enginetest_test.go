package enginetest_test

import (
	"database/sql"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/enginetest"
)

func TestEngineGivesAPrivateDatabase(t *testing.T) {
	t.Parallel()
	const (
		standardTable = "CREATE TABLE smoke (id INTEGER, word VARCHAR(10))"
		insert        = "INSERT INTO smoke SELECT 1, 'a中' UNION ALL SELECT 2, NULL"
		schemata      = "SELECT schema_name FROM information_schema.schemata"
	)
	engines := []struct {
		name        string
		open        func(testing.TB) enginetest.Database
		createTable string
		listAll     string // empty where databases share no server
	}{
		{"postgres", enginetest.Postgres, standardTable, "SELECT datname FROM pg_database"},
		{"mysql", enginetest.MySQL, standardTable, schemata},
		{"mariadb", enginetest.MariaDB, standardTable, schemata},
		{"duckdb", enginetest.DuckDB, standardTable, ""},
		{"clickhouse", enginetest.ClickHouse, "CREATE TABLE smoke (id Int32, word Nullable(String)) ORDER BY id", "SHOW DATABASES"},
		{"trino", enginetest.Trino, standardTable, schemata},
		{"presto", enginetest.Presto, standardTable, schemata},
		{"spark", enginetest.Spark, standardTable, "SHOW DATABASES"},
		{"hive", enginetest.Hive, standardTable, "SHOW DATABASES"},
	}
	for _, engine := range engines {
		t.Run(engine.name, func(t *testing.T) {
			other := engine.open(t)
			var name string
			t.Run("while in use", func(t *testing.T) {
				own := engine.open(t)
				name = own.Name
				for _, statement := range []string{engine.createTable, insert} {
					_, err := own.DB.ExecContext(t.Context(), statement)
					require.NoError(t, err)
				}
				const words = "SELECT word FROM smoke"
				want := []sql.NullString{{String: "a中", Valid: true}, {}}
				assert.ElementsMatch(t, want, firstColumn[sql.NullString](t, own.DB, words))

				_, err := other.DB.ExecContext(t.Context(), words)
				require.ErrorContains(t, err, "smoke", "another test's database must not have the table")

				if own.DSN != "" {
					assert.Contains(t, own.URL, own.Name)
					second, err := sql.Open(own.Driver, own.DSN)
					require.NoError(t, err)
					defer second.Close()
					assert.ElementsMatch(t, want, firstColumn[sql.NullString](t, second, words))
				}
			})
			if engine.listAll != "" {
				left := firstColumn[string](t, other.DB, engine.listAll)
				assert.Contains(t, left, other.Name)
				assert.NotContains(t, left, name)
			}
		})
	}
}

func TestPostgresSortsByLanguage(t *testing.T) {
	t.Parallel()
	db := enginetest.Postgres(t).DB
	assert.Equal(t, []bool{true}, firstColumn[bool](t, db, `SELECT 'a' < 'B' AND 'a' > 'B' COLLATE "C"`))
}

func TestAbsentEngineSkipsUnlessRequired(t *testing.T) {
	t.Setenv("ASSAY_POSTGRES_URL", "")
	const advice = `ASSAY_POSTGRES_URL is not set; run: internal/enginetest/engines.sh start postgres && ` +
		`eval "$(internal/enginetest/engines.sh env)"`
	for required, want := range map[string]string{
		"": "skip: " + advice, "1": "fail: " + advice, "mysql postgres": "fail: " + advice, "mysql": "skip: " + advice,
	} {
		t.Setenv("ASSAY_REQUIRE_ENGINES", required)
		spy := &endingSpy{TB: t}
		done := make(chan struct{})
		go func() {
			defer close(done)
			enginetest.Postgres(spy)
		}()
		<-done
		assert.Equal(t, want, spy.ending)
	}
}

// endingSpy notes how a test would have ended.
type endingSpy struct {
	testing.TB
	ending string
}

func (s *endingSpy) Skip(args ...any)  { s.end("skip: ", args) }
func (s *endingSpy) Fatal(args ...any) { s.end("fail: ", args) }

func (s *endingSpy) end(how string, args []any) {
	s.ending = how + fmt.Sprint(args...)
	runtime.Goexit()
}

func firstColumn[T any](t *testing.T, db *sql.DB, query string) []T {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		require.NoError(t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(t, rows.Err())
	return values
}
