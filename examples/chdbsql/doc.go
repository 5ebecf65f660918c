// Package chdbsql is a small database/sql driver for in-process ClickHouse, built on chdb. Unlike
// chdb's own driver, it reads every type, gives each connection its own session, and stops a query
// when its context ends.
//
// It needs the build tag clickhouse. With that tag, the program panics at startup unless CHDB_LIB_PATH
// points to libchdb. The driver has no parameters or transactions, and holds each result in memory.
//
// Integers of up to 64 bits, floats and booleans are returned as Go values of those types. All other
// values are returned as ClickHouse's text, with times in ISO 8601.
package chdbsql
