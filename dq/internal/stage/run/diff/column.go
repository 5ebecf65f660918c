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
)

// column is a Pair that is known to be comparable.
type column struct {
	fields    [2]field
	tolerance decimal.Decimal
	// aligned is each side as SQL compares it, but for the cutting of times. It is nil where only Go can.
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
	toInstant bool          // a zone-less time is placed in the zone, since the other side has instants
	step      time.Duration // to which a time is cut; 0 to keep all of it
	unordered bool          // the engine's order need not be that of records
}

func newField(c *expr.Expr, zone *time.Location) field {
	unordered := c.Type.Kind == dialect.Other || c.Type.Kind == dialect.Dynamic
	return field{name: c.Text, typ: c.Type, source: c, value: expr.Exact(c), zone: zone, unordered: unordered}
}

// merges reports whether values that the engine sorts apart may be equal in a record.
func (f *field) merges() bool { return f.toInstant || f.step > 0 || f.typ.Kind == dialect.Float }

// mayBeUnreal reports whether the column can hold a time that the calendar lacks, such as MySQL's
// 0000-00-00. Its engine sorts those among the real ones.
func (f *field) mayBeUnreal(side Side) bool {
	return f.typ.Kind.IsTime() && f.typ.NaN && !side.Scope.Table.TimesAsText
}

// isComparedAsPrinted reports whether nothing is known of the values but how their source prints them.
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

// isBinary reports whether the column holds bytes, which every driver returns as they are.
func (f *field) isBinary() bool {
	return f.typ.Kind == dialect.Other &&
		slices.ContainsFunc([]string{"BYTEA", "BLOB", "BINARY"}, func(name string) bool { return strings.Contains(f.typ.Name, name) })
}

// columns checks pairs. If cut is set, times are cut to the coarser side's precision.
func (t Tables) columns(pairs []measure.Pair, cut bool) ([]column, error) {
	for _, s := range t.Sides {
		if table := s.Scope.Table; table.OnePass {
			return nil, fmt.Errorf("%s is an iterator, which is read only once; to pair its rows with another table's, give it as a slice", table.Name)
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

// unwidened leaves the shortest decimal of a 32-bit float to Go, since not every engine can find it.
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

// inSQL gives a side's column as a statement compares it.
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
