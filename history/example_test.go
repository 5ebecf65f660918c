package history_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/history"
)

// fourDays returns a store as a runner would have filled it from 1 to 4 January 2026.
func fourDays() history.Store {
	store := history.NewMemory()
	for i, rows := range []int64{120, 125, 118, 131} {
		count := history.Result{Rule: "row_count", Status: "passed", Dimension: "completeness", Weight: 1, Score: new(100.0), Definition: `{"expect":"value > 0"}`}
		emails := history.Result{Rule: "emails", Status: "passed", Dimension: "validity", Weight: 1, Score: new(100.0), Definition: `{"expect":"fail_rate <= 5%"}`}
		run := history.Run{
			ID: fmt.Sprint(i), Key: history.Key{Suite: "orders", Period: "1d"}, BusinessTime: day(i + 1), Started: day(i + 2),
			Trigger: "scheduled", Status: "passed", Score: new(100.0), Tags: []string{"sales"}, Author: "data-platform",
			Points: []history.Point{{Rule: "row_count", Metric: "value", Value: decimal.NewFromInt(rows), Type: "number"}},
		}
		if i >= 2 {
			emails.Status, emails.Score = "failed", new(98.0)
			emails.Definition = `{"expect":"fail_rate <= 1%"}`
			run.Status, run.Score = "blocked", new(99.0)
			run.Author = "marketing"
		}
		run.Results = []history.Result{count, emails}
		if err := store.Save(context.Background(), run); err != nil {
			log.Fatal(err)
		}
	}
	return store
}

func ExampleRuns() {
	ctx, store := context.Background(), fourDays()
	runs, err := history.Runs(ctx, store, history.RunQuery{Tag: "sales", Statuses: []string{"blocked"}, Limit: 20})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range runs {
		fmt.Println(run.Suite, run.BusinessTime.Format(time.DateOnly), run.Status)
	}
	// Output:
	// orders 2026-01-04 blocked
	// orders 2026-01-03 blocked
}

func ExampleMetricSeries() {
	ctx, store := context.Background(), fourDays()
	series, err := history.MetricSeries(ctx, store, history.PointQuery{
		Key: history.Key{Suite: "orders"}, Rules: []string{"row_count"}, Metrics: []string{"value"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, reading := range series {
		fmt.Println(reading.BusinessTime.Format(time.DateOnly), reading.Value)
	}
	// Output:
	// 2026-01-01 120
	// 2026-01-02 125
	// 2026-01-03 118
	// 2026-01-04 131
}

func ExampleScores() {
	ctx, store := context.Background(), fourDays()
	scores, err := history.Scores(ctx, store, history.Selection{Suite: "orders", From: day(2), To: day(3)})
	if err != nil {
		log.Fatal(err)
	}
	for _, score := range scores {
		fmt.Println(score.BusinessTime.Format(time.DateOnly), *score.Overall, score.Dimensions)
	}
	// Output:
	// 2026-01-02 100 map[completeness:100 validity:100]
	// 2026-01-03 99 map[completeness:100 validity:98]
}

func ExampleFailures() {
	ctx, store, now := context.Background(), fourDays(), day(5)
	failures, err := history.Failures(ctx, store, history.Selection{From: now.AddDate(0, 0, -30)})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range failures {
		fmt.Println(f.Run.Suite, f.Run.BusinessTime.Format(time.DateOnly), f.Rule, f.Status)
	}
	// Output:
	// orders 2026-01-04 emails failed
	// orders 2026-01-03 emails failed
}

func ExampleFailingRules() {
	ctx, store := context.Background(), fourDays()
	failing, err := history.FailingRules(ctx, store, history.Selection{Tag: "sales"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range failing {
		fmt.Println(f.Run.Suite, f.Rule, f.Status, "since", f.Since.Format(time.DateOnly))
	}
	// Output: orders emails failed since 2026-01-03
}

func ExampleChanges() {
	ctx, store := context.Background(), fourDays()
	changes, err := history.Changes(ctx, store, history.Key{Suite: "orders"})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range changes {
		fmt.Println(c.Time.Format(time.DateOnly), c.Author, c.Rule, c.After)
	}
	// Output:
	// 2026-01-02 data-platform emails {"expect":"fail_rate <= 5%"}
	// 2026-01-02 data-platform row_count {"expect":"value > 0"}
	// 2026-01-04 marketing emails {"expect":"fail_rate <= 1%"}
}

func ExampleExcludePeriod() {
	ctx, store := context.Background(), fourDays()
	err := history.ExcludePeriod(ctx, store, history.Mark{
		Key:          history.Key{Suite: "orders"},
		BusinessTime: time.Date(2026, time.January, 3, 0, 0, 0, 0, time.UTC),
		Reason:       "the shop was down until noon",
		Author:       "on-call",
	})
	if err != nil {
		log.Fatal(err)
	}
	marks, err := history.Marks(ctx, store, history.Key{Suite: "orders"})
	if err != nil {
		log.Fatal(err)
	}
	for _, mark := range marks {
		fmt.Println(mark.BusinessTime.Format(time.DateOnly), mark.Reason)
	}
	// Output: 2026-01-03 the shop was down until noon
}
