// Package historytest is the conformance suite for a [history.Store]. If you write your own store,
// call [TestStore] from one of its tests. The stores of this module are tested in the same way.
package historytest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/history"
)

// TestStore checks each requirement of [history.Store] in its own subtest. A failure states the
// requirement. newStore is called once for each subtest, and must return an empty store.
//
// It also checks stored reports, lists and totals. If the store has the optional interfaces for those, it checks
// them both with the interfaces and by the slower way that a plain store takes.
func TestStore(t *testing.T, newStore func(t *testing.T) history.Store) {
	for _, c := range contracts() {
		t.Run(c.name, func(t *testing.T) { c.check(&trial{t, newStore(t), c.promise}) })
	}
}

type contract struct {
	name, promise string
	check         func(*trial)
}

func contracts() []contract {
	return []contract{
		{"Empty", "an empty store answers every query with nothing, and no error", checkEmpty},
		{"RoundTrip", "a run is returned with every field as it was saved, and its results and points in order",
			checkRoundTrip},
		{"Digits", "a value keeps every digit", checkDigits},
		{"Times", "times are kept as instants, truncated to the microsecond, and returned in UTC", checkTimes},
		{"ExactText", "text of any length and any bytes is kept, and compared exactly", checkExactText},
		{"SaveTwice", "saving an existing ID changes nothing, and a run without an ID is rejected", checkSaveTwice},
		{"NoSharing", "a store shares no memory with its callers", checkNoSharing},
		{"Order", "runs and points are ordered by business time, then by start, then by time of saving", checkOrder},
		{"RunQuery", "Runs selects by each field of its query, and a zero field selects all", checkRunQuery},
		{"PointQuery", "Points selects by its Key and each other field of its query that is not zero", checkPointQuery},
		{"LongLists", "a run may have 10,000 rules, and a query may list all of them and thousands of business times",
			checkLongLists},
		{"Notes", "Notes lists one topic in the order of adding, and with Latest only the last note of each key",
			checkNotes},
		{"Prune", "Prune deletes earlier runs and superseded earlier notes, and nothing else", checkPrune},
		{"Cancel", "a call whose context has ended returns that error and changes nothing", checkCancel},
		{"Concurrent", "with concurrent callers no run or note is lost, duplicated or partly visible", checkConcurrent},
		{"Reports", reportsPromise, checkReports},
		{"ReportsTheSlowerWay", reportsPromise, theSlowerWay(checkReports)},
		{"ListsAndTotals", listsPromise, checkListsAndTotals},
		{"ListsAndTotalsTheSlowerWay", listsPromise, theSlowerWay(checkListsAndTotals)},
		{"AnyQuery", "every list and total is the same as that of the store in memory", checkAnyQuery},
		{"Scheduling", "job instances are replaced, listed and pruned, and a lease or a note has one winner",
			checkScheduling},
	}
}

const (
	reportsPromise = "a run is found by its ID with every field, and its report lasts until it is pruned"
	listsPromise   = "lists select by each field of a filter, and totals count each period's latest run"
)

// theSlowerWay hides a store's optional interfaces. A store without them has already been checked so.
func theSlowerWay(check func(*trial)) func(*trial) {
	return func(t *trial) {
		if _, ok := t.store.(history.ReportStore); ok {
			t.store = struct{ history.Store }{t.store}
			check(t)
		}
	}
}

// trial is one contract being checked on one store.
type trial struct {
	testing.TB
	store   history.Store
	promise string
}

func (t *trial) broken(format string, args ...any) {
	t.Helper()
	t.Errorf("broken contract: %s\n%s", t.promise, fmt.Sprintf(format, args...))
}

// ok requires that a call succeeded.
func (t *trial) ok(call string, err error) {
	t.Helper()
	if err != nil {
		t.broken("%s: %v", call, err)
	}
}

// same reports the first difference between two lists.
func same[T any](t *trial, what string, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if !reflect.DeepEqual(got[i], want[i]) {
			gotText, wantText := fmt.Sprintf("%+v", got[i]), fmt.Sprintf("%+v", want[i])
			t.broken("%s, item %d:\n got %.1500q\nwant %.1500q", what, i, gotText, wantText)
			return
		}
	}
	if len(got) != len(want) {
		t.broken("%s: got %d items, want %d", what, len(got), len(want))
	}
}

func (t *trial) save(runs ...history.Run) {
	t.Helper()
	for _, run := range runs {
		t.ok("Save", t.store.Save(t.Context(), run))
	}
}

func (t *trial) addNotes(notes ...history.Note) {
	t.Helper()
	for _, note := range notes {
		t.ok("AddNote", t.store.AddNote(t.Context(), note))
	}
}

func (t *trial) runs(q history.RunQuery) []history.Run {
	t.Helper()
	runs, err := t.store.Runs(t.Context(), q)
	t.ok("Runs", err)
	return runs
}

func (t *trial) points(q history.PointQuery) []history.Reading {
	t.Helper()
	readings, err := t.store.Points(t.Context(), q)
	t.ok("Points", err)
	return readings
}

