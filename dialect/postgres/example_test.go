package postgres_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// The program imports the driver, github.com/jackc/pgx/v5/stdlib.
func ExampleDialect() {
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	suite := dq.Suite{Table: "sales.orders", TimeColumn: "ordered_at", Rules: []rules.Rule{rules.Unique("order_no")}}
	report, err := dq.NewRunner(dq.SQL(db, postgres.Dialect())).Run(context.Background(), suite)
	fmt.Println(report, err)
}

// Text compares exactly, whatever the column's collation.
func ExampleDialect_exactText() {
	column := dialect.Operand{SQL: "status", Type: dialect.Type{Kind: dialect.Text, Name: "VARCHAR"}}
	fmt.Println(postgres.Dialect().Render(dialect.Operation{Op: dialect.OpExact, Args: []dialect.Operand{column}}))
	// Output: (status COLLATE "C") <nil>
}
