package dq

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
)

// readBaselines gives each rule its past in at most three queries: the incidents, the rules that
// look back a little, and those that look back a long way.
func (x *execution) readBaselines(ctx context.Context) {
	const little = 8
	all, ls := x.usingHistory(), lookbacks{}
	if len(all) == 0 {
		return
	}
	var byReach [2][]*check
	for _, c := range all {
		reach := min(ls.of(x, c).size()/little, 1)
		byReach[reach] = append(byReach[reach], c)
	}
	incidents, err := x.incidents(ctx)
	for _, checks := range byReach {
		if err == nil && len(checks) > 0 {
			err = x.readPast(ctx, checks, ls, incidents)
		}
	}
	if err != nil {
		for _, c := range all {
			c.err = fmt.Errorf("reading the history: %w", err)
		}
	}
}

func (x *execution) usingHistory() []*check {
	return slices.DeleteFunc(x.active(), func(c *check) bool { return !c.UsesHistory() })
}

// fetch reads from the history under the delivery timeout. A failure is an outage, unless ctx has ended.
func fetch[T any](ctx context.Context, s settings, read func(context.Context) (T, error)) (result T, err error) {
	results := make(chan T, 1)
	err = s.bounded(ctx, func(ctx context.Context) error {
		result, err := read(ctx)
		results <- result
		return err
	})
	switch {
	case err == nil:
		return <-results, nil
	case ctx.Err() != nil:
		return result, cause.Ended(ctx)
	}
	return result, cause.Outage(err)
}

// incidents gives the periods that are marked as incidents, by their Unix time.
func (x *execution) incidents(ctx context.Context) (map[int64]bool, error) {
	marks, err := fetch(ctx, x.settings, func(ctx context.Context) ([]history.Mark, error) {
		return history.Marks(ctx, x.history, x.key)
	})
	marked := map[int64]bool{}
	for _, m := range marks {
		marked[x.length.Floor(m.BusinessTime.In(x.bound.Zone())).Unix()] = true
	}
	return marked, err
}

func (x *execution) readPast(ctx context.Context, checks []*check, ls lookbacks, incidents map[int64]bool) error {
	var terms []expect.Term
	for _, c := range checks {
		terms = append(terms, c.Terms()...)
	}
	together := x.newLookback(terms)
	if together.size() == 0 {
		return nil
	}
	previous := x.length.Previous(x.bound.Start)
	q := history.PointQuery{From: together.from.UTC(), To: previous.UTC(), Times: together.list()}
	archives, err := x.readArchives(ctx, q, checks, incidents)
	for _, c := range checks {
		c.past = past{archives[c.Name], ls.of(x, c)}
	}
	return err
}

// readArchives gives, by rule, the values that may serve as baselines in the periods that q selects.
func (x *execution) readArchives(ctx context.Context, q history.PointQuery, checks []*check, incidents map[int64]bool,
) (map[string]*archive, error) {
	q.Key, q.Metrics = x.key, baselineMetrics(checks)
	serves := map[string]func(history.Reading) bool{}
	for _, c := range checks {
		q.Rules = append(q.Rules, c.Name)
		serves[c.Name] = c.servesAsBaseline()
	}
	return fetch(ctx, x.settings, func(ctx context.Context) (map[string]*archive, error) {
		archives := map[string]*archive{}
		for rule := range serves {
			archives[rule] = newArchive()
		}
		err := points.Scan(ctx, x.history, q, func(r history.Reading, order int) {
			if a := archives[r.Rule]; a != nil && serves[r.Rule](r) && !incidents[r.BusinessTime.Unix()] {
				a.add(r, order)
			}
		})
		for _, a := range archives {
			err = cmp.Or(err, a.seal())
		}
		return archives, err
	})
}

// baselineMetrics lists the metrics that the rules set against their past, or nil for all of them.
func baselineMetrics(checks []*check) []string {
	var metrics []string
	for _, c := range checks {
		if c.Info.OwnMetrics { // a query's aliases may be stored in any letter case
			return nil
		}
		for _, t := range c.Terms() {
			if t.Function != "" {
				metrics = append(metrics, strings.ToLower(t.Metric))
			}
		}
	}
	return distinct(metrics)
}

// published reports whether a reading is of a run that counts: neither a trial nor rolled back.
func published(r history.Reading) bool { return r.Trigger != string(TriggerTrial) && !r.RolledBack }

func (c *check) servesAsBaseline() func(history.Reading) bool {
	sample, onlyPassed := points.Sample(c.Sample), c.Baseline.Runs == expect.RunsPassed
	return func(r history.Reading) bool {
		passed := r.Trigger == string(TriggerScheduled) && r.Status == string(StatusPassed)
		return published(r) && r.Sample == sample && (passed || !onlyPassed)
	}
}
