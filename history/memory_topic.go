package history

import (
	"maps"
	"slices"
	"time"
)

// topic holds the notes of one topic in memory.
type topic struct {
	notes  []Note           // in the order of adding
	places map[string][]int // indexes into notes, by key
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

// pruned returns the topic without the notes that are older than before and replaced by a later note.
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
