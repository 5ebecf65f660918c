package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/history"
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
