package history

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// NewMemory returns a store that keeps everything in memory.
func NewMemory() Store { return &memory{ids: map[string]bool{}} }

type memory struct {
	mu    sync.RWMutex
	runs  []Run // by business time, then start, then order of saving
	ids   map[string]bool
	notes []Note
}

func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

func within(t, from, to time.Time) bool {
	return !t.Before(stored(from)) && (to.IsZero() || !t.After(to))
}

// oneOf reports whether value is in a list that, if empty, stands for everything.
func oneOf(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

func copyScore(score *float64) *float64 {
	if score == nil {
		return nil
	}
	return new(*score)
}

// withoutPoints copies a run, so that the store and its caller share nothing.
func (r Run) withoutPoints() Run {
	r.Score, r.Tags, r.Results, r.Points = copyScore(r.Score), slices.Clone(r.Tags), slices.Clone(r.Results), nil
	for i := range r.Results {
		r.Results[i].Score = copyScore(r.Results[i].Score)
	}
	return r
}

func (m *memory) Save(ctx context.Context, run Run) error {
	if run.ID == "" {
		return errors.New("a run needs an ID to be saved")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil || m.ids[run.ID] {
		return err
	}
	kept := run.withoutPoints()
	kept.Points = slices.Clone(run.Points)
	kept.BusinessTime, kept.Started, kept.Finished = stored(run.BusinessTime), stored(run.Started), stored(run.Finished)
	at, _ := slices.BinarySearchFunc(m.runs, kept, func(r, added Run) int {
		if r.BusinessTime.After(added.BusinessTime) || (r.BusinessTime.Equal(added.BusinessTime) && r.Started.After(added.Started)) {
			return 1
		}
		return -1
	})
	m.runs, m.ids[run.ID] = slices.Insert(m.runs, at, kept), true
	return nil
}

func (m *memory) Runs(ctx context.Context, q RunQuery) ([]Run, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var runs []Run
	for _, r := range slices.Backward(m.runs) {
		if q.Limit > 0 && len(runs) == q.Limit {
			break
		}
		if (q.Suite == "" || r.Suite == q.Suite) && (q.Series == nil || r.Series == *q.Series) &&
			(q.Period == "" || r.Period == q.Period) && (q.Tag == "" || slices.Contains(r.Tags, q.Tag)) &&
			oneOf(q.Statuses, r.Status) && oneOf(q.Triggers, r.Trigger) && within(r.BusinessTime, q.From, q.To) {
			if q.OmitResults {
				r.Results = nil
			}
			runs = append(runs, r.withoutPoints())
		}
	}
	return runs, ctx.Err()
}

func (m *memory) Points(ctx context.Context, q PointQuery) ([]Reading, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	times := map[time.Time]bool{}
	for _, t := range q.Times {
		times[stored(t)] = true
	}
	var readings []Reading
	for _, r := range m.runs {
		if r.Key != q.Key || !within(r.BusinessTime, q.From, q.To) || (len(times) > 0 && !times[r.BusinessTime]) {
			continue
		}
		statuses := map[string]string{}
		for _, result := range r.Results {
			statuses[result.Rule] = result.Status
		}
		for _, p := range r.Points {
			if oneOf(q.Metrics, p.Metric) && oneOf(q.Rules, p.Rule) {
				readings = append(readings, Reading{p, r.ID, r.BusinessTime, r.Trigger, r.RolledBack, statuses[p.Rule]})
			}
		}
	}
	return readings, ctx.Err()
}

func (m *memory) AddNote(ctx context.Context, note Note) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	note.Time = stored(note.Time)
	m.notes = append(m.notes, note)
	return nil
}

// keepNotes lists the notes that keep accepts, told whether a later note supersedes each.
func (m *memory) keepNotes(keep func(n Note, superseded bool) bool) []Note {
	var notes []Note
	seen := map[[2]string]bool{}
	for _, n := range slices.Backward(m.notes) {
		key := [2]string{n.Topic, n.Key}
		if keep(n, seen[key]) {
			notes = append(notes, n)
		}
		seen[key] = true
	}
	slices.Reverse(notes)
	return notes
}

func (m *memory) Notes(ctx context.Context, q NoteQuery) ([]Note, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.keepNotes(func(n Note, superseded bool) bool {
		return n.Topic == q.Topic && (q.Key == "" || n.Key == q.Key) && (!q.Latest || !superseded)
	}), ctx.Err()
}

func (m *memory) Prune(ctx context.Context, before time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	before = stored(before)
	m.runs = slices.DeleteFunc(m.runs, func(r Run) bool {
		old := r.BusinessTime.Before(before)
		if old {
			delete(m.ids, r.ID)
		}
		return old
	})
	m.notes = m.keepNotes(func(n Note, superseded bool) bool { return !superseded || !n.Time.Before(before) })
	return nil
}
