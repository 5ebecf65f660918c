// Package cause builds the causes of notes, and attaches causes to errors.
package cause

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// ErrUnavailable marks a failure of a source or a store itself, and not of a rule.
var ErrUnavailable = phrase.Errorf("unavailable")

// Details holds the names and numbers of a cause. A value can be a phrase.Text, or anything that
// expect.ValueOf accepts.
type Details map[string]any

// New returns a cause. The details may be nil.
func New(code reason.Code, details Details) expect.Cause {
	c := expect.Cause{Reason: code}
	if len(details) > 0 {
		c.Details = make(map[string]expect.Value, len(details))
	}
	for _, name := range slices.Sorted(maps.Keys(details)) {
		detail := details[name]
		if text, ok := detail.(phrase.Text); ok {
			hidden.Set(&c, hidden.Get(c).With(text))
			detail = text.String()
		}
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
func Errorf(code reason.Code, details Details, format phrase.Format, args ...any) error {
	return Mark(New(code, details), phrase.Errorf(format, args...))
}

// Outage marks an error as a failure of a source or a store, so that it matches ErrUnavailable.
func Outage(err error) error { return Mark(New(reason.Unavailable, nil), err) }

// pinger is a pool or a connection.
type pinger interface{ PingContext(context.Context) error }

// OutageIfDown marks an error of db as an outage if db is down. It returns nil for nil.
func OutageIfDown(ctx context.Context, db pinger, err error) error {
	if err != nil && IsDown(ctx, db) {
		return Outage(err)
	}
	return err
}

// IsDown reports whether db no longer reaches its database. It reports false if ctx has ended, because that is the
// likelier cause of a failure.
func IsDown(ctx context.Context, db pinger) bool {
	const patience = 10 * time.Second
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return ctx.Err() == nil && db.PingContext(limited) != nil && ctx.Err() == nil
}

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

// Text returns the text of a note.
func Text(c expect.Cause) phrase.Text { return phrase.Note(c.Reason, Detail(c)) }

// Detail gives the details of a cause for people.
func Detail(c expect.Cause) phrase.Details {
	return func(name string) phrase.Text {
		v := c.Details[name]
		switch v.Type() {
		case expect.TypeNull:
			return phrase.Text{}
		case expect.TypeDuration:
			return phrase.Duration(v.String())
		}
		return hidden.Get(c).Find(v.String(), phrase.English)
	}
}
