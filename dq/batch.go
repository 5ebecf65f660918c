package dq

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Batch is the outcome of [Runner.RunAll].
type Batch struct {
	ID       string
	Status   Status    // blocked if any suite has an error; otherwise the worst status of the reports
	Suites   []Suite   // those that were given, with one for each table in place of a suite that has Matching
	Reports  []*Report // one for each of the Suites, in the same order; see [NotStarted]
	Errors   []error   // for each suite, the error that [Runner.Run] would return
	Problems []string  // the failures of the notifiers that were called at the end of the batch
	// WaitUntil is when to make the next [Attempt], because some suites are still waiting for their data. It is zero
	// if none is.
	WaitUntil time.Time
}

// NotStarted is a result ID. If a suite in a batch cannot start, because it is invalid or the batch was cancelled,
// its report has a single result with this ID and the status error. The report is blocked. It is sent to the
// notifiers, but it is not recorded. A suite that is waiting for its data has such a report too, which is not sent.
const NotStarted = "(not started)"

// BatchNotifier is a [Notifier] that is also called when a batch has ended, for example to send a digest.
type BatchNotifier interface {
	Notifier
	NotifyBatch(ctx context.Context, n BatchNotification) error
}

// BatchNotification is what a [BatchNotifier] receives after it has been called for every run of the batch. With an
// [Attempt], the batch has only the suites that it was called for.
type BatchNotification struct {
	Batch   *Batch        // shared by all notifiers, so do not change it
	History history.Store // the runner's history; nil if it has none
}

// RunAll runs the suites concurrently. They share the limit of [WithConcurrency], and a suite that fails stops only
// those that depend on it; see [Suite.DependsOn].
//
// The error joins the errors of all the suites, so it is nil only if every suite passed or warned. The batch is nil
// only if there are no suites, or the delivery timeout is not above zero.
//
// A suite with Matching runs for each table of [Runner.MatchTables], except those whose history another suite of the
// batch has. That is an error. A pattern with an error stays in the batch, after its tables, as a suite of its own.
//
// With [WithLoad], the suites run one after another in the load's transaction. It is published only if all pass.
func (r *Runner) RunAll(ctx context.Context, suites []Suite, options ...Option) (_ *Batch, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	switch {
	case len(suites) == 0:
		return nil, phrase.Errorf("the batch is %w: it has no suites, so it could never fail", ErrInvalid)
	case s.deliveryTimeout <= 0: // No notifier could be called to report this mistake.
		return nil, phrase.Errorf("the batch is %w: %w", ErrInvalid, s.check())
	case !s.when.given: // Otherwise a batch that runs past midnight would check two different days.
		s.when = Before(s.clock().In(time.Local))
	}
	b := &Batch{ID: cmp.Or(s.attempt.ID, rand.Text())}
	s.batch = b.ID
	s.slots = semaphore.NewWeighted(int64(max(s.concurrency, 1)))
	s.backfill = s.attempt.Backfill
	run := newBatchRun(ctx, b, suites, s)
	if s.load != nil {
		b.checkLoad(ctx, b.Suites, s)
	} else {
		run.inOrder(ctx)
	}
	b.conclude()
	for i := range b.Errors {
		s.translateIn(&b.Errors[i])
	}
	if ran := run.whatRan(); len(ran.Reports) > 0 {
		b.Problems = append(b.Problems, s.endBatch(ctx, ran)...)
	}
	return b, errors.Join(b.Errors...)
}

// conclude sets the status.
func (b *Batch) conclude() {
	b.Status = StatusDisabled
	for i, report := range b.Reports {
		if b.Errors[i] != nil {
			b.Status = StatusBlocked
		} else if report.Status.rank() < b.Status.rank() {
			b.Status = report.Status
		}
	}
}

// checkLoad runs suites that share a load. If one of them cannot start, none does.
func (b *Batch) checkLoad(ctx context.Context, suites []Suite, s settings) {
	var g group
	err := errors.Join(b.Errors...)
	if err == nil {
		g, err = prepareGroup(ctx, suites, s)
	}
	if err == nil {
		g.run(ctx)
	}
	for i, suite := range suites {
		b.Errors[i] = err
		if err == nil {
			b.Reports[i], b.Errors[i] = g[i].report, g[i].err
		}
		if b.Reports[i] == nil {
			b.Reports[i] = s.reportNotStarted(ctx, suite, b.Errors[i])
		}
	}
}

