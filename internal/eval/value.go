package eval

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/run"
)

// kind says which field of a value holds it.
type kind uint8

const (
	null    kind = iota
	integer      // i
	boolean      // i, as 0 or 1
	fixed        // d
	float        // f
	text         // s
	instant      // t
	other        // raw
)

func (k kind) isNumber() bool { return k >= integer && k <= float }

// number is the part of a value that arithmetic needs, and all that a percentile keeps of it.
type number struct {
	kind kind
	i    int64
	f    float64
	d    decimal.Decimal
}

// value is a cell of the current row, or what was computed from one. Each is overwritten in place,
// so that a row allocates nothing.
type value struct {
	number
	s     string
	t     time.Time
	raw   reflect.Value
	loose bool // the text came from a driver.Valuer, which is also how drivers are given decimals
}

func (v *value) setInt(i int64)      { v.kind, v.i = integer, i }
func (v *value) setFloat(f float64)  { v.kind, v.f = float, f }
func (v *value) setText(s string)    { v.kind, v.s, v.loose = text, s, false }
func (v *value) setTime(t time.Time) { v.kind, v.t = instant, t }

func (v *value) setBool(b bool) {
	if v.kind, v.i = boolean, 0; b {
		v.i = 1
	}
}

// setDecimal refuses an exponent that would make a comparison write out a billion digits.
func (v *value) setDecimal(d decimal.Decimal) error {
	if e := d.Exponent(); e > 1000 || e < -1000 {
		return fmt.Errorf("a number with the exponent %d is out of range", e)
	}
	v.kind, v.d = fixed, d
	return nil
}

// setDigits reads a number. Anything else is a NaN.
func (v *value) setDigits(s string) {
	if i, err := strconv.ParseInt(s, 10, 64); err == nil {
		v.setInt(i)
	} else if d, ok := exact.Parse(s); !ok || v.setDecimal(d) != nil {
		v.setFloat(math.NaN())
	}
}

// set takes a value that another engine measured.
func (v *value) set(from expect.Value, zone *time.Location) {
	switch t, isTime := from.Time(zone); {
	case from.IsNull():
		v.kind = null
	case isTime:
		v.setTime(t)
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

func (n *number) isNaN() bool { return n.kind == float && math.IsNaN(n.f) }

func (n *number) isFinite() bool { return n.kind != float || (!math.IsNaN(n.f) && !math.IsInf(n.f, 0)) }

func (n *number) float() float64 {
	switch n.kind {
	case float:
		return n.f
	case fixed:
		return n.d.InexactFloat64()
	}
	return float64(n.i)
}

// decimal is for a number that is not a float.
func (n *number) decimal() decimal.Decimal {
	if n.kind == fixed {
		return n.d
	}
	return decimal.NewFromInt(n.i)
}

func (n *number) compare(m *number) int {
	switch {
	case n.kind == float || m.kind == float:
		return cmp.Compare(n.float(), m.float())
	case n.kind == fixed || m.kind == fixed:
		return n.decimal().Cmp(m.decimal())
	}
	return cmp.Compare(n.i, m.i)
}

// compare orders two values that are not NULL. A NaN, and values of different sorts, have no order.
func (v *value) compare(w *value) (order int, ok bool) {
	switch {
	case v.kind.isNumber() && w.kind.isNumber():
		return v.number.compare(&w.number), !v.isNaN() && !w.isNaN()
	case v.kind != w.kind:
		return 0, false
	case v.kind == instant:
		return v.t.Compare(w.t), true
	}
	return strings.Compare(v.text(), w.text()), true
}

// text gives a value that is not NULL as the operations on text take it.
func (v *value) text() string {
	switch v.kind {
	case text:
		return v.s
	case boolean:
		return strconv.FormatBool(v.i == 1)
	case instant:
		return v.t.Format(time.RFC3339Nano)
	case other:
		if v.raw.Kind() == reflect.Slice && v.raw.Type().Elem().Kind() == reflect.Uint8 {
			return string(v.raw.Bytes())
		}
		if encoded, err := json.Marshal(v.raw.Interface()); err == nil && string(encoded) != "{}" {
			return string(encoded)
		}
		return fmt.Sprint(v.raw.Interface())
	}
	return string(v.appendDigits(nil))
}

func (n *number) appendDigits(to []byte) []byte {
	switch {
	case n.kind == fixed:
		return append(to, n.d.String()...)
	case n.kind == float && n.f == 0: // of either sign
		return append(to, '0')
	case n.kind == float:
		return strconv.AppendFloat(to, n.f, 'f', -1, 64)
	}
	return strconv.AppendInt(to, n.i, 10)
}

// appendKey adds bytes that are equal for equal values, whatever their Go types.
func (v *value) appendKey(key []byte) []byte {
	switch v.kind {
	case null:
		return append(key, '-')
	case instant:
		return binary.AppendVarint(binary.AppendVarint(append(key, 't'), v.t.Unix()), int64(v.t.Nanosecond()))
	case text, other:
		s := v.text()
		return append(binary.AppendUvarint(append(key, 's'), uint64(len(s))), s...)
	}
	return append(v.appendDigits(append(key, 'n')), ';')
}

// readAs gives v as the kind that a rule needs, using spare if it must convert. What cannot be read
// so is a NaN, which fails every comparison.
func (v *value) readAs(want dialect.Kind, zone *time.Location, spare *value) *value {
	switch {
	case v.kind == null, want == dialect.Dynamic, want == dialect.Other,
		want == dialect.Text && v.kind == text, want.IsTime() && v.kind == instant, want.IsNumber() && v.kind.isNumber(),
		want == dialect.Boolean && (v.kind == boolean || v.kind == integer) && (v.i == 0 || v.i == 1):
		return v
	case want == dialect.Text:
		spare.setText(v.text())
		return spare
	case want.IsNumber() && v.kind == text && v.loose:
		spare.setDigits(v.s)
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
	spare.setFloat(math.NaN())
	return spare
}

// output gives v as a database's cell of the same type would be given.
func (v *value) output(typ dialect.Type, zone *time.Location) expect.Value {
	switch v.kind {
	case null:
		return expect.Value{}
	case integer:
		return expect.ValueOf(v.i)
	case boolean:
		return expect.ValueOf(v.i == 1)
	case fixed:
		return expect.ValueOf(v.d)
	case float:
		return run.Decode(v.f, typ, zone)
	case instant:
		return run.Decode(v.t, typ, cmp.Or(zone, v.t.Location()))
	case other:
		return run.Decode([]byte(v.text()), dialect.Type{Kind: dialect.Text}, zone)
	}
	return expect.ValueOf(v.s)
}
