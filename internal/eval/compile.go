package eval

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/expr"
)

// truth is SQL's logic of three values.
type truth uint8

const (
	no truth = iota
	yes
	unknown
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A condition and a scalar are compiled expressions, which read the pass's current row.
type (
	condition func() truth
	scalar    func() *value
)

func always(t truth) condition { return func() truth { return t } }

func (p *pass) unsupported(e *expr.Expr) {
	p.fail(fmt.Errorf("rows in memory cannot do the operation %s: %w", e.Op, errors.ErrUnsupported))
}

// condition compiles e, nil being true. A fault is left with the pass.
func (p *pass) condition(e *expr.Expr) condition {
	if e == nil {
		return always(yes)
	}
	switch e.Op {
	case expr.OpTruth:
		return always(truthOf(e.Is(true)))
	case dialect.OpAnd:
		return junction(no, yes, each(e.Args, p.condition))
	case dialect.OpOr:
		return junction(yes, no, each(e.Args, p.condition))
	case dialect.OpNot:
		c := p.condition(e.Args[0])
		return func() truth { return [...]truth{no: yes, yes: no, unknown: unknown}[c()] }
	case dialect.OpIsNull, dialect.OpIsNotNull:
		x, wanted := p.scalar(e.Args[0]), e.Op == dialect.OpIsNull
		return func() truth { return truthOf((x().kind == null) == wanted) }
	case dialect.OpIsNaN:
		return p.test(e, func(v *value) bool { return v.isNaN() })
	case dialect.OpIsFinite:
		return p.test(e, func(v *value) bool { return v.isFinite() })
	case dialect.OpCompare:
		return p.compare(e)
	case dialect.OpIn:
		return p.test(e, p.list(e.Args[1:]))
	case dialect.OpContains:
		return p.test(e, func(v *value) bool { return strings.Contains(v.s, e.Args[1].Text) })
	case dialect.OpMatch:
		return p.once(e, p.test(e, func(v *value) bool {
			matched, err := e.Pattern.Match(v.s)
			p.fail(err)
			return matched
		}))
	case expr.OpLookup:
		return p.once(e, p.lookup(e))
	case dialect.OpSample:
		share, _ := strconv.ParseFloat(e.Text, 64)
		return p.once(e, func() truth { return truthOf(rand.Float64() < share) })
	}
	p.unsupported(e)
	return always(unknown)
}

func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func junction(decisive, neutral truth, conditions []condition) condition {
	return func() truth {
		result := neutral
		for _, c := range conditions {
			if t := c(); t == decisive {
				return t
			} else if t == unknown {
				result = t
			}
		}
		return result
	}
}

// test is a condition on e's first operand, unknown if that is NULL.
func (p *pass) test(e *expr.Expr, holds func(*value) bool) condition {
	x := p.scalar(e.Args[0])
	return func() truth {
		if v := x(); v.kind != null {
			return truthOf(holds(v))
		}
		return unknown
	}
}

// outcome is what a condition came to on one row.
type outcome struct {
	row   int64
	truth truth
}

// once has all who ask for a condition share one evaluation of it on each row.
func (p *pass) once(e *expr.Expr, c condition) condition {
	key := expr.Key(e)
	if p.outcomes[key] == nil {
		p.outcomes[key] = new(outcome)
	}
	last := p.outcomes[key]
	return func() truth {
		if last.row != p.number {
			if last.truth = c(); p.fault == nil { // each who asks must meet the fault
				last.row = p.number
			}
		}
		return last.truth
	}
}

// scalar compiles e. A fault is left with the pass.
func (p *pass) scalar(e *expr.Expr) scalar {
	switch e.Op {
	case dialect.OpName:
		return p.column(e)
	case dialect.OpLiteral:
		v := p.literal(e)
		return func() *value { return v }
	case dialect.OpExact, dialect.OpOutput:
		return p.scalar(e.Args[0])
	case dialect.OpConvert:
		if e.Type.Kind.IsTime() { // every time here is an instant
			return p.scalar(e.Args[0])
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
	return func() *value {
		t := c()
		if result.setBool(t == yes); t == unknown {
			result.kind = null
		}
		return result
	}
}

func (p *pass) column(e *expr.Expr) scalar {
	s := p.slot(e.Text)
	v, spare := &s.value, new(value)
	if s.typ.Kind == e.Type.Kind {
		return func() *value { return v }
	}
	return func() *value { return v.readAs(e.Type.Kind, p.Zone, spare) }
}

// apply is a function of e's first operand, NULL if that is.
func (p *pass) apply(e *expr.Expr, f func(v, result *value)) scalar {
	x, result := p.scalar(e.Args[0]), new(value)
	return func() *value {
		v := x()
		if v.kind == null {
			return v
		}
		f(v, result)
		return result
	}
}

func (p *pass) choice(e *expr.Expr) scalar {
	nothing := new(value)
	c, values := p.condition(e.Args[0]), append(each(e.Args[1:], p.scalar), func() *value { return nothing })
	return func() *value {
		if c() == yes {
			return values[0]()
		}
		return values[1]()
	}
}

func (p *pass) arithmetic(e *expr.Expr) scalar {
	if !slices.Contains([]string{"+", "-", "*", "%"}, e.Text) {
		p.unsupported(e)
	}
	operands, result := each(e.Args, p.scalar), new(value)
	return func() *value {
		for i, operand := range operands {
			switch v := operand(); {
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
	}
}

// keyOf compiles several expressions into what gives their values as one key, valid until the next call.
func (p *pass) keyOf(exprs []*expr.Expr) func() []byte {
	parts := each(exprs, p.scalar)
	var key []byte
	return func() []byte {
		key = key[:0]
		for _, part := range parts {
			key = part().appendKey(key)
		}
		return key
	}
}
