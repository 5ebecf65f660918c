package duckdb_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// The program imports the driver, github.com/duckdb/duckdb-go/v2, which needs cgo.
func ExampleDialect() {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	suite := dq.Suite{Name: "orders", Query: "SELECT * FROM read_parquet('orders/*.parquet')", Rules: []rules.Rule{rules.Unique("order_no")}}
	report, err := dq.NewRunner(dq.SQL(db, duckdb.Dialect())).Run(context.Background(), suite)
	fmt.Println(report, err)
}

// Text compares exactly, whatever the column's collation.
func ExampleDialect_exactText() {
	column := dialect.Operand{SQL: "status", Type: dialect.Type{Kind: dialect.Text, Name: "VARCHAR"}}
	fmt.Println(duckdb.Dialect().Render(dialect.Operation{Op: dialect.OpExact, Args: []dialect.Operand{column}}))
	// Output: (CAST(status AS VARCHAR) COLLATE "C") <nil>
}
