package dq

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// execution is one run of a prepared suite.
type execution struct {
	*prepared
	milestones

	pasts   []past.Past       // one for each rule
	results []Result          // one for each rule
	points  [][]history.Point // one list for each rule
	states  []*accepted.State // for each rule, its new state if it has one
	stores  []func(context.Context) error
	unsaved error // why the run is not in the history

	unmeasurable error    // if set, why its batch does not let it be measured
	dependents   []string // the suites of its batch that it holds up if it has an error

	outside   *kinds.OutsideWatch // set if a direct load must not write outside the scope
	earlier   []*execution        // the periods that it checks again
	rechecked verdict.Recheck     // what it found in them
	stored    *past.Replay        // in one of those periods, the history

	ctx    context.Context // of the run, as its observers have extended it
	report *Report         // nil until the run has ended, and if nothing was measured
	err    error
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
	if err := x.extend(ctx, []*execution{x}); err != nil {
		return nil, err
	}
	return x.run(ctx)
}

// extend adds what a run needs beyond the rules of its suite. The runs of the group share a load, if there is one.
func (x *execution) extend(ctx context.Context, g group) error {
	if err := x.addLoadRules(g); err != nil {
		return err
	}
	if err := x.addRecheck(); err != nil {
		return err
	}
	periods := slices.Insert(lists.Map(x.earlier, func(e *execution) *prepared { return e.prepared }), 0, x.prepared)
	matchColumns(ctx, periods...)
	x.unsaved = continueHistory(ctx, periods...) // Saving under the wrong name would start a second history.
	return nil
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

func (x *execution) run(ctx context.Context) (*Report, error) {
	group{x}.run(ctx)
	return x.report, x.err
}

// group is the runs that check one load, or a single run.
type group []*execution

// run is the order of the steps. It sets the report and the error of each run.
func (g group) run(ctx context.Context) {
	for _, x := range g {
		x.begin()
		x.ctx = x.journal.observe(ctx, Event{Kind: EventRunStarted})
		defer func() { x.journal.observe(x.ctx, Event{Kind: EventRunFinished, Report: x.report, Err: x.err}) }()
		x.readBaselines(x.ctx)
		x.readEarlierPeriods(x.ctx)
	}
	if err := g.beginLoad(g[0].ctx); err != nil {
		for _, x := range g {
			x.err = err
		}
		return
	}
	for _, x := range g {
		x.err = x.measureAndJudge(x.ctx)
	}
	willPublish := g.firstWithError() == nil
	for _, x := range g {
		x.collectRows(x.ctx, willPublish)
		x.diagnoseRows(x.ctx)
		x.checkTransaction()
	}
	g.endLoad(g[0].ctx)
	for _, x := range g {
		x.finish(x.ctx)
	}
}

func (g group) firstWithError() *execution {
	if i := slices.IndexFunc(g, func(x *execution) bool { return x.err != nil }); i >= 0 {
		return g[i]
	}
	return nil
}

// readBaselines reads the past of each rule. If the history cannot be read, each rule that needs it gets the error.
func (x *execution) readBaselines(ctx context.Context) {
	byID, err := x.past().Baselines(ctx, x.work.Bound())
	x.pasts = lists.Map(x.work.Rules, func(rule *run.Rule) past.Past {
		if err != nil && !rule.Disabled && rule.UsesHistory() {
			rule.Err = err
		}
		return byID[rule.Name]
	})
}

// withRunTimeout limits a context to the time that a run may spend measuring.
func (s settings) withRunTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.runTimeout == 0 {
		return ctx, func() {}
	}
	exceeded := phrase.Errorf("the run exceeded its timeout of %s: %w",
		phrase.Duration(s.runTimeout.String()), context.DeadlineExceeded)
	return context.WithTimeoutCause(ctx, s.runTimeout, exceeded)
}

