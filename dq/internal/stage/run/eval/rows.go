package eval

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Rows streams the rows of a query. If Measure has already read an iterator, only the kept rows are available.
func (e *Engine) Rows(ctx context.Context, q measure.RowQuery) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		consuming := false // while true, a panic comes from the consumer and is not recovered
		err := func() (err error) {
			defer func() {
				if consuming {
					return
				}
				if cause := recover(); cause != nil {
					err = phrase.Errorf("reading the rows panicked: %v", cause)
				}
			}()
			return e.rows(ctx, q, func(row measure.Row) bool {
				consuming = true
				more := yield(row, nil)
				consuming = !more
				return more
			})
		}()
		if err != nil {
			yield(measure.Row{}, err)
		}
	}
}

func (e *Engine) rows(ctx context.Context, q measure.RowQuery, yield func(measure.Row) bool) error {
	if w := e.kept[q.Rule]; w != nil && q.Limit > 0 && q.Limit == w.limit {
		return w.replay(yield)
	}
	if q.SQL != "" {
		return phrase.Errorf("rows in memory cannot run SQL: %w", errors.ErrUnsupported)
	}
	repeated, err := e.repeatedKeys(ctx, q)
	if err != nil {
		return err
	}
	selected, err := e.sequenceRows(ctx, q)
	if err != nil {
		return err
	}
	sc := e.newScan(ctx)
	sc.comparedAs = q.ComparedAs
	show, err := sc.formatter(q)
	if err != nil {
		return err
	}
	wanted := false
	t := sc.add(func() func() {
		if q.Scope.Table.AnyColumn != nil {
			columns, _ := q.Scope.Table.Select(q.Columns) // The formatter has found them.
			lists.Map(columns, sc.scalar)                 // so that a key which no row has is an error
		}
		if q.Sequence != nil {
			return func() { wanted = selected[sc.number] }
		}
		s := sc.selection(q, repeated.isRepeated)
		return func() { wanted = s.holds() }
	})
	n := 0
	stopped := false
	err = sc.run(func() error {
		if t.err != nil || !wanted {
			return t.err
		}
		row, err := show()
		if err != nil {
			return err
		}
		n++
		if !yield(row) || n == q.Limit {
			stopped = true
			return errEnough
		}
		return nil
	})
	if err != nil || stopped {
		return err
	}
	return t.err
}

// selection tests whether a query selects the current row.
type selection struct {
	inScope, where condition
	judged         *condition  // nil if every row in scope is judged
	repeats        func() bool // nil if the query is not for repeated keys
}

// selection compiles q. isRepeated is called for each key that could repeat.
func (sc *scan) selection(q measure.RowQuery, isRepeated func(key []byte) bool) *selection {
	s := &selection{inScope: sc.condition(expr.And(q.Scope.Condition(), q.Filter)), where: sc.condition(q.Where)}
	if q.Repeat != nil {
		valid, key := sc.condition(q.Valid), sc.countedKeyOf(q.Repeat)
		s.repeats = func() bool { return valid.get() == yes && isRepeated(key()) }
	}
	if q.Judged != nil {
		s.judged = new(sc.condition(q.Judged))
	}
	return s
}

// holds looks for a repeat first, because a row takes its key even if it is not judged.
func (s *selection) holds() bool {
	isFound := s.inScope.get() == yes && ((s.repeats != nil && s.repeats()) || s.where.get() == yes)
	return isFound && (s.judged == nil || s.judged.get() == yes)
}

// repeatedKeys runs a separate scan to find the keys that occur in more than one of the query's rows.
func (e *Engine) repeatedKeys(ctx context.Context, q measure.RowQuery) (*keySet, error) {
	if q.Repeat == nil {
		return newKeySet(nil), nil
	}
	if e.Data.consumed != nil {
		return nil, phrase.Errorf("finding every row of a repeated key takes two scans, " +
			"but an iterator can be read only once; use dq.Slice")
	}
	sc := e.newScan(ctx)
	keys := newKeySet(&allowance{scan: sc})
	t := sc.add(func() func() {
		s := sc.selection(q, keys.add)
		return func() { s.holds() }
	})
	return keys, sc.run(func() error { return t.err })
}

