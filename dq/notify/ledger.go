package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/history"
)

// state is what a route knows of one line of history. It is stored as one note, so that an incident
// never counts as told unless its message is either sent or kept.
type state struct {
	Version int                 `json:"version"`
	Open    map[string]incident `json:"open,omitempty"`   // by rule
	Unsent  []Message           `json:"unsent,omitempty"` // oldest first
}

const (
	stateVersion = 1
	maxUnsent    = 10
)

// queue adds an unsent message. When too many wait, the oldest is folded into the next, which gains
// the findings of the rules that it does not speak of.
func (s *state) queue(m Message) {
	if s.Unsent = append(s.Unsent, m); len(s.Unsent) <= maxUnsent {
		return
	}
	oldest, next := s.Unsent[0], &s.Unsent[1]
	spoken := map[string]bool{}
	for _, f := range next.Findings {
		spoken[f.Rule] = true
	}
	next.Findings = slices.Concat(next.Findings, slices.DeleteFunc(slices.Clone(oldest.Findings), func(f Finding) bool { return spoken[f.Rule] }))
	s.Unsent = s.Unsent[1:]
}

func (s *state) strike(id string) {
	s.Unsent = slices.DeleteFunc(s.Unsent, func(m Message) bool { return m.ID == id })
}

// ledger keeps a state in a store. While there is none, or it is down, the state lives in memory.
type ledger struct {
	topic, key string

	mu      sync.Mutex
	state   state
	read    bool // the state takes in what the store held
	unsaved bool // and has changes that the store lacks
}

func keyOf(k history.Key) string { return string(encode([]string{k.Suite, k.Series, k.Period})) }

// update changes the state, whatever becomes of the store: a repeated alert is better than a lost one.
func (l *ledger) update(ctx context.Context, store history.Store, now time.Time, change func(*state)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := forStore(ctx)
	defer cancel()

	var err error
	if store != nil && (!l.read || !l.unsaved) {
		err = l.load(ctx, store)
	}
	l.state.Version = stateVersion
	before := string(encode(l.state))
	change(&l.state)
	body := string(encode(l.state))
	if l.unsaved = l.unsaved || body != before; err == nil && store != nil && l.unsaved {
		err = store.AddNote(ctx, history.Note{Topic: l.topic, Key: l.key, Time: now, Body: body})
		l.unsaved = err != nil
	}
	if err != nil {
		return storeError(err)
	}
	return nil
}

var errStore = errors.New("keeping the state of alerts")

func storeError(err error) error { return fmt.Errorf("%w: %w", errStore, err) }

// forStore keeps a store that hangs from using up the time in which an alert could be sent.
func forStore(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := 10 * time.Second
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, limit)
}

func (l *ledger) load(ctx context.Context, store history.Store) error {
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: l.topic, Key: l.key, Latest: true})
	if err != nil {
		return err
	}
	var stored state
	if len(notes) > 0 {
		if stored, err = decodeState(notes[0]); err != nil {
			return err
		}
	}
	if l.unsaved { // what happened before the store could first be read comes after what it holds
		if stored.Open == nil {
			stored.Open = map[string]incident{}
		}
		maps.Copy(stored.Open, l.state.Open)
		stored.Unsent = append(stored.Unsent, l.state.Unsent...)
	}
	l.state, l.read = stored, true
	return nil
}

func decodeState(n history.Note) (s state, err error) {
	if json.Unmarshal([]byte(n.Body), &s) != nil || s.Version != stateVersion {
		return s, fmt.Errorf("the note %s of %q is damaged, or was written by a later release", n.Key, n.Topic)
	}
	return s, nil
}

func (l *ledger) hasUnsaved() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unsaved
}

func (l *ledger) unsent() []Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.state.Unsent)
}
