package spark_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/spark"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: spark.Dialect(), Types: map[string]golden.Type{
		"id":       {Driver: "BIGINT", Asked: "bigint"},
		"amount":   {Driver: "DECIMAL", Asked: "decimal(10,2)"},
		"ratio":    {Driver: "DOUBLE", Asked: "double"},
		"single":   {Driver: "FLOAT", Asked: "float"},
		"paid":     {Driver: "BOOLEAN", Asked: "boolean"},
		"name":     {Driver: "STRING", Asked: "string"},
		"code":     {Driver: "CHAR", Asked: "string"},
		"day":      {Driver: "DATE", Asked: "date"},
		"clock":    {Driver: "TIMESTAMP", Asked: "timestamp_ntz"},
		"instant":  {Driver: "TIMESTAMP", Asked: "timestamp"},
		"duration": {Driver: "INTERVAL_DAY_TIME", Asked: "interval day to second"},
	}})
}
