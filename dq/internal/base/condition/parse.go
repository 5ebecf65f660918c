// Package condition reads the common part of SQL's conditions, for sources that are not databases. Its syntax and
// meaning are PostgreSQL's.
package condition

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

const (
	maxDepth = 200
	maxNodes = 1_000_000
)

// Columns finds a column by its name or path.
type Columns func(name string) (*expr.Expr, error)

// Parse returns the tree of a condition that has no comments or parameters. If columns is nil, it checks only what
// it can without knowing their types.
func Parse(sql string, columns Columns) (*expr.Expr, error) {
	tokens, err := scan(sql)
	if err != nil {
		return nil, err
	}
	if columns == nil {
		columns = func(name string) (*expr.Expr, error) { return expr.Column(name, dynamic), nil }
	}
	p := &parser{tokens: tokens, columns: columns}
	tree := p.asCondition(p.or())
	if p.peek().kind != endOfText {
		p.unexpected()
	}
	if p.err == nil && size(tree, map[*expr.Expr]int{}) > maxNodes {
		p.fail(phrase.Errorf("it exceeds the limit of %d operations", maxNodes))
	}
	if p.err != nil {
		return nil, p.err
	}
	return tree, nil
}

// size counts a node each time that it is used. BETWEEN, IN and CASE use their operand several times.
func size(e *expr.Expr, known map[*expr.Expr]int) int {
	if known[e] == 0 {
		n := 1
		for _, arg := range e.Args {
			n = min(n+size(arg, known), maxNodes+1)
		}
		known[e] = n
	}
	return known[e]
}

func unsupported(part phrase.Format, args ...any) error {
	return phrase.Errorf("%s needs a database; load the rows into embedded SQLite with sqlite.Open or dqtest.Load, "+
		"or test them in Go with rules.Func", phrase.New(part, args...))
}

// parser keeps its first error. After that it sees only the end of the text, so that its callers need no checks.
type parser struct {
	tokens  []token
	columns Columns
	depth   int
	err     error
}

func (p *parser) fail(err error) *expr.Expr {
	p.err = cmp.Or(p.err, err)
	p.tokens = []token{{kind: endOfText}}
	return null()
}

func (p *parser) unexpected() *expr.Expr {
	if t := p.peek(); t.kind != endOfText && !t.is(")") && !t.is(",") {
		return p.fail(unsupported("the SQL at %s", t.describe()))
	}
	return p.fail(phrase.Errorf("something is missing before %s", p.peek().describe()))
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != endOfText {
		p.tokens = p.tokens[1:]
	}
	return t
}

// accept takes the next tokens if they are the given ones.
func (p *parser) accept(spellings ...string) bool {
	found := len(p.tokens) > len(spellings) && slices.EqualFunc(p.tokens[:len(spellings)], spellings, token.is)
	if found {
		p.tokens = p.tokens[len(spellings):]
	}
	return found
}

// acceptOneOf takes the next token and returns it, if it is one of the symbols. Otherwise it returns "".
func (p *parser) acceptOneOf(symbols ...string) string {
	if slices.ContainsFunc(symbols, p.peek().is) {
		return p.next().text
	}
	return ""
}

func (p *parser) expect(spelling string) {
	if !p.accept(spelling) {
		p.unexpected()
	}
}

// nested limits the depth of recursion.
func (p *parser) nested(parse func() *expr.Expr) *expr.Expr {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		return p.fail(phrase.Errorf("it exceeds the limit of %d levels of nesting", maxDepth))
	}
	return parse()
}

func (p *parser) or() *expr.Expr { return p.junction("or", dialect.OpOr, p.and) }

func (p *parser) and() *expr.Expr { return p.junction("and", dialect.OpAnd, p.not) }

func (p *parser) junction(keyword string, op dialect.Op, operand func() *expr.Expr) *expr.Expr {
	operands := []*expr.Expr{operand()}
	for p.accept(keyword) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return expr.New(op, boolean, "", lists.Map(operands, p.asCondition)...)
}

