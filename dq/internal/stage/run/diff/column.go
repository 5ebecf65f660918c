package diff

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// column is a Pair that is known to be comparable.
type column struct {
	fields    [2]field
	tolerance decimal.Decimal
	// aligned is each side as SQL compares it, before times are truncated. It is nil if only Go can compare them.
	aligned [2]*expr.Expr
}

// field is how one side's column is read into records.
type field struct {
	name      string
	typ       dialect.Type
	source    *expr.Expr // the column itself
	value     *expr.Expr // what a statement selects
	paired    bool       // it is compared with the other side, and not only shown
	reading   reading
	zone      *time.Location
	toInstant bool          // a time without a zone is read in zone, because the other side has instants
	step      time.Duration // a time is truncated to a multiple of this; 0 for no truncation
	unordered bool          // the engine may sort the values differently from records
}

func newField(c *expr.Expr, zone *time.Location) field {
	unordered := c.Type.Kind == dialect.Other || c.Type.Kind == dialect.Dynamic
	return field{name: c.Text, typ: c.Type, source: c, value: expr.Exact(c), zone: zone, unordered: unordered}
}

// merges reports whether values that the engine sorts as different may be equal in a record.
func (f *field) merges() bool { return f.toInstant || f.step > 0 || f.typ.Kind == dialect.Float }

// mayBeUnreal reports whether the column can contain an invalid date, such as MySQL's 0000-00-00. The engine sorts
// such dates among the valid ones.
func (f *field) mayBeUnreal(side Side) bool {
	return f.typ.Kind.IsTime() && f.typ.NaN && !side.Scope.Table.TimesAsText
}

// isComparedAsPrinted reports whether the values can be compared only as the text that their source prints.
func (f *field) isComparedAsPrinted() bool {
	return f.typ.Kind == dialect.Other && f.reading == asGiven && !f.isBinary()
}

// printedNotes names the columns that are compared as they are printed.
func printedNotes(columns []column) (notes []expect.Cause) {
	for _, c := range columns {
		if c.fields[here].isComparedAsPrinted() || c.fields[there].isComparedAsPrinted() {
			notes = append(notes, cause.New(reason.ComparedAsPrinted, cause.Details{"column": c.fields[here].name}))
		}
	}
	return notes
}

// isBinary reports whether the column contains bytes, which every driver returns unchanged.
func (f *field) isBinary() bool {
	inTypeName := func(name string) bool { return strings.Contains(f.typ.Name, name) }
	return f.typ.Kind == dialect.Other && slices.ContainsFunc([]string{"BYTEA", "BLOB", "BINARY"}, inTypeName)
}

// columns checks that each pair is comparable. If cut is set, times are truncated to the lower of the two
// precisions.
func (t Tables) columns(pairs []measure.Pair, cut bool) ([]column, error) {
	for _, s := range t.Sides {
		if table := s.Scope.Table; table.OnePass {
			return nil, phrase.Errorf("%s is an iterator, which is read only once; "+
				"to compare its rows with another table, use a slice", table.Title())
		}
	}
	columns := make([]column, len(pairs))
	for i, p := range pairs {
		var err error
		if columns[i], err = t.column(p, cut); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (t Tables) column(p measure.Pair, cut bool) (c column, err error) {
	tables := [2]*expr.Table{t.Sides[here].Scope.Table, t.Sides[there].Scope.Table}
	for s, table := range tables {
		c.fields[s] = newField(table.Read(p.Columns[s], p.Columns[1-s].Type.Kind), t.Zone)
		c.fields[s].unordered = c.fields[s].unordered || p.Columns[s].Type.Kind == dialect.Dynamic
	}
	a, b := c.fields[here].typ, c.fields[there].typ
	x, y, err := expr.Align(tables[here], p.Columns[here], tables[there], p.Columns[there])
	reading := readingOf(a, b)
	switch {
	case err == nil && reading == asSeconds && x.Op == dialect.OpSeconds:
		c.aligned = [2]*expr.Expr{x, y}
	case err == nil && (a.Subtype == expr.JSONValue || b.Subtype == expr.JSONValue): // Its text is not its value.
	case reading == asSeconds, reading == asDocument && a.Subtype != b.Subtype:
	case err == nil && a.Kind == dialect.Boolean:
		c.aligned = [2]*expr.Expr{expr.Convert(dialect.Integer, x), expr.Convert(dialect.Integer, y)}
	case err == nil && (a.Kind != dialect.Other || a.Name == b.Name):
		c.aligned = [2]*expr.Expr{unwidened(x), unwidened(y)}
	case !isPrinted(a.Kind) || !isPrinted(b.Kind):
		return c, err
	}
	for s := range c.fields {
		own, other := &c.fields[s], c.fields[1-s].typ
		own.readAs(reading, t.Sides[s])
		own.toInstant = other.Kind == dialect.Instant && own.typ.Kind != dialect.Instant
		if cut && hasClock(own.typ) && hasClock(other) && other.Precision < min(own.typ.Precision, 9) {
			own.step = time.Second
			for range other.Precision {
				own.step /= 10
			}
		}
	}
	if p.TakesTolerance() {
		c.tolerance, _ = p.Tolerance.Decimal()
	}
	return c, nil
}

// unwidened removes the conversion of a 32-bit float to its shortest decimal. Go does that conversion instead,
// because some engines cannot.
func unwidened(e *expr.Expr) *expr.Expr {
	if e.Op == dialect.OpWiden {
		return e.Args[0]
	}
	return e
}

func hasClock(t dialect.Type) bool { return t.Kind == dialect.Timestamp || t.Kind == dialect.Instant }

func isPrinted(k dialect.Kind) bool {
	return k == dialect.Text || k == dialect.Other || k == dialect.Dynamic
}

// inSQL returns a side's column as a statement compares it.
func (c column) inSQL(side int) *expr.Expr {
	e := c.aligned[side]
	if c.fields[side].step > 0 {
		typ := e.Type
		typ.Precision = c.fields[1-side].typ.Precision
		return expr.New(dialect.OpTruncate, typ, fmt.Sprint(typ.Precision), e)
	}
	return e
}

func fieldsOf(side int, lists ...[]column) []field {
	var fields []field
	for _, c := range slices.Concat(lists...) {
		fields = append(fields, c.fields[side])
	}
	return fields
}
