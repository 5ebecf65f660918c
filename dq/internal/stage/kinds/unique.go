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
	if l.Monitor == OfRepeats { // Rows that read_as cannot read would all fail, and that would hide real repeats.
		l.columns = lists.Map(l.columns, (*expr.Expr).AsStored)
		l.used = l.columns
	}
	return l.repeats(expr.Or(lists.Map(l.columns, expr.IsNotNull)...), l.Nulls), nil
}

func primaryKey(l *lowering) (*Lowered, error) {
	return l.repeats(expr.And(lists.Map(l.columns, expr.IsNotNull)...), rules.NullsFail), nil
}

// keyCounts are the numbers from which the metrics of a key follow.
type keyCounts struct {
	rows, judged int64
	distinct     int64
	once         int64 // the keys that only one row has
	own          int64 // the keys that no row outside the scope has
}

// keysOf reads the answer to a request for frequencies.
func keysOf(answer measure.Group) (keyCounts, error) {
	n, err := measure.Counts(answer.Values)
	if err != nil {
		return keyCounts{}, err
	}
	c := keyCounts{rows: n[0], judged: n[1], distinct: n[2], once: n[3], own: n[2]}
	if len(n) > 4 {
		c.own = n[4]
	}
	return c, nil
}

func (c keyCounts) measurement(nulls rules.Nulls) Measurement {
	surplus := c.judged - c.own
	if nulls == rules.NullsFail {
		surplus = c.rows - c.own
	}
	duplicated := c.distinct - c.once
	m := tally(c.rows, c.judged, c.once, nulls)
	maps.Copy(m.Metrics, Metrics{
		"distinct": number(c.distinct), "distinct_rate": share(c.distinct, c.rows),
		"duplicated": number(duplicated), "duplicated_rate": share(duplicated, c.rows),
		"surplus": number(surplus), "surplus_rate": share(surplus, c.rows),
		"unique_share": share(c.once, c.distinct), "duplicated_share": share(duplicated, c.distinct),
	})
	return m
}

// keyPlan is a way to count a rule's keys.
type keyPlan struct {
	requests []measure.Request
	combine  func(answers []measure.Group) (keyCounts, error)
	failing  measure.RowQuery
}

func onlyAnswer(answers []measure.Group) (keyCounts, error) { return keysOf(answers[0]) }

// repeatsApart changes a plan to count the rows in the shared scan, so that its own statement can drop each key that
// occurs once.
func (l *lowering) repeatsApart(p keyPlan) keyPlan {
	repeats := p.requests[0]
	repeats.Shape = measure.Repeats
	repeats.Filter = expr.And(l.filter, repeats.Valid)
	p.requests = []measure.Request{l.totals(expr.CountIf(repeats.Valid)), repeats}
	p.combine = func(answers []measure.Group) (keyCounts, error) {
		n, err := measure.Counts(slices.Concat(answers[0].Values, answers[1].Values))
		if err != nil {
			return keyCounts{}, err
		}
		rows, judged, repeatedRows, repeatedKeys := n[0], n[1], n[2], n[3]
		added := max(repeatedRows-judged, 0) // Rows may have arrived between the two statements.
		once := judged + added - repeatedRows
		distinct := once + repeatedKeys
		return keyCounts{rows: rows + added, judged: judged + added, distinct: distinct, once: once, own: distinct}, nil
	}
	return p
}

func (l *lowering) repeats(valid *expr.Expr, nulls rules.Nulls) *Lowered {
	unreadable := l.unreadable()
	valid = expr.And(valid, expr.Not(unreadable))
	plan := keyPlan{
		requests: []measure.Request{l.frequencies(valid)}, combine: onlyAnswer,
		failing: measure.RowQuery{
			Scope: l.scope, Filter: l.filter, Where: unreadable, Valid: valid,
			Repeat:  append(lists.Map(l.columns, expr.Exact), l.groups...),
			Subject: l.columns, Unreadable: unreadable,
		},
	}
	if nulls == rules.NullsFail {
		plan.failing.Where = expr.Not(valid)
	}
	if l.Against == rules.ScopeTable {
		plan = l.againstTable(plan)
	} else if l.SharesScan && l.scope.Table.Features.CountsRepeatsApart {
		plan = l.repeatsApart(plan)
	}
	lowered := &Lowered{requests: plan.requests, metrics: plan.metrics(nulls)}
	if !l.CapsPasses() { // Otherwise the repeated rows are not the failing rows.
		lowered.Failing = &plan.failing
	}
	return lowered
}

func (p keyPlan) metrics(nulls rules.Nulls) metricsFunc {
	return func(numbers []measure.Group) (m Measurement, err error) {
		c, err := p.combine(numbers[:len(p.requests)])
		if err != nil {
			return m, err
		}
		for _, ofGuard := range numbers[len(p.requests):] { // A row that cannot be read is judged, and fails.
			n, err := measure.Counts(ofGuard.Values)
			if err != nil {
				return m, err
			}
			c.judged += n[unreadableSlot]
		}
		return c.measurement(nulls), nil
	}
}
