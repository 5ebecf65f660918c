package diff

import (
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
)

// append adds a driver's cell to a record. It reads the cell in the same way as decode.Value, but calls that slow
// function only in rare cases.
func (f *field) append(r record, cell any) record {
	if f.reading != asGiven {
		return f.appendValue(r, decode.Value(cell, f.value.Type, time.UTC))
	}
	if f.typ.Subtype == expr.JSONValue {
		return f.appendGiven(r, decode.Value(cell, f.typ, time.UTC))
	}
	var scratch [32]byte
	cell = decode.Plain(cell)
	switch cell := cell.(type) {
	case nil:
		return appendTag(r, tagNull)
	case string:
		if r, ok := appendPrinted(f, r, cell); ok {
			return r
		}
	case []byte:
		if r, ok := appendPrinted(f, r, cell); ok {
			return r
		}
	case int64:
		if f.typ.Kind != dialect.Text {
			r, _ = appendNumber(r, strconv.AppendInt(scratch[:0], cell, 10))
			return r
		}
	case float64:
		bits := 64
		if f.typ.Kind == dialect.Float && f.typ.Precision == 24 {
			bits = 32
		}
		if r, ok := appendNumber(r, strconv.AppendFloat(scratch[:0], cell, 'f', -1, bits)); ok {
			return r
		}
	case time.Time:
		if f.typ.Kind == dialect.Date || f.typ.Kind == dialect.Timestamp {
			cell = period.Wall(cell)
		}
		return f.appendTime(r, cell)
	}
	return f.appendValue(r, decode.Value(cell, f.typ, time.UTC))
}

func appendPrinted[T string | []byte](f *field, r record, text T) (record, bool) {
	switch {
	case isPrinted(f.typ.Kind):
		return appendText(r, text), true
	case f.typ.Kind.IsTime():
		t, form, ok := period.ParseTime(string(text))
		if !ok || (form == period.InstantForm && f.typ.Kind != dialect.Instant) {
			return r, false
		}
		return f.appendTime(r, t), true
	}
	return appendNumber(r, text)
}

// appendTime adds an instant, or a time without a zone that is given as UTC.
func (f *field) appendTime(r record, t time.Time) record {
	if f.toInstant {
		t, _ = period.Instant(t, f.zone)
	}
	if f.step > 0 {
		t = t.Truncate(f.step)
	}
	return appendTime(r, t)
}

func (f *field) appendValue(r record, v expect.Value) record {
	if f.reading == asGiven || v.IsNull() {
		return f.appendGiven(r, v)
	}
	return f.appendRead(r, v)
}

func (f *field) appendGiven(r record, v expect.Value) record {
	text := v.String()
	switch v.Type() {
	case expect.TypeNull:
		return appendTag(r, tagNull)
	case expect.TypeBoolean:
		if f.isUntypedPath() { // There, true is not 1.
			return appendText(r, booleanMark+text)
		}
		if text == "false" {
			return appendTag(r, tagZero)
		}
		r, _ = appendNumber(r, "1")
		return r
	case expect.TypeDate, expect.TypeTimestamp, expect.TypeInstant:
		t, _ := v.Time(f.zone)
		if f.typ.Kind == dialect.Date || f.typ.Kind == dialect.Timestamp {
			t, _ = v.Time(time.UTC)
		}
		return f.appendTime(r, t)
	case expect.TypeNumber, expect.TypeFloat:
		if r, ok := appendNumber(r, text); ok {
			return r
		}
		for tag, name := range notFinite {
			if text == name {
				return appendTag(r, tag)
			}
		}
	}
	return appendText(r, text)
}

// booleanMark tells the boolean true from the text "true". No valid UTF-8 contains it.
const booleanMark = "\xff"

func (f *field) isUntypedPath() bool { return f.typ.Kind == dialect.Dynamic && f.source.Origin != nil }

var notFinite = map[byte]string{tagMinusInfinity: "-Inf", tagInfinity: "+Inf", tagNaN: "NaN"}

// valueOf decodes a cell into a value of the column's own type.
func (f *field) valueOf(cell record) expect.Value {
	switch cell[0] {
	case tagNull:
		return expect.Value{}
	case tagText:
		if word, ok := strings.CutPrefix(string(textOf(cell)), booleanMark); ok && f.isUntypedPath() {
			return expect.ValueOf(word == "true")
		}
		return decode.Value(textOf(cell), dialect.Type{Kind: dialect.Text}, f.zone)
	case tagTime:
		t := timeOf(cell)
		if f.toInstant {
			t = t.In(f.zone)
		}
		return decode.Value(t, f.typ, f.zone)
	}
	n, finite := numberOf(cell)
	switch {
	case !finite:
		return decode.Value(notFinite[cell[0]], dialect.Type{Kind: dialect.Float}, f.zone)
	case f.typ.Kind == dialect.Float || (f.typ.Kind == dialect.Boolean && (n.IsZero() || n.String() == "1")):
		return decode.Value(n.String(), f.typ, f.zone)
	}
	return f.shown(expect.ValueOf(n.Rat()))
}

func valuesOf(fields []field, r record) []expect.Value {
	values := make([]expect.Value, len(fields))
	for i, cell := range cells(r)[:len(fields)] {
		values[i] = fields[i].valueOf(cell)
	}
	return values
}

// countOf decodes a cell that contains a count.
func countOf(cell record) int64 {
	n, _ := numberOf(cell)
	return n.IntPart()
}
