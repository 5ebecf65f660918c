package hive_test

import (
	"testing"

	"github.com/assay/assay/dialect/hive"
	"github.com/assay/assay/dialect/internal/golden"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: hive.Dialect(), NoJSON: true, Types: map[string]golden.Type{
		"id":     {Driver: "BIGINT"},
		"amount": {Driver: "DECIMAL", Precision: 10, Scale: 2},
		"ratio":  {Driver: "DOUBLE"},
		"single": {Driver: "FLOAT"},
		"paid":   {Driver: "BOOLEAN"},
		"name":   {Driver: "STRING"},
		"code":   {Driver: "CHAR"},
		"day":    {Driver: "DATE"},
		"clock":  {Driver: "TIMESTAMP"},
	}})
}
