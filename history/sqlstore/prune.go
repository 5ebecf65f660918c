package sqlstore

import (
	"context"
	"time"
)

// pruneRuns is how many runs one transaction deletes, so that writers never wait long.
const pruneRuns = 50

// Prune implements [history.Store]. It deletes whole runs, oldest first and a few at a time, so
// it can be interrupted and called again. Definitions that no run uses any more go too.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	const oldRuns = "SELECT seq FROM assay_runs WHERE business_time < ? ORDER BY business_time"
	err := s.deleteAll(ctx, oldRuns, pruneRuns, before,
		"assay_runs WHERE seq", "assay_tags WHERE run", "assay_results WHERE run", "assay_points WHERE run")
	if err == nil {
		const oldNotes = "SELECT seq FROM assay_notes n WHERE added < ? AND EXISTS (SELECT 1 FROM assay_notes later " +
			"WHERE later.topic_digest = n.topic_digest AND later.key_digest = n.key_digest AND later.seq > n.seq)"
		err = s.deleteAll(ctx, oldNotes, 10*listLength, before, "assay_notes WHERE seq")
	}
	if err == nil {
		err = s.sweepDefinitions(ctx)
	}
	return failed("pruning history", err)
}

// deleteAll deletes from each target the rows with the numbers that query selects, until it selects none.
func (s *Store) deleteAll(ctx context.Context, query string, limit int, before time.Time, targets ...string) error {
	for more := true; more; {
		err := s.transact(ctx, writing, func(t tx) error {
			seqs, err := column[int64](t, limit, query, before)
			if more = len(seqs) > 0; err != nil || !more {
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

// sweepDefinitions must shut writers out, since one of them may be about to use a definition that
// it has found stored. So it first looks whether there is anything to do.
func (s *Store) sweepDefinitions(ctx context.Context) error {
	const unused = " FROM assay_definitions WHERE NOT EXISTS (SELECT 1 FROM assay_results WHERE definition_digest = digest)"
	var n int
	err := s.transact(ctx, reading, func(t tx) error { return t.scan("SELECT COUNT(*)"+unused, nil, &n) })
	if err != nil || n == 0 {
		return err
	}
	return s.transact(ctx, sweeping, func(t tx) error { return t.exec("DELETE" + unused) })
}
