package trino

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/numeral"
	"github.com/assay/assay/internal/phrase"
)

const (
	maxDigits = 38
	asDouble  = "CAST({0} AS DOUBLE)"
	asText    = "CAST({0} AS VARCHAR)"
)

func (tr trino) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpLiteral:
		return tr.literal(o)
	case dialect.OpExact:
		if first.Kind == dialect.Text {
			return text(o), nil
		}
	case dialect.OpText:
		return text(o), nil
	case dialect.OpOutput:
		return output(o), nil
	case dialect.OpSeconds:
		return seconds(o), nil
	case dialect.OpWiden: // A cast to text would keep only six digits.
		return o.Format("if(is_finite({0}), CAST(json_format(CAST({0} AS JSON)) AS DOUBLE), " + asDouble + ")"), nil
	case dialect.OpConvert:
		if o.Type.Kind == dialect.Instant && first.Kind == dialect.Date {
			o = numeral.Wrapped(o, "CAST({0} AS TIMESTAMP)")
		}
		if o.Type.Kind == dialect.Instant {
			return o.Format("with_timezone({0}, '" + o.Zone + "')"), nil
		}
	case dialect.OpCompare:
		if numeral.MixesFloat(o) {
			o = numeral.Wrapped(o, asDouble)
		}
	case dialect.OpIsNaN:
		return o.Format("is_nan({0})"), nil
	case dialect.OpIsFinite:
		return o.Format("is_finite({0})"), nil
	case dialect.OpMatch:
		return o.Format("regexp_like({0}, {1})"), nil
	case dialect.OpCodeAt:
		return o.Format("codepoint(CAST(substr({0}, " + o.Text + ", 1) AS VARCHAR(1)))"), nil
	case dialect.OpSum:
		switch first.Kind {
		case dialect.Integer:
			o = numeral.Wrapped(o, "CAST({0} AS DECIMAL(19, 0))")
		case dialect.Float:
			o = numeral.Wrapped(o, asDouble)
		}
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return "(" + microseconds(o) + ")", nil
		}
	case dialect.OpEncode:
		return encode(o)
	case dialect.OpHash:
		return o.Format("coalesce(from_base(substr(to_hex(sha256(to_utf8({0}))), 1, 15), 16), {1})"), nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpComment:
		return catalog(o), nil
	case dialect.OpStddev:
		o = numeral.Wrapped(o, asDouble)
	}
	return tr.read(o)
}

func (tr trino) literal(o dialect.Operation) (string, error) {
	switch kind := o.Type.Kind; {
	case kind == dialect.Text && strings.ContainsRune(o.Text, 0):
		return "U&'" + strings.NewReplacer("'", "''", `\`, `\\`, "\x00", `\0000`).Replace(o.Text) + "'", nil
	case kind == dialect.Instant:
		return "TIMESTAMP '" + o.Text + " UTC'", nil
	case kind == dialect.Float:
		double, err := numeral.Double(o)
		return numeral.Signed(double), err
	case kind.IsNumber() && !numeral.IsInt64(o): // a bare 1.5 is a double on some servers
		_, _, err := numeral.Size(o, maxDigits)
		return "DECIMAL '" + o.Text + "'", err
	}
	return tr.Standard.Render(o)
}

func text(o dialect.Operation) string {
	switch name, _, _ := strings.Cut(o.Args[0].Type.Name, "("); name {
	case "VARCHAR":
		return o.Args[0].SQL
	case "CHAR":
		return o.Format("trim(TRAILING ' ' FROM " + asText + ")")
	}
	return o.Format(asText)
}

func seconds(o dialect.Operation) string {
	if o.Args[0].Type.Subtype == dialect.Duration {
		return o.Format("(CAST(to_milliseconds({0}) AS DECIMAL(19, 0)) * DECIMAL '0.001')")
	}
	// No function gives a fraction finer than a millisecond, so the seconds are taken from HH:MM:SS.fff.
	return o.Format("(hour({0}) * 3600 + minute({0}) * 60 + CAST(substr(" + asText + ", 7) AS DECIMAL(14, 12)))")
}

func encode(o dialect.Operation) (string, error) {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Other || (t.Kind.IsTime() && t.Precision > 6):
		return "", phrase.Errorf("a checksum of this type: %w", errors.ErrUnsupported)
	case t.Kind == dialect.Decimal:
		return o.Format(numeral.WithoutTrailingZeros(asText)), nil
	case t.Kind == dialect.Float: // a cast would always write an exponent
		digits := numeral.WithoutTrailingZeros("json_format(CAST({0} AS JSON))")
		return o.Format("CASE WHEN {0} IS NOT NULL THEN " + digits + " END"), nil
	case t.Kind.IsTime():
		return "CAST(" + microseconds(o) + " AS VARCHAR)", nil
	}
	return o.Format(asText), nil
}

// microseconds adds the digits of the fraction to whole seconds, since no function counts finer than milliseconds.
func microseconds(o dialect.Operation) string {
	const whole = "date_diff('second', TIMESTAMP '1970-01-01', date_trunc('second', {0}))"
	t := o.Args[0].Type
	digits := max(t.Precision, 6) // A cast to fewer digits would round.
	fraction := fmt.Sprintf("CAST(substr(%s, -%d) AS BIGINT)", asText, digits)
	if digits > 6 {
		fraction += " / 1" + strings.Repeat("0", digits-6)
	}
	if t.Kind == dialect.Instant {
		o = numeral.Wrapped(o, "at_timezone({0}, 'UTC')")
	}
	o = numeral.Wrapped(o, fmt.Sprintf("CAST({0} AS TIMESTAMP(%d))", digits))
	return o.Format(whole + " * 1000000 + " + fraction)
}

// output converts times to text, because the driver would shift a clock time that does not exist in its own zone.
func output(o dialect.Operation) string {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Instant:
		clockType := "TIMESTAMP(" + strconv.Itoa(t.Precision) + ")"
		return o.Format("CAST(CAST(at_timezone({0}, 'UTC') AS " + clockType + ") AS VARCHAR)")
	case t.Kind.IsTime(), t.Subtype == dialect.TimeOfDay:
		return o.Format(asText)
	}
	return o.Args[0].SQL
}
