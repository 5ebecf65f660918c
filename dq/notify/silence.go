package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// Silence holds back the findings that match it for a while, as during maintenance. It changes no verdict, and
// recoveries are still sent. What is still failing when it ends is sent then.
type Silence struct {
	ID string `json:"id"` // set by [AddSilence] if it is empty

	// The next five fields are filters, like those of a [Route]. Without any, every finding matches.
	Suites []string `json:"suites,omitempty"`
	Rules  []string `json:"rules,omitempty"`  // their IDs
	Tags   []string `json:"tags,omitempty"`   // of the rule or its suite
	Owners []string `json:"owners,omitempty"` // the rule's owner or, if it has none, its suite's
	Routes []string `json:"routes,omitempty"` // their names

	From   time.Time `json:"from"` // the default is now
	Until  time.Time `json:"until"`
	Author string    `json:"author"`
	Reason string    `json:"reason"`
}

const silencesTopic = "silences" // It is part of the stored format.

func (s Silence) covers(route string, f Finding) bool {
	return among(s.Routes, route) && among(s.Suites, f.Suite) && among(s.Rules, f.Rule) &&
		among(s.Tags, f.Tags...) && among(s.Owners, f.Owner)
}

// AddSilence stores a silence for every router that uses the store, and returns its ID. It needs an end, an author and
// a reason. It replaces any silence that has the same ID.
func AddSilence(ctx context.Context, store history.Store, s Silence) (id string, err error) {
	if s.From.IsZero() {
		s.From = time.Now()
	}
	switch {
	case store == nil:
		return "", phrase.Errorf("a silence needs a history to be stored in")
	case !s.Until.After(s.From):
		return "", phrase.Errorf("a silence needs an end that comes after its start")
	case s.Author == "" || s.Reason == "":
		return "", phrase.Errorf("a silence needs an author and a reason")
	}
	s.ID = cmp.Or(s.ID, rand.Text())
	return s.ID, s.save(ctx, store)
}

func (s Silence) save(ctx context.Context, store history.Store) error {
	note := history.Note{Topic: silencesTopic, Key: s.ID, Time: s.From, Author: s.Author, Body: string(encode(s))}
	return store.AddNote(ctx, note)
}

// EndSilence ends a silence early, at the given time.
func EndSilence(ctx context.Context, store history.Store, id string, at time.Time) error {
	all, err := Silences(ctx, store)
	i := slices.IndexFunc(all, func(s Silence) bool { return s.ID == id })
	switch {
	case err != nil:
		return err
	case i < 0:
		return phrase.Errorf("there is no silence with the ID %.80q", id)
	case !at.Before(all[i].Until):
		return nil
	}
	all[i].Until = at
	return all[i].save(ctx, store)
}

// Silences lists the stored silences, including those that have ended.
func Silences(ctx context.Context, store history.Store) ([]Silence, error) {
	if store == nil {
		return nil, nil
	}
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: silencesTopic, Latest: true})
	if err != nil {
		return nil, err
	}
	all := make([]Silence, len(notes))
	for i, note := range notes {
		if err := json.Unmarshal([]byte(note.Body), &all[i]); err != nil {
			return nil, phrase.Errorf("reading the silence %q: %w", note.Key, err)
		}
	}
	return all, nil
}
