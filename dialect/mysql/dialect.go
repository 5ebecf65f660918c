// Package mysql has the dialects of MySQL and MariaDB. Give [Dialect] or [MariaDB] to dq.SQL, together
// with a database. The package imports no driver. It is tested on MySQL 8.0 and 9.6 and MariaDB 10.11 with
// github.com/go-sql-driver/mysql, with and without parseTime.
//
// The results of rules do not depend on a column's character set or collation, or on the session's
// sql_mode or time_zone. A DATETIME is a time without a zone, and a TIMESTAMP is an instant.
// A zero or impossible date is treated like a NaN: it fails any range, and so does every aggregate over it.
package mysql

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Dialect returns the dialect of MySQL. For MariaDB, use [MariaDB].
func Dialect() dialect.Dialect { return mysql{collation: "utf8mb4_0900_bin"} }

type mysql struct {
	dialect.Standard
	collation string // compares by code point; utf8mb4_bin would ignore trailing spaces
}

func (mysql) Features() dialect.Features {
	return dialect.Features{
		Name:   "MySQL",
		Family: dialect.FamilyMySQL,
		Syntax: dialect.Syntax{
			BackslashEscapes: true, BackslashByMode: true, DoubleQuotedStrings: true,
			HashComments: true, SpaceAfterDashes: true,
		},
		Regexp:            dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`},
		CutsResults:       true,
		CrossJoins:        true,
		MaxAggregates:     1000, // grouping needs a temporary table, which cannot have many more columns
		MaxStatementBytes: 2 << 20,
		ReadOnlyTx:        true,
		Savepoints:        true,
		Session:           dialect.SessionConnection,
		ConnectionID:      "SELECT connection_id(), @@hostname, @@port, @@server_id, @@datadir",

		CountsRepeatsApart: true,
		GroupBySorting:     "SQL_BIG_RESULT", // Otherwise the keys overflow a temporary table, five times as slowly.
	}
}

// everyRow is the value of sql_select_limit that prevents the server from silently truncating a result.
const everyRow = "18446744073709551615"

func (m mysql) Prepare(s dialect.Statement) dialect.Statement {
	hints := "SET_VAR(sql_select_limit=" + everyRow + ")"
	if s.Timeout > 0 {
		milliseconds := min(s.Timeout.Milliseconds()+1, math.MaxInt32)
		hints += " MAX_EXECUTION_TIME(" + strconv.FormatInt(milliseconds, 10) + ")"
	}
	if s.Purpose == dialect.PurposeRows || s.Purpose == dialect.PurposeKeys {
		// A sort fails on a row that does not fit in its buffer. The server allocates only what it uses.
		hints += " SET_VAR(sort_buffer_size=64M)"
	}
	before, after, ok := sqltext.CutAfterSelect(s.SQL, sqltext.Syntax(m.Features().Syntax))
	switch {
	case ok:
		s.SQL = before + " /*+ " + hints + " */" + after
	case s.Purpose == dialect.PurposeCustom: // A hint needs a SELECT outside parentheses, and this query has none.
		s.SQL = "SELECT /*+ " + hints + " */ * FROM (" + s.SQL + ") assay_query"
	}
	return s
}

func (mysql) Diagnose(err error) (d dialect.Diagnosis) {
	switch errorNumber(err) {
	case "1040", "1053", "1205", "1213": // no free connection, a shutdown, a lock timeout, a deadlock
		d.Transient = true
	case "1142", "1143":
		d.Denied = true
	case "1273":
		d.Hint = dialectHint
	case "3698", "3699":
		d.MatchInGo, d.Hint = true, backtrackingHint
	}
	return d
}

const dialectHint phrase.Format = "use mysql.Dialect for MySQL and mysql.MariaDB for MariaDB"

const backtrackingHint phrase.Format = "the server gave up matching a pattern; write it with less nested repetition"

// errorNumber parses the driver's message, "Error 1213 (40001): …". Its error has no method for the number.
func errorNumber(err error) string {
	_, rest, _ := strings.Cut(err.Error(), "Error ")
	return rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
}