// formatter returns a function that converts the current row to the query's columns.
func (sc *scan) formatter(q measure.RowQuery) (func() (measure.Row, error), error) {
	show, err := sc.columnFormatter(q)
	if err != nil || !q.Numbered || !sc.data.IsFile() {
		return show, err
	}
	return func() (measure.Row, error) {
		row, err := show()
		return sc.withLine(row), err
	}, nil
}

func (sc *scan) columnFormatter(q measure.RowQuery) (func() (measure.Row, error), error) {
	table := q.Scope.Table
	switch {
	case q.NoColumns:
		return func() (measure.Row, error) { return measure.Row{}, nil }, nil
	case len(q.Columns) > 0:
		columns, err := table.Select(q.Columns)
		return sc.showColumns(columns), err
	case table.AnyColumn == nil:
		return sc.showColumns(table.Columns), nil
	}
	return func() (measure.Row, error) { // each row has columns of its own
		if sc.data.IsFile() || sc.problem != nil {
			return measure.Row{}, nil
		}
		columns := lists.Map(keysOf(sc.row), func(key string) *expr.Expr { return expr.Column(key, *table.AnyColumn) })
		return sc.showColumns(columns)()
	}, nil
}

func (sc *scan) showColumns(columns []*expr.Expr) func() (measure.Row, error) {
	names := expr.Names(columns)
	readers := lists.Map(columns, sc.shownValue)
	var spare value
	return func() (measure.Row, error) {
		row := measure.Row{Names: names, Values: make([]expect.Value, len(readers))}
		for i := 0; i < len(readers) && sc.problem == nil; i++ {
			v, err := readers[i]()
			if err == nil {
				row.Values[i], err = sc.cell(v, columns[i], &spare)
			}
			if err != nil {
				return row, phrase.Errorf("row %d, column %q: %w", sc.number, names[i], err)
			}
		}
		return row, nil
	}
}

// shownValue returns a function that reads a column only when it is called. An unreadable value is shown as it is
// stored.
func (sc *scan) shownValue(column *expr.Expr) func() (*value, error) {
	if column.Origin != nil {
		var x, stored scalar
		t := sc.add(func() func() {
			x, stored = sc.scalar(column), sc.scalar(cmp.Or(column.Origin.Stored, column))
			return func() {}
		})
		return func() (*value, error) {
			if t.err != nil || x.get().kind != null {
				return x.get(), t.err
			}
			return stored.get(), nil
		}
	}
	if sc.data.IsFile() {
		sc.shown = append(sc.shown, column.Text)
	}
	f, err := sc.data.column(column.Text)
	v := new(value)
	return func() (*value, error) {
		if err != nil {
			return nil, err
		}
		if err := f.read(sc.row, v); err != nil && !errors.Is(err, errNoKey) {
			return nil, err
		}
		return v, nil
	}
}

// cell converts v to the value that a returned row contains.
func (sc *scan) cell(v *value, column *expr.Expr, spare *value) (expect.Value, error) {
	wanted, compared := sc.comparedAs[column.Text]
	switch {
	case compared && v.kind == other && !isBytes(v.raw.Type()):
		printed, err := printDistinctly(v.raw)
		return expect.ValueOf(printed), err
	case v.kind == text && (wanted.IsNumber() || (v.origin == numeral && wanted != dialect.Text && isNumeral(v.s))):
		if n := v.readAs(dialect.Decimal, sc.Zone, spare); !n.isNaN() {
			v = n
		}
	}
	return v.output(column.Type, sc.Zone), nil
}

func (w *watched) replay(yield func(measure.Row) bool) error {
	for _, row := range w.rows {
		row.Values = slices.Clone(row.Values) // the caller may mask them
		if !yield(row) {
			return nil
		}
	}
	return w.showErr
}
