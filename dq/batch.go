package dq

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

// Batch is what a run of many suites found.
type Batch struct {
	ID       string
	Status   Status    // blocked if any suite has an error, else the worst of the reports'
	Reports  []*Report // one for each suite, in their order; see [NotStarted]
	Errors   []error   // what [Runner.Run] would return with each
	Problems []string  // of the notifiers that were told of the batch's end
}

// NotStarted is the ID of the only result of a suite in a batch that could not start, because it is
// invalid or the batch was cancelled. Its status is error and its report is blocked. Notifiers are
// told of that report, but it is not recorded.
const NotStarted = "(not started)"

// BatchNotifier is a [Notifier] that is also told when a batch has ended, as a digest must be.
type BatchNotifier interface {
	Notifier
	NotifyBatch(ctx context.Context, n BatchNotification) error
}

// BatchNotification is what a [BatchNotifier] is told once it has been told of all of the batch's runs.
type BatchNotification struct {
	Batch   *Batch        // shared by all notifiers, so not to be changed
	History history.Store // the runner's; nil if it has none
}

// RunAll runs the suites side by side, sharing the limit of [WithConcurrency] among them.
// No suite stops another. The error joins all of theirs, so it is nil only if every one passed or
// warned. The batch is nil only if there are no suites, or an option rules out any batch.
func (r *Runner) RunAll(ctx context.Context, suites []Suite, options ...Option) (*Batch, error) {
	s := r.settings(options)
	switch {
	case len(suites) == 0:
		return nil, fmt.Errorf("the batch is %w: it has no suites, so it could never fail", ErrInvalid)
	case s.load != nil:
		return nil, fmt.Errorf("the batch is %w: a load is checked by one suite", ErrInvalid)
	case s.deliveryTimeout <= 0: // no notifier could be told of it
		return nil, fmt.Errorf("the batch is %w: %w", ErrInvalid, s.check())
	case !s.when.given: // or a batch that passes midnight would check two days
		s.when = Before(s.clock().In(time.Local))
	}
	b := &Batch{ID: rand.Text(), Status: StatusPassed, Reports: make([]*Report, len(suites)), Errors: make([]error, len(suites))}
	digests := s.joinBatch(b.ID)
	s.slots = semaphore.NewWeighted(int64(max(s.concurrency, 1)))

	// A suite that waits its turn has not begun, so neither has its time limit.
	turns := make(chan struct{}, max(s.concurrency, 1))
	var running sync.WaitGroup
	for i, suite := range suites {
		turns <- struct{}{}
		running.Go(func() {
			next := endOfTurn(sync.OnceFunc(func() { <-turns }))
			defer next()
			b.Reports[i], b.Errors[i] = runInBatch(ctx, suite, s.with([]Option{WithNotifier(next)}))
		})
	}
	running.Wait()

	for i, report := range b.Reports {
		if b.Errors[i] != nil {
			b.Status = StatusBlocked
		} else if report.Status.rank() < b.Status.rank() {
			b.Status = report.Status
		}
	}
	b.Problems = s.endBatch(ctx, digests, *b)
	return b, errors.Join(b.Errors...)
}

// endOfTurn lets the next suite start as soon as the notifiers are called, however slow they are.
type endOfTurn func()

func (f endOfTurn) Notify(context.Context, Notification) error {
	f()
	return nil
}

// inBatch tells a notifier which batch a run belongs to.
type inBatch struct {
	BatchNotifier
	id string
}

func (b inBatch) Notify(ctx context.Context, n Notification) error {
	n.Batch = b.id
	return b.BatchNotifier.Notify(ctx, n)
}

// joinBatch gives the notifiers that must be told of the batch's end.
func (s *settings) joinBatch(id string) (digests []BatchNotifier) {
	s.notifiers = slices.Clone(s.notifiers)
	for i, n := range s.notifiers {
		if digest, ok := n.(BatchNotifier); ok {
			s.notifiers[i], digests = inBatch{digest, id}, append(digests, digest)
		}
	}
	return digests
}

func (s settings) endBatch(ctx context.Context, digests []BatchNotifier, b Batch) (problems []string) {
	if s.trigger == TriggerTrial && !s.notifyAlways {
		return nil
	}
	n := BatchNotification{Batch: &b, History: s.history}
	for _, err := range tellAll(ctx, s, digests, func(ctx context.Context, d BatchNotifier) error { return d.NotifyBatch(ctx, n) }) {
		if err != nil {
			problems = append(problems, "notifying: "+err.Error())
			s.logger.WarnContext(ctx, problems[len(problems)-1], "batch", b.ID)
		}
	}
	return problems
}

func runInBatch(ctx context.Context, suite Suite, s settings) (report *Report, err error) {
	x, err := prepare(suite, s)
	if err == nil {
		report, err = x.runSafely(ctx)
	}
	if report != nil {
		return report, err
	}
	x = notStarted(suite, s, err)
	x.notify(ctx)
	return x.snapshot(), err
}

// notStarted stands in for a run that never was, with as much as can be told of its period.
func notStarted(suite Suite, s settings, err error) *execution {
	x := &execution{settings: s, suite: suite}
	x.key = history.Key{Suite: suite.name(), Period: period.Daily.String()}
	if length, err := period.Parse(suite.Period); err == nil {
		x.key.Period = length.String()
	}
	_ = x.bindSuite(suite.checker(s.limits)) // if it fails, err says why
	result := Result{ID: NotStarted, Strength: rules.Strong, Verdict: errorVerdict(err), Err: err}
	expanded, _ := suite.expand(suite.checker(s.limits))
	for _, e := range expanded { // whoever follows one of the rules must hear that it did not run
		result.Tags = append(result.Tags, e.Tags...)
	}
	result.Tags = distinct(result.Tags)
	now := s.clock()
	x.report = &Report{
		ID: rand.Text(), Suite: x.key.Suite, Series: x.key.Series, Description: suite.Description, Owner: suite.Owner,
		Tags: slices.Clone(suite.Tags), Source: suite.Source, Table: suite.Table, Period: x.key.Period,
		Started: now, Finished: now, Trigger: s.trigger, Status: StatusBlocked, Results: []Result{result},
	}
	if start, _, err := s.when.start(suite, now); err == nil {
		x.report.BusinessTime = start
	}
	return x
}

// String gives a line for the whole batch, and then the report of each suite that did not pass.
func (b *Batch) String() string {
	if b == nil {
		return "no batch: the suites did not run"
	}
	counts := map[Status]int{}
	var details strings.Builder
	for _, r := range b.Reports {
		if counts[r.Status]++; r.Status != StatusPassed || len(r.Problems) > 0 {
			details.WriteString("\n\n" + r.String())
		}
	}
	for _, problem := range b.Problems {
		details.WriteString("\nproblem: " + display.Line(problem))
	}
	return fmt.Sprintf("%s: %s (%d blocked, %d warned, %d passed)%s", display.Count(len(b.Reports), "suite"),
		strings.ToUpper(string(b.Status)), counts[StatusBlocked], counts[StatusWarned], counts[StatusPassed], &details)
}
