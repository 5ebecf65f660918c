// Package hive is the dialect of Apache Hive. Give [Dialect] to dq.SQL, together with a database.
// The package imports no driver. It is tested on Hive 2.3's command line, not through HiveServer2.
// The driver in examples/sparksql has that server's protocol, but is tested only with Spark.
//
// The connection needs hive.resultset.use.unique.column.names=false. Otherwise Hive adds the table's name
// to each column name. A TIMESTAMP is a clock time in the suite's time zone. Instants are not supported.
package hive

import (
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// Dialect returns the dialect of Hive.
func Dialect() dialect.Dialect { return hive{} }

type hive struct{ dialect.Standard }

func (hive) Features() dialect.Features {
	return dialect.Features{
		Name:       "Hive",
		Syntax:     dialect.Syntax{BackslashEscapes: true, DoubleQuotedStrings: true},
		Regexp:     dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`},
		NoInstants: true,
		Session:    dialect.SessionConnection,
	}
}

func (h hive) TypeOf(c dialect.Column) dialect.Type {
	t := h.Standard.TypeOf(c)
	t.Nested = nested.Of(c, h.TypeOf)
	switch {
	case c.TypeName == "STRING":
		t.Kind = dialect.Text
	case c.TypeName == "FLOAT":
		t.Precision = 24
	case t.Kind == dialect.Integer:
		t.Precision = 19
	case t.Kind == dialect.Timestamp:
		t.Precision = 9
	}
	return t
}

var insert = regexp.MustCompile(`(?i)\binsert\s+(into|overwrite)\b`)

// Prepare wraps a user's query in a subquery if it may be WITH … INSERT or FROM … INSERT, which Hive
// rejects in a subquery. It does not wrap other queries, because a subquery may lose its ORDER BY.
func (hive) Prepare(s dialect.Statement) dialect.Statement {
	if s.Purpose == dialect.PurposeCustom && insert.MatchString(s.SQL) {
		s.SQL = "SELECT * FROM (" + s.SQL + ") assay_reads"
	}
	return s
}

func (hive) Diagnose(err error) dialect.Diagnosis {
	message := err.Error()
	return dialect.Diagnosis{
		Transient: strings.Contains(message, "Error in acquiring locks"),
		// Java's patterns overflow the stack on long values, and a failed job does not say why.
		MatchInGo: strings.Contains(message, "Execution Error") || strings.Contains(message, "StackOverflowError"),
	}
}
