package plan

import (
	"errors"
	"strconv"
	"strings"

	"github.com/Masterminds/squirrel"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
)

// selection is a SELECT being written. It keeps its first error, so that its callers need not check each step.
// No statement has parameters, so squirrel leaves every ? in users' SQL alone.
type selection struct {
	w       *expr.Writer
	query   squirrel.SelectBuilder
	columns []string
	types   []dialect.Type
	err     error
}

func alias(i int) string { return "assay_" + strconv.Itoa(i) }

func (s *selection) sql(e *expr.Expr) string {
	sql, err := s.w.SQL(e)
	if s.err == nil {
		s.err = err
	}
	return sql
}

func (s *selection) list(exprs []*expr.Expr) []string {
	list := make([]string, len(exprs))
	for i, e := range exprs {
		list[i] = s.sql(e)
	}
	return list
}

// from starts a SELECT on the rows of a scope that meet a filter.
func (p Planner) from(scope measure.Scope, filter *expr.Expr) *selection {
	s := &selection{w: p.Writer, query: squirrel.Select().From(scope.Table.From())}
	return s.where(expr.And(scope.Condition(), filter))
}

func (s *selection) where(condition *expr.Expr) *selection {
	if condition != nil {
		s.query = s.query.Where(s.sql(condition))
	}
	return s
}

// outer starts a SELECT on the rows of s. Its columns are then named otherwise than those of s,
// since on some engines an alias hides a column of the same name.
func (s *selection) outer() *selection {
	inner, err := s.finish(innerPrefix)
	return &selection{w: s.w, query: squirrel.Select().From("(" + inner + ") assay_inner"), err: err}
}

const innerPrefix = "inner_"

// raw adds a column that is already SQL, and gives how an outer SELECT refers to it.
func (s *selection) raw(sql string, typ dialect.Type) *expr.Expr {
	s.columns, s.types = append(s.columns, sql), append(s.types, typ)
	return expr.Column(innerPrefix+alias(len(s.columns)-1), typ)
}

// add adds columns, and gives how an outer SELECT refers to them.
func (s *selection) add(exprs ...*expr.Expr) []*expr.Expr {
	names := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		names[i] = s.raw(s.sql(e), e.Type)
	}
	return names
}

// output adds columns that the driver will read.
func (s *selection) output(exprs ...*expr.Expr) {
	for _, e := range exprs {
		if !e.IsCount() {
			e = expr.Output(e)
		}
		s.add(e)
	}
}

func (s *selection) groupBy(exprs ...*expr.Expr) {
	if len(exprs) > 0 {
		s.query = s.query.GroupBy(s.list(exprs)...)
	}
}

// outputGroups groups by some expressions and outputs them. An output that differs from its
// expression is grouped by too, since MySQL does not see that the one follows from the other.
func (s *selection) outputGroups(exprs ...*expr.Expr) {
	s.output(exprs...)
	for _, e := range exprs {
		if s.groupBy(e); s.sql(expr.Output(e)) != s.sql(e) {
			s.groupBy(expr.Output(e))
		}
	}
}

func (s *selection) limit(n int) { s.query = s.query.Limit(uint64(max(n, 0))) }

// CountAll is SQL for the number of rows in the result that it is a column of.
const CountAll = "count(*) OVER ()"

// count adds the last column of a Counted statement if the engine needs one, and reports whether it does.
func (s *selection) count() bool {
	if s.w.Features.CutsResults {
		s.columns = append(s.columns, CountAll)
	}
	return s.w.Features.CutsResults
}

// over writes a window.
func (s *selection) over(partition []*expr.Expr, order ...*expr.Expr) string {
	var clauses []string
	if len(partition) > 0 {
		terms := make([]string, len(partition))
		for i, e := range partition {
			terms[i] = s.sql(expr.Partition(e))
		}
		clauses = append(clauses, "PARTITION BY "+strings.Join(terms, ", "))
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(s.list(order), ", "))
	}
	return " OVER (" + strings.Join(clauses, " ") + ")"
}

// join makes a lookup available. The other side's keys are distinct, so no row is repeated, and
// its names are Assay's own, so none of the table's becomes ambiguous.
func (p Planner) join(s *selection, lookup *expr.Expr) {
	if lookup == nil {
		return
	}
	other := p.from(measure.Scope{Table: lookup.Lookup.Table}, lookup.Lookup.Where)
	var on []string
	for i, key := range lookup.Lookup.Keys {
		other.add(joinKey(key))
		other.groupBy(joinKey(key)) // with DISTINCT, PostgreSQL would rather sort the large side than hash this one
		on = append(on, s.sql(expr.Compare(joinKey(lookup.Args[i]), "=", expr.Raw(expr.LookupAlias+".key_"+alias(i), key.Type))))
	}
	other.query = other.query.Column("1 AS " + expr.LookupFound)
	sql, err := other.finish("key_")
	s.err = errors.Join(s.err, err)
	s.query = s.query.LeftJoin("(" + sql + ") " + expr.LookupAlias + " ON " + strings.Join(on, " AND "))
}

func joinKey(e *expr.Expr) *expr.Expr { return expr.New(dialect.OpJoinKey, e.Type, "", e) }

func (s *selection) finish(prefix string) (string, error) {
	if s.err != nil {
		return "", s.err
	}
	named := make([]string, len(s.columns))
	for i, column := range s.columns {
		named[i] = column + " AS " + prefix + alias(i)
	}
	sql, _, err := s.query.Column(strings.Join(named, ", ")).ToSql()
	return sql, err
}
