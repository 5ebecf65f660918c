package spark

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/numeral"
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
			return "", fmt.Errorf("a name that holds ${, which it takes for a variable: %w", errors.ErrUnsupported)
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
	case dialect.OpConvert:
		switch o.Type.Kind {
		case dialect.Timestamp:
			return o.Format(asClock), nil
		case dialect.Instant:
			return o.Format("CAST(concat(CAST(" + asClock + " AS STRING), ' " + o.Zone + "') AS TIMESTAMP_LTZ)"), nil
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
		return o.Format("({0} RLIKE {1})"), nil
	case dialect.OpSum:
		if first.Kind == dialect.Integer { // or it wraps, outside ANSI mode
			o = numeral.Wrapped(o, "CAST({0} AS DECIMAL(28, 0))")
		}
	case dialect.OpPartitions:
		return o.Format("SHOW PARTITIONS {0}"), nil
	case dialect.OpDescribe:
		return o.Format("DESCRIBE QUERY {0}"), nil
	}
	return s.Standard.Render(o)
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

// stringLiteral uses no escapes, since a setting decides what they mean. Spark folds the result
// into one constant. A dollar could start a variable, and a semicolon end the statement in a client.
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
		parts, value = append(parts, fmt.Sprintf("chr(%d)", value[at])), value[at+1:]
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

// output gives times as text. An instant is counted from the epoch, so the session's zone has no say.
func output(o dialect.Operation) string {
	switch kind := o.Args[0].Type.Kind; {
	case kind == dialect.Instant:
		return o.Format("CAST(TIMESTAMP_NTZ '1970-01-01' + make_dt_interval(0, 0, 0, unix_micros({0}) * 0.000001BD) AS STRING)")
	case kind.IsTime():
		return o.Format(asText)
	}
	return o.Args[0].SQL
}

// finerDecimal gives the operand with more digits after the point, and reports whether Spark would
// round it because no one type holds both.
func finerDecimal(o dialect.Operation) (finer dialect.Type, rounds bool) {
	finer, coarser := o.Args[0].Type, o.Args[1].Type
	if finer.Scale < coarser.Scale {
		finer, coarser = coarser, finer
	}
	whole := coarser.Precision - coarser.Scale
	if coarser.Kind == dialect.Integer {
		whole++ // Spark takes a BIGINT for twenty digits
	}
	return finer, finer.Kind == dialect.Decimal && whole+finer.Scale > maxDigits
}

// compareWide looks again at numbers that are equal once rounded. Equality stays in a form that a
// join can hash.
func compareWide(o dialect.Operation, finer dialect.Type) string {
	if o.Text == "=" {
		return o.Format("({0} = {1} AND {0} % 1 = {1} % 1)")
	}
	exact := numeral.Wrapped(o, fmt.Sprintf("CAST({0} AS DECIMAL(%d, %d))", maxDigits, finer.Scale))
	operator := " " + o.Text + " "
	return "CASE WHEN " + o.Join(" = ") + " THEN " + exact.Join(operator) + " ELSE " + o.Join(operator) + " END"
}
