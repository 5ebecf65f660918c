package past

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/status"
)

// Baselines returns the past of each rule that uses its history, by rule ID. All rules must be in one period. It
// makes at most four queries: one for the excluded periods, one for the states, one for the rules with a short
// lookback, and one for the rules with a long lookback. Rules that take only passed runs also need the false alarms.
func (h History) Baselines(ctx context.Context, rules []*kinds.Rule) (map[string]Past, error) {
	const shortWay = 8
	rules = usingHistory(rules)
	if len(rules) == 0 {
		return nil, nil
	}
	excluded, err := h.excluded(ctx, rules[0].Suite)
	if err != nil {
		return nil, readFailure(err)
	}
	states, err := h.states(ctx, rules)
	if err != nil {
		return nil, readFailure(err)
	}
	ls := lookbacks{}
	var byReach [2][]*kinds.Rule
	for _, r := range rules {
		reach := min(ls.of(r).size()/shortWay, 1)
		byReach[reach] = append(byReach[reach], r)
	}
	pasts := make(map[string]Past, len(rules))
	for _, alike := range byReach {
		archives, err := h.lookBack(ctx, alike, excluded)
		if err != nil {
			return nil, readFailure(err)
		}
		for _, r := range alike {
			pasts[r.Name] = Past{archives[r.Name], ls.of(r), states[r.Name]}
		}
	}
	return pasts, nil
}

func usingHistory(rules []*kinds.Rule) []*kinds.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *kinds.Rule) bool { return !r.UsesHistory() })
}

// excluded returns the periods that are left out of baselines, by their Unix time.
func (h History) excluded(ctx context.Context, suite *kinds.Suite) (map[int64]bool, error) {
	marks, err := fetch(ctx, h, func(ctx context.Context) ([]history.Mark, error) {
		return history.Marks(ctx, h.Store, h.Key)
	})
	excluded := map[int64]bool{}
	for _, m := range marks {
		excluded[suite.Length.Floor(m.BusinessTime.In(suite.Zone())).Unix()] = true
	}
	return excluded, err
}

// lookBack reads the periods that any of the rules compares with.
func (h History) lookBack(ctx context.Context, rules []*kinds.Rule, excluded map[int64]bool) (archives, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	suite := rules[0].Suite
	together := newLookback(suite, slices.Concat(lists.Map(rules, (*kinds.Rule).PastTerms)...))
	if together.size() == 0 {
		return nil, nil
	}
	previous := suite.Length.Previous(suite.Start)
	q := history.PointQuery{From: together.from.UTC(), To: previous.UTC(), Times: together.list()}
	return h.readArchives(ctx, q, rules, excluded)
}

// archives contains the archive of each rule, by rule ID.
type archives map[string]*archive

// readArchives reads the values that can be baselines in the periods that q selects.
func (h History) readArchives(
	ctx context.Context, q history.PointQuery, rules []*kinds.Rule, excluded map[int64]bool,
) (archives, error) {
	q.Key = h.Key
	q.Metrics = baselineMetrics(rules)
	dismissed, err := h.falseAlarms(ctx, rules)
	if err != nil {
		return nil, err
	}
	isBaseline := map[string]func(history.Reading) bool{}
	for _, r := range rules {
		q.Rules = append(q.Rules, r.Name)
		isBaseline[r.Name] = baselineTest(r, dismissed)
	}
	return fetch(ctx, h, func(ctx context.Context) (archives, error) {
		all := archives{}
		for rule := range isBaseline {
			all[rule] = newArchive()
		}
		err := h.Store.ScanPoints(ctx, q, func(r history.Reading, order int) {
			if a := all[r.Rule]; a != nil && isBaseline[r.Rule](r) && !excluded[r.BusinessTime.Unix()] {
				a.add(r, order)
			}
		})
		for _, a := range all {
			err = cmp.Or(err, a.seal())
		}
		return all, err
	})
}

// falseAlarms reads the dismissed results, if any rule takes only the runs that passed.
func (h History) falseAlarms(ctx context.Context, rules []*kinds.Rule) (map[slot]bool, error) {
	if !slices.ContainsFunc(rules, func(r *kinds.Rule) bool { return r.Baseline.Runs == expect.RunsPassed }) {
		return nil, nil
	}
	alarms, err := fetch(ctx, h, func(ctx context.Context) ([]history.FalseAlarm, error) {
		return history.FalseAlarms(ctx, h.Store, h.Key)
	})
	dismissed := map[slot]bool{}
	for _, a := range alarms {
		dismissed[slot{rule: a.Rule, start: a.BusinessTime.Unix()}] = true
	}
	return dismissed, err
}

// baselineMetrics lists the metrics that the rules compare with their past, or nil for all metrics.
func baselineMetrics(rules []*kinds.Rule) []string {
	var metrics []string
	for _, r := range rules {
		if r.Info.OwnMetrics { // A query's aliases may be stored in any letter case.
			return nil
		}
		metrics = append(metrics, r.PastMetrics()...)
	}
	return lists.Distinct(metrics)
}

// baselineTest returns a function that reports whether a stored value can be a baseline of the rule.
func baselineTest(rule *kinds.Rule, dismissed map[slot]bool) func(history.Reading) bool {
	sample := points.Sample(rule.Sample)
	onlyPassed := rule.Baseline.Runs == expect.RunsPassed
	return func(r history.Reading) bool {
		wasFine := r.Status == status.Passed || dismissed[slot{rule: r.Rule, start: r.BusinessTime.Unix()}]
		passed := r.Trigger == status.Scheduled && wasFine
		return status.Published(r.Trigger, r.RolledBack) && r.Sample == sample && (passed || !onlyPassed)
	}
}
