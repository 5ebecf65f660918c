package eval

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/lists"
)

// scalar is a compiled value of the pass's current row.
type scalar struct {
	at      *value // if it is simply there
	compute func() *value
}

func (s scalar) get() *value {
	if s.at != nil {
		return s.at
	}
	return s.compute()
}

func computed(compute func() *value) scalar { return scalar{compute: compute} }

// scalar compiles e. A fault is left with the pass.
func (p *pass) scalar(e *expr.Expr) scalar {
	switch e.Op {
	case dialect.OpName:
		return p.column(e)
	case dialect.OpLiteral:
		return scalar{at: p.literal(e)}
	case dialect.OpExact, dialect.OpOutput:
		return p.scalar(e.Args[0])
	case dialect.OpConvert:
		if e.Type.Kind.IsTime() {
			return p.converted(p.scalar(e.Args[0]), e.Type.Kind)
		}
		return p.apply(e, func(v, result *value) {
			if result.number = v.number; v.kind == boolean {
				result.kind = integer
			}
		})
	case dialect.OpText:
		if e.Args[0].Type.Kind == dialect.Text {
			return p.scalar(e.Args[0])
		}
		return p.apply(e, func(v, result *value) { result.setText(v.text()) })
	case dialect.OpWiden:
		return p.apply(e, func(v, result *value) { result.setFloat(v.widened()) })
	case dialect.OpSeconds:
		return p.apply(e, func(v, result *value) { result.setSeconds(v) })
	case dialect.OpLower:
		return p.apply(e, func(v, result *value) {
			*result = *v
			result.s = canonical.Lower(v.s)
		})
	case dialect.OpLength:
		return p.apply(e, func(v, result *value) { result.setInt(int64(utf8.RuneCountInString(v.s))) })
	case dialect.OpCodeAt:
		position, _ := strconv.Atoi(e.Text)
		return p.apply(e, func(v, result *value) {
			if result.kind = null; position <= len(v.s) {
				result.setInt(int64(v.s[position-1]))
			}
		})
	case dialect.OpIf:
		return p.choice(e)
	case dialect.OpArithmetic:
		return p.arithmetic(e)
	}
	c, result := p.condition(e), new(value)
	return computed(func() *value {
		t := c.get()
		if result.setBool(t == yes); t == unknown {
			result.kind = null
		}
		return result
	})
}

func (p *pass) column(e *expr.Expr) scalar {
	s := p.slot(e.Text)
	if s.typ.Kind == e.Type.Kind {
		return scalar{at: &s.value}
	}
	return p.converted(scalar{at: &s.value}, e.Type.Kind)
}

func (p *pass) converted(x scalar, to dialect.Kind) scalar {
	spare := new(value)
	return computed(func() *value { return x.get().readAs(to, p.Zone, spare) })
}

// apply is a function of e's first operand, NULL if that is.
func (p *pass) apply(e *expr.Expr, f func(v, result *value)) scalar {
	x, result := p.scalar(e.Args[0]), new(value)
	return computed(func() *value {
		v := x.get()
		if v.kind == null {
			return v
		}
		f(v, result)
		return result
	})
}

func (p *pass) choice(e *expr.Expr) scalar {
	c, values := p.condition(e.Args[0]), append(lists.Map(e.Args[1:], p.scalar), scalar{at: new(value)})
	return computed(func() *value {
		if c.get() == yes {
			return values[0].get()
		}
		return values[1].get()
	})
}

func (p *pass) arithmetic(e *expr.Expr) scalar {
	if !slices.Contains([]string{"+", "-", "*", "%"}, e.Text) {
		p.unsupported(e)
	}
	operands, result := lists.Map(e.Args, p.scalar), new(value)
	return computed(func() *value {
		for i, operand := range operands {
			switch v := operand.get(); {
			case v.kind == null, i > 0 && e.Text == "%" && v.i == 0:
				result.kind = null
				return result
			case i == 0:
				result.setInt(v.i)
			case e.Text == "+":
				result.i += v.i
			case e.Text == "-":
				result.i -= v.i
			case e.Text == "*":
				result.i *= v.i
			default:
				result.i %= v.i
			}
		}
		return result
	})
}
