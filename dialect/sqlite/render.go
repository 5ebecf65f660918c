package sqlite

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/sqltype"
)

func (s sqlite) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpName: // in double quotes, a misspelt name would become a string
		return "`" + strings.ReplaceAll(o.Text, "`", "``") + "`", nil
	case dialect.OpLiteral:
		if o.Type.Kind == dialect.Instant {
			return "'" + o.Text + utcOffset + "'", nil
		}
		if o.Type.Kind.IsTime() {
			return "'" + o.Text + "'", nil
		}
	case dialect.OpExact:
		return exact(o), nil
	case dialect.OpText:
		return text(o), nil
	case dialect.OpConvert:
		if o.Type.Kind.IsTime() {
			return o.Format("assay_time({0}, '" + o.Zone + "')"), nil
		}
		return o.Args[0].SQL, nil
	case dialect.OpOutput:
		if first.Kind.IsTime() {
			return o.Format("ltrim({0}, '" + notATime + "')"), nil
		}
		if hasWholeDoubles(first) {
			return o.Format(wholeAsInteger), nil
		}
	case dialect.OpIsNaN: // text sorts above every number, and notATime above every digit
		if first.Kind.IsTime() {
			return o.Format("({0} >= '" + notATime + "')"), nil
		}
		return o.Format("({0} >= '')"), nil
	case dialect.OpIsFinite:
		if first.Kind.IsTime() {
			return o.Format("({0} < '" + notATime + "')"), nil
		}
		return o.Format("({0} > -9e999 AND {0} < 9e999)"), nil
	case dialect.OpSample:
		return "((random() & 1073741823) < " + o.Text + " * 1073741824)", nil
	case dialect.OpSeconds:
		return o.Format(seconds), nil
	case dialect.OpCompare:
		if first.Kind == dialect.Dynamic && o.Text != "=" && o.Text != "<>" {
			// SQLite would put every number before every text, but the two have no order.
			return o.Format("(({0} >= '') = ({1} >= '') AND {0} " + o.Text + " {1})"), nil
		}
	case dialect.OpLength:
		// length stops at a NUL character, so use instr to find a marker that is appended to the text.
		const end = "char(1114111, 0, 1114110)"
		return o.Format("iif(instr({0}, char(0)), instr({0} || " + end + ", " + end + ") - 1, length({0}))"), nil
	case dialect.OpLastCharacter:
		return o.Format("substr({0}, -1)"), nil
	case dialect.OpBytes:
		return o.Format("length(CAST({0} AS BLOB))"), nil
	case dialect.OpContains:
		return o.Format("(instr({0}, {1}) > 0)"), nil
	case dialect.OpMatch:
		return o.Format("assay_match({0}, {1})"), nil
	case dialect.OpCodeAt:
		return o.Format("unicode(substr({0}, " + o.Text + ", 1))"), nil
	case dialect.OpCountIf:
		return "count(*) FILTER (WHERE " + o.Args[0].SQL + ")", nil
	case dialect.OpSum:
		if first.Kind != dialect.Float { // sum the two halves and the fraction separately, to avoid overflow
			return o.Format("assay_sum(sum({0} >> 32), sum({0} & 4294967295), total({0} - CAST({0} AS INTEGER)))"), nil
		}
	case dialect.OpOrder:
		return o.Format("{0} NULLS LAST"), nil
	case dialect.OpTruncate:
		return o.Format("assay_truncate({0}, " + o.Text + ")"), nil
	case dialect.OpWithin:
		return o.Format("assay_within({0}, {1}, '" + o.Text + "')"), nil
	case dialect.OpTicks: // A difference that would overflow becomes a float.
		if first.Kind.IsTime() {
			return o.Format("CAST(assay_microseconds(assay_truncate({0}, 6)) AS INTEGER)"), nil
		}
		return o.Format("CASE WHEN {0} = CAST({0} AS INTEGER) THEN CAST({0} AS INTEGER) END"), nil
	case dialect.OpEncode:
		return encode(o)
	case dialect.OpHash:
		return o.Format("coalesce(assay_hash({0}), {1})"), nil
	case dialect.OpTables:
		schema := "main"
		if len(o.Args) > 0 {
			schema = o.Args[0].SQL
		}
		const userTables = "type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
		return "SELECT name FROM " + schema + ".sqlite_master WHERE " + userTables, nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpKeys:
		return catalog(o), nil
	case dialect.OpIndexes:
		return indexes(o), nil
	case dialect.OpSameKey:
		return s.sameKey(o)
	case dialect.OpStddev:
		return o.Format("assay_stddev({0})"), nil
	case dialect.OpCountEach: // GROUP BY always sorts, which takes twice as long.
		return o.Format("assay_count_each({0})"), nil
	}
	return s.read(o)
}

// seconds reads H:MM or H:MM:SS.fff with any driver. Anything else becomes text, which represents a NaN.
const seconds = "CASE WHEN {0} GLOB '[0-9]*:*' AND {0} NOT GLOB '*[^0-9:.]*'" +
	" AND (" + afterHour + " GLOB '[0-5][0-9]'" +
	" OR " + afterHour + " || '.' GLOB '[0-5][0-9]:[0-5][0-9].*')" +
	" THEN round(CAST({0} AS INTEGER) * 3600 + CAST(" + afterHour + " AS INTEGER) * 60" +
	" + CAST(substr(" + afterHour + ", 4) AS REAL), 9)" +
	" ELSE '" + notATime + "' || {0} END"

const afterHour = "substr({0}, instr({0}, ':') + 1)"

func exact(o dialect.Operation) string {
	switch o.Args[0].Type.Kind {
	case dialect.Text:
		return "(" + text(o) + " COLLATE BINARY)"
	case dialect.Decimal:
		if hasWholeDoubles(o.Args[0].Type) {
			return o.Format(wholeAsInteger)
		}
	case dialect.Date:
		return o.Format("assay_date({0})")
	case dialect.Instant:
		return o.Format("assay_time({0}, '" + o.Zone + "')")
	case dialect.Boolean:
		return o.Format("CASE lower({0}) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE {0} END")
	case dialect.Dynamic:
		return o.Format("({0} COLLATE BINARY)")
	}
	return o.Args[0].SQL
}

func isPadded(t dialect.Type) bool {
	return strings.HasPrefix(t.Name, "CHAR(") || strings.HasPrefix(t.Name, "CHARACTER(")
}

// hasWholeDoubles reports whether a type is a decimal that stores its whole numbers as doubles.
func hasWholeDoubles(t dialect.Type) bool { return t.Name == sqltype.Real || t.Name == sqltype.Mixed }

// wholeAsInteger makes a whole double an integer, so that it is compared exactly and printed without a point.
const wholeAsInteger = "iif({0} BETWEEN -9007199254740992 AND 9007199254740992 AND {0} = CAST({0} AS INTEGER)," +
	" CAST({0} AS INTEGER), {0})"

func text(o dialect.Operation) string {
	if hasWholeDoubles(o.Args[0].Type) {
		return o.Format("CAST(" + wholeAsInteger + " AS TEXT)")
	}
	if isPadded(o.Args[0].Type) {
		return o.Format("rtrim({0}, ' ')")
	}
	return "CAST(" + o.Args[0].SQL + " AS TEXT)"
}
