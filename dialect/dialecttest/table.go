package dialecttest

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/dialect"
)

// ColumnType is a type of column that the suite uses.
type ColumnType string

// The types of columns, each with its standard spelling.
const (
	Integer      ColumnType = "integer"       // BIGINT
	SmallInteger ColumnType = "small integer" // INTEGER
	Decimal      ColumnType = "decimal"       // DECIMAL(10,2)
	WideDecimal  ColumnType = "wide decimal"  // DECIMAL(30,10), with every digit kept
	Double       ColumnType = "double"        // DOUBLE PRECISION
	Single       ColumnType = "single"        // REAL, of 32 bits
	Boolean      ColumnType = "boolean"       // BOOLEAN
	Text         ColumnType = "text"          // VARCHAR(2000)
	PaddedText   ColumnType = "padded text"   // CHAR(4)
	FoldedText   ColumnType = "folded text"   // text whose collation ignores case; there is no standard spelling
	Date         ColumnType = "date"          // DATE
	Timestamp    ColumnType = "timestamp"     // TIMESTAMP(6)
	Instant      ColumnType = "instant"       // TIMESTAMP(6) WITH TIME ZONE
)

// standard returns the standard SQL name of a column type, and the type of its literals.
func (c ColumnType) standard() dialect.Type {
	return map[ColumnType]dialect.Type{
		Integer:      {Name: "BIGINT", Kind: dialect.Integer},
		SmallInteger: {Name: "INTEGER", Kind: dialect.Integer},
		Decimal:      {Name: "DECIMAL(10,2)", Kind: dialect.Decimal, Precision: 10, Scale: 2},
		WideDecimal:  {Name: "DECIMAL(30,10)", Kind: dialect.Decimal, Precision: 30, Scale: 10},
		Double:       {Name: "DOUBLE PRECISION", Kind: dialect.Float, Precision: 53},
		Single:       {Name: "REAL", Kind: dialect.Float, Precision: 24},
		Boolean:      {Name: "BOOLEAN", Kind: dialect.Boolean},
		Text:         {Name: "VARCHAR(2000)", Kind: dialect.Text},
		PaddedText:   {Name: "CHAR(4)", Kind: dialect.Text},
		FoldedText:   {Kind: dialect.Text},
		Date:         {Name: "DATE", Kind: dialect.Date},
		Timestamp:    {Name: "TIMESTAMP(6)", Kind: dialect.Timestamp, Precision: 6},
		Instant:      {Name: "TIMESTAMP(6) WITH TIME ZONE", Kind: dialect.Instant, Precision: 6},
	}[c]
}

// Column is a column of a test table. Values holds its values, starting with the first row. Any
// further rows hold NULL.
//
// A value is nil, an integer, a float64, a bool or a string. Decimals and times are strings, in the
// form of [dialect.OpLiteral].
type Column struct {
	Name   string
	Type   ColumnType
	Values []any
}

// Load creates and fills a table, for tests of your own. It leaves out each column whose name, type
// or values the engine cannot store, and returns the reasons by column.
func (e Engine) Load(t testing.TB, table string, columns ...Column) (leftOut map[string]string) {
	t.Helper()
	leftOut = map[string]string{}
	var rows [][]string
	for _, c := range columns {
		for len(rows) < len(c.Values) {
			rows = append(rows, nil)
		}
	}
	var definitions, types []string
	for _, c := range columns {
		if reason := e.cannotStore(c); reason != "" {
			leftOut[c.Name] = reason
			continue
		}
		types = append(types, e.spelling(c.Type))
		definitions = append(definitions, e.name(t, c.Name)+" "+e.spelling(c.Type))
		for i := range rows {
			var value any
			if i < len(c.Values) {
				value = c.Values[i]
			}
			rows[i] = append(rows[i], e.literal(t, c.Type, value))
		}
	}
	name := e.name(t, table)
	e.exec(t, fmt.Sprintf(cmp.Or(e.CreateTable, "CREATE TABLE %s (%s)"), name, strings.Join(definitions, ", ")))
	if e.Insert == nil {
		e.Insert = insertValues
	}
	if len(rows) > 0 {
		e.exec(t, e.Insert(name, types, rows))
	}
	return leftOut
}

func insertValues(table string, _ []string, rows [][]string) string {
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return "INSERT INTO " + table + " VALUES " + strings.Join(tuples, ", ")
}

func (e Engine) spelling(c ColumnType) string {
	if spelling, ok := e.Types[c]; ok {
		return spelling
	}
	return c.standard().Name
}

func (e Engine) canName(name string) bool { return e.CanName == nil || e.CanName(name) }

func (e Engine) cannotStore(c Column) (reason string) {
	switch {
	case e.spelling(c.Type) == "":
		return fmt.Sprintf("the engine has no %s type", c.Type)
	case !e.canName(c.Name):
		return fmt.Sprintf("the engine cannot name a column %q", c.Name)
	}
	for _, value := range c.Values {
		if f, _ := value.(float64); (math.IsNaN(f) && e.NaN == "") || (math.IsInf(f, 0) && e.Infinity == "") {
			return fmt.Sprintf("the engine cannot store %v", f)
		}
		if time, ok := c.asTime(value); ok && e.hasOnlyMilliseconds() && finerThanMilliseconds.MatchString(time) {
			return "the engine cannot store " + time
		}
	}
	return ""
}

func (e Engine) literal(t testing.TB, c ColumnType, value any) string {
	t.Helper()
	text := fmt.Sprint(value)
	switch f, isFloat := value.(float64); {
	case value == nil:
		return "NULL"
	case math.IsNaN(f):
		return e.NaN
	case math.IsInf(f, 1):
		return e.Infinity
	case math.IsInf(f, -1):
		return "-" + e.Infinity
	case isFloat:
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	typ := c.standard()
	typ.Name = ""
	return e.render(t, dialect.Operation{Op: dialect.OpLiteral, Type: typ, Text: text, Zone: "UTC"})
}

func (e Engine) name(t testing.TB, name string) string {
	t.Helper()
	return e.render(t, dialect.Operation{Op: dialect.OpName, Text: name})
}

func (e Engine) render(t testing.TB, o dialect.Operation) string {
	t.Helper()
	sql, err := e.Dialect.Render(o)
	if err != nil {
		t.Fatalf("the dialect must write the %s %q: %v", o.Op, o.Text, err)
	}
	return sql
}

func (e Engine) exec(t testing.TB, statement string) {
	t.Helper()
	if _, err := e.DB.ExecContext(t.Context(), statement); err != nil {
		const advice = "see the fields of dialecttest.Engine, and the dialect's OpName and OpLiteral"
		t.Fatalf("loading a table failed; %s: %v\n%s", advice, err, shorten(statement))
	}
}
