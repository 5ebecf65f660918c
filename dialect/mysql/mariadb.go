package mysql

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
)

// MariaDB returns the dialect of MariaDB.
func MariaDB() dialect.Dialect { return mariadb{mysql{collation: "utf8mb4_nopad_bin"}} }

type mariadb struct{ mysql }

func (m mariadb) Features() dialect.Features {
	f := m.mysql.Features()
	f.Name = "MariaDB"
	f.Regexp.Prefix = "(?-imx)" // whatever default_regex_flags says
	return f
}

// gaveUp is in the text of the error that a statement raises when the server gives up on a match.
const gaveUp = "the match was abandoned"

func (m mariadb) Render(o dialect.Operation) (string, error) {
	switch {
	case o.Op == dialect.OpPartition && o.Args[0].Type.Kind == dialect.Text:
		return o.Format(wholeValue), nil
	case o.Op == dialect.OpJoinKey && o.Args[0].Type.Kind == dialect.Text:
		// It cannot index a subquery's wide text, and would compare every row with every other.
		return o.Format("sha2({0}, 256)"), nil
	case o.Op == dialect.OpOrder && strings.HasSuffix(o.Args[0].Type.Name, "TEXT"):
		return "", fmt.Errorf("sorting by more than the start of long text: %w", errors.ErrUnsupported)
	case o.Op != dialect.OpMatch:
		return m.mysql.Render(o)
	}
	// After too much backtracking REGEXP says no, with only a warning. So a no counts once the
	// opposite pattern says yes. If neither does, an overflow fails the statement.
	return o.Format("(CASE WHEN {0} IS NULL THEN NULL WHEN {0} REGEXP {1} THEN 1" +
		" WHEN {0} REGEXP concat('(?-m)^(?!(?s:.*?)(?:', {1}, '))') THEN 0" +
		" ELSE exp(length('" + gaveUp + "') * 1000 + length({0})) END = 1)"), nil
}

func (mariadb) Prepare(s dialect.Statement) dialect.Statement {
	var settings []string
	if s.Purpose != dialect.PurposeCustom { // in this mode MariaDB cannot select an expression that it groups by
		settings = append(settings, "sql_mode=replace(@@sql_mode, 'ONLY_FULL_GROUP_BY', '')")
	}
	if s.Timeout > 0 {
		settings = append(settings, "max_statement_time="+strconv.FormatFloat(s.Timeout.Seconds()+0.001, 'f', 3, 64))
	}
	if settings != nil {
		s.SQL = "SET STATEMENT " + strings.Join(settings, ", ") + " FOR " + s.SQL
	}
	return s
}

func (m mariadb) Diagnose(err error) dialect.Diagnosis {
	d := m.mysql.Diagnose(err)
	if strings.Contains(err.Error(), gaveUp) {
		d.MatchInGo, d.Hint = true, backtrackingHint
	}
	return d
}
