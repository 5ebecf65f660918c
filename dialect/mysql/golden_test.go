package mysql_test

import (
	"testing"

	"github.com/assay/assay/dialect/internal/golden"
	"github.com/assay/assay/dialect/mysql"
)

func sharedTypes() map[string]golden.Type {
	return map[string]golden.Type{
		"id":          {Driver: "BIGINT"},
		"amount":      {Driver: "DECIMAL", Precision: 10, Scale: 2},
		"ratio":       {Driver: "DOUBLE"},
		"single":      {Driver: "FLOAT"},
		"paid":        {Driver: "TINYINT"},
		"name":        {Driver: "VARCHAR"},
		"code":        {Driver: "CHAR"},
		"day":         {Driver: "DATE"},
		"clock":       {Driver: "DATETIME", Precision: 6, Scale: 6},
		"instant":     {Driver: "TIMESTAMP", Precision: 6, Scale: 6},
		"enum":        {Driver: "ENUM"},
		"time_of_day": {Driver: "TIME", Precision: 6, Scale: 6},
	}
}

func TestGoldenSQL(t *testing.T) {
	types := sharedTypes()
	types["json"] = golden.Type{Driver: "JSON"}
	golden.Run(t, golden.Engine{Dialect: mysql.Dialect(), Types: types})
}

func TestGoldenSQLOfMariaDB(t *testing.T) {
	types := sharedTypes()
	types["json"] = golden.Type{Driver: "TEXT"}
	types["uuid"] = golden.Type{Driver: "CHAR", Asked: "UUID"}
	types["ipv6"] = golden.Type{Driver: "CHAR", Asked: "INET6"}
	golden.Run(t, golden.Engine{Dialect: mysql.MariaDB(), Dir: "testdata/mariadb", Types: types})
}
