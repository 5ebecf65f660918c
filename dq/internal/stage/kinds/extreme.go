package kinds

import (
	"slices"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// reading is one way to order a column's values, with the function that turns an aggregate of them into a metric.
type reading struct {
	values *expr.Expr
	metric func(numbers []expect.Value) (expect.Value, error)
}

// readings lists the ways in which the rule's column has an order. A column without a declared type has several.
func (l *lowering) readings() []reading {
	var readings []reading
	if column := l.columns[0]; expr.HasSeconds(column.Type) && !l.countsNanoseconds() {
		readings = append(readings, reading{expr.Seconds(expr.Exact(column)), durationResult})
	}
	if values, err := l.number(); err == nil {
		readings = append(readings, reading{values, numberResult})
	}
	if column := l.read(dialect.Instant); column.Type.Kind.IsTime() {
		readings = append(readings, reading{expr.Exact(column), l.timeResult})
	}
	return readings
}

// countsNanoseconds reports whether a Go time.Duration is measured as an integer. This keeps the history
// and the bounds valid for a rule whose bounds have no unit.
func (l *lowering) countsNanoseconds() bool {
	hasUnit := func(t expect.Term) bool { return slices.ContainsFunc(t.Bounds, isDuration) }
	return l.columns[0].Type.Kind == dialect.Integer && !slices.ContainsFunc(l.Terms(), hasUnit)
}

// extreme measures the least or greatest value, by the first reading that suits all of the column's values.
func extreme(op dialect.Op) func(*lowering) (*Lowered, error) {
	return func(l *lowering) (*Lowered, error) {
		readings := l.readings()
		if len(readings) == 0 {
			return nil, l.wrongType(l.columns[0], "a number, date, time or duration")
		}
		var aggregates []*expr.Expr
		for _, r := range readings {
			aggregates = append(aggregates, l.aggregate(op, r.values)...)
		}
		return valued(l.totals(aggregates...), func(numbers []expect.Value) (expect.Value, error) {
			for i, r := range readings {
				if own := numbers[i*resultSlot:]; own[nanSlot] == zero {
					return r.metric(own)
				}
			}
			return readings[0].metric(numbers)
		}), nil
	}
}

func numberResult(numbers []expect.Value) (expect.Value, error) { return result(numbers), nil }

func durationResult(numbers []expect.Value) (expect.Value, error) {
	return asDuration(result(numbers)), nil
}

// asDuration converts a finite number to a duration of that many seconds. It returns any other value unchanged.
func asDuration(v expect.Value) expect.Value {
	if seconds, ok := v.Decimal(); ok {
		v, _ = expect.TypeDuration.Parse(seconds.String())
	}
	return v
}

func (l *lowering) timeResult(numbers []expect.Value) (expect.Value, error) {
	v, column := result(numbers), l.columns[0]
	switch {
	case numbers[nanSlot] != zero:
		return v, cause.Errorf(reason.UnreadableValues, cause.Details{"column": column.Text, "rows": numbers[nanSlot]},
			"%s contains values that are not dates or times in ISO 8601; find them with date_format",
			expr.Describe(column))
	case v.Type() == expect.TypeText:
		return v, cause.Errorf(reason.UnreadableValues, cause.Details{"column": column.Text},
			"%s contains a time outside the years 1 to 9999; find it with date_format", expr.Describe(column))
	}
	return inZone(v, l.Suite.Zone()), nil
}

// inKnownYears tests whether a time is in the years 1 to 9999, or is an infinity, which has a meaning of its own.
func (l *lowering) inKnownYears(column *expr.Expr) (*expr.Expr, error) {
	// A database type with nanoseconds cannot reach those years, and a type that has NaN times ends at 9999.
	if t := column.Type; t.NaN || (t.Precision > 6 && !l.scope.Table.InMemory) {
		return nil, nil
	}
	from, err := expr.CompareTo(column, ">=", expect.Date(1, 1, 1), time.UTC)
	if err != nil {
		return nil, err
	}
	until, err := expr.CompareTo(column, "<=", expect.Date(9999, 12, 31), time.UTC)
	return expr.Or(expr.And(from, until), expr.Not(expr.IsFinite(expr.Exact(column)))), err
}
