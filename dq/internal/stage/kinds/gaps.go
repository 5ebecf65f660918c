package kinds

import (
	"math/big"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// The ticks of a time are microseconds.
const (
	ticksPerHour = int64(time.Hour / time.Microsecond)
	ticksPerDay  = 24 * ticksPerHour
	maxStep      = 1e18
)

// stepTicks converts a step to ticks. It reports false unless they are a whole number from 1 to maxStep.
func stepTicks(step expect.Value) (int64, bool) {
	ticks := step.Rat()
	if isDuration(step) {
		ticks.Mul(ticks, big.NewRat(int64(time.Second/time.Microsecond), 1))
	} else if step.Type() != expect.TypeNumber {
		return 0, false
	}
	return ticks.Num().Int64(), ticks.IsInt() && ticks.Sign() > 0 && ticks.Cmp(big.NewRat(maxStep, 1)) <= 0
}

func checkStep(s rules.Spec) error {
	step, known := literal(s.Step)
	if _, ok := stepTicks(step); known && !ok {
		return cause.Mistakef("step", "the step must be a whole number from 1 to 10^18, "+
			"or a duration of whole microseconds such as 15m or 7d, not %s", step)
	}
	return nil
}

// stepped returns the rule's column, and its step in ticks.
func (l *lowering) stepped() (column *expr.Expr, ticks int64, err error) {
	step, given := literal(l.Step)
	ticks, _ = stepTicks(step)
	column = l.read(dialect.Instant)
	if !isDuration(step) && l.read(dialect.Decimal).Type.Kind.IsNumber() {
		column = l.read(dialect.Decimal)
	}
	needs := func(what phrase.Format) error {
		return expr.WrongType(column, "%s on %s needs %s", l.Kind, expr.Describe(l.columns[0]), phrase.Word(what))
	}
	switch kind := column.Type.Kind; {
	case kind == dialect.Date && !given:
		return column, ticksPerDay, nil
	case kind == dialect.Date && (!isDuration(step) || ticks%ticksPerDay != 0):
		return nil, 0, needs("a step of whole days, such as 7d")
	case kind.IsTime() && !isDuration(step):
		return nil, 0, needs("a step with a unit, such as 1h or 1d")
	case kind.IsTime():
		return column, ticks, nil
	case !l.hasWholeNumbers(column):
		return nil, 0, l.wrongType(l.columns[0], "an integer of up to 20 digits, a date or a timestamp")
	case isDuration(step):
		return nil, 0, needs("a step without a unit")
	}
	return column, max(ticks, 1), nil
}

// hasWholeNumbers reports whether a column is of a type for whole numbers. Where the type cannot show that,
// each value is tested instead.
func (l *lowering) hasWholeNumbers(column *expr.Expr) bool {
	switch t, declared := column.Type, l.columns[0]; {
	case t.Kind == dialect.Integer:
		return true
	case t.Kind == dialect.Float: // This is how package json decodes an integer.
		return declared.Varies
	case t.Kind != dialect.Decimal:
		return false
	default:
		isUntyped := l.scope.Table.InMemory || declared.Type.Kind == dialect.Dynamic
		return isUntyped || (t.Scale == 0 && t.Precision >= 1 && t.Precision <= 20)
	}
}

func noGaps(l *lowering) (*Lowered, error) {
	column, step, err := l.stepped()
	if err != nil {
		return nil, err
	}
	// A value is missing for each whole step that fits strictly between two neighbours.
	margin := int64(1)
	if column.Type.Kind == dialect.Instant && step%ticksPerDay == 0 {
		margin += ticksPerHour // A day has 25 hours when the clocks go back.
	}
	ticks := expr.Ticks(expr.Exact(column))
	room := expr.OnTicks("-", expr.Next(ticks), ticks, expr.Int64(margin))
	isGap := expr.Compare(room, ">=", expr.Int64(step))
	wholeSteps := expr.OnTicks("-", room, expr.OnTicks("%", room, expr.Int64(step))) // Engines divide differently.

	request := l.totals(expr.Count(l.columns[0]), expr.Count(ticks), expr.CountIf(isGap),
		expr.Aggregate(dialect.OpSum, expr.If(isGap, wholeSteps)))
	request.Sequence = &measure.Sequence{By: []*expr.Expr{expr.Exact(column)}}
	lowered := single(request, func(values []expect.Value) (Measurement, error) { return l.gapMetrics(values, step) })
	lowered.Failing = l.inSequence(request.Sequence, isGap)
	return lowered, nil
}

func (l *lowering) gapMetrics(values []expect.Value, step int64) (m Measurement, err error) {
	n, err := measure.Counts(values[:4])
	if err != nil {
		return m, err
	}
	rows, notNull, readable, gaps := n[0], n[1], n[2], n[3]
	if column, unreadable := l.columns[0], notNull-readable; unreadable > 0 {
		return m, cause.Errorf(reason.UnreadableValues, cause.Details{"column": column.Text, "rows": unreadable},
			"%s has %d values that are not %s; correct them, or leave them out with where",
			expr.Describe(column), unreadable, l.stepsThrough())
	}
	if rows > 0 && notNull == 0 {
		m.Notes = append(m.Notes, cause.New(reason.AllSkipped, nil))
	}
	m.Metrics = Metrics{"rows": number(rows), "gaps": number(gaps), "missing": zero}
	if gaps > 0 {
		m.Metrics["missing"] = Quotient(values[4], number(step))
	}
	return m, nil
}

func (l *lowering) stepsThrough() phrase.Text {
	if column, _, _ := l.stepped(); column.Type.Kind.IsTime() {
		return phrase.Word("finite dates or times")
	}
	return phrase.Word("whole numbers (dates and times need a step such as 1d)")
}
