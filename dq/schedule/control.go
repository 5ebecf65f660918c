package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/internal/nearest"
)

// Add adds a job, before or while the scheduler runs. With [Config.History], the job continues from
// the stored progress of the job with the same name.
func (s *Scheduler) Add(ctx context.Context, definition Job) error {
	if err := s.add(ctx, definition); err != nil {
		return fmt.Errorf("job %q: %w", definition.Name, err)
	}
	return nil
}

func (s *Scheduler) add(ctx context.Context, definition Job) error {
	c, err := definition.When.compile()
	if definition.CatchUp > 0 && s.config.History == nil {
		err = errors.Join(err, errors.New("to catch up, the scheduler needs a History"))
	}
	s.mu.Lock()
	err = errors.Join(err, definition.check(), s.checkCanAdd(definition))
	s.mu.Unlock()
	if err != nil {
		return err
	}
	j := &job{Job: definition, calendar: c, added: now().Add(-c.Delay), unsettled: map[*run]bool{}}
	if err := s.restore(ctx, j); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkCanAdd(definition); err != nil {
		return err
	}
	s.jobs[j.Name] = j
	s.wakeUp()
	return nil
}

func (s *Scheduler) checkCanAdd(j Job) error {
	_, known := s.free[j.Queue]
	switch {
	case s.ended:
		return errEnded
	case s.jobs[j.Name] != nil:
		return errors.New("another job has that name")
	case !known:
		return fmt.Errorf("there is no queue %q; %s", j.Queue, nearest.Hint(j.Queue, slices.Sorted(maps.Keys(s.free))))
	}
	return nil
}

// updateJob changes a job while holding the lock.
func (s *Scheduler) updateJob(name string, change func(*job)) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.jobs[name]
	switch {
	case s.ended:
		return nil, errEnded
	case j == nil || j.removed:
		return nil, fmt.Errorf("there is no job %q; %s", name, nearest.Hint(name, slices.Sorted(maps.Keys(s.jobs))))
	}
	change(j)
	s.wakeUp()
	return j, nil
}

// RunNow adds a run that is due now, even if the job is paused. The job's Queue and Overlap still apply.
// The run's outcome is sent to the returned channel, and also to OnOutcome.
func (s *Scheduler) RunNow(name string) (<-chan Outcome, error) {
	outcome := make(chan Outcome, 1)
	_, err := s.updateJob(name, func(j *job) {
		r := s.newRun(j, now().Add(-j.calendar.Delay).In(j.calendar.zone))
		r.Manual = true
		r.outcome = outcome
		s.enqueue(r)
	})
	if err != nil {
		return nil, err
	}
	return outcome, nil
}

// Pause stops planning runs of a job, and cancels its waiting runs. A run that has started continues, unless
// [Scheduler.Cancel] is also called. The job is paused even if the history cannot be written.
func (s *Scheduler) Pause(ctx context.Context, name string) error {
	j, err := s.updateJob(name, func(j *job) {
		j.paused = true
		s.dropWaiting(j, errPaused)
	})
	if err != nil {
		return err
	}
	return s.save(ctx, j)
}

// Resume plans a paused job's runs again, starting now. It does not catch up on runs from the pause.
func (s *Scheduler) Resume(ctx context.Context, name string) error {
	j, err := s.updateJob(name, func(j *job) {
		if at := now().Add(-j.calendar.Delay); j.paused && at.After(j.through) {
			j.advance(at)
		}
		j.paused = false
	})
	if err != nil {
		return err
	}
	return s.save(ctx, j)
}

var (
	errPaused    = errors.New("the job was paused")
	errRemoved   = errors.New("the job was removed")
	errCancelled = errors.New("it was cancelled")
)

// Cancel stops a job's current run, if it has one, with no retry. Its later runs are not affected.
func (s *Scheduler) Cancel(name string) error {
	_, err := s.updateJob(name, func(j *job) {
		if j.running != nil {
			j.running.cancel(errCancelled)
		} else if len(j.waiting) > 0 && j.waiting[0].Attempt > 0 { // between attempts
			s.end(j.shift(), StatusCancelled, errCancelled)
		}
	})
	return err
}

// Remove cancels a job's runs, and waits for the current one to end. The name can then be used again.
// A new job with that name counts the cancelled runs as missed.
func (s *Scheduler) Remove(ctx context.Context, name string) error {
	gone := make(chan struct{})
	if _, err := s.updateJob(name, func(j *job) {
		j.removed = true
		j.gone = gone
		s.dropWaiting(j, errRemoved)
		if j.running != nil {
			j.running.cancel(errRemoved)
		}
		s.forgetIfRemoved(j)
	}); err != nil {
		return err
	}
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("job %q is still running: %w", name, ctx.Err())
	}
}

func (s *Scheduler) forgetIfRemoved(j *job) {
	if j.removed && j.running == nil {
		delete(s.jobs, j.Name)
		close(j.gone)
	}
}

// JobState is the state of a job at one moment.
type JobState struct {
	Name    string
	Paused  bool
	Running bool
	Waiting int       // how many runs are due and waiting
	Next    time.Time // when the next run is due; zero if the job is paused or its timetable has ended
}

// Jobs lists the jobs, sorted by name.
func (s *Scheduler) Jobs() []JobState {
	s.mu.Lock()
	defer s.mu.Unlock()
	var states []JobState
	for _, j := range s.jobs {
		states = append(states, JobState{
			Name: j.Name, Paused: j.paused, Running: j.running != nil, Waiting: len(j.waiting), Next: j.nextDue(),
		})
	}
	slices.SortFunc(states, func(a, b JobState) int { return cmp.Compare(a.Name, b.Name) })
	return states
}
