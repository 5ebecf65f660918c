package enginetest_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/internal/enginetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	// The modes change how text is quoted, and the rest how times and text reach the driver.
	const odd = "sql_mode=%27NO_BACKSLASH_ESCAPES,ANSI,PAD_CHAR_TO_FULL_LENGTH,HIGH_NOT_PRECEDENCE,ONLY_FULL_GROUP_BY%27" +
		"&time_zone=%27-03:30%27&parseTime=true&loc=Asia%2FTokyo"
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"PostgreSQL": postgresEngine,
		"PostgreSQL in other modes": func(t testing.TB) dialecttest.Engine {
			return postgresWith(t, "&timezone=Asia/Kolkata&standard_conforming_strings=off")
		},
		"MySQL":                mysqlEngine,
		"MariaDB":              mariadbEngine,
		"MySQL in other modes": func(t testing.TB) dialecttest.Engine { return mysqlWith(t, enginetest.MySQL(t), mysql.Dialect(), odd) },
		"MariaDB in other modes": func(t testing.TB) dialecttest.Engine {
			return mysqlWith(t, enginetest.MariaDB(t), mysql.MariaDB(), odd)
		},
		"DuckDB": duckdbEngine,
		"DuckDB in other modes": func(t testing.TB) dialecttest.Engine {
			e := duckdbEngine(t)
			execAll(t, e.DB, "SET GLOBAL TimeZone = 'Asia/Kolkata'", "SET GLOBAL default_collation = 'nocase'",
				"SET GLOBAL default_null_order = 'nulls_first'", "SET GLOBAL preserve_insertion_order = false")
			return e
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			conform(t, engine(t))
		})
	}
}

// reopened gives another pool on a database, with more text at the end of its DSN.
func reopened(t testing.TB, d enginetest.Database, suffix string) *sql.DB {
	t.Helper()
	db, err := sql.Open(d.Driver, d.DSN+suffix)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func execAll(t testing.TB, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := db.ExecContext(t.Context(), statement)
		require.NoError(t, err, statement)
	}
}

func postgresEngine(t testing.TB) dialecttest.Engine { return postgresWith(t, "") }

func postgresWith(t testing.TB, parameters string) dialecttest.Engine {
	db := reopened(t, enginetest.Postgres(t), parameters)
	return dialecttest.Engine{
		Dialect: postgres.Dialect(), DB: db,
		Types: map[dialecttest.ColumnType]string{dialecttest.FoldedText: foldedText(t, db)},
		NaN:   "CAST('NaN' AS float8)", Infinity: "CAST('Infinity' AS float8)",
	}
}

// foldedText creates a type of PostgreSQL that ignores case, and returns its spelling.
func foldedText(t testing.TB, db *sql.DB) string {
	if !hasICU(t, db) {
		execAll(t, db, "CREATE EXTENSION citext")
		return "citext"
	}
	execAll(t, db, "CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")
	return "text COLLATE folded"
}

// postgresVersion returns the server's major version.
func postgresVersion(t testing.TB, db *sql.DB) (major int) {
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT current_setting('server_version_num')::int / 10000").Scan(&major))
	return major
}

func hasICU(t testing.TB, db *sql.DB) (has bool) {
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT count(*) > 0 FROM pg_collation WHERE collprovider = 'i'").Scan(&has))
	return has
}

func mysqlEngine(t testing.TB) dialecttest.Engine {
	return mysqlWith(t, enginetest.MySQL(t), mysql.Dialect(), "")
}

func mariadbEngine(t testing.TB) dialecttest.Engine {
	return mysqlWith(t, enginetest.MariaDB(t), mysql.MariaDB(), "")
}

func mysqlWith(t testing.TB, d enginetest.Database, of dialect.Dialect, parameters string) dialecttest.Engine {
	types := map[dialecttest.ColumnType]string{
		dialecttest.Text: "TEXT", dialecttest.FoldedText: "VARCHAR(50) COLLATE utf8mb4_unicode_ci",
		dialecttest.Single: "FLOAT", dialecttest.Timestamp: "DATETIME(6)", dialecttest.Instant: "TIMESTAMP(6) NULL",
	}
	if parameters != "" {
		types[dialecttest.FoldedText] = "VARCHAR(50) CHARACTER SET latin1"
		d.DB = reopened(t, d, "?"+parameters)
	}
	return dialecttest.Engine{Dialect: of, DB: d.DB, Types: types}
}

func duckdbEngine(t testing.TB) dialecttest.Engine {
	return dialecttest.Engine{
		Dialect: duckdb.Dialect(), DB: enginetest.DuckDB(t).DB,
		Types: map[dialecttest.ColumnType]string{dialecttest.FoldedText: "VARCHAR COLLATE NOCASE.NOACCENT", dialecttest.Instant: "TIMESTAMPTZ"},
		NaN:   "CAST('NaN' AS DOUBLE)", Infinity: "CAST('Infinity' AS DOUBLE)",
	}
}
