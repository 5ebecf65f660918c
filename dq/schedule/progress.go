package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// progress is what the history stores about a job, as a note under the job's name.
type progress struct {
	Version int       `json:"version"`
	Through time.Time `json:"through"` // every run planned up to here has had its outcome
	Paused  bool      `json:"paused,omitzero"`
	// Of the later planned times, these have run to their end, and these were waiting for data. Both are Unix times.
	Finished []int64 `json:"finished,omitempty"`
	Waiting  []int64 `json:"waiting,omitempty"`
}

const (
	topic           = "schedule"
	progressVersion = 1
	storeTime       = 10 * time.Second
)

// restore loads a job's stored progress. A new job is stored at once, so that a restart can detect
// that even its first run was missed.
func (s *Scheduler) restore(ctx context.Context, j *job) error {
	s.mu.Lock()
	name, p := j.name, progress{Version: progressVersion, Through: j.added.UTC()}
	s.mu.Unlock()
	if s.config.History != nil {
		notes, err := s.config.History.Notes(ctx, history.NoteQuery{Topic: topic, Key: name, Latest: true})
		if err != nil {
			return phrase.Errorf("reading its progress: %w", err)
		}
		if len(notes) == 0 {
			err = s.store(ctx, name, p)
		} else {
			p, err = parseProgress(notes[0].Body)
		}
		if err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	j.paused, j.restored = p.Paused, now()
	j.unsettled, j.finished, j.interrupted = map[*run]bool{}, setOf(p.Finished), setOf(p.Waiting)
	j.advance(p.Through)
	return nil
}

func parseProgress(body string) (p progress, err error) {
	if json.Unmarshal([]byte(body), &p) != nil || p.Version != progressVersion || p.Through.IsZero() {
		return p, phrase.Errorf("the note of its progress is damaged, or was written by a later release")
	}
	return p, nil
}

func setOf(times []int64) map[int64]bool {
	set := map[int64]bool{}
	for _, t := range times {
		set[t] = true
	}
	return set
}

func (s *Scheduler) settle(r *run, status Status) {
	s.mu.Lock()
	delete(r.job.unsettled, r)
	if s.config.History != nil && (status == StatusSucceeded || status == StatusFailed) {
		r.job.finished[r.Planned.Unix()] = true
	}
	s.mu.Unlock()
	s.saveOrWarn(r.job)
}

func (s *Scheduler) saveOrWarn(j *job) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	// The next write also stores this progress.
	if err := s.save(ctx, j); err != nil && !errors.Is(err, ErrStandby) {
		s.config.Logger.Warn(err.Error(), "job", j.name)
	}
}

// progress also forgets the finished runs that no longer need to be listed. The caller must hold the lock.
func (j *job) progress() progress {
	p := progress{Version: progressVersion, Through: j.through.UTC(), Paused: j.paused}
	waiting := maps.Clone(j.interrupted)
	if waiting == nil {
		waiting = map[int64]bool{}
	}
	for r := range j.unsettled {
		if !r.Planned.After(p.Through) {
			p.Through = r.Planned.Add(-time.Second).UTC()
		}
		if r.hasWaited {
			waiting[r.Planned.Unix()] = true
		}
	}
	maps.DeleteFunc(j.finished, func(planned int64, _ bool) bool { return planned <= p.Through.Unix() })
	p.Finished, p.Waiting = slices.Sorted(maps.Keys(j.finished)), slices.Sorted(maps.Keys(waiting))
	return p
}

func (s *Scheduler) save(ctx context.Context, j *job) error {
	if s.config.History == nil {
		return nil
	}
	j.saving.Lock() // so that the last note holds the latest state
	defer j.saving.Unlock()
	s.mu.Lock()
	p, isActive := j.progress(), s.isActive()
	replaced := j.removed && s.jobs[j.name] != nil && s.jobs[j.name] != j
	s.mu.Unlock()
	switch {
	case replaced:
		return nil
	case !isActive: // Another replica may have made more progress.
		return ErrStandby
	}
	return s.store(ctx, j.name, p)
}

func (s *Scheduler) store(ctx context.Context, name string, p progress) error {
	body, err := json.Marshal(p)
	if err == nil {
		err = s.config.History.AddNote(ctx, history.Note{Topic: topic, Key: name, Time: now(), Body: string(body)})
	}
	if err != nil {
		return phrase.Errorf("storing a job's progress: %w", err)
	}
	return nil
}
