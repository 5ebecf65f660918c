package dq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Runner runs suites. It is immutable, and safe for concurrent use.
type Runner struct{ base settings }

// NewRunner returns a runner whose suites read from source, unless they name another.
// A mistake in the options is reported when it is used.
func NewRunner(source Source, options ...Option) *Runner {
	return &Runner{defaults().with(slices.Concat([]Option{WithSource("", source)}, options))}
}

// With gives a runner that has more options.
func (r *Runner) With(options ...Option) *Runner { return &Runner{r.settings(options)} }

func (r *Runner) settings(options []Option) settings {
	if r == nil || r.base.clock == nil {
		r = NewRunner(Source{})
	}
	return r.base.with(options)
}

// Run checks one period of a suite, records it in the history and tells the notifiers.
//
// The error is nil only if every strong rule passed. It matches [ErrBlocked] if one did not,
// [ErrUnavailable] after an outage, [ErrInvalid] if the suite fails validation, and ctx.Err() if the
// run was cut short. It also wraps the errors of the strong rules that could not be measured.
// The report is nil only if the run never started.
func (r *Runner) Run(ctx context.Context, suite Suite, options ...Option) (*Report, error) {
	x, err := prepare(suite, r.settings(options))
	if err != nil {
		return nil, err
	}
	return x.run(ctx)
}

func (x *execution) run(ctx context.Context) (report *Report, err error) {
	if ctx.Err() != nil {
		return nil, x.cutShort(ctx)
	}
	x.unsaved = continueHistory(ctx, x) // saving under the wrong name would start a second history
	x.begin()
	ctx = x.observe(ctx, Event{Kind: EventRunStarted})
	defer func() { x.observe(ctx, Event{Kind: EventRunFinished, Report: report, Err: err}) }()

	x.readBaselines(ctx)
	if err := x.beginLoad(ctx); err != nil {
		return nil, err
	}
	err = x.check(ctx)
	stores := x.collectRows(ctx)
	if lost := x.lostTransaction(); lost != nil && !errors.Is(err, ErrUnavailable) && ctx.Err() == nil {
		err = errors.Join(err, x.unchecked(lost)) // It was lost while failing rows were read.
	}
	err = x.endLoad(ctx, err)
	if x.judged != nil {
		x.judged(x.snapshot(), err)
	}
	x.deliver(ctx, stores)
	return x.snapshot(), err
}

// check measures and judges every rule, and gives the run's error.
func (x *execution) check(ctx context.Context) error {
	if x.runTimeout > 0 {
		var cancel context.CancelFunc
		cause := fmt.Errorf("the run passed its time limit of %s: %w", x.runTimeout, context.DeadlineExceeded)
		ctx, cancel = context.WithTimeoutCause(ctx, x.runTimeout, cause)
		defer cancel()
	}
	unreadable := x.lower(ctx)
	unplaced := x.measure(ctx)
	unreadable = cmp.Or(unreadable, x.unreadValues(), unplaced)
	x.sampleRows(ctx)
	x.conclude()

	err, outage := x.report.blocked(), x.report.outage()
	foundBadData := slices.ContainsFunc(x.report.Results, func(r Result) bool { return r.blocks() && r.Err == nil })
	switch {
	case ctx.Err() != nil && slices.ContainsFunc(x.report.Results, func(r Result) bool { return r.Status == StatusError }):
		return errors.Join(x.cutShort(ctx), err)
	case outage != nil && (err == nil || foundBadData):
		return errors.Join(x.unchecked(outage), err)
	case outage != nil:
		return causedBy{x.unchecked(outage), err}
	case unreadable != nil && err == nil: // even if every rule is weak
		return fmt.Errorf("suite %q could not run: %w", x.suite.name(), unreadable)
	case unreadable != nil:
		return causedBy{err, unreadable}
	}
	return err
}

func (x *execution) unchecked(outage error) error {
	return fmt.Errorf("suite %q could not be checked: %w", x.suite.name(), outage)
}

func (x *execution) cutShort(ctx context.Context) error {
	return causedBy{fmt.Errorf("suite %q was cut short: %w", x.suite.name(), context.Cause(ctx)), ctx.Err()}
}
