package schedule

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/phrase"
)

// shortestPoll keeps a runner whose clock is behind from looking without a pause.
const shortestPoll = 100 * time.Millisecond

var errPanic = phrase.Errorf("it panicked")

// start begins an attempt in a slot. The caller must hold the lock.
func (s *Scheduler) start(ctx context.Context, r *run, at time.Time) {
	j := r.job
	r.queue = j.Queue
	s.free[r.queue]--
	if !r.isPoll {
		r.Attempt++
	}
	if r.definition == nil {
		r.definition = new(j.Job)
		r.started = at
		r.expires = time.Time{}
	}
	ctx, r.cancel = context.WithCancelCause(ctx)
	j.running = r
	s.record(r, StatusRunning, nil)
	definition, run := r.definition, r.Run
	s.busy.Go(func() {
		err := phrase.Errorf("%w, or ended its goroutine", errPanic)
		defer func() {
			if p := recover(); p != nil {
				err = phrase.Errorf("%w: %v\n%s", errPanic, p, debug.Stack())
			}
			s.finish(ctx, r, err)
		}()
		err = definition.attempt(ctx, run)
	})
}

func (j *Job) attempt(ctx context.Context, run Run) error {
	if j.Timeout <= 0 {
		return j.Work(ctx, run)
	}
	limit := phrase.Errorf("the job exceeded its timeout of %s: %w",
		phrase.Duration(j.Timeout.String()), context.DeadlineExceeded)
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, limit)
	defer cancel()
	err := j.Work(ctx, run)
	if err != nil && errors.Is(context.Cause(ctx), limit) && !errors.Is(err, limit) {
		return phrase.Errorf("%w: %w", limit, err)
	}
	return err
}

// finish frees an attempt's slot, and either ends its run or queues it for a retry or another look at its data.
func (s *Scheduler) finish(ctx context.Context, r *run, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.wakeUp()
	j := r.job
	stopped := context.Cause(ctx)
	r.cancel(nil)
	s.free[r.queue]++
	j.running = nil
	r.err = err
	retry := r.Attempt <= r.definition.Retries && isRetryable(err)
	lookAt := r.found.waitUntil()
	awaitsData := !lookAt.IsZero() && !errors.Is(err, errPanic)
	switch {
	case err == nil && !awaitsData:
		s.end(r, StatusSucceeded, nil)
	case stopped != nil:
		s.end(r, StatusCancelled, stopped)
	case (retry || awaitsData) && s.ended:
		s.end(r, StatusCancelled, errEnded)
	case (retry || awaitsData) && s.isStandby:
		s.end(r, StatusCancelled, errLeaseLost)
	case retry && (!j.paused || r.Manual || r.Backfill):
		r.isPoll = false
		r.retryAt = now().Add(cmp.Or(r.definition.RetryPause, time.Minute))
		s.wait(r)
	case awaitsData && j.paused:
		s.end(r, StatusCancelled, errPaused)
	case awaitsData:
		r.isPoll = true
		r.retryAt = slices.MaxFunc([]time.Time{lookAt, now().Add(shortestPoll)}, time.Time.Compare)
		s.wait(r)
		if !r.hasWaited { // A restart must know of it.
			r.hasWaited = true
			s.busy.Go(func() { s.saveOrWarn(j) })
		}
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
	o.found, o.resumes, o.isPoll = nil, false, false
	if status != StatusSucceeded {
		planned := r.Planned.Format("2006-01-02 15:04 MST")
		o.Err = phrase.Errorf("job %q, planned for %s: %w", r.Job, planned, errors.Join(why, r.err))
		o.Err = r.found.translate(o.Err)
	}
	s.record(r, status, o.Err)
	settles := !r.Manual && !r.Backfill && !errors.Is(why, dq.ErrStopped)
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
			s.settle(r, status)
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
