// Package cells finds the types of values that a file writes as text, and reads those values.
package cells

import (
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/period"
)

// Form is a set of the ways in which values are written.
type Form uint8

// The forms.
const (
	Integer Form = 1 << iota
	Number
	Boolean
	Date
	Timestamp // without an offset
	Instant
	Text
	Other // a nested value, or another that FormOf does not know
)

// Times has every form of a date or a time.
const Times = Date | Timestamp | Instant

// FormOf returns the one form of a value. A number with a leading zero is Text, since it is probably a code.
func FormOf(text string) Form {
	if form := numberForm(text); form != Text {
		return form
	}
	if _, ok := parseBoolean(text); ok {
		return Boolean
	}
	_, form := parseTime(text)
	return form
}

// Kind returns the kind of a column whose values have these forms. It is Dynamic if there are no values. It is also
// Dynamic if only some times have an offset, because the others then depend on the suite's time zone.
func (f Form) Kind() dialect.Kind {
	switch f {
	case Integer:
		return dialect.Integer
	case Number, Integer | Number:
		return dialect.Decimal
	case Boolean:
		return dialect.Boolean
	case Date:
		return dialect.Date
	case Timestamp, Date | Timestamp:
		return dialect.Timestamp
	case Instant:
		return dialect.Instant
	}
	if f&^Times == 0 {
		return dialect.Dynamic
	}
	return dialect.Text
}

// numberForm returns Integer, Number or Text. It matches -?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][+-]?\d{1,2})?
// by hand, because package regexp would take most of the time of reading a file.
func numberForm(text string) Form {
	whole, rest := cutDigits(strings.TrimPrefix(text, "-"))
	switch {
	case len(text) > maxNumberBytes:
		return Text
	case len(whole) > 1 && whole[0] == '0', whole == "" && !strings.HasPrefix(rest, "."):
		return Text
	case rest == "" && fitsInt64(text):
		return Integer
	case rest == "": // Such a long number is probably a code.
		return Text
	case rest[0] == '.':
		var fraction string
		fraction, rest = cutDigits(rest[1:])
		if fraction == "" {
			return Text
		}
	}
	if rest == "" || isExponent(rest) {
		return Number
	}
	return Text
}

// maxNumberBytes is the length of the longest number. With its exponent, it stays within what the engine accepts.
const maxNumberBytes = 900

// safeDigits is the number of digits that always fit in an int64.
const safeDigits = 18

func fitsInt64(integer string) bool {
	if len(integer) <= safeDigits {
		return true
	}
	_, err := strconv.ParseInt(integer, 10, 64)
	return err == nil
}

func isExponent(text string) bool {
	if len(text) < len("e1") || (text[0] != 'e' && text[0] != 'E') {
		return false
	}
	text = text[1:]
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	digits, rest := cutDigits(text)
	return rest == "" && (len(digits) == 1 || len(digits) == 2)
}

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

func parseBoolean(text string) (value, ok bool) {
	value = strings.EqualFold(text, "true")
	return value, value || strings.EqualFold(text, "false")
}

// parseTime returns the form Text if the text is not a time.
func parseTime(text string) (time.Time, Form) {
	t, form, ok := period.ParseTime(text)
	switch {
	case !ok:
		return t, Text
	case form == period.DateForm:
		return t, Date
	case form == period.WallForm:
		return t, Timestamp
	}
	return t, Instant
}
