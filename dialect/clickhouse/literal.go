package clickhouse

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/numeral"
	"github.com/assay/assay/internal/phrase"
)

func literal(o dialect.Operation) (string, error) {
	switch kind := o.Type.Kind; {
	case o.Type.Subtype == dialect.IPv6:
		return "toString(toIPv6(" + quote(o.Text, "'") + "))", nil
	case kind == dialect.Text:
		return quote(o.Text, "'"), nil
	case kind == dialect.Boolean:
		return o.Text, nil
	case kind == dialect.Date:
		return date(o.Text)
	case kind == dialect.Timestamp: // there is no type without a zone
		return dateTime(o, zone(o.Zone))
	case kind == dialect.Instant:
		return dateTime(o, "'UTC'")
	case kind == dialect.Float:
		double, err := numeral.Double(o)
		return numeral.Signed(double), err
	case numeral.IsInt64(o):
		return numeral.Signed(o.Text), nil
	}
	// Without a conversion, these numbers would be read as doubles.
	if o.Type.Kind == dialect.Integer {
		_, _, err := numeral.Size(dialect.Operation{Text: o.Text}, maxDigits)
		return "toInt256('" + o.Text + "')", err
	}
	precision, scale, err := numeral.Size(o, maxDigits)
	return fmt.Sprintf("CAST('%s' AS Decimal(%d, %d))", o.Text, precision, scale), err
}

func quote(text, mark string) string {
	return mark + strings.NewReplacer(`\`, `\\`, mark, `\`+mark, "\x00", `\0`).Replace(text) + mark
}

// date writes a date. Outside the range of Date32 it counts days from 1970, because toDate32 would
// return the nearest day inside that range.
func date(text string) (string, error) {
	day, err := time.Parse(time.DateOnly, text)
	if day.Year() < 1900 || day.Year() > 2299 {
		return fmt.Sprintf("(toDate32('1970-01-01') + (%d))", day.Unix()/(24*60*60)), err
	}
	return "toDate32('" + text + "')", err
}

func dateTime(o dialect.Operation, zone string) (string, error) {
	_, fraction, _ := strings.Cut(o.Text, ".")
	precision := max(len(fraction), o.Type.Precision)
	if precision > 7 && (o.Text < "1678" || o.Text >= "2262") {
		return "", phrase.Errorf("a time in nanoseconds outside the years 1678 to 2261: %w", errors.ErrUnsupported)
	}
	return fmt.Sprintf("toDateTime64('%s', %d, %s)", o.Text, precision, zone), nil
}

func zone(name string) string {
	if strings.ContainsAny(name[:1], "+-") {
		return "'Fixed/UTC" + name + ":00'"
	}
	return "'" + name + "'"
}
