package expect

import (
	"strings"

	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

const maxTextBytes = 1 << 20

// Parse reads the text form of a condition, such as "fail_rate <= 0.5% and failed < 100".
// Letter case does not matter, and full-width signs are accepted. A test that names no metric,
// such as "> 0", applies to the rule's main metric. For blank text, Parse returns the zero Condition.
func Parse(text string) (Condition, error) {
	if len(text) > maxTextBytes {
		return Condition{}, phrase.Errorf("the expectation exceeds the limit of %d bytes", maxTextBytes)
	}
	if strings.TrimSpace(text) == "" {
		return Condition{}, nil
	}
	c, err := parse(text)
	if err != nil {
		return Condition{}, phrase.Errorf("cannot read %.200q: %w", text, err)
	}
	if err := c.Validate(); err != nil {
		return Condition{}, err
	}
	return c, nil
}

func parse(text string) (Condition, error) {
	tokens, err := lex(text)
	if err != nil {
		return Condition{}, err
	}
	p := parser{tokens: tokens}
	c := p.or()
	if p.peek().kind != endToken {
		p.wanted(`"and", "or" or the end`)
	}
	return c, p.err
}

// parser stops at its first error by skipping to the end of the tokens.
type parser struct {
	tokens []token
	depth  int
	err    error
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	t := p.peek()
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	if t := p.peek(); t.kind == nameToken || t.text != text {
		return false
	}
	p.take()
	return true
}

func (p *parser) require(text string) {
	if !p.accept(text) {
		p.wanted("%q", text)
	}
}

func (p *parser) wanted(what phrase.Format, args ...any) {
	p.fail(phrase.Errorf("found %s where %s should be", p.peek().shown(), phrase.New(what, args...)))
}

func (p *parser) fail(err error) {
	if p.err == nil && err != nil {
		p.err = err
		p.tokens = []token{{}}
	}
}

func (p *parser) or() Condition {
	return p.chain(opOr, func() Condition { return p.chain(opAnd, p.unary) })
}

func (p *parser) chain(op operator, operand func() Condition) Condition {
	operands := []Condition{operand()}
	for p.accept(string(op)) {
		operands = append(operands, operand())
	}
	return join(op, operands)
}

func (p *parser) unary() Condition {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > 2*maxNesting+1: // "not (" is two steps for one level
		p.fail(errTooDeep)
		return Condition{}
	case p.accept("not"):
		return Not(p.unary())
	case p.accept("("):
		c := p.or()
		p.require(")")
		return c
	}
	term := p.subject()
	if term.Function == FuncForecast {
		return Condition{op: opForecast, term: term}
	}
	if p.accept("not") {
		return Not(p.predicate(term))
	}
	return p.predicate(term)
}

func (p *parser) subject() Term {
	first := p.peek()
	if first.kind != nameToken && (first.kind != wordToken || isKeyword(first.text)) {
		return Term{}
	}
	name := p.metric()
	if !p.accept("(") {
		return Term{Metric: name}
	}
	term := Term{Function: Function(name), Metric: p.metric()}
	switch term.Function {
	case FuncChange, FuncDelta:
		p.require(",")
		var words []string
		for p.peek().kind == wordToken || p.peek().kind == boundToken {
			words = append(words, strings.ToLower(p.take().text))
		}
		p.fail(term.Baseline.UnmarshalText([]byte(strings.Join(words, " "))))
	case FuncForecast:
	default:
		p.fail(phrase.Errorf("there is no function %q; %s", name,
			nearest.Hint(term.Function, []Function{FuncChange, FuncDelta, FuncForecast})))
	}
	p.require(")")
	return term
}

func (p *parser) metric() string {
	if p.accept(mainMetric) {
		return ""
	}
	if kind := p.peek().kind; kind != wordToken && kind != nameToken {
		p.wanted("a metric")
	}
	return p.take().text
}

func (p *parser) predicate(term Term) Condition {
	var op operator
	operators := [...]operator{opEqual, opNotEqual, opBelow, opAtMost, opAbove, opAtLeast, opBetween, opWithin}
	for _, known := range operators {
		if op == "" && p.accept(string(known)) {
			op = known
		}
	}
	switch {
	case op != "":
	case p.accept("=="):
		op = opEqual
	case p.accept("<>"):
		op = opNotEqual
	default:
		p.wanted("a test such as = 0, between 1 and 5 or within 20%")
	}
	if term.Function == "" && p.accept(string(FuncForecast)) {
		if op != opAtLeast && op != opAtMost {
			p.fail(phrase.Errorf("a forecast is a band; write value >= forecast, value <= forecast or forecast(value)"))
		}
		term.Function = FuncForecast
		return Condition{op: op, term: term}
	}
	term.Bounds = []Value{p.bound()}
	if op == opBetween {
		p.require("and")
		term.Bounds = append(term.Bounds, p.bound())
	}
	return Condition{op: op, term: term}
}

func (p *parser) bound() Value {
	if p.peek().kind != boundToken {
		p.wanted("a number, percent, duration, time or ${parameter}")
	}
	v, err := ParseValue(p.take().text)
	p.fail(err)
	return v
}
