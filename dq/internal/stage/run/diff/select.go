package diff

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/plan"
)

var (
	integer = dialect.Type{Kind: dialect.Integer}
	boolean = dialect.Type{Kind: dialect.Boolean}
	text    = dialect.Type{Kind: dialect.Text}
)

// selection is one level of a statement being written. It keeps its first error. Each level names its
// columns otherwise than those below, since on some engines an alias hides a column of the same name.
type selection struct {
	w       *expr.Writer
	level   int
	from    string
	filter  string
	columns []string
	types   []dialect.Type
	groups  []string
	order   []string
	counted bool // as a plan.Statement can be
	err     error
}

// selectFrom starts on those of a side's rows that also meet a condition.
func selectFrom(side Side, condition *expr.Expr) *selection {
	s := &selection{w: side.writer(), from: side.Scope.Table.From()}
	return s.where(expr.And(side.Scope.Condition(), side.Filter, condition))
}

// over starts on the rows of all the given selections, whose columns are alike.
func over(parts ...*selection) *selection {
	s := &selection{w: parts[0].w, level: parts[0].level + 1}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i], s.err = part.String(), cmp.Or(s.err, part.err)
	}
	s.from = "(" + strings.Join(texts, " UNION ALL ") + ") assay_level" + strconv.Itoa(s.level)
	return s
}

func (s *selection) where(condition *expr.Expr) *selection {
	if condition != nil {
		s.filter = s.sql(condition)
	}
	return s
}

func (s *selection) sql(e *expr.Expr) string {
	sql, err := s.w.SQL(e)
	s.err = cmp.Or(s.err, err)
	return sql
}

func (s *selection) list(exprs []*expr.Expr) []string {
	return mapped(exprs, s.sql)
}

// raw adds a column that is already SQL, and gives how the level above refers to it.
func (s *selection) raw(sql string, typ dialect.Type) *expr.Expr {
	name := "assay" + strconv.Itoa(s.level) + "_" + strconv.Itoa(len(s.columns))
	s.columns, s.types = append(s.columns, sql+" AS "+name), append(s.types, typ)
	return expr.Column(name, typ)
}

func (s *selection) add(e *expr.Expr) *expr.Expr { return s.raw(s.sql(e), e.Type) }

func (s *selection) addAll(exprs []*expr.Expr) []*expr.Expr { return mapped(exprs, s.add) }

func (s *selection) groupBy(exprs []*expr.Expr) { s.groups = s.list(exprs) }

// window adds a function over the rows that are equal in partition.
func (s *selection) window(function string, partition []*expr.Expr, order ...*expr.Expr) *expr.Expr {
	clauses := "PARTITION BY " + strings.Join(s.list(mapped(partition, expr.Partition)), ", ") + clause(" ORDER BY ", s.list(order)...)
	return s.raw(function+" OVER ("+clauses+")", integer)
}

// count adds the number of rows as a last column, if the engine needs it to prove a result whole.
func (s *selection) count(sql string) *selection {
	if s.w.Features.CutsResults {
		s.columns = append(s.columns, sql+" AS assay_count")
		s.counted = true
	}
	return s
}

func ascending(e *expr.Expr) *expr.Expr { return expr.New(dialect.OpOrder, e.Type, "", e) }

func clause(keyword string, items ...string) string {
	if list := strings.Join(items, ", "); list != "" {
		return keyword + list
	}
	return ""
}

func (s *selection) String() string {
	return clause("SELECT ", s.columns...) + " FROM " + s.from + clause(" WHERE ", s.filter) +
		clause(" GROUP BY ", s.groups...) + clause(" ORDER BY ", s.order...)
}

func (s *selection) errand(side Side, purpose dialect.Purpose) (errand, error) {
	return errand{side, plan.Statement{SQL: s.String(), Purpose: purpose, Types: s.types, Counted: s.counted}}, s.err
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
