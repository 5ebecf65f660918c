// Package exact converts between decimal text and fractions without losing digits.
package exact

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

// QuotientDigits is the minimum number of significant digits that are kept of a repeating decimal.
const QuotientDigits = 20

// The exponent has at most three digits, so that a few bytes of input cannot ask for a billion digits.
var numberText = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)

const (
	maxBytes  = 150_000 // more than PostgreSQL's longest number; parsing takes quadratic time
	maxPlaces = 5000    // so that a percent or nanoseconds stay within the 10,000 that package decimal reads
)

// Parse reads a number in decimal or scientific notation.
func Parse(text string) (decimal.Decimal, bool) {
	if len(text) > maxBytes || !numberText.MatchString(text) {
		return decimal.Decimal{}, false
	}
	d, err := decimal.NewFromString(text)
	return d, err == nil && d.Exponent() >= -maxPlaces
}

// Decimal converts r to a decimal. It keeps at least QuotientDigits of a repeating decimal, and every
// digit of any other.
func Decimal(r *big.Rat) decimal.Decimal {
	if r.IsInt() {
		return decimal.NewFromBigInt(r.Num(), 0)
	}
	places, ends := r.FloatPrec()
	if !ends {
		whole := len(strings.TrimPrefix(r.Num().String(), "-")) - len(r.Denom().String())
		places = max(QuotientDigits-whole, 10)
	}
	return decimal.RequireFromString(r.FloatString(places))
}

// Close reports whether a and b differ by at most one part in 10^digits of the larger.
func Close(a, b *big.Rat, digits int64) bool {
	gap := new(big.Rat).Sub(a, b)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(digits), nil)
	gap.Abs(gap)
	gap.Mul(gap, new(big.Rat).SetInt(scale))
	return gap.Cmp(new(big.Rat).Abs(a)) <= 0 || gap.Cmp(new(big.Rat).Abs(b)) <= 0
}

// Short rounds d for display. It keeps the whole part and at least the given number of significant digits,
// so that a small number never shows as zero.
func Short(d decimal.Decimal, digits int) decimal.Decimal {
	whole := d.NumDigits() + int(d.Exponent())
	return d.Round(int32(max(digits-whole, 2)))
}
