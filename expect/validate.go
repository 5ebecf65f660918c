package expect

import (
	"errors"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

const maxNesting = 100

var errTooDeep = phrase.Errorf("the expectation exceeds the limit of %d levels of nesting", maxNesting)

// IsRate reports whether the named metric is a fraction of a total. The bounds of such a metric are percents.
func IsRate(metric string) bool { return slices.Contains(rates, strings.ToLower(metric)) }

// Validate reports the mistakes in c that do not depend on the rule, such as a range whose ends are
// swapped, or a bound on a rate without a percent sign.
func (c Condition) Validate() error { return c.validate(0) }

func (c Condition) validate(depth int) error {
	switch {
	case depth > maxNesting:
		return errTooDeep
	case c.op == opFault:
		return c.fault
	case c.op == "" || c.term.Function == FuncForecast:
		return nil
	case c.operands == nil:
		return c.validateTest()
	}
	errs := make([]error, len(c.operands))
	for i, operand := range c.operands {
		errs[i] = operand.validate(depth + 1)
	}
	return errors.Join(errs...)
}

func (c Condition) validateTest() error {
	t := c.term
	if t.Function != "" {
		if err := t.Baseline.validate(); err != nil {
			return err
		}
	}
	for _, b := range t.Bounds {
		if err := t.validateBound(b); err != nil {
			return phrase.Errorf("%s: %w", c, err)
		}
	}
	first := t.Bounds[0]
	if c.op == opWithin && first.typ != TypeParam && (first.Rat() == nil || first.Rat().Sign() < 0) {
		return phrase.Errorf("%s: within needs a number, percent or duration that is not negative", c)
	}
	if c.op == opBetween && first.typ != TypeParam && t.Bounds[1].typ != TypeParam {
		order, err := compare(first, t.Bounds[1], time.UTC, 0)
		if err != nil {
			return phrase.Errorf("%s: %w", c, err)
		}
		if order > 0 {
			return phrase.Errorf("%s: the lower end is above the upper; swap them", c)
		}
	}
	return nil
}

func (t Term) validateBound(b Value) error {
	_, isTime := b.Time(time.UTC)
	switch {
	case b.typ == TypeParam:
		return nil
	case b.typ == TypeInvalid:
		return wording{}.Value(b).Err()
	case b.Rat() == nil && !isTime:
		return phrase.Errorf("%s is not a valid bound; use a finite number, a percent, a duration or a time", b)
	case t.Function != FuncChange && !IsRate(t.Metric), b.typ == TypePercent, b.isZero():
		return nil
	case b.typ != TypeNumber:
		return phrase.Errorf("the bound must be a percent, not the %s %s", b.typ.word(), b)
	}
	hundredfold := fraction(TypePercent, new(big.Rat).Mul(b.Rat(), big.NewRat(100, 1)))
	return phrase.Errorf("%s could mean %s%% or %s; write the one you mean (in Go, with expect.Percent)",
		b, b, hundredfold)
}

func (v Value) isZero() bool { return v.typ == TypeNumber && v.text == "0" }
