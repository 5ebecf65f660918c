// Command quickstart loads a few days of orders into embedded SQLite and checks each day.
// The last load is a bad one. It is blocked, and its report says why.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

var suite = dq.Suite{
	Name:  "orders",
	Table: "orders",
	Where: "order_date = ${DATE}",
	Rules: []rules.Rule{
		rules.RowCount().Expect(
			expect.Above(0),
			expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(20))),
		),
		rules.Unique("order_no"),
		rules.NotNull("customer_id"),
		rules.Between("amount", 0, 10_000).Where("status <> 'refunded'").Named("amount"),
		rules.In("status", "new", "paid", "shipped", "refunded").Named("status"),
		rules.Matches("email", rules.Email).FailRate(expect.AtMost(expect.Percent(0.5))).Weak(),
		rules.References("customer_id").To("customers", "id").Named("customer"),
	},
}

func main() {
	language := flag.String("language", "en", "the language of the reports: en or zh")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, dq.Language(*language)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, language dq.Language) error {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := createTables(ctx, db); err != nil {
		return err
	}

	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithLanguage(language),
		dq.WithHistory(history.NewMemory()), dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	for _, day := range days {
		if err := load(ctx, db, day); err != nil {
			return err
		}
		report, err := runner.Run(ctx, suite, dq.On(day.date))
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			return err // a real pipeline would also stop at ErrBlocked
		}
		if _, err := fmt.Fprintf(out, "%s\n\n", report); err != nil {
			return err
		}
	}
	return nil
}
