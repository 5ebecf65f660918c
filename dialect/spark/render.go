package spark

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/numeral"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltype"
)

const (
	maxDigits = 38
	asDouble  = "CAST({0} AS DOUBLE)"
	asText    = "CAST({0} AS STRING)"
	asClock   = "CAST({0} AS TIMESTAMP_NTZ)"
)

func (s spark) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpName:
		if strings.Contains(o.Text, "${") {
			return "", phrase.Errorf("a name that contains ${, which starts a variable: %w", errors.ErrUnsupported)
		}
		return "`" + strings.ReplaceAll(o.Text, "`", "``") + "`", nil
	case dialect.OpLiteral:
		return s.literal(o)
	case dialect.OpExact:
		if first.Kind == dialect.Text {
			return text(o), nil
		}
	case dialect.OpText:
		return text(o), nil
	case dialect.OpOutput:
		return output(o), nil
	case dialect.OpSeconds:
		return o.Format("CAST(CAST({0} AS INTERVAL SECOND) AS DECIMAL(20, 6))"), nil
	case dialect.OpWiden:
		return o.Format("CAST(" + asText + " AS DOUBLE)"), nil
	case dialect.OpConvert:
		switch o.Type.Kind {
		case dialect.Timestamp:
			return o.Format(asClock), nil
		case dialect.Instant:
			return o.Format(inZone(o.Zone)), nil
		}
	case dialect.OpCompare:
		if numeral.MixesFloat(o) {
			o = numeral.Wrapped(o, asDouble)
		} else if finer, rounds := finerDecimal(o); rounds {
			return compareWide(o, finer), nil
		}
	case dialect.OpIsNaN: // isnan(NULL) is false
		return o.Format("({0} = double('NaN'))"), nil
	case dialect.OpIsFinite: // NaN sorts above the infinities
		return o.Format("(abs({0}) < double('Infinity'))"), nil
	case dialect.OpSample:
		return "(rand() < " + o.Text + ")", nil
	case dialect.OpContains:
		return o.Format("(instr({0}, {1}) > 0)"), nil
	case dialect.OpMatch:
		return match(o), nil
	case dialect.OpSum:
		if first.Kind == dialect.Integer { // otherwise the sum wraps around, except in ANSI mode
			o = numeral.Wrapped(o, "CAST({0} AS DECIMAL(28, 0))")
		}
	case dialect.OpSchemas:
		return "SHOW SCHEMAS", nil
	case dialect.OpColumns:
		return o.Format("DESCRIBE TABLE {0}"), nil
	case dialect.OpComment:
		return o.Format("DESCRIBE TABLE EXTENDED {0}"), nil
	case dialect.OpPartitions:
		return o.Format("SHOW PARTITIONS {0}"), nil
	case dialect.OpTruncate: // date_trunc would convert a clock time through the session's zone
		return "", phrase.Errorf("truncating a time: %w", errors.ErrUnsupported)
	case dialect.OpWithin:
		if first.Kind == dialect.Decimal && first.Precision > 28 { // their difference may be rounded
			return "", phrase.Errorf("a tolerance on numbers of over 28 digits: %w", errors.ErrUnsupported)
		}
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return microseconds(o), nil
		}
	case dialect.OpEncode:
		return encode(o)
	case dialect.OpHash:
		return o.Format("coalesce(CAST(conv(substr(sha2({0}, 256), 1, 15), 16, 10) AS BIGINT), {1})"), nil
	case dialect.OpTypeName:
		if sqltype.IsShortened(o.Args[0].Type.Name) {
			return o.Format("typeof({0})"), nil
		}
	case dialect.OpDescribe:
		return o.Format("DESCRIBE QUERY {0}"), nil
	}
	return s.read(o)
}

func (s spark) literal(o dialect.Operation) (string, error) {
	switch kind := o.Type.Kind; {
	case kind == dialect.Text:
		return stringLiteral(o.Text), nil
	case kind == dialect.Timestamp:
		return "TIMESTAMP_NTZ '" + o.Text + "'", nil
	case kind == dialect.Instant:
		return "TIMESTAMP_LTZ '" + o.Text + "Z'", nil
	case kind == dialect.Float:
		double, err := numeral.Double(o)
		return numeral.Signed(double + "D"), err
	case kind.IsNumber() && !numeral.IsInt64(o):
		_, _, err := numeral.Size(o, maxDigits)
		return numeral.Signed(o.Text + "BD"), err
	}
	return s.Standard.Render(o)
}

