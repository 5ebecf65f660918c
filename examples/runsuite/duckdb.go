//go:build cgo

package main

import (
	"database/sql"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver

	"github.com/assay/assay/dialect/duckdb"
)

// openDuckDB opens a file. With no path it opens an empty database, from which a query can read other files.
func openDuckDB(path, query string) (database, error) {
	if err := mustExist(path); err != nil {
		return database{}, err
	}
	if !inMemory(path) && !strings.Contains(query, "access_mode") { // so that other readers are not locked out
		query += "&access_mode=read_only"
	}
	db, err := sql.Open("duckdb", path+"?"+query)
	return database{DB: db, dialect: duckdb.Dialect()}, err
}
