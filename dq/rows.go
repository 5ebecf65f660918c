package dq

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Row is a row that fails a rule.
type Row struct {
	Columns []string // shared between rows, so do not change it
	Values  []expect.Value
	// JSONColumns lists the Columns that have a JSON type in the table. Their values are documents, as text.
	JSONColumns []string
}

// Value returns the value of a column, or NULL if the row has no such column.
func (r Row) Value(column string) expect.Value {
	if i := slices.Index(r.Columns, column); i >= 0 {
		return r.Values[i]
	}
	return expect.Value{}
}

// String returns each column with its value.
func (r Row) String() string {
	parts := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		if v := r.Values[i]; v.Type() == expect.TypeText {
			parts[i] = fmt.Sprintf("%s=%q", column, v)
		} else {
			parts[i] = column + "=" + v.String()
		}
	}
	return strings.Join(parts, " ")
}

// RowOptions say how many failing rows leave the database, and which of their values.
type RowOptions struct {
	Limit   int      // rows in the report for each rule; 0 by default, because rows can contain personal data
	Columns []string // the columns to read; all of them if empty
	Mask    []string // the columns whose values are replaced by ***; NULL stays NULL
	// Quarantine says when row sinks receive the failing rows of a rule that has no setting of its own. The default
	// is always. It cannot be divert.
	Quarantine rules.Quarantine
	// InHistory keeps the rows in the report that the history stores. By default they are left out of it.
	InHistory bool
}

// WithFailingRows puts some failing rows of each rule that failed or warned into the report. By default a report
// contains no rows. It applies to runs.
//
// Columns and Mask also apply to [Runner.FailingRows] and to row sinks. Columns applies to [Runner.FailingRowsSQL]
// too. Mask also applies to the keys of groups in a report, to drift, and to a diagnosis. It does not hide a
// metric, such as the max of a masked column. If a mask names no column, one result of the report has a note.
func WithFailingRows(o RowOptions) Option {
	o.Columns, o.Mask = slices.Clone(o.Columns), slices.Clone(o.Mask)
	return option(func(s *settings) { s.rows = o })
}

// RowSink stores the failing rows of runs. Package quarantine has the usual sinks.
type RowSink interface {
	// Collect reads the rows that the sink needs. It is called while the source, which may be a transaction, is still
	// open. The store function that it returns is called after the load has ended and the run has been recorded.
	Collect(ctx context.Context, f JudgedRun) (store func(context.Context) error, err error)
}

// JudgedRun is a run that has been judged. It lets a [RowSink] read the failing rows.
type JudgedRun struct {
	Report *Report
	// Columns lists all columns of the suite's table or query, even if the rows contain only some of them.
	// It is empty if the table or query could not be read.
	Columns []string
	// Rows streams all failing rows of a rule. It yields nothing for a rule that cannot show rows, for a rule whose
	// [rules.Quarantine] setting leaves them out, and for rows that a gate diverts.
	Rows func(ctx context.Context, rule string) iter.Seq2[Row, error]
}

// WithRowSink adds a sink for failing rows. If the sink fails, that is listed in the report's Problems. By default
// there are no sinks. It applies to runs.
func WithRowSink(sink RowSink) Option {
	return option(func(s *settings) {
		if sink != nil {
			s.sinks = append(s.sinks, sink)
		}
	})
}

// FailingRows streams every row that fails the rule with the given ID. It uses the same test as a run uses to count
// them. It keeps a connection in use until the loop ends, and stops at the first error.
func (r *Runner) FailingRows(ctx context.Context, suite Suite, rule string, options ...Option) iter.Seq2[Row, error] {
	s := r.settings(options)
	return translated(s, func(yield func(Row, error) bool) {
		p, one, err := lowerOne(ctx, suite, rule, s)
		if err != nil {
			yield(Row{}, err)
			return
		}
		p.failingRows(ctx, one, 0)(yield)
	})
}

// FailingRowsSQL returns a query for the rows that [Runner.FailingRows] streams. It applies no masks.
func (r *Runner) FailingRowsSQL(
	ctx context.Context, suite Suite, rule string, options ...Option,
) (_ string, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	p, one, err := lowerOne(ctx, suite, rule, s)
	if err != nil {
		return "", err
	}
	return p.work.RowsSQL(one)
}

