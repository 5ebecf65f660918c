package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// ErrNeverFails marks a rule that can never fail, because of its column's type.
var ErrNeverFails = errors.New("can never fail")

// rowTest says which rows a rule judges, nil for all, and which of those pass. A row that is judged
// and does not pass fails, so a test that returns NULL never lets a row pass.
type rowTest struct{ judged, passes *expr.Expr }

// onValue is a test that skips the rows where a column is NULL.
func onValue(column *expr.Expr, passes ...*expr.Expr) rowTest {
	return rowTest{expr.IsNotNull(column), expr.And(passes...)}
}

func eachRow(test func(*lowering) (rowTest, error)) func(*lowering) (*Lowered, error) {
	return func(l *lowering) (*Lowered, error) {
		t, err := test(l)
		if err != nil {
			return nil, err
		}
		passes := t.passes
		if passes.Op != expr.OpSQL {
			passes = expr.And(t.judged, passes)
		}
		if passes.Is(true) && l.scope.Table.InMemory {
			return nil, fmt.Errorf("%s %w on a Go %s; remove the rule, "+
				"or give the field a type that can contain a bad value, such as a pointer",
				l.Kind, ErrNeverFails, l.columns[0].Type.Name)
		}
		lowered := single(l.totals(expr.CountIf(t.judged), expr.CountIf(passes)), l.rowMetrics)
		lowered.Failing = &measure.RowQuery{Scope: l.scope, Filter: l.filter, Where: l.offenders(t.judged, passes)}
		return lowered, nil
	}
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

// read returns the rule's column as the given kind, if the engine does not fix the column's type.
func (s *side) read(as dialect.Kind) *expr.Expr { return s.scope.Table.Read(s.columns[0], as) }

func (r *Rule) wrongType(column *expr.Expr, needs string) error {
	const fix = "choose another rule, or change the column's type, for example with a cast in the suite's query"
	return expr.WrongType(column, "%s needs %s, not %s; %s", r.Kind, needs, expr.Describe(column), fix)
}

func notNull(l *lowering) (rowTest, error) { return rowTest{passes: expr.IsNotNull(l.columns[0])}, nil }

func isNull(l *lowering) (rowTest, error) { return rowTest{passes: expr.IsNull(l.columns[0])}, nil }

func notNaN(e *expr.Expr) *expr.Expr { return expr.Not(expr.IsNaN(e)) }

func between(l *lowering) (rowTest, error) {
	column := l.columns[0]
	bound := cmp.Or(l.Min, l.Max)
	if !expr.IsDuration(column, l.Min) && !expr.IsDuration(column, l.Max) {
		column = l.read(expr.KindOf(bound))
	}
	if t := column.Type; !t.Kind.IsNumber() && !t.Kind.IsTime() && !expr.HasSeconds(t) {
		return rowTest{}, l.wrongType(column, "a number, date, time or duration")
	}
	var tests []*expr.Expr
	for _, end := range []struct {
		bound     expect.Value
		op        string
		exclusive bool
	}{{l.Min, ">", l.MinExclusive}, {l.Max, "<", l.MaxExclusive}} {
		if end.bound.IsNull() {
			tests = append(tests, expr.IsFinite(expr.Against(column, bound)))
			continue
		}
		if !end.exclusive {
			end.op += "="
		}
		test, err := expr.CompareTo(column, end.op, end.bound, l.Suite.Zone())
		if err != nil {
			return rowTest{}, err
		}
		tests = append(tests, test)
	}
	if column.Type.Kind.IsTime() && !l.Min.IsNull() && !l.Max.IsNull() { // MySQL's 2026-00-05 sorts among real dates
		tests = append(tests, notNaN(expr.Exact(column)))
	}
	return onValue(column, tests...), nil
}

func sign(op string) func(*lowering) (rowTest, error) {
	return func(l *lowering) (rowTest, error) {
		column := l.read(dialect.Decimal)
		if !column.Type.Kind.IsNumber() && !expr.HasSeconds(column.Type) {
			return rowTest{}, l.wrongType(column, "a number")
		}
		x := expr.Against(column, zero)
		return onValue(column, expr.Compare(x, op, expr.Int(0)), notNaN(x)), nil
	}
}

func withoutNull(values []expect.Value) (rest []expect.Value, hadNull bool) {
	rest = slices.DeleteFunc(slices.Clone(values), expect.Value.IsNull)
	return rest, len(rest) < len(values)
}

// listed tests whether the rule's column equals one of the rule's values other than NULL.
func (l *lowering) listed() (column, test *expr.Expr, hasNull bool, err error) {
	values, hasNull := withoutNull(l.Values)
	column = l.columns[0]
	if len(values) > 0 && !expr.IsDuration(column, values[0]) {
		kind := expr.KindOf(values[0])
		if slices.ContainsFunc(values, func(v expect.Value) bool { return v.Type() == expect.TypeText }) {
			kind = dialect.Text
		}
		column = l.read(kind)
	}
	if l.hasMixedList() {
		test, _ = l.listedByKind()
		return column, test, hasNull, nil
	}
	test, err = expr.In(column, values, l.Suite.Zone())
	return column, test, hasNull, err
}

func in(l *lowering) (rowTest, error) {
	column, listed, hasNull, err := l.listed()
	if err == nil && hasNull {
		return rowTest{passes: expr.Or(expr.IsNull(column), listed)}, nil
	}
	return onValue(column, listed), err
}

func notIn(l *lowering) (rowTest, error) {
	column, listed, hasNull, err := l.listed()
	if err != nil {
		return rowTest{}, err
	}
	t := onValue(column, expr.Not(listed), notNaN(expr.Exact(column)))
	if l.hasMixedList() {
		_, fits := l.listedByKind()
		t = onValue(column, expr.Not(listed), fits)
	}
	if hasNull {
		return rowTest{passes: expr.And(t.judged, t.passes)}, nil
	}
	return t, nil
}

func complete(l *lowering) (rowTest, error) {
	missing, hasNull := withoutNull(l.Missing)
	if len(l.Missing) == 0 {
		missing = []expect.Value{expect.ValueOf("")}
		hasNull = true
	}
	var present []*expr.Expr
	for _, column := range l.columns {
		column = l.scope.Table.Read(column, dialect.Text)
		applicable, err := l.missingIn(column, missing)
		if err != nil {
			return rowTest{}, err
		}
		listed, err := expr.In(column, applicable, l.Suite.Zone())
		if err != nil {
			return rowTest{}, err
		}
		if hasNull {
			present = append(present, expr.IsNotNull(column), expr.Not(listed))
		} else {
			present = append(present, expr.Or(expr.IsNull(column), expr.Not(listed)))
		}
	}
	return rowTest{passes: expr.And(present...)}, nil
}

// missingIn returns the listed values that a column could contain.
func (l *lowering) missingIn(column *expr.Expr, missing []expect.Value) ([]expect.Value, error) {
	var applicable []expect.Value
	for _, v := range missing {
		kind, of := column.Type.Kind, expr.KindOf(v)
		switch {
		case kind == dialect.Text, kind == of, kind.IsNumber() && of.IsNumber(), kind.IsTime() && of.IsTime():
			applicable = append(applicable, v)
		case expr.IsDuration(column, v):
			applicable = append(applicable, v)
		case len(l.columns) == 1 && isMeantFor(kind, v):
			return nil, l.wrongType(column, "a column that can be compared with "+v.String())
		case kind == dialect.Other && v != expect.ValueOf(""):
			l.note(reason.OnlyNulls, expr.About(column))
		}
	}
	return applicable, nil
}

// isMeantFor reports whether v looks like a value of a column that cannot be searched for it, such as {} for an
// array or $0.00 for money. A marker such as n/a does not, because it appears in lists for columns of every type.
func isMeantFor(column dialect.Kind, v expect.Value) bool {
	text := v.String()
	hasDigit := strings.ContainsFunc(text, unicode.IsDigit)
	if column == dialect.Other {
		return v.Type() != expect.TypeText || hasDigit || slices.Contains([]string{"{}", "[]"}, text)
	}
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	return column == dialect.Decimal && hasDigit && strings.ContainsFunc(text, isCurrency)
}

func compare(l *lowering) (rowTest, error) {
	table, column := l.scope.Table, l.columns[0]
	other, err := table.Column(l.Other)
	if err != nil {
		return rowTest{}, err
	}
	x, y, err := expr.Align(table, column, table, other)
	if err != nil {
		return rowTest{}, err
	}
	op := string(l.Op)
	switch {
	case op == "!=":
		op = "<>"
	case op == "=":
	case !expr.HasOrder(x.Type):
		return rowTest{}, l.wrongType(column, "values that have an order")
	case !expr.HasOrder(y.Type):
		return rowTest{}, l.wrongType(other, "values that have an order")
	}
	judged := expr.And(expr.IsNotNull(column), expr.IsNotNull(other))
	passes := expr.And(expr.Compare(x, op, y), notNaN(x), notNaN(y))
	return rowTest{judged, passes}, nil
}

func satisfies(l *lowering) (rowTest, error) {
	condition, err := l.sql.condition()
	if err != nil {
		return rowTest{}, err
	}
	return rowTest{expr.IsNotNull(condition), condition}, nil
}
