// Package duckdb is the dialect of DuckDB. Give [Dialect] to dq.SQL, together with a database.
// The package imports no driver. It is tested on DuckDB 1.4 and 2.0, with github.com/duckdb/duckdb-go/v2.
//
// A suite can check files without loading them, with a Query such as
// SELECT * FROM read_parquet('orders/*.parquet').
//
// DuckDB has no savepoints. On a *sql.Tx, a user's SQL that fails at run time therefore aborts the transaction.
package duckdb

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of DuckDB.
func Dialect() dialect.Dialect { return duckdb{} }

type duckdb struct{ dialect.Standard }

func (duckdb) Features() dialect.Features {
	return dialect.Features{
		Name:              "DuckDB",
		Family:            dialect.FamilyDuckDB,
		Syntax:            dialect.Syntax{DollarQuotes: true, EscapeStrings: true, NestedComments: true},
		Regexp:            dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`, ASCIIWordBoundary: true},
		CrossJoins:        true,
		MaxAggregates:     1000,
		MaxStatementBytes: 16 << 20,
		BeginReadOnly:     "BEGIN TRANSACTION READ ONLY",
		Session:           dialect.SessionConnection,

		CountsRepeatsApart: true,
	}
}

// unsignedHugeDigits is the precision of UHUGEINT, the only integer type that DuckDB would sum as doubles.
const unsignedHugeDigits = 39

func (d duckdb) TypeOf(c dialect.Column) dialect.Type {
	t := dialect.Type{Name: c.TypeName}
	t.Nested = nested.Of(c, d.TypeOf)
	if t.Nested != nil {
		t.Kind = dialect.Other
		return t
	}
	switch name, _, _ := strings.Cut(c.TypeName, "("); name {
	case "ENUM":
		t.Kind, t.Subtype = dialect.Text, dialect.Enum
	case "UUID":
		t.Kind, t.Subtype = dialect.Text, dialect.UUID
	case "JSON":
		t.Kind, t.Subtype = dialect.Other, dialect.JSON
	case "TIME":
		t.Kind, t.Subtype = dialect.Other, dialect.TimeOfDay
	case "TIME_NS":
		t.Kind, t.Subtype, t.Precision = dialect.Other, dialect.TimeOfDay, 9
	case "INTERVAL":
		t.Kind, t.Subtype = dialect.Other, dialect.Duration
	case "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT", "HUGEINT":
		t.Kind = dialect.Integer
	case "UHUGEINT":
		t.Kind, t.Precision = dialect.Integer, unsignedHugeDigits
	case "FLOAT":
		t.Kind, t.Precision = dialect.Float, 24
		t.NaN, t.Infinite = true, true
	case "TIMESTAMP_S", "TIMESTAMP_MS":
		t.Kind, t.Precision = dialect.Timestamp, 6
	case "TIMESTAMP_NS":
		t.Kind, t.Precision = dialect.Timestamp, 9
	case "TIMESTAMPTZ":
		t.Kind, t.Precision = dialect.Instant, 6
	default:
		t = d.Standard.TypeOf(c)
	}
	t.Infinite = t.Infinite || t.Kind.IsTime()
	return t
}

// Prepare wraps a user's WITH query in a subquery, so that it cannot write. This is needed because a
// read-only transaction cannot be started on the host's own connection. A subquery keeps its row order.
func (duckdb) Prepare(s dialect.Statement) dialect.Statement {
	if s.Purpose == dialect.PurposeCustom && len(s.SQL) > 4 && strings.EqualFold(s.SQL[:4], "with") {
		s.SQL = "SELECT * FROM (" + s.SQL + ")"
	}
	return s
}

func (duckdb) Diagnose(err error) (d dialect.Diagnosis) {
	d.Transient = strings.Contains(err.Error(), "write-write conflict")
	if strings.Contains(err.Error(), "transaction is aborted") {
		d.Hint = abortedHint
	}
	return d
}

const abortedHint phrase.Format = "an earlier statement failed in this transaction, " +
	"and DuckDB has no savepoints to undo it"
