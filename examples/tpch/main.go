// Command tpch checks the orders in Trino's sample catalogue, tpch. Its argument is the server's
// URL, such as http://me@127.0.0.1:8080.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"os"

	_ "github.com/trinodb/trino-go-client/trino" // the "trino" driver

	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

var suite = dq.Suite{
	Name:  "orders",
	Table: "tpch.tiny.orders",
	Rules: []rules.Rule{
		rules.RowCount().Expect(expect.Equal(15_000)),
		rules.PrimaryKey("orderkey"),
		rules.References("custkey").To("tpch.tiny.customer", "custkey").Named("customer"),
		rules.In("orderstatus", "F", "O", "P").Named("status"),
		rules.Matches("clerk", `Clerk#\d{9}`).Named("clerk"),
		rules.Between("orderdate", expect.Date(1992, 1, 1), expect.Date(1998, 12, 31)).Named("date"),
		rules.AtMost("totalprice", 400_000).Named("large orders").Weak(),
	},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: tpch URL")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url string, out io.Writer) error {
	db, err := sql.Open("trino", url)
	if err != nil {
		return err
	}
	defer db.Close()
	report, err := dq.NewRunner(dq.SQL(db, trino.Dialect())).Run(ctx, suite)
	if report != nil {
		_, _ = fmt.Fprintln(out, report)
	}
	return err
}
