package mysql

import (
	"errors"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// MariaDB returns the dialect of MariaDB.
func MariaDB() dialect.Dialect { return mariadb{mysql{collation: "utf8mb4_nopad_bin"}} }

type mariadb struct{ mysql }

func (m mariadb) Features() dialect.Features {
	f := m.mysql.Features()
	f.Name = "MariaDB"
	f.Regexp.Prefix = "(?-imx)" // overrides default_regex_flags
	f.GroupBySorting = ""       // It sorts only by the start of long text.
	return f
}

// gaveUp is in the text of the error that a statement raises when the server gives up on a match.
const gaveUp = "the match was abandoned"

// typeName identifies the types that the driver reports as CHAR. Unlike text, they have the coercibility
// of a number. coalesce converts a sample value to the column's type, or returns NULL if it does not fit.
const typeName = "CASE WHEN coercibility({0}) <> 5 THEN NULL" +
	" WHEN coalesce({0}, 'ffffffff-ffff-1fff-8fff-ffffffffffff') IS NOT NULL THEN 'UUID'" +
	" WHEN coalesce({0}, '1::1') IS NOT NULL THEN 'INET6' ELSE 'INET4' END"

func (m mariadb) Render(o dialect.Operation) (string, error) {
	switch {
	case o.Op == dialect.OpTypeName && o.Args[0].Type.Name == "CHAR":
		return o.Format(typeName), nil
	case o.Op == dialect.OpPartition && o.Args[0].Type.Kind == dialect.Text:
		return o.Format(wholeValue), nil
	case o.Op == dialect.OpJoinKey && o.Args[0].Type.Kind == dialect.Text:
		// MariaDB cannot index wide text in a subquery, and would compare every row with every other.
		return o.Format("sha2({0}, 256)"), nil
	case o.Op == dialect.OpOrder && strings.HasSuffix(o.Args[0].Type.Name, "TEXT"):
		return "", phrase.Errorf("sorting by more than the start of long text: %w", errors.ErrUnsupported)
	case o.Op == dialect.OpConvert: // MariaDB has no any_value.
		return convert(o)
	case o.Op == dialect.OpIndexes:
		return indexes(o, "ignored = 'NO'"), nil
	case o.Op == dialect.OpCapture:
		return o.Format("regexp_replace({0}, {1}, _ascii X'5c31')"), nil // This is \1 in every mode.
	case o.Op != dialect.OpMatch:
		return m.mysql.Render(o)
	}
	// After too much backtracking, REGEXP returns false with only a warning. So false is trusted only if
	// the opposite pattern matches. If neither matches, a deliberate overflow makes the statement fail.
	return o.Format("(CASE WHEN {0} IS NULL THEN NULL WHEN {0} REGEXP {1} THEN 1" +
		" WHEN {0} REGEXP concat('(?-m)^(?!(?s:.*?)(?:', {1}, '))') THEN 0" +
		" ELSE exp(length('" + gaveUp + "') * 1000 + length({0})) END = 1)"), nil
}

func (mariadb) Prepare(s dialect.Statement) dialect.Statement {
	// If either of these limits is exceeded, the server ends the result without an error.
	settings := []string{"sql_select_limit=" + everyRow, "max_recursive_iterations=4294967295"}
	if s.Purpose != dialect.PurposeCustom { // in this mode MariaDB cannot select an expression that it groups by
		settings = append(settings, "sql_mode=replace(@@sql_mode, 'ONLY_FULL_GROUP_BY', '')")
	}
	if s.Purpose != dialect.PurposeDescribe { // The cache would give a subquery's answer for 'a' to 'A' too.
		settings = append(settings, "optimizer_switch='subquery_cache=off'")
	}
	if s.Timeout > 0 {
		settings = append(settings, "max_statement_time="+strconv.FormatFloat(s.Timeout.Seconds()+0.001, 'f', 3, 64))
	}
	s.SQL = "SET STATEMENT " + strings.Join(settings, ", ") + " FOR " + s.SQL
	return s
}

func (m mariadb) Diagnose(err error) dialect.Diagnosis {
	d := m.mysql.Diagnose(err)
	if strings.Contains(err.Error(), gaveUp) {
		d.MatchInGo, d.Hint = true, backtrackingHint
	}
	return d
}
