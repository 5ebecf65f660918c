// Command sparkorders makes a small partitioned table on a Spark Thrift server, checks two of its
// days, and drops it. Its argument is the server's URL, such as spark://me@127.0.0.1:10000.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/examples/sparksql"
	"github.com/assay/assay/rules"
)

const createTable = `CREATE TABLE assay_example_orders USING parquet PARTITIONED BY (dt) AS
	SELECT * FROM VALUES
		('A-1', 'ann@example.com', 12.50, '2026-01-04'),
		('A-2', 'bo@example.com',  80.00, '2026-01-04'),
		('A-3', 'cy@example',      19.99, '2026-01-05'),
		('A-3', 'di@example.com',  -5.00, '2026-01-05')
	AS orders (order_no, email, amount, dt)`

var suite = dq.Suite{
	Name:  "orders",
	Table: "assay_example_orders",
	Where: "dt = '${DATE}'", // Spark reads only this partition
	Rules: []rules.Rule{
		rules.Unique("order_no"),
		rules.Positive("amount"),
		rules.Matches("email", rules.Email).Weak(),
	},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: sparkorders URL")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url string, out io.Writer) (err error) {
	db, err := sparksql.Open(url)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, createTable); err != nil {
		return err
	}
	defer func() {
		_, dropErr := db.ExecContext(ctx, "DROP TABLE assay_example_orders")
		err = errors.Join(err, dropErr)
	}()

	runner := dq.NewRunner(dq.SQL(db, spark.Dialect()))
	for _, day := range []string{"2026-01-04", "2026-01-05"} {
		report, err := runner.Run(ctx, suite, dq.On(day))
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			return err // a real pipeline would also stop at ErrBlocked
		}
		_, _ = fmt.Fprintf(out, "%s\n\n", report)
	}
	return nil
}
