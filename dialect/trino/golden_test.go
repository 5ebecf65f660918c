package trino_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/trino"
)

// types has the types of an engine whose driver reports this precision for times.
func types(timeDigits int64) map[string]golden.Type {
	return map[string]golden.Type{
		"id":          {Driver: "BIGINT"},
		"amount":      {Driver: "DECIMAL", Precision: 10, Scale: 2},
		"ratio":       {Driver: "DOUBLE"},
		"single":      {Driver: "REAL"},
		"paid":        {Driver: "BOOLEAN"},
		"name":        {Driver: "VARCHAR"},
		"code":        {Driver: "CHAR"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "TIMESTAMP", Precision: timeDigits},
		"instant":     {Driver: "TIMESTAMP WITH TIME ZONE", Precision: timeDigits},
		"uuid":        {Driver: "UUID"},
		"json":        {Driver: "JSON"},
		"time_of_day": {Driver: "TIME", Precision: timeDigits},
		"duration":    {Driver: "INTERVAL DAY TO SECOND"},
	}
}

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: trino.Dialect(), Types: types(6)})
}

func TestGoldenSQLOfPresto(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: trino.Presto(), Dir: "testdata/presto", Types: types(0)})
}
