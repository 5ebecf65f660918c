//go:build cgo

package enginetest

import (
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver
)

// DuckDB returns a new database in memory, which all the pool's connections
// share. It needs cgo.
func DuckDB(t testing.TB) Database {
	t.Helper()
	// Left to itself, DuckDB downloads extensions when a query names one.
	const offline = "?autoinstall_known_extensions=false&autoload_known_extensions=false"
	return Database{DB: open(t, "duckdb", offline), Name: "main"}
}
