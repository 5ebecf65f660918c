package mysql_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// The program imports the driver, github.com/go-sql-driver/mysql.
func ExampleDialect() {
	db, err := sql.Open("mysql", os.Getenv("MYSQL_DSN"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	suite := dq.Suite{Table: "sales.orders", TimeColumn: "ordered_at", Rules: []rules.Rule{rules.Unique("order_no")}}
	report, err := dq.NewRunner(dq.SQL(db, mysql.Dialect())).Run(context.Background(), suite)
	fmt.Println(report, err)
}

// MariaDB uses MySQL's driver, but has its own dialect.
func ExampleMariaDB() {
	db, err := sql.Open("mysql", os.Getenv("MARIADB_DSN"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	suite := dq.Suite{Table: "sales.orders", TimeColumn: "ordered_at", Rules: []rules.Rule{rules.Unique("order_no")}}
	report, err := dq.NewRunner(dq.SQL(db, mysql.MariaDB())).Run(context.Background(), suite)
	fmt.Println(report, err)
}

// Text compares exactly, whatever the column's collation.
func ExampleDialect_exactText() {
	column := dialect.Operand{SQL: "status", Type: dialect.Type{Kind: dialect.Text, Name: "VARCHAR"}}
	fmt.Println(mysql.Dialect().Render(dialect.Operation{Op: dialect.OpExact, Args: []dialect.Operand{column}}))
	// Output: (CONVERT(status USING utf8mb4) COLLATE utf8mb4_0900_bin) <nil>
}
