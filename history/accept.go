package history

import (
	"context"
	"maps"
	"time"

	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/phrase"
)

// Acceptance says that what a rule last found is the new normal.
type Acceptance struct {
	Key
	Rule   string // its ID
	Author string
	Time   time.Time // when it was accepted; the default is now
}

// Accept ends a failure that would otherwise last: the changed columns that a schema_change rule last saw, the
// groups of a row_count rule that have vanished, or, for the rule "matching", the monitored tables that have gone. It
// returns an error if there is nothing to accept. An empty Period means "1d".
func Accept(ctx context.Context, store Store, a Acceptance) error {
	key, err := a.asRecorded()
	if err != nil {
		return err
	}
	if store, err = view(ctx, store); err != nil {
		return err
	}
	topic := accepted.Topic(key.Suite, key.Series, key.Period)
	notes, err := store.Notes(ctx, NoteQuery{Topic: topic, Key: a.Rule, Latest: true})
	var state accepted.State
	if len(notes) > 0 && a.Rule != "" {
		state, err = accepted.Parse(notes[0].Body)
	}
	switch {
	case err != nil:
		return phrase.Errorf("reading what rule %q last found: %w", a.Rule, err)
	case maps.Equal(state.Seen, state.Accepted):
		return phrase.Errorf("rule %q of suite %q has found no change to accept", a.Rule, a.Suite)
	case a.Time.IsZero():
		a.Time = time.Now()
	}
	state.Accepted = state.Seen
	return store.AddNote(ctx, Note{Topic: topic, Key: a.Rule, Time: a.Time, Author: a.Author, Body: state.String()})
}
