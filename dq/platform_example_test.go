package dq_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

type payment struct {
	ID, Amount int
	Note       string
}

func ExampleFindReport() {
	ctx, store := context.Background(), history.NewMemory()
	suite := dq.Suite{Name: "payments", Timezone: "UTC", Rules: []rules.Rule{
		rules.Positive("Amount").Owner("ledger").Runbook("https://wiki.example.com/payments"),
	}}
	ran, _ := dq.NewRunner(dq.Slice([]payment{{ID: 1, Amount: -5}}), dq.WithHistory(store)).Run(ctx, suite, dq.On("2026-01-05"))
	runID := ran.ID

	report, err := dq.FindReport(ctx, store, runID)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// payments 2026-01-05: BLOCKED, score 0 (1 failed)
	// STATUS  RULE              MEASURED       EXPECTED
	// failed  positive(Amount)  failed 1 of 1  failed = 0
	//           runbook: https://wiki.example.com/payments
}

// The trend continues although the suite and the rule were renamed.
func ExampleTrend() {
	ctx, store := context.Background(), history.NewMemory()
	total := rules.Sum("Amount").Expect(expect.Change(expect.Previous(), expect.Within(expect.Percent(20))))
	suite := dq.Suite{Name: "pay", Timezone: "UTC", Rules: []rules.Rule{total}}
	for i, amount := range []int{100, 110, 105} {
		if i == 2 {
			suite.Name, suite.Formerly = "payments", []string{"pay"}
			suite.Rules = []rules.Rule{total.Named("total").Formerly("sum(Amount)")}
		}
		runner := dq.NewRunner(dq.Slice([]payment{{Amount: amount}}), dq.WithHistory(store))
		if _, err := runner.Run(ctx, suite, dq.On(fmt.Sprint("2026-01-0", i+1))); err != nil {
			log.Fatal(err)
		}
	}
	trend, err := dq.Trend(ctx, store, history.PointQuery{
		Key: history.Key{Suite: "payments"}, Rules: []string{"total"}, Metrics: []string{"value"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range trend {
		fmt.Println(p.BusinessTime.Format(time.DateOnly), p.Value, "against", p.Comparisons[0].Value)
	}
	// Output:
	// 2026-01-01 100 against NULL
	// 2026-01-02 110 against 100
	// 2026-01-03 105 against 110
}

func ExampleRunner_Coverage() {
	ctx, runner := context.Background(), dq.NewRunner(dq.Slice([]payment{}))
	suites := []dq.Suite{{Name: "payments", Rules: []rules.Rule{rules.Unique("ID"), rules.Positive("Amount")}}}
	tables, err := runner.Coverage(ctx, suites)
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range tables {
		fmt.Println(table.Table, "has no rule for", table.Unchecked())
	}
	// Output: payments has no rule for [Note]
}
