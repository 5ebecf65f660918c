package expr

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/internal/lists"
)

// Origin says where the value of a derived column comes from. Such a column is a path, or is read as another type.
//
// A stored value that cannot be read is NULL in the column's own expression. But IsNotNull, Count and IsNaN treat it
// as a NaN, so that rules fail it as they fail a NaN.
type Origin struct {
	// Present, if set, is true for a row that has the path, even with a null value.
	Present *Expr
	// For a path with [*], these are true for a row that has its first list, and for a row that has any item.
	HasList, HasItem *Expr
	// Reading, if set, is how the Stored column is read.
	Reading *layout.Reading
	Stored  *Expr

	marker  *Expr   // if set, it is NULL only where nothing is stored
	levels  []level // one for each [*] of the path
	json    *Expr   // for an untyped value in a database, the value as JSON
	broken  *Expr   // for such a value, true where its document is not JSON
	isExact bool    // the value is already in its Exact form
}

func derived(name string, value *Expr, typ dialect.Type, origin Origin) *Expr {
	e := New(OpDerived, typ, name, value)
	e.Origin = &origin
	return e
}

// IsColumn reports whether e is a column, stored or derived.
func (e *Expr) IsColumn() bool { return e.Op == dialect.OpName || e.Op == OpDerived }

// As returns a column under another type, which the engine converts its values to.
func (e *Expr) As(typ dialect.Type) *Expr {
	if e.Origin != nil {
		return derived(e.Text, e.Args[0], typ, *e.Origin)
	}
	column := Column(e.Text, typ)
	if e.Optional {
		return column.optional()
	}
	return column
}

// AsStored returns a column as it is before read_as reads it. A path stays declared, so any row may lack it.
func (e *Expr) AsStored() *Expr {
	stored := cmp.Or(e.origin().Stored, e)
	if stored.Origin == nil {
		return stored
	}
	origin := *stored.Origin
	origin.Present = nil
	return derived(stored.Text, stored.Args[0], stored.Type, origin)
}

func (e *Expr) origin() (o Origin) {
	if e.Origin != nil {
		o = *e.Origin
	}
	return o
}

// marker returns an expression that is NULL only where e has no value, readable or not.
func (e *Expr) marker() *Expr { return cmp.Or(e.origin().marker, e) }

// markerOf returns a marker for the rows that meet a condition.
func markerOf(hasValue *Expr) *Expr { return New(OpDerived, integer, "", If(hasValue, Int(1))) }

// Unreadable is true where a column has a value that cannot be read, and false elsewhere. The column may also be in
// one of its forms for comparing.
func Unreadable(e *Expr) *Expr {
	for slices.Contains([]dialect.Op{dialect.OpExact, dialect.OpWiden, dialect.OpConvert, dialect.OpSeconds}, e.Op) {
		e = e.Args[0]
	}
	if e.marker() == e {
		return Truth(false)
	}
	if e.isJSONValue() { // This is the same, but much shorter.
		return cmp.Or(e.Origin.broken, Truth(false))
	}
	return And(IsNotNull(e), IsNull(New(OpDerived, e.Args[0].Type, e.Text, e.Args[0])))
}

// Condition returns a user's condition for Go values, with the tree that it was parsed to.
func Condition(sql string, tree *Expr) *Expr { return New(OpSQL, boolean, sql, tree) }

// Undecided is true where one of the users' conditions in a filter meets a value of the wrong type. The condition
// is true there, so that the row is not left out unseen. It is nil if that cannot happen.
func Undecided(filter *Expr) *Expr {
	switch {
	case filter == nil:
		return nil
	case filter.Op == dialect.OpAnd, filter.Op == dialect.OpOr:
		return Or(lists.Map(filter.Args, Undecided)...)
	case filter.Op == OpSQL && filter.Find(mayBeOfWrongType) != nil:
		return New(OpUndecided, boolean, "", filter)
	}
	return nil
}

func mayBeOfWrongType(e *Expr) bool {
	if e.Op == OpCompareAsSQL { // Text may not be a time.
		return e.Args[0].Type.Kind.IsTime() != e.Args[1].Type.Kind.IsTime()
	}
	isUntyped := e.Type.Kind == dialect.Dynamic || e.Type.Kind == dialect.Other
	return e.Op == OpOperand && (isUntyped || e.Args[0].Origin != nil)
}

// Operands lists the columns that a user's condition for Go values reads.
func Operands(condition *Expr) (columns []*Expr) {
	condition.Find(func(e *Expr) bool {
		isNew := func(column *Expr) bool { return !slices.Contains(Names(columns), column.Text) }
		if e.Op == OpOperand && isNew(e.Args[0]) {
			columns = append(columns, e.Args[0])
		}
		return false
	})
	return columns
}

// Func is true for the rows that a Go function accepts. The name distinguishes it from other functions.
func Func(name string, f any) *Expr {
	e := New(OpFunc, boolean, name)
	e.Func = &f
	return e
}

// Malformed is true for a row that could not be read at all. All of its columns are NULL.
func Malformed() *Expr { return New(OpMalformed, boolean, "") }
