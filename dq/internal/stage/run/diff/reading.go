package diff

import (
	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/canonical"
)

// reading is how the cells of two columns are normalized, so that equal values have the same representation.
type reading uint8

const (
	asGiven reading = iota
	asSeconds
	asUUID
	asDocument
)

func readingOf(a, b dialect.Type) reading {
	either := func(s dialect.Subtype) bool { return a.Subtype == s || b.Subtype == s }
	mayBeSeconds := func(t dialect.Type) bool { return expr.HasSeconds(t) || isPrinted(t.Kind) }
	switch {
	case a.Kind == dialect.Integer && b.Kind == dialect.Integer:
	case (expr.HasSeconds(a) || expr.HasSeconds(b)) && mayBeSeconds(a) && mayBeSeconds(b):
		return asSeconds
	case !isPrinted(a.Kind) || !isPrinted(b.Kind):
	case either(dialect.JSON):
		return asDocument
	case either(dialect.UUID) && a.Kind == dialect.Text && b.Kind == dialect.Text:
		return asUUID
	}
	return asGiven
}

// readAs sets the field's reading, and lets its engine do as much of the normalization as it can.
func (f *field) readAs(r reading, side Side) {
	f.paired = true
	f.reading = r
	switch {
	case r == asGiven || side.Conn == nil:
	case r == asUUID && f.typ.Subtype != dialect.UUID:
		f.value = expr.Lower(f.value)
	case r == asDocument:
		f.unordered = true
	case r == asSeconds:
		// The text of an interval depends on the session's settings, but its number of seconds does not.
		seconds := expr.Seconds(f.value)
		_, err := side.writer().SQL(seconds)
		f.unordered = err != nil || !expr.HasSeconds(f.typ)
		if !f.unordered {
			f.value = seconds
		}
	}
}

// appendRead adds a value that is not NULL, normalized according to the field's reading.
func (f *field) appendRead(r record, v expect.Value) record {
	switch text := v.String(); {
	case f.reading == asUUID:
		return appendText(r, canonical.Lower(text))
	case f.reading == asDocument:
		return appendText(r, canonical.JSON(text))
	case v.Type() == expect.TypeDuration:
		seconds, _ := v.Decimal()
		return f.appendGiven(r, expect.ValueOf(seconds))
	case f.value.Op == dialect.OpSeconds:
		return f.appendGiven(r, v)
	default:
		if seconds, ok := canonical.Seconds(text); ok {
			return f.appendGiven(r, expect.ValueOf(seconds))
		}
		return appendText(r, text)
	}
}

// shown turns the seconds in which a field was compared back into a time of day or a duration.
func (f *field) shown(v expect.Value) expect.Value {
	seconds, ok := v.Decimal()
	switch {
	case f.reading != asSeconds || !ok:
		return v
	case f.typ.Subtype != dialect.Duration:
		return expect.ValueOf(canonical.Clock(seconds))
	}
	length, _ := expect.TypeDuration.Parse(seconds.String()) // Any number of seconds is a valid duration.
	return length
}
