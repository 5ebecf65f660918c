//go:build cgo

package enginetest

import (
	"os"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver
	"github.com/stretchr/testify/require"
)

// DuckDB returns a new database in memory, which all the pool's connections
// share. It needs cgo. If ASSAY_DUCKDB_VERSION is set, the engine must have that version.
func DuckDB(t testing.TB) Database {
	t.Helper()
	// Left to itself, DuckDB downloads extensions when a query names one.
	const offline = "?autoinstall_known_extensions=false&autoload_known_extensions=false"
	db := open(t, "duckdb", offline)
	if want := os.Getenv("ASSAY_DUCKDB_VERSION"); want != "" { // An old driver also links with a newer library.
		var version string
		require.NoError(t, db.QueryRowContext(t.Context(), "SELECT version()").Scan(&version))
		require.Equal(t, want, version)
	}
	return Database{DB: db, Name: "main"}
}
