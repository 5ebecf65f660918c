package history

import (
	"maps"
	"slices"
	"time"
)

// topic is the notes of one topic in memory.
type topic struct {
	notes  []Note           // in the order of adding
	places map[string][]int // in notes, by key
}

func (t *topic) add(note Note) {
	if t.places == nil {
		t.places = map[string][]int{}
	}
	t.places[note.Key] = append(t.places[note.Key], len(t.notes))
	t.notes = append(t.notes, note)
}

func (t *topic) list(q NoteQuery) []Note {
	keys := []string{q.Key}
	if q.Key == "" {
		keys = slices.Collect(maps.Keys(t.places))
	}
	var found []int
	for _, key := range keys {
		places := t.places[key]
		if q.Latest && len(places) > 0 {
			places = places[len(places)-1:]
		}
		found = append(found, places...)
	}
	slices.Sort(found)
	var notes []Note
	for _, place := range found {
		notes = append(notes, t.notes[place])
	}
	return notes
}

// pruned gives the topic without the notes from before a time that a later one supersedes.
func (t *topic) pruned(before time.Time) *topic {
	kept := new(topic)
	for place, note := range t.notes {
		places := t.places[note.Key]
		if place == places[len(places)-1] || !note.Time.Before(before) {
			kept.add(note)
		}
	}
	return kept
}
