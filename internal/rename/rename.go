// Package rename decides whether the history already knows that a suite or a rule was renamed.
package rename

import (
	"cmp"
	"slices"
	"time"
)

// fields are those of history.Rename, which this package cannot import.
type fields = struct {
	Suite  string    `json:"suite"`
	Rule   string    `json:"rule,omitzero"`
	Former string    `json:"former"`
	Time   time.Time `json:"time,omitzero"`
}

// Current returns the name that a rename leads to.
func Current[R ~fields](r R) string { return cmp.Or(fields(r).Rule, fields(r).Suite) }

// Find looks for a rename among the recorded ones, whatever its time. It reports false if the rename is not there, or
// if the name has been changed back since.
func Find[R ~fields](recorded []R, wanted R) (found R, ok bool) {
	r := fields(wanted)
	for _, candidate := range slices.Backward(recorded) {
		other := fields(candidate)
		switch {
		case r.Rule != "" && other.Rule == "" && other.Suite == r.Suite: // The suite has taken on more runs since.
			return found, false
		case (other.Rule == "") != (r.Rule == ""), r.Rule != "" && other.Suite != r.Suite:
		case Current(other) == r.Former:
			return found, false
		case other.Former == r.Former && Current(other) == Current(r):
			return candidate, true
		}
	}
	return found, false
}
