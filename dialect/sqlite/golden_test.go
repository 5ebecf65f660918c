package sqlite_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/sqlite"
)

func TestGoldenSQL(t *testing.T) {
	golden.Run(t, golden.Engine{Dialect: sqlite.Dialect(), Types: map[string]golden.Type{
		"id":          {Driver: "INTEGER"},
		"amount":      {Driver: "DECIMAL(10,2)"},
		"ratio":       {Driver: "REAL"},
		"paid":        {Driver: "BOOLEAN"},
		"name":        {Driver: "TEXT"},
		"code":        {Driver: "CHAR(4)"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "DATETIME"},
		"instant":     {Driver: "TIMESTAMP"},
		"uuid":        {Driver: "UUID"},
		"json":        {Driver: "JSON"},
		"time_of_day": {Driver: "TIME"},
	}})
}
