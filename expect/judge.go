package expect

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Facts are the input for judging a [Condition]. A runner collects them, so programs rarely need to.
type Facts struct {
	Metrics      map[string]Value
	BusinessTime time.Time          // the start of the period, in the suite's time zone
	Period       string             // the period's length; "1d" if empty
	Past         map[string][]Point // by metric, oldest first, one for each earlier period
	Options      BaselineOptions
	DayOf        func(time.Time) Day // the [Calendar.Day] of the suite's calendar; nil if it has none
}

// Point is a metric's value in one period.
type Point struct {
	Time  time.Time
	Value Value
}

// Outcome is the result of judging a [Condition]. Unknown, undefined and unusable behave like NULL in SQL:
// And, Or and Not return them unchanged, unless another operand decides the result.
type Outcome string

// The outcomes.
const (
	OutcomeTrue      Outcome = "true"
	OutcomeFalse     Outcome = "false"
	OutcomeUnknown   Outcome = "unknown"   // there is no baseline yet
	OutcomeUndefined Outcome = "undefined" // a metric has no value
	OutcomeUnusable  Outcome = "unusable"  // a metric is not finite, or the options make its baseline a failure
)

// Verdict is an [Outcome] together with the facts that explain it.
type Verdict struct {
	Outcome     Outcome
	Comparisons []Comparison
	Forecast    *Band // the band of the first forecast that had one
	Notes       []string
	NoteCauses  []Cause // one for each of the Notes
	phrases             //nolint:unused // Package hidden reads it.
}

// Comparison is the result of comparing a metric with its baseline.
type Comparison struct {
	Metric   string
	Baseline Baseline
	Value    Value // the value of the baseline; NULL if there is none
	Delta    Value
	Change   Value // a fraction; NULL if the condition tests only the delta
}

// Band is the range that a forecast allows.
type Band struct {
	Metric                 string
	Lower, Expected, Upper Value
	Reason                 string
}

// Judge evaluates c on the facts. It returns an error if c is invalid, names a metric that the facts
// do not have, or compares a metric with a bound of another type.
func (c Condition) Judge(facts Facts) (Verdict, error) {
	line, err := facts.timeline()
	if err != nil {
		return Verdict{}, err
	}
	j := judge{Facts: facts, line: line}
	j.verdict.Outcome, err = j.outcome(c)
	if err != nil {
		return Verdict{}, err
	}
	return j.verdict, nil
}

type judge struct {
	Facts
	line    timeline
	verdict Verdict
}

func (j *judge) note(code reason.Code, details map[string]Value) {
	cause := Cause{Reason: code, Details: details}
	if text := cause.String(); !slices.Contains(j.verdict.Notes, text) {
		j.verdict.Notes = append(j.verdict.Notes, text)
		j.verdict.NoteCauses = append(j.verdict.NoteCauses, cause)
	}
}

func truth(b bool) Outcome {
	if b {
		return OutcomeTrue
	}
	return OutcomeFalse
}

func (j *judge) outcome(c Condition) (Outcome, error) {
	switch {
	case c.IsZero():
		return OutcomeTrue, nil
	case c.op == opFault:
		return "", c.Validate()
	case c.operands == nil:
		outcome, err := j.test(c)
		if err != nil {
			return "", phrase.Errorf("%s: %w", c, err)
		}
		return outcome, nil
	}
	outcomes := make([]Outcome, len(c.operands))
	for i, operand := range c.operands {
		outcome, err := j.outcome(operand)
		if err != nil {
			return "", err
		}
		outcomes[i] = outcome
	}
	if c.op == opNot {
		if o := outcomes[0]; o != OutcomeTrue && o != OutcomeFalse {
			return o, nil
		}
		return truth(outcomes[0] == OutcomeFalse), nil
	}
	for _, o := range [...]Outcome{truth(c.op == opOr), OutcomeUnusable, OutcomeUndefined, OutcomeUnknown} {
		if slices.Contains(outcomes, o) {
			return o, nil
		}
	}
	return truth(c.op == opAnd), nil
}

// metric finds a metric by name. It ignores letter case, because engines change the case of a query's aliases.
func (j *judge) metric(name string) (string, error) {
	if _, ok := j.Metrics[name]; ok {
		return name, nil
	}
	known := slices.Sorted(maps.Keys(j.Metrics))
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		return known[i], nil
	}
	return "", phrase.Errorf("there is no metric %q; %s", name, nearest.Hint(name, known))
}

func (j *judge) test(c Condition) (Outcome, error) {
	metric, err := j.metric(c.term.Metric)
	if err != nil {
		return "", err
	}
	value := j.Metrics[metric]
	switch {
	case value.IsNull():
		return OutcomeUndefined, nil
	case value.typ == TypeFloat && value.Rat() == nil:
		j.note(reason.NotFinite, map[string]Value{"metric": ValueOf(metric), "value": value})
		return OutcomeUnusable, nil
	case c.term.Function == FuncForecast:
		return j.forecast(metric, value, c.op)
	case c.term.Function != "":
		return j.fluctuation(c, metric, value)
	}
	return c.holds(func(bound Value) (int, error) {
		return compare(value, bound, j.BusinessTime.Location(), floatDigits(value))
	})
}

// holds applies a test. The function order compares the tested value with a bound.
func (c Condition) holds(order func(bound Value) (int, error)) (Outcome, error) {
	if err := c.Validate(); err != nil {
		return "", err
	}
	low, high := c.term.Bounds[0], c.term.Bounds[len(c.term.Bounds)-1]
	toHigh, err := order(high)
	if err != nil {
		return "", err
	}
	switch c.op {
	case opEqual:
		return truth(toHigh == 0), nil
	case opNotEqual:
		return truth(toHigh != 0), nil
	case opBelow:
		return truth(toHigh < 0), nil
	case opAtMost:
		return truth(toHigh <= 0), nil
	case opAbove:
		return truth(toHigh > 0), nil
	case opAtLeast:
		return truth(toHigh >= 0), nil
	case opWithin:
		if !low.isZero() { // 0 matches any unit, but "-0" would not
			low.text = strings.TrimPrefix("-"+low.text, "--")
		}
	}
	toLow, err := order(low)
	return truth(toLow >= 0 && toHigh <= 0), err
}

// floatDigits returns the number of digits of v that are reliable, or 0 if v is exact.
func floatDigits(v Value) int64 {
	if v.typ == TypeFloat {
		return 9
	}
	return 0
}

// compare orders two values of compatible types. Numbers that agree in the given number of digits are equal.
func compare(a, b Value, zone *time.Location, digits int64) (int, error) {
	if at, ok := a.Time(zone); ok {
		if bt, ok := b.Time(zone); ok {
			return at.Compare(bt), nil
		}
	}
	if err := sameUnit(a, b); err != nil {
		return 0, err
	}
	return order(a.Rat(), b.Rat(), digits), nil
}

func sameUnit(a, b Value) error {
	mixed := (a.typ == TypeDuration) != (b.typ == TypeDuration) && !a.isZero() && !b.isZero()
	if mixed || a.Rat() == nil || b.Rat() == nil {
		return phrase.Errorf("the %s %s cannot be compared with the %s %s", a.typ.word(), a, b.typ.word(), b)
	}
	return nil
}

func order(a, b *big.Rat, digits int64) int {
	if digits > 0 && exact.Close(a, b, digits) {
		return 0
	}
	return a.Cmp(b)
}
