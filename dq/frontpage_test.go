package dq_test

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// A step of a pipeline, which stops a bad day's orders from going further.
func Example_pipeline() {
	_ = func(ctx context.Context, db *sql.DB, store history.Store, chat dq.Notifier) error {
		suite := dq.Suite{
			Name:  "orders",
			Table: "sales.orders",
			Where: "order_date = ${DATE}",
			Rules: []rules.Rule{
				rules.RowCount().Expect(
					expect.Above(0),
					expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(20))),
				),
				rules.Unique("order_no"),
				rules.NotNull("customer_id"),
				rules.Between("amount", 0, 10_000).Where("status <> 'refunded'"),
				rules.In("status", "new", "paid", "shipped", "refunded"),
				rules.Matches("email", rules.Email).FailRate(expect.AtMost(expect.Percent(0.5))).Weak(),
				rules.References("customer_id").To("sales.customers", "id"),
			},
		}

		runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithHistory(store), dq.WithNotifier(chat))
		report, err := runner.Run(ctx, suite, dq.On("2026-01-05"))
		fmt.Println(report)
		if err != nil {
			return err // a strong rule did not pass, or the suite could not run
		}
		return nil
	}
}