// lowerOne prepares one rule of a suite, so that its failing rows can be read.
func lowerOne(ctx context.Context, suite Suite, id string, s settings) (*prepared, *run.Rule, error) {
	p, err := prepareMatched(ctx, suite, s)
	if err != nil {
		return nil, nil, err
	}
	i, err := p.find(id)
	if err != nil {
		return nil, nil, err
	}
	rule := p.work.Rules[i]
	p.work.Rules = []*run.Rule{rule}
	_ = p.work.Lower(ctx) // The rule gets the same error.
	switch {
	case rule.Disabled:
		err = phrase.Errorf("rule %s is disabled", id)
	case rule.Err != nil:
		err = phrase.Errorf("rule %s: %w", id, rule.Err)
	case !rule.ShowsRows():
		err = phrase.Errorf("rule %s has no rows to show; "+
			"only rules that test rows, and SQL rules with failed_rows_sql, have failing rows", id)
	}
	return p, rule, err
}

// find returns the position of the rule with the given ID.
func (p *prepared) find(id string) (int, error) {
	ids := lists.Map(p.work.Rules, func(rule *run.Rule) string { return rule.Name })
	if i := slices.Index(ids, id); i >= 0 {
		return i, nil
	}
	return 0, phrase.Errorf("suite %q has no rule %q; %s", p.suite.name(), id, nearest.Hint(id, ids))
}

func (p *prepared) failingRows(
	ctx context.Context, rule *run.Rule, limit int, columns ...string,
) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for row, err := range p.work.FailingRows(ctx, rule, limit, columns...) {
			if !yield(Row{Columns: row.Names, Values: row.Values, JSONColumns: row.JSON}, err) {
				return
			}
		}
	}
}

// sampleRows puts failing rows into the results of the rules that failed or warned.
func (x *execution) sampleRows(ctx context.Context) {
	for i, rule := range x.work.Rules {
		result := &x.results[i]
		if x.rows.Limit == 0 || !rule.ShowsRows() || (result.Status != StatusFailed && result.Status != StatusWarned) {
			continue
		}
		for row, err := range x.failingRows(ctx, rule, x.rows.Limit) {
			x.journal.problem(ctx, phrase.Word("reading failing rows"), err)
			if err == nil {
				result.FailingRows = append(result.FailingRows, row)
			}
		}
	}
}

// collectRows lets each sink read its rows. willPublish is true if the load, if there is one, is about to be
// published.
func (x *execution) collectRows(ctx context.Context, willPublish bool) {
	rows := func(ctx context.Context, id string) iter.Seq2[Row, error] { return x.rowsForSink(ctx, id, willPublish) }
	for _, sink := range x.sinks {
		judged := JudgedRun{Report: x.journal.snapshot(), Columns: x.work.ColumnNames(), Rows: rows}
		err := guard.Safely(func() error {
			store, err := sink.Collect(ctx, judged)
			if store != nil {
				x.stores = append(x.stores, store)
			}
			return err
		})
		x.journal.problem(ctx, phrase.Word("collecting failing rows"), err)
	}
}

func (x *execution) rowsForSink(ctx context.Context, id string, willPublish bool) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		i, err := x.find(id)
		if err != nil {
			yield(Row{}, err)
			return
		}
		rule := x.work.Rules[i]
		isKeptByGate := rule.Diverts && willPublish
		if rule.ShowsRows() && !isKeptByGate && x.isQuarantined(rule, x.results[i]) {
			x.failingRows(ctx, rule, 0, rule.QuarantineColumns...)(yield)
		}
	}
}

func (x *execution) isQuarantined(rule *run.Rule, result Result) bool {
	switch cmp.Or(rule.Quarantine, x.rows.Quarantine) {
	case rules.QuarantineNever:
		return false
	case rules.QuarantineNotPassed:
		return result.Status == StatusFailed || result.Status == StatusWarned
	}
	return result.Err == nil
}
