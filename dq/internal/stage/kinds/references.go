package kinds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
)

func references(l *lowering) (*Lowered, error) {
	other, err := l.other(nil)
	if err != nil {
		return nil, err
	}
	if !canLookUp(l.scope.Table, other.scope.Table) {
		return referencesAcross(l, other)
	}
	return eachRow(func(l *lowering) (rowTest, error) {
		keys := make([]*expr.Expr, len(l.columns))
		lookup := &expr.Lookup{Table: other.scope.Table, Where: other.filter}
		for i, column := range l.columns {
			here, there, err := expr.Align(l.scope.Table, column, other.scope.Table, other.columns[i])
			if err != nil {
				return rowTest{}, err
			}
			keys[i] = here
			if l.scope.Table.IsUntyped(column) {
				l.fits = expr.And(l.fits, notNaN(here))
			}
			lookup.Keys = append(lookup.Keys, there)
		}
		noNaN := expr.And(lists.Map(keys, notNaN)...) // On some engines, one NaN equals another.
		found := expr.And(expr.Found(keys, lookup), noNaN)
		return rowTest{expr.And(lists.Map(l.columns, expr.IsNotNull)...), found}, nil
	})(l)
}

// canLookUp reports whether the engine of one table can itself find keys in another. For Go values, the
// other table's keys are kept in memory. If those keys come from a database, that is worth doing only
// when the Go values cannot be read a second time.
func canLookUp(here, there *expr.Table) bool {
	return here.Source == there.Source || (here.InMemory && (there.InMemory || here.OnePass))
}

func referencesAcross(l *lowering, other side) (*Lowered, error) {
	groups, err := l.scope.Table.Select(l.GroupBy)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(l.columns, expr.HasItems); i >= 0 {
		return nil, fmt.Errorf("looking up each item of %q in another source: %w",
			l.columns[i].Text, errors.ErrUnsupported)
	}
	l.compares(paired(l.columns, other.columns))
	offends := func(judged, found bool) bool { return l.offenders(expr.Truth(judged), expr.Truth(found)).Is(true) }
	job, err := l.sources.References(measure.References{
		Rule: l.Name, Sides: l.sides(other), Key: paired(l.columns, other.columns), Groups: groups, Offends: offends,
	})
	if err != nil {
		return nil, err
	}
	return &Lowered{Job: job, ShowsRows: true, metrics: func(numbers []measure.Group) (Measurement, error) {
		return l.rowMetrics(numbers[0].Values)
	}}, nil
}
