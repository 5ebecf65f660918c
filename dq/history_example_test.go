package dq_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// Record four days at one go, then see how often a stricter rule would have fired on them.
func Example_backfillAndBacktest() {
	ctx := context.Background()
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, `CREATE TABLE orders (order_date DATE, amount INTEGER);
		INSERT INTO orders VALUES ('2026-01-01', 100), ('2026-01-02', 115), ('2026-01-03', 110), ('2026-01-04', 40)`)
	if err != nil {
		log.Fatal(err)
	}
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(history.NewMemory()))

	suite := dq.Suite{
		Table: "orders", TimeColumn: "order_date", Timezone: "UTC",
		Rules: []rules.Rule{
			rules.Sum("amount").Expect(expect.Change(expect.Previous(), expect.Within(expect.Percent(20)))),
		},
	}
	for report, err := range runner.Backfill(ctx, suite, dq.On("2026-01-01"), dq.On("2026-01-04"), dq.Resume()) {
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			log.Fatal(err)
		}
		fmt.Println(report.BusinessTime.Format(time.DateOnly), report.Status)
	}

	suite.Rules[0] = rules.Sum("amount").Expect(expect.Change(expect.Previous(), expect.Within(expect.Percent(10))))
	replay, err := runner.Backtest(ctx, suite, dq.On("2026-01-01"), dq.On("2026-01-04"))
	if err != nil {
		log.Fatal(err)
	}
	for _, fired := range replay.Fired {
		fmt.Println(fired.BusinessTime.Format(time.DateOnly), fired.Result.Message)
	}
	// Output:
	// 2026-01-01 passed
	// 2026-01-02 passed
	// 2026-01-03 passed
	// 2026-01-04 blocked
	// 2026-01-02 value 115, +15% on previous (100); expected change(value, previous) within 10%
	// 2026-01-04 value 40, -63.64% on previous (110); expected change(value, previous) within 10%
}
