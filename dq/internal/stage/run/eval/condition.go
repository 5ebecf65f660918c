package eval

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/lists"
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

// condition is a compiled test of the pass's current row. Calls through closures are most of what a
// row costs, so the commonest part of a test, that a column is not NULL, takes none.
type condition struct {
	present *value       // if set, the condition is false where this is NULL
	rest    func() truth // nil for true
}

func (c condition) get() truth {
	if c.present != nil && c.present.kind == null {
		return no
	}
	if c.rest == nil {
		return yes
	}
	return c.rest()
}

func when(rest func() truth) condition { return condition{rest: rest} }

func always(t truth) condition {
	if t == yes {
		return condition{}
	}
	return when(func() truth { return t })
}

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
		return conjunction(lists.Map(e.Args, p.condition))
	case dialect.OpOr:
		return junction(yes, no, lists.Map(e.Args, p.condition))
	case dialect.OpNot:
		c := p.condition(e.Args[0])
		return when(func() truth { return [...]truth{no: yes, yes: no, unknown: unknown}[c.get()] })
	case dialect.OpIsNull, dialect.OpIsNotNull:
		return p.nullTest(e.Args[0], e.Op == dialect.OpIsNull)
	case dialect.OpIsNaN:
		return p.test(e, func(v *value) bool { return v.isNaN() })
	case dialect.OpIsFinite:
		return p.test(e, func(v *value) bool { return v.isFinite() })
	case expr.OpHolds:
		v, spare := &p.slot(e.Args[0].Text).value, new(value)
		return when(func() truth { return truthOf(v.kind != null && v.holds(dialect.Kind(e.Text), spare)) })
	case dialect.OpCompare:
		return p.compare(e)
	case dialect.OpIn:
		return p.test(e, p.list(e.Args[1:]))
	case dialect.OpContains:
		return p.test(e, func(v *value) bool { return strings.Contains(v.s, e.Args[1].Text) })
	case dialect.OpMatch:
		quick := newAutomaton(e.Pattern.String())
		return p.once(e, p.test(e, func(v *value) bool {
			if matched, ok := quick.match(v.s); ok {
				return matched
			}
			matched, err := e.Pattern.Match(v.s)
			p.fail(err)
			return matched
		}))
	case expr.OpLookup:
		return p.once(e, p.lookup(e))
	case dialect.OpSample:
		share, _ := strconv.ParseFloat(e.Text, 64)
		return p.once(e, when(func() truth { return truthOf(rand.Float64() < share) }))
	}
	p.unsupported(e)
	return always(unknown)
}

// ruledOutBy gives a condition under which e cannot hold, if e is or requires an expr.NotTrue of one.
func ruledOutBy(e *expr.Expr) *expr.Expr {
	if e != nil && e.Op == dialect.OpAnd {
		e = e.Args[len(e.Args)-1]
	}
	if e == nil || e.Op != dialect.OpIsNull || e.Args[0].Op != dialect.OpIf {
		return nil
	}
	if c := e.Args[0].Args[0]; expr.Key(e) == expr.Key(expr.NotTrue(c)) {
		return c
	}
	return nil
}

func (p *pass) nullTest(e *expr.Expr, wanted bool) condition {
	x := p.scalar(e)
	if x.at != nil && !wanted {
		return condition{present: x.at}
	}
	return when(func() truth { return truthOf((x.get().kind == null) == wanted) })
}

func conjunction(conditions []condition) condition {
	if first := conditions[0]; len(conditions) > 1 && first.rest == nil {
		if rest := junction(no, yes, conditions[1:]); rest.present == nil {
			return condition{first.present, rest.rest}
		}
	}
	return junction(no, yes, conditions)
}

func junction(decisive, neutral truth, conditions []condition) condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return when(func() truth {
		result := neutral
		for _, c := range conditions {
			if t := c.get(); t == decisive {
				return t
			} else if t == unknown {
				result = t
			}
		}
		return result
	})
}

// test is a condition on e's first operand, unknown if that is NULL.
func (p *pass) test(e *expr.Expr, holds func(*value) bool) condition {
	x := p.scalar(e.Args[0])
	return when(func() truth {
		if v := x.get(); v.kind != null {
			return truthOf(holds(v))
		}
		return unknown
	})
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
	return when(func() truth {
		if last.row != p.number {
			if last.truth = c.get(); p.fault == nil { // each who asks must meet the fault
				last.row = p.number
			}
		}
		return last.truth
	})
}
