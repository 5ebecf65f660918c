// Package why is the interface between a run and package diagnose, which a program links only if it uses it.
package why

import (
	"context"
	"time"

	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/internal/phrase"
)

// ErrTimeout is the error of a diagnosis that has used up its time.
var ErrTimeout = phrase.Errorf("the diagnosis exceeded its timeout: %w", context.DeadlineExceeded)

// Method adds to the diagnosis of a result. Its type parameters are those types in package dq.
type Method[Result, Diagnosis any] interface {
	// Timeout is the time for the Rows of all results of one run.
	Timeout() time.Duration
	// Rows adds what the data shows.
	Rows(context.Context, Inquiry, Result, *Diagnosis) error
	// History adds what the earlier runs show.
	History(context.Context, Inquiry, *past.Timeline, *Diagnosis) error
}

// Inquiry is a rule that did not pass, in its run.
type Inquiry struct {
	Suite    *run.Suite
	Rule     *run.Rule
	Past     past.Past
	Deadline time.Time // no statement may start after it
	// Varies reports whether the rule would read other rows in another period.
	Varies func() bool
	// Earlier returns the suite in another period, without rules.
	Earlier func(start time.Time) (*run.Suite, error)
}
