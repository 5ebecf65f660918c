// Package postgres is the dialect of PostgreSQL. Give [Dialect] to dq.SQL, together with a database.
// The package imports no driver. It is tested on versions 12 and 18, on databases whose encoding is UTF8, with
// pgx's stdlib package and with lib/pq.
package postgres

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of PostgreSQL.
func Dialect() dialect.Dialect { return postgres{} }

type postgres struct{ dialect.Standard }

func (postgres) Features() dialect.Features {
	return dialect.Features{
		Name:   "PostgreSQL",
		Family: dialect.FamilyPostgreSQL,
		Syntax: dialect.Syntax{
			BackslashByMode: true, DollarQuotes: true, EscapeStrings: true, NestedComments: true,
		},
		Regexp:            dialect.Regexp{End: "$", CodePoint: `\U%08X`, MaxRepeat: 255},
		SortsOneColumn:    true,
		LowerCaseNames:    true,
		CrossJoins:        true,
		MaxAggregates:     1600,
		MaxStatementBytes: 16 << 20,
		ReadOnlyTx:        true,
		Savepoints:        true,
		Session:           dialect.SessionTransaction,
		RowSecurity:       true,

		CountsRepeatsApart: true,
	}
}

func (postgres) Prepare(s dialect.Statement) dialect.Statement {
	settings := []string{
		"'transaction_read_only', 'on'",
		"'jit', 'off'",              // Compiling a long list of aggregates takes longer than it saves.
		"'extra_float_digits', '1'", // With a lower setting, floats are rounded when they are printed.
	}
	if s.Purpose == dialect.PurposeKeys {
		// Nearly unique keys overflow a hash table, and parallel workers would only forward all of them.
		settings = append(settings, "'enable_hashagg', 'off'", "'max_parallel_workers_per_gather', '0'")
	}
	if s.Purpose == dialect.PurposeBuckets { // The planner expects a bucket for each row, and would sort them all.
		settings = append(settings, "'enable_sort', 'off'")
	}
	if s.RefuseHiddenRows {
		settings = append(settings, "'row_security', 'off'")
	}
	if s.Timeout > 0 {
		milliseconds := min(s.Timeout.Milliseconds()+1, math.MaxInt32)
		settings = append(settings, "'statement_timeout', '"+strconv.FormatInt(milliseconds, 10)+"'")
	}
	s.Setup = append(s.Setup, "SELECT set_config("+strings.Join(settings, ", true), set_config(")+", true)")
	return s
}

func (p postgres) Diagnose(err error) dialect.Diagnosis {
	d := p.Standard.Diagnose(err)
	switch dialect.SQLState(err) {
	case "55P03", "53300", "57P01", "57P02", "57P03": // a lock timeout, no free connection, a restart
		d.Transient = true
	case "0A000":
		d.Stale = strings.Contains(err.Error(), "cached plan")
	case "42501":
		d.Denied = true
	case "42P01":
		d.NoTable = true
		d.Hint = caseHint
	case "42P05", "26000": // a prepared statement that already exists, or that does not
		d.Hint = poolerHint
	case "25P02":
		d.Hint = abortedHint
	}
	return d
}

const (
	caseHint phrase.Format = "check the letter case too: a name in double quotes must match exactly, " +
		"and any other is read in lower case"
	abortedHint phrase.Format = "an earlier statement of the host failed in this transaction"
	poolerHint  phrase.Format = "behind a pooler in transaction mode, such as PgBouncer, " +
		"add default_query_exec_mode=exec to the connection string of pgx"
)
