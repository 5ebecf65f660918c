package expect

import "strings"

// Caps reports whether c asks for a metric to be low: it sets an upper limit on the metric itself, and
// no lower one. "passed = 0" and "pass_rate < 1%" are caps, but "pass_rate between 10% and 20%" is not.
// The metric is assumed to be a count or a rate, so a lower limit of 0 does not count as a limit.
func (c Condition) Caps(metric string) bool {
	lower, upper := c.limits(metric)
	return upper && !lower
}

// limits reports whether any test of c excludes low values of a metric, and whether any excludes high ones.
func (c Condition) limits(metric string) (lower, upper bool) {
	for _, operand := range c.operands {
		l, u := operand.limits(metric)
		lower, upper = lower || l, upper || u
	}
	if c.op == opNot {
		return upper, lower
	}
	if len(c.term.Bounds) == 0 || c.term.Function != "" || !strings.EqualFold(c.term.Metric, metric) {
		return lower, upper
	}
	first := c.term.Bounds[0].Rat()
	fromZero := first != nil && first.Sign() <= 0
	switch c.op {
	case opAbove:
		return true, false
	case opAtLeast:
		return !fromZero, false
	case opEqual, opBetween:
		return !fromZero, true
	case opNotEqual:
		return true, !fromZero
	}
	return false, true
}
