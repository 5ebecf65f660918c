package enginetest

import (
	"database/sql"
	"os"
	"testing"
)

// Hive returns a new database in the shell at ASSAY_HIVE_CLI. Hive is slow and
// runs only on request, so without that variable the test is skipped even when
// engines are required.
//
// Tests that overlap share one shell, which takes seconds to start; a parent
// test that calls Hive keeps it alive for its subtests. Statements run one at a
// time, take no parameters, and cannot be interrupted. Integers arrive as
// int64, FLOAT and DOUBLE as float64, BOOLEAN as bool, BINARY as []byte, and
// all else as Hive's own text.
func Hive(t testing.TB) Database {
	t.Helper()
	program := os.Getenv("ASSAY_HIVE_CLI")
	if program == "" {
		t.Skip("ASSAY_HIVE_CLI is not set; run: " + startCommand("hive"))
	}
	shell := sharedHiveShell(t, program)
	admin := sql.OpenDB(hiveConnector{shell: shell, database: "default"})
	closeAtEnd(t, admin)
	name := createDatabase(t, admin, "CREATE DATABASE %s", "DROP DATABASE %s CASCADE")
	db := sql.OpenDB(hiveConnector{shell: shell, database: name})
	closeAtEnd(t, db)
	return Database{DB: db, Name: name}
}
