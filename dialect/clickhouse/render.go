package clickhouse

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
	int64Digits = 19
	maxDigits   = 76
	asDouble    = "toFloat64({0})"
)

var defaultRole = regexp.MustCompile(`(?i)^set\s+default\s+role\b`)

func (c clickhouse) Render(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpName:
		return quote(o.Text, "`"), nil
	case dialect.OpLiteral:
		return literal(o)
	case dialect.OpExact:
		return exact(o), nil
	case dialect.OpText:
		return text(o), nil
	case dialect.OpOutput:
		return output(o), nil
	case dialect.OpSeconds:
		return o.Format("toDecimal128(toTime64({0}, 9), 9)"), nil
	case dialect.OpWiden:
		return o.Format("toFloat64(toString(toFloat32({0})))"), nil
	case dialect.OpConvert:
		if o.Type.Kind == dialect.Integer { // CAST rejects a NULL
			return o.Format("toUInt8({0})"), nil
		}
		return o.Format(fmt.Sprintf("toDateTime64(toString({0}), %d, %s)", o.Type.Precision, zone(o.Zone))), nil
	case dialect.OpCompare:
		o = numeral.Wrapped(o, commonType(o))
	case dialect.OpIn:
		// A DateTime cannot be compared with a list of DateTime64.
		if t := o.Args[0].Type; t.Kind == dialect.Instant && t.Precision == 0 {
			o.Args = append([]dialect.Operand{{SQL: "toDateTime64(" + o.Args[0].SQL + ", 0)"}}, o.Args[1:]...)
		}
	case dialect.OpIsNaN:
		return o.Format("isNaN({0})"), nil
	case dialect.OpIsFinite:
		return o.Format("isFinite({0})"), nil
	case dialect.OpSample:
		return "(randCanonical() < " + o.Text + ")", nil
	case dialect.OpLength:
		return o.Format("lengthUTF8({0})"), nil
	case dialect.OpContains:
		return o.Format("(position({0}, {1}) > 0)"), nil
	case dialect.OpMatch:
		return o.Format("match({0}, {1})"), nil
	case dialect.OpCountDistinct: // The setting count_distinct_implementation can make count(DISTINCT) an estimate.
		return o.Format("uniqExact({0})"), nil
	case dialect.OpSum:
		return sum(o), nil
	case dialect.OpMin, dialect.OpMax: // without OrNull, the result for no rows is 0
		return o.Format(string(o.Op) + "OrNull({0})"), nil
	case dialect.OpStddev:
		return o.Format("stddevSampStableOrNull(" + asDouble + ")"), nil
	case dialect.OpTruncate: // ClickHouse truncates towards 1970
		return "", phrase.Errorf("truncating a time: %w", errors.ErrUnsupported)
	case dialect.OpWithin:
		if o.Args[0].Type.Kind != dialect.Float {
			return within(o)
		}
	case dialect.OpNext: // Without toNullable, the last row would get the type's default value.
		const frame = " ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING"
		return "leadInFrame(toNullable(" + o.Args[0].SQL + ")) OVER (" + o.Text + frame + ")", nil
	case dialect.OpTicks:
		return ticks(o)
	case dialect.OpEncode:
		return encode(o)
	case dialect.OpHash:
		const first60Bits = "bitShiftRight(reinterpretAsUInt64(reverse(substring(SHA256({0}), 1, 8))), 4)"
		return o.Format("coalesce(toInt64(" + first60Bits + "), {1})"), nil
	case dialect.OpDescribe: // unlike *, COLUMNS includes MATERIALIZED and ALIAS columns
		return "DESCRIBE (" + strings.Replace(o.Args[0].SQL, "SELECT *", "SELECT COLUMNS('')", 1) + ")", nil
	case dialect.OpPartitions: // a table without a partition key has the one partition "all"
		const listed = "SELECT DISTINCT partition FROM system.parts WHERE active AND partition_id <> 'all' AND "
		if len(o.Args) == 2 {
			return o.Format(listed + "database = currentDatabase() AND table = {1}"), nil
		}
		return o.Format(listed + "database = {1} AND table = {2}"), nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpComment, dialect.OpKeys:
		return catalog(o), nil
	case dialect.OpSession:
		if defaultRole.MatchString(o.Args[0].SQL) {
			return "", phrase.Errorf("setting a default role for only one session: %w", errors.ErrUnsupported)
		}
	}
	return c.read(o)
}

func text(o dialect.Operation) string {
	if o.Args[0].Type.Name == "STRING" {
		return o.Args[0].SQL
	}
	return o.Format("toString({0})") // this drops the padding of a FixedString
}

