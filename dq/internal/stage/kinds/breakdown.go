package kinds

import (
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Attribute is something by which a diagnosis divides the rows: a column, or its hour of the day.
type Attribute struct {
	Column string
	IsHour bool
	Offset time.Duration // from UTC, for the hour of an instant
}

// Name returns how a report shows the attribute.
func (a Attribute) Name() string { return a.Text().String() }

// Text is like Name, for any language.
func (a Attribute) Text() phrase.Text {
	if a.IsHour {
		return phrase.New("hour(%s)", a.Column)
	}
	return phrase.Plain(a.Column)
}

// hourOf returns the start of a time's hour, in microseconds since midnight.
func (a Attribute) hourOf(exact *expr.Expr) *expr.Expr {
	const day = 24 * time.Hour
	shift := a.Offset.Microseconds() + 800_000*day.Microseconds() // These days make every year's ticks positive.
	clock := expr.OnTicks("%", expr.OnTicks("-", expr.Ticks(exact), expr.Int64(-shift)), expr.Int64(day.Microseconds()))
	return expr.OnTicks("-", clock, expr.OnTicks("%", clock, expr.Int64(time.Hour.Microseconds())))
}

// Shown returns the value in a group's key as a report shows it.
func (a Attribute) Shown(v expect.Value) expect.Value {
	if ticks, ok := v.Int64(); ok && a.IsHour {
		return expect.ValueOf(ticks / time.Hour.Microseconds())
	}
	return v
}

// Is returns the condition that the attribute has a value from a group's key.
func (a Attribute) Is(table *expr.Table, v expect.Value, zone *time.Location) (*expr.Expr, error) {
	column, err := table.Column(a.Column)
	ticks, _ := v.Int64()
	switch {
	case err != nil:
		return nil, err
	case v.IsNull():
		return expr.IsNull(column), nil
	case a.IsHour:
		return expr.Compare(a.hourOf(expr.Exact(column)), "=", expr.Int64(ticks)), nil
	}
	return expr.In(column, []expect.Value{v}, zone)
}

// Amount says what a diagnosis can add up for a rule.
type Amount int

// The amounts.
const (
	NoAmount  Amount = iota
	Offenders        // each group can count its own failing rows
	Listed           // a row fails because of others, so the failing rows must be counted apart
	Summed           // a count or a sum
	Averaged         // a mean
	NullShare        // the share of NULLs
)

// Amount returns what a diagnosis can add up for the rule.
func (r *Rule) Amount() Amount {
	switch kind := r.Kind; {
	case r.Info.Family == Row || kind == rules.KindSameRows:
		return Offenders
	case r.Info.Family == Uniqueness || r.Info.Family == Sequence:
		return Listed
	case kind == rules.KindRowCount || kind == rules.KindCount || kind == rules.KindSum:
		return Summed
	case kind == rules.KindAvg || kind == rules.KindAvgAllRows:
		return Averaged
	case r.ComparesPeriods() && slices.Equal(r.Of, []rules.Aspect{rules.AspectNulls}):
		return NullShare
	}
	return NoAmount
}

// Breakdown returns a rule that measures all of r's rows by some attributes. Its metrics are rows, amount and size,
// which is the number of rows or values that the amount comes from. If the Amount is Listed, the amount is NULL.
func (r *Rule) Breakdown(by []Attribute) *Rule {
	copied, info := *r, *r.Info
	copied.Info = &info
	copied.by = by
	copied.GroupBy = lists.Map(by, func(a Attribute) string { return a.Column })
	copied.Sample, copied.PoolBelow = expect.Value{}, expect.Value{}
	copied.SharesScan = false
	info.Metrics = counters("amount", "size", "rows")
	info.lower = func(l *lowering) (*Lowered, error) {
		own := r.Info.lower
		if r.Amount() == Listed {
			own = rowCount
		}
		l.Rule = new(*l.Rule)
		l.Info = r.Info
		lowered, err := own(l)
		if err == nil {
			lowered.metrics = r.amounts(lowered.metrics)
		}
		return lowered, err
	}
	return &copied
}

// amounts changes the function that computes a rule's own metrics.
func (r *Rule) amounts(own metricsFunc) metricsFunc {
	return func(numbers []measure.Group) (Measurement, error) {
		m, err := own(numbers)
		if err != nil {
			return m, err
		}
		counts, rows := numbers[0].Values, m.Metrics["rows"]
		amount, size := m.Metrics["failed"], rows
		switch r.Amount() {
		case Offenders:
			if r.CapsPasses() {
				amount = m.Metrics["passed"]
			}
			if r.Kind == rules.KindSameRows {
				n, _ := measure.Counts([]expect.Value{m.Metrics["failed"], m.Metrics["passed"]})
				rows = number(n[0] + n[1])
				size = rows
			}
		case Summed:
			amount = m.Metrics["value"]
		case Averaged:
			amount = result(counts)
			if r.Kind == rules.KindAvg {
				size = counts[valuesSlot]
			}
		case NullShare:
			amount = number(*m.Distributions.Own.Nulls)
		}
		return Measurement{Metrics: Metrics{"rows": rows, "amount": amount, "size": size}}, nil
	}
}

// Rows returns a query for all the rows that the rule judges.
func (l *Lowered) Rows() measure.RowQuery {
	rows := measure.RowQuery{Scope: l.side.scope, Filter: l.side.filter, Rule: l.rule.Name}
	rows.Scope.Sample = nil
	return rows
}

// Tested lists the columns whose values the rule tests.
func (l *Lowered) Tested() []*expr.Expr { return lists.Distinct(l.side.used) }

// OtherTable returns nil unless the rule reads two.
func (l *Lowered) OtherTable() *expr.Table {
	if l.there == nil {
		return nil
	}
	return l.there.scope.Table
}
