package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/history"
)

const pointColumns = "run, ordinal, rule_id, rule_status, group_key, sample, metric, value, value_type"

// Points implements [history.Store]. It runs at most three SQL queries, however long the lists in q
// are, and reads only the runs that q selects.
func (s *Store) Points(ctx context.Context, q history.PointQuery) ([]history.Reading, error) {
	var found []*storedPoint
	err := s.transact(ctx, reading, func(t tx) error {
		found = nil
		return t.eachPoint(q, func(p storedPoint) { found = append(found, &p) })
	})
	if err != nil {
		return nil, failed("reading points", err)
	}
	slices.SortFunc(found, func(a, b *storedPoint) int { return cmp.Or(a.order-b.order, a.ordinal-b.ordinal) })
	readings := slices.Grow([]history.Reading(nil), len(found))
	for _, p := range found {
		readings = append(readings, p.Reading)
	}
	return readings, nil
}

// ScanPoints implements [history.PointScanner], with the queries of [Store.Points].
func (s *Store) ScanPoints(ctx context.Context, q history.PointQuery, visit func(history.Reading, int)) error {
	visited := false
	return failed("reading points", s.retry(ctx, func() error {
		err := s.transactOnce(ctx, reading, func(t tx) error {
			return t.eachPoint(q, func(p storedPoint) {
				visited = true
				visit(p.Reading, p.order)
			})
		})
		if err != nil && visited { // another attempt would visit the same points again
			return backoff.Permanent(err)
		}
		return err
	}))
}

// storedPoint is a row of assay_points.
type storedPoint struct {
	history.Reading
	order   int // the position of its run
	ordinal int // the position within its run
}

// eachPoint visits the points that q asks for, in the order in which the engine finds them.
func (t tx) eachPoint(q history.PointQuery, visit func(storedPoint)) error {
	var f filter
	f.and("r.key_hash = ?", keyHash(q.Key))
	f.during(q.From, q.To)
	if len(q.Times) > 0 {
		f.during(slices.MinFunc(q.Times, time.Time.Compare), slices.MaxFunc(q.Times, time.Time.Compare))
		f.and("r.business_time IN " + numbers(q.Times, time.Time.UnixMicro))
	}
	runs, seqs, err := t.selectRuns(f, "ORDER BY business_time, started, seq", allRows)
	if err != nil || len(runs) == 0 {
		return err
	}
	orders := make(map[int64]int, len(seqs))
	for order, seq := range seqs {
		if runs[order].Key == q.Key {
			orders[seq] = order
		}
	}
	isRule, isMetric := f.hashed("p.rule_hash", q.Rules), f.hashed("p.metric_hash", q.Metrics)
	var seq int64
	var p storedPoint
	into := []any{&seq, &p.ordinal, &p.Rule, &p.Status, &p.Group, &p.Sample, &p.Metric, &p.Value, &p.Type}
	return t.each("SELECT "+pointColumns+" FROM assay_runs r "+t.engine.pointsJoin+f.where(), f.args, into, func() {
		if order, ok := orders[seq]; ok && isRule(p.Rule) && isMetric(p.Metric) {
			r := &runs[order]
			p.order = order
			p.RunID, p.BusinessTime, p.Trigger, p.RolledBack = r.ID, r.BusinessTime, r.Trigger, r.RolledBack
			visit(p)
		}
	})
}

// hashed restricts a column to the hashes of texts. Hashes can collide, so it returns an exact test
// that the caller must apply too. An empty list matches everything.
func (f *filter) hashed(column string, texts []string) func(string) bool {
	wanted := map[string]bool{}
	for _, text := range texts {
		wanted[text] = true
	}
	if len(texts) > 0 {
		f.and(column + " IN " + numbers(texts, hash))
	}
	return func(text string) bool { return len(texts) == 0 || wanted[text] }
}
