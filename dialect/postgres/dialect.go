// Package postgres is the dialect of PostgreSQL. It imports no driver; it is tested with pgx's
// stdlib package, on databases whose encoding is UTF8.
package postgres

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
)

// Dialect returns the dialect of PostgreSQL.
func Dialect() dialect.Dialect { return postgres{} }

type postgres struct{ dialect.Standard }

func (postgres) Features() dialect.Features {
	return dialect.Features{
		Name: "PostgreSQL",
		Syntax: dialect.Syntax{
			BackslashByMode: true, DollarQuotes: true, EscapeStrings: true, NestedComments: true,
		},
		Regexp:            dialect.Regexp{End: "$", CodePoint: `\U%08X`, MaxRepeat: 255},
		SortsOneColumn:    true,
		LowerCaseNames:    true,
		MaxAggregates:     1600,
		MaxStatementBytes: 16 << 20,
		ReadOnlyTx:        true,
		Savepoints:        true,
		Session:           dialect.SessionTransaction,
	}
}

func (p postgres) TypeOf(c dialect.Column) dialect.Type {
	t := dialect.Type{Name: c.TypeName}
	switch c.TypeName {
	case "BPCHAR", "NAME", "UUID", "CITEXT", "":
		t.Kind = dialect.Text
	case "INT2", "INT4", "INT8", "OID":
		t.Kind = dialect.Integer
	case "NUMERIC":
		t.Kind, t.NaN, t.Infinite = dialect.Decimal, true, true
		if c.Precision <= 1000 && c.Scale <= c.Precision { // else it has none, or a negative scale
			t.Precision, t.Scale = c.Precision, c.Scale
		}
	case "FLOAT4":
		t.Kind, t.Precision, t.NaN, t.Infinite = dialect.Float, 24, true, true
	case "FLOAT8":
		t.Kind, t.Precision, t.NaN, t.Infinite = dialect.Float, 53, true, true
	case "BOOL":
		t.Kind = dialect.Boolean
	case "TIMESTAMPTZ":
		t.Kind, t.Precision = dialect.Instant, 6
	default:
		t = p.Standard.TypeOf(c)
		// A type that the driver knows only by number is most often an enum or citext.
		if _, err := strconv.Atoi(c.TypeName); err == nil {
			t.Kind = dialect.Text
		}
	}
	t.Infinite = t.Infinite || t.Kind.IsTime()
	return t
}

func (postgres) Prepare(s dialect.Statement) dialect.Statement {
	// Compiling a long list of aggregates takes longer than it saves.
	settings := []string{"'transaction_read_only', 'on'", "'jit', 'off'"}
	if s.Purpose == dialect.PurposeKeys {
		// Nearly unique keys overflow a hash table, and parallel workers would only hand them all on.
		settings = append(settings, "'enable_hashagg', 'off'", "'max_parallel_workers_per_gather', '0'")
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
	case "25P02":
		d.Hint = "an earlier statement of the host failed in this transaction"
	}
	return d
}
