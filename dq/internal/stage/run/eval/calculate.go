package eval

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

var errDivisionByZero = phrase.Errorf("division by zero")

// term is an operand of arithmetic in a user's condition.
type term struct {
	scalar
	declared dialect.Kind
	spare    value
}

func (sc *scan) term(e *expr.Expr) *term { return &term{scalar: sc.scalar(e), declared: e.Type.Kind} }

// number returns nil for NULL, and for a value that is not a number.
func (t *term) number(sc *scan) *number {
	v := t.get()
	if v.kind == null {
		return nil
	}
	read := v.readAs(dialect.Decimal, nil, &t.spare)
	if !sc.needs(v.kind != boolean && (v.kind.isNumber() || !read.isNaN())) {
		return nil
	}
	return &read.number
}

// isWhole reports whether a number divides as an integer. A declared integer may have outgrown 64 bits.
func (t *term) isWhole(n *number) bool {
	return t.declared == dialect.Integer || (t.declared == dialect.Dynamic && n.kind == integer)
}

func (t *term) isFloat(n *number) bool { return t.declared == dialect.Float || n.kind == float }

// calculate is exact unless an operand is a float. It divides as PostgreSQL does.
func (sc *scan) calculate(e *expr.Expr) scalar {
	x, y, op, result := sc.term(e.Args[0]), sc.term(e.Args[1]), e.Text[0], new(value)
	return computed(func() *value {
		a, b := x.number(sc), y.number(sc)
		result.kind = null
		switch {
		case a == nil || b == nil:
		case (op == '/' || op == '%') && b.isZero() && !a.isNaN():
			sc.fail(cause.Default(reason.QueryFailed, phrase.Errorf("row %d: %w", sc.number, errDivisionByZero)))
		case x.isFloat(a) || y.isFloat(b):
			result.setFloat(calculateFloats(a.widened(), op, b.widened()))
		case x.isWhole(a) && y.isWhole(b):
			result.setWholeResult(a, op, b)
		default:
			result.setFixed(calculateDecimals(a.decimal(), op, b.decimal()))
		}
		return result
	})
}

func (n *number) isZero() bool { return n.compare(&number{kind: integer}) == 0 }

func calculateFloats(a float64, op byte, b float64) float64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	}
	return math.Mod(a, b)
}

func (v *value) setWholeResult(a *number, op byte, b *number) {
	isSmall := func(n *number) bool { return n.kind == integer && n.i == int64(int32(n.i)) }
	if !isSmall(a) || !isSmall(b) { // The result may need more than 64 bits.
		d := a.decimal()
		if op == '/' {
			d, _ = d.QuoRem(b.decimal(), 0)
		} else {
			d = calculateDecimals(d, op, b.decimal())
		}
		v.setFixed(d)
		if whole := d.BigInt(); whole.IsInt64() {
			v.setInt(whole.Int64())
		}
		return
	}
	switch op {
	case '+':
		v.setInt(a.i + b.i)
	case '-':
		v.setInt(a.i - b.i)
	case '*':
		v.setInt(a.i * b.i)
	case '/':
		v.setInt(a.i / b.i)
	default:
		v.setInt(a.i % b.i)
	}
}

func calculateDecimals(a decimal.Decimal, op byte, b decimal.Decimal) decimal.Decimal {
	switch op {
	case '+':
		return a.Add(b)
	case '-':
		return a.Sub(b)
	case '*':
		return a.Mul(b)
	case '/':
		return a.DivRound(b, quotientScale(a, b))
	}
	return a.Mod(b)
}

// quotientScale is the number of places that PostgreSQL keeps: those of the operands, and at least enough for 16
// significant digits. It estimates the quotient's size in groups of four digits.
func quotientScale(a, b decimal.Decimal) int32 {
	leadingGroup := func(d decimal.Decimal) (position int32, digits int64) {
		if d.IsZero() {
			return 0, 0
		}
		position = (int32(d.NumDigits()) + d.Exponent() - 1) >> 2
		return position, d.Abs().Shift(-4 * position).IntPart()
	}
	above, aboveDigits := leadingGroup(a)
	below, belowDigits := leadingGroup(b)
	if aboveDigits <= belowDigits {
		above--
	}
	return min(max(16-4*(above-below), -a.Exponent(), -b.Exponent(), 0), 1000)
}

func (sc *scan) abs(e *expr.Expr) scalar {
	x, result := sc.term(e.Args[0]), new(value)
	return computed(func() *value {
		switch n := x.number(sc); {
		case n == nil:
			result.kind = null
		case n.kind == float:
			result.setFloat(math.Abs(n.widened()))
		case n.kind == integer && n.i != math.MinInt64:
			result.setInt(max(n.i, -n.i))
		default:
			result.setFixed(n.decimal().Abs())
		}
		return result
	})
}
