package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/history"
)

// ApplyRename implements [history.QueryStore]. Call [history.RecordRenames] instead.
//
// What was saved stays as it is. A suite gets its new name in the summaries, and a rule in assay_renamed.
func (s *Store) ApplyRename(ctx context.Context, r history.Rename) error {
	return failed("applying a rename", s.transact(ctx, sweeping, func(t tx) error {
		if r.Rule == "" {
			return t.renameSuite(r)
		}
		return t.renameRule(r)
	}))
}

// runsBefore selects the runs that a suite had at the time of a rename.
func runsBefore(r history.Rename, suite string) (s selection) {
	s.and("s.suite_id = ?", hash(suite))
	if !r.Time.IsZero() {
		s.and("s.started <= ?", r.Time)
	}
	return s
}

func (t tx) renameSuite(r history.Rename) error {
	s := runsBefore(r, r.Former)
	s.join(withRuns)
	byKey := map[history.Key][]int64{}
	key := history.Key{Suite: r.Suite}
	var seq int64
	query := "SELECT s.run, r.series, r.period_length" + s.from(summaries)
	err := t.each(query, s.args, []any{&seq, &key.Series, &key.Period}, func() { byKey[key] = append(byKey[key], seq) })
	if err != nil {
		return err
	}
	for key, seqs := range byKey {
		for some := range slices.Chunk(seqs, listLength) {
			const update = "UPDATE assay_summaries SET suite = ?, suite_id = ?, key_id = ? WHERE run IN "
			if err := t.exec(update+numbers(some, itself), key.Suite, hash(key.Suite), keyID(key)); err != nil {
				return err
			}
		}
	}
	return nil
}

// renameRule leaves out each run in which another rule already has the new ID.
func (t tx) renameRule(r history.Rename) error {
	taken := selectedResults(history.Filter{Rule: r.Rule})
	s := runsBefore(r, r.Suite)
	s.join(withResults)
	s = s.with(selectedResults(history.Filter{Rule: r.Former}))
	s.and("NOT "+inSomeResult(taken), taken.args...)
	type result struct {
		run, ordinal int64
		storedID     string
	}
	var found result
	var results []result
	query := "SELECT x.run, x.ordinal, x.rule_id" + s.from(summaries)
	into := []any{&found.run, &found.ordinal, &found.storedID}
	err := t.each(query, s.args, into, func() { results = append(results, found) })
	if err != nil {
		return err
	}
	for some := range slices.Chunk(results, listLength) {
		const update = "UPDATE assay_renamed SET rule_id = ? WHERE rule_id = ? AND run IN "
		seqs := numbers(some, func(x result) int64 { return x.run })
		if err := t.exec(update+seqs, r.Rule, r.Former); err != nil {
			return err
		}
	}
	format := fmt.Sprintf(t.engine.insertNew, "assay_renamed (run, ordinal, stored_id, rule_id) %s")
	return t.insert(format, len(results), func(i int) []any {
		return []any{results[i].run, results[i].ordinal, results[i].storedID, r.Rule}
	})
}
