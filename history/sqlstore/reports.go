package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
)

// partBytes is the most that one row of assay_reports holds, because MySQL limits the size of a statement.
const partBytes = batchBytes / 2

func (t tx) insertReport(seq int64, report []byte) error {
	parts := slices.Collect(slices.Chunk(report, partBytes))
	return t.insert("INSERT INTO assay_reports (run, part, body) %s", len(parts), func(i int) []any {
		return []any{seq, i, string(parts[i])}
	})
}

// eachReport visits the report of each of the runs r that a filter selects.
func (t tx) eachReport(f filter, visit func(id string, report []byte)) error {
	var id, current string
	var part, report []byte
	flush := func() {
		if report != nil {
			visit(current, report)
		}
		report = nil
	}
	const from = " FROM assay_runs r JOIN assay_reports p ON p.run = r.seq"
	err := t.each("SELECT r.id, p.body"+from+f.where()+" ORDER BY p.run, p.part", f.args, []any{&id, &part}, func() {
		if id != current {
			flush()
		}
		current = id
		report = append(report, part...)
	})
	if err == nil {
		flush()
	}
	return err
}

func withIDs(ids ...string) (f filter) {
	f.oneOf("r.id_digest", lists.Map(ids, digest))
	return f
}

// FindRun implements [history.ReportStore].
func (s *Store) FindRun(ctx context.Context, id string) (history.Run, error) {
	var run history.Run
	err := s.transact(ctx, reading, func(t tx) error {
		runs, err := t.wholeRuns(withIDs(id), allRows, true)
		if err != nil {
			return err
		}
		if len(runs) == 0 {
			return history.ErrNoRun
		}
		run = runs[0]
		return t.eachReport(withIDs(id), func(_ string, report []byte) { run.Report = report })
	})
	return run, failed("finding a run", err)
}

// ScanReports implements [history.ReportStore].
func (s *Store) ScanReports(ctx context.Context, ids []string, visit func(id string, report []byte)) error {
	visited := map[string]bool{} // A retry must not visit a report again.
	return failed("reading reports", s.transact(ctx, reading, func(t tx) error {
		for some := range slices.Chunk(ids, listLength) {
			err := t.eachReport(withIDs(some...), func(id string, report []byte) {
				if !visited[id] {
					visited[id] = true
					visit(id, report)
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

// ReplaceReport implements [history.ReportStore].
func (s *Store) ReplaceReport(ctx context.Context, id string, report []byte) error {
	return failed("replacing a report", s.transact(ctx, writing, func(t tx) error {
		// This waits for any other transaction that replaces the report, or that prunes the run.
		if err := t.exec("UPDATE assay_runs SET finished = finished WHERE id_digest = ?", digest(id)); err != nil {
			return err
		}
		seq, err := t.seqOf(id)
		if err != nil {
			return err
		}
		if err := t.exec("DELETE FROM assay_reports WHERE run = ?", seq); err != nil {
			return err
		}
		return t.insertReport(seq, report)
	}))
}

func (t tx) seqOf(id string) (seq int64, err error) {
	err = t.scan("SELECT seq FROM assay_runs WHERE id_digest = ?", []any{digest(id)}, &seq)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, history.ErrNoRun
	}
	return seq, err
}

// PruneReports implements [history.ReportStore]. Like [Store.Prune], it can be interrupted and called again.
func (s *Store) PruneReports(ctx context.Context, before time.Time) error {
	const old = "SELECT p.run FROM assay_reports p JOIN assay_runs r ON r.seq = p.run WHERE r.business_time < ?"
	return failed("pruning reports", s.deleteAll(ctx, old, listLength, before, "assay_reports WHERE run"))
}
