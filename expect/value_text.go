package expect

import (
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// String returns v as it is written in an expectation, such as 12.5, 5%, 1h30m or 2026-01-05.
// [Type.Parse] reads it back.
func (v Value) String() string {
	switch {
	case v.typ == TypeNull:
		return "NULL"
	case v.typ == TypeInvalid:
		return wording{}.Value(v).String()
	case v.typ == TypePercent:
		return v.text + "%"
	case v.typ == TypeDuration:
		return durationText(decimal.RequireFromString(v.text))
	case v.typ == TypeNumber && strings.Contains(v.text, "/"):
		return exact.Decimal(v.Rat()).String()
	}
	return v.text
}

// ParseValue reads a bound of any type: a number, percent, duration, date, time or ${parameter}.
// A time of day, such as 09:30, is the duration since midnight.
func ParseValue(text string) (Value, error) {
	text = strings.TrimSpace(text)
	types := [...]Type{TypeNumber, TypePercent, TypeDate, TypeTimestamp, TypeInstant, TypeDuration, TypeParam}
	for _, t := range types {
		if v, ok := t.parse(text); ok {
			return v, nil
		}
	}
	return Value{}, phrase.Errorf("%.200q is not a number, percent, duration or time", text)
}

// Parse reads a value of type t. A duration may also be given as a number of seconds.
func (t Type) Parse(text string) (Value, error) {
	v, ok := t.parse(text)
	if !ok {
		return Value{}, phrase.Errorf("%q is not a valid %s", text, t.word())
	}
	return v, nil
}

func (t Type) parse(text string) (Value, bool) {
	switch t {
	case TypeNull:
		return Value{}, true
	case TypeText:
		return Value{t, text}, true
	case TypeParam:
		return Value{t, text}, sqltext.HasReference(text)
	case TypeBoolean:
		lower := strings.ToLower(text)
		return Value{t, lower}, lower == "true" || lower == "false"
	case TypeFloat:
		switch strings.TrimSuffix(strings.ToLower(text), "inity") {
		case "nan", "-nan":
			return Value{t, "NaN"}, true
		case "inf", "+inf":
			return Value{t, "+Inf"}, true
		case "-inf":
			return Value{t, "-Inf"}, true
		}
		return parseNumber(t, text)
	case TypeNumber:
		return parseNumber(t, text)
	case TypePercent:
		digits, hasSign := strings.CutSuffix(text, "%")
		v, ok := parseNumber(t, strings.TrimSpace(digits))
		return v, ok && hasSign
	case TypeDuration:
		if v, ok := parseNumber(t, text); ok {
			return v, true
		}
		return parseDuration(strings.ToLower(text))
	}
	return parseTime(t, text)
}

func parseNumber(t Type, text string) (Value, bool) {
	d, ok := exact.Parse(text)
	if !ok {
		return Value{}, false
	}
	return Value{t, d.String()}, true
}

func parseTime(t Type, text string) (Value, bool) {
	at, form, ok := period.ParseTime(text)
	switch {
	case t == TypeDate && form == period.DateForm:
		return Value{t, text}, ok
	case t == TypeTimestamp && form == period.WallForm:
		return Value{t, at.Format(period.WallLayout)}, ok
	case t == TypeInstant && form == period.InstantForm:
		return instant(at), ok
	}
	return Value{}, false
}

var durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?)(ms|us|ns|[wdhms])`)

func parseDuration(text string) (Value, bool) {
	if sinceMidnight, ok := period.ParseClock(text); ok {
		return ValueOf(sinceMidnight), true
	}
	rest, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	seconds := new(big.Rat)
	for more := true; more; more = rest != "" {
		m := durationPart.FindStringSubmatch(rest)
		if m == nil {
			return Value{}, false
		}
		unit, _ := time.ParseDuration("1" + m[2])
		switch m[2] {
		case "d":
			unit = 24 * time.Hour
		case "w":
			unit = 7 * 24 * time.Hour
		}
		amount, ok := exact.Parse(m[1])
		if !ok {
			return Value{}, false
		}
		n := amount.Rat()
		seconds.Add(seconds, n.Mul(n, big.NewRat(int64(unit), int64(time.Second))))
		rest = rest[len(m[0]):]
	}
	if negative {
		seconds.Neg(seconds)
	}
	return fraction(TypeDuration, seconds), true
}

func durationText(seconds decimal.Decimal) string {
	if seconds.IsNegative() {
		return "-" + durationText(seconds.Neg())
	}
	text := ""
	for _, unit := range [...]struct {
		name    string
		seconds int64
	}{{"d", 86400}, {"h", 3600}, {"m", 60}} {
		var n decimal.Decimal
		n, seconds = seconds.QuoRem(decimal.NewFromInt(unit.seconds), 0)
		if !n.IsZero() {
			text += n.String() + unit.name
		}
	}
	if text == "" || !seconds.IsZero() {
		text += seconds.String() + "s"
	}
	return text
}
