//go:build !cgo

package enginetest

import "testing"

// DuckDB skips the test, because this build has no cgo.
func DuckDB(t testing.TB) Database {
	t.Helper()
	unavailable(t, "duckdb", "DuckDB needs cgo; install a C compiler and set CGO_ENABLED=1")
	return Database{}
}
