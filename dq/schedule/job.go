package schedule

import (
	"context"
	"errors"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Job is work that runs on a timetable. Its runs execute one at a time, in the order in which they became due.
// Later runs overtake one that is waiting for data, and the runs of a backfill.
type Job struct {
	// Name identifies the job and its stored progress. It is required.
	Name string
	// When is the job's timetable.
	When Timetable
	// Work does one run, and must return soon after ctx ends. [Suites] returns the usual function.
	Work func(ctx context.Context, run Run) error

	// Queue names one of [Config.Queues]. If it is empty, the job uses the default queue.
	Queue string
	// Priority orders the runs in a queue. A higher priority starts first, and equal priorities start
	// in order of arrival.
	Priority int
	// MaxWait is how long a run may wait to start before it expires. If it is 0, there is no limit.
	MaxWait time.Duration
	// Overlap applies to a run that is due before the previous one has ended. The default is [OverlapWait].
	Overlap Overlap

	// Timeout limits each attempt. If it is 0, there is no limit.
	Timeout time.Duration
	// Retries is how many times a failed run is retried, from 0 to 5. A run is never retried after a
	// panic, dq.ErrInvalid or bad data.
	Retries int
	// RetryPause is the wait before a retry, during which the run uses no slot. If it is 0, the wait is one minute.
	RetryPause time.Duration

	// CatchUp is how many missed runs are run late after the scheduler was down, from 0 to 1,000.
	// The latest ones are chosen, and they never expire. A value above 0 requires [Config.History].
	CatchUp int
}

// Overlap says what happens to a run that is due before its job's previous run has ended.
type Overlap string

// The ways to handle an overlap.
const (
	OverlapWait Overlap = "wait" // the default; beyond 1,000 waiting runs, more are skipped
	OverlapSkip Overlap = "skip"
)

const (
	maxRetries = 5
	maxBacklog = 1000
)

func (j Job) check() error {
	errs := []error{nearest.OneOf(phrase.Word("the overlap"), j.Overlap, OverlapWait, OverlapSkip)}
	if j.Name == "" || j.Work == nil {
		errs = append(errs, phrase.Errorf("it needs both a Name and Work"))
	}
	if j.Retries < 0 || j.Retries > maxRetries {
		errs = append(errs, phrase.Errorf("retries must be from 0 to %d, not %d", maxRetries, j.Retries))
	}
	if j.CatchUp < 0 || j.CatchUp > maxBacklog {
		errs = append(errs,
			phrase.Errorf("the runs to catch up on must be from 0 to %d, not %d", maxBacklog, j.CatchUp))
	}
	if min(j.MaxWait, j.Timeout, j.RetryPause) < 0 {
		errs = append(errs, phrase.Errorf("MaxWait, Timeout and RetryPause cannot be negative"))
	}
	return errors.Join(errs...)
}

// Run is one execution of a job, including its retries.
type Run struct {
	Job      string
	Planned  time.Time // in the timetable's zone; choose the data to check from this, never from the clock
	Due      time.Time // Planned plus the timetable's delay
	Manual   bool      // the run was added by [Scheduler.RunNow]
	Backfill bool      // the run was added by [Scheduler.Backfill]
	Attempt  int       // starts at 1; 0 if the run has not started; looking for data again does not count

	found     *runResults
	waitsFrom time.Time // the deadline of a wait counts from here
	resumes   bool      // an earlier process may have done some of it
	isPoll    bool      // this call only looks for the data that the run is waiting for
}

// Status is how a run ended, or how far it has come.
type Status string

// The statuses. The work ran to its end only with the first two.
const (
	StatusSucceeded Status = "succeeded"
	StatusFailed    Status = "failed"    // it returned an error, panicked or exceeded its timeout
	StatusCancelled Status = "cancelled" // by Cancel, Pause or Remove, or because the scheduler ended
	StatusSkipped   Status = "skipped"   // it overlapped an earlier run
	StatusExpired   Status = "expired"   // it waited longer than MaxWait
	StatusMissed    Status = "missed"    // the scheduler was down, and did not catch up on it
)

// The further statuses of a stored job instance, which no [Outcome] has.
const (
	StatusWaiting Status = "waiting" // for a slot, for a retry, or for data
	StatusRunning Status = "running"
	StatusCrashed Status = "crashed" // it was waiting or running when its process died
)

// Outcome describes how a run ended.
type Outcome struct {
	Run
	Status            Status
	Err               error     // nil only if it succeeded
	Started, Finished time.Time // Started is zero if the run never started
	Missed            int       // with [StatusMissed], how many runs were missed, starting at Planned
	Batch             *dq.Batch // with [Suites], each suite's report from its last attempt
}
