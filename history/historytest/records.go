package historytest

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/history"
)

func checkEmpty(t *trial) {
	t.wantRuns(history.RunQuery{})
	t.wantPoints(history.PointQuery{Key: orders()})
	t.wantNotes(history.NoteQuery{Topic: "alerts", Latest: true})
	t.ok("Prune", t.store.Prune(t.Context(), day(1)))
}

func checkRoundTrip(t *trial) {
	backfilled, rolledBack, bare := sample("a", 1), sample("b", 2), history.Run{ID: "c"}
	backfilled.Backfill = true
	backfilled.Score = nil
	rolledBack.RolledBack = true
	rolledBack.Trigger = "manual"
	rolledBack.Results[0].Weight = math.MaxFloat64
	rolledBack.Results[0].Score = new(math.Nextafter(100, 0))
	rolledBack.Points = append(rolledBack.Points, history.Point{Rule: "has no result"})
	t.save(backfilled, rolledBack, bare)
	t.wantRuns(history.RunQuery{}, rolledBack, backfilled, bare)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(backfilled, rolledBack)...)
	for _, r := range t.runs(history.RunQuery{}) {
		same(t, "the points that Runs should leave out", r.Points, nil)
	}
}

func checkDigits(t *trial) {
	run := sample("a", 1)
	for i, text := range []string{
		"0", "-1", "9007199254740993", "18446744073709551617", "0.1", "0.33333333333333333333", "1767225600.123456789",
		"-1.7976931348623157e308", "4.9e-324", strings.Repeat("123456789", 30) + "." + strings.Repeat("987654321", 30),
	} {
		value := decimal.RequireFromString(text)
		point := history.Point{Rule: "sum", Metric: strconv.Itoa(i), Value: value, Type: "number"}
		run.Points = append(run.Points, point)
	}
	t.save(run)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(run)...)
}

func checkTimes(t *trial) {
	zone := time.FixedZone("Kathmandu", 5*3600+45*60)
	for i, year := range []int{1900, 1969, 2026, 2039, 9000} {
		given := time.Date(year, time.December, 31, 23, 59, 59, 999_999_999, zone)
		kept := given.Add(-999).UTC()
		run := sample(strconv.Itoa(i), 1)
		run.BusinessTime, run.Started, run.Finished = given, given, given
		t.save(run)
		run.BusinessTime, run.Started, run.Finished = kept, kept, kept
		t.wantRuns(history.RunQuery{From: given, To: given}, run)
		t.wantPoints(history.PointQuery{Key: orders(), Times: []time.Time{given}}, readings(run)...)
		t.wantPoints(history.PointQuery{Key: orders(), Times: []time.Time{given.Add(-time.Microsecond)}})
		t.addNotes(history.Note{Topic: run.ID, Time: given})
		t.wantNotes(history.NoteQuery{Topic: run.ID}, history.Note{Topic: run.ID, Time: kept})
		t.ok("Prune", t.store.Prune(t.Context(), given))
		t.wantRuns(history.RunQuery{}, run)
	}
}

// lookalikes returns texts that a collation, a column type or careless quoting could merge or reject.
func lookalikes() []string {
	long := strings.Repeat("é", 35_000)
	return []string{
		"a", "A", "a ", "á", "a\u0301", "a\x00", "a\x00b", "\xff", "\xfe", "\ufffd", "😀", "😁", "订单",
		"1", "01", "1.0", "%", "_", `'; -- "\ ? $1`, long + "x", long + "y",
	}
}

func checkExactText(t *trial) {
	texts := lookalikes()
	var runs []history.Run
	var notes []history.Note
	together := history.Run{ID: "together", Key: orders()}
	for _, s := range texts {
		result := history.Result{Rule: s, Status: s, Strength: s, Dimension: s, Message: s, Definition: s}
		point := history.Point{Rule: s, Group: s, Sample: s, Metric: s, Type: s}
		runs = append(runs, history.Run{
			ID: s, Key: history.Key{Suite: s, Series: s, Period: s},
			Trigger: s, Status: s, Table: s, Tags: []string{s}, Author: s,
			Results: []history.Result{result}, Points: []history.Point{point},
		})
		together.Results = append(together.Results, result)
		together.Points = append(together.Points, point)
		notes = append(notes, history.Note{Topic: "keys", Key: s, Author: s, Body: s})
		t.addNotes(history.Note{Topic: s})
	}
	t.save(append(runs, together)...)
	t.addNotes(notes...)
	t.wantNotes(history.NoteQuery{Topic: "keys", Latest: true}, notes...)
	for i, s := range texts {
		queries := []history.RunQuery{
			{Suite: s}, {Series: &s}, {Period: s}, {Tag: s}, {Statuses: []string{s}}, {Triggers: []string{s}},
		}
		for _, q := range queries {
			t.wantRuns(q, runs[i])
		}
		t.wantPoints(history.PointQuery{Key: runs[i].Key}, readings(runs[i])...)
		t.wantPoints(history.PointQuery{Key: orders(), Rules: []string{s}}, readings(together)[i])
		t.wantPoints(history.PointQuery{Key: orders(), Metrics: []string{s}}, readings(together)[i])
		t.wantNotes(history.NoteQuery{Topic: s}, history.Note{Topic: s})
	}

	// A store must not concatenate the parts of a key, with or without a separator.
	for _, separator := range []string{"", "\x00", "/"} {
		run := sample("parts"+separator, 1)
		run.Key = history.Key{Suite: "x" + separator + "y", Series: "z", Period: "1d"}
		t.save(run)
		t.wantPoints(history.PointQuery{Key: history.Key{Suite: "x", Series: "y" + separator + "z", Period: "1d"}})
	}
}

func checkSaveTwice(t *trial) {
	first, other := sample("a", 1), sample("a", 2)
	other.Results[0].Definition = "another"
	t.save(first, first, other)
	if t.store.Save(t.Context(), sample("", 3)) == nil {
		t.broken("Save accepted a run with an empty ID")
	}
	t.wantRuns(history.RunQuery{}, first)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(first)...)
}

func checkNoSharing(t *trial) {
	given := sample("a", 1)
	t.save(given)
	given.Points[0].Metric = "changed"
	for _, r := range append(t.runs(history.RunQuery{}), given) {
		clear(r.Tags)
		for _, result := range r.Results {
			if result.Score != nil {
				*result.Score = -1
			}
		}
		clear(r.Results)
		if r.Score != nil {
			*r.Score = -1
		}
	}
	clear(t.points(history.PointQuery{Key: orders()}))
	t.wantRuns(history.RunQuery{}, sample("a", 1))
	t.wantPoints(history.PointQuery{Key: orders()}, readings(sample("a", 1))...)
}
