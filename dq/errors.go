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
	// ErrInvalid marks a suite or an option that is wrong on its face. See [InvalidError].
	ErrInvalid = errors.New("invalid")
	// ErrUnavailable marks an outage: a source or the history could not be reached, or was lost during the
	// run. It says nothing about the data, and it is returned even if every rule is weak. If a strong rule
	// was left unmeasured, the error matches [ErrBlocked] too, so test for ErrUnavailable first.
	ErrUnavailable = cause.ErrUnavailable
)

// InvalidError lists everything that is wrong with a suite. It matches [ErrInvalid].
type InvalidError struct {
	Suite    string
	Mistakes []Mistake
}

// Mistake is one thing that is wrong with a suite.
type Mistake struct {
	Index   int    // of the rule in [Suite.Rules], or -1 for the suite's own settings
	Rule    string // the rule's ID, if it has one
	Message string // the cause and the fix
	// Field is the setting to correct, by its key in a suite file, such as min or to.table. It is empty if the
	// mistake is not in one setting.
	Field string
}

// String gives the message, after the rule that it is about.
func (m Mistake) String() string {
	switch {
	case m.Rule != "":
		return "rule " + m.Rule + ": " + m.Message
	case m.Index != ofSuite:
		return fmt.Sprintf("rule number %d: %s", m.Index+1, m.Message)
	}
	return m.Message
}

// Error gives each mistake on a line of its own.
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

// Unwrap gives [ErrInvalid].
func (e *InvalidError) Unwrap() error { return ErrInvalid }

const ofSuite = -1

func mistakeOf(index int, rule string, err error) Mistake {
	return Mistake{Index: index, Rule: rule, Message: err.Error(), Field: cause.FieldOf(err)}
}

type mistakes []Mistake

// add notes each of the errors that err joins.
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

// blocked gives the error of a blocked run, which names the first few rules to blame.
func (r *Report) blocked() error {
	if r.Status != StatusBlocked {
		return nil
	}
	const shown = 3
	var reasons []string
	var errs []error
	for _, run := range alike(slices.DeleteFunc(r.WorstFirst(), func(r Result) bool { return !r.blocks() })) {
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

// outage gives the error of the first rule that an outage kept from being measured.
func (r *Report) outage() error {
	for _, result := range r.Results {
		if errors.Is(result.Err, ErrUnavailable) {
			return result.Err
		}
	}
	return nil
}

// causedBy is an error that also matches a cause which its text already tells of.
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