func prepareGroup(ctx context.Context, suites []Suite, s settings) (g group, err error) {
	if ctx.Err() != nil {
		return nil, suites[0].interrupted(ctx)
	}
	for i, suite := range suites {
		s.isLaterOnTable = suite.Table != "" &&
			slices.ContainsFunc(suites[:i], func(earlier Suite) bool { return earlier.Table == suite.Table })
		p, err := prepare(suite, s)
		if err != nil {
			return nil, err
		}
		g = append(g, &execution{prepared: p})
	}
	for _, x := range g {
		if err := x.extend(ctx, g); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// endBatch calls the notifiers that want to know when a batch has ended, and returns their problems.
func (s settings) endBatch(ctx context.Context, b Batch) (problems []string) {
	if s.isSilent() {
		return nil
	}
	var notifiers []BatchNotifier
	for _, n := range s.notifiers {
		if ofBatches, ok := n.(BatchNotifier); ok {
			notifiers = append(notifiers, ofBatches)
		}
	}
	call := func(ctx context.Context, to BatchNotifier) error {
		return to.NotifyBatch(ctx, BatchNotification{Batch: &b, History: s.history})
	}
	for _, err := range callAll(ctx, s, notifiers, call) {
		if err != nil {
			problem := phrase.New("%s: %s", phrase.Word("notifying"), err)
			problems = append(problems, problem.In(s.language.tag()))
			s.logger.WarnContext(ctx, problem.String(), "batch", b.ID)
		}
	}
	return problems
}

// reportNotStarted calls the notifiers for a suite that could not start, and returns its report.
func (s settings) reportNotStarted(ctx context.Context, suite Suite, err error, holdsUp ...string) *Report {
	j := s.newJournal(suite.name())
	j.report = notStarted(suite, s, err)
	j.report.HoldsUp = holdsUp
	j.report.Results[0].markIfStopped(ctx)
	s.notify(ctx, j)
	return j.snapshot()
}

// notStarted returns the report of a run that could not start, with as much as is known about its period.
func notStarted(suite Suite, s settings, err error) *Report {
	checker := suite.checker(s.limits)
	_, key, _ := bindSuite(suite, s, checker) // If it fails, err says why.
	result := Result{ID: NotStarted, Strength: rules.Strong, Verdict: verdictOf(verdict.OfError(err)), Err: err}
	hidden.Set(&result, phrase.Book(nil).With(phrase.Of(err)))
	expanded, _ := suite.expand(checker)
	for _, e := range expanded { // A notifier that filters by a rule's tag must learn that the rule did not run.
		result.Tags = append(result.Tags, e.Tags...)
	}
	result.Tags = lists.Distinct(result.Tags)
	report := s.newReport(suite, key)
	report.Table = suite.Table
	report.Started = s.clock()
	report.conclude([]Result{result.fromEnglish(s.language)}, report.Started)
	if start, _, err := s.when.start(suite, report.Started); err == nil {
		report.BusinessTime = start
	}
	return report
}

// String returns a summary line, and then the report of each suite that did not pass or has problems.
func (b *Batch) String() string {
	if b == nil {
		return "no batch: the suites did not run"
	}
	var l phrase.Language
	counts := map[Status]int{}
	var details strings.Builder
	for i, r := range b.Reports {
		l = r.Language.tag()
		if i < len(b.Errors) && b.Errors[i] != nil { // An outage blocks a suite even if its rules are weak.
			counts[StatusBlocked]++
		} else {
			counts[r.Status]++
		}
		if r.Status.rank() < StatusPassed.rank() || len(r.Problems) > 0 {
			details.WriteString("\n\n" + r.String())
		}
	}
	for _, problem := range b.Problems {
		details.WriteString("\n" + l.Sprintf("problem: %s", display.Line(problem)))
	}
	return display.Batch(b.Status, counts).In(l) + details.String()
}
