// Package guard calls the application's code, which may panic, be slow, or ignore its context.
package guard

import (
	"context"
	"time"

	"github.com/assay/assay/internal/phrase"
)

const (
	// afterCancel is how long each call of Outlasting may still take once its run has been cancelled.
	afterCancel = 2 * time.Second
	// toReturn is how long the application's code has to return after its context has ended.
	toReturn = 250 * time.Millisecond
)

// Safely calls f, and turns its panic into an error.
func Safely(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = phrase.Errorf("it panicked: %v", p)
		}
	}()
	return f()
}

// Bounded calls f under the delivery timeout. If f ignores its context, Bounded stops waiting for it.
func Bounded(ctx context.Context, timeout time.Duration, f func(context.Context) error) error {
	late := phrase.Errorf("it exceeded the delivery timeout of %s", phrase.Duration(timeout.String()))
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, late)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- Safely(func() error { return f(ctx) }) }()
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

// Outlasting is like Bounded, for a call that should be made even if the run was cancelled.
func Outlasting(parent context.Context, timeout time.Duration, f func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	defer cancel(nil)
	stop := context.AfterFunc(parent, func() {
		select {
		case <-time.After(afterCancel):
			cancel(context.Cause(parent))
		case <-ctx.Done():
		}
	})
	defer stop()
	return Bounded(ctx, timeout, f)
}
