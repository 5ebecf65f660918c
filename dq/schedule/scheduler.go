package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/assay/assay/history"
)

// Config sets up a [Scheduler].
type Config struct {
	// OnOutcome is told of the end of every run. It is required, since a run that never began
	// reaches no notifier. Calls come one at a time, and hold up no run.
	OnOutcome func(Outcome)

	Queues  map[string]int // the slots of each; the default queue, named "", has 10 unless it is here
	History history.Store  // keeps, across restarts, how far each job has got and whether it is paused
	Grace   time.Duration  // how long runs may go on once the scheduler is told to end
	Logger  *slog.Logger   // is told if progress cannot be stored, or OnOutcome panics
}

// Scheduler runs jobs. It is safe for concurrent use.
type Scheduler struct {
	config Config
	wake   chan struct{}
	busy   sync.WaitGroup // the attempts and the calls of OnOutcome

	mu       sync.Mutex
	jobs     map[string]*job
	free     map[string]int // slots, by queue
	arrivals int
	lastTold chan struct{} // closed once OnOutcome has been told of every outcome so far
	started  bool
	ended    bool
}

// New returns a scheduler without jobs, which does nothing until [Scheduler.Run].
func New(c Config) (*Scheduler, error) {
	if c.OnOutcome == nil {
		return nil, errors.New("a scheduler needs OnOutcome, or a run that fails could go unnoticed")
	}
	free := map[string]int{"": 10}
	maps.Copy(free, c.Queues)
	for name, slots := range free {
		if slots < 1 {
			return nil, fmt.Errorf("the queue %q needs at least one slot, not %d", name, slots)
		}
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	s := &Scheduler{config: c, wake: make(chan struct{}, 1), jobs: map[string]*job{}, free: free, lastTold: make(chan struct{})}
	close(s.lastTold)
	return s, nil
}

var errEnded = errors.New("the scheduler has ended")

// Run runs jobs until ctx ends. Then it starts no more, gives those that are running the grace
// period, cancels them, and returns nil once every outcome has been told. The runs that it cut
// short or never started count as missed at the next start. It can be called once.
func (s *Scheduler) Run(ctx context.Context) error {
	s.mu.Lock()
	again := s.started || s.wake == nil
	s.started = true
	s.mu.Unlock()
	if again {
		return errors.New("a scheduler comes from schedule.New, and runs once")
	}
	work, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	for ctx.Err() == nil {
		select {
		case <-time.After(s.step(work)):
		case <-s.wake:
		case <-ctx.Done():
		}
	}
	s.mu.Lock()
	s.ended = true
	for _, j := range s.jobs {
		s.dropWaiting(j, errEnded)
	}
	s.mu.Unlock()
	defer time.AfterFunc(s.config.Grace, func() { cancel(errEnded) }).Stop()
	s.busy.Wait()
	return nil
}

func (s *Scheduler) poke() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// now is the wall clock, which planned times follow.
func now() time.Time { return time.Now().Round(0) }
