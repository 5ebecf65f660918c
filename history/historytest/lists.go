package historytest

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/history"
)

// allPages reads a list to its end, and requires that each page has the count of the whole list.
func allPages[T any](t *trial, size int, read func(history.Page) (history.List[T], error)) (items []T) {
	t.Helper()
	var counts []int
	for page := (history.Page{Size: size}); len(counts) == 0 || page.Cursor != ""; {
		list, err := read(page)
		t.ok("reading a page", err)
		if len(list.Items) > size || (list.Next != "" && len(list.Items) < size) || len(items) > list.Count {
			t.broken("a page of size %d has %d items after %d, of %d", size, len(list.Items), len(items), list.Count)
			return items
		}
		items = append(items, list.Items...)
		counts = append(counts, list.Count)
		page.Cursor = list.Next
	}
	for _, count := range counts {
		same(t, "the count of a list", []int{count}, []int{len(items)})
	}
	return items
}

func (t *trial) listRuns(f history.Filter, size int) []history.RunSummary {
	t.Helper()
	return allPages(t, size, func(p history.Page) (history.List[history.RunSummary], error) {
		return history.ListRuns(t.Context(), t.store, f, p)
	})
}

func (t *trial) listResults(f history.Filter, size int) []history.RunResult {
	t.Helper()
	return allPages(t, size, func(p history.Page) (history.List[history.RunResult], error) {
		return history.ListResults(t.Context(), t.store, f, p)
	})
}

func (t *trial) totals(f history.Filter, by ...history.Grouping) []history.Total {
	t.Helper()
	totals, err := history.Totals(t.Context(), t.store, f, by...)
	t.ok("Totals", err)
	return totals
}

// wantList takes the IDs of the runs, and the results as ID/rule, each separated by spaces.
func (t *trial) wantList(f history.Filter, runs, results string) {
	t.Helper()
	var got []string
	for _, r := range t.listRuns(f, 3) {
		got = append(got, r.ID)
	}
	same(t, fmt.Sprintf("ListRuns(%+v)", f), got, strings.Fields(runs))
	got = nil
	for _, r := range t.listResults(f, 3) {
		got = append(got, r.Run.ID+"/"+r.Rule)
	}
	same(t, fmt.Sprintf("ListResults(%+v)", f), got, strings.Fields(results))
}

// wantTotals takes each total as its group, the rules and the runs that passed, the blocked runs, and the alerts.
func (t *trial) wantTotals(f history.Filter, by []history.Grouping, want ...string) {
	t.Helper()
	var got []string
	for _, total := range t.totals(f, by...) {
		var names []string
		for _, g := range by {
			names = append(names, *total.Field(g))
		}
		got = append(got, fmt.Sprintf("%s: %d/%d %d/%d %d %d", strings.Join(names, " "), total.Rules.Passed,
			total.Rules.Checked(), total.Runs.Passed, total.Runs.Checked(), total.Runs.Blocked, total.Alerts))
	}
	same(t, fmt.Sprintf("Totals(%+v, %v)", f, by), got, want)
}

func by(groupings ...history.Grouping) []history.Grouping { return groupings }

// saveWarehouse saves two suites. The latest runs of the periods are o3, r2, o2, r1 and o1.
func saveWarehouse(t *trial) {
	runOf := func(id, suite string, n int, status, count, emails string) history.Run {
		return history.Run{
			ID: id, Key: history.Key{Suite: suite, Period: "1d"}, Table: "dw." + suite, Owner: "sales",
			BusinessTime: day(n), Started: day(n + 1), Trigger: "scheduled", Status: status, Zone: "UTC",
			Results: []history.Result{
				{Rule: "count", Status: count, Strength: "strong", Dimension: "completeness", Definition: "{}"},
				{
					Rule: "emails", Status: emails, Strength: "weak", Dimension: "validity",
					Definition: `{"columns":["email","name"],"tags":["pii","core"],"owner":"crm"}`,
				},
			},
		}
	}
	o1 := runOf("o1", "orders", 1, "passed", "passed", "passed")
	o2 := runOf("o2", "orders", 2, "warned", "passed", "failed")
	replaced := runOf("x2", "orders", 2, "blocked", "error", "failed")
	o3 := runOf("o3", "orders", 3, "blocked", "no_data", "disabled")
	trial := runOf("t3", "orders", 3, "passed", "passed", "passed")
	unpublished := runOf("u3", "orders", 3, "passed", "passed", "passed")
	replaced.Started = day(2)
	o3.RolledBack, o3.Batch = true, "nightly"
	trial.Trigger, trial.Started = "trial", day(6)
	unpublished.RolledBack, unpublished.Started = true, day(5)
	t.saveWhole(o1, o2, replaced, o3, trial, unpublished)
	for n, id := range []string{"r1", "r2"} { // In UTC, these start on the day before.
		r := runOf(id, "refunds", n+2, "passed", "passed", "passed")
		r.BusinessTime, r.Zone = r.BusinessTime.Add(-8*time.Hour), "+08:00"
		r.Owner, r.Source, r.Tags = "finance", "ledger", []string{"core", "core"}
		t.saveWhole(r)
	}
	alert := func(run, rule, message string) history.Alert {
		return history.Alert{RunID: run, Rule: rule, Route: "team", MessageID: message, Time: day(4)}
	}
	for range 2 {
		t.ok("RecordAlerts", history.RecordAlerts(t.Context(), t.store, alert("x2", "count", "m1"),
			alert("x2", "emails", "m1"), alert("o2", "emails", "m2"), alert("absent", "emails", "m3")))
	}
}

