package mysql

import (
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

func (m mysql) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpName:
		return "`" + strings.ReplaceAll(o.Text, "`", "``") + "`", nil
	case dialect.OpLiteral:
		return m.literal(o)
	case dialect.OpPartitions:
		return "SELECT DISTINCT partition_name FROM information_schema.partitions" +
			" WHERE partition_name IS NOT NULL AND " + isTable(o), nil
	case dialect.OpReadable:
		return "SELECT column_name FROM information_schema.columns" +
			" WHERE find_in_set('select', privileges) AND " + isTable(o) + " ORDER BY ordinal_position", nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpComment, dialect.OpKeys:
		return catalog(o), nil
	case dialect.OpIndexes:
		return indexes(o, "is_visible = 'YES'"), nil
	case dialect.OpSameKey:
		return m.sameKey(o)
	case dialect.OpSeconds:
		return o.Format(seconds), nil
	case dialect.OpWiden:
		return widen(o), nil
	case dialect.OpExact:
		switch {
		case first.Subtype == dialect.JSON:
			return m.document(o.Args[0].SQL), nil
		case first.Kind == dialect.Text:
			return m.text(o), nil
		case first.Kind == dialect.Instant:
			return inUTC.wrap(o.Args[0].SQL), nil
		case first.Name == "BIT" || first.Name == "YEAR": // otherwise 5 would be compared as the year 2005
			return o.Format("({0} + 0)"), nil
		}
	case dialect.OpText:
		return m.text(o), nil
	case dialect.OpConvert:
		sql, err := convert(o)
		if o.Type.Kind == dialect.Instant { // GROUP BY does not see that two calls of interval() are the same.
			sql = "any_value(" + sql + ")"
		}
		return sql, err
	case dialect.OpOutput:
		return output(o), nil
	case dialect.OpCompare, dialect.OpIn:
		if first.Kind == dialect.Instant {
			return m.compareInstants(o)
		}
	case dialect.OpIsNaN:
		return "(NOT " + isRealTime(o) + ")", nil
	case dialect.OpIsFinite:
		return isRealTime(o), nil
	case dialect.OpSample:
		return "(rand() < " + o.Text + ")", nil
	case dialect.OpLastCharacter:
		return o.Format("right({0}, 1)"), nil
	case dialect.OpLength:
		return o.Format("char_length({0})"), nil
	case dialect.OpMatch:
		return o.Format("({0} REGEXP {1})"), nil
	case dialect.OpConcat:
		return concat(o.Args), nil
	case dialect.OpSum, dialect.OpStddev:
		if first.Kind == dialect.Float || o.Op == dialect.OpStddev { // to avoid rounding to the column's scale
			o.Args = []dialect.Operand{{SQL: o.Format("CAST({0} AS DOUBLE)")}}
		}
	case dialect.OpPartition:
		if first.Kind == dialect.Other {
			return o.Format(wholeValue), nil
		}
	case dialect.OpTruncate: // a cast would round
		unit := "1" + strings.Repeat("0", max(6-o.Type.Precision, 0))
		return o.Format("({0} - INTERVAL (microsecond({0}) % " + unit + ") MICROSECOND)"), nil
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return o.Format(microseconds), nil
		}
	case dialect.OpEncode:
		return encode(o)
	case dialect.OpHash:
		const firstDigits = "left(sha2(CONVERT({0} USING utf8mb4), 256), 15)"
		return o.Format("coalesce(CAST(conv(" + firstDigits + ", 16, 10) AS SIGNED), {1})"), nil
	case dialect.OpSession:
		if beyondSession.MatchString(o.Args[0].SQL) {
			return "", phrase.Errorf("a SET that affects more than one connection: %w", errors.ErrUnsupported)
		}
	case dialect.OpCancel:
		return o.Format("KILL QUERY {0}"), nil
	}
	return m.read(o)
}

// isTable is the condition on information_schema for the table that an operation names.
func isTable(o dialect.Operation) string {
	if len(o.Args) == 2 {
		return o.Format("table_schema = database() AND table_name = {1}")
	}
	return o.Format("table_schema = {1} AND table_name = {2}")
}

// wholeValue distinguishes long values. A sort compares only their first max_sort_length bytes.
const wholeValue = "{0}, sha2({0}, 256)"

var beyondSession = regexp.MustCompile(
	`(?i)(^set|,)\s*(@@)?(global|persist|persist_only|password|default|resource|statement)\b`)

