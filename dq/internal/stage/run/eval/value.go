package eval

import (
	"cmp"
	"math"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// kind says which field of a value holds it.
type kind uint8

const (
	null      kind = iota
	integer        // i
	boolean        // i, as 0 or 1
	fixed          // d, or i and places if isSmall
	float          // f
	text           // s
	instant        // t
	day            // t, as its midnight in UTC
	wall           // t, a clock time without a zone, as if in UTC
	timeOfDay      // d, in seconds
	interval       // d, in seconds
	other          // raw
)

func (k kind) isTime() bool { return k >= instant && k <= wall }

func (k kind) isNumber() bool { return k >= integer && k <= float }

// value is a cell of the current row, or what was computed from one. Each is overwritten in place,
// so that a row allocates nothing.
type value struct {
	number
	s      string
	t      time.Time
	raw    reflect.Value
	origin origin
}

// origin is what a value's Go type says beyond its kind.
type origin uint8

const (
	ordinary    origin = iota
	knownValuer        // raw is a driver.Valuer that was read by its fields
	uuidText           // the text is a UUID in lower case
	nanoseconds        // the integer is a time.Duration
	parsed             // s is the text in a file that the value was read from
	compound           // the text is how a driver.Valuer writes several values, such as an array or a point
	// Drivers are given decimals as text, so the text of any other driver.Valuer may be a number.
	numeral      // its Go type contains a number
	maybeNumeral // its Go type does not show whether it is a number
)

func (v *value) mayBeNumeral() bool { return v.kind == text && v.origin >= numeral }

func (v *value) setInt(i int64)      { v.kind, v.i = integer, i }
func (v *value) setFloat(f float64)  { v.kind, v.f, v.single = float, f, false }
func (v *value) setText(s string)    { v.kind, v.s = text, s }
func (v *value) setTime(t time.Time) { v.kind, v.t = instant, t }

func (v *value) setBool(b bool) {
	v.kind, v.i = boolean, 0
	if b {
		v.i = 1
	}
}

// setDecimal rejects an extreme exponent, which could make a comparison expand a billion digits.
func (v *value) setDecimal(d decimal.Decimal) error {
	if e := d.Exponent(); e > 1000 || e < -1000 {
		return phrase.Errorf("a number with the exponent %d is out of range", e)
	}
	v.setFixed(d)
	return nil
}

// setDigits reads a number or an infinity. Anything else is a NaN.
func (v *value) setDigits(s string) {
	if small, ok := exact.ParseSmall(s); ok && small.Places > 0 {
		v.setSmall(small)
		return
	}
	if i, err := strconv.ParseInt(s, 10, 64); err == nil {
		v.setInt(i)
		return
	}
	if d, ok := exact.Parse(s); ok && v.setDecimal(d) == nil {
		return
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || !math.IsInf(f, 0) {
		f = math.NaN()
	}
	v.setFloat(f)
}

// set sets v to a value that another engine measured.
func (v *value) set(from expect.Value, zone *time.Location) {
	switch t, isTime := from.Time(zone); {
	case from.IsNull():
		v.kind = null
	case from.Type() == expect.TypeDate || from.Type() == expect.TypeTimestamp:
		v.kind = wall
		v.t, _ = from.Time(time.UTC)
	case isTime:
		v.setTime(t)
	case from.Type() == expect.TypeDuration:
		v.kind = interval
		v.d, _ = from.Decimal()
	case from.Type() == expect.TypeBoolean:
		v.setBool(from == expect.ValueOf(true))
	case from.Type() == expect.TypeNumber:
		v.setDigits(from.String())
	case from.Type() == expect.TypeFloat:
		f, _ := strconv.ParseFloat(from.String(), 64)
		v.setFloat(f)
	default:
		v.setText(from.String())
	}
}

// text returns v, which is not NULL, as the input for text operations.
func (v *value) text() string {
	switch {
	case v.kind == text, v.origin == parsed:
		return v.s
	case v.origin == knownValuer:
		var given value
		if readValuer(v.raw, &given) == nil {
			given.origin = ordinary
			return given.text()
		}
	}
	switch v.kind {
	case boolean:
		return strconv.FormatBool(v.i == 1)
	case instant, day, wall:
		return v.t.Format(time.RFC3339Nano)
	case timeOfDay, interval:
		return canonical.Clock(v.d)
	case other:
		return printOpaque(v.raw)
	}
	return string(v.appendDigits(nil))
}

// isText reports whether v is a string, or bytes that are valid UTF-8.
func (v *value) isText() bool {
	return v.kind == text || (v.kind == other && isBytes(v.raw.Type()) && utf8.Valid(v.raw.Bytes()))
}

// holds is the test of expr.Holds.
func (v *value) holds(wanted dialect.Kind, spare *value) bool {
	switch wanted {
	case dialect.Text:
		return v.isText()
	case dialect.Boolean:
		return v.kind == boolean
	case dialect.Instant:
		return v.kind.isTime()
	}
	n := v.readAs(dialect.Decimal, nil, spare)
	switch {
	case n.kind == boolean || n.isNaN():
		return false
	case wanted != dialect.Integer || n.kind == integer:
		return true
	case n.kind == float: // which is how package json decodes an integer
		return n.isFinite() && n.f == math.Trunc(n.f)
	}
	return n.decimal().IsInteger()
}

// readAs returns v as the kind that a rule needs, using spare if it must convert. A value that cannot be
// converted becomes a NaN, which fails every comparison.
func (v *value) readAs(want dialect.Kind, zone *time.Location, spare *value) *value {
	spare.origin = ordinary
	switch {
	case v.kind == null, want == dialect.Dynamic, want == dialect.Other,
		want == dialect.Text && v.kind == text, want.IsNumber() && v.kind.isNumber(),
		want.IsTime() && (v.kind == instant || v.isInfinite()),
		want.IsTime() && want != dialect.Instant && v.kind.isTime(),
		want == dialect.Boolean && (v.kind == boolean || v.kind == integer) && (v.i == 0 || v.i == 1):
		return v
	case want == dialect.Text && (v.kind != other || isBytes(v.raw.Type())):
		spare.setText(v.text())
		return spare
	case want.IsNumber() && v.kind == text && (v.mayBeNumeral() || v.origin == knownValuer):
		spare.setDigits(v.s)
		return spare
	case want.IsTime() && v.kind.isTime():
		t, _ := period.Instant(v.t, zone)
		spare.setTime(t)
		return spare
	case want.IsTime() && v.kind == text:
		if t, form, ok := period.ParseTime(v.s); ok {
			if form != period.InstantForm {
				t, _ = period.Instant(t, zone)
			}
			spare.setTime(t)
			return spare
		}
	}
	spare.s = ""
	spare.setFloat(math.NaN())
	return spare
}

// setSeconds sets v to the seconds of a time of day or a duration. Anything else is a NaN.
func (v *value) setSeconds(from *value) {
	switch {
	case from.kind == timeOfDay || from.kind == interval:
		v.setFixed(from.d)
	case from.kind == integer && from.origin == nanoseconds && from.i%int64(time.Second) == 0:
		v.setInt(from.i / int64(time.Second))
	case from.kind == integer && from.origin == nanoseconds:
		v.setFixed(decimal.New(from.i, -9))
	default:
		v.setFloat(math.NaN())
		if from.kind != text {
			return
		}
		if seconds, ok := canonical.Seconds(from.s); ok {
			v.setFixed(seconds)
		}
	}
}

// output returns v in the same form as a database cell of the same type.
func (v *value) output(typ dialect.Type, zone *time.Location) expect.Value {
	switch v.kind {
	case null:
		return expect.Value{}
	case integer:
		return expect.ValueOf(v.i)
	case boolean:
		return expect.ValueOf(v.i == 1)
	case fixed:
		return expect.ValueOf(v.decimal())
	case float:
		return decode.Value(v.f, typ, zone)
	case instant:
		return decode.Value(v.t, typ, cmp.Or(zone, v.t.Location()))
	case day:
		return decode.Value(v.t, dialect.Type{Kind: dialect.Date}, zone)
	case wall:
		return decode.Value(v.t, dialect.Type{Kind: dialect.Timestamp}, zone)
	case timeOfDay:
		return expect.ValueOf(canonical.Clock(v.d))
	case interval:
		length, _ := expect.TypeDuration.Parse(v.d.String()) // any number of seconds is valid
		return length
	case other:
		return decode.Value([]byte(printOpaque(v.raw)), dialect.Type{Kind: dialect.Text}, zone)
	}
	return expect.ValueOf(v.s)
}
