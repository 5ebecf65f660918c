package past

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/phrase"
)

func (h History) stateTopic() string { return accepted.Topic(h.Key.Suite, h.Key.Series, h.Key.Period) }

// states returns the state of each rule that has one, by rule ID.
func (h History) states(ctx context.Context, rules []*kinds.Rule) (map[string]accepted.State, error) {
	if !slices.ContainsFunc(rules, (*kinds.Rule).HasState) {
		return nil, nil
	}
	return h.States(ctx)
}

// States returns every state that is stored, by rule ID.
func (h History) States(ctx context.Context) (map[string]accepted.State, error) {
	notes, err := fetch(ctx, h, func(ctx context.Context) ([]history.Note, error) {
		return h.Store.Notes(ctx, history.NoteQuery{Topic: h.stateTopic(), Latest: true})
	})
	if err != nil {
		return nil, err
	}
	states := map[string]accepted.State{}
	for _, note := range notes {
		if states[note.Key], err = accepted.Parse(note.Body); err != nil {
			return nil, phrase.Errorf("the state of rule %s: %w", note.Key, err)
		}
	}
	return states, nil
}

// NoteState stores the new state of a rule.
func (h History) NoteState(ctx context.Context, rule string, state accepted.State, now time.Time) error {
	return h.Store.AddNote(ctx, history.Note{Topic: h.stateTopic(), Key: rule, Time: now, Body: state.String()})
}

// State returns what the rule has found in earlier runs, and what has been accepted.
func (p Past) State() accepted.State { return p.state }
