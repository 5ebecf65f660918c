package eval

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// Rows streams the rows of a query. Of an iterator that Measure has read, it has only those that were kept.
func (e *Engine) Rows(ctx context.Context, q measure.RowQuery) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		consuming := false // a panic is then the consumer's own, and not the rows'
		err := func() (err error) {
			defer func() {
				if consuming {
					return
				}
				if cause := recover(); cause != nil {
					err = fmt.Errorf("reading the rows panicked: %v", cause)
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
		return fmt.Errorf("rows in memory cannot run SQL: %w", errors.ErrUnsupported)
	}
	repeated, err := e.repeatedKeys(ctx, q)
	if err != nil {
		return err
	}
	p := e.newPass(ctx)
	p.comparedAs = q.ComparedAs
	show, err := p.shower(q)
	if err != nil {
		return err
	}
	wanted, n := false, 0
	t := p.add(func() func() {
		if q.Scope.Table.AnyColumn != nil {
			lists.Map(q.Columns, p.slot) // so that a key which no row has is an error
		}
		s := p.selection(q, func(key []byte) bool { return repeated[string(key)] })
		return func() { wanted = s.holds() }
	})
	stopped := false
	err = p.run(func() error {
		if t.err != nil || !wanted {
			return t.err
		}
		row, err := show()
		if err != nil {
			return err
		}
		if n++; !yield(row) || n == q.Limit {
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

// selection is whether a query asks for the current row.
type selection struct {
	inScope, where condition
	repeats        func() bool // nil if the query is not for repeated keys
}

// selection compiles q. isRepeated is asked of each key that could repeat.
func (p *pass) selection(q measure.RowQuery, isRepeated func(key []byte) bool) *selection {
	s := &selection{inScope: p.condition(expr.And(q.Scope.Condition(), q.Filter)), where: p.condition(q.Where)}
	if q.Repeat != nil {
		valid, key := p.condition(q.Valid), p.countedKeyOf(q.Repeat)
		s.repeats = func() bool { return valid.get() == yes && isRepeated(key()) }
	}
	return s
}

func (s *selection) holds() bool {
	return s.inScope.get() == yes && ((s.repeats != nil && s.repeats()) || s.where.get() == yes)
}

// repeatedKeys finds, in a pass of its own, which keys several of the query's rows have.
func (e *Engine) repeatedKeys(ctx context.Context, q measure.RowQuery) (map[string]bool, error) {
	if q.Repeat == nil {
		return nil, nil
	}
	if e.Data.spent != nil {
		return nil, errors.New("finding every row of a repeated key takes two readings, and an iterator has one; give dq.Slice the rows")
	}
	p := e.newPass(ctx)
	keys := newKeySet(&allowance{pass: p})
	t := p.add(func() func() {
		s := p.selection(q, keys.add)
		return func() { s.holds() }
	})
	return keys.repeated, p.run(func() error { return t.err })
}

// shower gives what turns the current row into the query's columns.
func (p *pass) shower(q measure.RowQuery) (func() (measure.Row, error), error) {
	table := q.Scope.Table
	switch {
	case q.NoColumns:
		return func() (measure.Row, error) { return measure.Row{}, nil }, nil
	case len(q.Columns) > 0:
		columns, err := table.Select(q.Columns)
		return p.showColumns(columns), err
	case table.AnyColumn == nil:
		return p.showColumns(table.Columns), nil
	}
	return func() (measure.Row, error) { // each row has columns of its own
		columns, _ := table.Select(keysOf(p.row))
		return p.showColumns(columns)()
	}, nil
}

func (p *pass) showColumns(columns []*expr.Expr) func() (measure.Row, error) {
	names := expr.Names(columns)
	fields := lists.Map(names, func(name string) field {
		f, _ := p.Data.column(name) // the table has it
		return f
	})
	var v, spare value
	return func() (measure.Row, error) {
		row := measure.Row{Names: names, Values: make([]expect.Value, len(fields))}
		for i, f := range fields {
			if err := f.read(p.row, &v); err != nil && !errors.Is(err, errNoKey) {
				return row, fmt.Errorf("row %d, column %q: %w", p.number, names[i], err)
			}
			var err error
			if row.Values[i], err = p.cell(&v, columns[i], &spare); err != nil {
				return row, fmt.Errorf("row %d, column %q: %w", p.number, names[i], err)
			}
		}
		return row, nil
	}
}

// cell gives a value as it stands in a row.
func (p *pass) cell(v *value, column *expr.Expr, spare *value) (expect.Value, error) {
	wanted, compared := p.comparedAs[column.Text]
	switch {
	case compared && v.kind == other && !isBytes(v.raw.Type()):
		printed, err := printDistinctly(v.raw)
		return expect.ValueOf(printed), err
	case v.kind == text && (wanted.IsNumber() || (v.origin == numeral && wanted != dialect.Text && isNumeral(v.s))):
		if n := v.readAs(dialect.Decimal, p.Zone, spare); !n.isNaN() {
			v = n
		}
	}
	return v.output(column.Type, p.Zone), nil
}

func (w *watched) replay(yield func(measure.Row) bool) error {
	for _, row := range w.rows {
		if row.Values = slices.Clone(row.Values); !yield(row) { // the caller may mask them
			return nil
		}
	}
	return w.showErr
}
