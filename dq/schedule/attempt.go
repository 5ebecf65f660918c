package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/assay/assay/dq"
)

var errPanic = errors.New("it panicked")

// start begins an attempt in a slot. The caller must hold the lock.
func (s *Scheduler) start(ctx context.Context, r *run, at time.Time) {
	j := r.job
	s.free[j.Queue]--
	r.Attempt++
	if r.Attempt == 1 {
		r.started = at
		r.expires = time.Time{}
	}
	ctx, r.cancel = context.WithCancelCause(ctx)
	j.running = r
	s.busy.Go(func() {
		err := fmt.Errorf("%w, or ended its goroutine", errPanic)
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("%w: %v\n%s", errPanic, p, debug.Stack())
			}
			s.finish(ctx, r, err)
		}()
		err = j.attempt(ctx, r.Run)
	})
}

func (j *job) attempt(ctx context.Context, run Run) error {
	if j.Timeout <= 0 {
		return j.Work(ctx, run)
	}
	limit := fmt.Errorf("the job exceeded its timeout of %s: %w", j.Timeout, context.DeadlineExceeded)
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, limit)
	defer cancel()
	err := j.Work(ctx, run)
	if err != nil && errors.Is(context.Cause(ctx), limit) && !errors.Is(err, limit) {
		return fmt.Errorf("%w: %w", limit, err)
	}
	return err
}

// finish frees an attempt's slot, and either ends its run or queues it for a retry.
func (s *Scheduler) finish(ctx context.Context, r *run, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.wakeUp()
	j := r.job
	stopped := context.Cause(ctx)
	r.cancel(nil)
	s.free[j.Queue]++
	j.running = nil
	r.err = err
	retry := r.Attempt <= j.Retries && isRetryable(err)
	switch {
	case err == nil:
		s.end(r, StatusSucceeded, nil)
	case stopped != nil:
		s.end(r, StatusCancelled, stopped)
	case retry && s.ended:
		s.end(r, StatusCancelled, errEnded)
	case retry && (!j.paused || r.Manual):
		r.retryAt = now().Add(cmp.Or(j.RetryPause, time.Minute))
		j.waiting = slices.Insert(j.waiting, 0, r)
	default:
		s.end(r, StatusFailed, nil)
	}
	s.forgetIfRemoved(j)
}

func isRetryable(err error) bool {
	if decided, ok := errors.AsType[retryDecision](err); ok {
		return decided.retry
	}
	badData := errors.Is(err, dq.ErrBlocked) && !errors.Is(err, dq.ErrUnavailable)
	return !badData && !errors.Is(err, dq.ErrInvalid) && !errors.Is(err, errPanic)
}

// end calls OnOutcome, and only then counts the run as settled. A crash between the two steps
// therefore repeats an outcome, and never loses one. The caller must hold the lock.
func (s *Scheduler) end(r *run, status Status, why error) {
	o := Outcome{
		Run: r.Run, Status: status, Started: r.started, Finished: now(), Missed: r.missed, Batch: r.found.last(),
	}
	o.found = nil
	if status != StatusSucceeded {
		planned := r.Planned.Format("2006-01-02 15:04 MST")
		o.Err = fmt.Errorf("job %q, planned for %s: %w", r.Job, planned, errors.Join(why, r.err))
	}
	settles := !r.Manual && !errors.Is(why, errEnded) && !errors.Is(why, errRemoved)
	earlier := s.lastReported
	reported := make(chan struct{})
	s.lastReported = reported
	s.busy.Go(func() {
		<-earlier
		s.report(o, reported)
		if r.outcome != nil {
			r.outcome <- o
		}
		if settles {
			s.settle(r)
		}
	})
}

func (s *Scheduler) report(o Outcome, reported chan struct{}) {
	defer close(reported)
	defer func() {
		if p := recover(); p != nil {
			s.config.Logger.Error("OnOutcome panicked",
				"job", o.Job, "status", string(o.Status), "error", o.Err, "panic", p)
		}
	}()
	s.config.OnOutcome(o)
}
