// Package clickhouse is the dialect of ClickHouse. Give [Dialect] to dq.SQL, together with a database.
//
// The package imports no driver. It is tested on the in-process engine (chdb), with the driver in
// examples/chdbsql. It is designed to work with clickhouse-go too, but has not been tested with it.
//
// DateTime and DateTime64 are treated as instants, whichever time zone they are shown in.
package clickhouse

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// Dialect returns the dialect of ClickHouse.
func Dialect() dialect.Dialect { return clickhouse{} }

type clickhouse struct{ dialect.Standard }

func (clickhouse) Features() dialect.Features {
	return dialect.Features{
		Name: "ClickHouse",
		Syntax: dialect.Syntax{
			BackslashEscapes: true, BackslashInNames: true, DollarQuotes: true,
			HashComments: true, SlashComments: true, NestedComments: true,
		},
		CrossJoins:        true,
		Regexp:            dialect.Regexp{End: `\z`, CodePoint: `\x{%X}`, ASCIIWordBoundary: true},
		MaxStatementBytes: 128 << 10, // within the default max_query_size and max_ast_elements
		NoTimestamps:      true,
		Session:           dialect.SessionConnection,
	}
}

// wrapper matches the start of a type that holds the same values as the type inside it.
var wrapper = regexp.MustCompile(`^(NULLABLE\(|LOWCARDINALITY\(|SIMPLEAGGREGATEFUNCTION\(\w+, )*`)

func (ch clickhouse) TypeOf(c dialect.Column) dialect.Type {
	inner := c.TypeName[len(wrapper.FindString(c.TypeName)):]
	name, parameters, _ := strings.Cut(strings.TrimRight(inner, ")"), "(")
	t := dialect.Type{Name: name, Kind: dialect.Other}
	switch name {
	case "STRING", "FIXEDSTRING":
		t.Kind = dialect.Text
	case "ENUM8", "ENUM16", "IPV4":
		t.Kind, t.Subtype = dialect.Text, dialect.Enum
	case "UUID":
		t.Kind, t.Subtype = dialect.Text, dialect.UUID
	case "IPV6":
		t.Kind, t.Subtype = dialect.Text, dialect.IPv6
	case "TIME", "TIME64":
		t.Subtype = dialect.TimeOfDay
	case "INT8", "INT16", "INT32", "INT64", "UINT8", "UINT16", "UINT32":
		t.Kind, t.Precision = dialect.Integer, int64Digits
	case "UINT64":
		t.Kind, t.Precision = dialect.Integer, 20
	case "INT128", "UINT128":
		t.Kind, t.Precision = dialect.Integer, 39
	case "INT256", "UINT256":
		t.Kind, t.Precision = dialect.Integer, 78
	case "DECIMAL":
		t.Kind = dialect.Decimal
		_, _ = fmt.Sscanf(parameters, "%d, %d", &t.Precision, &t.Scale) // the server always gives both
	case "FLOAT32", "BFLOAT16":
		t.Kind, t.Precision = dialect.Float, 24
		t.NaN, t.Infinite = true, true
	case "FLOAT64":
		t.Kind, t.Precision = dialect.Float, 53
		t.NaN, t.Infinite = true, true
	case "JSON":
		t.Subtype = dialect.JSON
	case "ARRAY", "MAP", "TUPLE":
		t.Nested = nested.Of(c, ch.TypeOf)
	case "BOOL":
		t.Kind = dialect.Boolean
	case "DATE", "DATE32":
		t.Kind = dialect.Date
	case "DATETIME", "DATETIME64":
		t.Kind = dialect.Instant
		_, _ = fmt.Sscanf(parameters, "%d", &t.Precision) // a DateTime has none
	}
	return t
}

// settings restates the default of each setting that could make a rule pass on a partial or stale result.
// Even a user with readonly = 1 is allowed to restate a default.
const settings = "read_overflow_mode = 'throw', read_overflow_mode_leaf = 'throw', group_by_overflow_mode = 'throw', " +
	"sort_overflow_mode = 'throw', result_overflow_mode = 'throw', timeout_overflow_mode = 'throw', " +
	"timeout_overflow_mode_leaf = 'throw', join_overflow_mode = 'throw', set_overflow_mode = 'throw', " +
	"distinct_overflow_mode = 'throw', transfer_overflow_mode = 'throw', skip_unavailable_shards = 0, " +
	"use_query_cache = 0, limit = 0, offset = 0, aggregate_functions_null_for_empty = 0, " +
	"empty_result_for_aggregation_by_empty_set = 0, short_circuit_function_evaluation = 'enable'"

func (clickhouse) Prepare(s dialect.Statement) dialect.Statement {
	// A subquery has two advantages: WITH … INSERT does not parse in it, and errors do not quote the settings.
	isQuery := !strings.HasPrefix(s.SQL, "DESCRIBE") && !strings.HasPrefix(s.SQL, "SHOW")
	standsAlone := !isQuery || strings.Contains(s.SQL, " ORDER BY ")
	if s.Purpose == dialect.PurposeCustom || !standsAlone {
		s.SQL = "SELECT * FROM (" + s.SQL + ")"
	}
	s.SQL += " SETTINGS " + settings
	if s.Timeout > 0 {
		s.SQL += ", max_execution_time = " + strconv.FormatFloat(s.Timeout.Seconds()+0.001, 'f', 3, 64)
	}
	return s
}

var errorCode = regexp.MustCompile(`\b[Cc]ode: (\d+)`)

func (clickhouse) Diagnose(err error) (d dialect.Diagnosis) {
	code := errorCode.FindStringSubmatch(err.Error())
	switch {
	case code == nil:
	case code[1] == "202", code[1] == "279", code[1] == "473": // too many queries, no replica, a lock timeout
		d.Transient = true
	case code[1] == "164":
		d.Hint = readonlyHint
	case strings.Contains(err.Error(), "Max query size exceeded"), code[1] == "168":
		d.Hint = sizeHint
	}
	return d
}

const (
	readonlyHint phrase.Format = "a time limit is a setting, so give the user readonly = 2 instead of 1"
	sizeHint     phrase.Format = "raise max_query_size and max_ast_elements in the suite's session, " +
		"or keep a long list in a table"
)
