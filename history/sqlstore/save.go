package sqlstore

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// Save implements [history.Store], in one transaction.
func (s *Store) Save(ctx context.Context, run history.Run) error {
	if run.ID == "" {
		return phrase.Errorf("a run needs an ID to be saved")
	}
	return failed("saving the run", s.transact(ctx, writing, func(t tx) error {
		seq, added, err := t.insertRun(run)
		if err != nil || !added {
			return err
		}
		err = t.insert("INSERT INTO assay_tags (run, ordinal, tag) %s", len(run.Tags), func(i int) []any {
			return []any{seq, i, run.Tags[i]}
		})
		if err != nil {
			return err
		}
		if err := t.insertResults(seq, run.Results); err != nil {
			return err
		}
		summary := func(int) []any { return newSummarizer().row(seq, run, run.Zone) }
		if err := t.insert("INSERT INTO "+insertSummary, 1, summary); err != nil {
			return err
		}
		if err := t.insertReport(seq, run.Report); err != nil {
			return err
		}
		return t.insertPoints(seq, run)
	}))
}

func keyHash(k history.Key) int64 { return hash(k.Suite + "\x00" + k.Series + "\x00" + k.Period) }

// insertRun waits for any other transaction that is saving the same run, and adds nothing if that one commits.
func (t tx) insertRun(r history.Run) (seq int64, added bool, err error) {
	values := []any{
		digest(r.ID), hash(r.Suite), keyHash(r.Key),
		r.ID, r.Suite, r.Series, r.Period, r.BusinessTime, r.Started, r.Finished,
		r.Trigger, r.Backfill, r.RolledBack, r.Status, r.Score, r.Table, r.Author,
	}
	into := "assay_runs (id_digest, suite_hash, key_hash, " + runColumns + ") VALUES " + parameters(len(values))
	n, err := t.change(fmt.Sprintf(t.engine.insertNew, into), values...)
	if err != nil || n == 0 {
		return 0, false, err
	}
	seq, err = t.seqOf(r.ID)
	return seq, true, err
}

func (t tx) insertResults(seq int64, results []history.Result) error {
	digests := make([]string, len(results))
	definitions := map[string]string{}
	for i, r := range results {
		digests[i] = digest(r.Definition)
		definitions[digests[i]] = r.Definition
	}
	if err := t.insertDefinitions(definitions); err != nil {
		return err
	}
	return t.insert("INSERT INTO assay_results (run, ordinal, "+resultColumns+") %s", len(results), func(i int) []any {
		r := results[i]
		return []any{seq, i, r.Rule, r.Status, r.Strength, r.Dimension, r.Weight, r.Score, r.Message, digests[i]}
	})
}

// insertDefinitions inserts the definitions that the store does not have yet. The map's keys are digests.
func (t tx) insertDefinitions(definitions map[string]string) error {
	for some := range slices.Chunk(slices.Collect(maps.Keys(definitions)), listLength) {
		var f filter
		f.oneOf("digest", some)
		known, err := column[string](t, allRows, "SELECT digest FROM assay_definitions"+f.where(), f.args...)
		if err != nil {
			return err
		}
		for _, d := range known {
			delete(definitions, d)
		}
	}
	missing := slices.Sorted(maps.Keys(definitions)) // writers that lock in the same order do not deadlock
	format := fmt.Sprintf(t.engine.insertNew, "assay_definitions (digest, definition) %s")
	err := t.insert(format, len(missing), func(i int) []any { return []any{missing[i], definitions[missing[i]]} })
	if err != nil {
		return err
	}
	var labels [][]any
	for _, d := range missing {
		labels = append(labels, labelRows(d, definitions[d])...)
	}
	return t.insertLabels(labels)
}

func (t tx) insertPoints(seq int64, run history.Run) error {
	statuses := map[string]string{}
	for _, r := range run.Results {
		statuses[r.Rule] = r.Status
	}
	const format = "INSERT INTO assay_points (rule_hash, metric_hash, " + pointColumns + ") %s"
	return t.insert(format, len(run.Points), func(i int) []any {
		p := run.Points[i]
		return []any{
			hash(p.Rule), hash(p.Metric),
			seq, i, p.Rule, statuses[p.Rule], p.Group, p.Sample, p.Metric, p.Value.String(), p.Type,
		}
	})
}
