package dq

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

var (
	// ErrBlocked marks a run in which a strong rule failed, had no data, or could not be measured.
	ErrBlocked = phrase.Errorf("blocked")
	// ErrInvalid marks a suite or an option that fails validation. See [InvalidError].
	ErrInvalid = phrase.Errorf("invalid")
	// ErrUnavailable marks an outage: a source or the history could not be reached, or the connection was lost during
	// the run. It says nothing about the data, and it is returned even if every rule is weak. If a strong rule could
	// not be measured, the error also matches [ErrBlocked], so test for ErrUnavailable first.
	ErrUnavailable = cause.ErrUnavailable
	// ErrNotReady marks a suite of a batch that is still waiting for its data. See [Wait].
	ErrNotReady = phrase.Errorf("not ready")
	// ErrStopped is a cause for context.WithCancelCause that says that a run is stopped on purpose, as for a deploy.
	// The rules that it interrupts are still errors, but they have the reason stopped, and package notify sends
	// nothing about them. A scheduler uses it when it shuts down.
	ErrStopped = phrase.Errorf("stopped")
)

// blocked returns the error of a blocked run, which names the first few rules that block it.
func (r *Report) blocked() error {
	if r.Status != StatusBlocked {
		return nil
	}
	const shown = 3
	var reasons []phrase.Text
	var errs []error
	blocking := slices.DeleteFunc(r.WorstFirst(), func(r Result) bool { return !r.blocks() })
	for _, run := range alike(blocking) {
		reasons = append(reasons, phrase.New("%s: %s", subject(run), run[0].message()).Map(display.Message))
		errs = append(errs, run[0].Err)
	}
	if len(reasons) > shown {
		reasons = append(reasons[:shown], phrase.Word("and more"))
	}
	when := display.Period(r.BusinessTime, r.Period)
	err := phrase.Errorf("suite %q is %w for %s: %s", r.Suite, ErrBlocked, when, phrase.Sentences(reasons...))
	if underlying := errors.Join(errs...); underlying != nil {
		return causedBy{err, underlying}
	}
	return err
}

// outage returns the error of the first rule that could not be measured because of an outage.
func (r *Report) outage() error {
	for _, result := range r.Results {
		if errors.Is(result.Err, ErrUnavailable) {
			return result.Err
		}
	}
	return nil
}

// causedBy is an error that also matches its cause, without repeating the text of the cause.
type causedBy struct {
	error
	cause error
}

func (e causedBy) Unwrap() []error { return []error{e.error, e.cause} }

func (s Suite) couldNotRun(err error) error {
	return phrase.Errorf("suite %q could not run: %w", s.name(), err)
}

func (s Suite) unchecked(outage error) error {
	return phrase.Errorf("suite %q could not be checked: %w", s.name(), outage)
}

func (s Suite) interrupted(ctx context.Context) error {
	return causedBy{phrase.Errorf("suite %q was interrupted: %w", s.name(), context.Cause(ctx)), ctx.Err()}
}