// concat adds the character set introducer _utf8mb4 to plain strings if another part has it. If literals
// have two collations, MySQL 8.0 cannot compare their concatenation.
func concat(args []dialect.Operand) string {
	hasIntroducer := func(a dialect.Operand) bool { return strings.HasPrefix(a.SQL, "_utf8mb4") }
	introduced := slices.ContainsFunc(args, hasIntroducer)
	parts := make([]string, len(args))
	for i, a := range args {
		parts[i] = a.SQL
		if introduced && strings.IndexAny(a.SQL, `'"`) == 0 {
			parts[i] = "_utf8mb4" + a.SQL
		}
	}
	return "concat(" + strings.Join(parts, ", ") + ")"
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func (m mysql) literal(o dialect.Operation) (string, error) {
	switch {
	case o.Type.Subtype == dialect.JSON:
		o.Type.Subtype = ""
		text, err := m.literal(o)
		return m.document("CAST(" + text + " AS JSON)"), err
	case o.Type.Subtype == dialect.IPv6:
		text, err := m.Standard.Render(o)
		return m.collated("CAST(" + text + " AS INET6)"), err
	case o.Type.Kind == dialect.Text && strings.ContainsAny(o.Text, "\\\x00"): // no quoting works in both modes
		if isASCII(o.Text) { // an ASCII literal takes the collation of the other operand
			return "_ascii X'" + hex.EncodeToString([]byte(o.Text)) + "'", nil
		}
		return "_utf8mb4 X'" + hex.EncodeToString([]byte(o.Text)) + "'", nil
	case o.Type.Kind == dialect.Text && !isASCII(o.Text):
		literal, err := m.Standard.Render(o)
		return "_utf8mb4" + literal, err
	case o.Type.Kind == dialect.Instant:
		return inSessionZone.wrap("TIMESTAMP '" + o.Text + "'"), nil
	case o.Type.Kind == dialect.Float && o.Type.Precision == 24:
		return "CAST(" + o.Text + "e0 AS FLOAT)", nil
	case o.Type.Kind == dialect.Float: // without an exponent it is a decimal, which has 65 digits at most
		o.Text += "e0"
	}
	return m.Standard.Render(o)
}

func (m mysql) text(o dialect.Operation) string {
	sql := o.Args[0].SQL
	switch t := o.Args[0].Type; {
	case t.Name == "CHAR": // the mode PAD_CHAR_TO_FULL_LENGTH keeps its padding
		sql = "rtrim(" + sql + ")"
	case t.Kind == dialect.Integer: // without the padding of ZEROFILL
		sql = "(" + sql + " + 0)"
	}
	return m.collated(sql)
}

func (m mysql) collated(sql string) string {
	return "(CONVERT(" + sql + " USING utf8mb4) COLLATE " + m.collation + ")"
}

func output(o dialect.Operation) string {
	switch t := o.Args[0].Type; {
	case t.Kind.IsTime(): // the driver would attach a zone of its own
		return o.Format("CAST({0} AS CHAR)")
	case t.Kind == dialect.Float: // the server prints only six digits of a FLOAT
		return o.Format("CAST({0} AS DOUBLE)")
	case t.Boolean: // the driver would give bytes for a BIT, and perhaps a bool for a TINYINT
		return o.Format("({0} + 0)")
	}
	return o.Args[0].SQL
}

const microseconds = "timestampdiff(MICROSECOND, " + epoch + ", {0})"

func encode(o dialect.Operation) (string, error) {
	const digits = "CAST({0} + 0 AS CHAR)" // without the padding of ZEROFILL
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Text:
		return o.Args[0].SQL, nil
	case t.Kind == dialect.Other:
		return o.Format("hex({0})"), nil
	case t.Kind == dialect.Decimal:
		const trimmed = "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + digits + "))"
		return o.Format("if(instr({0}, '.'), " + trimmed + ", " + digits + ")"), nil
	case t.Kind == dialect.Float && t.Precision == 24:
		return "", phrase.Errorf("a checksum of a FLOAT, which is printed with only six digits: %w",
			errors.ErrUnsupported)
	case t.Kind == dialect.Float: // a long double may be printed with one digit too few
		return o.Format("if(CAST(" + digits + " AS DOUBLE) = {0}, " + digits + ", NULL)"), nil
	case t.Kind.IsTime(): // in some modes there is a 30th of February
		return o.Format("if(day({0}) <= day(last_day({0})), CAST(" + microseconds + " AS CHAR), NULL)"), nil
	}
	return o.Format(digits), nil
}
