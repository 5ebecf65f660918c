// Package cause builds the causes of notes, and attaches causes to errors.
package cause

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// ErrUnavailable marks a failure of a source or a store itself, and not of a rule.
var ErrUnavailable = errors.New("unavailable")

// Details holds the names and numbers of a cause. A value can be anything that expect.ValueOf accepts.
type Details map[string]any

// New returns a cause. The details may be nil.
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

// Mark attaches a cause to an error. It does not change the error's text.
func Mark(c expect.Cause, err error) error { return &causedError{err, c} }

// Errorf is fmt.Errorf for an error that has a cause.
func Errorf(code reason.Code, details Details, format string, args ...any) error {
	return Mark(New(code, details), fmt.Errorf(format, args...))
}

// Outage marks an error as a failure of a source or a store, so that it matches ErrUnavailable.
func Outage(err error) error { return Mark(New(reason.Unavailable, nil), err) }

// Default attaches a cause to an error that has none.
func Default(code reason.Code, err error) error {
	if _, known := find(err); known || err == nil {
		return err
	}
	return Mark(New(code, nil), err)
}

// Of returns the cause of an error. An error without a cause is treated as a mistake in the rule.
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

// Ended returns the error of a context that has ended. It wraps context.Cause(ctx).
func Ended(ctx context.Context) error { return Mark(Of(ctx.Err()), context.Cause(ctx)) }
