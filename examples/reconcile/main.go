// Command reconcile checks that a table in PostgreSQL is an exact copy of the one in MySQL, and shows
// some of the rows that differ.
//
//	go run ./examples/reconcile [-checksums] [-zone ZONE] MYSQL_DSN POSTGRES_URL TABLE [KEY...]
//
// A DSN looks like user@tcp(localhost:3306)/shop. With no key, whole rows are compared.
package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func main() {
	checksums := flag.Bool("checksums", false, "read only the ranges whose checksums differ, for a slow network")
	zone := flag.String("zone", "UTC", "the time zone of times that are stored without one")
	flag.Parse()
	if flag.NArg() < 3 {
		log.Fatal("usage: reconcile [-checksums] [-zone ZONE] MYSQL_DSN POSTGRES_URL TABLE [KEY...]")
	}
	table := flag.Arg(2)
	key := flag.Args()[3:]
	original := rules.Target{Source: "mysql", Table: table}
	suite := dq.Suite{Table: table, Timezone: *zone, Rules: []rules.Rule{
		rules.SameAggregate(rules.RowCount(), original).Named("row count"),
		rules.SameRows(original, key...).Columns("*").Named("rows"),
	}}
	if err := reconcile(flag.Arg(0), flag.Arg(1), suite, dq.WithChecksums(*checksums)); err != nil {
		log.Fatal(err)
	}
}

func reconcile(mysqlDSN, postgresURL string, suite dq.Suite, options ...dq.Option) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	original, err := sql.Open("mysql", mysqlDSN)
	if err != nil {
		return err
	}
	defer original.Close()
	copied, err := sql.Open("pgx", postgresURL)
	if err != nil {
		return err
	}
	defer copied.Close()

	runner := dq.NewRunner(dq.SQL(copied, postgres.Dialect()),
		dq.WithSource("mysql", dq.SQL(original, mysql.Dialect())),
		dq.WithFailingRows(dq.RowOptions{Limit: 10}),
		dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
			if e.Kind == dq.EventProgress {
				log.Printf("%d rows read", e.RowsRead)
			}
		})))
	report, err := runner.Run(ctx, suite, options...)
	if report != nil {
		fmt.Println(report)
	}
	return err
}
