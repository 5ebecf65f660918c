package schedule

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// Config sets up a [Scheduler].
type Config struct {
	// OnOutcome is called when each run ends. It is required, because no notifier is called for a run
	// that never started. Calls are made one at a time, and do not delay any run.
	OnOutcome func(Outcome)

	// Queues sets how many runs each queue allows at once, which must be at least 1.
	// The default queue is named "", and has 10 slots unless it is listed here.
	Queues map[string]int
	// History stores each job's progress, and whether it is paused, across restarts.
	// It also stores each run as a job instance. If it is nil, nothing is stored.
	History history.Store
	// Lease, if set, names a lease in the History, which must be a history.SharedStore. Of the schedulers that name the
	// same lease, only one runs jobs at a time. Give them all the same jobs.
	Lease string
	// LeaseTime is how long the others wait before they take over from a scheduler that has died or stalled. It must be
	// at least a second. The default is 30 seconds.
	LeaseTime time.Duration
	// Grace is how long runs may continue after the context of [Scheduler.Run] ends.
	// If it is 0, they are cancelled at once.
	Grace time.Duration
	// Logger receives a record if progress cannot be stored, or if OnOutcome panics.
	// If it is nil, nothing is logged.
	Logger *slog.Logger
}

// Scheduler runs jobs. It is safe for concurrent use.
type Scheduler struct {
	config Config
	wake   chan struct{}
	busy   sync.WaitGroup // the attempts and the calls of OnOutcome

	adding sync.Mutex // keeps Add from using progress that is older than a takeover

	mu           sync.Mutex
	jobs         map[string]*job
	free         map[string]int // slots, by queue
	arrivals     int
	lastReported chan struct{} // closed when OnOutcome has been called for every outcome so far
	started      bool
	ended        bool
	isStandby    bool // it needs the lease, and has not taken over
	leaseEnds    time.Time
	unrecorded   []history.JobInstance
	isRecording  bool
}

// New returns a scheduler with no jobs. It does nothing until [Scheduler.Run] is called.
func New(c Config) (*Scheduler, error) {
	if c.OnOutcome == nil {
		return nil, phrase.Errorf("a scheduler needs OnOutcome, or a run that fails could go unnoticed")
	}
	free := map[string]int{"": 10}
	maps.Copy(free, c.Queues)
	for name, slots := range free {
		if slots < 1 {
			return nil, phrase.Errorf("the queue %q needs at least one slot, not %d", name, slots)
		}
	}
	c.LeaseTime = cmp.Or(c.LeaseTime, 30*time.Second)
	if _, isShared := c.History.(history.SharedStore); c.Lease != "" && !isShared {
		return nil, phrase.Errorf("a lease needs a History that is a history.SharedStore, such as a sqlstore.Store")
	}
	if c.LeaseTime < time.Second {
		return nil, phrase.Errorf("the lease time must be at least a second, not %s",
			phrase.Duration(c.LeaseTime.String()))
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	s := &Scheduler{
		config: c, wake: make(chan struct{}, 1), jobs: map[string]*job{}, free: free, lastReported: make(chan struct{}),
		isStandby: c.Lease != "",
	}
	close(s.lastReported)
	return s, nil
}

// stopped is why the scheduler itself stops a run, which the next holder of its job then catches up on.
type stopped struct{ error }

func (e stopped) Unwrap() error { return e.error }

func (stopped) Is(target error) bool { return target == dq.ErrStopped }

var errEnded = stopped{phrase.Errorf("the scheduler has ended")}

// Run runs jobs until ctx ends. Then it starts no more runs, waits up to [Config.Grace] for those in
// progress, and cancels the rest. It returns nil after OnOutcome has been called for every run. Runs that
// it cancelled or never started count as missed at the next start. Run can be called only once.
//
// With a [Config.Lease], it waits for the lease first. If it loses the lease, it cancels its runs at once, and waits
// for the lease again.
func (s *Scheduler) Run(ctx context.Context) error {
	s.mu.Lock()
	again := s.started || s.wake == nil
	s.started = true
	s.mu.Unlock()
	if again {
		return phrase.Errorf("a scheduler must be created with schedule.New, and can run only once")
	}
	if s.config.Lease == "" {
		s.dispatchUntil(ctx, context.WithoutCancel(ctx))
	} else {
		s.takeTurns(ctx)
	}
	s.mu.Lock()
	s.ended = true
	s.mu.Unlock()
	return nil
}

// dispatchUntil starts runs until ctx or held ends, and returns when they have all ended. held ends with the lease.
func (s *Scheduler) dispatchUntil(ctx, held context.Context) {
	work, cancel := context.WithCancelCause(held)
	defer cancel(nil)
	for ctx.Err() == nil && held.Err() == nil {
		select {
		case <-time.After(s.step(work)):
		case <-s.wake:
		case <-ctx.Done():
		case <-held.Done():
		}
	}
	s.mu.Lock()
	s.ended, s.isStandby = ctx.Err() != nil, held.Err() != nil
	for _, j := range s.jobs {
		s.dropWaiting(j, cmp.Or(context.Cause(held), error(errEnded)))
	}
	s.mu.Unlock()
	defer time.AfterFunc(s.config.Grace, func() { cancel(errEnded) }).Stop()
	s.busy.Wait()
}

func (s *Scheduler) wakeUp() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// now is the wall clock, which planned times follow.
func now() time.Time { return time.Now().Round(0) }