func (t *trial) wantRuns(q history.RunQuery, want ...history.Run) {
	t.Helper()
	same(t, fmt.Sprintf("Runs(%.300q)", fmt.Sprintf("%+v", q)), listed(t.runs(q)), listed(want))
}

func (t *trial) wantPoints(q history.PointQuery, want ...history.Reading) {
	t.Helper()
	same(t, fmt.Sprintf("Points(%.300q)", fmt.Sprintf("%+v", q)), byValue(t.points(q)), byValue(want))
	if scanner, ok := t.store.(history.PointScanner); ok {
		t.wantScan(scanner, q, want)
	}
}

// wantScan requires the runs to be in order. The readings of one run may be in any order.
func (t *trial) wantScan(scanner history.PointScanner, q history.PointQuery, want []history.Reading) {
	t.Helper()
	byOrder := map[int][]history.Reading{}
	t.ok("ScanPoints", scanner.ScanPoints(t.Context(), q, func(r history.Reading, order int) {
		byOrder[order] = append(byOrder[order], r)
	}))
	var got, wanted [][]string
	for _, order := range slices.Sorted(maps.Keys(byOrder)) {
		got = append(got, sortedTexts(byOrder[order]))
	}
	for len(want) > 0 {
		n := 1
		for n < len(want) && want[n].RunID == want[0].RunID {
			n++
		}
		wanted = append(wanted, sortedTexts(want[:n]))
		want = want[n:]
	}
	same(t, fmt.Sprintf("the runs of ScanPoints(%.300q)", fmt.Sprintf("%+v", q)), got, wanted)
}

func sortedTexts(readings []history.Reading) []string {
	texts := make([]string, len(readings))
	for i, r := range readings {
		texts[i] = fmt.Sprintf("%+v", r)
	}
	slices.Sort(texts)
	return texts
}

func (t *trial) wantNotes(q history.NoteQuery, want ...history.Note) {
	t.Helper()
	notes, err := t.store.Notes(t.Context(), q)
	t.ok("Notes", err)
	same(t, fmt.Sprintf("Notes(%.300q)", fmt.Sprintf("%+v", q)), notes, want)
}

// listed drops the points of runs, and the difference between nil and empty lists.
func listed(runs []history.Run) []history.Run {
	plain := make([]history.Run, len(runs))
	for i, r := range runs {
		r.Tags = append([]string(nil), r.Tags...)
		r.Results = append([]history.Result(nil), r.Results...)
		r.Points = nil
		plain[i] = r
	}
	return plain
}

// valuedReading compares equal whether a store returns 1.50 or 1.5.
type valuedReading struct {
	history.Reading
	Number string
}

func byValue(readings []history.Reading) []valuedReading {
	valued := make([]valuedReading, len(readings))
	for i, r := range readings {
		valued[i] = valuedReading{r, r.Value.String()}
		valued[i].Value = decimal.Decimal{}
	}
	return valued
}

// readings lists what Points should return for runs.
func readings(runs ...history.Run) []history.Reading {
	var all []history.Reading
	for _, r := range runs {
		statuses := map[string]string{}
		for _, result := range r.Results {
			statuses[result.Rule] = result.Status
		}
		for _, p := range r.Points {
			all = append(all, history.Reading{
				Point: p, Status: statuses[p.Rule],
				RunID: r.ID, BusinessTime: r.BusinessTime, Trigger: r.Trigger, RolledBack: r.RolledBack,
			})
		}
	}
	return all
}

func day(n int) time.Time { return time.Date(2026, time.January, n, 0, 0, 0, 0, time.UTC) }

func orders() history.Key { return history.Key{Suite: "orders", Period: "1d"} }

// sample returns a run of two rules for a day of January.
func sample(id string, n int) history.Run {
	return history.Run{
		ID: id, Key: orders(), BusinessTime: day(n), Started: day(n + 1), Finished: day(n + 1).Add(time.Second),
		Trigger: "scheduled", Status: "warned", Score: new(100.0 / 3),
		Table: "sales.orders", Tags: []string{"sales", "core"}, Author: "data-platform",
		Results: []history.Result{
			{
				Rule: "row_count", Status: "passed", Strength: "strong", Dimension: "completeness", Weight: 1,
				Message: "120 rows", Definition: `{"kind":"row_count"}`,
			},
			{
				Rule: "emails", Status: "failed", Strength: "weak", Dimension: "validity", Weight: 0.1,
				Score: new(0.0), Definition: `{"kind":"matches"}`,
			},
		},
		Points: []history.Point{
			{Rule: "row_count", Metric: "value", Value: decimal.NewFromInt(int64(120 + n)), Type: "number"},
			{
				Rule: "emails", Group: `{"shop":"north"}`, Sample: "10",
				Metric: "value", Value: decimal.New(25, -1), Type: "float",
			},
			{Rule: "row_count", Metric: "rows", Value: decimal.NewFromInt(int64(n)), Type: "number"},
			{Rule: "emails", Group: `{"shop":null}`, Metric: "failed", Value: decimal.NewFromInt(4), Type: "number"},
		},
	}
}
