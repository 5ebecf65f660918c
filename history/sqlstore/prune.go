package sqlstore

import (
	"context"
	"time"
)

// pruneRuns is how many runs one transaction deletes, so that writers never wait long.
const pruneRuns = 50

// Prune implements [history.Store]. It deletes whole runs, oldest first and a few at a time, so
// it can be interrupted and called again. It also deletes the definitions that no run uses any more.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	const oldRuns = "SELECT seq FROM assay_runs WHERE business_time < ? ORDER BY business_time"
	err := s.deleteAll(ctx, oldRuns, pruneRuns, before,
		"assay_runs WHERE seq", "assay_tags WHERE run", "assay_results WHERE run", "assay_points WHERE run",
		"assay_summaries WHERE run", "assay_reports WHERE run", "assay_renamed WHERE run", "assay_alerts WHERE run")
	if err == nil {
		const oldNotes = "SELECT seq FROM assay_notes n WHERE added < ? AND EXISTS (SELECT 1 FROM assay_notes later " +
			"WHERE later.topic_digest = n.topic_digest AND later.key_digest = n.key_digest AND later.seq > n.seq)"
		err = s.deleteAll(ctx, oldNotes, 10*listLength, before, "assay_notes WHERE seq")
	}
	if err == nil {
		const oldInstances = "SELECT seq FROM assay_job_instances WHERE planned < ?"
		err = s.deleteAll(ctx, oldInstances, 10*listLength, before, "assay_job_instances WHERE seq")
	}
	if err == nil {
		err = s.sweepDefinitions(ctx)
	}
	return failed("pruning history", err)
}

// deleteAll runs query, and deletes from each target the rows with the sequence numbers that it selects.
// It repeats this, for at most limit numbers at a time, until the query selects nothing.
func (s *Store) deleteAll(ctx context.Context, query string, limit int, before time.Time, targets ...string) error {
	for more := true; more; {
		err := s.transact(ctx, writing, func(t tx) error {
			seqs, err := column[int64](t, limit, query, before)
			more = len(seqs) > 0
			if err != nil || !more {
				return err
			}
			var statements []string
			for _, target := range targets {
				statements = append(statements, "DELETE FROM "+target+" IN "+numbers(seqs, itself))
			}
			return t.execAll(statements)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sweepDefinitions deletes unused definitions. It must block writers, because one of them may be about to
// use a definition that it has found in the store. It therefore first checks whether there are any.
func (s *Store) sweepDefinitions(ctx context.Context) error {
	const unused = " FROM assay_definitions " +
		"WHERE NOT EXISTS (SELECT 1 FROM assay_results WHERE definition_digest = digest)"
	var n int
	err := s.transact(ctx, reading, func(t tx) error { return t.scan("SELECT COUNT(*)"+unused, nil, &n) })
	if err != nil || n == 0 {
		return err
	}
	const unusedLabels = "DELETE FROM assay_labels " +
		"WHERE NOT EXISTS (SELECT 1 FROM assay_definitions WHERE digest = definition_digest)"
	return s.transact(ctx, sweeping, func(t tx) error { return t.execAll([]string{"DELETE" + unused, unusedLabels}) })
}
