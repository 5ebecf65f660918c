package eval

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// Watch is what to record about each row during the scan, because an iterator cannot be read again.
// Of the rows that share a key, a query finds all but the first, which was not a duplicate when it was read.
type Watch struct {
	Queries []measure.RowQuery // up to the Limit of each, the rows that it finds are kept for Rows
	Scope   *expr.Expr
	Paths   []*expr.Expr // each is Unseen until a row has it
	// Each, if set, is called for every row, and must not keep the verdict. The scan ends if Each returns an error,
	// or if a query cannot judge a row.
	Each func(row reflect.Value, v *Verdict) error
	// Rejects, if set, reports whether a row is turned away. Its keys then do not count as taken.
	Rejects func(*Verdict) bool
}

// Verdict is what the queries of a Watch found in one row.
type Verdict struct {
	InScope bool
	Problem error // why the row is malformed, if it is
	Faults  []Fault
}

// Fault is a query that found a row.
type Fault struct {
	Query  int
	Reason reason.Code
	Row    measure.Row // of the query's Subject
}

// watcher is a compiled Watch.
type watcher struct {
	Watch
	scan    *scan
	queries []*watched
	scope   *task
	verdict Verdict
}

type watched struct {
	*task
	limit   int
	rows    []measure.Row
	showErr error

	keys    *keySet
	pending []byte // the current row's key, until it is known whether the row is turned away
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
	compiled := sc.newWatcher(w, w.Each != nil)
	for i, q := range slices.Backward(w.Queries) {
		if sc.kept == nil {
			sc.kept = map[string]*watched{}
		}
		sc.kept[q.Rule] = compiled.queries[i]
	}
	if w.Each == nil {
		return func() error { return nil }, nil
	}
	return compiled.deliver, nil
}

// newWatcher compiles a Watch. Unless judgesAll is set, each query stops once it has kept enough rows.
func (sc *scan) newWatcher(w Watch, judgesAll bool) *watcher {
	compiled := &watcher{Watch: w, scan: sc}
	for i := range w.Queries {
		compiled.queries = append(compiled.queries, compiled.watchQuery(i, judgesAll))
	}
	if !judgesAll {
		return compiled
	}
	compiled.scope = sc.add(func() func() {
		c := sc.condition(w.Scope)
		return func() { compiled.verdict.InScope = c.get() == yes }
	})
	sc.trackUnseen(w.Paths)
	return compiled
}

func (w *watcher) deliver() error {
	if err := w.finishRow(); err != nil {
		return phrase.Errorf("the stream stopped at row %d: %w", w.scan.number, err)
	}
	err := w.Each(w.scan.given, &w.verdict)
	w.verdict.Faults = w.verdict.Faults[:0]
	if err != nil {
		return phrase.Errorf("handling row %d: %w", w.scan.number, err)
	}
	return nil
}

// err returns why a row could not be judged, if that is so.
func (w *watcher) err() error {
	if !w.scan.hasStopped {
		return nil
	}
	for i, q := range w.queries {
		if q.err != nil {
			return phrase.Errorf("rule %s cannot judge the row: %w", w.Queries[i].Rule, q.err)
		}
	}
	return w.scope.err
}

// finishRow completes the verdict on the current row.
func (w *watcher) finishRow() error {
	w.verdict.Problem = w.scan.problem
	if w.Rejects == nil {
		return w.err()
	}
	isRejected := w.Rejects(&w.verdict)
	for _, q := range w.queries {
		if len(q.pending) > 0 && !isRejected {
			q.keys.add(q.pending)
			w.scan.settle(q.task)
		}
		q.pending = q.pending[:0]
	}
	return w.err()
}

// isTaken reports whether an earlier row has the current row's key.
func (w *watcher) isTaken(q *watched, key []byte) bool {
	if w.Rejects == nil {
		return q.keys.add(key)
	}
	q.pending = append(q.pending[:0], key...)
	return q.keys.has(key)
}

func (w *watcher) watchQuery(i int, judgesAll bool) *watched {
	sc, q := w.scan, w.Queries[i]
	one := &watched{limit: q.Limit, keys: newKeySet(&allowance{scan: sc})}
	var show, showSubject func() (measure.Row, error)
	if q.Limit > 0 {
		show, one.showErr = sc.formatter(q)
	}
	if judgesAll {
		showSubject = sc.showColumns(q.Subject)
	}
	hasRoom := func() bool { return len(one.rows) < one.limit && one.showErr == nil }
	var idle *condition
	var twin *task
	one.task = sc.add(func() func() {
		if passes := ruledOutBy(q.Where); passes != nil && q.Repeat == nil { // as most rows do
			idle = new(sc.condition(passes))
			twin = sc.counters[expr.Key(passes)]
		}
		s := sc.selection(q, func(key []byte) bool { return w.isTaken(one, key) })
		why := sc.reasonOf(q, s)
		return func() {
			if (!judgesAll && !hasRoom()) || !s.holds() {
				return
			}
			if judgesAll { // The values come first, while the item that failed is still the current one.
				subject, err := showSubject()
				sc.fail(err)
				w.verdict.Faults = append(w.verdict.Faults, Fault{i, why(), subject})
			}
			if hasRoom() {
				one.keep(show())
			}
		}
	})
	one.idle, one.twin = idle, twin
	return one
}

func (w *watched) keep(row measure.Row, err error) {
	w.showErr = err
	if err == nil {
		w.rows = append(w.rows, row)
	}
}

// reasonOf returns a function that says why a query has found the current row.
func (sc *scan) reasonOf(q measure.RowQuery, s *selection) func() reason.Code {
	isUnreadable := sc.condition(cmp.Or(q.Unreadable, expr.Truth(false)))
	return func() reason.Code {
		switch {
		case sc.problem != nil:
			return reason.MalformedRows
		case isUnreadable.get() == yes:
			return reason.UnreadableValues
		case s.repeats != nil && s.where.get() != yes:
			return reason.RepeatedKey
		}
		return reason.NotMet
	}
}
