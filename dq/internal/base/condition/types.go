package condition

import (
	"slices"
	"strconv"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

var (
	boolean  = dialect.Type{Kind: dialect.Boolean}
	integer  = dialect.Type{Kind: dialect.Integer}
	textType = dialect.Type{Kind: dialect.Text}
	dynamic  = dialect.Type{Kind: dialect.Dynamic}
)

func null() *expr.Expr { return expr.New(expr.OpNull, dynamic, "") }

func isString(e *expr.Expr) bool { return e.Op == dialect.OpLiteral && e.Type.Kind == dialect.Text }

// class is the same for the kinds that can be compared with each other. As in rules, a boolean is 0 or 1.
func class(e *expr.Expr) dialect.Kind {
	switch kind := e.Type.Kind; {
	case kind.IsNumber(), kind == dialect.Boolean:
		return dialect.Decimal
	case kind.IsTime():
		return dialect.Instant
	default:
		return kind
	}
}

func describe(e *expr.Expr) phrase.Text {
	if e.Op == expr.OpOperand {
		return expr.Describe(e.Args[0])
	}
	return phrase.New("a value of the type %s", expr.TypeText(e.Type))
}

func (p *parser) wrongType(e *expr.Expr, format phrase.Format, args ...any) *expr.Expr {
	if operand := e.Find(func(e *expr.Expr) bool { return e.Op == expr.OpOperand }); operand != nil {
		return p.fail(expr.WrongType(operand.Args[0], format, args...))
	}
	return p.fail(phrase.Errorf(format, args...))
}

// asCondition turns a boolean value into a condition.
func (p *parser) asCondition(e *expr.Expr) *expr.Expr {
	isValue := slices.Contains([]dialect.Op{expr.OpOperand, expr.OpCall, dialect.OpIf, dialect.OpLiteral}, e.Op)
	switch kind := e.Type.Kind; {
	case kind == dialect.Boolean && !isValue:
		return e
	case kind == dialect.Boolean, kind == dialect.Dynamic:
		return expr.New(expr.OpIsTrue, boolean, "", e)
	}
	return p.wrongType(e, "%s is not a condition; compare it with a value", describe(e))
}

func (p *parser) asText(user string, e *expr.Expr) *expr.Expr {
	if kind := e.Type.Kind; kind != dialect.Text && kind != dialect.Dynamic {
		return p.wrongType(e, "%s needs text, not %s", user, describe(e))
	}
	return e
}

func (p *parser) asNumber(user string, e *expr.Expr) *expr.Expr {
	if kind := e.Type.Kind; !kind.IsNumber() && kind != dialect.Dynamic {
		return p.wrongType(e, "%s needs a number, not %s", user, describe(e))
	}
	return e
}

// coerce reads a string as the type of the value that it meets, as SQL does.
func (p *parser) coerce(e, other *expr.Expr) *expr.Expr {
	if !isString(e) {
		return e
	}
	var read *expr.Expr
	switch kind := other.Type.Kind; {
	case kind.IsTime():
		read = timeLiteral(e.Text)
	case kind.IsNumber():
		if _, ok := exact.Parse(e.Text); ok {
			read = p.number(e.Text)
		}
	case kind == dialect.Boolean:
		if b, err := strconv.ParseBool(e.Text); err == nil {
			read = expr.New(dialect.OpLiteral, boolean, strconv.FormatBool(b))
		}
	default:
		return e
	}
	if read == nil {
		return p.wrongType(other, "%s meets a string that is not a value of its type", describe(other))
	}
	return read
}

// canMeet reports whether two values may be comparable. Text may be a time, which JSON and CSV write as text.
func canMeet(a, b *expr.Expr) bool {
	either := func(kind dialect.Kind) bool { return class(a) == kind || class(b) == kind }
	return class(a) == class(b) || either(dialect.Dynamic) || (either(dialect.Text) && either(dialect.Instant))
}

func (p *parser) compare(a *expr.Expr, op string, b *expr.Expr) *expr.Expr {
	a, b = p.coerce(a, b), p.coerce(b, a)
	switch {
	case !canMeet(a, b):
		return p.wrongType(a, "%s cannot be compared with %s", describe(a), describe(b))
	case op != "=" && op != "<>" && class(a) == dialect.Other:
		return p.wrongType(a, "%s has no order", describe(a))
	}
	return expr.New(expr.OpCompareAsSQL, boolean, op, a, b)
}

// asSet turns the comparisons of an IN into one search, if each has a literal of the operand's own class.
func asSet(e *expr.Expr, tests []*expr.Expr) (*expr.Expr, bool) {
	if kind := e.Type.Kind; e.Op != expr.OpOperand || (kind != dialect.Text && kind != dialect.Integer) {
		return nil, false
	}
	args := []*expr.Expr{e}
	for _, test := range tests {
		if test.Op != expr.OpCompareAsSQL || test.Args[1].Op != dialect.OpLiteral ||
			test.Args[1].Type.Kind != e.Type.Kind {
			return nil, false
		}
		args = append(args, test.Args[1])
	}
	return expr.New(dialect.OpIn, boolean, "", args...), true
}

// widest returns the type of a result that may come from any of the values, which can meet each other.
func widest(values ...*expr.Expr) dialect.Type {
	order := []dialect.Kind{dialect.Boolean, dialect.Integer, dialect.Decimal, dialect.Float}
	var first *expr.Expr
	result := dynamic
	for _, e := range values {
		switch {
		case e.Op == expr.OpNull:
		case first == nil:
			first = e
			result.Kind = e.Type.Kind
		case class(e) != class(first):
			return dynamic
		case slices.Index(order, e.Type.Kind) > slices.Index(order, result.Kind):
			result.Kind = e.Type.Kind
		}
	}
	return result
}

// unify returns the alternative results of a CASE or a coalesce, and their common type.
func (p *parser) unify(user string, values []*expr.Expr) ([]*expr.Expr, dialect.Type) {
	i := slices.IndexFunc(values, func(e *expr.Expr) bool { return !isString(e) && e.Type.Kind != dialect.Dynamic })
	if i < 0 {
		return values, widest(values...)
	}
	typed := values[i]
	values = lists.Map(values, func(e *expr.Expr) *expr.Expr {
		e = p.coerce(e, typed)
		if !canMeet(e, typed) {
			return p.wrongType(e, "%s mixes %s with %s", user, describe(typed), describe(e))
		}
		return e
	})
	return values, widest(values...)
}

func (p *parser) calculate(a *expr.Expr, op string, b *expr.Expr) *expr.Expr {
	a, b = p.coerce(a, b), p.coerce(b, a)
	if a.Type.Kind.IsTime() || b.Type.Kind.IsTime() {
		return p.fail(unsupported("arithmetic on dates and times"))
	}
	return expr.New(expr.OpCalculate, widest(a, b), op, p.asNumber(op, a), p.asNumber(op, b))
}

func (p *parser) call(name string, args []*expr.Expr) *expr.Expr {
	switch name {
	case "coalesce":
		args, typ := p.unify(name, args)
		return expr.New(expr.OpCall, typ, name, args...)
	case "abs":
		return expr.New(expr.OpCall, widest(args...), name, p.asNumber(name, args[0]))
	case "length":
		if !args[0].Type.IsList() {
			args[0] = p.asText(name, args[0])
		}
		return expr.New(expr.OpCall, integer, name, args...)
	}
	args = lists.Map(args, func(e *expr.Expr) *expr.Expr { return p.asText(name, e) })
	return expr.New(expr.OpCall, textType, name, args...)
}
