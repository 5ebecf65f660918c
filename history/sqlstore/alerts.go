package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/cursor"
	"github.com/assay/assay/internal/lists"
)

// AddAlerts implements [history.QueryStore]. Call [history.RecordAlerts] instead.
func (s *Store) AddAlerts(ctx context.Context, alerts []history.Alert) error {
	return failed("recording alerts", s.transact(ctx, writing, func(t tx) error {
		for some := range slices.Chunk(alerts, listLength) {
			if err := t.insertAlerts(some); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (t tx) insertAlerts(alerts []history.Alert) error {
	type result struct{ run, rule string }
	byResult := map[result][]history.Alert{}
	for _, a := range alerts {
		byResult[result{a.RunID, a.Rule}] = append(byResult[result{a.RunID, a.Rule}], a)
	}
	f := withIDs(lists.Distinct(lists.Map(alerts, func(a history.Alert) string { return a.RunID }))...)
	f.oneOf("x.rule_id", lists.Distinct(lists.Map(alerts, func(a history.Alert) string { return a.Rule })))
	var rows [][]any
	var found result
	var seq, ordinal, day int64
	query := "SELECT r.id, x.rule_id, x.run, x.ordinal, s.day_number FROM " + summaries + withRuns + withResults
	err := t.each(query+f.where(), f.args, []any{&found.run, &found.rule, &seq, &ordinal, &day}, func() {
		for _, a := range byResult[found] {
			rows = append(rows, []any{seq, ordinal, digest(a.MessageID), day, a.Time, a.MessageID, a.Route})
		}
	})
	if err != nil {
		return err
	}
	const into = "assay_alerts (run, ordinal, message_digest, day_number, sent, message_id, route) %s"
	return t.insert(fmt.Sprintf(t.engine.insertNew, into), len(rows), func(i int) []any { return rows[i] })
}

// fillAlerts adds the alerts of some results, which are at the given positions.
func (t tx) fillAlerts(results []history.RunResult, positions []cursor.Position) error {
	if len(results) == 0 {
		return nil
	}
	type place struct {
		run     int64
		ordinal int32
	}
	byPlace := map[place]*history.RunResult{}
	var seqs []int64
	for i, p := range positions {
		byPlace[place{p.Sequence, p.Result}] = &results[i]
		seqs = append(seqs, p.Sequence)
	}
	var at place
	var a history.Alert
	var sent int64
	query := "SELECT a.run, a.ordinal, x.rule_id, a.route, a.message_id, a.sent FROM assay_alerts a " +
		"JOIN assay_results x ON x.run = a.run AND x.ordinal = a.ordinal " +
		"WHERE a.run IN " + numbers(slices.Compact(seqs), itself) + " ORDER BY a.sent"
	return t.each(query, nil, []any{&at.run, &at.ordinal, &a.Rule, &a.Route, &a.MessageID, &sent}, func() {
		if r := byPlace[at]; r != nil {
			a.RunID, a.Time = r.Run.ID, instant(sent)
			r.Alerts = append(r.Alerts, a)
		}
	})
}
