//go:build clickhouse

package main

import (
	"strings"
	"testing"
)

func TestClickHouse(t *testing.T) {
	folder := "clickhouse:" + t.TempDir()
	execute(t, folder, "CREATE DATABASE sales", strings.Replace(createOrders, "orders", "sales.orders ENGINE = Log", 1))
	checkOrders(t, "-db", folder+"?database=sales")
}