// stringLiteral uses chr instead of escapes, because a setting decides what escapes mean. Spark folds the
// result into one constant. A $ could start a variable, and a semicolon could end the statement in a client.
func stringLiteral(value string) string {
	var parts []string
	for {
		at := strings.IndexFunc(value, func(r rune) bool { return r < ' ' || strings.ContainsRune(`\'$;`, r) })
		if at < 0 {
			break
		}
		if at > 0 {
			parts = append(parts, "'"+value[:at]+"'")
		}
		parts = append(parts, fmt.Sprintf("chr(%d)", value[at]))
		value = value[at+1:]
	}
	if parts == nil {
		return "'" + value + "'"
	}
	return "concat(" + strings.Join(parts, ", ") + ", '" + value + "')"
}

func text(o dialect.Operation) string {
	switch name := o.Args[0].Type.Name; {
	case name == "STRING":
		return o.Args[0].SQL
	case name == "CHAR":
		return o.Format("rtrim(" + asText + ")")
	case strings.Contains(name, " COLLATE "):
		return o.Format("({0} COLLATE UTF8_BINARY)")
	}
	return o.Format(asText)
}

// inZone is a template that reads a date or a clock time in a zone.
func inZone(zone string) string {
	return "CAST(concat(CAST(" + asClock + " AS STRING), ' " + zone + "') AS TIMESTAMP_LTZ)"
}

const tooLongToMatch = "a value is too long for this pattern"

// repeatedGroup finds a group that may be repeated ten times or more.
var repeatedGroup = regexp.MustCompile(`\)([*+]|\{\d+,\}|\{[\d,]*\d\d)`)

// match raises an error for a long value before Java's stack can overflow. Java uses stack space for each
// repetition of a group, and an overflow would kill the executor, with every job that runs on it.
func match(o dialect.Operation) string {
	if repeatedGroup.MatchString(o.Args[1].SQL) {
		return o.Format("CASE WHEN length({0}) > 500 THEN raise_error('" + tooLongToMatch + "') ELSE {0} RLIKE {1} END")
	}
	return o.Format("({0} RLIKE {1})")
}

func microseconds(o dialect.Operation) string {
	if o.Args[0].Type.Kind == dialect.Instant {
		return o.Format("unix_micros({0})")
	}
	return o.Format("unix_micros(" + inZone("UTC") + ")")
}

func encode(o dialect.Operation) (string, error) {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Decimal || t.Kind == dialect.Float:
		return o.Format(numeral.WithoutTrailingZeros(asText)), nil
	case t.Kind.IsTime():
		return "CAST(" + microseconds(o) + " AS STRING)", nil
	case t.Kind == dialect.Other:
		return "", phrase.Errorf("a checksum of this type: %w", errors.ErrUnsupported)
	}
	return o.Format(asText), nil
}

// output converts times to text. An instant is counted from 1970, so the session's zone has no effect.
func output(o dialect.Operation) string {
	switch kind := o.Args[0].Type.Kind; {
	case kind == dialect.Instant:
		const sinceEpoch = "make_dt_interval(0, 0, 0, unix_micros({0}) * 0.000001BD)"
		return o.Format("CAST(TIMESTAMP_NTZ '1970-01-01' + " + sinceEpoch + " AS STRING)")
	case kind.IsTime():
		return o.Format(asText)
	}
	return o.Args[0].SQL
}

// finerDecimal returns the type of the operand with more digits after the point. It reports whether Spark
// would round that operand because no single type can hold both.
func finerDecimal(o dialect.Operation) (finer dialect.Type, rounds bool) {
	finer, coarser := o.Args[0].Type, o.Args[1].Type
	if finer.Scale < coarser.Scale {
		finer, coarser = coarser, finer
	}
	whole := coarser.Precision - coarser.Scale
	if coarser.Kind == dialect.Integer {
		whole++ // Spark treats a BIGINT as having twenty digits
	}
	return finer, finer.Kind == dialect.Decimal && whole+finer.Scale > maxDigits
}

// compareWide compares numbers a second time if they are equal after rounding. It keeps equality in a
// form that a hash join can use.
func compareWide(o dialect.Operation, finer dialect.Type) string {
	if o.Text == "=" {
		return o.Format("({0} = {1} AND {0} % 1 = {1} % 1)")
	}
	exact := numeral.Wrapped(o, fmt.Sprintf("CAST({0} AS DECIMAL(%d, %d))", maxDigits, finer.Scale))
	operator := " " + o.Text + " "
	return "CASE WHEN " + o.Join(" = ") + " THEN " + exact.Join(operator) + " ELSE " + o.Join(operator) + " END"
}
