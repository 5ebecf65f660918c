// Package chdbsql is a small database/sql driver for ClickHouse in process, built on chdb. Unlike
// chdb's own, it reads every type, gives each connection a session of its own, and stops a query
// when its context ends.
//
// It needs the build tag clickhouse, and then panics as the program starts unless CHDB_LIB_PATH
// leads to libchdb. It has no parameters or transactions, and holds each result in memory.
//
// Integers of up to 64 bits, floats and booleans arrive as Go's own, and all else as ClickHouse's
// text, with times in ISO 8601.
package chdbsql
