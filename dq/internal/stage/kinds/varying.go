package kinds

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// varies reports whether the rule's column contains values whose type may differ from row to row.
func (s *side) varies() bool { return s.scope.Table.IsUntyped(s.columns[0]) }

// holds tests whether a column of a varying type has a value of one of the kinds. For other columns it returns nil.
func (s *side) holds(kinds ...dialect.Kind) *expr.Expr {
	if !s.varies() {
		return nil
	}
	return expr.Or(lists.Map(kinds, func(kind dialect.Kind) *expr.Expr { return expr.Holds(s.columns[0], kind) })...)
}

// readText is like read, for the rules that test the characters of text.
func (s *side) readText() *expr.Expr {
	column := s.columns[0]
	if (column.Valuer || column.Varies || column.KeepsText) && column.Type.Kind != dialect.Text {
		return column.As(dialect.Type{Kind: dialect.Text})
	}
	return s.read(dialect.Text)
}

// hasMixedList reports whether the column's type varies and the rule's list contains text.
// Text in the list may represent a value of any kind.
func (l *lowering) hasMixedList() bool {
	isText := func(v expect.Value) bool { return v.Type() == expect.TypeText }
	return l.varies() && l.columns[0].Type.Kind == dialect.Dynamic && slices.ContainsFunc(l.Values, isText)
}

// listedByKind looks for each value among the listed values of its own kind. fits tests whether there are any.
func (l *lowering) listedByKind() (listed, fits *expr.Expr) {
	values, _ := withoutNull(l.Values)
	var found, hasKind []*expr.Expr
	for _, kind := range []dialect.Kind{dialect.Text, dialect.Decimal, dialect.Boolean, dialect.Instant} {
		column := l.read(kind)
		ofKind := slices.DeleteFunc(slices.Clone(values), func(v expect.Value) bool { return !isOfKind(v, kind) })
		test, err := expr.In(column, ofKind, l.Suite.Zone())
		if len(ofKind) > 0 && err == nil {
			hasKind = append(hasKind, l.holds(kind))
			found = append(found, expr.And(l.holds(kind), test))
		}
	}
	return expr.Or(found...), expr.Or(hasKind...)
}

// isOfKind reports whether a listed value, quoted or not, can represent a value of a kind.
func isOfKind(v expect.Value, kind dialect.Kind) bool {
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

// haveOneKind tests whether two untyped values are both of one of the kinds.
func haveOneKind(a, b *expr.Expr, kinds ...dialect.Kind) *expr.Expr {
	return expr.Or(lists.Map(kinds, func(kind dialect.Kind) *expr.Expr {
		return expr.And(expr.Holds(a, kind), expr.Holds(b, kind))
	})...)
}
