package dq

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
)

// Row is a row that fails a rule.
type Row struct {
	Columns []string // shared between rows, so not to be changed
	Values  []expect.Value
}

// Value gives the value of a column, or NULL if the row has none of that name.
func (r Row) Value(column string) expect.Value {
	if i := slices.Index(r.Columns, column); i >= 0 {
		return r.Values[i]
	}
	return expect.Value{}
}

// String gives each column with its value.
func (r Row) String() string {
	parts := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		if parts[i] = column + "=" + r.Values[i].String(); r.Values[i].Type() == expect.TypeText {
			parts[i] = fmt.Sprintf("%s=%q", column, r.Values[i])
		}
	}
	return strings.Join(parts, " ")
}

// RowOptions say which failing rows leave the database, and what of them.
type RowOptions struct {
	Limit   int      // how many of each rule's go into the report; none by default, since rows can be personal data
	Columns []string // all if empty
	Mask    []string // the columns whose values are replaced by ***, but for NULL
}

// WithFailingRows puts some failing rows of each rule that did not pass into the report. Its columns and
// masks also apply to [Runner.FailingRows] and to row sinks.
func WithFailingRows(o RowOptions) Option {
	o.Columns, o.Mask = slices.Clone(o.Columns), slices.Clone(o.Mask)
	return option(func(s *settings) { s.rows = o })
}

// RowSink keeps the failing rows of runs. Package quarantine has the usual ones.
type RowSink interface {
	// Collect reads what it wants while the source, which may be a transaction, is still there to read.
	// The function that it returns is called once the load has ended and the run is recorded.
	Collect(ctx context.Context, f JudgedRun) (store func(context.Context) error, err error)
}

// JudgedRun is a run that has been judged, with the way to its failing rows.
type JudgedRun struct {
	Report *Report
	// Columns are those of the suite's table or query, whichever of them the rows show.
	// There are none if it could not be read.
	Columns []string
	// Rows streams all failing rows of a rule, and none if it has no rows to show.
	Rows func(ctx context.Context, rule string) iter.Seq2[Row, error]
}

// WithRowSink adds a keeper of failing rows. Its failures are listed among the report's problems.
func WithRowSink(sink RowSink) Option {
	return option(func(s *settings) {
		if sink != nil {
			s.sinks = append(s.sinks, sink)
		}
	})
}

// FailingRows streams every row that fails one rule of a suite, by the test that counts them.
// It holds a connection until the loop ends, and stops at the first error.
func (r *Runner) FailingRows(ctx context.Context, suite Suite, rule string, options ...Option) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		x, c, err := r.lowerOne(ctx, suite, rule, options)
		if err != nil {
			yield(Row{}, err)
			return
		}
		x.failingRows(ctx, c, 0)(yield)
	}
}

// FailingRowsSQL gives a query for the rows that [Runner.FailingRows] streams, without masks.
func (r *Runner) FailingRowsSQL(ctx context.Context, suite Suite, rule string, options ...Option) (string, error) {
	x, c, err := r.lowerOne(ctx, suite, rule, options)
	if err != nil {
		return "", err
	}
	if c.lowered.Job != nil {
		return c.lowered.Job.RowsSQL(x.rows.Columns)
	}
	planner, q := x.planner(suite.Source), *c.lowered.Failing
	if q.Columns = x.rows.Columns; planner.Writer == nil {
		return "", errors.New("the source is not a database, so there is no SQL")
	}
	return planner.RowsSQL(q)
}

func (r *Runner) lowerOne(ctx context.Context, suite Suite, rule string, options []Option) (*execution, *check, error) {
	x, err := prepare(suite, r.settings(options))
	if err != nil {
		return nil, nil, err
	}
	c, err := x.find(rule)
	if err != nil {
		return nil, nil, err
	}
	x.checks = []*check{c}
	_ = x.lower(ctx) // the rule has it too
	switch {
	case c.Disabled:
		return nil, nil, fmt.Errorf("rule %s is disabled", rule)
	case c.err != nil:
		return nil, nil, fmt.Errorf("rule %s: %w", rule, c.err)
	case !c.hasRows():
		return nil, nil, fmt.Errorf("rule %s has no rows to show; only rules on rows, and SQL with failed_rows_sql, do", rule)
	}
	return x, c, nil
}

