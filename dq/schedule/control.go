package schedule

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Add adds a job, before or while the scheduler runs. With [Config.History], the job continues from
// the stored progress of the job with the same name.
func (s *Scheduler) Add(ctx context.Context, definition Job) error {
	if err := s.add(ctx, definition); err != nil {
		return phrase.Errorf("job %q: %w", definition.Name, err)
	}
	return nil
}

func (s *Scheduler) add(ctx context.Context, definition Job) error {
	s.adding.Lock()
	defer s.adding.Unlock()
	c, err := s.check(definition)
	s.mu.Lock()
	err = errors.Join(err, s.checkCanAdd(definition))
	isActive := s.isActive()
	s.mu.Unlock()
	if err != nil {
		return err
	}
	j := &job{Job: definition, name: definition.Name, calendar: c, added: now().Add(-c.Delay)}
	if err := s.restore(ctx, j); err != nil {
		return err
	}
	if isActive {
		if err := s.markCrashed(ctx, j.name); err != nil {
			return err
		}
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

// check returns the calendar of a valid job.
func (s *Scheduler) check(definition Job) (calendar, error) {
	c, err := definition.When.compile()
	errs := []error{err, definition.check()}
	if definition.CatchUp > 0 && s.config.History == nil {
		errs = append(errs, phrase.Errorf("to catch up, the scheduler needs a History"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.free[definition.Queue]; !known {
		hint := nearest.Hint(definition.Queue, slices.Sorted(maps.Keys(s.free)))
		errs = append(errs, phrase.Errorf("there is no queue %q; %s", definition.Queue, hint))
	}
	return c, errors.Join(errs...)
}

func (s *Scheduler) checkCanAdd(j Job) error {
	switch {
	case s.ended:
		return errEnded
	case s.jobs[j.Name] != nil:
		return phrase.Errorf("another job has that name")
	}
	return nil
}

// Replace gives the job with the same name a new definition, as when its rules have been reloaded. A run that has
// started goes on with the old Work, through its retries and its waits for data. All other runs use the new one. A new
// timetable applies from now on.
func (s *Scheduler) Replace(definition Job) error {
	c, err := s.check(definition)
	if err != nil {
		return phrase.Errorf("job %q: %w", definition.Name, err)
	}
	_, err = s.updateJob(definition.Name, func(j *job) {
		isSame := slices.Equal(j.When.Cron, c.Cron) && j.When.Timezone == c.Timezone
		isPlanned := s.started && s.isActive() && (j.nextDue().IsZero() || j.nextDue().After(now()))
		through := j.through
		if at := now().Add(-max(c.Delay, j.When.Delay)); !isSame && isPlanned && at.After(through) {
			through = at // Otherwise the earlier times of the new timetable would count as missed.
		}
		j.Job, j.calendar = definition, c
		j.advance(through)
	})
	return err
}

// command is updateJob for what only the scheduler that runs the jobs can do.
func (s *Scheduler) command(name string, change func(*job)) (*job, error) {
	isActive := false
	j, err := s.updateJob(name, func(j *job) {
		isActive = s.isActive()
		if isActive {
			change(j)
		}
	})
	if err == nil && !isActive {
		return nil, ErrStandby
	}
	return j, err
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
		return nil, phrase.Errorf("there is no job %q; %s", name, nearest.Hint(name, slices.Sorted(maps.Keys(s.jobs))))
	}
	change(j)
	s.wakeUp()
	return j, nil
}

// RunNow adds a run that is due now, even if the job is paused. The job's Queue and Overlap still apply.
// The run's outcome is sent to the returned channel, and also to OnOutcome.
func (s *Scheduler) RunNow(name string) (<-chan Outcome, error) {
	outcome := make(chan Outcome, 1)
	_, err := s.command(name, func(j *job) {
		r := s.newRun(j, now().Add(-j.calendar.Delay).In(j.calendar.zone))
		r.Manual, r.resumes = true, false
		r.outcome = outcome
		s.enqueue(r)
	})
	if err != nil {
		return nil, err
	}
	return outcome, nil
}

// Backfill adds a run for each time of the job's timetable in a range, including both ends. It ignores the timetable's
// own From and Until, and leaves out the times that are not due yet. The range can have up to 1,000 runs.
//
// They use the job's queue, one at a time and oldest first, and only when no other run is ready for the slot. They
// never expire, and are not continued after a restart. [Suites] runs them as dq's Backfill does, without alerts.
// The outcome of each is sent to the returned channel, whose capacity is their number, and also to OnOutcome.
func (s *Scheduler) Backfill(name string, from, to time.Time) (<-chan Outcome, error) {
	var outcomes chan Outcome
	_, err := s.command(name, func(j *job) {
		c := j.calendar
		c.From, c.Until = from, slices.MinFunc([]time.Time{to, now().Add(-c.Delay)}, time.Time.Compare)
		var times []time.Time
		for at := c.next(from.Add(-time.Second)); !at.IsZero() && len(times) <= maxBacklog; at = c.next(at) {
			times = append(times, at)
		}
		if from.IsZero() || to.IsZero() || len(times) == 0 || len(times)+j.backfills() > maxBacklog {
			return
		}
		outcomes = make(chan Outcome, len(times))
		for _, planned := range times {
			r := s.newRun(j, planned)
			r.Backfill, r.resumes, r.expires, r.outcome = true, false, time.Time{}, outcomes
			s.wait(r)
		}
	})
	if err == nil && outcomes == nil {
		const format = "job %q: the range has no run that is due, or more than %d backfill runs would be waiting"
		err = phrase.Errorf(format, name, maxBacklog)
	}
	return outcomes, err
}

// Pause stops planning runs of a job, and cancels its waiting runs. A run that has started continues, unless
// [Scheduler.Cancel] is also called. The job is paused even if the history cannot be written.
func (s *Scheduler) Pause(ctx context.Context, name string) error {
	j, err := s.command(name, func(j *job) {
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
	j, err := s.command(name, func(j *job) {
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
	errPaused    = phrase.Errorf("the job was paused")
	errRemoved   = stopped{phrase.Errorf("the job was removed")}
	errCancelled = phrase.Errorf("it was cancelled")
)

// Cancel stops a job's current run, if it has one, with no retry. Its later runs are not affected.
func (s *Scheduler) Cancel(name string) error {
	_, err := s.command(name, func(j *job) {
		if j.running != nil {
			j.running.cancel(errCancelled)
		} else if i := slices.IndexFunc(j.waiting, func(r *run) bool { return r.Attempt > 0 }); i >= 0 {
			s.end(j.take(j.waiting[i]), StatusCancelled, errCancelled) // It is between attempts.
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
		return phrase.Errorf("job %q is still running: %w", name, ctx.Err())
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