func exact(o dialect.Operation) string {
	switch o.Args[0].Type.Kind {
	case dialect.Text:
		return text(o)
	case dialect.Float: // floats are grouped by their bits, and zero and NaN have several bit patterns
		return o.Format("if(isNaN({0}), nan, " + asDouble + " + 0)")
	}
	return o.Args[0].SQL
}

// output converts to text every type that drivers cannot read, or return as a Go type of their own.
func output(o dialect.Operation) string {
	switch o.Args[0].Type.Kind {
	case dialect.Text:
		return o.Args[0].SQL
	case dialect.Float:
		return o.Format(asDouble)
	case dialect.Boolean:
		return o.Format("toString(toUInt8({0}))")
	case dialect.Instant:
		return o.Format("toString({0}, 'UTC')")
	}
	return o.Format("toString({0})")
}

const (
	dateMicroseconds    = "toInt64(toInt32({0})) * 86400000000"
	instantMicroseconds = "toUnixTimestamp64Micro(toDateTime64({0}, 6))"
)

func ticks(o dialect.Operation) (string, error) {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Date:
		return o.Format("(" + dateMicroseconds + ")"), nil
	case t.Kind == dialect.Instant:
		return o.Format(instantMicroseconds), nil
	case t.Precision > maxDigits:
		return "", phrase.Errorf("the difference of two integers of 256 bits: %w", errors.ErrUnsupported)
	case t.Precision > 20:
		return o.Format("toInt256({0})"), nil
	}
	return o.Format("toInt128({0})"), nil
}

func encode(o dialect.Operation) (string, error) {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Other || (t.Kind == dialect.Instant && t.Precision > 6):
		return "", phrase.Errorf("a checksum of this type: %w", errors.ErrUnsupported)
	case t.Kind == dialect.Float && t.Precision == 24:
		return o.Format("toString(toFloat32({0}))"), nil
	case t.Kind == dialect.Date:
		return o.Format("toString(" + dateMicroseconds + ")"), nil
	case t.Kind == dialect.Instant:
		return o.Format("toString(" + instantMicroseconds + ")"), nil
	}
	return o.Format("toString({0})"), nil
}

// commonType returns a template that converts two numbers to one type. It is needed where ClickHouse
// finds no common type for a join, or overflows when it converts the numbers to one scale.
func commonType(o dialect.Operation) string {
	a, b := o.Args[0].Type, o.Args[1].Type
	switch {
	case numeral.MixesFloat(o):
		return asDouble
	case a.Precision == 0 || b.Precision == 0 || (a.Precision == b.Precision && a.Scale == b.Scale && a.Kind == b.Kind):
	case a.Kind == dialect.Decimal || b.Kind == dialect.Decimal:
		return fmt.Sprintf("toDecimal256({0}, %d)", max(a.Scale, b.Scale))
	case a.Kind == dialect.Integer && max(a.Precision, b.Precision) <= maxDigits:
		return "toInt256({0})"
	}
	return "{0}"
}

// sum widens its operand first, because ClickHouse's sums wrap around. If even 256 bits could
// overflow, the result is NULL.
func sum(o dialect.Operation) string {
	t := o.Args[0].Type
	template := "sumOrNull({0})"
	switch {
	case t.Kind == dialect.Float:
		return o.Format("sumOrNull(" + asDouble + ")")
	case t.Kind == dialect.Integer && t.Precision <= 20:
		template = "sumOrNull(toInt128({0}))"
	case t.Kind == dialect.Integer:
		template = "sumOrNull(toInt256({0}))"
	case t.Precision > 18:
		template = fmt.Sprintf("sumOrNull(toDecimal256({0}, %d))", t.Scale)
	}
	if t.Precision+int64Digits > maxDigits {
		template = fmt.Sprintf("if(sum(abs(%s)) < 1e%d, %s, NULL)", asDouble, maxDigits-t.Scale, template)
	}
	return o.Format(template)
}

// within widens its operands first, because differences wrap around and a plain 0.1 is a float.
func within(o dialect.Operation) (string, error) {
	if o.Args[0].Type.Precision > maxDigits/2 {
		return "", phrase.Errorf("a tolerance on numbers of over %d digits: %w", maxDigits/2, errors.ErrUnsupported)
	}
	return o.Format("(abs(toDecimal256({0}, 38) - toDecimal256({1}, 38)) <= toDecimal256('" + o.Text + "', 38))"), nil
}
