package kinds

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// read returns the rule's column as the given kind, if the engine does not fix the column's type.
func (s *side) read(as dialect.Kind) *expr.Expr { return s.scope.Table.Read(s.columns[0], as) }

// readTested is read for the value that a row rule tests.
func (l *lowering) readTested(as dialect.Kind) *expr.Expr {
	column := l.read(as)
	if column != l.columns[0] && as != dialect.Text {
		l.fits = notNaN(expr.Exact(column))
	}
	return column
}

func (l *lowering) wrongType(column *expr.Expr, needs phrase.Format, args ...any) error {
	if l.scope.Table.InMemory { // Such a suite has no query.
		return expr.WrongType(column, "%s needs %s, not %s; choose another rule, or change the column's type, "+
			"for example with read_as", l.Kind, phrase.New(needs, args...), expr.Describe(column))
	}
	return expr.WrongType(column, "%s needs %s, not %s; choose another rule, or change the column's type, "+
		"for example with a cast in the suite's query", l.Kind, phrase.New(needs, args...), expr.Describe(column))
}

func notNull(l *lowering) (rowTest, error) { return rowTest{passes: expr.IsNotNull(l.columns[0])}, nil }

func isNull(l *lowering) (rowTest, error) { return rowTest{passes: expr.IsNull(l.columns[0])}, nil }

func notNaN(e *expr.Expr) *expr.Expr { return expr.Not(expr.IsNaN(e)) }

func between(l *lowering) (rowTest, error) {
	column := l.columns[0]
	bound := cmp.Or(l.Min, l.Max)
	if !expr.IsDuration(column, l.Min) && !expr.IsDuration(column, l.Max) {
		column = l.readTested(expr.KindOf(bound))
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
		column := l.readTested(dialect.Decimal)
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
		column = l.readTested(kind)
	}
	if l.hasMixedList() {
		test, l.fits = l.listedByKind()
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
		t = onValue(column, expr.Not(listed), l.fits)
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
			return nil, l.wrongType(column, "a column that can be compared with %s", v)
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
	other, err := table.ColumnOrItems(l.Other)
	if err != nil {
		return rowTest{}, err
	}
	l.used = append(l.used, other)
	isOrdering := l.Op != "=" && l.Op != "!="
	if isOrdering && column.Type.Subtype == expr.JSONValue && other.Type.Subtype == expr.JSONValue {
		return l.compareJSON(column, other), nil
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
	if isOrdering && table.InMemory && x.Type.Kind == dialect.Dynamic {
		l.fits = haveOneKind(column, other, dialect.Decimal, dialect.Text, dialect.Instant)
	} else if table.IsUntyped(column) || table.IsUntyped(other) {
		l.fits = expr.And(notNaN(x), notNaN(y))
	}
	judged := expr.And(expr.IsNotNull(column), expr.IsNotNull(other))
	passes := expr.And(expr.Compare(x, op, y), notNaN(x), notNaN(y))
	return rowTest{judged, passes}, nil
}

// compareJSON orders two untyped values of JSON if both are numbers, or both are strings.
func (l *lowering) compareJSON(column, other *expr.Expr) rowTest {
	as := func(kind dialect.Kind) *expr.Expr {
		x, y := expr.Exact(l.scope.Table.Read(column, kind)), expr.Exact(l.scope.Table.Read(other, kind))
		return expr.And(haveOneKind(column, other, kind), expr.Compare(x, string(l.Op), y))
	}
	l.fits = haveOneKind(column, other, dialect.Decimal, dialect.Text)
	judged := expr.And(expr.IsNotNull(column), expr.IsNotNull(other))
	return rowTest{judged, expr.Or(as(dialect.Decimal), as(dialect.Text))}
}

func satisfies(l *lowering) (t rowTest, err error) {
	l.condition, err = l.sql.condition()
	if err != nil {
		return t, err
	}
	return rowTest{expr.IsNotNull(l.condition), l.condition}, nil
}

// readable needs no test of its own, because every row rule fails an unreadable value. A column that has a declared
// type may still contain other values, as on SQLite.
func readable(l *lowering) (rowTest, error) {
	column := l.columns[0]
	if column.Type.Kind == dialect.Text && expr.Unreadable(column).Is(false) && l.scope.Table.Malformed == nil {
		l.note(reason.Advice, cause.Details{
			"text": phrase.Word("any text is readable; give the column a type in read_as"),
		})
	}
	table := l.scope.Table
	if table.InMemory || (column.Type.Kind.IsNumber() && !table.TimesAsText) { // NaN is readable.
		return onValue(column, expr.Truth(true)), nil
	}
	return onValue(column, notNaN(expr.Exact(column))), nil
}

func goFunction(l *lowering) (rowTest, error) { return rowTest{passes: expr.Func(l.Name, l.Func)}, nil }
