package kinds

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// varies reports whether the rule's column holds Go values whose type shows only row by row.
func (s *side) varies() bool {
	column := s.columns[0]
	return s.scope.Table.InMemory && (column.Type.Kind == dialect.Dynamic || (column.Varies && !column.Valuer))
}

// holds tests whether a column of a varying type has a value of one of the kinds. For any other it is nil.
func (s *side) holds(kinds ...dialect.Kind) *expr.Expr {
	if !s.varies() {
		return nil
	}
	return expr.Or(lists.Map(kinds, func(kind dialect.Kind) *expr.Expr { return expr.Holds(s.columns[0], kind) })...)
}

// readText is read for the rules on the characters of text.
func (s *side) readText() *expr.Expr {
	column := s.columns[0]
	if (column.Valuer || column.Varies) && column.Type.Kind != dialect.Text {
		return expr.Column(column.Text, dialect.Type{Kind: dialect.Text})
	}
	return s.read(dialect.Text)
}

// listsSeveralSorts reports whether the values of a column of a varying type are looked for in a list
// that has some text, which may stand for values of any sort.
func (l *lowering) listsSeveralSorts() bool {
	isText := func(v expect.Value) bool { return v.Type() == expect.TypeText }
	return l.varies() && l.columns[0].Type.Kind == dialect.Dynamic && slices.ContainsFunc(l.Values, isText)
}

// listedAmongSorts looks for each value among the listed ones of its own sort. fits tests whether there are any.
func (l *lowering) listedAmongSorts() (listed, fits *expr.Expr) {
	values, _ := withoutNull(l.Values)
	var found, sorts []*expr.Expr
	for _, kind := range []dialect.Kind{dialect.Text, dialect.Decimal, dialect.Boolean, dialect.Instant} {
		column := l.read(kind)
		ofSort := slices.DeleteFunc(slices.Clone(values), func(v expect.Value) bool { return !isOfSort(v, kind) })
		test, err := expr.In(column, ofSort, l.Suite.Zone())
		if len(ofSort) > 0 && err == nil {
			sorts = append(sorts, l.holds(kind))
			found = append(found, expr.And(l.holds(kind), test))
		}
	}
	return expr.Or(found...), expr.Or(sorts...)
}

// isOfSort reports whether a listed value, quoted or not, can stand for a value of a kind.
func isOfSort(v expect.Value, kind dialect.Kind) bool {
	if kind == dialect.Text {
		return true
	}
	if kind == dialect.Boolean {
		_, err := expect.TypeBoolean.Parse(v.String())
		return err == nil
	}
	v, err := expect.ParseValue(v.String())
	if kind == dialect.Decimal {
		return err == nil && v.Type() == expect.TypeNumber
	}
	return err == nil && expr.KindOf(v).IsTime()
}
