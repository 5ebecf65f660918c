package history

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// JobInstance is one run of a scheduled job. A scheduler stores it each time that its status changes.
type JobInstance struct {
	ID       string    `json:"id"`
	Job      string    `json:"job"`
	Status   string    `json:"status"` // a schedule.Status
	Planned  time.Time `json:"planned"`
	Due      time.Time `json:"due"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Attempt  int       `json:"attempt,omitzero"`
	Manual   bool      `json:"manual,omitzero"`
	Backfill bool      `json:"backfill,omitzero"`
	Batches  []string  `json:"batches,omitempty"` // the IDs of its batches, for [Filter.Batch]
	Error    string    `json:"error,omitzero"`
}

// JobQuery selects job instances. A zero field matches every instance.
type JobQuery struct {
	Job      string
	Statuses []string
	From, To time.Time // the range of planned times, including both ends
	Limit    int       // the maximum number of instances; 0 for no limit
}

// JobStore is an optional interface for a [Store] that keeps job instances itself. For any other store they are kept in
// notes, and a query reads all those of its job. In both cases, Prune deletes those that were planned before its time.
type JobStore interface {
	Store
	// SaveJobInstance does the work of [RecordJobInstance].
	SaveJobInstance(ctx context.Context, instance JobInstance) error
	// JobInstances does the work of [JobInstances].
	JobInstances(ctx context.Context, q JobQuery) ([]JobInstance, error)
}

// jobsTopic is part of the stored format. The notes of a job share a key, so that Prune deletes the old ones.
const jobsTopic = "job instances"

// RecordJobInstance stores an instance. It replaces any that has the same ID, Job and Planned time.
func RecordJobInstance(ctx context.Context, store Store, instance JobInstance) error {
	if instance.ID == "" || instance.Job == "" {
		return phrase.Errorf("a job instance needs an ID and a job to be saved")
	}
	if own, ok := store.(JobStore); ok {
		return own.SaveJobInstance(ctx, instance)
	}
	body, err := json.Marshal(instance)
	if err != nil {
		return err
	}
	return store.AddNote(ctx, Note{Topic: jobsTopic, Key: instance.Job, Time: instance.Planned, Body: string(body)})
}

// JobInstances lists the instances that a query selects. They are sorted by planned time, and then by when they were
// first stored, each with the latest first.
func JobInstances(ctx context.Context, store Store, q JobQuery) ([]JobInstance, error) {
	if own, ok := store.(JobStore); ok {
		return own.JobInstances(ctx, q)
	}
	notes, err := store.Notes(ctx, NoteQuery{Topic: jobsTopic, Key: q.Job})
	if err != nil {
		return nil, err
	}
	var all []JobInstance
	places := map[string]int{}
	for _, note := range notes {
		var instance JobInstance
		if err := json.Unmarshal([]byte(note.Body), &instance); err != nil {
			return nil, phrase.Errorf("reading an instance of job %q: %w", note.Key, err)
		}
		if _, known := places[instance.ID]; !known {
			places[instance.ID] = len(all)
			all = append(all, JobInstance{})
		}
		all[places[instance.ID]] = instance
	}
	all = slices.DeleteFunc(all, func(i JobInstance) bool {
		return !oneOf(q.Statuses, i.Status) || i.Planned.Before(q.From) || (!q.To.IsZero() && i.Planned.After(q.To))
	})
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b JobInstance) int { return b.Planned.Compare(a.Planned) })
	if q.Limit > 0 {
		all = all[:min(len(all), q.Limit)]
	}
	return all, nil
}
