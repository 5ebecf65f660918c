package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/history"
)

// progress is what the history stores about a job, as a note under the job's name.
type progress struct {
	Version int       `json:"version"`
	Through time.Time `json:"through"` // every run planned up to here has had its outcome
	Paused  bool      `json:"paused,omitzero"`
}

const (
	topic           = "schedule"
	progressVersion = 1
	storeTime       = 10 * time.Second
)

// restore loads a job's stored progress. A new job is stored at once, so that a restart can detect
// that even its first run was missed.
func (s *Scheduler) restore(ctx context.Context, j *job) error {
	j.advance(j.added)
	if s.config.History == nil {
		return nil
	}
	notes, err := s.config.History.Notes(ctx, history.NoteQuery{Topic: topic, Key: j.Name, Latest: true})
	if err != nil {
		return fmt.Errorf("reading its progress: %w", err)
	}
	if len(notes) == 0 {
		return s.save(ctx, j)
	}
	var p progress
	if json.Unmarshal([]byte(notes[0].Body), &p) != nil || p.Version != progressVersion || p.Through.IsZero() {
		return errors.New("the note of its progress is damaged, or was written by a later release")
	}
	j.paused = p.Paused
	j.advance(p.Through)
	return nil
}

func (s *Scheduler) settle(r *run) {
	s.mu.Lock()
	delete(r.job.unsettled, r)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	if err := s.save(ctx, r.job); err != nil { // the next write also stores this progress
		s.config.Logger.Warn(err.Error(), "job", r.Job)
	}
}

func (s *Scheduler) save(ctx context.Context, j *job) error {
	if s.config.History == nil {
		return nil
	}
	j.saving.Lock() // so that the last note holds the latest state
	defer j.saving.Unlock()
	s.mu.Lock()
	p := progress{Version: progressVersion, Through: j.through.UTC(), Paused: j.paused}
	for r := range j.unsettled {
		if !r.Planned.After(p.Through) {
			p.Through = r.Planned.Add(-time.Second).UTC()
		}
	}
	replaced := j.removed && s.jobs[j.Name] != nil && s.jobs[j.Name] != j
	s.mu.Unlock()
	if replaced {
		return nil
	}
	body, err := json.Marshal(p)
	if err == nil {
		err = s.config.History.AddNote(ctx, history.Note{Topic: topic, Key: j.Name, Time: now(), Body: string(body)})
	}
	if err != nil {
		return fmt.Errorf("storing a job's progress: %w", err)
	}
	return nil
}
