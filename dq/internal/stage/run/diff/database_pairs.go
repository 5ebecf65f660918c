package diff

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/internal/lists"
)

// The rows of both tables are combined in one list and grouped, instead of being joined. Grouping treats NULL as
// equal to NULL. It also needs no outer join, which some engines lack and others fill with their own defaults.

var zero, one = expr.Int(0), expr.Int(1)

// stack is the rows of both tables.
type stack struct {
	parts  []*plan.Select
	key    []*expr.Expr // followed by the groups
	values []*expr.Expr
	side   *expr.Expr
	turn   *expr.Expr // if set, it pairs rows that have the same key
}

func (d *SameRows) stack() (st stack) {
	for s, side := range d.tables.Sides {
		part := side.selectWhere(nil)
		columns := lists.Map(d.all(), func(c column) *expr.Expr {
			return part.Raw(part.SQL(c.inSQL(s)), wider(c.inSQL(here).Type, c.inSQL(there).Type))
		})
		n := len(d.key) + len(d.groups)
		st = stack{parts: append(st.parts, part), key: columns[:n], values: columns[n:], side: part.Add(expr.Int(s))}
	}
	return st
}

// wider returns the more precise of two types whose values share one column.
func wider(a, b dialect.Type) dialect.Type {
	if (a.Kind == dialect.Integer && b.Kind == dialect.Decimal) || (a.Kind == b.Kind && b.Precision > a.Precision) {
		return b
	}
	return a
}

func (st stack) isOn(side int) *expr.Expr { return expr.Compare(st.side, "=", expr.Int(side)) }

// above starts an outer SELECT that has the same columns.
func (st stack) above() (*plan.Select, stack) {
	s := plan.Over(st.parts...)
	return s, stack{parts: []*plan.Select{s}, key: s.AddAll(st.key), values: s.AddAll(st.values), side: s.Add(st.side)}
}

// inTurns assigns turn 0 to the rows that cancel. It numbers the other rows of each key and side in sorted order.
func (st stack) inTurns() stack {
	s, counted := st.above()
	row := slices.Concat(st.key, st.values)
	copies := s.Window("count(*)", row)
	copiesThere := s.Window(s.SQL(expr.SumOfCounts(st.side)), row)
	nth := s.Window("row_number()", append(slices.Clip(row), st.side), st.side)
	equals := expr.If(counted.isOn(here), copiesThere, expr.Arithmetic("-", copies, copiesThere))

	s, marked := counted.above()
	left := s.Add(expr.If(expr.Compare(nth, ">", equals), one, zero))

	s, numbered := marked.above()
	order := append(lists.Map(marked.values, ascending), marked.side)
	turn := s.Window("row_number()", slices.Concat(marked.key, []*expr.Expr{marked.side, left}), order...)
	numbered.turn = expr.Arithmetic("*", turn, s.Add(left))
	return numbered
}

// pairs has a row for each key, or for each turn of a key.
type pairs struct {
	*plan.Select
	key     []*expr.Expr
	rows    [2]*expr.Expr   // the number of rows on each side
	values  [2][]*expr.Expr // meaningful only if the side has one row, or if the rows cancel
	differs []*expr.Expr    // whether each compared column differs
}

// pairs groups the rows into pairs. It is much faster without turns, which are needed only if a key is repeated.
func (d *SameRows) pairs(turns bool) pairs {
	st := d.stack()
	if turns {
		st = st.inTurns()
	}
	p := pairs{Select: plan.Over(st.parts...)}
	p.key = p.AddAll(st.key)
	p.GroupBy(st.key...)
	if turns {
		p.GroupBy(st.turn)
	}
	for s := range p.rows {
		p.rows[s] = p.Add(expr.CountIf(st.isOn(s)))
		for _, v := range st.values {
			if v.Type.Kind == dialect.Other { // The type may not support max, so its output form is used.
				v = expr.Output(v)
			}
			p.values[s] = append(p.values[s], p.Add(expr.Aggregate(dialect.OpMax, expr.If(st.isOn(s), v))))
		}
	}
	for i, c := range d.compared {
		differs := expr.NotTrue(c.agree(p.values[here][i], p.values[there][i]))
		if v := st.values[i]; v.Type.Kind == dialect.Other {
			differs = p.varies(v)
		}
		p.differs = append(p.differs, differs)
	}
	return p
}

// varies returns a test of whether the rows of a pair differ in an opaque value, by the engine's own equality.
func (p pairs) varies(v *expr.Expr) *expr.Expr {
	distinct, nulls := p.Add(expr.CountDistinct(v)), p.Add(expr.CountIf(expr.IsNull(v)))
	hasNull := expr.If(expr.Compare(nulls, ">", zero), one, zero)
	return expr.Compare(expr.Arithmetic("+", distinct, hasNull), ">", one)
}

func (c column) agree(a, b *expr.Expr) *expr.Expr {
	ways := []*expr.Expr{expr.Compare(a, "=", b), expr.And(expr.IsNull(a), expr.IsNull(b))}
	if a.Type.Kind == dialect.Float { // on some engines NaN is not equal to itself
		ways = append(ways, expr.And(expr.Compare(a, "<>", a), expr.Compare(b, "<>", b)))
	}
	if !c.tolerance.IsZero() {
		ways = append(ways, expr.New(dialect.OpWithin, boolean, c.tolerance.String(), a, b))
	}
	return expr.Or(ways...)
}

func (p pairs) onBothSides() *expr.Expr {
	return expr.And(expr.Compare(p.rows[here], ">", zero), expr.Compare(p.rows[there], ">", zero))
}

func (p pairs) changed() *expr.Expr {
	return expr.And(p.onBothSides(), expr.Or(append([]*expr.Expr{expr.Truth(false)}, p.differs...)...))
}

// fitsDatabase returns an error if one statement could not compare the rows exactly.
func (d *SameRows) fitsDatabase() error {
	for _, c := range d.all() {
		if c.aligned[here] == nil || !shareAType(c.aligned[here].Type, c.aligned[there].Type) {
			return c.unfit()
		}
	}
	_, err := d.counting(true)
	return err
}

// shareAType reports whether engines have a type that can store the values of both types without rounding.
func shareAType(a, b dialect.Type) bool {
	const integerDigits, mostDigits = 20, 38
	if a.Kind == dialect.Float || b.Kind == dialect.Float {
		return a.Kind == b.Kind && a.Precision == b.Precision
	}
	bothIntegers := a.Kind == dialect.Integer && b.Kind == dialect.Integer
	if bothIntegers && (a.Precision < integerDigits) != (b.Precision < integerDigits) {
		return false // one may be unsigned
	}
	whole := func(t dialect.Type) int {
		if t.Kind == dialect.Integer {
			return max(t.Precision, integerDigits)
		}
		return t.Precision - t.Scale
	}
	digits := max(whole(a), whole(b)) + max(a.Scale, b.Scale)
	return !a.Kind.IsNumber() || digits <= max(mostDigits, a.Precision, b.Precision)
}
