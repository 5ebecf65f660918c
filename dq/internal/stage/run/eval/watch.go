package eval

import (
	"fmt"
	"reflect"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
)

// Watch is what must be learnt of each row as it passes, because it will not come again.
// Of the rows that share a key, a query finds all but the first, which has gone by then.
type Watch struct {
	Queries []measure.RowQuery // up to the Limit of each, the rows that it finds are kept for Rows
	Scope   *expr.Expr
	// Each, if set, is told of every row: whether it is in the Scope, and which Queries found it.
	// It must not keep found. Its error ends the pass, as does a row that a query cannot judge.
	Each func(row reflect.Value, inScope bool, found []int) error
}

type watched struct {
	*task
	limit   int
	rows    []measure.Row
	showErr error
}

// watch adds the tasks of the engine's Watch, and gives what to do after each row.
func (p *pass) watch() (after func() error, err error) {
	var w Watch
	if p.Watch != nil {
		if w, err = p.Watch(); err != nil {
			return nil, err
		}
	}
	var found []int
	all := make([]*watched, len(w.Queries))
	for i, q := range w.Queries {
		all[i] = p.watchQuery(q, w.Each != nil, func() { found = append(found, i) })
		if p.kept == nil {
			p.kept = map[string]*watched{}
		}
		if p.kept[q.Rule] == nil {
			p.kept[q.Rule] = all[i]
		}
	}
	if w.Each == nil {
		return func() error { found = found[:0]; return nil }, nil
	}
	inScope := false
	scope := p.add(func() func() {
		c := p.condition(w.Scope)
		return func() { inScope = c.get() == yes }
	})
	return func() error {
		for i, one := range all {
			if one.err != nil {
				return fmt.Errorf("the stream stopped at row %d, which rule %s cannot judge: %w", p.number, w.Queries[i].Rule, one.err)
			}
		}
		if scope.err != nil {
			return scope.err
		}
		err := w.Each(p.given, inScope, found)
		if found = found[:0]; err != nil {
			return fmt.Errorf("passing on row %d: %w", p.number, err)
		}
		return nil
	}, nil
}

// watchQuery calls found for the rows of q: for all of them, or else until enough are kept.
func (p *pass) watchQuery(q measure.RowQuery, all bool, found func()) *watched {
	w := &watched{limit: q.Limit}
	show, err := p.shower(q)
	w.showErr = err
	hasRoom := func() bool { return len(w.rows) < w.limit && w.showErr == nil }
	var idle *condition
	w.task = p.add(func() func() {
		if passes := ruledOutBy(q.Where); passes != nil && q.Repeat == nil { // as most rows do
			idle = new(p.condition(passes))
		}
		s := p.selection(q, newKeySet(&allowance{pass: p}).add)
		return func() {
			if (!all && !hasRoom()) || !s.holds() {
				return
			}
			if found(); hasRoom() {
				var row measure.Row
				if row, w.showErr = show(); w.showErr == nil {
					w.rows = append(w.rows, row)
				}
			}
		}
	})
	w.idle = idle
	return w
}
