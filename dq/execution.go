package dq

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
)

// execution is one run of a prepared suite. Its method run is the order of the steps.
type execution struct {
	*prepared
	milestones

	results []Result          // one for each rule
	points  [][]history.Point // one list for each rule
	unsaved error             // why the run is not in the history
}

// milestones are called, if they are set, as a run reaches each of them.
type milestones struct {
	ruleJudged func(Result)         // possibly from several goroutines at once
	decided    func(*Report, error) // the verdict is final, but it has not been recorded yet
	recorded   func()               // only the notifiers are left
}

// runAlone runs a suite that is not part of a range of periods.
func (x *execution) runAlone(ctx context.Context) (*Report, error) {
	if ctx.Err() != nil {
		return nil, x.suite.interrupted(ctx)
	}
	x.unsaved = continueHistory(ctx, x.prepared) // Saving under the wrong name would start a second history.
	return x.run(ctx)
}

// runSafely is runAlone for a goroutine of our own, in which the host could not recover from a panic in its load.
func (x *execution) runSafely(ctx context.Context) (report *Report, err error) {
	failure := guard.Safely(func() error {
		report, err = x.runAlone(ctx)
		return nil
	})
	if failure != nil {
		return nil, x.suite.couldNotRun(failure)
	}
	return report, err
}

func (x *execution) run(ctx context.Context) (report *Report, err error) {
	x.begin()
	ctx = x.journal.observe(ctx, Event{Kind: EventRunStarted})
	defer func() { x.journal.observe(ctx, Event{Kind: EventRunFinished, Report: report, Err: err}) }()

	pasts := x.readBaselines(ctx)
	if err := x.beginLoad(ctx); err != nil {
		return nil, err
	}
	err = x.measureAndJudge(ctx, pasts)
	stores := x.collectRows(ctx)
	if lost := x.work.Session.LostTransaction(); lost != nil && !errors.Is(err, ErrUnavailable) && ctx.Err() == nil {
		err = errors.Join(err, x.suite.unchecked(lost)) // It was lost while failing rows were read.
	}
	err = x.endLoad(ctx, err)
	if x.decided != nil {
		x.decided(x.journal.snapshot(), err)
	}
	x.record(ctx, stores)
	if x.recorded != nil {
		x.recorded()
	}
	x.notify(ctx, x.journal)
	return x.journal.snapshot(), err
}

// readBaselines returns the past of each rule. If the history cannot be read, each rule that needs it gets the error.
func (x *execution) readBaselines(ctx context.Context) []past.Past {
	byID, err := x.past().Baselines(ctx, x.work.Bound())
	return lists.Map(x.work.Rules, func(rule *run.Rule) past.Past {
		if err != nil && !rule.Disabled && rule.UsesHistory() {
			rule.Err = err
		}
		return byID[rule.Name]
	})
}

// measureAndJudge gives every rule its result, puts the results into the report, and returns the run's error.
func (x *execution) measureAndJudge(ctx context.Context, pasts []past.Past) error {
	if x.runTimeout > 0 {
		var cancel context.CancelFunc
		exceeded := fmt.Errorf("the run exceeded its timeout of %s: %w", x.runTimeout, context.DeadlineExceeded)
		ctx, cancel = context.WithTimeoutCause(ctx, x.runTimeout, exceeded)
		defer cancel()
	}
	x.results = make([]Result, len(pasts))
	x.points = make([][]history.Point, len(pasts))
	unreadable := x.work.Measure(ctx, func(i int, m kinds.Measured) {
		x.judge(ctx, i, m, pasts[i])
		pasts[i] = past.Past{} // A past can be large, so it is freed at once.
	})
	x.sampleRows(ctx)
	x.journal.amend(func(r *Report) { r.conclude(x.results, x.now()) })
	return x.runError(ctx, unreadable)
}

func (x *execution) judge(ctx context.Context, i int, m kinds.Measured, before past.Past) {
	rule := x.work.Rules[i]
	judged := verdict.Judge(rule.Rule, m, before)
	x.results[i] = resultOf(rule.Rule, judged)
	if x.history != nil {
		x.points[i] = pointsOf(rule.Rule, judged.Records)
	}
	x.journal.observe(ctx, Event{Kind: EventRuleFinished, Rule: rule.Name, Result: new(x.results[i])})
	if x.ruleJudged != nil {
		x.ruleJudged(x.results[i])
	}
}

// runError returns the error of a run whose rules have been judged. unreadable says why the suite's own rows
// could not all be read, which is an error even if every rule is weak.
func (x *execution) runError(ctx context.Context, unreadable error) error {
	report := x.journal.report
	blocked, outage := report.blocked(), report.outage()
	foundBadData := slices.ContainsFunc(x.results, func(r Result) bool { return r.blocks() && r.Err == nil })
	hasErrors := slices.ContainsFunc(x.results, func(r Result) bool { return r.Status == StatusError })
	switch {
	case ctx.Err() != nil && hasErrors:
		return errors.Join(x.suite.interrupted(ctx), blocked)
	case outage != nil && (blocked == nil || foundBadData):
		return errors.Join(x.suite.unchecked(outage), blocked)
	case outage != nil:
		return causedBy{x.suite.unchecked(outage), blocked}
	case unreadable != nil && blocked == nil:
		return x.suite.couldNotRun(unreadable)
	case unreadable != nil:
		return causedBy{blocked, unreadable}
	}
	return blocked
}
