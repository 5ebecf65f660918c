package dialect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// Standard is the SQL that most engines share. A dialect embeds it and overrides what differs.
type Standard struct{}

// Features returns the name "standard SQL" and no optional features.
func (Standard) Features() Features { return Features{Name: "standard SQL"} }

// TypeOf recognizes the type names of the SQL standard, with or without their parameters.
func (Standard) TypeOf(c Column) Type {
	t := Type{Name: c.TypeName, Kind: Other}
	name, parameters, _ := strings.Cut(c.TypeName, "(")
	switch strings.TrimSpace(name) {
	case "CHAR", "CHARACTER", "VARCHAR", "CHARACTER VARYING", "TEXT":
		t.Kind = Text
	case "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT":
		t.Kind = Integer
	case "DECIMAL", "NUMERIC":
		t.Kind, t.Precision, t.Scale = Decimal, c.Precision, c.Scale
		_, _ = fmt.Sscanf(parameters, "%d,%d", &t.Precision, &t.Scale) // absent if the driver reported them in c
	case "REAL":
		t.Kind, t.Precision = Float, 24
		t.NaN, t.Infinite = true, true
	case "FLOAT", "DOUBLE", "DOUBLE PRECISION":
		t.Kind, t.Precision = Float, 53
		t.NaN, t.Infinite = true, true
	case "BOOLEAN":
		t.Kind = Boolean
	case "DATE":
		t.Kind = Date
	case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE":
		t.Kind, t.Precision = Timestamp, 6
		_, _ = fmt.Sscanf(parameters, "%d", &t.Precision) // the parameter is optional
		if strings.HasSuffix(c.TypeName, "WITH TIME ZONE") {
			t.Kind = Instant
		}
	}
	return t
}

// Prepare returns s unchanged.
func (Standard) Prepare(s Statement) Statement { return s }

// Diagnose reports an error as transient if its SQLSTATE is of class 40, such as a deadlock or a
// serialization failure.
func (Standard) Diagnose(err error) Diagnosis {
	return Diagnosis{Transient: strings.HasPrefix(SQLState(err), "40")}
}

// SQLState returns the five-character code of an error that has a SQLState method. Otherwise it returns "".
func SQLState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}

// Format fills in a template with the operation's operands: {0} is the first, {1} the second.
func (o Operation) Format(template string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if len(rest) > 1 && rest[1] == '}' && int(rest[0]-'0') < min(len(o.Args), 10) {
			out.WriteString(o.Args[rest[0]-'0'].SQL)
			rest = rest[2:]
		} else {
			out.WriteByte('{')
		}
		template = rest
	}
}

// Join writes the operands with a separator between them.
func (o Operation) Join(separator string) string {
	parts := make([]string, len(o.Args))
	for i, arg := range o.Args {
		parts[i] = arg.SQL
	}
	return strings.Join(parts, separator)
}

// Render writes an operation in standard SQL. It does not support those that have no common form:
// [OpMatch], [OpSeconds], [OpWiden], [OpTypeName], [OpEncode], [OpHash], [OpDescribe], [OpCancel],
// [OpPartitions], [OpReadable], [OpTicks] of a time, [OpConvert] to an instant, [OpCapture], [OpFromEpoch],
// [OpParse] with an offset, and the operations for paths, for indexes and for the catalogue.
func (Standard) Render(o Operation) (string, error) {
	switch o.Op {
	case OpName:
		return `"` + strings.ReplaceAll(o.Text, `"`, `""`) + `"`, nil
	case OpLiteral:
		return standardLiteral(o)
	case OpAnd, OpOr:
		return "(" + o.Join(" "+strings.ToUpper(string(o.Op))+" ") + ")", nil
	case OpNot:
		return "(NOT " + o.Args[0].SQL + ")", nil
	case OpIsNull:
		return "(" + o.Args[0].SQL + " IS NULL)", nil
	case OpIsNotNull:
		return "(" + o.Args[0].SQL + " IS NOT NULL)", nil
	case OpIf:
		if len(o.Args) == 3 {
			return o.Format("CASE WHEN {0} THEN {1} ELSE {2} END"), nil
		}
		return "CASE WHEN " + o.Join(" THEN ") + " END", nil
	case OpCompare, OpArithmetic:
		return "(" + o.Join(" "+o.Text+" ") + ")", nil
	case OpIn:
		return "(" + o.Args[0].SQL + " IN (" + Operation{Args: o.Args[1:]}.Join(", ") + "))", nil
	case OpIsNaN:
		return o.Format("isnan({0})"), nil
	case OpIsFinite:
		return o.Format("isfinite({0})"), nil
	case OpSample:
		return "(random() < " + o.Text + ")", nil
	case OpExact, OpJoinKey, OpPartition, OpOutput, OpSession:
		return o.Args[0].SQL, nil
	case OpText:
		return o.Format("CAST({0} AS VARCHAR)"), nil
	case OpConvert:
		return standardConversion(o)
	case OpLower:
		return o.Format("lower({0})"), nil
	case OpLength:
		return "length(" + o.Args[0].SQL + ")", nil
	case OpContains:
		return o.Format("(position({1} IN {0}) > 0)"), nil
	case OpCodeAt:
		return o.Format("ascii(substr({0}, " + o.Text + ", 1))"), nil
	case OpConcat:
		return "(" + o.Join(" || ") + ")", nil
	case OpCount:
		if len(o.Args) == 0 {
			return "count(*)", nil
		}
		return "count(" + o.Args[0].SQL + ")", nil
	case OpCountDistinct:
		return o.Format("count(DISTINCT {0})"), nil
	case OpCountIf:
		return "count(CASE WHEN " + o.Args[0].SQL + " THEN 1 END)", nil
	case OpSum, OpMin, OpMax:
		return string(o.Op) + "(" + o.Args[0].SQL + ")", nil
	case OpTables:
		if len(o.Args) == 0 {
			return "SHOW TABLES", nil
		}
		return o.Format("SHOW TABLES FROM {0}"), nil
	case OpStddev:
		return o.Format("stddev_samp({0})"), nil
	case OpOrder:
		return o.Format("CASE WHEN {0} IS NULL THEN 1 ELSE 0 END, {0}"), nil
	case OpTruncate:
		if unit, ok := map[string]string{"0": "second", "3": "millisecond"}[o.Text]; ok {
			return o.Format("date_trunc('" + unit + "', {0})"), nil
		}
	case OpWithin:
		return standardWithin(o)
	case OpNext:
		return "lead(" + o.Args[0].SQL + ") OVER (" + o.Text + ")", nil
	case OpTicks:
		if o.Args[0].Type.Kind.IsNumber() {
			return o.Format("CAST({0} AS DECIMAL(20,0))"), nil
		}
	case OpMagnitude:
		return o.Format("floor(log10(abs({0} * 1e0)) * 200 + 1e-7)"), nil
	case OpSubstring:
		return o.Format("substr({0}, {1}, {2})"), nil
	case OpParse:
		return standardParse(o)
	case OpItem:
		return o.Text, nil
	case OpLimit:
		return o.Args[0].SQL + " LIMIT " + o.Text, nil
	case OpSavepoint:
		return "SAVEPOINT " + o.Text, nil
	case OpRollbackTo:
		return "ROLLBACK TO SAVEPOINT " + o.Text, nil
	case OpRelease:
		return "RELEASE SAVEPOINT " + o.Text, nil
	}
	return "", phrase.Errorf("the operation %s: %w", o.Op, errors.ErrUnsupported)
}

