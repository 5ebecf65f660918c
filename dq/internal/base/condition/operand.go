package condition

import (
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// isReserved reports whether a word is a part of SQL that must not be taken for a column.
func isReserved(t token) bool {
	const reserved = "and or not in is between like escape when then else end select from where with exists cast " +
		"any all some array distinct current_date current_time current_timestamp localtime localtimestamp"
	return slices.ContainsFunc(strings.Fields(reserved), t.is)
}

func (p *parser) operand() *expr.Expr {
	t := p.peek()
	switch {
	case t.kind == number:
		return p.number(p.next().text)
	case t.kind == text:
		return expr.String(p.next().text)
	case p.accept("("):
		e := p.nested(p.or)
		p.expect(")")
		return e
	case p.accept("null"):
		return null()
	case t.is("true"), t.is("false"):
		return expr.New(dialect.OpLiteral, boolean, strings.ToLower(p.next().text))
	case p.accept("case"):
		return p.nested(p.choice)
	case p.accept("timestamp", "with", "time", "zone"):
		return p.typed(dialect.Instant)
	case t.kind == word && p.tokens[1].kind == text:
		kinds := map[string]dialect.Kind{
			"date": dialect.Date, "timestamp": dialect.Timestamp, "timestamptz": dialect.Instant,
		}
		if kind, ok := kinds[strings.ToLower(t.text)]; ok {
			p.next()
			return p.typed(kind)
		}
	case isReserved(t):
	case t.kind == word && p.tokens[1].is("("):
		return p.function()
	case t.kind == word, t.kind == quotedName:
		return p.column()
	}
	return p.unexpected()
}

func (p *parser) number(digits string) *expr.Expr {
	d, ok := exact.Parse(digits)
	if !ok || d.Exponent() > 1000 {
		return p.fail(phrase.Errorf("the number %.40s is out of range", digits))
	}
	if strings.ContainsAny(digits, ".eE") {
		return expr.New(dialect.OpLiteral, dialect.Type{Kind: dialect.Decimal}, d.StringFixed(max(-d.Exponent(), 0)))
	}
	return expr.New(dialect.OpLiteral, integer, d.String())
}

// typed reads the string of a literal such as DATE '2026-01-05'.
func (p *parser) typed(kind dialect.Kind) *expr.Expr {
	if p.peek().kind != text {
		return p.unexpected()
	}
	literal := timeLiteral(p.next().text)
	switch {
	case literal == nil:
		return p.fail(phrase.Errorf("a date or time in quotes is not in ISO 8601, such as '2026-01-05 09:30:00'"))
	case kind == dialect.Date && literal.Type.Kind != kind:
		return p.fail(phrase.Errorf("a DATE cannot have a time of day; write TIMESTAMP"))
	case kind == dialect.Timestamp && literal.Type.Kind == dialect.Instant:
		return p.fail(phrase.Errorf("a TIMESTAMP cannot have an offset; write TIMESTAMPTZ"))
	}
	return literal
}

// timeLiteral returns nil if the text is not a date or a time.
func timeLiteral(text string) *expr.Expr {
	_, form, ok := period.ParseTime(text)
	if !ok {
		return nil
	}
	kinds := map[period.Form]dialect.Kind{
		period.DateForm: dialect.Date, period.WallForm: dialect.Timestamp, period.InstantForm: dialect.Instant,
	}
	return expr.New(dialect.OpLiteral, dialect.Type{Kind: kinds[form]}, text)
}

// column reads a name or a path.
func (p *parser) column() *expr.Expr {
	name := p.next().text
	for p.accept(".") {
		if kind := p.peek().kind; kind != word && kind != quotedName {
			return p.unexpected()
		}
		name += "." + expr.PathKey(p.next().text)
	}
	column, err := p.columns(name)
	if err != nil {
		return p.fail(err)
	}
	return expr.New(expr.OpOperand, operandType(column), name, column)
}

// operandType is Dynamic if a column's values may be of another kind than its type says.
func operandType(column *expr.Expr) dialect.Type {
	isOther := column.Type.Kind == dialect.Other && expr.HasSeconds(column.Type)
	if isOther || (column.Valuer && column.Type.Kind == dialect.Text) {
		return dynamic
	}
	return column.Type
}

func (p *parser) function() *expr.Expr {
	name := strings.ToLower(p.next().text)
	if name == "char_length" {
		name = "length"
	}
	if !slices.Contains([]string{"lower", "upper", "trim", "length", "abs", "coalesce"}, name) {
		return p.fail(unsupported("the function %.40s", name))
	}
	args := p.list()
	if len(args) > 1 && name != "coalesce" {
		return p.fail(unsupported("%s with several arguments", name))
	}
	return p.call(name, args)
}

// choice reads the rest of a CASE.
func (p *parser) choice() *expr.Expr {
	var subject *expr.Expr
	if !p.peek().is("when") {
		subject = p.or()
	}
	var tests, results []*expr.Expr
	p.expect("when")
	for more := true; more; more = p.accept("when") {
		test := p.or()
		if subject != nil {
			test = p.compare(subject, "=", test)
		}
		tests = append(tests, p.asCondition(test))
		p.expect("then")
		results = append(results, p.or())
	}
	otherwise := null()
	if p.accept("else") {
		otherwise = p.or()
	}
	p.expect("end")
	results, typ := p.unify("CASE", append(results, otherwise))
	e := results[len(tests)]
	for i, test := range slices.Backward(tests) {
		e = expr.New(dialect.OpIf, typ, "", test, results[i], e)
	}
	return e
}
