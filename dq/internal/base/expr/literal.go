package expr

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// KindOf returns the kind of column that a value belongs in.
func KindOf(v expect.Value) dialect.Kind {
	switch v.Type() {
	case expect.TypeBoolean:
		return dialect.Boolean
	case expect.TypeDate:
		return dialect.Date
	case expect.TypeTimestamp:
		return dialect.Timestamp
	case expect.TypeInstant:
		return dialect.Instant
	case expect.TypeText:
		return dialect.Text
	}
	return dialect.Decimal
}

// Literal is a value as a literal of its own type.
func Literal(v expect.Value) (*Expr, error) {
	typ := dialect.Type{Kind: KindOf(v)}
	text := v.String()
	switch typ.Kind {
	case dialect.Instant:
		t, _ := v.Time(time.UTC)
		text = t.Format(period.WallLayout)
	case dialect.Decimal:
		d, ok := v.Decimal()
		if !ok {
			return nil, phrase.Errorf("%s cannot be written in SQL", v)
		}
		text = d.String()
		if d.IsInteger() {
			typ.Kind = dialect.Integer
		}
	}
	return New(dialect.OpLiteral, typ, text), nil
}

// fit returns the nearest literals of a column's own type at or below v, and at or above it. They are
// equal if the column can hold v. With these literals, an engine never needs to round or convert.
// A date means its last instant if dayEnd is set, and its first instant otherwise.
func fit(column *Expr, v expect.Value, zone *time.Location, dayEnd bool) (below, above *Expr, err error) {
	typ := dialect.Type{Kind: column.Type.Kind, Precision: column.Type.Precision, Scale: column.Type.Scale}
	if typ.Kind == dialect.Text {
		literal := textLiteral(column.Type.Subtype, v.String())
		return literal, literal, nil
	}
	given := v
	v = unquoted(v)
	if v.Type() == expect.TypeBoolean {
		v = expect.ValueOf(map[string]int{"true": 1}[v.String()])
	}
	var low, high string
	switch t, isTime := v.Time(zone); {
	case IsDuration(column, v):
		seconds, _ := v.Decimal()
		literal := New(dialect.OpLiteral, dialect.Type{Kind: dialect.Decimal}, seconds.String())
		return literal, literal, nil
	case typ.Kind == dialect.Boolean && (v == expect.ValueOf(0) || v == expect.ValueOf(1)):
		low = fmt.Sprint(v == expect.ValueOf(1))
		high = low
	case typ.Kind.IsNumber() && v.Type() == expect.TypeNumber:
		d, _ := v.Decimal()
		low, high = fitNumber(column.Type, d)
		if typ.Kind == dialect.Float && typ.Precision == 24 && !fitsSingle(d) {
			typ.Precision = 53
		}
	case typ.Kind.IsTime() && isTime:
		low, high = fitTime(typ, v, t, dayEnd)
	default:
		return nil, nil, WrongType(column, "%s cannot be compared with the %s %q; give a value of the column's type",
			Describe(column), given.Type(), given)
	}
	return New(dialect.OpLiteral, typ, low), New(dialect.OpLiteral, typ, high), nil
}

// unquoted parses text as a number, time or boolean. It returns NULL for other text.
func unquoted(v expect.Value) expect.Value {
	if v.Type() != expect.TypeText {
		return v
	}
	parsed, err := expect.ParseValue(v.String())
	if err != nil {
		parsed, _ = expect.TypeBoolean.Parse(v.String())
	}
	return parsed
}

// IsDuration reports whether a column is compared with v in seconds. A plain 0 needs no unit.
func IsDuration(column *Expr, v expect.Value) bool {
	v = unquoted(v)
	return HasSeconds(column.Type) && (v.Type() == expect.TypeDuration || v == expect.ValueOf(0))
}

// Against returns a column in the form in which it is compared with v.
func Against(column *Expr, v expect.Value) *Expr {
	if IsDuration(column, v) {
		return Seconds(Exact(column))
	}
	return Exact(column)
}

// fitsSingle reports whether d is in the range of a 32-bit float. Engines refuse to round a number outside it.
func fitsSingle(d decimal.Decimal) bool {
	size := math.Abs(d.InexactFloat64())
	return size == 0 || (size >= math.SmallestNonzeroFloat32 && size <= math.MaxFloat32)
}

func fitNumber(typ dialect.Type, d decimal.Decimal) (low, high string) {
	// An integer column that may hold anything else may hold fractions too.
	if (typ.Kind == dialect.Integer && !typ.NaN) || (typ.Kind == dialect.Decimal && typ.Precision > 0) {
		return d.RoundFloor(int32(typ.Scale)).String(), d.RoundCeil(int32(typ.Scale)).String()
	}
	return d.String(), d.String()
}

