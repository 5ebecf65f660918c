package expect

import (
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// Cause is a note as a program reads it: a stable code, and the names and numbers that its text is made from.
type Cause struct {
	Reason  reason.Code
	Details map[string]Value // Package reason lists those of each code.
}

// String gives the text of the note.
func (c Cause) String() string {
	return phrase.Note(c.Reason, func(name string) string {
		if v := c.Details[name]; !v.IsNull() {
			return v.String()
		}
		return ""
	})
}