func (p *parser) not() *expr.Expr {
	if p.accept("not") {
		return expr.Not(p.asCondition(p.nested(p.not)))
	}
	e := p.comparison()
	switch {
	case p.accept("is", "null"):
		return expr.IsNull(e)
	case p.accept("is", "not", "null"):
		return expr.IsNotNull(e)
	case p.accept("is"):
		return p.truthTest(e)
	}
	return e
}

// truthTest reads the rest of IS [NOT] TRUE or FALSE.
func (p *parser) truthTest(e *expr.Expr) *expr.Expr {
	negated := p.accept("not")
	switch {
	case p.accept("true"):
		e = p.asCondition(e)
	case p.accept("false"):
		e = expr.Not(p.asCondition(e))
	default:
		return p.unexpected()
	}
	if negated {
		return expr.NotTrue(e)
	}
	return expr.Not(expr.NotTrue(e))
}

func (p *parser) comparison() *expr.Expr {
	left := p.membership()
	op := p.acceptOneOf("=", "<>", "!=", "<", "<=", ">", ">=")
	if op == "" {
		return left
	}
	return p.compare(left, strings.Replace(op, "!=", "<>", 1), p.membership())
}

func (p *parser) membership() *expr.Expr {
	e := p.concatenation()
	for _, form := range []struct {
		keyword string
		rest    func(*expr.Expr) *expr.Expr
	}{{"between", p.between}, {"in", p.in}, {"like", p.like}} {
		if p.accept(form.keyword) {
			return form.rest(e)
		}
		if p.accept("not", form.keyword) {
			return expr.Not(form.rest(e))
		}
	}
	if p.accept("not") { // The message then names what follows it.
		return p.unexpected()
	}
	return e
}

func (p *parser) between(e *expr.Expr) *expr.Expr {
	low := p.compare(e, ">=", p.concatenation())
	p.expect("and")
	return expr.And(low, p.compare(e, "<=", p.concatenation()))
}

func (p *parser) in(e *expr.Expr) *expr.Expr {
	tests := lists.Map(p.list(), func(item *expr.Expr) *expr.Expr { return p.compare(e, "=", item) })
	if set, ok := asSet(e, tests); ok {
		return set
	}
	return expr.Or(tests...)
}

func (p *parser) like(e *expr.Expr) *expr.Expr {
	pattern := p.concatenation()
	escape := `\`
	if p.accept("escape") {
		t := p.next()
		if t.kind != text || utf8.RuneCountInString(t.text) > 1 {
			return p.fail(phrase.Errorf("ESCAPE needs one character in quotes"))
		}
		escape = t.text
	}
	return expr.New(expr.OpLike, boolean, escape, p.asText("LIKE", e), p.asText("LIKE", pattern))
}

// list reads expressions in parentheses.
func (p *parser) list() (items []*expr.Expr) {
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		items = append(items, p.nested(p.or))
	}
	p.expect(")")
	return items
}

func (p *parser) concatenation() *expr.Expr {
	parts := []*expr.Expr{p.sum()}
	for p.accept("||") {
		parts = append(parts, p.sum())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.call("||", parts)
}

func (p *parser) sum() *expr.Expr { return p.arithmetic(p.product, "+", "-") }

func (p *parser) product() *expr.Expr { return p.arithmetic(p.signed, "*", "/", "%") }

func (p *parser) arithmetic(operand func() *expr.Expr, operators ...string) *expr.Expr {
	e := operand()
	for op := p.acceptOneOf(operators...); op != ""; op = p.acceptOneOf(operators...) {
		e = p.calculate(e, op, operand())
	}
	return e
}

func (p *parser) signed() *expr.Expr {
	sign := p.acceptOneOf("-", "+")
	switch {
	case sign == "":
		return p.operand()
	case p.peek().kind == number:
		return p.number(sign + p.next().text)
	}
	return p.calculate(expr.Int(0), sign, p.nested(p.signed))
}
