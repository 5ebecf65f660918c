package notify

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// state is what a route knows about one suite, series and period length. It is stored as one note, so
// that an open alert never counts as reported unless its message was either sent or stored.
type state struct {
	Version int        `json:"version"`
	Open    openAlerts `json:"open,omitempty"`
	Unsent  []unsent   `json:"unsent,omitempty"` // oldest first

	// The first release did not store the remaining fields.
	Revision int      `json:"revision,omitzero"`  // counts the writes, so that no two notes have the same body
	Sequence int      `json:"sequence,omitzero"`  // counts the messages
	Seen     []string `json:"seen,omitempty"`     // the outcomes of the last runs that changed it
	Followed []string `json:"followed,omitempty"` // the former names of the suite whose alerts it has taken over
}

// unsent is a message that has yet to be sent. If its To is set, only those recipients are left.
type unsent struct {
	Message
	Owner string   `json:"owner,omitzero"`  // of its findings, on a route with a Lookup
	Batch string   `json:"batch,omitzero"`  // if it is set, the message is only a part of that batch's digest
	Parts []string `json:"parts,omitempty"` // of a digest, the IDs of the parts that it was made from
}

const (
	stateVersion = 1
	maxUnsent    = 10 // for each owner
	maxSeen      = 32
)

func decodeState(n history.Note) (s state, err error) {
	if json.Unmarshal([]byte(n.Body), &s) != nil || s.Version != stateVersion {
		return s, phrase.Errorf("the note %s of %q is damaged, or was written by a later release", n.Key, n.Topic)
	}
	return s, nil
}

// queue adds an unsent message. If too many are waiting, the oldest is merged into the next one.
func (s *state) queue(m unsent) {
	s.Unsent = append(s.Unsent, m)
	var places []int
	for i, other := range s.Unsent {
		if other.Owner == m.Owner {
			places = append(places, i)
		}
	}
	if len(places) > maxUnsent {
		s.Unsent[places[1]].absorb(s.Unsent[places[0]])
		s.Unsent = slices.Delete(s.Unsent, places[0], places[0]+1)
	}
}

// absorb adds the findings of an older message that m does not repeat. A recovery does not repeat its failure.
func (m *unsent) absorb(older unsent) {
	type rule struct{ suite, series, period, id string }
	failed, named := map[rule]bool{}, map[rule]bool{}
	for _, f := range m.Findings {
		r := rule{f.Suite, f.Series, f.Period, f.Rule}
		named[r] = true
		failed[r] = failed[r] || !f.Recovered
	}
	kept := slices.DeleteFunc(slices.Clone(older.Findings), func(f Finding) bool {
		r := rule{f.Suite, f.Series, f.Period, f.Rule}
		return failed[r] || (named[r] && f.Recovered)
	})
	before := m.Message
	m.Findings = slices.Concat(m.Findings, kept)
	worstFirst(m.Findings)
	m.setTitle(before.heading, m.Findings)
	m.Parts = slices.Concat(m.Parts, older.Parts)
	m.To = nil // Everybody must get what was added.
}

func (s *state) remove(ids ...string) {
	s.Unsent = slices.DeleteFunc(s.Unsent, func(m unsent) bool { return slices.Contains(ids, m.ID) })
}

// add takes in a state that was made while the stored one could not be read. It is newer than the stored one.
func (s *state) add(newer state) {
	if s.Open == nil {
		s.Open = openAlerts{}
	}
	maps.Copy(s.Open, newer.Open)
	for _, m := range newer.Unsent {
		if !slices.ContainsFunc(s.Unsent, func(other unsent) bool { return other.ID == m.ID }) {
			s.Unsent = append(s.Unsent, m)
		}
	}
	s.Sequence = max(s.Sequence, newer.Sequence)
}
