package dq

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
)

// Replay is what a suite's expectations would have made of its stored history.
type Replay struct {
	Judged map[string]int // by rule ID, the number of periods that it was measured in; 0 says nothing of a rule
	Fired  []Firing       // in the order of time
}

// Firing is a period in which a rule would not have passed.
type Firing struct {
	BusinessTime time.Time
	Result       Result
}

// Backtest judges the stored metrics of each period from one time to another, both included, by the
// expectations that the suite has now. It touches no data and records nothing. An expectation is no
// part of a rule's ID, so change it in the suite to see how often it would have fired.
func (r *Runner) Backtest(ctx context.Context, suite Suite, from, to When, options ...Option) (*Replay, error) {
	s := r.settings(options)
	if s.history == nil {
		return nil, suite.invalid(mistakes{{Index: ofSuite, Message: "there is no history to replay; add a store with dq.WithHistory"}})
	}
	replay, judged := &Replay{Judged: map[string]int{}}, 0
	for chunk, err := range periods(suite, s, from, to, false) {
		if err == nil {
			err = continueHistory(ctx, chunk...)
		}
		for err == nil && len(chunk) > 0 {
			n := 1 // a series may be named after its period
			for n < len(chunk) && chunk[n].key == chunk[0].key {
				n++
			}
			err, chunk = replay.add(ctx, chunk[:n]), chunk[n:]
		}
		if err != nil {
			return nil, err
		}
	}
	for _, n := range replay.Judged {
		judged += n
	}
	if judged == 0 {
		return nil, fmt.Errorf("the history has no metrics for the rules of suite %q in that range; run a backfill first", suite.name())
	}
	return replay, nil
}

func (r *Replay) add(ctx context.Context, chunk []*execution) error {
	archives, archivesErr := archivesOf(ctx, chunk)
	byRule, pointsErr := readingsOf(ctx, chunk)
	measured, runsErr := lastMeasured(ctx, chunk)
	if err := cmp.Or(archivesErr, pointsErr, runsErr); err != nil {
		return fmt.Errorf("reading the history: %w", err)
	}
	for _, x := range chunk {
		if ctx.Err() != nil {
			return x.cutShort(ctx)
		}
		ls := lookbacks{}
		for _, c := range x.active() {
			r.Judged[c.Name] += 0
			if c.result = c.blank(); x.recall(c, byRule[c.Name]) {
				c.past = past{archives[c.Name], ls.of(x, c)}
				x.finish(ctx, c, false)
			}
			if x.recallNoData(c, measured[x.slotOf(c)]); c.result.Status == "" {
				continue
			}
			if r.Judged[c.Name]++; c.result.Status != StatusPassed {
				r.Fired = append(r.Fired, Firing{x.bound.Start, c.result})
			}
		}
	}
	return nil
}

// archivesOf reads, by rule, what may serve as a baseline of any period of a chunk.
func archivesOf(ctx context.Context, chunk []*execution) (map[string]*archive, error) {
	first, ls := chunk[0], lookbacks{}
	checks := first.usingHistory()
	if len(checks) == 0 {
		return nil, nil
	}
	q := history.PointQuery{From: first.bound.Start, To: chunk[len(chunk)-1].bound.Start}
	for _, c := range checks {
		if from := ls.of(first, c).from; from.Before(q.From) {
			q.From = from
		}
	}
	q.From = q.From.AddDate(0, 0, -31) // a later period's month may reach further back than the first's
	incidents, err := first.incidents(ctx)
	if err != nil {
		return nil, err
	}
	return first.readArchives(ctx, q, checks, incidents)
}

// readingsOf gives, by rule, the published points of a chunk's own periods.
func readingsOf(ctx context.Context, chunk []*execution) (map[string][]history.Reading, error) {
	x := chunk[0]
	q := history.PointQuery{Key: x.key, From: x.bound.Start, To: chunk[len(chunk)-1].bound.Start}
	for _, c := range x.active() {
		q.Rules = append(q.Rules, c.Name)
	}
	readings, err := fetch(ctx, x.settings, func(ctx context.Context) ([]history.Reading, error) {
		return x.history.Points(ctx, q)
	})
	byRule := map[string][]history.Reading{}
	for _, r := range readings {
		if published(r) {
			byRule[r.Rule] = append(byRule[r.Rule], r)
		}
	}
	return byRule, err
}

// recallNoData has a rule lack data where its latest run did, which left no metrics to judge.
func (x *execution) recallNoData(c *check, last recorded) {
	if Status(last.Status) == StatusNoData && !c.AllowNoData && !x.suite.AllowNoData {
		c.result.Verdict = Verdict{Status: StatusNoData, Reason: reason.NoDataRecorded, Message: last.Message}
		c.result.Score = nil
	}
}

// readingsAt narrows readings, which are in the order of time, to those of one period.
func readingsAt(readings []history.Reading, start time.Time) []history.Reading {
	first := sort.Search(len(readings), func(i int) bool { return !readings[i].BusinessTime.Before(start) })
	end := sort.Search(len(readings), func(i int) bool { return readings[i].BusinessTime.After(start) })
	return readings[first:end]
}

// recall gives a rule the metrics of the latest run of the period, and reports whether there was one.
func (x *execution) recall(c *check, readings []history.Reading) bool {
	sample := points.Sample(c.Sample)
	readings = slices.DeleteFunc(slices.Clone(readingsAt(readings, x.bound.Start)),
		func(r history.Reading) bool { return r.Sample != sample })
	byGroup := map[string]kinds.Metrics{}
	for _, r := range readings {
		if r.RunID != readings[len(readings)-1].RunID {
			continue
		}
		if byGroup[r.Group] == nil {
			byGroup[r.Group] = kinds.Metrics{}
			for _, name := range c.Info.MetricNames() {
				byGroup[r.Group][name] = expect.Value{}
			}
		}
		byGroup[r.Group][r.Metric] = points.Value(r.Point, x.bound.Zone())
	}
	c.all = kinds.Measurement{Metrics: byGroup[""]}
	if len(c.GroupBy) > 0 {
		for group, key := range groupKeys(byGroup, c.GroupBy) {
			m := kinds.Measurement{Metrics: byGroup[group]}
			for _, column := range c.GroupBy {
				m.Key = append(m.Key, key[column])
			}
			c.groups = append(c.groups, m)
		}
	}
	return c.all.Metrics != nil
}
