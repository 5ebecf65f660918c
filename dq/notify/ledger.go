package notify

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// ledger keeps a state in a store. While there is no store, or the store is down, it keeps the state in memory.
type ledger struct {
	topic, key string

	mu      sync.Mutex
	state   state
	stored  string // the body of the note that was last read or written
	read    bool   // the state includes what the store held
	unsaved bool   // the state has changes that are not in the store
}

func keyOf(k history.Key) string { return string(encode([]string{k.Suite, k.Series, k.Period})) }

// maxConflicts is how often an update starts again because another process has changed the state first.
const maxConflicts = 20

// update changes the state even if the store fails, because a repeated alert is better than a lost one. If another
// process has changed the state meanwhile, it calls change again, on the new state.
func (l *ledger) update(ctx context.Context, store history.Store, now time.Time, change func(*state)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := storeContext(ctx)
	defer cancel()
	for conflicts, isApplied := 0, false; ; conflicts++ {
		hadChanges := l.unsaved
		var err error
		if store != nil && (!l.read || !l.unsaved) {
			err = l.load(ctx, store)
		}
		if !isApplied {
			l.apply(change)
		}
		isDone := true
		if err == nil && store != nil && l.unsaved {
			isDone, err = l.save(ctx, store, now, conflicts < maxConflicts)
		}
		if err != nil {
			return storeError(err)
		}
		if isDone {
			return nil
		}
		// Changes from an outage cannot be made again, so they are added to the stored state instead.
		isApplied, l.unsaved, l.read = hadChanges, hadChanges, false
	}
}

func (l *ledger) apply(change func(*state)) {
	l.state.Version = stateVersion
	before := string(encode(l.state))
	change(&l.state)
	l.unsaved = l.unsaved || string(encode(l.state)) != before
}

// save reports false if it gave way to another process.
func (l *ledger) save(ctx context.Context, store history.Store, now time.Time, givesWay bool) (saved bool, err error) {
	l.state.Revision++
	note := history.Note{Topic: l.topic, Key: l.key, Time: now, Body: string(encode(l.state))}
	if shared, ok := store.(history.SharedStore); ok && givesWay {
		saved, err = shared.ReplaceNote(ctx, note, l.stored)
	} else {
		err = store.AddNote(ctx, note)
		saved = err == nil
	}
	if saved {
		l.stored, l.unsaved = note.Body, false
	}
	return saved, err
}

var errStore = phrase.Errorf("storing the state of alerts")

func storeError(err error) error { return phrase.Errorf("%w: %w", errStore, err) }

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
	l.stored = ""
	if len(notes) > 0 {
		if stored, err = decodeState(notes[0]); err != nil {
			return err
		}
		l.stored = notes[0].Body
	}
	if l.unsaved {
		stored.add(l.state)
	}
	l.state = stored
	l.read = true
	return nil
}

func (l *ledger) hasUnsaved() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unsaved
}

// snapshot returns the state as the last update left it.
func (l *ledger) snapshot() state {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.state
	s.Open, s.Unsent = maps.Clone(s.Open), slices.Clone(s.Unsent)
	return s
}
