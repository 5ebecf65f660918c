package duckdb_test

import (
	"testing"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/internal/golden"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: duckdb.Dialect(), Types: map[string]golden.Type{
		"id":          {Driver: "BIGINT"},
		"amount":      {Driver: "DECIMAL(10,2)"},
		"ratio":       {Driver: "DOUBLE"},
		"single":      {Driver: "FLOAT"},
		"paid":        {Driver: "BOOLEAN"},
		"name":        {Driver: "VARCHAR"},
		"code":        {Driver: "VARCHAR"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "TIMESTAMP"},
		"instant":     {Driver: "TIMESTAMPTZ"},
		"enum":        {Driver: "ENUM"},
		"uuid":        {Driver: "UUID"},
		"json":        {Driver: "JSON"},
		"time_of_day": {Driver: "TIME"},
		"duration":    {Driver: "INTERVAL"},
	}})
}
