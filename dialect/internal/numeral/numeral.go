// Package numeral has the code for numbers that the dialects of strictly typed engines share.
package numeral

import (
	"errors"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// Double writes a float literal as a double with an exponent. A literal for a 32-bit float is first
// rounded to 32 bits. Otherwise a column's 0.1 would be above the bound 0.1.
func Double(o dialect.Operation) (string, error) {
	f, err := strconv.ParseFloat(o.Text, 32)
	if o.Type.Precision != 24 || err != nil {
		f, err = strconv.ParseFloat(o.Text, 64)
		if err != nil {
			return "", phrase.Errorf("a number beyond the range of a double: %w", errors.ErrUnsupported)
		}
	}
	return strconv.FormatFloat(f, 'e', -1, 64), nil
}

// Size returns the precision and scale of a decimal type that can hold a literal. These are at least those
// of its column, if they are known. It returns an error if the precision is greater than most.
func Size(o dialect.Operation, most int) (precision, scale int, err error) {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(o.Text, "-0"), ".")
	scale = max(len(fraction), o.Type.Scale)
	precision = max(len(whole)+scale, o.Type.Precision, 1)
	if precision > most {
		return 0, 0, phrase.Errorf("a number of more than %d digits: %w", most, errors.ErrUnsupported)
	}
	return precision, scale, nil
}

// IsInt64 reports whether a literal is an integer whose absolute value fits in 63 bits.
func IsInt64(o dialect.Operation) bool {
	_, err := strconv.ParseInt(strings.TrimPrefix(o.Text, "-"), 10, 64)
	return o.Type.Kind == dialect.Integer && err == nil
}

// Signed puts a negative number in parentheses. Otherwise a minus sign before it would start a comment.
func Signed(number string) string {
	if strings.HasPrefix(number, "-") {
		return "(" + number + ")"
	}
	return number
}

// WithoutTrailingZeros returns SQL that removes the trailing zeros from the fraction of a number's text.
// The engine's regexp_replace must use Java's syntax.
func WithoutTrailingZeros(text string) string {
	return "regexp_replace(" + text + ", '([.][0-9]*[1-9])0+$|[.]0+$', '$1')"
}

// MixesFloat reports whether an operation combines a float with a number of another kind. Without a
// cast, an engine may round both to 32 bits.
func MixesFloat(o dialect.Operation) bool {
	return (o.Args[0].Type.Kind == dialect.Float) != (o.Args[1].Type.Kind == dialect.Float)
}

// Wrapped returns o with each operand inserted into a template, in place of {0}.
func Wrapped(o dialect.Operation, template string) dialect.Operation {
	args := make([]dialect.Operand, len(o.Args))
	for i, arg := range o.Args {
		args[i] = dialect.Operand{SQL: strings.ReplaceAll(template, "{0}", arg.SQL), Type: arg.Type}
	}
	o.Args = args
	return o
}
