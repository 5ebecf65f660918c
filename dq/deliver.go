package dq

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/assay/assay/history"
)

// Notifier is told of every finished run, whatever its status, and decides what to send.
// Package notify has the usual ones.
type Notifier interface {
	Notify(ctx context.Context, n Notification) error
}

// Notification is what a [Notifier] is told.
type Notification struct {
	Report  *Report       // shared by all notifiers, so not to be changed
	History history.Store // the runner's, which already holds the run; nil if it has none
	Batch   string        // the ID of the run's batch, if it has one and the notifier is a [BatchNotifier]
}

// WithNotifier adds a notifier. They are called side by side, and one that fails, panics or passes
// the delivery timeout is listed among the report's problems.
func WithNotifier(n Notifier) Option {
	return option(func(s *settings) {
		if n != nil {
			s.notifiers = append(s.notifiers, n)
		}
	})
}

// NotifyAlways tells the notifiers of trial runs and backfills too, which are otherwise silent.
func NotifyAlways() Option { return option(func(s *settings) { s.notifyAlways = true }) }

// deliver records the run, stores its failing rows, and tells the notifiers.
func (x *execution) deliver(ctx context.Context, stores []func(context.Context) error) {
	if x.history != nil {
		record := x.record()
		if x.unsaved == nil {
			x.unsaved = x.outlasting(ctx, func(ctx context.Context) error { return x.history.Save(ctx, record) })
		}
		x.problem(ctx, "recording the run", x.unsaved)
		if x.unsaved == nil {
			x.problem(ctx, "recording the suite's time zone", x.outlasting(ctx, x.recordZone))
		}
	}
	for _, store := range stores {
		x.problem(ctx, "storing failing rows", x.outlasting(ctx, store))
	}
	x.notify(ctx)
}

func (x *execution) notify(ctx context.Context) {
	if (x.trigger == TriggerTrial || x.backfill) && !x.notifyAlways {
		return
	}
	n := Notification{Report: x.snapshot(), History: x.history}
	for _, err := range tellAll(ctx, x.settings, x.notifiers, func(ctx context.Context, to Notifier) error { return to.Notify(ctx, n) }) {
		x.problem(ctx, "notifying", err)
	}
}

// tellAll calls notifiers side by side, and gives the error of each.
func tellAll[N any](ctx context.Context, s settings, notifiers []N, tell func(context.Context, N) error) []error {
	errs := make([]error, len(notifiers))
	var running sync.WaitGroup
	for i, notifier := range notifiers {
		running.Go(func() {
			errs[i] = s.outlasting(ctx, func(ctx context.Context) error { return tell(ctx, notifier) })
		})
	}
	running.Wait()
	return errs
}

const (
	// afterCancel is how long a cancelled run may still take over each of its deliveries.
	afterCancel = 2 * time.Second
	// toReturn is how long the host's code gets to return once its context has ended.
	toReturn = 250 * time.Millisecond
)

// outlasting is bounded for a call that should be made even if the run was cancelled.
func (s settings) outlasting(parent context.Context, f func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	defer cancel(nil)
	defer context.AfterFunc(parent, func() {
		select {
		case <-time.After(afterCancel):
			cancel(context.Cause(parent))
		case <-ctx.Done():
		}
	})()
	return s.bounded(ctx, f)
}

// bounded calls the host's code under the delivery timeout, and walks away if it ignores its context.
func (s settings) bounded(ctx context.Context, f func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.deliveryTimeout, fmt.Errorf("it passed the delivery timeout of %s", s.deliveryTimeout))
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- safely(func() error { return f(ctx) }) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(toReturn):
		return context.Cause(ctx)
	}
}
