package eval

import (
	"fmt"
	"reflect"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
)

// Watch is what to record about each row during the scan, because an iterator cannot be read again.
// Of the rows that share a key, a query finds all but the first, which was not a duplicate when it was read.
type Watch struct {
	Queries []measure.RowQuery // up to the Limit of each, the rows that it finds are kept for Rows
	Scope   *expr.Expr
	// Each, if set, is called for every row, with whether it is in the Scope and which Queries found it.
	// It must not keep found. The scan ends if Each returns an error, or if a query cannot judge a row.
	Each func(row reflect.Value, inScope bool, found []int) error
}

type watched struct {
	*task
	limit   int
	rows    []measure.Row
	showErr error
}

// watch adds the tasks of the engine's Watch, and returns the function to call after each row.
func (sc *scan) watch() (after func() error, err error) {
	var w Watch
	if sc.Watch != nil {
		w, err = sc.Watch()
		if err != nil {
			return nil, err
		}
	}
	var found []int
	all := make([]*watched, len(w.Queries))
	for i, q := range w.Queries {
		all[i] = sc.watchQuery(q, w.Each != nil, func() { found = append(found, i) })
		if sc.kept == nil {
			sc.kept = map[string]*watched{}
		}
		if sc.kept[q.Rule] == nil {
			sc.kept[q.Rule] = all[i]
		}
	}
	if w.Each == nil {
		return func() error {
			found = found[:0]
			return nil
		}, nil
	}
	inScope := false
	scopeTask := sc.add(func() func() {
		c := sc.condition(w.Scope)
		return func() { inScope = c.get() == yes }
	})
	return func() error {
		for i, one := range all {
			if one.err != nil {
				return fmt.Errorf("the stream stopped at row %d, which rule %s cannot judge: %w",
					sc.number, w.Queries[i].Rule, one.err)
			}
		}
		if scopeTask.err != nil {
			return scopeTask.err
		}
		err := w.Each(sc.given, inScope, found)
		found = found[:0]
		if err != nil {
			return fmt.Errorf("handling row %d: %w", sc.number, err)
		}
		return nil
	}, nil
}

// watchQuery calls found for the rows of q: for all of them, or else until enough are kept.
func (sc *scan) watchQuery(q measure.RowQuery, all bool, found func()) *watched {
	w := &watched{limit: q.Limit}
	show, err := sc.formatter(q)
	w.showErr = err
	hasRoom := func() bool { return len(w.rows) < w.limit && w.showErr == nil }
	var idle *condition
	w.task = sc.add(func() func() {
		if passes := ruledOutBy(q.Where); passes != nil && q.Repeat == nil { // as most rows do
			idle = new(sc.condition(passes))
		}
		s := sc.selection(q, newKeySet(&allowance{scan: sc}).add)
		return func() {
			if (!all && !hasRoom()) || !s.holds() {
				return
			}
			found()
			if !hasRoom() {
				return
			}
			var row measure.Row
			row, w.showErr = show()
			if w.showErr == nil {
				w.rows = append(w.rows, row)
			}
		}
	})
	w.idle = idle
	return w
}
