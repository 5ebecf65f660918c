package kinds

import (
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

// Sources gives lowering access to the data.
type Sources interface {
	// Table returns the columns of a relation.
	Table(context.Context, expr.Relation) (*expr.Table, error)
	// Engine returns the engine that measures the named source.
	Engine(source string) measure.Engine
	// SameRows and References return the jobs that read two tables side by side.
	SameRows(measure.SameRows) (measure.Job, error)
	References(measure.References) (measure.Job, error)
}

// Lowered is a rule translated into what must be measured.
type Lowered struct {
	Job       measure.Job       // nil if the table's columns were all that the rule needed
	ShowsRows bool              // the Job can find the failing rows
	Failing   *measure.RowQuery // finds them, if they are rows of one table or query

	requests []measure.Request // Lower makes a Job of them, unless the kind has made its own
	notes    []expect.Cause    // about the rule as a whole
	metrics  metricsFunc
	rule     *Rule
	side     side
	there    *side
	paths    []*expr.Expr
	compared []string // the columns that a comparison of rows pairs, if it is one
	results  int      // how many of the Job's results the metrics need
	guards   []guard  // their answers are the last of the Job's results
}

// metricsFunc computes the metrics of one group from its numbers in each of the Job's results.
type metricsFunc func(numbers []measure.Group) (Measurement, error)

// side is a table that a rule reads.
type side struct {
	scope   measure.Scope
	filter  *expr.Expr
	groups  []*expr.Expr
	columns []*expr.Expr
	used    []*expr.Expr // the columns, and any others whose values the rule tests
}

// lowering is a rule with its table.
type lowering struct {
	*Rule
	side
	ctx     context.Context
	sources Sources
	sql     *fragments
	notes   []expect.Cause
	whole   *expr.Table // the suite's table, even if the rule reads only the rows that are staged for it

	condition *expr.Expr // of satisfies
	fits      *expr.Expr // if set, it is true where a row rule's untyped values have a type that it can test
	there     *side      // of a rule that reads two tables
}

// note adds a note on the rule as a whole.
func (l *lowering) note(code reason.Code, details cause.Details) {
	l.notes = append(l.notes, cause.New(code, details))
}

// table describes a relation that the rule reads.
func (l *lowering) table(r expr.Relation) (*expr.Table, error) {
	table, err := l.sources.Table(l.ctx, r)
	if err == nil && table.HidesRows && l.Info.Family != Schema {
		l.note(reason.RowSecurity, cause.Details{"table": table.Title()})
	}
	return table, err
}

// Lower finds the rule's columns and returns what to measure.
func (r *Rule) Lower(ctx context.Context, sources Sources) (*Lowered, error) {
	l := &lowering{Rule: r, ctx: ctx, sources: sources}
	table, err := l.table(r.Suite.Relation)
	if err != nil {
		return nil, err
	}
	l.whole = table
	table = r.viewOf(table)
	l.scope.Table = table
	l.sql, err = r.fragments(table)
	if err != nil {
		return nil, err
	}
	if r.Scope != rules.ScopeTable {
		l.scope, err = r.Suite.Scope(table)
		if err != nil {
			return nil, err
		}
		l.notes = append(l.notes, r.Suite.PeriodNotes(table)...)
	}
	if share, ok := r.Sample.Decimal(); ok {
		l.scope.Sample = expr.Sample(share.String())
	}
	l.filter, err = l.sql.filter()
	if err != nil {
		return nil, err
	}
	if err := l.choose(r.ownColumns(r.Columns), r.GroupBy, r.Info.Family == Row); err != nil {
		return nil, err
	}
	for i, a := range r.by {
		if a.IsHour {
			l.groups[i] = a.hourOf(l.groups[i])
		}
	}
	lowered, err := r.Info.lower(l)
	if err != nil {
		return nil, err
	}
	lowered.rule = r
	lowered.side, lowered.there = l.side, l.there
	if other, ok, _ := r.OtherTable(); ok && other == r.Suite.Relation && r.sidesAreIdentical() {
		l.note(reason.SameTable, nil)
	}
	if r.Diverts {
		l.note(reason.Diverts, nil)
	}
	lowered.notes = l.notes
	l.addGuards(lowered)
	if len(lowered.requests) > 0 {
		lowered.share(sources.Engine(table.Source))
	}
	return lowered, nil
}

// share makes the job of a rule that consists of requests.
func (l *Lowered) share(engine measure.Engine) {
	for i := range l.requests {
		l.requests[i].Rule = l.rule.Name
		l.requests[i].Pack = l.rule.Pack
	}
	if l.Failing != nil {
		l.Failing.Rule = l.rule.Name
		l.Failing.Scope.Sample = nil // A second sample would contain other rows.
		l.ShowsRows = true
	}
	l.Job = measure.SharedJob{List: l.requests, Failing: l.Failing, Engine: engine}
}

// sidesAreIdentical reports whether the other side has the rule's own columns, and no filter of its own.
func (r *Rule) sidesAreIdentical() bool {
	same := func(here, there []string) bool { return len(there) == 0 || slices.Equal(here, there) }
	return same(r.Columns, r.To.Columns) && same(r.Key, r.To.Key) && (r.To.Where == "" || isEveryRow(r.To.Where))
}

// allColumns means, in a comparison of rows, every column that both tables have.
const allColumns = "*"

func (r *Rule) ownColumns(names []string) []string {
	if r.Info.Family == Cross && r.Info.Columns == Together && len(names) == 1 && names[0] == allColumns {
		return nil
	}
	return names
}

// choose finds the side's columns and groups. Only if withItems is set may a column be a path with [*].
func (s *side) choose(columns, groups []string, withItems bool) (err error) {
	find := s.scope.Table.Column
	if withItems {
		find = s.scope.Table.ColumnOrItems
	}
	for _, name := range columns {
		column, err := find(name)
		if err != nil {
			return err
		}
		s.columns = append(s.columns, column)
	}
	s.used = slices.Clip(s.columns)
	s.groups, err = s.scope.Table.Select(groups)
	s.groups = lists.Map(s.groups, expr.Exact)
	return err
}

// other returns the other side of a rule across tables, with the given groups.
func (l *lowering) other(groups []string) (s side, err error) {
	relation, _, err := l.OtherTable()
	if err != nil {
		return s, err
	}
	s.scope.Table, err = l.table(relation)
	if err != nil {
		return s, err
	}
	s.filter, err = l.otherFilter(s.scope.Table)
	if err != nil {
		return s, err
	}
	columns := l.To.Columns
	if len(columns) == 0 {
		columns = l.Columns
	}
	err = s.choose(l.ownColumns(columns), groups, false)
	l.there = new(s)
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
		requests: []measure.Request{r},
		metrics:  func(numbers []measure.Group) (Measurement, error) { return metrics(numbers[0].Values) },
	}
}
