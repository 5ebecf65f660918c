package history

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/rename"
)

// Rename says that a suite or a rule continues the history of a former name. No stored run is changed by it.
// A runner records one for each name in the Formerly field of a suite or a rule.
type Rename struct {
	Suite  string `json:"suite"`         // the suite's current name
	Rule   string `json:"rule,omitzero"` // the rule's current ID; empty if the suite itself was renamed
	Former string `json:"former"`
	// Time is when it was renamed. A run that starts later keeps the former name, so that the name can be used
	// again. The zero time means no such limit.
	Time time.Time `json:"time,omitzero"`
}

const renamesTopic = "renames" // It is part of the stored format.

// RecordRenames stores those of the renames that are new, so that the queries of this package follow them.
func RecordRenames(ctx context.Context, store Store, renames ...Rename) error {
	known, err := Renames(ctx, store)
	if err != nil {
		return err
	}
	for _, r := range renames {
		if r.Suite == "" || r.Former == "" || r.Former == rename.Current(r) {
			return phrase.Errorf("a rename needs a suite, and a former name that differs from the current one")
		}
		if _, isKnown := rename.Find(known, r); isKnown {
			continue
		}
		r.Time = stored(r.Time)
		if own, ok := store.(QueryStore); ok { // It comes first, because the note says that the rename is complete.
			if err := own.ApplyRename(ctx, r); err != nil {
				return err
			}
		}
		body, _ := json.Marshal(r)
		note := Note{Topic: renamesTopic, Key: string(body), Time: r.Time, Body: string(body)}
		if err := store.AddNote(ctx, note); err != nil {
			return err
		}
		known = append(known, r)
	}
	return nil
}

// Renames lists the recorded renames, in the order in which they apply.
func Renames(ctx context.Context, store Store) ([]Rename, error) {
	notes, err := store.Notes(ctx, NoteQuery{Topic: renamesTopic, Latest: true})
	if err != nil {
		return nil, err
	}
	renames := make([]Rename, len(notes))
	for i, note := range notes {
		if err := json.Unmarshal([]byte(note.Body), &renames[i]); err != nil {
			return nil, phrase.Errorf("reading a rename: %w", err)
		}
	}
	return renames, nil
}

// renames are applied in their order.
type renames []Rename

// since returns the current name of a suite that had the given name at a time, and the later renames of its rules.
func (rs renames) since(suite string, at time.Time) (current string, ofRules renames) {
	for _, r := range rs {
		switch {
		case !r.Time.IsZero() && at.After(r.Time):
		case r.Rule == "" && r.Former == suite:
			suite = r.Suite
		case r.Rule != "" && r.Suite == suite:
			ofRules = append(ofRules, r)
		}
	}
	return suite, ofRules
}

// rule applies the renames of one suite's rules to an ID. A rule keeps its ID if another already had the new one.
func (rs renames) rule(id string, isTaken func(id string) bool) string {
	first := id
	for _, r := range rs {
		if r.Former == id && (r.Rule == first || !isTaken(r.Rule)) {
			id = r.Rule
		}
	}
	return id
}

// namesOfSuite lists a suite's current name, and then the names that it may have had, latest first.
func (rs renames) namesOfSuite(suite string) []string {
	return rs.namesOf([]string{suite}, func(r Rename) bool { return r.Rule == "" })
}

// namesOfRules lists some IDs of a suite's rules, and then the IDs that those rules may have had.
func (rs renames) namesOfRules(suite string, ids ...string) []string {
	suites := rs.namesOfSuite(suite)
	isOfARule := func(r Rename) bool { return r.Rule != "" && slices.Contains(suites, r.Suite) }
	return rs.namesOf(slices.Clone(ids), isOfARule)
}

func (rs renames) namesOf(names []string, applies func(Rename) bool) []string {
	for _, r := range slices.Backward(rs) {
		if applies(r) && slices.Contains(names, rename.Current(r)) && !slices.Contains(names, r.Former) {
			names = append(names, r.Former)
		}
	}
	return names
}
