package postgres

import (
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
)

func (p postgres) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpLiteral:
		literal, err := p.Standard.Render(o)
		if strings.Contains(literal, `\`) { // E'' does not depend on standard_conforming_strings
			literal = "E" + strings.ReplaceAll(literal, `\`, `\\`)
		}
		return literal, err
	case dialect.OpExact:
		return exact(o), nil
	case dialect.OpIsNull:
		if mayBeComposite(first) {
			return o.Format("({0} IS NOT DISTINCT FROM NULL)"), nil
		}
	case dialect.OpIsNotNull:
		if mayBeComposite(first) {
			return o.Format("({0} IS DISTINCT FROM NULL)"), nil
		}
	case dialect.OpSeconds:
		return seconds(o), nil
	case dialect.OpWiden:
		return o.Format("CAST(CAST({0} AS text) AS double precision)"), nil
	case dialect.OpTypeName:
		if isUnnamed(first) {
			return o.Format(typeName), nil
		}
	case dialect.OpMagnitude: // Here 1e0 is a decimal, whose logarithm is slow.
		return o.Format("floor(log(abs(CAST({0} AS double precision))) * 200 + 1e-7)"), nil
	case dialect.OpText:
		return text(o), nil
	case dialect.OpOutput:
		if first.Kind == dialect.Other {
			return o.Format("CAST({0} AS text)"), nil
		}
		if first.Name == "MONEY" {
			return o.Format(asNumeric), nil
		}
	case dialect.OpConvert:
		if o.Type.Kind == dialect.Instant {
			return instant(o), nil
		}
	case dialect.OpIsNaN:
		return o.Format("({0} = 'NaN')"), nil
	case dialect.OpIsFinite:
		if first.Kind == dialect.Decimal && first.Precision > 0 { // such a column cannot hold an infinity
			return o.Format("({0} <> 'NaN')"), nil
		}
		if first.Kind == dialect.Decimal { // Before version 14, 'Infinity' is not a valid numeric.
			return o.Format("({0} * 0 = 0)"), nil
		}
		if first.Kind.IsNumber() { // NaN sorts above the infinities
			return o.Format("(abs({0}) < 'Infinity')"), nil
		}
	case dialect.OpMatch:
		return o.Format("({0} ~ {1})"), nil
	case dialect.OpLastCharacter:
		return o.Format("right({0}, 1)"), nil
	case dialect.OpBytes:
		return o.Format("octet_length({0})"), nil
	case dialect.OpShape:
		return p.shape(o), nil
	case dialect.OpTables:
		return "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition" +
			" AND relnamespace = " + catalogID(o, "regnamespace"), nil
	case dialect.OpPartitions:
		return `SELECT relname, CASE WHEN NOT pg_table_is_visible(inhrelid) THEN nspname END AS "tableSchema"` +
			" FROM pg_inherits JOIN pg_class ON pg_class.oid = inhrelid" +
			" JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE relispartition" +
			" AND inhparent = " + catalogID(o, "regclass"), nil
	case dialect.OpReadable:
		return "SELECT attname FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped" +
			" AND has_column_privilege(attrelid, attnum, 'SELECT')" +
			" AND attrelid = " + catalogID(o, "regclass") + " ORDER BY attnum", nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpComment, dialect.OpKeys:
		return catalog(o), nil
	case dialect.OpVersion:
		return "SELECT current_setting('server_version_num')", nil
	case dialect.OpIndexes:
		return indexes + catalogID(o, "regclass") + " ORDER BY indexrelid, n", nil
	case dialect.OpSameKey:
		return sameKey(o)
	case dialect.OpCountIf:
		return "count(*) FILTER (WHERE " + o.Args[0].SQL + ")", nil
	case dialect.OpOrder: // this is also the order of an index
		return o.Args[0].SQL, nil
	case dialect.OpWithin:
		if first.Kind == dialect.Float { // compare the decimals that they print as
			const gap = "abs(CAST(CAST({0} AS text) AS numeric) - CAST(CAST({1} AS text) AS numeric))"
			const finite = "abs({0}) < 'Infinity' AND abs({1}) < 'Infinity'" // Before version 14, a numeric is finite.
			return o.Format("CASE WHEN " + finite + " THEN " + gap + " <= " + o.Text + " ELSE FALSE END"), nil
		}
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return o.Format("CAST(" + epoch(first) + " * 1000000 AS bigint)"), nil
		}
		if first.Kind == dialect.Integer { // An oid has no cast to numeric.
			return o.Format("CAST(CAST({0} AS bigint) AS numeric)"), nil
		}
	case dialect.OpEncode:
		return o.Format(encoding(first, o.Text)), nil
	case dialect.OpHash:
		const firstDigits = "left(encode(sha256(convert_to({0}, 'UTF8')), 'hex'), 15)"
		return o.Format("coalesce(CAST(CAST('x' || " + firstDigits + " AS bit(60)) AS bigint), {1})"), nil
	case dialect.OpSum, dialect.OpStddev:
		if first.Kind == dialect.Float { // a sum of reals would have only the precision of a real
			o.Args = []dialect.Operand{{SQL: o.Format("CAST({0} AS double precision)")}}
		}
	}
	return p.read(o)
}

func (p postgres) literal(text string) string {
	sql, _ := p.Render(dialect.Operation{Op: dialect.OpLiteral, Text: text, Type: dialect.Type{Kind: dialect.Text}})
	return sql
}

// text compares by bytes, which is both exact and several times faster than a language's collation.
// The cast drops the padding of CHAR(n), and the case folding of citext.
func text(o dialect.Operation) string {
	if name := o.Args[0].Type.Name; name == "TEXT" || name == "VARCHAR" {
		return "(" + o.Args[0].SQL + ` COLLATE "C")`
	}
	return "(CAST(" + o.Args[0].SQL + ` AS text) COLLATE "C")`
}

// isBefore reports whether an answer to OpVersion is known to be older than a major version.
func isBefore(version string, major int) bool {
	number, err := strconv.Atoi(version)
	return err == nil && number < major*10000
}

func encoding(t dialect.Type, version string) string {
	switch {
	case t.Kind == dialect.Decimal && !isBefore(version, 13):
		return "CAST(trim_scale({0}) AS text)"
	case t.Kind == dialect.Decimal:
		return "CASE WHEN scale({0}) > 0 THEN rtrim(rtrim(CAST({0} AS text), '0'), '.') ELSE CAST({0} AS text) END"
	case t.Kind == dialect.Float: // A suite's session may have lowered extra_float_digits, which would round it.
		return "CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN CAST({0} AS text) END"
	case t.Kind.IsTime():
		return "CASE WHEN " + extractIsExact + " OR isfinite({0})" +
			" THEN CAST(trunc(" + epoch(t) + " * 1000000) AS text) ELSE CAST(extract(epoch FROM {0}) AS text) END"
	}
	return "CAST({0} AS text)"
}

// catalogID returns SQL for the OID of the object that an operation names, by default the current schema.
// It resolves the name in the same way as a statement.
func catalogID(o dialect.Operation, typ string) string {
	parts := "current_schema()"
	if len(o.Args) > 0 {
		parts = dialect.Operation{Args: o.Args[1:]}.Join("), quote_ident(")
	}
	return "CAST(concat_ws('.', quote_ident(" + parts + ")) AS " + typ + ")"
}
