package dq

import (
	"context"
	"sync"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Notifier is called after every run, whatever its status, and decides what to send.
// Package notify has the usual notifiers.
type Notifier interface {
	Notify(ctx context.Context, n Notification) error
}

// Notification is what a [Notifier] receives.
type Notification struct {
	Report  *Report       // shared by all notifiers, so do not change it
	History history.Store // the runner's history, which already contains the run; nil if the runner has none
	Batch   string        // the ID of the run's batch, if it has one and the notifier is a [BatchNotifier]
	renamesHolder
}

// renamesHolder gives package notify the former names of the suite and its rules. It holds a pointer, so that
// notifications can be compared with ==.
type renamesHolder = hidden.Field[*[]history.Rename]

// WithNotifier adds a notifier. By default there are none. It applies to runs.
//
// The notifiers are called concurrently. If one fails, panics or exceeds the delivery timeout, that is listed in
// the report's Problems. Trials and backfills call no notifier, unless you use [NotifyAlways].
func WithNotifier(n Notifier) Option {
	return option(func(s *settings) {
		if n != nil {
			s.notifiers = append(s.notifiers, n)
		}
	})
}

// NotifyAlways calls the notifiers for trial runs and backfills too. By default those send nothing. It applies to
// runs.
func NotifyAlways() Option { return option(func(s *settings) { s.notifyAlways = true }) }

func (s settings) isSilent() bool {
	return (s.trigger == TriggerTrial || s.backfill) && !s.notifyAlways
}

func (s settings) notify(ctx context.Context, j *journal, renames ...history.Rename) {
	if s.isSilent() {
		return
	}
	report := j.snapshot()
	errs := callAll(ctx, s, s.notifiers, func(ctx context.Context, to Notifier) error {
		n := Notification{Report: report, History: s.history, renamesHolder: hidden.Of(&renames)}
		if _, ok := to.(BatchNotifier); ok {
			n.Batch = s.batch
		}
		return to.Notify(ctx, n)
	})
	for _, err := range errs {
		j.problem(ctx, phrase.Word("notifying"), err)
	}
}

// callAll calls notifiers concurrently, and returns the error of each.
func callAll[N any](ctx context.Context, s settings, notifiers []N, call func(context.Context, N) error) []error {
	errs := make([]error, len(notifiers))
	var running sync.WaitGroup
	for i, notifier := range notifiers {
		running.Go(func() {
			errs[i] = s.deliver(ctx, func(ctx context.Context) error { return call(ctx, notifier) })
		})
	}
	running.Wait()
	return errs
}

// deliver calls the host's code under the delivery timeout, even if the run was cancelled.
func (s settings) deliver(ctx context.Context, f func(context.Context) error) error {
	return guard.Outlasting(ctx, s.deliveryTimeout, f)
}
