package history_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/history"
)

func ExampleListResults() {
	ctx, store := context.Background(), fourDays()
	filter := history.Filter{Tag: "sales", Statuses: []string{"failed", "error", "no_data"}}
	for page := (history.Page{Size: 1}); ; {
		list, err := history.ListResults(ctx, store, filter, page)
		if err != nil {
			log.Fatal(err)
		}
		for _, r := range list.Items {
			fmt.Println(r.Run.BusinessTime.Format(time.DateOnly), r.Rule, r.Status, "of", list.Count)
		}
		if list.Next == "" {
			break
		}
		page.Cursor = list.Next
	}
	// Output:
	// 2026-01-04 emails failed of 2
	// 2026-01-03 emails failed of 2
}

// The latest state of each suite.
func ExampleListRuns() {
	ctx, store := context.Background(), fourDays()
	list, err := history.ListRuns(ctx, store, history.Filter{LatestPerKey: true}, history.Page{})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range list.Items {
		fmt.Printf("%s is %s: %d of %d rules passed\n", run.Suite, run.Status, run.Rules.Passed, run.Rules.Checked())
	}
	// Output: orders is blocked: 1 of 2 rules passed
}

// The worst rules, with their failures and alerts.
func ExampleTotals() {
	ctx, store := context.Background(), fourDays()
	// A router records each alert that it sends like this.
	alert := history.Alert{RunID: "2", Rule: "emails", Route: "team", MessageID: "first", Time: day(4)}
	if err := history.RecordAlerts(ctx, store, alert); err != nil {
		log.Fatal(err)
	}

	totals, err := history.Totals(ctx, store, history.Filter{FromDay: "2026-01-01"}, history.BySuite, history.ByRule)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range totals {
		fmt.Printf("%s %s: %.0f%% passed, %d failures, %d alerts\n",
			t.Suite, t.Rule, 100*t.Rules.PassRate(), t.Rules.Failed, t.Alerts)
	}
	// Output:
	// orders emails: 50% passed, 2 failures, 1 alerts
	// orders row_count: 100% passed, 0 failures, 0 alerts
}

func ExampleAsReportStore() {
	ctx, store, now := context.Background(), fourDays(), day(5)
	// Keep the whole reports for 90 days.
	if err := history.AsReportStore(store).PruneReports(ctx, now.AddDate(0, 0, -90)); err != nil {
		log.Fatal(err)
	}
	run, err := history.AsReportStore(store).FindRun(ctx, "3")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Suite, run.Status)
	// Output: orders blocked
}
