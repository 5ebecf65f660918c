package expect

import (
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Cause is the machine-readable form of a note: a stable code, and the names and numbers in its text.
type Cause struct {
	Reason  reason.Code
	Details map[string]Value // Package reason lists the details of each code.
	phrases                  //nolint:unused // Package hidden reads it.
}

// phrases has the texts behind some strings, such as details that are sentences, so that they can be translated.
type phrases = hidden.Field[phrase.Book] //nolint:unused // Package hidden reads it.

// String returns the text of the note, in English.
func (c Cause) String() string {
	return phrase.Note(c.Reason, func(name string) phrase.Text {
		if v := c.Details[name]; !v.IsNull() {
			return phrase.Plain(v.String())
		}
		return phrase.Text{}
	}).String()
}
