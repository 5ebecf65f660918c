//go:build !clickhouse

package main

import "errors"

func openClickHouse(_, _ string) (database, error) {
	return database{}, errors.New("this build has no ClickHouse; build with -tags clickhouse, and set CHDB_LIB_PATH")
}