func (x *execution) find(rule string) (*check, error) {
	ids := make([]string, len(x.checks))
	for i, c := range x.checks {
		if ids[i] = c.Name; c.Name == rule {
			return c, nil
		}
	}
	return nil, fmt.Errorf("suite %q has no rule %q; %s", x.suite.name(), rule, nearest.Hint(rule, ids))
}

func (c *check) hasRows() bool {
	if c.err != nil || c.lowered == nil {
		return false
	}
	showsAgreement := c.Info.Family == kinds.Cross && c.CapsPasses() // A comparison lists only what differs.
	return c.lowered.Failing != nil || (c.lowered.Job != nil && !showsAgreement)
}

func (x *execution) failingRows(ctx context.Context, c *check, limit int) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		masked, err := x.masks()
		if err != nil {
			yield(Row{}, err)
			return
		}
		n := 0
		for row, err := range x.resumed(ctx, x.unmaskedRows(ctx, c, limit)) {
			if err != nil {
				yield(Row{}, fmt.Errorf("the failing rows of %s: %w", c.Name, err))
				return
			}
			for i, name := range row.Names {
				hidden := masked(name) || (row.Origins != nil && slices.ContainsFunc(row.Origins[i], masked))
				if hidden && !row.Values[i].IsNull() {
					row.Values[i] = expect.ValueOf("***")
				}
			}
			if n++; !yield(Row{Columns: row.Names, Values: row.Values}, nil) || n == limit {
				return
			}
		}
	}
}

func (x *execution) unmaskedRows(ctx context.Context, c *check, limit int) iter.Seq2[measure.Row, error] {
	if c.lowered.Job != nil {
		return c.lowered.Job.Rows(ctx, x.rows.Columns)
	}
	q := *c.lowered.Failing
	q.Columns, q.Limit = x.rows.Columns, limit
	return x.engine(x.suite.Source).Rows(ctx, q)
}

// masks tells which columns to hide. One list serves many tables, so a name may be of none; but if it
// is nearly that of a column which would then be shown, it is refused.
func (x *execution) masks() (func(column string) bool, error) {
	masked := func(column string) bool {
		return slices.ContainsFunc(x.rows.Mask, func(name string) bool { return strings.EqualFold(name, column) })
	}
	columns := expr.Names(x.tables[x.bound.Relation.Key()].table.Columns)
	for _, name := range x.rows.Mask {
		if slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(name, column) }) {
			continue
		}
		if i := slices.IndexFunc(columns, func(column string) bool { return nearest.Near(name, column) && !masked(column) }); i >= 0 {
			return nil, fmt.Errorf("there is no column %q to mask; did you mean %q?", name, columns[i])
		}
	}
	return masked, nil
}

// sampleRows puts failing rows into the results of the rules that did not pass.
func (x *execution) sampleRows(ctx context.Context) {
	for _, c := range x.checks {
		if status := c.result.Status; x.rows.Limit == 0 || !c.hasRows() || (status != StatusFailed && status != StatusWarned) {
			continue
		}
		for row, err := range x.failingRows(ctx, c, x.rows.Limit) {
			if x.problem(ctx, "reading failing rows", err); err == nil {
				c.result.FailingRows = append(c.result.FailingRows, row)
			}
		}
	}
}

// collectRows has each sink read its rows, and gives what stores them.
func (x *execution) collectRows(ctx context.Context) (stores []func(context.Context) error) {
	for _, sink := range x.sinks {
		judged := JudgedRun{Report: x.snapshot(), Rows: func(ctx context.Context, rule string) iter.Seq2[Row, error] {
			c, err := x.find(rule)
			if err == nil && c.hasRows() {
				return x.failingRows(ctx, c, 0)
			}
			return func(yield func(Row, error) bool) { _ = err == nil || yield(Row{}, err) }
		}}
		if table := x.tables[x.bound.Relation.Key()].table; table != nil {
			judged.Columns = expr.Names(table.Columns)
		}
		x.problem(ctx, "collecting failing rows", safely(func() error {
			store, err := sink.Collect(ctx, judged)
			if store != nil {
				stores = append(stores, store)
			}
			return err
		}))
	}
	return stores
}
