package hive

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/numeral"
	"github.com/assay/assay/internal/phrase"
)

const (
	maxDigits = 38
	asDouble  = "CAST({0} AS DOUBLE)"
	asText    = "CAST({0} AS STRING)" // this drops the padding of CHAR(n)
)

// Times are counted from their parts, because unix_timestamp depends on the session's zone.
const (
	daysInSeconds = "CAST(datediff({0}, DATE '1970-01-01') AS BIGINT) * 86400"
	microseconds  = "((" + daysInSeconds + " + hour({0}) * 3600 + minute({0}) * 60 + second({0})) * 1000000" +
		" + CAST(substr(concat(substr(" + asText + ", 21), '000000'), 1, 6) AS BIGINT))"
)

var serverWide = regexp.MustCompile(`(?i)^set\s+system:`)

func (h hive) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpName:
		// Hive reads ${ as a variable, and reads a column whose name has a backtick as all NULL.
		if strings.Contains(o.Text, "${") || strings.Contains(o.Text, "`") {
			return "", phrase.Errorf("a name that contains ${ or a backtick: %w", errors.ErrUnsupported)
		}
		return "`" + o.Text + "`", nil
	case dialect.OpLiteral:
		return h.literal(o)
	case dialect.OpExact:
		return exact(o), nil
	case dialect.OpText:
		return o.Format(asText), nil
	case dialect.OpWiden:
		return o.Format("CAST(CAST(CAST({0} AS FLOAT) AS STRING) AS DOUBLE)"), nil
	case dialect.OpConvert:
		if o.Type.Kind == dialect.Integer {
			return o.Format("CAST({0} AS INT)"), nil
		}
	case dialect.OpCompare:
		if numeral.MixesFloat(o) {
			o = numeral.Wrapped(o, asDouble)
		}
	case dialect.OpIsNaN: // whether NaN equals itself depends on vectorization
		return o.Format("(" + asText + " = 'NaN')"), nil
	case dialect.OpIsFinite:
		return o.Format("(abs({0}) <= 1.7976931348623157e308D)"), nil
	case dialect.OpSample:
		return "(rand() < " + o.Text + ")", nil
	case dialect.OpContains:
		return o.Format("(instr({0}, {1}) > 0)"), nil
	case dialect.OpMatch:
		return o.Format("({0} RLIKE {1})"), nil
	case dialect.OpConcat:
		return "concat(" + o.Join(", ") + ")", nil
	case dialect.OpCount:
		if len(o.Args) == 0 { // Hive answers count(*) from statistics, which miss files that others have added
			return "count(rand())", nil
		}
	case dialect.OpSum:
		return sum(o), nil
	case dialect.OpStddev:
		o = numeral.Wrapped(o, asDouble)
	case dialect.OpSchemas:
		return "SHOW SCHEMAS", nil
	case dialect.OpColumns:
		return o.Format("DESCRIBE {0}"), nil
	case dialect.OpComment:
		return o.Format("SHOW TBLPROPERTIES {0}"), nil
	case dialect.OpPartitions:
		return o.Format("SHOW PARTITIONS {0}"), nil
	case dialect.OpTicks:
		if first.Kind == dialect.Date {
			return o.Format("(" + daysInSeconds + " * 1000000)"), nil
		}
		if first.Kind == dialect.Timestamp {
			return o.Format(microseconds), nil
		}
	case dialect.OpTruncate:
		return "", phrase.Errorf("truncating a time: %w", errors.ErrUnsupported)
	case dialect.OpWithin:
		// The difference of such numbers may be rounded.
		if first.Kind == dialect.Decimal && (first.Precision == 0 || first.Precision > 28) {
			return "", phrase.Errorf("a tolerance on numbers of over 28 digits: %w", errors.ErrUnsupported)
		}
	case dialect.OpSession:
		if serverWide.MatchString(o.Args[0].SQL) {
			return "", phrase.Errorf("setting a system property for only one session: %w", errors.ErrUnsupported)
		}
	}
	return h.read(o)
}

func (h hive) literal(o dialect.Operation) (string, error) {
	switch kind := o.Type.Kind; {
	case kind == dialect.Text:
		return stringLiteral(o.Text), nil
	case kind == dialect.Instant:
		return "", phrase.Errorf("a time with a zone: %w", errors.ErrUnsupported)
	case kind == dialect.Float:
		double, err := numeral.Double(o)
		return numeral.Signed(double + "D"), err
	case kind.IsNumber() && !numeral.IsInt64(o):
		_, _, err := numeral.Size(o, maxDigits)
		return numeral.Signed(o.Text + "BD"), err
	}
	return h.Standard.Render(o)
}

// stringLiteral uses octal escapes for the characters that could start a variable, or make the command line
// split the statement.
func stringLiteral(value string) string {
	var out strings.Builder
	for _, b := range []byte(value) {
		switch {
		case b == '\\':
			out.WriteString(`\\`)
		case b < ' ' || b == '\'' || b == '$' || b == ';':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return "'" + out.String() + "'"
}

func exact(o dialect.Operation) string {
	switch o.Args[0].Type.Kind {
	case dialect.Text:
		return o.Format(asText)
	case dialect.Float: // -0 would be a group of its own
		return o.Format("CASE WHEN abs({0}) = 0 THEN 0D ELSE " + asDouble + " END")
	}
	return o.Args[0].SQL
}

// sum returns NULL for decimals that could overflow. Hive would silently omit each task whose sum overflowed.
func sum(o dialect.Operation) string {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Integer:
		return o.Format("sum(CAST({0} AS DECIMAL(28, 0)))")
	case t.Kind == dialect.Decimal && (t.Precision == 0 || t.Precision > 28):
		const guarded = "CASE WHEN sum(abs(%s)) < 9.99e%dD THEN sum({0}) END"
		return o.Format(fmt.Sprintf(guarded, asDouble, maxDigits-t.Scale-1))
	}
	return o.Format("sum({0})")
}
