package canonical

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/internal/exact"
)

// The lengths of an interval's units in seconds, as SQL engines compare them.
const (
	Day   = 24 * 60 * 60
	Month = 30 * Day
)

var (
	clockText = regexp.MustCompile(`^([+-]?)(\d{1,12}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,12})?))?$`)
	units     = map[string]int64{"day": Day, "mon": Month, "month": Month, "year": 12 * Month}
)

// Seconds reads a time of day such as 09:30:00.5, or an interval such as "1 year 2 mons -3 days 04:05:06".
func Seconds(text string) (total decimal.Decimal, ok bool) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return total, false
	}
	for ; len(words) > 1; words = words[2:] {
		amount, isNumber := exact.Parse(words[0])
		unit, isUnit := units[strings.TrimSuffix(words[1], "s")]
		if !isNumber || !isUnit {
			return total, false
		}
		total = total.Add(amount.Mul(decimal.NewFromInt(unit)))
	}
	if len(words) == 0 {
		return total, true
	}
	parts := clockText.FindStringSubmatch(words[0])
	if parts == nil {
		return total, false
	}
	var clock decimal.Decimal
	for _, part := range parts[2:] {
		clock = clock.Mul(decimal.NewFromInt(60)).Add(decimal.RequireFromString("0" + part))
	}
	if parts[1] == "-" {
		clock = clock.Neg()
	}
	return total.Add(clock), true
}

// Clock writes the seconds since midnight as a time of day.
func Clock(seconds decimal.Decimal) string {
	if seconds.IsNegative() {
		return "-" + Clock(seconds.Neg())
	}
	whole := seconds.IntPart()
	fraction := strings.TrimPrefix(seconds.Sub(seconds.Floor()).String(), "0")
	return fmt.Sprintf("%02d:%02d:%02d%s", whole/3600, whole/60%60, whole%60, fraction)
}
