package historytest

import (
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/history"
)

func checkOrder(t *trial) {
	earlier, later := sample("e", 1), sample("a", 3)
	first, tied, rerun := sample("d", 2), sample("c", 2), sample("b", 2)
	earlier.Started, rerun.Started = day(20), day(10)
	t.save(later, rerun, first, tied, earlier)
	t.wantRuns(history.RunQuery{}, later, rerun, tied, first, earlier)
	t.wantRuns(history.RunQuery{Limit: 3}, later, rerun, tied)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(earlier, first, tied, rerun, later)...)
}

func checkRunQuery(t *trial) {
	plain, suite, series := sample("a", 1), sample("b", 2), sample("c", 3)
	hourly, blocked, manual := sample("d", 4), sample("e", 5), sample("f", 6)
	suite.Suite = "refunds"
	suite.Tags = []string{"finance", "finance"}
	series.Series = "eu"
	series.Tags = []string{"sales", "finance"}
	hourly.Period = "1h"
	hourly.Tags = nil
	blocked.Status = "blocked"
	manual.Trigger = "manual"
	t.save(plain, suite, series, hourly, blocked, manual)

	t.wantRuns(history.RunQuery{Suite: "refunds"}, suite)
	t.wantRuns(history.RunQuery{Suite: "order"})
	t.wantRuns(history.RunQuery{Series: new("eu")}, series)
	t.wantRuns(history.RunQuery{Series: new("")}, manual, blocked, hourly, suite, plain)
	t.wantRuns(history.RunQuery{Period: "1h"}, hourly)
	t.wantRuns(history.RunQuery{Suite: "orders", Series: new(""), Period: "1d"}, manual, blocked, plain)
	t.wantRuns(history.RunQuery{Tag: "finance"}, series, suite)
	t.wantRuns(history.RunQuery{Statuses: []string{"passed", "blocked"}}, blocked)
	t.wantRuns(history.RunQuery{Triggers: []string{"manual", "trial"}}, manual)
	t.wantRuns(history.RunQuery{From: day(5)}, manual, blocked)
	t.wantRuns(history.RunQuery{To: day(2)}, suite, plain)
	t.wantRuns(history.RunQuery{From: day(3), To: day(2)})
	t.wantRuns(history.RunQuery{Tag: "finance", Limit: 1}, series)
	combined := history.RunQuery{
		Suite: "orders", Tag: "core", Statuses: []string{"warned"}, Triggers: []string{"scheduled"}, To: day(6),
	}
	t.wantRuns(combined, plain)
	suite.Results = nil
	t.wantRuns(history.RunQuery{Suite: "refunds", OmitResults: true}, suite)
}

func checkPointQuery(t *trial) {
	a, b, c := sample("a", 1), sample("b", 2), sample("c", 3)
	suite, series, hourly := sample("d", 2), sample("e", 2), sample("f", 2)
	suite.Suite = "refunds"
	series.Series = "eu"
	hourly.Period = "1h"
	t.save(a, b, c, suite, series, hourly)

	t.wantPoints(history.PointQuery{Key: orders()}, readings(a, b, c)...)
	t.wantPoints(history.PointQuery{Key: series.Key}, readings(series)...)
	t.wantPoints(history.PointQuery{})
	t.wantPoints(history.PointQuery{Key: orders(), From: day(2)}, readings(b, c)...)
	t.wantPoints(history.PointQuery{Key: orders(), To: day(2)}, readings(a, b)...)
	unordered := []time.Time{day(3), day(9), day(1), day(3)}
	t.wantPoints(history.PointQuery{Key: orders(), Times: unordered}, readings(a, c)...)
	t.wantPoints(history.PointQuery{Key: orders(), Times: []time.Time{day(1), day(3)}, From: day(2)}, readings(c)...)
	ofA := readings(a)
	repeated := []string{"emails", "absent", "emails"}
	t.wantPoints(history.PointQuery{Key: orders(), To: day(1), Rules: repeated}, ofA[1], ofA[3])
	t.wantPoints(history.PointQuery{Key: orders(), To: day(1), Metrics: []string{"value"}}, ofA[0], ofA[1])
	counts := []string{"rows", "failed"}
	t.wantPoints(history.PointQuery{Key: orders(), To: day(1), Rules: []string{"row_count"}, Metrics: counts}, ofA[2])
}

func checkLongLists(t *trial) {
	run := history.Run{ID: "a", Key: orders(), BusinessTime: day(1)}
	q := history.PointQuery{Key: orders(), Metrics: []string{"value"}}
	for i := range 10_000 {
		rule := "rule " + strconv.Itoa(i)
		definition := strconv.Itoa(i % 1200)
		run.Results = append(run.Results, history.Result{Rule: rule, Status: "passed", Definition: definition})
		run.Points = append(run.Points, history.Point{Rule: rule, Metric: "value", Value: decimal.NewFromInt(int64(i))})
		q.Rules = append(q.Rules, rule)
		q.Times = append(q.Times, day(1-i))
	}
	t.save(run)
	t.wantRuns(history.RunQuery{}, run)
	t.wantPoints(q, readings(run)...)
}

func checkNotes(t *trial) {
	// The processes that add notes may have different clocks, so notes are not ordered by time.
	first := history.Note{Topic: "alerts", Key: "x", Time: day(3), Author: "on-call", Body: "open"}
	other := history.Note{Topic: "alerts", Key: "y", Time: day(2), Body: "open"}
	last := history.Note{Topic: "alerts", Key: "x", Time: day(1), Body: "closed"}
	elsewhere := history.Note{Topic: "marks", Key: "x", Time: day(4)}
	t.addNotes(first, other, other, last, elsewhere)
	t.wantNotes(history.NoteQuery{Topic: "alerts"}, first, other, other, last)
	t.wantNotes(history.NoteQuery{Topic: "alerts", Latest: true}, other, last)
	t.wantNotes(history.NoteQuery{Topic: "alerts", Key: "x"}, first, last)
	t.wantNotes(history.NoteQuery{Topic: "alerts", Key: "x", Latest: true}, last)
	t.wantNotes(history.NoteQuery{})
}

func checkPrune(t *trial) {
	old, edge, recent := sample("old", 1), sample("edge", 2), sample("recent", 3)
	old.Started, recent.Started = day(9), day(1)
	old.Results[0].Definition = "used by no other run"
	t.save(edge, recent, old)
	for i := range 60 {
		t.save(history.Run{ID: strconv.Itoa(i), Key: history.Key{Suite: "other"}, BusinessTime: day(-i)})
	}
	note := func(key string, n int) history.Note { return history.Note{Topic: "alerts", Key: key, Time: day(n)} }
	t.addNotes(note("x", 0), note("x", 1), note("y", 1), note("y", 2), note("y", 3))
	t.addNotes(history.Note{Topic: "marks", Key: "x"})

	t.ok("Prune", t.store.Prune(t.Context(), day(2)))
	t.wantRuns(history.RunQuery{}, recent, edge)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(edge, recent)...)
	t.wantNotes(history.NoteQuery{Topic: "alerts"}, note("x", 1), note("y", 2), note("y", 3))

	t.save(old) // its ID is free again
	t.wantRuns(history.RunQuery{}, recent, edge, old)
	t.wantPoints(history.PointQuery{Key: orders()}, readings(old, edge, recent)...)
}
