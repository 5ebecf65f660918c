package expr

import (
	"slices"
	"strconv"

	"github.com/assay/assay/dialect"
)

// ticks is the type of Ticks, and of arithmetic on them.
var ticks = dialect.Type{Kind: dialect.Decimal}

// Next is the value of e in the next row, in a measure.Sequence. It is NULL in the last row.
func Next(e *Expr) *Expr { return New(dialect.OpNext, computed(e.Type), "", e) }

// Ticks is the Exact form of an integer or a time as a whole number, which for a time counts microseconds.
// It is NULL for a value that is not finite or not whole.
func Ticks(e *Expr) *Expr {
	counted := New(dialect.OpTicks, ticks, "", e)
	if isFinite := IsFinite(e); !isFinite.Is(true) {
		return If(isFinite, counted)
	}
	return counted
}

// IsRowValue reports whether e is a column, or its Exact form, Seconds or Ticks. These are computed before
// the rows of a measure.Sequence are sorted.
func (e *Expr) IsRowValue() bool {
	if e.Op == dialect.OpIf {
		return e.Args[1].Op == dialect.OpTicks && len(e.Args) == 2
	}
	return e.IsColumn() || slices.Contains([]dialect.Op{dialect.OpExact, dialect.OpSeconds, dialect.OpTicks}, e.Op)
}

// OnTicks joins Ticks and whole numbers by the operator - or %.
func OnTicks(op string, operands ...*Expr) *Expr {
	return New(dialect.OpArithmetic, ticks, op, operands...)
}

// Int64 is an integer literal.
func Int64(n int64) *Expr { return New(dialect.OpLiteral, integer, strconv.FormatInt(n, 10)) }
