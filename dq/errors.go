package dq

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
)

var (
	// ErrBlocked marks a run in which a strong rule failed, had no data, or could not be measured.
	ErrBlocked = errors.New("blocked")
	// ErrInvalid marks a suite or an option that fails validation. See [InvalidError].
	ErrInvalid = errors.New("invalid")
	// ErrUnavailable marks an outage: a source or the history could not be reached, or the connection was lost during
	// the run. It says nothing about the data, and it is returned even if every rule is weak. If a strong rule could
	// not be measured, the error also matches [ErrBlocked], so test for ErrUnavailable first.
	ErrUnavailable = cause.ErrUnavailable
	// ErrNotReady marks a suite of a batch that is still waiting for its data. See [Wait].
	ErrNotReady = errors.New("not ready")
	// ErrStopped is a cause for context.WithCancelCause that says that a run is stopped on purpose, as for a deploy.
	// The rules that it interrupts are still errors, but they have the reason stopped, and package notify sends
	// nothing about them. A scheduler uses it when it shuts down.
	ErrStopped = errors.New("stopped")
)

// InvalidError lists everything that is wrong with a suite. It matches [ErrInvalid].
type InvalidError struct {
	Suite    string
	Mistakes []Mistake
}

// Mistake is one thing that is wrong with a suite.
type Mistake struct {
	Index   int    // the rule's index in [Suite.Rules], or -1 for the suite's own settings
	Rule    string // the rule's ID, if it has one
	Message string // the cause and the fix
	// Field is the setting to correct, by its key in a suite file, such as min or to.table. It is empty if the
	// mistake is not in one setting.
	Field string
}

// String returns the message. If the mistake is in a rule, the rule's ID or number comes first.
func (m Mistake) String() string {
	switch {
	case m.Rule != "":
		return "rule " + m.Rule + ": " + m.Message
	case m.Index != ofSuite:
		return fmt.Sprintf("rule number %d: %s", m.Index+1, m.Message)
	}
	return m.Message
}

// Error lists the mistakes, one on each line.
func (e *InvalidError) Error() string {
	separator := "\n  "
	if len(e.Mistakes) == 1 {
		separator = " "
	}
	var text strings.Builder
	fmt.Fprintf(&text, "suite %q is invalid:", e.Suite)
	for _, m := range e.Mistakes {
		text.WriteString(separator + display.Line(m.String()))
	}
	return text.String()
}

// Unwrap returns [ErrInvalid].
func (e *InvalidError) Unwrap() error { return ErrInvalid }

const ofSuite = -1

func mistakeOf(index int, rule string, err error) Mistake {
	return Mistake{Index: index, Rule: rule, Message: err.Error(), Field: cause.FieldOf(err)}
}

type mistakes []Mistake

// add appends a mistake for each of the errors that err joins.
func (ms *mistakes) add(index int, rule string, err error) {
	for _, one := range cause.Split(err) {
		m := mistakeOf(index, rule, one)
		if !ms.endsWith(m) {
			*ms = append(*ms, m)
		}
	}
}

// endsWith reports whether the last mistake has the same text as m, as when two fields name one unknown parameter.
func (ms mistakes) endsWith(m Mistake) bool {
	if len(ms) == 0 {
		return false
	}
	last := ms[len(ms)-1]
	return last.Index == m.Index && last.Rule == m.Rule && last.Message == m.Message
}

func (s Suite) invalid(found mistakes) error {
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b Mistake) int { return a.Index - b.Index })
	return &InvalidError{Suite: s.name(), Mistakes: found}
}

// blocked returns the error of a blocked run, which names the first few rules that block it.
func (r *Report) blocked() error {
	if r.Status != StatusBlocked {
		return nil
	}
	const shown = 3
	var reasons []string
	var errs []error
	blocking := slices.DeleteFunc(r.WorstFirst(), func(r Result) bool { return !r.blocks() })
	for _, run := range alike(blocking) {
		reasons = append(reasons, display.Line(subject(run)+": "+display.Message(run[0].Message)))
		errs = append(errs, run[0].Err)
	}
	if len(reasons) > shown {
		reasons = append(reasons[:shown], "and more")
	}
	when := display.Period(r.BusinessTime, r.Period)
	err := fmt.Errorf("suite %q is %w for %s: %s", r.Suite, ErrBlocked, when, strings.Join(reasons, "; "))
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

func (s Suite) invalidSetting(message string) error {
	return s.invalid(mistakes{{Index: ofSuite, Message: message}})
}

func (s Suite) couldNotRun(err error) error {
	return fmt.Errorf("suite %q could not run: %w", s.name(), err)
}

func (s Suite) unchecked(outage error) error {
	return fmt.Errorf("suite %q could not be checked: %w", s.name(), outage)
}

func (s Suite) interrupted(ctx context.Context) error {
	return causedBy{fmt.Errorf("suite %q was interrupted: %w", s.name(), context.Cause(ctx)), ctx.Err()}
}
