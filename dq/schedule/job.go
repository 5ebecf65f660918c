package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/nearest"
)

// Job is work on a timetable. Its runs go one at a time, in the order in which they fell due.
type Job struct {
	Name string // under which its progress is kept
	When Timetable
	// Work does one run, and must return soon after ctx ends. [Suites] gives the usual one.
	Work func(ctx context.Context, run Run) error

	Queue    string        // one of [Config.Queues]; empty for the default one
	Priority int           // in its queue, higher goes first, and then the earlier arrival
	MaxWait  time.Duration // a run that has not started after so long expires; 0 for no limit
	Overlap  Overlap

	Timeout    time.Duration // of each attempt; 0 for none
	Retries    int           // at most 5; never after a panic, dq.ErrInvalid or bad data
	RetryPause time.Duration // during which the run holds no slot; a minute if 0

	// CatchUp is how many of the runs that were missed while the scheduler was down are made up for,
	// the latest ones, up to 1,000. They never expire. It needs [Config.History].
	CatchUp int
}

// Overlap says what becomes of a run that falls due before its job's last one has ended.
type Overlap string

// The ways to meet an overlap.
const (
	OverlapWait Overlap = "wait" // the default; beyond 1,000 waiting runs, more are skipped
	OverlapSkip Overlap = "skip"
)

const (
	maxRetries = 5
	maxBacklog = 1000
)

func (j Job) check() error {
	errs := []error{nearest.OneOf("the overlap", j.Overlap, OverlapWait, OverlapSkip)}
	if j.Name == "" || j.Work == nil {
		errs = append(errs, errors.New("it needs both a Name and Work"))
	}
	if j.Retries < 0 || j.Retries > maxRetries {
		errs = append(errs, fmt.Errorf("retries must be from 0 to %d, not %d", maxRetries, j.Retries))
	}
	if j.CatchUp < 0 || j.CatchUp > maxBacklog {
		errs = append(errs, fmt.Errorf("the runs to catch up on must be from 0 to %d, not %d", maxBacklog, j.CatchUp))
	}
	if min(j.MaxWait, j.Timeout, j.RetryPause) < 0 {
		errs = append(errs, errors.New("a length of time cannot be negative"))
	}
	return errors.Join(errs...)
}

// Run is one occasion of a job.
type Run struct {
	Job     string
	Planned time.Time // in the timetable's zone; what to check follows from this, never from the clock
	Due     time.Time // Planned, and then the delay
	Manual  bool      // it comes from [Scheduler.RunNow]
	Attempt int       // from 1; 0 if it has not started

	found *findings
}

// Status is how a run ended.
type Status string

// The statuses. Only with the first two did the work run to its end.
const (
	StatusSucceeded Status = "succeeded"
	StatusFailed    Status = "failed"    // with an error, a panic, or at its time limit
	StatusCancelled Status = "cancelled" // by Cancel, Pause, Remove or the scheduler's end
	StatusSkipped   Status = "skipped"   // it overlapped
	StatusExpired   Status = "expired"   // it waited too long
	StatusMissed    Status = "missed"    // the scheduler was down, and it is not caught up on
)

// Outcome is the end of a run.
type Outcome struct {
	Run
	Status            Status
	Err               error     // nil only if it succeeded
	Started, Finished time.Time // Started is zero if it never did
	Missed            int       // with [StatusMissed], how many runs this stands for, from Planned on
	Batch             *dq.Batch // from [Suites]: each suite's report, of its last attempt
}