// measureAndJudge gives every rule its result, puts the results into the report, and returns the run's error.
func (x *execution) measureAndJudge(ctx context.Context) error {
	ctx, cancel := x.withRunTimeout(ctx)
	defer cancel()
	if x.unmeasurable != nil {
		for _, rule := range x.work.Active() {
			rule.Err = x.unmeasurable
		}
	}
	x.recheck(ctx)
	x.results = make([]Result, len(x.pasts))
	x.points = make([][]history.Point, len(x.pasts))
	x.states = make([]*accepted.State, len(x.pasts))
	monitors := make([]verdict.Finding, len(x.pasts)) // They wait for each other, because one may explain another.
	unreadable := x.work.Measure(ctx, func(i int, m kinds.Measured) {
		rule := x.work.Rules[i].Rule
		judged := x.judge(i, m)
		if x.diagnoser == nil || judged.Status == string(StatusPassed) {
			x.pasts[i] = past.Past{} // A past can be large, so it is freed at once.
		}
		if rule.Monitor != "" {
			monitors[i] = verdict.Finding{Rule: rule, Judgement: new(judged)}
		} else {
			x.take(ctx, i, judged)
		}
	})
	x.takeMonitors(ctx, monitors)
	x.sampleRows(ctx)
	x.noteIdleMasks(ctx)
	x.journal.amend(func(r *Report) {
		r.conclude(x.results, x.now())
		if x.suite.Disabled {
			r.Status = StatusDisabled
		} else if x.unmeasurable != nil { // Even if every rule is weak.
			r.Status = StatusBlocked
		}
	})
	return x.runError(ctx, unreadable)
}

// judge returns the verdict on a rule. A count that may be too low can fail, but it cannot pass. Its error is weak,
// because the rule that has caused it decides whether the run is blocked.
func (x *execution) judge(i int, m kinds.Measured) verdict.Judgement {
	rule := x.work.Rules[i]
	judged := verdict.Judge(rule.Rule, m, x.pasts[i])
	if rule.Undercounts == nil || judged.Status != string(StatusPassed) {
		return judged
	}
	rule.Strength = rules.Weak
	return verdict.Judge(rule.Rule, kinds.Measured{Err: rule.Undercounts}, x.pasts[i])
}

// checkTransaction adds to the run's error if its transaction was lost while failing rows were read.
func (x *execution) checkTransaction() {
	lost := x.work.Session.LostTransaction()
	if lost != nil && !errors.Is(x.err, ErrUnavailable) && x.ctx.Err() == nil {
		x.err = errors.Join(x.err, x.suite.unchecked(lost))
	}
}

// finish records a run whose verdict is final, and calls the notifiers.
func (x *execution) finish(ctx context.Context) {
	if ifBlocked(x.journal.snapshot(), x.err) != nil {
		x.journal.amend(func(r *Report) { r.HoldsUp = x.dependents })
	}
	if x.decided != nil {
		x.decided(x.journal.snapshot(), x.err)
	}
	recorded := x.journal.snapshot()
	x.record(ctx, recorded)
	if x.recorded != nil {
		x.recorded()
	}
	x.diagnoseHistory(ctx)
	x.notify(ctx, x.journal, x.renames()...)
	x.amendRecord(ctx, recorded)
	x.report = x.journal.snapshot()
}

// takeMonitors takes a list with an entry for each rule, which is empty unless the rule is a monitor.
func (x *execution) takeMonitors(ctx context.Context, all []verdict.Finding) {
	verdict.Fold(slices.DeleteFunc(slices.Clone(all), func(f verdict.Finding) bool { return f.Rule == nil }))
	for i, f := range all {
		if f.Rule != nil {
			x.take(ctx, i, *f.Judgement)
		}
	}
}

// take makes a judgement the result of a rule.
func (x *execution) take(ctx context.Context, i int, judged verdict.Judgement) {
	rule := x.work.Rules[i]
	x.states[i] = judged.State
	x.results[i] = resultOf(rule.Rule, judged)
	x.results[i].markIfStopped(ctx)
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
	case x.unmeasurable != nil && outage == nil:
		when := display.Period(report.BusinessTime, report.Period)
		return phrase.Errorf("suite %q is %w for %s: %w", report.Suite, ErrBlocked, when, x.unmeasurable)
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
