package kinds

import (
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/internal/pattern"
)

// Patterns compiles each pattern once. It is not safe for concurrent use.
type Patterns struct {
	timeout  time.Duration
	compiled map[patternKey]*pattern.Pattern
}

type patternKey struct {
	source string
	whole  bool
}

// NewPatterns returns an empty set of patterns, each of whose matches may take up to timeout.
func NewPatterns(timeout time.Duration) *Patterns {
	return &Patterns{timeout, map[patternKey]*pattern.Pattern{}}
}

func (ps *Patterns) compile(source string, whole bool) (*pattern.Pattern, error) {
	key := patternKey{source, whole}
	if p := ps.compiled[key]; p != nil {
		return p, nil
	}
	p, err := pattern.Compile(source, whole, ps.timeout)
	ps.compiled[key] = p
	return p, err
}

// text returns the rule's column as the input for text operations. An integer is read as its digits.
func (l *lowering) text() (*expr.Expr, error) {
	column := l.readText()
	if kind := column.Type.Kind; kind != dialect.Text && kind != dialect.Integer {
		return nil, l.wrongType(column, "text or an integer")
	}
	return expr.Text(column), nil
}

// onlyText returns the rule's column, or an error if it is not text, because the rule could then never fail.
func (l *lowering) onlyText() (*expr.Expr, error) {
	column := l.readText()
	if column.Type.Kind != dialect.Text {
		return column, expr.WrongType(column, "%s %w on %s; it is for text, and not_null may be what you want",
			l.Kind, ErrNeverFails, expr.Describe(column))
	}
	return column, nil
}

func (l *lowering) match(source string, whole bool) (rowTest, error) {
	text, err := l.text()
	if err != nil {
		return rowTest{}, err
	}
	p, err := l.Suite.Patterns.compile(source, whole)
	if err != nil {
		return rowTest{}, err
	}
	return onValue(l.columns[0], expr.Match(text, p)), nil
}

func negated(test rowRule) rowRule {
	return func(l *lowering) (rowTest, error) {
		t, err := test(l)
		if err != nil {
			return t, err
		}
		return rowTest{t.judged, expr.Not(t.passes)}, nil
	}
}

// onText makes a rule on the characters of text. In a column of a varying type, a value that is
// neither text nor of one of the other kinds fails it.
func onText(test rowRule, others ...dialect.Kind) rowRule {
	return func(l *lowering) (rowTest, error) {
		t, err := test(l)
		l.fits = l.holds(append([]dialect.Kind{dialect.Text}, others...)...)
		t.passes = expr.And(l.fits, t.passes)
		return t, err
	}
}

// onTextOrDigits is onText for the rules that read an integer as its digits.
func onTextOrDigits(test rowRule) rowRule { return onText(test, dialect.Integer) }

func notEmpty(l *lowering) (rowTest, error) {
	column, err := l.onlyText()
	if err != nil {
		return onValue(column), err
	}
	return onValue(column, expr.Compare(expr.Exact(column), "<>", expr.String(""))), nil
}

func matches(l *lowering) (rowTest, error) {
	if l.Pattern != "" {
		return l.match(l.Pattern, true)
	}
	format, _ := pattern.FindFormat(string(l.Format))
	t, err := l.match(format.Pattern, true)
	if err == nil && format.CheckWeights != nil { // only text of the right shape has digits to add up
		remainder := expr.If(t.passes, checksum(t.passes.Args[0], format.CheckWeights), expr.Int(0))
		t.passes = expr.Compare(remainder, "=", expr.Int(1))
	}
	return t, err
}

// checksum is the weighted sum of a text's digits modulo 11. A last character above '9' counts as 10.
func checksum(text *expr.Expr, weights []int) *expr.Expr {
	terms := make([]*expr.Expr, len(weights))
	for i, weight := range weights {
		code := expr.CodeAt(text, i+1)
		digit := expr.Arithmetic("-", code, expr.Int('0'))
		if i == len(weights)-1 {
			digit = expr.If(expr.Compare(code, ">", expr.Int('9')), expr.Int(10), digit)
		}
		terms[i] = expr.Arithmetic("*", digit, expr.Int(weight))
	}
	return expr.Arithmetic("%", expr.Arithmetic("+", terms...), expr.Int(11))
}

func contains(l *lowering) (rowTest, error) {
	if l.Pattern != "" {
		return l.match(l.Pattern, false)
	}
	text, err := l.text()
	if err != nil {
		return rowTest{}, err
	}
	return onValue(l.columns[0], expr.Contains(text, l.Keyword)), nil
}

func length(l *lowering) (rowTest, error) {
	text, err := l.text()
	if err != nil {
		return rowTest{}, err
	}
	return onValue(l.columns[0], lengthInRange(l, expr.Length(text))), nil
}

func lengthInRange(l *lowering, n *expr.Expr) *expr.Expr {
	var low, high *expr.Expr
	if r := l.Min.Rat(); r != nil {
		low = expr.Compare(n, ">=", expr.Int(int(r.Num().Int64())))
	}
	if r := l.Max.Rat(); r != nil {
		high = expr.Compare(n, "<=", expr.Int(int(r.Num().Int64())))
	}
	if l.Min == l.Max {
		return expr.Compare(n, "=", low.Args[1])
	}
	return expr.And(low, high)
}

func noWhitespace(l *lowering) (rowTest, error) {
	if column, err := l.onlyText(); err != nil {
		return onValue(column), err
	}
	return negated(func(l *lowering) (rowTest, error) { return l.match(pattern.WhiteSpace, false) })(l)
}

func dateFormat(l *lowering) (rowTest, error) {
	if column := l.columns[0]; column.Type.Kind.IsTime() && (!column.KeepsText || len(l.Layouts) == 0) {
		known, err := l.inKnownYears(column)
		return onValue(column, notNaN(expr.Exact(column)), known), err
	}
	dates, _ := datePattern(l.Layouts) // checkLayouts has accepted them.
	t, err := l.match(dates, true)
	t.passes = expr.Or(l.holds(dialect.Instant), t.passes)
	return t, err
}

// datePattern matches a real date in any of the layouts, or in any of the default ones if there are none.
func datePattern(layouts []string) (string, error) {
	if len(layouts) == 0 {
		layouts = layout.Defaults()
	}
	alternatives := make([]string, len(layouts))
	for i, name := range layouts {
		dates, err := layout.Pattern(name)
		if err != nil {
			return "", err
		}
		alternatives[i] = dates
	}
	return strings.Join(alternatives, "|"), nil
}

// orList makes a rule on text work on a list too. test judges the list's number of items.
func orList(ofText rowRule, test func(*lowering, *expr.Expr) *expr.Expr) rowRule {
	return func(l *lowering) (rowTest, error) {
		column := l.columns[0]
		if column.Type.IsList() {
			return onValue(column, test(l, expr.Size(column))), nil
		}
		t, err := ofText(l)
		if err == nil && l.varies() {
			l.fits = expr.Or(l.fits, expr.IsList(column))
			t.passes = expr.Or(t.passes, expr.And(expr.IsList(column), test(l, expr.Size(column))))
		}
		return t, err
	}
}

func hasItems(_ *lowering, size *expr.Expr) *expr.Expr { return expr.Compare(size, ">", expr.Int(0)) }
