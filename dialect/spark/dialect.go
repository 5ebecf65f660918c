// Package spark is the dialect of Spark SQL. Give [Dialect] to dq.SQL, together with a database. The package
// imports no driver. It is tested through Spark's Thrift server, with the driver in examples/sparksql.
// The oldest version that is tested is 3.5. Paths into JSON need version 4.
//
// The results of rules do not depend on ANSI mode, variable substitution, collations or the session's
// time zone. A TIMESTAMP is an instant, and a TIMESTAMP_NTZ is a clock time in the suite's time zone.
package spark

import (
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of Spark SQL.
func Dialect() dialect.Dialect { return spark{} }

type spark struct{ dialect.Standard }

func (spark) Features() dialect.Features {
	return dialect.Features{
		Name: "Spark",
		Syntax: dialect.Syntax{
			BackslashEscapes: true, DoubleQuotedStrings: true, RawStrings: true, NestedComments: true,
		},
		CrossJoins: true,
		Regexp:     dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`},
		// DESCRIBE calls a CHAR a string, and the driver calls a TIMESTAMP_NTZ a timestamp.
		DescribeTwice: true,
		Session:       dialect.SessionConnection,
	}
}

// dayTime matches the intervals that have a fixed length, unlike those of years and months.
var dayTime = regexp.MustCompile(`DAY|HOUR|MINUTE|SECOND`)

func (s spark) TypeOf(c dialect.Column) dialect.Type {
	t := s.Standard.TypeOf(c)
	t.Nested = nested.Of(c, s.TypeOf)
	switch name, _, _ := strings.Cut(c.TypeName, " "); {
	case c.DriverTypeName == "CHAR":
		t.Kind, t.Name = dialect.Text, c.DriverTypeName
	case name == "STRING":
		t.Kind = dialect.Text
	case name == "INTERVAL" && dayTime.MatchString(c.TypeName):
		t.Subtype = dialect.Duration
	case name == "FLOAT":
		t.Precision = 24
	case name == "TIMESTAMP_NTZ":
		t.Kind, t.Precision = dialect.Timestamp, 6
	case name == "TIMESTAMP" && c.DriverTypeName != "": // from a user's query it is the session's clock time
		t.Kind = dialect.Instant
	case t.Kind == dialect.Integer:
		t.Precision = 19
	}
	return t
}

// Prepare puts a user's query in parentheses, where WITH … INSERT and FROM … INSERT do not parse.
func (spark) Prepare(s dialect.Statement) dialect.Statement {
	if s.Purpose == dialect.PurposeCustom {
		s.SQL = "(" + s.SQL + ")"
	}
	return s
}

func (spark) Diagnose(err error) dialect.Diagnosis {
	message := err.Error()
	d := dialect.Diagnosis{MatchInGo: strings.Contains(message, tooLongToMatch)}
	if lacksVariant.MatchString(message) {
		d.Hint = variantHint
	}
	return d
}

// lacksVariant matches the errors of Spark 3 for the type and the functions that paths into JSON use.
var lacksVariant = regexp.MustCompile("function `try_(parse_json|variant_get)`|data type \"VARIANT\"")

const variantHint phrase.Format = "paths into JSON need Spark 4"
