package kinds

import (
	"context"
	"iter"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/diff"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// Sources is how lowering reaches the data.
type Sources interface {
	// Table gives the columns of a relation.
	Table(expr.Relation) (*expr.Table, error)
	// Engine gives what measures the named source.
	Engine(source string) measure.Engine
}

// Lowered is a rule as what must be measured. It has Requests or a Job, or neither if the table's
// columns were all that it needed.
type Lowered struct {
	Requests []measure.Request
	Job      Job
	Failing  *measure.RowQuery // finds the failing rows, unless the Job does or the rule has none
	Notes    []expect.Cause    // on the rule as a whole

	// metrics takes the numbers of one group, from each request in turn or from the Job.
	metrics func(numbers []measure.Group) (Measurement, error)
	rule    *Rule
}

// Job is a measurement that is more than a request, such as a merge of two sources' rows.
type Job interface {
	// Measure gives the numbers of each group. It calls progress now and then with the rows read so far.
	Measure(ctx context.Context, progress func(rows int64)) measure.Result
	// Pool takes groups together. With none it gives the numbers of no rows.
	Pool(groups ...measure.Group) measure.Group
	// Check finds what the engines reject, without reading rows.
	Check(ctx context.Context) error
	// Rows streams the failing rows, with the given columns or all.
	Rows(ctx context.Context, columns []string) iter.Seq2[measure.Row, error]
	// Explain gives the statements that Measure starts with.
	Explain() ([]diff.Statement, error)
	// RowsSQL gives one query for the failing rows, if there can be one.
	RowsSQL(columns []string) (string, error)
}

// side is a table that a rule reads.
type side struct {
	scope   measure.Scope
	filter  *expr.Expr
	groups  []*expr.Expr
	columns []*expr.Expr
}

// lowering is a rule with its table.
type lowering struct {
	*Rule
	side
	sources Sources
	sql     *fragments
	notes   []expect.Cause
}

// note adds a note on the rule as a whole.
func (l *lowering) note(code reason.Code, details cause.Details) {
	l.notes = append(l.notes, cause.New(code, details))
}

// table describes a relation that the rule reads.
func (l *lowering) table(r expr.Relation) (*expr.Table, error) {
	table, err := l.sources.Table(r)
	if err == nil && table.HidesRows && l.Info.Family != Schema {
		l.note(reason.RowSecurity, cause.Details{"table": table.Name})
	}
	return table, err
}

// Lower finds the rule's columns and says what to measure.
func (r *Rule) Lower(sources Sources) (*Lowered, error) {
	l := &lowering{Rule: r, sources: sources}
	table, err := l.table(r.suite.Relation)
	if err != nil {
		return nil, err
	}
	l.scope.Table = table
	if l.sql, err = r.fragments(table); err != nil {
		return nil, err
	}
	if r.Scope != rules.ScopeTable {
		if l.scope, err = r.suite.Scope(table); err != nil {
			return nil, err
		}
		l.notes = append(l.notes, r.suite.periodNotes(table)...)
	}
	if share, ok := r.Sample.Decimal(); ok {
		l.scope.Sample = expr.Sample(share.String())
	}
	if l.filter, err = l.sql.filter(); err != nil {
		return nil, err
	}
	if err := l.choose(r.ownColumns(r.Columns), r.GroupBy); err != nil {
		return nil, err
	}
	lowered, err := r.Info.lower(l)
	if err != nil {
		return nil, err
	}
	lowered.rule = r
	if other, ok, _ := r.OtherTable(); ok && other == r.suite.Relation && r.comparesLikeWithLike() {
		l.note(reason.SameTable, nil)
	}
	lowered.Notes = l.notes
	for i := range lowered.Requests {
		lowered.Requests[i].Rule = r.Name
	}
	if lowered.Failing != nil {
		lowered.Failing.Rule, lowered.Failing.Scope.Sample = r.Name, nil // a second draw would be other rows
	}
	return lowered, nil
}

// comparesLikeWithLike reports whether the other side has the rule's own columns, and no filter of its own.
func (r *Rule) comparesLikeWithLike() bool {
	same := func(here, there []string) bool { return len(there) == 0 || slices.Equal(here, there) }
	return same(r.Columns, r.To.Columns) && same(r.Key, r.To.Key) && (r.To.Where == "" || isEveryRow(r.To.Where))
}

// allColumns stands, in a comparison of rows, for every column that both tables have.
const allColumns = "*"

func (r *Rule) ownColumns(names []string) []string {
	if r.Info.Family == Cross && r.Info.Columns == Together && len(names) == 1 && names[0] == allColumns {
		return nil
	}
	return names
}

func (s *side) choose(columns, groups []string) (err error) {
	if s.columns, err = s.scope.Table.Select(columns); err != nil {
		return err
	}
	s.groups, err = s.scope.Table.Select(groups)
	s.groups = mapped(s.groups, expr.Exact)
	return err
}

// other gives the other side of a rule across tables, with the given groups.
func (l *lowering) other(groups []string) (s side, err error) {
	relation, _, err := l.OtherTable()
	if err != nil {
		return s, err
	}
	if s.scope.Table, err = l.table(relation); err != nil {
		return s, err
	}
	if s.filter, err = l.otherFilter(s.scope.Table); err != nil {
		return s, err
	}
	columns := l.To.Columns
	if len(columns) == 0 {
		columns = l.Columns
	}
	err = s.choose(l.ownColumns(columns), groups)
	return s, err
}

func (s *side) request(shape measure.Shape) measure.Request {
	return measure.Request{Shape: shape, Scope: s.scope, Filter: s.filter, Groups: s.groups}
}

// totals asks for the number of rows, and then the aggregates.
func (s *side) totals(aggregates ...*expr.Expr) measure.Request {
	r := s.request(measure.Totals)
	r.Aggregates = append([]*expr.Expr{expr.Count()}, aggregates...)
	return r
}

// single is a rule that makes one request.
func single(r measure.Request, metrics func(values []expect.Value) (Measurement, error)) *Lowered {
	return &Lowered{
		Requests: []measure.Request{r},
		metrics:  func(numbers []measure.Group) (Measurement, error) { return metrics(numbers[0].Values) },
	}
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
