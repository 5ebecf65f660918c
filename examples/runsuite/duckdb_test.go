//go:build cgo

package main

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// By default, DuckDB downloads extensions when a query names one.
const offline = "?autoinstall_known_extensions=false&autoload_known_extensions=false"

func TestDuckDB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.duckdb") + offline
	db, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = db.Exec(createOrders)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	checkOrders(t, "-db", "duckdb:"+path)
}

func TestDuckDBChecksAFileInPlace(t *testing.T) {
	file := save(t, "csv.yaml", "suites: {name: csv, query: 'select * from read_csv(${path})', rules: {kind: sum, column: n, expect: value = 3}}")
	got := runsuite(t, "-db", "duckdb:"+offline, "-param", "path="+save(t, "n.csv", "n\n1\n2\n"), file)
	assert.Equal(t, exitPassed, got.status, got)
}
