package kinds

import (
	"errors"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

func references(l *lowering) (*Lowered, error) {
	other, err := l.other(nil)
	if err != nil {
		return nil, err
	}
	if !canLookUp(l.scope.Table, other.scope.Table) {
		return referencesAcross(l, other)
	}
	found, noNaN, err := l.lookUp(other)
	if err == nil {
		err = l.checkFilterAlone(other)
	}
	if err != nil {
		return nil, err
	}
	judged := expr.And(lists.Map(l.columns, expr.IsNotNull)...)
	if lowered := l.referencesByIndex(other, judged, found, noNaN); lowered != nil {
		return lowered, nil
	}
	return eachRow(func(*lowering) (rowTest, error) { return rowTest{judged, expr.And(found, noNaN)}, nil })(l)
}

// lookUp returns the test that the other table has a row's key. On some engines one NaN equals another, so it also
// returns the test that the key has none.
func (l *lowering) lookUp(other side) (found, noNaN *expr.Expr, err error) {
	keys := make([]*expr.Expr, len(l.columns))
	lookup := &expr.Lookup{Table: other.scope.Table, Where: other.filter}
	for i, column := range l.columns {
		here, there, err := expr.Align(l.scope.Table, column, other.scope.Table, other.columns[i])
		if err != nil {
			return nil, nil, err
		}
		keys[i] = here
		if l.scope.Table.IsUntyped(column) {
			l.fits = expr.And(l.fits, notNaN(here))
		}
		lookup.Keys = append(lookup.Keys, there)
	}
	return expr.Found(keys, lookup), expr.And(lists.Map(keys, notNaN)...), nil
}

// referencesByIndex counts the rows whose key is missing in a statement of their own, so that the other table need
// not be read in full. It returns nil if that table has no suitable index.
func (l *lowering) referencesByIndex(other side, judged, found, noNaN *expr.Expr) *Lowered {
	stored := &expr.Lookup{Table: other.scope.Table, Where: other.filter, Keys: other.columns}
	isStaged := expr.Truth(false)
	if staged := other.scope.Table.Staged; staged != nil { // Staged rows have no index, so they are joined.
		stored.Table = staged.Before
		stored.Where = expr.And(staged.Kept, other.filter)
		remaining := &expr.Lookup{Table: staged.Remaining, Where: other.filter, Keys: found.Lookup.Keys}
		isStaged = expr.And(expr.Found(found.Args, remaining), noNaN)
	}
	same := l.sameKey(stored)
	if same == nil {
		return nil
	}
	isStored := expr.Exists(stored, expr.And(same, noNaN))
	notStored := l.totals(expr.CountIf(isStaged))
	notStored.Filter = expr.And(l.filter, judged, expr.Not(isStored))

	offenders := l.offenders(judged, expr.And(judged, expr.Or(isStored, isStaged)))
	if !l.CapsPasses() && l.Nulls != rules.NullsFail { // This is the same, in a form that can become a join.
		offenders = expr.And(judged, expr.Not(isStored), expr.NotTrue(isStaged))
	}
	return &Lowered{
		requests: []measure.Request{l.totals(expr.CountIf(judged)), notStored},
		Failing:  &measure.RowQuery{Scope: l.scope, Filter: l.filter, Where: offenders, Subject: l.columns},
		metrics: func(numbers []measure.Group) (Measurement, error) {
			n, err := measure.Counts(slices.Concat(numbers[0].Values, numbers[1].Values))
			if err != nil {
				return Measurement{}, err
			}
			missing := n[2] - n[3]
			added := max(missing-n[1], 0) // Rows may have arrived between the two statements.
			return tally(n[0]+added, n[1]+added, n[1]+added-missing, l.Nulls), nil
		},
	}
}

// checkFilterAlone returns an error unless the database accepts the filter of the other table by itself. In a join
// or a subquery, a column that the other table lacks could be taken from the suite's table.
func (l *lowering) checkFilterAlone(other side) (err error) {
	if other.filter != nil && !l.scope.Table.InMemory {
		engine := l.sources.Engine(other.scope.Table.Source)
		engine.Check(l.ctx, []measure.Request{other.totals()}, func(_ int, r measure.Result) { err = r.Err })
	}
	return err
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
		return nil, phrase.Errorf("looking up each item of %q in another source: %w",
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
