package clickhouse_test

import (
	"testing"

	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dialect/internal/golden"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: clickhouse.Dialect(), Types: map[string]golden.Type{
		"id":          {Asked: "Int64"},
		"amount":      {Asked: "Nullable(Decimal(10, 2))"},
		"ratio":       {Asked: "Float64"},
		"single":      {Asked: "Float32"},
		"paid":        {Asked: "Bool"},
		"name":        {Asked: "LowCardinality(Nullable(String))"},
		"code":        {Asked: "FixedString(4)"},
		"day":         {Asked: "Date32"},
		"clock":       {Asked: "DateTime"},
		"instant":     {Asked: "DateTime64(6, 'UTC')"},
		"enum":        {Asked: "Enum8('new' = 1)"},
		"uuid":        {Asked: "UUID"},
		"ipv6":        {Asked: "IPv6"},
		"json":        {Asked: "JSON"},
		"time_of_day": {Asked: "Time64(6)"},
	}})
}
