package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
)

// job is a [Job] in a scheduler. The scheduler's lock guards it.
type job struct {
	Job
	calendar calendar
	added    time.Time // runs up to this time were planned before the job was added
	through  time.Time // every run planned up to this time has been created
	next     time.Time // the first planned time after through; zero if there is none
	paused   bool
	removed  bool
	gone     chan struct{} // closed once it is removed and has stopped

	running   *run
	waiting   []*run
	unsettled map[*run]bool // the planned runs that a restart must not skip

	saving sync.Mutex
}

// run is a [Run] that has no outcome yet.
type run struct {
	Run
	job     *job
	arrival int
	expires time.Time // zero for never
	retryAt time.Time
	started time.Time
	missed  int
	err     error // of its last attempt
	cancel  context.CancelCauseFunc
	outcome chan Outcome // for RunNow
}

func (j *job) advance(through time.Time) {
	j.through = through
	j.next = j.calendar.next(through)
}

func (j *job) nextDue() time.Time {
	if j.paused || j.removed || j.next.IsZero() {
		return time.Time{}
	}
	return j.next.Add(j.calendar.Delay)
}

func (j *job) shift() *run {
	r := j.waiting[0]
	j.waiting = slices.Delete(j.waiting, 0, 1)
	return r
}

// step does all work that is due, and returns how long to wait before the next step.
func (s *Scheduler) step(ctx context.Context) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := now()
	var due []*job
	for _, j := range s.jobs {
		if next := j.nextDue(); !next.IsZero() && !next.After(at) {
			due = append(due, j)
		}
	}
	slices.SortFunc(due, func(a, b *job) int {
		return cmp.Or(a.nextDue().Compare(b.nextDue()), cmp.Compare(a.Name, b.Name))
	})
	for _, j := range due {
		s.plan(j, at)
	}
	for _, j := range s.jobs {
		s.expire(j, at)
	}
	s.dispatch(ctx, at)

	// Timers stop while a machine sleeps, and ignore changes to the clock, so never wait long.
	wait := time.Minute
	until := func(t time.Time) {
		if t.After(at) {
			wait = min(wait, t.Sub(at))
		}
	}
	for _, j := range s.jobs {
		until(j.nextDue())
		for _, r := range j.waiting {
			until(r.expires)
			until(r.retryAt)
		}
	}
	return wait
}

// plan creates the runs that are due. There are several only if the scheduler was down or asleep.
func (s *Scheduler) plan(j *job, at time.Time) {
	first := j.next
	count := 0
	var latest []time.Time
	for ; !j.next.IsZero() && !j.nextDue().After(at); j.advance(j.next) {
		count = count + 1
		latest = append(latest, j.next)
		if len(latest) > j.CatchUp+1 {
			latest = latest[1:]
		}
	}
	late := latest
	if latest[len(latest)-1].After(j.added) {
		late = latest[:len(latest)-1]
	}
	current := latest[len(late):]
	late = late[max(len(late)-j.CatchUp, 0):]

	if missed := count - len(late) - len(current); missed > 0 {
		r := s.newRun(j, first)
		r.missed = missed
		j.unsettled[r] = true
		runs := display.Count(missed, "run")
		s.end(r, StatusMissed, fmt.Errorf("the scheduler was down, and missed %s from this one on", runs))
	}
	for _, planned := range late {
		r := s.newRun(j, planned)
		r.expires = time.Time{}
		j.unsettled[r] = true
		j.waiting = append(j.waiting, r)
	}
	for _, planned := range current {
		r := s.newRun(j, planned)
		j.unsettled[r] = true
		s.enqueue(r)
	}
}

func (s *Scheduler) newRun(j *job, planned time.Time) *run {
	s.arrivals++
	r := &run{
		Run:     Run{Job: j.Name, Planned: planned, Due: planned.Add(j.calendar.Delay), found: &runResults{}},
		job:     j,
		arrival: s.arrivals,
	}
	if j.MaxWait > 0 {
		r.expires = now().Add(j.MaxWait)
	}
	return r
}

var errOverlap = errors.New("an earlier run has not ended")

func (s *Scheduler) enqueue(r *run) {
	j := r.job
	overlaps := j.running != nil || len(j.waiting) > 0
	if (overlaps && j.Overlap == OverlapSkip) || len(j.waiting) >= maxBacklog {
		s.end(r, StatusSkipped, errOverlap)
		return
	}
	j.waiting = append(j.waiting, r)
}

func (s *Scheduler) expire(j *job, at time.Time) {
	j.waiting = slices.DeleteFunc(j.waiting, func(r *run) bool {
		over := !r.expires.IsZero() && !at.Before(r.expires)
		if over {
			s.end(r, StatusExpired, fmt.Errorf("it did not start within %s", j.MaxWait))
		}
		return over
	})
}

// dispatch fills the free slots.
func (s *Scheduler) dispatch(ctx context.Context, at time.Time) {
	var ready []*job
	for _, j := range s.jobs {
		if j.running == nil && len(j.waiting) > 0 && !j.waiting[0].retryAt.After(at) && s.free[j.Queue] > 0 {
			ready = append(ready, j)
		}
	}
	slices.SortFunc(ready, func(a, b *job) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.waiting[0].arrival, b.waiting[0].arrival))
	})
	for _, j := range ready {
		if s.free[j.Queue] > 0 {
			s.start(ctx, j.shift(), at)
		}
	}
}

func (s *Scheduler) dropWaiting(j *job, why error) {
	for _, r := range j.waiting {
		s.end(r, StatusCancelled, why)
	}
	j.waiting = nil
}
