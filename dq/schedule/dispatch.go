package schedule

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// job is a [Job] in a scheduler. The scheduler's lock guards it.
type job struct {
	Job
	name     string // It never changes, so it can be read without the lock.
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

	// These are the planned times after the stored progress that need no run, and those that must have one because they
	// were waiting for data. Their keys are Unix times.
	finished, interrupted map[int64]bool
	restored              time.Time // when the stored progress was read

	saving sync.Mutex
}

// run is a [Run] that has no outcome yet.
type run struct {
	Run
	job        *job
	id         string // of its job instance
	definition *Job   // as it was when the run started; nil until then
	queue      string // where it has its slot, while it runs
	hasWaited  bool   // for data
	arrival    int
	expires    time.Time // zero for never
	retryAt    time.Time
	started    time.Time
	missed     int
	err        error // of its last attempt
	cancel     context.CancelCauseFunc
	outcome    chan Outcome // for RunNow and Backfill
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

// take removes a run from those that are waiting.
func (j *job) take(r *run) *run {
	j.waiting = slices.DeleteFunc(j.waiting, func(other *run) bool { return other == r })
	return r
}

// isInLine reports whether the job's later runs must wait for r.
func (r *run) isInLine() bool { return !r.isPoll && !r.Backfill }

// nextToStart returns the waiting run that may start now, or nil. A backfill starts only if no other run can.
func (j *job) nextToStart(at time.Time) *run {
	for _, ofBackfill := range []bool{false, true} {
		isFirst := true
		for _, r := range j.waiting {
			if r.Backfill != ofBackfill {
				continue
			}
			if (r.isPoll || isFirst) && !r.retryAt.After(at) {
				return r
			}
			isFirst = isFirst && r.isPoll
		}
	}
	return nil
}

// step does all work that is due, and returns how long to wait before the next step.
func (s *Scheduler) step(ctx context.Context) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := now()
	if !s.isActive() {
		return time.Minute
	}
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
	var first time.Time
	count := 0
	var latest []time.Time
	for ; !j.next.IsZero() && !j.nextDue().After(at); j.advance(j.next) {
		if j.interrupted[j.next.Unix()] {
			r := s.catchUp(j, j.next)
			r.hasWaited, r.waitsFrom = true, r.Due
		}
		if j.interrupted[j.next.Unix()] || j.finished[j.next.Unix()] {
			continue
		}
		if count == 0 {
			first = j.next
		}
		count++
		latest = append(latest, j.next)
		if len(latest) > j.CatchUp+1 {
			latest = latest[1:]
		}
	}
	j.interrupted = nil
	late := latest
	if count > 0 && latest[len(latest)-1].After(j.added) {
		late = latest[:len(latest)-1]
	}
	current := latest[len(late):]
	late = late[max(len(late)-j.CatchUp, 0):]

	if missed := count - len(late) - len(current); missed > 0 {
		r := s.newRun(j, first)
		r.missed = missed
		j.unsettled[r] = true
		runs := phrase.Count(missed, "%d run", "%d runs")
		s.end(r, StatusMissed, phrase.Errorf("the scheduler was down, and missed %s from this one on", runs))
	}
	for _, planned := range late {
		s.catchUp(j, planned)
	}
	for _, planned := range current {
		r := s.newRun(j, planned)
		j.unsettled[r] = true
		s.enqueue(r)
	}
}

// catchUp adds a run that is late, and so never expires.
func (s *Scheduler) catchUp(j *job, planned time.Time) *run {
	r := s.newRun(j, planned)
	r.expires = time.Time{}
	j.unsettled[r] = true
	s.wait(r)
	return r
}

// wait puts a run among those of its job that are waiting, in the order of their arrival.
func (s *Scheduler) wait(r *run) {
	j := r.job
	at, _ := slices.BinarySearchFunc(j.waiting, r, func(a, b *run) int { return a.arrival - b.arrival })
	j.waiting = slices.Insert(j.waiting, at, r)
	s.record(r, StatusWaiting, r.err)
}

func (s *Scheduler) newRun(j *job, planned time.Time) *run {
	s.arrivals++
	r := &run{
		Run:     Run{Job: j.Name, Planned: planned, Due: planned.Add(j.calendar.Delay), found: &runResults{}},
		job:     j,
		id:      rand.Text(),
		arrival: s.arrivals,
	}
	r.resumes, r.waitsFrom = !r.Due.After(j.restored), r.Due
	if r.resumes { // The jobs that it depends on have to catch up too.
		r.waitsFrom = j.restored
	}
	if j.MaxWait > 0 {
		r.expires = now().Add(j.MaxWait)
	}
	return r
}

var errOverlap = phrase.Errorf("an earlier run has not ended")

func (s *Scheduler) enqueue(r *run) {
	j := r.job
	overlaps := (j.running != nil && j.running.isInLine()) || slices.ContainsFunc(j.waiting, (*run).isInLine)
	if (overlaps && j.Overlap == OverlapSkip) || len(j.waiting)-j.backfills() >= maxBacklog {
		s.end(r, StatusSkipped, errOverlap)
		return
	}
	s.wait(r)
}

func (j *job) backfills() (n int) {
	for _, r := range j.waiting {
		if r.Backfill {
			n++
		}
	}
	return n
}

func (s *Scheduler) expire(j *job, at time.Time) {
	j.waiting = slices.DeleteFunc(j.waiting, func(r *run) bool {
		over := !r.expires.IsZero() && !at.Before(r.expires)
		if over {
			s.end(r, StatusExpired, phrase.Errorf("it did not start within %s", phrase.Duration(j.MaxWait.String())))
		}
		return over
	})
}

// dispatch fills the free slots.
func (s *Scheduler) dispatch(ctx context.Context, at time.Time) {
	var ready []*run
	for _, j := range s.jobs {
		if j.running != nil || s.free[j.Queue] == 0 {
			continue
		}
		if r := j.nextToStart(at); r != nil {
			ready = append(ready, r)
		}
	}
	turn := func(r *run) int { return slices.Index([]bool{!r.Backfill, true}, true) }
	slices.SortFunc(ready, func(a, b *run) int {
		return cmp.Or(turn(a)-turn(b), cmp.Compare(b.job.Priority, a.job.Priority), cmp.Compare(a.arrival, b.arrival))
	})
	for _, r := range ready {
		if s.free[r.job.Queue] > 0 {
			s.start(ctx, r.job.take(r), at)
		}
	}
}

func (s *Scheduler) dropWaiting(j *job, why error) {
	for _, r := range j.waiting {
		s.end(r, StatusCancelled, why)
	}
	j.waiting = nil
}
