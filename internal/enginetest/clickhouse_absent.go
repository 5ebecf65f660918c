//go:build !clickhouse

package enginetest

import "testing"

// ClickHouse skips the test, because this build lacks the clickhouse tag.
func ClickHouse(t testing.TB) Database {
	t.Helper()
	unavailable(t, "clickhouse", "ClickHouse needs go test -tags clickhouse, after: "+startCommand("clickhouse"))
	return Database{}
}
