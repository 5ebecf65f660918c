package workbook

import (
	"slices"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

// origin is where a rule, or a suite's own settings, came from.
type origin struct {
	at         place
	typed      field.Typed
	accepted   []entry // the entries that were read without a mistake
	incomplete bool    // some part could not be read
}

// originOf returns where the rule at an index of dq.Suite.Rules came from. For any other index, it returns the
// suite's settings.
func originOf(index int, settings origin, ofRules []origin) origin {
	if index < 0 || index >= len(ofRules) {
		return settings
	}
	return ofRules[index]
}

// place returns the cell that sets a field. Without one, it returns the row, and false.
func (o origin) place(name string) (place, bool) {
	if e, ok := field.Place(name, o.accepted, entry.key); ok {
		return e.at, true
	}
	return o.at, false
}

// withHeader replaces the key of a field in a message with the header that the author typed for it.
func (o origin) withHeader(message phrase.Text, key string, v *vocabulary) phrase.Text {
	i := slices.IndexFunc(o.accepted, func(e entry) bool { return e.key() == key })
	isThatKind := func(e entry) bool { return e.name == kindHeader && string(v.kindOf(e.cell.Text).Name) == key }
	if i < 0 || slices.ContainsFunc(o.accepted, isThatKind) { // The word min is both a key and a kind.
		return message
	}
	return message.Map(func(word string) string {
		if word == key {
			return o.accepted[i].typed
		}
		return word
	})
}

// report adds a mistake at the cell that causes it, or else at the row.
func (r *reader) report(mistake field.Finding, from origin) {
	// A mistake without a place is most likely caused by a cell that could not be read.
	if at, placed := from.place(mistake.Field); placed || !from.incomplete {
		text := from.withHeader(mistake.Text, mistake.Field, r.vocabulary)
		r.addText(at, from.typed.Retell(mistake.Field, text))
	}
}
