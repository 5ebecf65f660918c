// Package numeral is the handling of numbers that the dialects of strictly typed engines share.
package numeral

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
)

// Double writes a float literal with an exponent, as the double that equals it. For a single that
// is the nearest single, or a column's 0.1 would be above the bound 0.1.
func Double(o dialect.Operation) (string, error) {
	f, err := strconv.ParseFloat(o.Text, 32)
	if o.Type.Precision != 24 || err != nil {
		if f, err = strconv.ParseFloat(o.Text, 64); err != nil {
			return "", fmt.Errorf("a number beyond the range of a double: %w", errors.ErrUnsupported)
		}
	}
	return strconv.FormatFloat(f, 'e', -1, 64), nil
}

// Size gives the precision and scale of a decimal type that holds a literal: its column's, where
// that is known. It refuses one of more than most digits.
func Size(o dialect.Operation, most int) (precision, scale int, err error) {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(o.Text, "-0"), ".")
	scale = max(len(fraction), o.Type.Scale)
	precision = max(len(whole)+scale, o.Type.Precision, 1)
	if precision > most {
		return 0, 0, fmt.Errorf("a number of more than %d digits: %w", most, errors.ErrUnsupported)
	}
	return precision, scale, nil
}

// IsInt64 reports whether a literal is an integer whose size fits in 63 bits.
func IsInt64(o dialect.Operation) bool {
	_, err := strconv.ParseInt(strings.TrimPrefix(o.Text, "-"), 10, 64)
	return o.Type.Kind == dialect.Integer && err == nil
}

// Signed puts a negative number in parentheses, or a minus before it would start a comment.
func Signed(number string) string {
	if strings.HasPrefix(number, "-") {
		return "(" + number + ")"
	}
	return number
}

// WithoutTrailingZeros is SQL that drops the zeros which end the fraction of a number's text, on an
// engine whose replacements are Java's.
func WithoutTrailingZeros(text string) string {
	return "regexp_replace(" + text + ", '([.][0-9]*[1-9])0+$|[.]0+$', '$1')"
}

// MixesFloat reports whether an operation joins a float with a number of another kind. Left alone,
// an engine may round both to a single.
func MixesFloat(o dialect.Operation) bool {
	return (o.Args[0].Type.Kind == dialect.Float) != (o.Args[1].Type.Kind == dialect.Float)
}

// Wrapped gives o with each operand put in a template, in place of {0}.
func Wrapped(o dialect.Operation, template string) dialect.Operation {
	args := make([]dialect.Operand, len(o.Args))
	for i, arg := range o.Args {
		args[i] = dialect.Operand{SQL: strings.ReplaceAll(template, "{0}", arg.SQL), Type: arg.Type}
	}
	o.Args = args
	return o
}
