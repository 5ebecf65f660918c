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

// state is what a route knows about one suite, series and period length. It is stored as one note, so
// that an open alert never counts as reported unless its message was either sent or stored.
type state struct {
	Version int                  `json:"version"`
	Open    map[string]openAlert `json:"open,omitempty"`   // by rule
	Unsent  []Message            `json:"unsent,omitempty"` // oldest first
}

const (
	stateVersion = 1
	maxUnsent    = 10
)

// queue adds an unsent message. If too many are waiting, the oldest is merged into the next one, which
// gains the findings for the rules that it does not already cover.
func (s *state) queue(m Message) {
	s.Unsent = append(s.Unsent, m)
	if len(s.Unsent) <= maxUnsent {
		return
	}
	oldest := s.Unsent[0]
	next := &s.Unsent[1]
	covered := map[string]bool{}
	for _, f := range next.Findings {
		covered[f.Rule] = true
	}
	older := slices.DeleteFunc(slices.Clone(oldest.Findings), func(f Finding) bool { return covered[f.Rule] })
	next.Findings = slices.Concat(next.Findings, older)
	s.Unsent = s.Unsent[1:]
}

func (s *state) remove(id string) {
	s.Unsent = slices.DeleteFunc(s.Unsent, func(m Message) bool { return m.ID == id })
}

// ledger keeps a state in a store. While there is no store, or the store is down, it keeps the state in memory.
type ledger struct {
	topic, key string

	mu      sync.Mutex
	state   state
	read    bool // the state includes what the store held
	unsaved bool // the state has changes that are not in the store
}

func keyOf(k history.Key) string { return string(encode([]string{k.Suite, k.Series, k.Period})) }

// update changes the state even if the store fails, because a repeated alert is better than a lost one.
func (l *ledger) update(ctx context.Context, store history.Store, now time.Time, change func(*state)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := storeContext(ctx)
	defer cancel()

	var err error
	if store != nil && (!l.read || !l.unsaved) {
		err = l.load(ctx, store)
	}
	l.state.Version = stateVersion
	before := string(encode(l.state))
	change(&l.state)
	body := string(encode(l.state))
	l.unsaved = l.unsaved || body != before
	if err == nil && store != nil && l.unsaved {
		err = store.AddNote(ctx, history.Note{Topic: l.topic, Key: l.key, Time: now, Body: body})
		l.unsaved = err != nil
	}
	if err != nil {
		return storeError(err)
	}
	return nil
}

var errStore = errors.New("storing the state of alerts")

func storeError(err error) error { return fmt.Errorf("%w: %w", errStore, err) }

// storeContext limits a call to the store, so that a store that hangs leaves time to send the alert.
func storeContext(ctx context.Context) (context.Context, context.CancelFunc) {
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
		stored, err = decodeState(notes[0])
		if err != nil {
			return err
		}
	}
	if l.unsaved { // changes made before the store could first be read are newer than its contents
		if stored.Open == nil {
			stored.Open = map[string]openAlert{}
		}
		maps.Copy(stored.Open, l.state.Open)
		stored.Unsent = append(stored.Unsent, l.state.Unsent...)
	}
	l.state = stored
	l.read = true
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
