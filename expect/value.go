package expect

import (
	"database/sql/driver"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Type is the type of a [Value].
type Type string

// The types of values.
const (
	TypeNull      Type = ""          // NULL, or an undefined metric
	TypeNumber    Type = "number"    // an exact number
	TypeFloat     Type = "float"     // measured from floats, so compared within 1e-9; may be NaN or infinite
	TypePercent   Type = "percent"   // a bound such as 5%
	TypeDuration  Type = "duration"  // a length of time
	TypeDate      Type = "date"      // a day
	TypeTimestamp Type = "timestamp" // a clock time without a zone, read in the suite's time zone
	TypeInstant   Type = "instant"   // a time with an offset
	TypeText      Type = "text"
	TypeBoolean   Type = "boolean"
	TypeParam     Type = "param"   // text that contains ${name}, which is filled in when the suite runs
	TypeInvalid   Type = "invalid" // the result of a failed conversion; its text says why
)

// Value is a bound, a rule's argument or a measurement. Values can be compared with ==, and the
// zero Value is NULL.
type Value struct {
	typ  Type
	text string // the canonical form; "n/d" for a repeating decimal; seconds for a duration; a phrase if invalid
}

// Number is any of Go's integer and floating-point types. That includes [time.Duration].
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Bound lists the types that a test can compare a metric with. [Percent], [Date] and [Param] return a [Value].
type Bound interface {
	Number | decimal.Decimal | time.Time | Value
}

// Percent returns n percent. For example, Percent(0.5) is 0.5%.
func Percent[T Number | decimal.Decimal](n T) Value {
	v := ValueOf(n)
	if v.typ != TypeNumber {
		return invalid("%s is not a percentage", v)
	}
	return Value{TypePercent, v.text}
}

// Date returns a calendar day, which is read in the suite's time zone.
func Date(year int, month time.Month, day int) Value {
	v, err := TypeDate.Parse(fmt.Sprintf("%04d-%02d-%02d", year, month, day))
	if err != nil {
		return invalid("%v", err)
	}
	return v
}

// Param returns a placeholder for the named parameter or time variable of the run.
func Param(name string) Value {
	v, err := TypeParam.Parse("${" + name + "}")
	if err != nil {
		return invalid("%q is not a parameter's name", name)
	}
	return v
}

func invalid(format phrase.Format, args ...any) Value {
	why, _ := phrase.New(format, args...).MarshalJSON() // It cannot fail.
	return Value{TypeInvalid, string(why)}
}

// ValueOf converts nil, a bool, a string, any [Bound], a [*big.Rat], a [driver.Valuer] or a pointer
// to one of those. A float is converted to its shortest decimal, so 0.1 is exactly one tenth. For anything
// else, ValueOf returns a Value of [TypeInvalid], which validation reports.
func ValueOf(x any) Value {
	r := reflect.ValueOf(x)
	if x == nil || (r.Kind() == reflect.Pointer && r.IsNil()) {
		return Value{}
	}
	switch x := x.(type) {
	case Value:
		return x
	case *big.Rat:
		return fraction(TypeNumber, x)
	case *big.Int:
		return Value{TypeNumber, x.String()}
	case decimal.Decimal:
		if e := x.Exponent(); e > 1000 || e < -1000 {
			return invalid("a number with the exponent %d is out of range", e)
		}
		return Value{TypeNumber, x.String()}
	case time.Duration:
		return fraction(TypeDuration, big.NewRat(int64(x), int64(time.Second)))
	case time.Time:
		return instant(x)
	}
	if r.Kind() == reflect.Pointer && r.Elem().Kind() != reflect.Pointer {
		if v := ValueOf(r.Elem().Interface()); v.typ != TypeInvalid {
			return v
		}
	}
	if valuer, ok := x.(driver.Valuer); ok {
		if inner, err := valuer.Value(); err == nil && driver.IsValue(inner) {
			return ValueOf(inner)
		}
	}
	return basicValue(r)
}

func basicValue(r reflect.Value) Value {
	switch {
	case r.CanInt():
		return Value{TypeNumber, strconv.FormatInt(r.Int(), 10)}
	case r.CanUint():
		return Value{TypeNumber, strconv.FormatUint(r.Uint(), 10)}
	case r.CanFloat() && (math.IsNaN(r.Float()) || math.IsInf(r.Float(), 0)):
		return Value{TypeFloat, strconv.FormatFloat(r.Float(), 'f', -1, 64)}
	case r.CanFloat() && r.Float() == 0:
		return Value{TypeNumber, "0"}
	case r.CanFloat():
		return Value{TypeNumber, strconv.FormatFloat(r.Float(), 'f', -1, r.Type().Bits())}
	case r.Kind() == reflect.String:
		return Value{TypeText, r.String()}
	case r.Kind() == reflect.Bool:
		return Value{TypeBoolean, strconv.FormatBool(r.Bool())}
	}
	return invalid("a %s cannot be used as a value", r.Type())
}

func instant(t time.Time) Value {
	if _, offset := t.Zone(); offset%60 != 0 { // local mean time, which RFC 3339 cannot write
		t = t.UTC()
	}
	if t.Year() < 0 || t.Year() > 9999 {
		return invalid("the year %d is out of range", t.Year())
	}
	return Value{TypeInstant, t.Format(time.RFC3339Nano)}
}

func fraction(typ Type, r *big.Rat) Value {
	if _, ends := r.FloatPrec(); !ends && typ == TypeNumber {
		return Value{typ, r.String()}
	}
	return Value{typ, exact.Decimal(r).String()}
}

// Type returns the type of v.
func (v Value) Type() Type { return v.typ }

// IsNull reports whether v is NULL or undefined.
func (v Value) IsNull() bool { return v.typ == TypeNull }

// Rat returns the exact value of a number, a percent as a fraction, or a duration in seconds.
// It returns nil for anything else, including NaN and the infinities.
func (v Value) Rat() *big.Rat {
	if v.typ != TypeNumber && v.typ != TypeFloat && v.typ != TypePercent && v.typ != TypeDuration {
		return nil
	}
	r := new(big.Rat)
	if n, err := strconv.ParseInt(v.text, 10, 64); err == nil { // most are counts
		r.SetInt64(n)
	} else {
		r, _ = r.SetString(v.text) // nil for NaN and the infinities
	}
	if v.typ == TypePercent {
		r.Quo(r, big.NewRat(100, 1))
	}
	return r
}

// Decimal is like [Value.Rat], but returns a decimal. A repeating decimal keeps at least 20 digits.
// It reports false if Rat would return nil.
func (v Value) Decimal() (decimal.Decimal, bool) {
	r := v.Rat()
	if r == nil {
		return decimal.Decimal{}, false
	}
	return exact.Decimal(r), true
}

// Time returns a date, timestamp or instant as a time in zone. For a date, this is the start of the day.
// It reports false for any other type.
func (v Value) Time(zone *time.Location) (time.Time, bool) {
	if v.typ != TypeDate && v.typ != TypeTimestamp && v.typ != TypeInstant {
		return time.Time{}, false
	}
	t, err := period.ParseIn(v.text, zone)
	return t, err == nil
}

// Int64 returns a whole number. It reports false for a fraction, for a number that does not fit in an
// int64, and for any other type.
func (v Value) Int64() (int64, bool) {
	r := v.Rat()
	if r == nil || v.typ == TypeDuration || !r.IsInt() || !r.Num().IsInt64() {
		return 0, false
	}
	return r.Num().Int64(), true
}

// Float64 returns the float nearest to [Value.Rat], or a NaN or an infinity. It reports false for anything else.
func (v Value) Float64() (float64, bool) {
	if r := v.Rat(); r != nil {
		f, _ := r.Float64()
		return f, true
	}
	if v.typ != TypeFloat {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.text, 64)
	return f, err == nil
}

// Duration returns a duration, rounded to the nanosecond. It reports false for a duration of more than
// 292 years, which does not fit, and for any other type.
func (v Value) Duration() (time.Duration, bool) {
	if v.typ != TypeDuration {
		return 0, false
	}
	nanoseconds := decimal.RequireFromString(v.text).Shift(9).Round(0).BigInt()
	if !nanoseconds.IsInt64() {
		return 0, false
	}
	return time.Duration(nanoseconds.Int64()), true
}

// Bool returns a boolean. The second result is false for any other type.
func (v Value) Bool() (b, ok bool) { return v == ValueOf(true), v.typ == TypeBoolean }

// Equal reports whether v and w are the same value, however they are written. Unlike with ==, the
// float 0.5 equals the number 0.5 and 50%, and an instant equals the same instant in another zone.
// Floats are compared without tolerance. NULL equals NULL, and NaN equals NaN.
func (v Value) Equal(w Value) bool {
	if v.typ == TypeInstant && w.typ == TypeInstant {
		a, _ := v.Time(time.UTC)
		b, _ := w.Time(time.UTC)
		return a.Equal(b)
	}
	a, b := v.Rat(), w.Rat()
	if a == nil || b == nil {
		return v == w
	}
	return a.Cmp(b) == 0 && (v.typ == TypeDuration) == (w.typ == TypeDuration)
}
