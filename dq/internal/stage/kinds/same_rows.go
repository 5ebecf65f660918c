package kinds

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

func checkSameRows(s rules.Spec) error {
	switch all := slices.Contains(s.Columns, allColumns); {
	case all && len(s.Columns) > 1:
		return cause.Mistakef("columns", `"*" is every column that both tables have, so it must be the only column`)
	case all && len(s.To.Columns) > 0 && !slices.Equal(s.To.Columns, s.Columns):
		return cause.Mistakef("to.columns",
			`"*" pairs columns by their names, so it takes no to.columns; list the columns`)
	case len(s.To.Key) > 0 && len(s.To.Key) != len(s.Key):
		return mismatch("key", len(s.Key), "to.key", len(s.To.Key))
	case len(s.Key) == 0 && len(s.Tolerances) > 0:
		return cause.Mistakef("tolerance",
			"with no key the whole row is the key, and a key has no tolerance; give a key")
	}
	errs := []error{checkTarget(s), checkTolerance(phrase.Word("the tolerance"), s.Tolerance)}
	for _, name := range slices.Sorted(maps.Keys(s.Tolerances)) {
		errs = append(errs, checkTolerance(phrase.New("the tolerance of %s", name), s.Tolerances[name]))
	}
	return errors.Join(errs...)
}

func checkTolerance(what phrase.Text, given expect.Value) error {
	if v, known := literal(given); known && !isNumberIn(v, 0, math.MaxFloat64) {
		return cause.Mistakef("tolerance", "%s must be a number that is not negative, not %s", what, v)
	}
	return nil
}

// sides returns the rule's own rows and the other table's, for a comparison.
func (l *lowering) sides(other side) [2]measure.Side {
	return [2]measure.Side{{Scope: l.scope, Filter: l.filter}, {Scope: other.scope, Filter: other.filter}}
}

func paired(here, there []*expr.Expr) []measure.Pair {
	pairs := make([]measure.Pair, len(here))
	for i := range pairs {
		pairs[i].Columns = [2]*expr.Expr{here[i], there[i]}
	}
	return pairs
}

// pairedByName finds columns in both tables, under the same names unless the other's are given.
func (l *lowering) pairedByName(other side, names, otherNames []string) ([]measure.Pair, error) {
	if len(otherNames) == 0 {
		otherNames = names
	}
	here, err := l.scope.Table.Select(names)
	if err != nil {
		return nil, err
	}
	there, err := other.scope.Table.Select(otherNames)
	if err != nil {
		return nil, err
	}
	return paired(here, there), nil
}

// sharedColumns names the columns that both tables have, and those that only one has, apart from the key.
func (l *lowering) sharedColumns(other side, key []measure.Pair) (shared, unshared []string) {
	tables := [2]*expr.Table{l.scope.Table, other.scope.Table}
	taken := map[*expr.Expr]bool{}
	isKey := func(s int, c *expr.Expr) bool {
		return slices.ContainsFunc(key, func(p measure.Pair) bool { return p.Columns[s].Text == c.Text })
	}
	for s, table := range tables { // A struct's field answers to a column's name, but not the other way round.
		for _, c := range table.Columns {
			partners := tables[1-s].Matches(c.Text)
			if len(partners) > 0 && !isKey(s, c) && !isKey(1-s, partners[0]) && (s == 0 || !taken[partners[0]]) {
				shared = append(shared, c.Text)
				taken[c] = true
				taken[partners[0]] = true
			}
		}
	}
	for s, table := range tables {
		for _, c := range table.Columns {
			if !taken[c] && !isKey(s, c) {
				unshared = append(unshared, c.Text)
			}
		}
	}
	return shared, unshared
}

