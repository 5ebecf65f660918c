package history

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Failure is a rule that did not pass in a run: its status is failed, no_data or error.
type Failure struct {
	Result
	Run Run // without its Results
}

func newFailure(run Run, result Result) Failure {
	run.Results = nil
	return Failure{result, run}
}

// Failures lists every failure, latest business time first. Trial runs are ignored. The list is a log:
// it includes a failure even if its load was rolled back or a rerun passed.
func Failures(ctx context.Context, store Store, s Selection) ([]Failure, error) {
	var failures []Failure
	err := eachRun(ctx, store, s.query(), func(run Run) {
		for _, result := range run.Results {
			if result.failing() {
				failures = append(failures, newFailure(run, result))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return failures, nil
}

// FailingRule is a rule that is failing in the latest period that its suite checked.
type FailingRule struct {
	Failure           // the latest failure
	Since   time.Time // the business time of the first of the consecutive failures
	Periods int       // the number of checked periods in which it has failed since then
}

// FailingRules lists the rules that are failing in the latest period that their suite checked,
// ordered by key and rule. Trial runs are ignored. A failure in a rolled-back load counts. A pass in
// such a load does not, because its rows were never published.
//
// If s.To is set, the list is the one that applied in that period. s.From limits how far back Since
// can go, and omits suites that have not run since then. s.Tag is matched against a suite's latest run.
func FailingRules(ctx context.Context, store Store, s Selection) ([]FailingRule, error) {
	store, err := view(ctx, store)
	if err != nil {
		return nil, err
	}
	q := s.query()
	q.Tag = ""
	outlined, err := outline(ctx, store, q)
	if err != nil {
		return nil, err
	}
	zones, err := readZones(ctx, store, q)
	if err != nil {
		return nil, err
	}
	lines := map[Key][]Run{}
	for _, r := range outlined {
		lines[r.Key] = append(lines[r.Key], r)
	}
	var rules []FailingRule
	for _, key := range slices.SortedFunc(maps.Keys(lines), compareKeys) {
		if s.Tag != "" && !slices.Contains(lines[key][0].Tags, s.Tag) {
			continue
		}
		t := tracer{failing: map[string]FailingRule{}}
		if err := walk(ctx, store, key.query(), lines[key], t.stepBack); err != nil {
			return nil, err
		}
		for _, rule := range slices.Sorted(maps.Keys(t.failing)) {
			failing := t.failing[rule]
			failing.Run = zones.run(failing.Run)
			failing.Since = zones.businessTime(key, failing.Since)
			rules = append(rules, failing)
		}
	}
	return rules, nil
}

// tracer follows the rules of a suite's latest period back to where each last passed.
type tracer struct {
	following map[string]bool
	failing   map[string]FailingRule
}

// stepBack processes the runs of the previous period, and reports whether to continue.
func (t *tracer) stepBack(runs []Run) bool {
	following, judged := map[string]bool{}, map[string]bool{}
	for _, run := range runs {
		for _, result := range run.Results {
			rule := result.Rule
			if judged[rule] || (t.following != nil && !t.following[rule]) {
				continue
			}
			judged[rule] = result.failing() || !run.RolledBack
			if judged[rule] && !result.failing() {
				delete(following, rule)
				continue
			}
			following[rule] = true
			if result.failing() {
				t.extend(newFailure(run, result))
			}
		}
	}
	t.following = following
	return len(following) > 0
}

// extend adds an earlier failure to its failing rule, which it creates if necessary.
func (t *tracer) extend(f Failure) {
	failing, known := t.failing[f.Rule]
	if !known {
		failing.Failure = f
	}
	failing.Since = f.Run.BusinessTime
	failing.Periods++
	t.failing[f.Rule] = failing
}