func fitTime(typ dialect.Type, v expect.Value, instant time.Time, dayEnd bool) (low, high string) {
	wall := period.Wall(instant)
	if v.Type() != expect.TypeInstant {
		wall, _ = v.Time(time.UTC)
	}
	if dayEnd && v.Type() == expect.TypeDate {
		wall = wall.AddDate(0, 0, 1)
		instant, _ = period.Instant(wall, instant.Location())
		wall = wall.Add(-time.Nanosecond)
		instant = instant.Add(-time.Nanosecond)
	}
	t := wall
	layout := period.WallLayout
	step := time.Second
	for range min(typ.Precision, 9) {
		step /= 10
	}
	switch typ.Kind {
	case dialect.Date:
		layout = period.DateLayout
		step = 24 * time.Hour
	case dialect.Instant:
		t = instant.UTC()
	}
	last := time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).Add(-step) // no engine reads a later year
	write := func(t time.Time) string {
		if t.After(last) {
			t = last
		}
		return t.Format(layout)
	}
	end, repeated := period.RepeatedUntil(instant)
	if repeated && typ.Kind == dialect.Timestamp && v.Type() == expect.TypeInstant {
		// A clock time that occurs twice is read as its first occurrence, so all of that hour is before the bound.
		return write(end.Add(-step)), write(end)
	}
	return write(t.Truncate(step)), write(t.Add(step - time.Nanosecond).Truncate(step))
}

// CompareTo compares a column with a bound by <, <=, > or >=. A date includes its whole day.
func CompareTo(column *Expr, op string, bound expect.Value, zone *time.Location) (*Expr, error) {
	fromBelow := op == "<=" || op == ">"
	below, above, err := fit(column, bound, zone, fromBelow)
	if err != nil {
		return nil, err
	}
	literal := above
	if fromBelow {
		literal = below
	}
	if nearest, ok := nearestInType(literal); ok {
		// The type has no value between the bound and nearest, so only the result for nearest itself can change.
		op = op[:1]
		if (op == "<") == nearest.LessThan(decimal.RequireFromString(literal.Text)) {
			op += "="
		}
		literal = New(dialect.OpLiteral, literal.Type, nearest.String())
	}
	return Compare(Against(column, bound), op, literal), nil
}

// nearestInType returns the nearest number that a literal's type can hold, if it cannot hold the literal itself.
func nearestInType(literal *Expr) (nearest decimal.Decimal, ok bool) {
	if !isSingle(literal.Type) {
		return outOfRange(literal)
	}
	single, _ := strconv.ParseFloat(literal.Text, 32) // fit has checked its range.
	nearest = decimal.RequireFromString(strconv.FormatFloat(single, 'e', -1, 32))
	return nearest, nearest.String() != literal.Text
}

// outOfRange reports whether a number has more digits than its type allows. Some engines refuse such a number,
// and others round it. If it has, outOfRange also returns the nearest number that fits.
func outOfRange(literal *Expr) (limit decimal.Decimal, beyond bool) {
	typ := literal.Type
	if (typ.Kind != dialect.Integer && typ.Kind != dialect.Decimal) || typ.Precision == 0 {
		return limit, false
	}
	limit = decimal.New(1, int32(typ.Precision-typ.Scale)).Sub(decimal.New(1, int32(-typ.Scale)))
	d, _ := decimal.NewFromString(literal.Text)
	if d.IsNegative() {
		return limit.Neg(), d.LessThan(limit.Neg())
	}
	return limit, d.GreaterThan(limit)
}

// In tests whether a column holds one of the values, none of which is NULL.
func In(column *Expr, values []expect.Value, zone *time.Location) (*Expr, error) {
	var plain, durations []*Expr
	seen := make(map[string]bool, len(values))
	for _, v := range values {
		below, above, err := fit(column, v, zone, false)
		if err != nil {
			return nil, err
		}
		_, beyond := outOfRange(below)
		switch {
		case beyond || below.Text != above.Text || seen[below.key]:
			continue
		case IsDuration(column, v):
			durations = append(durations, below)
		default:
			plain = append(plain, below)
		}
		seen[below.key] = true
	}
	return Or(oneOf(Exact(column), plain), oneOf(Seconds(Exact(column)), durations)), nil
}

func oneOf(e *Expr, literals []*Expr) *Expr {
	if len(literals) == 0 {
		return Truth(false)
	}
	return New(dialect.OpIn, boolean, "", append([]*Expr{e}, literals...)...)
}

// Identity returns text that is equal for equal values, whichever engine or type they came from.
func Identity(zone *time.Location, values ...expect.Value) string {
	var key strings.Builder
	for _, v := range values {
		if t, ok := v.Time(zone); ok {
			v = expect.ValueOf(t.UTC())
		} else if v.Type() == expect.TypeBoolean {
			v = expect.ValueOf(map[string]int{"true": 1}[v.String()])
		}
		fmt.Fprintf(&key, "%t%s%q", v.IsNull(), KindOf(v), v)
	}
	return key.String()
}