func sameRows(l *lowering) (*Lowered, error) {
	other, err := l.other(nil)
	if err != nil {
		return nil, err
	}
	key, err := l.pairedByName(other, l.Key, l.To.Key)
	if err != nil {
		return nil, err
	}
	groups, err := l.pairedByName(other, l.GroupBy, nil)
	if err != nil {
		return nil, err
	}
	names := l.Columns
	compared := paired(l.columns, other.columns)
	if len(compared) == 0 && (len(names) > 0 || len(key) == 0) {
		if err := cmp.Or(l.scope.Table.NeedAllColumns(), other.scope.Table.NeedAllColumns()); err != nil {
			return nil, err
		}
		var unshared []string
		names, unshared = l.sharedColumns(other, key)
		if len(unshared) > 0 {
			l.note(reason.ColumnsUnpaired, cause.Details{"columns": strings.Join(unshared, ", ")})
		}
		compared, err = l.pairedByName(other, names, nil)
		if err != nil {
			return nil, err
		}
	}
	if len(key) > 0 && len(compared) == 0 {
		l.note(reason.OnlyKeys, nil)
	}
	if len(key) == 0 { // The whole row is the key.
		if len(compared) == 0 {
			return nil, phrase.Errorf("the tables have no column of the same name; " +
				"pair them with columns and to.columns")
		}
		key = compared
		compared, names = nil, nil
	}
	if err := l.setTolerances(compared, key); err != nil {
		return nil, err
	}
	if !l.Tolerance.IsNull() && !slices.ContainsFunc(compared, measure.Pair.TakesTolerance) {
		l.note(reason.ToleranceUnused, nil)
	}
	l.compares(slices.Concat(key, groups, compared))
	job, err := l.sources.SameRows(measure.SameRows{
		Rule: l.Name, Sides: l.sides(other), Key: key, Groups: groups, Compared: compared,
		HidesKey: l.Suite.IsMasked(key[0].Columns[0].Text) || l.Suite.IsMasked(key[0].Columns[1].Text),
	})
	if err != nil {
		return nil, err
	}
	// A comparison lists only the rows that differ. If CapsPasses is true, those are not the failing rows.
	lowered := &Lowered{Job: job, ShowsRows: !l.CapsPasses()}
	lowered.compared = lists.Map(slices.Concat(key, compared), func(p measure.Pair) string { return p.Columns[0].Text })
	lowered.metrics = func(numbers []measure.Group) (Measurement, error) {
		return sameRowsMetrics(numbers[0].Values, names)
	}
	return lowered, nil
}

// setTolerances sets the tolerance of each compared column.
func (l *lowering) setTolerances(compared, key []measure.Pair) error {
	for i := range compared {
		compared[i].Tolerance, _ = literal(l.Tolerance)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Tolerances)) {
		column, err := l.scope.Table.Column(name)
		if err != nil {
			return phrase.Errorf("tolerance: %w", err)
		}
		isIt := func(p measure.Pair) bool { return p.Columns[0].Text == column.Text }
		switch i := slices.IndexFunc(compared, isIt); {
		case slices.ContainsFunc(key, isIt):
			return phrase.Errorf("%q is part of the key, which has no tolerance; remove it", name)
		case i < 0:
			return phrase.Errorf("%q has a tolerance but is not compared; add it to the columns", name)
		case !compared[i].TakesTolerance():
			return phrase.Errorf("a tolerance needs numbers on both sides, and %q does not have them; remove it", name)
		default:
			compared[i].Tolerance, _ = literal(l.Tolerances[name])
		}
	}
	return nil
}

func sameRowsMetrics(values []expect.Value, columns []string) (m Measurement, err error) {
	n, err := measure.Counts(values)
	if err != nil {
		return m, err
	}
	onlyHere, onlyThere, changed := n[measure.OnlyHere], n[measure.OnlyThere], n[measure.Changed]
	passed := n[measure.Passed]
	failed := onlyHere + onlyThere + changed
	m.Metrics = Metrics{
		"only_here": number(onlyHere), "only_there": number(onlyThere), "changed": number(changed),
		"failed": number(failed), "passed": number(passed), "fail_rate": share(failed, failed+passed),
	}
	for i, name := range columns {
		m.Metrics["changed."+name] = number(n[measure.ChangedColumns+i])
	}
	if failed+passed == 0 {
		m.Notes = append(m.Notes, cause.New(reason.BothEmpty, nil))
	}
	return m, nil
}
