//go:build clickhouse

package enginetest

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/examples/chdbsql"
)

// ClickHouse returns a new database in the engine that runs inside this
// process. A build with the clickhouse tag panics as it starts unless
// CHDB_LIB_PATH leads to the library.
func ClickHouse(t testing.TB) Database {
	t.Helper()
	name := createDatabase(t, openClickHouse(t, "default"), "CREATE DATABASE %s", "DROP DATABASE %s SYNC")
	return Database{DB: openClickHouse(t, name), Name: name}
}

func openClickHouse(t testing.TB, database string) *sql.DB {
	t.Helper()
	db, err := chdbsql.Open(":memory:", database)
	require.NoError(t, err, "starting ClickHouse")
	closeAtEnd(t, db)
	return db
}
