package dq

import (
	"context"
	"slices"
)

// Runner runs suites. It is immutable, and safe for concurrent use.
type Runner struct {
	base              settings
	translatorsHolder //nolint:unused // Package hidden reads it.
}

// NewRunner returns a runner whose suites read from source, unless they name another source.
// A mistake in the options is reported when the runner is used.
func NewRunner(source Source, options ...Option) *Runner {
	return &Runner{base: defaults().with(slices.Concat([]Option{WithSource("", source)}, options))}
}

// With returns a copy of the runner that has more options.
func (r *Runner) With(options ...Option) *Runner { return &Runner{base: r.settings(options)} }

func (r *Runner) settings(options []Option) settings {
	if r == nil || r.base.clock == nil {
		r = NewRunner(Source{})
	}
	return r.base.with(options)
}

// Run checks one period of a suite, records the run in the history, and calls the notifiers.
//
// The error is nil only if every strong rule passed. It matches [ErrBlocked] if one did not pass,
// [ErrUnavailable] after an outage, [ErrInvalid] if the suite fails validation, and ctx.Err() if the
// run was interrupted. It also wraps the errors of the strong rules that could not be measured.
// The report is nil only if the run never started.
func (r *Runner) Run(ctx context.Context, suite Suite, options ...Option) (_ *Report, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	p, err := prepare(suite, s)
	if err != nil {
		return nil, err
	}
	x := &execution{prepared: p}
	return x.runAlone(ctx)
}
