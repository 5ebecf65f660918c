package postgres_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/postgres"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: postgres.Dialect(), Types: map[string]golden.Type{
		"id":          {Driver: "INT8"},
		"amount":      {Driver: "NUMERIC", Precision: 10, Scale: 2},
		"ratio":       {Driver: "FLOAT8"},
		"single":      {Driver: "FLOAT4"},
		"paid":        {Driver: "BOOL"},
		"name":        {Driver: "TEXT"},
		"code":        {Driver: "BPCHAR"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "TIMESTAMP", Scale: 6},
		"instant":     {Driver: "TIMESTAMPTZ", Scale: 6},
		"enum":        {Driver: "34883", Asked: "enum"},
		"uuid":        {Driver: "UUID"},
		"json":        {Driver: "JSONB"},
		"time_of_day": {Driver: "TIME", Scale: 6},
		"duration":    {Driver: "INTERVAL", Scale: 6},
	}})
}
