package dq_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// The orders have not arrived, so the revenue waits with them, and is held up when their deadline has passed.
func ExampleWait() {
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.Exec("CREATE TABLE orders (id INTEGER, day DATE); CREATE TABLE revenue (amount INTEGER, day DATE)")
	}
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()))
	suites := []dq.Suite{
		{Table: "orders", TimeColumn: "day", Rules: []rules.Rule{rules.Unique("id")}, Wait: &dq.Wait{Deadline: 2 * time.Hour}},
		{Table: "revenue", TimeColumn: "day", Rules: []rules.Rule{rules.Positive("amount")}, DependsOn: []string{"orders"}},
	}

	for _, late := range []time.Duration{time.Hour, 3 * time.Hour} {
		// Package schedule gives this option, and tries again at the batch's WaitUntil.
		batch, _ := runner.RunAll(context.Background(), suites, dq.Attempt{Due: time.Now().Add(-late)})
		for _, report := range batch.Reports {
			fmt.Println("after", late, report.Suite, report.Results[0].Reason, report.HoldsUp)
		}
	}
	// Output:
	// after 1h0m0s orders not_ready []
	// after 1h0m0s revenue not_ready []
	// after 3h0m0s orders deadline_missed [revenue]
	// after 3h0m0s revenue held_up []
}
