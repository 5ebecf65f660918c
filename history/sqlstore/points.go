package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/history"
)

const pointColumns = "run, ordinal, rule_id, rule_status, group_key, sample, metric, value, value_type"

// Points implements [history.Store]. It takes at most three queries, however long the query's
// lists are, and looks only at the runs that it selects.
func (s *Store) Points(ctx context.Context, q history.PointQuery) ([]history.Reading, error) {
	var readings []history.Reading
	err := s.transact(ctx, reading, func(t tx) (err error) {
		readings, err = t.points(q)
		return err
	})
	if err != nil {
		return nil, failed("reading points", err)
	}
	return readings, nil
}

// storedPoint is a row of assay_points.
type storedPoint struct {
	history.Point
	ordinal int64
	status  string
}

func (t tx) points(q history.PointQuery) ([]history.Reading, error) {
	var f filter
	f.and("r.key_hash = ?", keyHash(q.Key))
	f.during(q.From, q.To)
	if len(q.Times) > 0 {
		f.during(slices.MinFunc(q.Times, time.Time.Compare), slices.MaxFunc(q.Times, time.Time.Compare))
		f.and("r.business_time IN " + numbers(q.Times, time.Time.UnixMicro))
	}
	runs, seqs, err := t.selectRuns(f, "ORDER BY business_time, started, seq")
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	points, total, err := t.selectPoints(f, q)
	if err != nil {
		return nil, err
	}
	readings := slices.Grow([]history.Reading(nil), total)
	for i, r := range runs {
		if r.Key != q.Key {
			continue
		}
		slices.SortFunc(points[seqs[i]], func(a, b *storedPoint) int { return cmp.Compare(a.ordinal, b.ordinal) })
		for _, p := range points[seqs[i]] {
			readings = append(readings, history.Reading{
				Point: p.Point, RunID: r.ID, BusinessTime: r.BusinessTime, Trigger: r.Trigger, RolledBack: r.RolledBack, Status: p.status,
			})
		}
	}
	return readings, nil
}

// selectPoints reads the points that q asks for, of the runs that f selects, by run.
func (t tx) selectPoints(f filter, q history.PointQuery) (points map[int64][]*storedPoint, total int, err error) {
	isRule, isMetric := f.hashed("p.rule_hash", q.Rules), f.hashed("p.metric_hash", q.Metrics)
	points = map[int64][]*storedPoint{}
	var seq int64
	var p storedPoint
	into := []any{&seq, &p.ordinal, &p.Rule, &p.status, &p.Group, &p.Sample, &p.Metric, &p.Value, &p.Type}
	err = t.each("SELECT "+pointColumns+" FROM assay_runs r "+t.engine.pointsJoin+f.where(), f.args, into, func() {
		if isRule(p.Rule) && isMetric(p.Metric) {
			points[seq], total = append(points[seq], new(p)), total+1
		}
	})
	return points, total, err
}

// hashed narrows a column to the hashes of some texts, and returns the exact test that is left
// to do. An empty list stands for everything.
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
