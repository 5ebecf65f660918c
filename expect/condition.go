package expect

import (
	"slices"

	"github.com/assay/assay/internal/phrase"
)

// Condition is a requirement on a rule's metrics. It is immutable. The zero Condition is always true.
type Condition struct {
	hasWording //nolint:unused // Package hidden reads it.
	op         operator
	operands   []Condition // for the operators and, or and not
	term       Term        // for any other operator
	fault      error       // why the condition is invalid
}

type operator string

const (
	opAnd      operator = "and"
	opOr       operator = "or"
	opNot      operator = "not"
	opEqual    operator = "="
	opNotEqual operator = "!="
	opBelow    operator = "<"
	opAtMost   operator = "<="
	opAbove    operator = ">"
	opAtLeast  operator = ">="
	opBetween  operator = "between"
	opWithin   operator = "within"
	opForecast operator = "forecast"
	opFault    operator = "invalid"
)

// Function says how a [Term] uses history.
type Function string

// The functions of a metric.
const (
	FuncChange   Function = "change"
	FuncDelta    Function = "delta"
	FuncForecast Function = "forecast"
)

// Term is one test in a [Condition].
type Term struct {
	Metric   string   // empty for the rule's main metric
	Function Function // empty if the metric itself is tested
	Baseline Baseline // only for change and delta
	Bounds   []Value
}

func test(op operator, bounds ...Value) Condition {
	return Condition{op: op, term: Term{Bounds: bounds}}
}

func faulty(format phrase.Format, args ...any) Condition {
	return Condition{op: opFault, fault: phrase.Errorf(format, args...)}
}

// Equal expects exactly b.
func Equal[T Bound](b T) Condition { return test(opEqual, ValueOf(b)) }

// NotEqual expects any value except b.
func NotEqual[T Bound](b T) Condition { return test(opNotEqual, ValueOf(b)) }

// Above expects more than b.
func Above[T Bound](b T) Condition { return test(opAbove, ValueOf(b)) }

// AtLeast expects b or more.
func AtLeast[T Bound](b T) Condition { return test(opAtLeast, ValueOf(b)) }

// Below expects less than b.
func Below[T Bound](b T) Condition { return test(opBelow, ValueOf(b)) }

// AtMost expects b or less.
func AtMost[T Bound](b T) Condition { return test(opAtMost, ValueOf(b)) }

// Between expects a value from low to high, including both ends.
func Between[L, H Bound](low L, high H) Condition {
	return test(opBetween, ValueOf(low), ValueOf(high))
}

// Within expects a value from -b to b. It is mostly used inside a [Change] or [Delta].
func Within[T Bound](b T) Condition { return test(opWithin, ValueOf(b)) }

// Forecast expects the metric to be inside a band, which is a range predicted from earlier periods.
// Until there are enough earlier periods, the test behaves as if its baseline were missing.
func Forecast() Condition { return Condition{op: opForecast, term: Term{Function: FuncForecast}} }

// AtLeastForecast is like [Forecast], but allows any value above the band. Its text form is "value >= forecast".
func AtLeastForecast() Condition { return Condition{op: opAtLeast, term: Term{Function: FuncForecast}} }

// AtMostForecast is like [Forecast], but allows any value below the band. Its text form is "value <= forecast".
func AtMostForecast() Condition { return Condition{op: opAtMost, term: Term{Function: FuncForecast}} }

// And expects all of the conditions to be true. It ignores zero Conditions.
func And(conditions ...Condition) Condition { return join(opAnd, conditions) }

// Or expects at least one of the conditions to be true. It ignores zero Conditions.
func Or(conditions ...Condition) Condition { return join(opOr, conditions) }

func join(op operator, conditions []Condition) Condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	var operands []Condition
	for _, c := range conditions {
		if c.op == op {
			operands = append(operands, c.operands...)
		} else if !c.IsZero() {
			operands = append(operands, c)
		}
	}
	switch len(operands) {
	case 0:
		return Condition{}
	case 1:
		return operands[0]
	}
	return Condition{op: op, operands: operands}
}

// Not expects c to be false. "Alert if c" is Not(c).
func Not(c Condition) Condition {
	if c.IsZero() {
		return faulty("not needs a condition")
	}
	return Condition{op: opNot, operands: []Condition{c}}
}

// Metric applies the conditions to the named metric instead of the rule's main metric.
func Metric(name string, conditions ...Condition) Condition {
	return And(conditions...).mapTests(func(c Condition) Condition {
		if c.term.Metric == "" {
			c.term.Metric = name
		}
		return c
	})
}

// Change applies the conditions to the relative change, (now - baseline) / |baseline|.
// Their bounds must be 0 or a [Percent].
func Change(baseline Baseline, conditions ...Condition) Condition {
	return against(FuncChange, baseline, And(conditions...))
}

// Delta applies the conditions to the difference, now - baseline.
func Delta(baseline Baseline, conditions ...Condition) Condition {
	return against(FuncDelta, baseline, And(conditions...))
}

func against(f Function, baseline Baseline, c Condition) Condition {
	if c.IsZero() {
		return faulty("%s needs a condition, such as Within(Percent(20))", f)
	}
	return c.mapTests(func(c Condition) Condition {
		if c.term.Function != "" {
			return faulty("%s cannot be used inside %s", c.term.Function, f)
		}
		c.term.Function, c.term.Baseline = f, baseline
		return c
	})
}

// IsZero reports whether c is the zero Condition, which has no tests.
func (c Condition) IsZero() bool { return c.op == "" }

// mapTests returns c with each of its tests replaced by the result of f.
func (c Condition) mapTests(f func(Condition) Condition) Condition {
	if c.op == "" || c.op == opFault {
		return c
	}
	if c.operands == nil {
		return f(c)
	}
	operands := make([]Condition, len(c.operands))
	for i, operand := range c.operands {
		operands[i] = operand.mapTests(f)
	}
	c.operands = operands
	return c
}

// Terms lists the tests of c, from left to right.
func (c Condition) Terms() []Term {
	var terms []Term
	c.mapTests(func(c Condition) Condition {
		term := c.term
		term.Bounds = slices.Clone(term.Bounds)
		terms = append(terms, term)
		return c
	})
	return terms
}

// Bind returns c with each parameter replaced by the value that resolve returns for it.
func (c Condition) Bind(resolve func(param Value) Value) Condition {
	return c.mapTests(func(c Condition) Condition {
		c.term.Bounds = slices.Clone(c.term.Bounds)
		for i, b := range c.term.Bounds {
			if b.typ == TypeParam {
				c.term.Bounds[i] = resolve(b)
			}
		}
		return c
	})
}
