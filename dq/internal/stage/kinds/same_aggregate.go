package kinds

import (
	"math/big"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/rules"
)

// aggregateOf returns the function that lowers each side of a same_aggregate, or nil for an unsupported kind.
func aggregateOf(kind rules.Kind) func(*lowering) (*Lowered, error) {
	return map[rules.Kind]func(*lowering) (*Lowered, error){
		rules.KindRowCount: rowCount, rules.KindCount: count, rules.KindDistinctCount: distinctCount,
		rules.KindSum: sum, rules.KindAvg: mean(valuesSlot),
		rules.KindMin: extreme(dialect.OpMin), rules.KindMax: extreme(dialect.OpMax),
	}[kind]
}

func sameAggregate(l *lowering) (*Lowered, error) {
	here, err := aggregateOf(l.Aggregate)(l)
	if err != nil {
		return nil, err
	}
	other := *l
	other.side, err = l.other(l.GroupBy)
	if err != nil {
		return nil, err
	}
	there, err := aggregateOf(l.Aggregate)(&other)
	if err != nil {
		return nil, err
	}
	return &Lowered{
		requests: []measure.Request{here.requests[0], there.requests[0]},
		metrics: func(numbers []measure.Group) (Measurement, error) {
			a, err := here.metrics(numbers[:1])
			if err != nil {
				return a, err
			}
			b, err := there.metrics(numbers[1:])
			if err != nil {
				return b, err
			}
			return difference(a.Metrics["value"], b.Metrics["value"], l.Suite.Zone())
		},
	}, nil
}

func difference(value, other expect.Value, zone *time.Location) (Measurement, error) {
	m := Measurement{Metrics: Metrics{"value": value, "other": other, "difference": {}, "difference_rate": {}}}
	a, valueIsTime := value.Time(zone)
	b, otherIsTime := other.Time(zone)
	switch {
	case value.IsNull() && other.IsNull():
		return m, nil
	case value.IsNull() || other.IsNull():
		m.Suspect = reason.OneSideEmpty
		return m, nil
	case valueIsTime != otherIsTime, isDuration(value) != isDuration(other):
		return m, cause.Errorf(reason.WrongType, nil,
			"the %s %s cannot be compared with the other table's %s %s",
			display.Type(value), value, display.Type(other), other)
	case valueIsTime:
		if a.After(b) {
			a, b = b, a
		}
		m.Metrics["difference"] = elapsed(a, b)
		return m, nil
	}
	inexact := value.Type() == expect.TypeFloat || other.Type() == expect.TypeFloat
	gap := measure.Compute(func(x ...*big.Rat) *big.Rat {
		if inexact && exact.Close(x[0], x[1], 9) {
			return new(big.Rat)
		}
		return x[0].Sub(x[0], x[1]).Abs(x[0])
	}, value, other)
	m.Metrics["difference"] = gap
	if isDuration(value) {
		m.Metrics["difference"] = asDuration(gap)
	}
	m.Metrics["difference_rate"] = measure.Compute(func(x ...*big.Rat) *big.Rat {
		if x[1].Sign() == 0 {
			return big.NewRat(int64(x[0].Sign()), 1)
		}
		return x[0].Quo(x[0], x[1].Abs(x[1]))
	}, gap, other)
	return m, nil
}
