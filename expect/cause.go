package expect

import (
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// Cause is the machine-readable form of a note: a stable code, and the names and numbers in its text.
type Cause struct {
	Reason  reason.Code
	Details map[string]Value // Package reason lists the details of each code.
}

// String returns the text of the note.
func (c Cause) String() string {
	return phrase.Note(c.Reason, func(name string) string {
		if v := c.Details[name]; !v.IsNull() {
			return v.String()
		}
		return ""
	})
}
