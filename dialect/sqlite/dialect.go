// Package sqlite is the dialect of SQLite. Use [Open] to open an embedded database that has the SQL
// functions which the dialect calls, and give it to dq.SQL together with [Dialect]. The package needs no cgo.
//
// SQLite lets any column hold any value. A value that does not fit its column's declared type, such as text
// among integers, is treated like a NaN: it fails every comparison, and so does every aggregate over it.
package sqlite

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of SQLite. Patterns, sums, standard deviations and times need a
// database from [Open]. The other rules run on any SQLite database.
func Dialect() dialect.Dialect { return sqlite{} }

type sqlite struct{ dialect.Standard }

func (sqlite) Features() dialect.Features {
	queryOnly := dialect.Switch{Query: "PRAGMA query_only", On: "PRAGMA query_only = 1", Off: "PRAGMA query_only = 0"}
	return dialect.Features{
		Name:              "SQLite",
		Family:            dialect.FamilySQLite,
		Syntax:            dialect.Syntax{BracketNames: true, UnknownNamesAreStrings: true},
		Regexp:            dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`, ASCIIWordBoundary: true},
		NoTimestamps:      true,
		TimesAsText:       true,
		CrossJoins:        true,
		MaxAggregates:     600, // SQLite allows 2000, and a sum uses three
		MaxStatementBytes: 16 << 20,
		ReadOnly:          queryOnly,
		Savepoints:        true,

		CountsRepeatsApart: true,
	}
}

// TypeOf first recognizes the type names that SQLite has no affinity for, and then follows its affinity rules.
func (sqlite) TypeOf(c dialect.Column) dialect.Type {
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(c.TypeName, part) {
				return true
			}
		}
		return false
	}
	t := dialect.Type{Name: c.TypeName, Kind: dialect.Dynamic}
	switch {
	case has("DATETIME", "TIMESTAMP"):
		t.Kind, t.Precision = dialect.Instant, 9
	case c.TypeName == "TIME" || strings.HasPrefix(c.TypeName, "TIME("):
		t.Subtype = dialect.TimeOfDay
	case has("DATE"):
		t.Kind = dialect.Date
	case has("BOOL"):
		t.Kind = dialect.Boolean
	case has("INT"):
		t.Kind = dialect.Integer
	case has("CHAR", "CLOB", "TEXT", "UUID", "STRING"):
		t.Kind = dialect.Text
	case has("BLOB"):
		t.Kind = dialect.Other
	case hasWholeDoubles(t):
		t.Kind = dialect.Decimal
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks for these four letters
		t.Kind, t.Precision = dialect.Float, 53
	case has("NUM", "DEC"):
		t.Kind = dialect.Decimal
	}
	t.NaN = t.Kind.IsNumber() || t.Kind.IsTime() || t.Kind == dialect.Boolean
	t.Infinite = t.Kind.IsNumber()
	return t
}

func (sqlite) Diagnose(err error) dialect.Diagnosis {
	d := dialect.Diagnosis{Transient: strings.Contains(err.Error(), "is locked")}
	if strings.Contains(err.Error(), "no such function: assay_") {
		d.Hint = functionsHint
	}
	return d
}

const functionsHint phrase.Format = "open the database with sqlite.Open, which adds the functions that this rule needs"