func standardParse(o Operation) (string, error) {
	switch t := o.Type; {
	case t.Kind == Decimal:
		const format = "CASE WHEN abs(CAST({0} AS DOUBLE PRECISION)) < 1e%d THEN CAST({0} AS DECIMAL(%d, %d)) END"
		return o.Format(fmt.Sprintf(format, t.Precision-t.Scale, t.Precision, t.Scale)), nil
	case t.Kind == Integer:
		return o.Format("CAST({0} AS BIGINT)"), nil
	case t.Kind == Date:
		return o.Format("CAST({0} AS DATE)"), nil
	case len(o.Args) == 1:
		return o.Format("CAST({0} AS TIMESTAMP(6))"), nil
	}
	return "", phrase.Errorf("reading a time with an offset: %w", errors.ErrUnsupported)
}

func standardLiteral(o Operation) (string, error) {
	switch o.Type.Kind {
	case Text:
		if strings.ContainsRune(o.Text, 0) {
			return "", phrase.Errorf("a NUL character in a value: %w", errors.ErrUnsupported)
		}
		return "'" + strings.ReplaceAll(o.Text, "'", "''") + "'", nil
	case Boolean:
		return strings.ToUpper(o.Text), nil
	case Date:
		return "DATE '" + o.Text + "'", nil
	case Timestamp:
		return "TIMESTAMP '" + o.Text + "'", nil
	case Instant:
		return "TIMESTAMP WITH TIME ZONE '" + o.Text + "+00:00'", nil
	}
	switch {
	case o.Type.Kind == Float && o.Type.Precision == 24: // or the column's 0.1 would exceed the bound 0.1
		return "CAST(" + o.Text + " AS REAL)", nil
	case strings.HasPrefix(o.Text, "-"): // otherwise a minus sign before it would start a comment
		return "(" + o.Text + ")", nil
	}
	return o.Text, nil
}

func standardConversion(o Operation) (string, error) {
	switch o.Type.Kind {
	case Integer:
		return o.Format("CAST({0} AS INTEGER)"), nil
	case Timestamp:
		return o.Format("CAST({0} AS TIMESTAMP)"), nil
	}
	return "", phrase.Errorf("converting a %s to an %s: %w", o.Args[0].Type.Kind, o.Type.Kind, errors.ErrUnsupported)
}

func standardWithin(o Operation) (string, error) {
	switch t := o.Args[0].Type; {
	case t.Kind == Integer: // the difference of two integers could overflow
		return o.Format("(abs(CAST({0} AS DECIMAL(20,0)) - CAST({1} AS DECIMAL(20,0))) <= " + o.Text + ")"), nil
	case t.Kind == Float && t.Precision == 24:
		return "", phrase.Errorf("a tolerance on floats of 32 bits: %w", errors.ErrUnsupported)
	case t.Kind == Float: // tolerate an error in the last bit only if it is small relative to the tolerance
		return o.Format("(abs({0} - {1}) - abs({0}) * 2.3e-16 - abs({1}) * 2.3e-16 <= " + o.Text +
			" AND abs({0} - {1}) <= " + o.Text + " * 1.001e0)"), nil
	}
	return o.Format("(abs({0} - {1}) <= " + o.Text + ")"), nil
}
