// Package cause builds the causes of notes, and gives errors theirs.
package cause

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// ErrUnavailable marks a failure of a source or a store itself, for which no rule is to blame.
var ErrUnavailable = errors.New("unavailable")

// Details are the names and numbers of a cause, as anything that expect.ValueOf takes.
type Details map[string]any

// New makes a cause. details may be nil.
func New(code reason.Code, details Details) expect.Cause {
	c := expect.Cause{Reason: code}
	if len(details) > 0 {
		c.Details = make(map[string]expect.Value, len(details))
	}
	for name, detail := range details {
		c.Details[name] = expect.ValueOf(detail)
	}
	return c
}

type causedError struct {
	error
	cause expect.Cause
}

func (e *causedError) Unwrap() error { return e.error }

func (e *causedError) Is(target error) bool {
	return target == ErrUnavailable && e.cause.Reason == reason.Unavailable
}

// Mark gives an error a cause, and leaves its text as it is.
func Mark(c expect.Cause, err error) error { return &causedError{err, c} }

// Errorf is fmt.Errorf for an error that has a cause.
func Errorf(code reason.Code, details Details, format string, args ...any) error {
	return Mark(New(code, details), fmt.Errorf(format, args...))
}

// Outage marks an error as a failure of a source or a store, so that it matches ErrUnavailable.
func Outage(err error) error { return Mark(New(reason.Unavailable, nil), err) }

// Default gives an error a cause unless it has one.
func Default(code reason.Code, err error) error {
	if _, known := find(err); known || err == nil {
		return err
	}
	return Mark(New(code, nil), err)
}

// Of gives the cause of an error. One that has none comes from how the rule is written.
func Of(err error) expect.Cause {
	c, _ := find(err)
	return c
}

func find(err error) (c expect.Cause, known bool) {
	if caused, ok := errors.AsType[*causedError](err); ok {
		return caused.cause, true
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(reason.Timeout, nil), true
	case errors.Is(err, context.Canceled):
		return New(reason.Canceled, nil), true
	}
	return New(reason.Invalid, nil), false
}

// Ended gives the error of a context that has ended. It wraps the host's own cause of that.
func Ended(ctx context.Context) error { return Mark(Of(ctx.Err()), context.Cause(ctx)) }
