//go:build clickhouse

package main

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/examples/chdbsql"
)

// openClickHouse runs the engine in this process, on a folder of data. The query may name a database.
func openClickHouse(path, query string) (database, error) {
	if err := mustExist(path); err != nil {
		return database{}, fmt.Errorf("%w; clickhouse: takes a folder of data, not a server", err)
	}
	settings, err := url.ParseQuery(query)
	if err != nil {
		return database{}, err
	}
	db, err := chdbsql.Open(cmp.Or(path, ":memory:"), cmp.Or(settings.Get("database"), "default"))
	return database{DB: db, dialect: clickhouse.Dialect()}, err
}
