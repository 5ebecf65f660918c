//go:build !cgo

package main

import "errors"

func openDuckDB(_, _ string) (database, error) {
	return database{}, errors.New("this build has no DuckDB; build with a C compiler and CGO_ENABLED=1")
}
