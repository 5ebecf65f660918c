package kinds

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// OutsideWatch notices whether a direct load changes the rows outside the suite's scope. It compares their number
// and their checksum before and after the load.
type OutsideWatch struct {
	*Rule
	Before []expect.Value // the answer to the rule's request before the load
}

// WatchOutside returns a watch whose rule counts the rows that were added or removed. If only the checksum
// differs, it counts 1.
func (s *Suite) WatchOutside() *OutsideWatch {
	w := new(OutsideWatch)
	spec := rules.Spec{
		Name: load.OutsideID, Dimension: rules.Validity, Scope: rules.ScopeTable, Expect: noneFailed,
	}
	described := phrase.Word("the load changes no row outside the suite's scope")
	w.Rule = s.added(spec, described, Kind{Family: Schema, Metrics: counters("failed"), lower: w.lower})
	return w
}

func (w *OutsideWatch) lower(l *lowering) (*Lowered, error) {
	bounds, err := l.Suite.Bounds(l.scope.Table)
	if err != nil {
		return nil, err
	}
	request := l.totals(expr.Aggregate(dialect.OpSum, l.rowHash()))
	request.Filter = expr.NotTrue(expr.And(expr.Truth(true), bounds.Condition()))
	return single(request, w.compare), nil
}

func (w *OutsideWatch) compare(after []expect.Value) (Measurement, error) {
	if w.Before == nil {
		return Measurement{}, phrase.Errorf("the rows outside the scope were not counted before the load")
	}
	n, err := measure.Counts([]expect.Value{w.Before[rowsSlot], after[rowsSlot]})
	if err != nil {
		return Measurement{}, err
	}
	changed := max(n[1]-n[0], n[0]-n[1])
	if !slices.Equal(w.Before, after) {
		changed = max(changed, 1)
	}
	return Measurement{Metrics: Metrics{"failed": number(changed)}}, nil
}

// rowHash hashes every column of a row. Each value follows its length, and a semicolon alone is NULL.
func (l *lowering) rowHash() *expr.Expr {
	text := dialect.Type{Kind: dialect.Text}
	concat := func(parts ...*expr.Expr) *expr.Expr { return expr.New(dialect.OpConcat, text, "", parts...) }
	parts := []*expr.Expr{expr.String("")}
	for _, column := range l.scope.Table.Columns {
		value := expr.Text(column)
		if column.Type.Kind == dialect.Float { // MySQL prints only six digits of a single.
			value = expr.Text(expr.Widen(column))
		}
		if column.Type.Kind == dialect.Other { // Bytes need not be valid text.
			encoded := expr.New(dialect.OpEncode, text, "", expr.Exact(column))
			if _, err := l.sql.Writer.SQL(encoded); err == nil {
				value = encoded
			}
		}
		sized := concat(expr.Text(expr.Length(value)), expr.String(":"), value)
		parts = append(parts, expr.If(expr.IsNull(value), expr.String(";"), sized))
	}
	return expr.New(dialect.OpHash, dialect.Type{Kind: dialect.Integer}, "", concat(parts...), expr.Int(0))
}
