package database

import (
	"cmp"
	"context"
	"database/sql"
	"iter"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
)

// Rows streams the rows of a query. It keeps a connection in use until the loop ends.
func (e *Engine) Rows(ctx context.Context, q measure.RowQuery) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		started, stopped := false, false
		var converted plan.Statement // set if a user's query must be sent again, because the driver would guess
		rules := plan.Batch{{Rules: []string{q.Rule}}}.Rules()
		stream := func(st plan.Statement) error {
			return e.query(ctx, st, rules, true, func(rows *sql.Rows) (err error) {
				if q.SQL != "" && converted.SQL == "" {
					if st.Names, st.Types, err = e.customColumns(rows); err != nil {
						return err
					}
					if e.driverGuesses(st.Types) {
						converted, err = e.Planner.Converted(st.SQL, st.Names, st.Types)
						return cmp.Or(err, ErrEnough)
					}
				}
				return e.readRows(rows, st, q, func(row measure.Row) bool {
					started = true
					stopped = !yield(row, nil)
					return !stopped
				})
			})
		}
		write := func(p plan.Planner) (plan.Statement, error) { return p.WriteRows(q) }
		st, err := write(e.Planner)
		if err == nil {
			err = stream(st)
		}
		if err == nil && converted.SQL != "" {
			err = stream(converted)
		}
		if err != nil && !started {
			if inGo, ok := e.retryInGo(st, err, write); ok {
				err = stream(inGo)
			}
		}
		if err != nil && !stopped {
			yield(measure.Row{}, err)
		}
	}
}

// RowsSQL returns a query that people can run to find the same rows.
func (e *Engine) RowsSQL(q measure.RowQuery) (string, error) { return e.Planner.RowsSQL(q) }

func (e *Engine) readRows(
	rows *sql.Rows, st plan.Statement, q measure.RowQuery, yield func(measure.Row) bool,
) (err error) {
	var slots []int
	if q.SQL != "" {
		if slots, st.Names, err = chosen(st, q.Columns); err != nil {
			return err
		}
	}
	n := 0
	return e.scanValues(rows, st, func(values []expect.Value) error {
		if wanted, err := e.wanted(st, values); !wanted {
			return err
		}
		if slots != nil {
			values = pick(values, slots)
		}
		n++
		if !yield(measure.Row{Names: st.Names, Values: values[:len(st.Names)]}) || (st.Match != nil && n == q.Limit) {
			return ErrEnough
		}
		return nil
	})
}

// wanted reports whether a row belongs in the result. If the pattern is matched in Go, it does that match.
func (e *Engine) wanted(st plan.Statement, values []expect.Value) (bool, error) {
	if st.Match == nil {
		return true, nil
	}
	extra := values[len(st.Names):]
	matched, err := e.matches(st, extra[0])
	flag := extra[2]
	if matched {
		flag = extra[1]
	}
	return err == nil && flag == expect.ValueOf(1), err
}

// chosen finds the wanted columns among those of a user's query. The query may lack some of them.
func chosen(st plan.Statement, wanted []string) (slots []int, names []string, err error) {
	if len(wanted) == 0 {
		return nil, st.Names, nil
	}
	table := expr.Table{Relation: expr.Relation{Name: expr.RuleQuery}}
	places := map[string]int{}
	for i, name := range st.Names {
		table.Columns = append(table.Columns, expr.Column(name, st.Types[i]))
		places[name] = i
	}
	for _, name := range wanted {
		var column *expr.Expr
		if column, err = table.Column(name); err == nil {
			slots = append(slots, places[column.Text])
			names = append(names, column.Text)
		}
	}
	if slots == nil {
		return nil, nil, err
	}
	return slots, names, nil
}
