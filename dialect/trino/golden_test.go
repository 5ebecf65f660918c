package trino_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/trino"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: trino.Dialect(), Types: map[string]golden.Type{
		"id":          {Driver: "BIGINT"},
		"amount":      {Driver: "DECIMAL", Precision: 10, Scale: 2},
		"ratio":       {Driver: "DOUBLE"},
		"single":      {Driver: "REAL"},
		"paid":        {Driver: "BOOLEAN"},
		"name":        {Driver: "VARCHAR"},
		"code":        {Driver: "CHAR"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "TIMESTAMP", Precision: 6},
		"instant":     {Driver: "TIMESTAMP WITH TIME ZONE", Precision: 6},
		"uuid":        {Driver: "UUID"},
		"json":        {Driver: "JSON"},
		"time_of_day": {Driver: "TIME", Precision: 6},
		"duration":    {Driver: "INTERVAL DAY TO SECOND"},
	}})
}
