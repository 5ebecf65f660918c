package eval

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// classifyKnown recognises the types that mean more than their Go kind or their Value method says.
// Types from other modules are recognised by name and fields, so that they need not be imported.
func classifyKnown(t reflect.Type) (field, bool) {
	switch t {
	case reflect.TypeFor[time.Duration]():
		return plain(dialect.Type{Kind: dialect.Integer, Subtype: dialect.Duration}, readDuration), true
	case reflect.TypeFor[big.Int]():
		return plain(dialect.Type{Kind: dialect.Integer}, readBigInt), true
	case reflect.TypeFor[big.Rat]():
		return plain(dialect.Type{Kind: dialect.Decimal}, readBigRat), true
	case reflect.TypeFor[big.Float]():
		return plain(dialect.Type{Kind: dialect.Decimal, Infinite: true}, readBigFloat), true
	}
	switch {
	case isUUID(t):
		return uuidField(), true
	case t.Kind() != reflect.Struct:
		return field{}, false
	case t.Name() == "NullUUID" && shapeOf(t) == "UUID array, Valid bool" && isUUID(t.Field(0).Type):
		return uuidField().behind(throughValid), true
	case t.NumField() == 1 && t.Field(0).Anonymous && t.Field(0).IsExported():
		// A wrapper's Value would turn a day or a clock time into an instant.
		f, ok := classifyPgtype(t.Field(0).Type)
		return f.behind(0), ok && f.typ.Kind.IsTime()
	case isNullablePgtype(t) && !reflect.PointerTo(t).Implements(valuerType): // a Range or an Array
		return classifyKind(t).behind(unlessInvalid), true
	}
	return classifyPgtype(t)
}

// shapeOf lists a struct's fields with their kinds.
func shapeOf(t reflect.Type) string {
	var fields []string
	for f := range t.Fields() {
		fields = append(fields, f.Name+" "+f.Type.Kind().String())
	}
	return strings.Join(fields, ", ")
}

// isNullablePgtype reports whether t is a struct of pgx v5 that ends in Valid.
func isNullablePgtype(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && strings.HasSuffix(t.PkgPath(), "/pgtype") &&
		strings.HasSuffix(shapeOf(t), ", Valid bool")
}

// classifyPgtype recognises the types of pgx v5, which sqlc generates.
func classifyPgtype(t reflect.Type) (f field, ok bool) {
	if t.Kind() != reflect.Struct || !strings.HasSuffix(t.PkgPath(), "/pgtype") {
		return f, false
	}
	const ofTime = "Time struct, InfinityModifier int8, Valid bool"
	switch t.Name() + ": " + shapeOf(t) {
	case "Numeric: Int ptr, Exp int32, NaN bool, InfinityModifier int8, Valid bool":
		f = plain(dialect.Type{Kind: dialect.Decimal, NaN: true, Infinite: true}, readNumeric)
	case "Date: " + ofTime:
		f = plain(dialect.Type{Kind: dialect.Date, Infinite: true}, readTimeAs(day))
	case "Timestamp: " + ofTime:
		f = plain(dialect.Type{Kind: dialect.Timestamp, Precision: 9, Infinite: true}, readTimeAs(wall))
	case "Timestamptz: " + ofTime:
		f = plain(dialect.Type{Kind: dialect.Instant, Precision: 9, Infinite: true}, readTimeAs(instant))
	case "Time: Microseconds int64, Valid bool":
		f = plain(dialect.Type{Kind: dialect.Other, Subtype: dialect.TimeOfDay, Precision: 6}, readTimeOfDay)
	case "Interval: Microseconds int64, Days int32, Months int32, Valid bool":
		f = plain(dialect.Type{Kind: dialect.Other, Subtype: dialect.Duration}, readInterval)
	case "UUID: Bytes array, Valid bool":
		return uuidField().behind(throughValid), true
	case "Int2: Int16 int16, Valid bool", "Int4: Int32 int32, Valid bool", "Int8: Int64 int64, Valid bool",
		"Uint32: Uint32 uint32, Valid bool", "Uint64: Uint64 uint64, Valid bool", "Bool: Bool bool, Valid bool",
		"Float4: Float32 float32, Valid bool", "Float8: Float64 float64, Valid bool", "Text: String string, Valid bool":
		first := classifyKind(t.Field(0).Type)
		f = plain(first.typ, func(from reflect.Value, into *value) error { return first.leaf(from.Field(0), into) })
	default:
		return f, false
	}
	read := f.leaf
	f.valuer = true
	f.leaf = func(from reflect.Value, into *value) error {
		into.origin, into.raw = knownValuer, from
		return read(from, into)
	}
	return f.behind(unlessInvalid), true
}

