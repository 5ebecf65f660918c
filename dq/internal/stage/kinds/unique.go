package kinds

import (
	"maps"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

// frequencies counts the keys that the columns make, among the valid rows.
func (s *side) frequencies(valid *expr.Expr) measure.Request {
	r := s.request(measure.Frequencies)
	r.Keys = lists.Map(s.columns, expr.Exact)
	r.Valid = valid
	return r
}

func unique(l *lowering) (*Lowered, error) {
	return l.repeats(expr.Or(lists.Map(l.columns, expr.IsNotNull)...), l.Nulls), nil
}

func primaryKey(l *lowering) (*Lowered, error) {
	return l.repeats(expr.And(lists.Map(l.columns, expr.IsNotNull)...), rules.NullsFail), nil
}

func (l *lowering) repeats(valid *expr.Expr, nulls rules.Nulls) *Lowered {
	unreadable := l.unreadable()
	valid = expr.And(valid, expr.Not(unreadable))
	lowered := &Lowered{requests: []measure.Request{l.frequencies(valid)}}
	lowered.metrics = func(numbers []measure.Group) (Measurement, error) {
		ofGuard := zero
		if len(numbers) > 1 {
			ofGuard = numbers[1].Values[unreadableSlot]
		}
		n, err := measure.Counts(append(slices.Clip(numbers[0].Values), ofGuard))
		if err != nil {
			return Measurement{}, err
		}
		rows, judged, distinct, once := n[0], n[1]+n[4], n[2], n[3]
		surplus := judged - distinct
		if nulls == rules.NullsFail {
			surplus = rows - distinct
		}
		m := tally(rows, judged, once, nulls)
		maps.Copy(m.Metrics, Metrics{
			"distinct": number(distinct), "distinct_rate": share(distinct, rows),
			"duplicated": number(distinct - once), "duplicated_rate": share(distinct-once, rows),
			"surplus": number(surplus), "surplus_rate": share(surplus, rows),
			"unique_share": share(once, distinct), "duplicated_share": share(distinct-once, distinct),
		})
		return m, nil
	}
	if l.CapsPasses() { // The repeated rows are then not the failing rows.
		return lowered
	}
	lowered.Failing = &measure.RowQuery{
		Scope: l.scope, Filter: l.filter, Where: unreadable, Valid: valid,
		Repeat:  append(lists.Map(l.columns, expr.Exact), l.groups...),
		Subject: l.columns, Unreadable: unreadable,
	}
	if nulls == rules.NullsFail {
		lowered.Failing.Where = expr.Not(valid)
	}
	return lowered
}
