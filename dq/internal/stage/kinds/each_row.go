package kinds

import (
	"cmp"
	"errors"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// ErrNeverFails marks a rule that can never fail, because of its column's type.
var ErrNeverFails = phrase.Errorf("can never fail")

// rowTest says which rows a rule judges, nil for all, and which of those pass. A row that is judged
// and does not pass fails, so a test that returns NULL never lets a row pass.
type rowTest struct{ judged, passes *expr.Expr }

// onValue is a test that skips the rows where a column is NULL.
func onValue(column *expr.Expr, passes ...*expr.Expr) rowTest {
	return rowTest{expr.IsNotNull(column), expr.And(passes...)}
}

// rowRule returns the test of a kind that judges each row.
type rowRule func(*lowering) (rowTest, error)

func eachRow(test rowRule) func(*lowering) (*Lowered, error) {
	return func(l *lowering) (*Lowered, error) {
		t, err := l.testOf(test)
		if err != nil {
			return nil, err
		}
		t, err = l.overItems(l.withUnreadable(t))
		if err != nil {
			return nil, err
		}
		unreadable := l.unreadableRows()
		t = l.offending(t, unreadable)
		lowered := single(l.totals(expr.CountIf(t.judged), expr.CountIf(t.passes)), l.rowMetrics)
		lowered.Failing = &measure.RowQuery{
			Scope: l.scope, Filter: l.filter, Where: l.offenders(t.judged, t.passes),
			Subject: l.subject(), Unreadable: expr.Or(unreadable, l.unreadableValues()),
		}
		return lowered, nil
	}
}

// testOf returns a test whose passing rows are all judged. It refuses one that a Go type always passes, unless the
// suite trusts types.
func (l *lowering) testOf(test rowRule) (rowTest, error) {
	t, err := test(l)
	if err == nil && t.passes.Op != expr.OpSQL {
		t.passes = expr.And(t.judged, t.passes)
	}
	if err == nil && t.passes.Is(true) && l.scope.Table.InMemory && l.Kind != rules.KindReadable {
		err = phrase.Errorf("%s %w on a Go %s; remove the rule, give the field a type that can contain a bad value, "+
			"such as a pointer, or use dq.TrustTypes", l.Kind, ErrNeverFails, l.columns[0].Type.Name)
	}
	if !errors.Is(err, ErrNeverFails) || !l.isGuaranteedByType() {
		return t, err
	}
	for _, column := range l.columns {
		l.note(reason.GuaranteedByType, cause.Details{"column": column.Text, "type": column.Type.Name})
	}
	return rowTest{t.judged, cmp.Or(t.judged, expr.Truth(true))}, nil
}

// isGuaranteedByType reports whether a rule that can never fail may pass. A rule on text says nothing about an
// opaque value, which may well be empty.
func (l *lowering) isGuaranteedByType() bool {
	table, column := l.scope.Table, l.columns[0]
	isOnText := l.Kind == rules.KindNotEmpty || l.Kind == rules.KindNoWhitespace
	return l.Suite.TrustsTypes && table.InMemory && !table.IsFile && (!isOnText || column.Type.Kind != dialect.Other)
}

// offending returns a test by which a row also counts against the rule if a condition, which is never NULL, is true.
func (r *Rule) offending(t rowTest, bad *expr.Expr) rowTest {
	if bad == nil || bad.Is(false) {
		return t
	}
	if t.judged != nil {
		t.judged = expr.Or(bad, t.judged)
	}
	if r.CapsPasses() {
		return rowTest{t.judged, expr.Or(bad, t.passes)}
	}
	return rowTest{t.judged, expr.And(expr.Not(bad), t.passes)}
}

// withUnreadable returns a test by which the values that cannot be read also count against the rule.
func (l *lowering) withUnreadable(t rowTest) rowTest {
	bad := l.unreadableValues()
	if l.CapsPasses() && l.fits != nil { // A value of the wrong type does not meet the test, which would excuse it.
		bad = expr.Or(bad, expr.And(expr.And(lists.Map(l.used, expr.IsNotNull)...), expr.NotTrue(l.fits)))
	}
	guarded := l.offending(t, bad)
	if len(l.used) == 1 && l.condition == nil { // An unreadable value is not NULL, so it is judged already.
		guarded.judged = t.judged
	}
	return guarded
}

// overItems turns a test of each item of a list into a test of rows. A row fails if any item does, and is skipped
// if no item is judged.
func (l *lowering) overItems(t rowTest) (rowTest, error) {
	if !slices.ContainsFunc(l.used, expr.HasItems) {
		return t, nil
	}
	items, ok := expr.ItemsOf(l.used)
	if !ok {
		return t, phrase.Errorf("the paths go through different lists, whose items cannot be paired")
	}
	if l.needsMoreThanItems(t.passes) {
		return t, phrase.Errorf("a database cannot test each item of a list by this rule: %w", errors.ErrUnsupported)
	}
	offends := l.offenders(t.judged, t.passes)
	judged := items.Any(t.judged)
	if l.Nulls == rules.NullsFail || l.Nulls == rules.NullsPass {
		judged = items.Any(nil)
	}
	if l.CapsPasses() { // The items that meet the test are then the bad ones.
		return rowTest{judged, items.Any(offends)}, nil
	}
	return rowTest{judged, expr.And(judged, expr.Not(items.Any(offends)))}, nil
}

// needsMoreThanItems reports whether a test on a database needs a join, or a pattern that is matched in Go.
func (l *lowering) needsMoreThanItems(test *expr.Expr) bool {
	w := l.sql.Writer
	return w != nil && test.Find(func(e *expr.Expr) bool {
		if e.Op == dialect.OpMatch {
			_, translated := w.Translate(e.Pattern)
			return !translated
		}
		return e.IsLookup()
	}) != nil
}

// subject lists the columns that the rule tests.
func (l *lowering) subject() []*expr.Expr {
	if len(l.used) == 0 {
		return expr.Operands(l.condition)
	}
	return l.used
}

// offenders is the condition for the rows that count against the rule.
func (r *Rule) offenders(judged, passes *expr.Expr) *expr.Expr {
	switch {
	case r.CapsPasses() && r.Nulls == rules.NullsPass && judged != nil:
		return expr.Or(expr.Not(judged), passes)
	case r.CapsPasses():
		return passes
	case r.Nulls == rules.NullsFail:
		return expr.NotTrue(passes)
	}
	return expr.And(judged, expr.NotTrue(passes))
}

// rowMetrics computes the metrics from three counts: all rows, judged rows and passing rows.
func (r *Rule) rowMetrics(values []expect.Value) (Measurement, error) {
	n, err := measure.Counts(values)
	if err != nil {
		return Measurement{}, err
	}
	return tally(n[0], n[1], n[2], r.Nulls), nil
}

func tally(rows, judged, passed int64, nulls rules.Nulls) (m Measurement) {
	skipped := rows - judged
	switch {
	case nulls == rules.NullsPass:
		passed += skipped
		skipped = 0
	case nulls == rules.NullsFail:
		skipped = 0
	case rows > 0 && skipped == rows:
		m.Notes = append(m.Notes, cause.New(reason.AllSkipped, nil))
	}
	failed := rows - passed - skipped
	m.Metrics = Metrics{
		"rows": number(rows), "passed": number(passed), "failed": number(failed), "skipped": number(skipped),
		"pass_rate": share(passed, rows), "fail_rate": share(failed, rows),
	}
	return m
}