func readNumeric(from reflect.Value, into *value) error {
	digits, ok := reflect.TypeAssert[*big.Int](from.Field(0))
	switch infinity := from.Field(3).Int(); {
	case !ok:
		return phrase.Errorf("%s does not contain a *big.Int", from.Type())
	case from.Field(2).Bool():
		into.setFloat(math.NaN())
	case infinity != 0:
		into.setFloat(math.Inf(int(infinity)))
	case digits == nil:
		into.setInt(0)
	default:
		return into.setDecimal(decimal.NewFromBigInt(digits, int32(from.Field(1).Int())))
	}
	return nil
}

func readTimeAs(k kind) reader {
	return func(from reflect.Value, into *value) error {
		if infinity := from.Field(1).Int(); infinity != 0 {
			into.setFloat(math.Inf(int(infinity)))
			return nil
		}
		into.setTimeAs(k, *pointerTo[time.Time](from.Field(0)))
		return nil
	}
}

// setTimeAs sets v to t. For a day or a wall-clock time, it uses t's clock reading and ignores its zone.
func (v *value) setTimeAs(k kind, t time.Time) {
	switch k {
	case day:
		t = period.Wall(t).Truncate(24 * time.Hour)
	case wall:
		t = period.Wall(t)
	}
	v.kind, v.t = k, t
}

func readTimeOfDay(from reflect.Value, into *value) error {
	into.kind, into.d = timeOfDay, decimal.New(from.Field(0).Int(), -6)
	return nil
}

func readInterval(from reflect.Value, into *value) error {
	whole := from.Field(1).Int()*canonical.Day + from.Field(2).Int()*canonical.Month
	into.kind, into.d = interval, decimal.New(from.Field(0).Int(), -6).Add(decimal.NewFromInt(whole))
	return nil
}

func readDuration(from reflect.Value, into *value) error {
	into.setInt(from.Int())
	into.origin = nanoseconds
	return nil
}

func readBigInt(from reflect.Value, into *value) error {
	n := pointerTo[big.Int](from)
	if n.IsInt64() {
		into.setInt(n.Int64())
		return nil
	}
	return into.setDecimal(decimal.NewFromBigInt(n, 0))
}

// A repeating decimal is rounded to fractionPlaces. Two different fractions whose denominators
// have at most maxDenominatorBits are further apart than that, so their order and equality stay exact.
const fractionPlaces, maxDenominatorBits = 80, 128

func readBigRat(from reflect.Value, into *value) error {
	r := pointerTo[big.Rat](from)
	if _, ends := r.FloatPrec(); ends {
		return into.setDecimal(exact.Decimal(r))
	}
	if r.Denom().BitLen() > maxDenominatorBits {
		return phrase.Errorf("a big.Rat whose denominator has over %d bits cannot be compared exactly; round it first",
			maxDenominatorBits)
	}
	return into.setDecimal(decimal.NewFromBigRat(r, fractionPlaces))
}

// readBigFloat uses the shortest decimal that identifies the value, as for any float.
func readBigFloat(from reflect.Value, into *value) error {
	const maxExponent = 3000 // of two, which is about 900 digits
	f := pointerTo[big.Float](from)
	if exponent := f.MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
		return phrase.Errorf("a big.Float with the exponent %d is out of range", exponent)
	}
	into.setDigits(f.Text('e', -1))
	if into.isNaN() {
		return phrase.Errorf("a big.Float has more than 1000 digits after its point; round it first")
	}
	return nil
}

const sampleUUID = "a1a2a3a4-a5a6-a7a8-a9aa-abacadaeafb0"

// isUUID reports whether t is 16 bytes that represent a UUID's usual text. It returns false for a
// driver.Valuer that stores them in another form, or returns NULL for zeros, so that its Value method is used.
func isUUID(t reflect.Type) (is bool) {
	if t.Kind() != reflect.Array || t.Len() != 16 || t.Elem().Kind() != reflect.Uint8 {
		return false
	}
	defer func() {
		if recover() != nil { // the host's methods need not accept the samples
			is = false
		}
	}()
	zeros, sample := reflect.New(t).Elem(), reflect.New(t).Elem()
	for i := range t.Len() {
		sample.Index(i).SetUint(0xa1 + uint64(i))
	}
	if reflect.PointerTo(t).Implements(valuerType) {
		var ofZeros, ofSample value
		return readValuer(zeros, &ofZeros) == nil && ofZeros.kind == text &&
			readValuer(sample, &ofSample) == nil && ofSample.s == sampleUUID
	}
	if stringer, ok := reflect.TypeAssert[fmt.Stringer](sample.Addr()); ok {
		return strings.EqualFold(stringer.String(), sampleUUID)
	}
	return strings.Contains(t.Name(), "UUID")
}

func uuidField() field {
	f := plain(dialect.Type{Kind: dialect.Text, Subtype: dialect.UUID}, func(from reflect.Value, into *value) error {
		into.setText(canonical.UUID(from.Bytes()))
		into.origin = uuidText
		return nil
	})
	f.valuer = true
	return f
}
