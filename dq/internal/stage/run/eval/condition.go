package eval

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
)

// truth is a value of SQL's three-valued logic.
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

// condition is a compiled test of the scan's current row. Closure calls take most of the time for a row,
// so the most common part of a test, that a column is not NULL, needs no call.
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

// isTrue is get() == yes, in a form that the compiler inlines.
func (c condition) isTrue() bool {
	return (c.present == nil || c.present.kind != null) && (c.rest == nil || c.rest() == yes)
}

func when(rest func() truth) condition { return condition{rest: rest} }

func always(t truth) condition {
	if t == yes {
		return condition{}
	}
	return when(func() truth { return t })
}

func (sc *scan) unsupported(e *expr.Expr) {
	sc.fail(phrase.Errorf("rows in memory cannot do the operation %s: %w", e.Op, errors.ErrUnsupported))
}

// condition compiles e. A nil e is true. Any error is stored in the scan's taskErr.
func (sc *scan) condition(e *expr.Expr) condition {
	if e == nil {
		return always(yes)
	}
	switch e.Op {
	case expr.OpTruth:
		return always(truthOf(e.Is(true)))
	case dialect.OpAnd:
		return conjunction(lists.Map(e.Args, sc.condition))
	case dialect.OpOr:
		return junction(yes, no, lists.Map(e.Args, sc.condition))
	case dialect.OpNot:
		c := sc.condition(e.Args[0])
		return when(func() truth { return [...]truth{no: yes, yes: no, unknown: unknown}[c.get()] })
	case dialect.OpIsNull, dialect.OpIsNotNull:
		return sc.nullTest(e.Args[0], e.Op == dialect.OpIsNull)
	case dialect.OpIsNaN:
		return sc.test(e, func(v *value) bool { return v.isNaN() })
	case dialect.OpIsFinite:
		return sc.test(e, func(v *value) bool { return v.isFinite() })
	case expr.OpHolds:
		x, spare := sc.unconverted(e.Args[0]), new(value)
		return when(func() truth {
			v := x.get()
			return truthOf(v.kind != null && v.holds(dialect.Kind(e.Text), spare))
		})
	case expr.OpMalformed:
		return when(func() truth { return truthOf(sc.problem != nil) })
	case expr.OpFunc:
		return sc.once(e, sc.function(e))
	case dialect.OpJSONIs, dialect.OpHasKey, dialect.OpAny, expr.OpInRow:
		return sc.pathCondition(e)
	case expr.OpSQL, expr.OpUndecided, expr.OpIsTrue, expr.OpCompareAsSQL, expr.OpLike:
		return sc.sqlCondition(e)
	case dialect.OpCompare:
		return sc.compare(e)
	case dialect.OpIn:
		return sc.test(e, sc.list(e.Args[1:]))
	case dialect.OpContains:
		return sc.test(e, func(v *value) bool { return strings.Contains(v.s, e.Args[1].Text) })
	case dialect.OpMatch:
		matches := sc.matcher(e.Pattern)
		return sc.once(e, sc.test(e, func(v *value) bool { return matches(v.s) }))
	case expr.OpLookup:
		return sc.once(e, sc.lookup(e))
	case dialect.OpSample:
		share, _ := strconv.ParseFloat(e.Text, 64)
		return sc.once(e, when(func() truth { return truthOf(rand.Float64() < share) }))
	}
	sc.unsupported(e)
	return always(unknown)
}

func (sc *scan) matcher(p *pattern.Pattern) func(string) bool {
	fast := pattern.NewAutomaton(p.String())
	return func(text string) bool {
		if matched, ok := fast.Match(text); ok {
			return matched
		}
		matched, err := p.Match(text)
		sc.fail(err)
		return matched
	}
}

// function compiles a user's Go function.
func (sc *scan) function(e *expr.Expr) condition {
	if sc.data.IsFile() {
		sc.fail(phrase.Errorf("a Go function cannot check the rows of a file; use satisfies"))
		return always(unknown)
	}
	test := sc.data.bind(*e.Func)
	if test == nil {
		sc.fail(phrase.Errorf("the rule has a %T, but the rows are of the type %s", *e.Func, sc.data.rowType))
	}
	return when(func() truth { return truthOf(sc.problem == nil && test(sc.given)) })
}

// ruledOutBy returns c if e is expr.NotTrue(c), or an AND that ends with it. Where c is true, e is not.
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

func (sc *scan) nullTest(e *expr.Expr, wanted bool) condition {
	x := sc.scalar(e)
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
			t := c.get()
			if t == decisive {
				return t
			}
			if t == unknown {
				result = t
			}
		}
		return result
	})
}

// test is a condition on e's first operand, unknown if that is NULL.
func (sc *scan) test(e *expr.Expr, holds func(*value) bool) condition {
	x := sc.scalar(e.Args[0])
	return when(func() truth {
		if v := x.get(); v.kind != null {
			return truthOf(holds(v))
		}
		return unknown
	})
}

// outcome is the result of a condition on one row.
type outcome struct {
	row       int64
	truth     truth
	undecided bool // of a user's condition
}

func (sc *scan) outcomeOf(e *expr.Expr) *outcome {
	key := expr.Key(e)
	if sc.outcomes[key] == nil {
		sc.outcomes[key] = new(outcome)
	}
	return sc.outcomes[key]
}

// once makes all users of a condition share one evaluation of it for each row.
func (sc *scan) once(e *expr.Expr, c condition) condition {
	if readsItem(e) {
		return c
	}
	last := sc.outcomeOf(e)
	return when(func() truth {
		if last.row != sc.number {
			last.truth = c.get()
			if sc.taskErr == nil { // An error is not cached, so that every user of the condition gets it.
				last.row = sc.number
			}
		}
		return last.truth
	})
}