func checkListsAndTotals(t *trial) {
	t.wantList(history.Filter{}, "", "")
	t.wantTotals(history.Filter{}, nil)
	saveWarehouse(t)
	checkLists(t)
	checkTotals(t)

	renames := []history.Rename{
		{Suite: "orders", Rule: "valid_emails", Former: "emails", Time: day(9)},
		{Suite: "sales", Former: "orders", Time: day(9)},
	}
	for range 2 {
		t.ok("RecordRenames", history.RecordRenames(t.Context(), t.store, renames...))
	}
	rerun, reused := sample("s2", 2), sample("n10", 10)
	rerun.Suite, rerun.Started = "sales", day(10)
	t.saveWhole(rerun, reused)
	t.wantList(history.Filter{Suites: []string{"orders"}}, "n10", "n10/row_count n10/emails")
	t.wantList(history.Filter{Suites: []string{"sales"}, Rule: "valid_emails", LatestPerPeriod: true},
		"o3 o1", "o3/valid_emails o1/valid_emails")
	t.wantTotals(history.Filter{Owner: "crm"}, by(history.BySuite, history.ByRule),
		"refunds emails: 2/2 2/2 0 0", "sales valid_emails: 1/1 1/1 0 2")

	_, err := history.ListRuns(t.Context(), t.store, history.Filter{}, history.Page{Cursor: "page 2"})
	if !errors.Is(err, history.ErrInvalidQuery) {
		t.broken("ListRuns with a bad cursor returned %v", err)
	}
}

func checkLists(t *trial) {
	t.wantList(history.Filter{Rule: "count"}, "t3 u3 o3 r2 o2 x2 r1 o1",
		"t3/count u3/count o3/count r2/count o2/count x2/count r1/count o1/count")
	t.wantList(history.Filter{LatestPerPeriod: true, Column: "name"}, "o3 r2 o2 r1 o1",
		"o3/emails r2/emails o2/emails r1/emails o1/emails")
	t.wantList(history.Filter{LatestPerKey: true}, "o3 r2", "o3/count o3/emails r2/count r2/emails")
	t.wantList(history.Filter{LatestPerKey: true, ToDay: "2026-01-02", Dimension: "validity"},
		"o2 r1", "o2/emails r1/emails")
	t.wantList(history.Filter{FromDay: "2026-01-03", Table: "dw.refunds"}, "r2", "r2/count r2/emails")
	t.wantList(history.Filter{Source: new("ledger"), To: day(2)}, "r1", "r1/count r1/emails")
	t.wantList(history.Filter{Batch: "nightly"}, "o3", "o3/count o3/emails")
	t.wantList(history.Filter{Triggers: []string{"trial"}}, "t3", "t3/count t3/emails")
	t.wantList(history.Filter{Statuses: []string{"blocked", "failed"}}, "o3 x2", "o2/emails x2/emails")
	t.wantList(history.Filter{Alerted: true}, "o2 x2", "o2/emails x2/count x2/emails")
	t.wantList(history.Filter{Owner: "finance"}, "r2 r1", "r2/count r1/count")
	t.wantList(history.Filter{Owner: "crm", To: day(1)}, "o1", "o1/emails")
	t.wantList(history.Filter{Tag: "core", ToDay: "2026-01-02", LatestPerPeriod: true},
		"o2 r1 o1", "o2/emails r1/count r1/emails o1/emails")
	t.wantList(history.Filter{Suites: []string{"order"}}, "", "")
	for _, r := range t.listRuns(history.Filter{Owner: "finance", To: day(2)}, 1) {
		got := fmt.Sprint(r.BusinessTime.Format(time.RFC3339), " ", r.Source, r.Tags, r.Rules.Passed)
		same(t, "a listed run", []string{got}, []string{"2026-01-02T00:00:00+08:00 ledger[core core] 2"})
	}
}

func checkTotals(t *trial) {
	all := history.Filter{}
	t.wantTotals(all, nil, ": 7/9 3/5 1 3")
	t.wantTotals(all, by(history.ByDay),
		"2026-01-01: 2/2 1/1 0 0", "2026-01-02: 3/4 1/2 0 3", "2026-01-03: 2/3 1/2 1 0")
	t.wantTotals(all, by(history.ByTable), "dw.orders: 3/5 1/3 1 3", "dw.refunds: 4/4 2/2 0 0")
	t.wantTotals(all, by(history.ByOwner), "sales: 2/3 2/3 1 1", "crm: 3/4 3/4 0 2", "finance: 2/2 2/2 0 0")
	t.wantTotals(all, by(history.ByTag), "pii: 3/4 3/4 0 2", "core: 5/6 3/4 0 2")
	t.wantTotals(all, by(history.ByDimension), "validity: 3/4 3/4 0 2", "completeness: 4/5 4/5 1 1")
	t.wantTotals(history.Filter{Suites: []string{"orders"}}, by(history.ByColumn),
		"email: 1/2 1/2 0 2", "name: 1/2 1/2 0 2")
	t.wantTotals(history.Filter{LatestPerKey: true}, by(history.BySuite, history.ByRule), "orders count: 0/1 0/1 1 0",
		"refunds count: 1/1 1/1 0 0", "refunds emails: 1/1 1/1 0 0", "orders emails: 0/0 0/0 0 0")
}
