package plan

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
)

// sequenced is the inner level of a statement that compares each row with the next. It has the window functions
// and the values that they are compared with, because neither an aggregate nor a WHERE may contain a window.
type sequenced struct {
	*Select
	window string
	lifted map[string]*expr.Expr
}

func (p Planner) sequenced(scope measure.Scope, filter *expr.Expr, partition, by []*expr.Expr) sequenced {
	s := From(p.Writer, scope, filter)
	return sequenced{s, s.window(partition, by), map[string]*expr.Expr{}}
}

// lift adds to the inner level what e needs, and returns e as the outer level computes it.
func (s sequenced) lift(e *expr.Expr) *expr.Expr {
	return e.Rewrite(func(node *expr.Expr) *expr.Expr {
		key := expr.Key(node)
		switch {
		case s.lifted[key] != nil:
		case node.Op == dialect.OpNext:
			s.lifted[key] = s.Add(expr.New(node.Op, node.Type, s.window, node.Args...))
		case node.IsRowValue():
			s.lifted[key] = s.Add(node)
		}
		return s.lifted[key]
	})
}

func (p Planner) sequenceTotals(r measure.Request, st *Statement) *Select {
	inner := p.sequenced(r.Scope, r.Filter, slices.Concat(r.Groups, r.Sequence.Partition), r.Sequence.By)
	groups := inner.AddAll(r.Groups)
	aggregates := lists.Map(r.Aggregates, inner.lift)
	s := Over(inner.Select)
	s.outputGroups(groups...)
	share(s, st, aggregates)
	return s
}

func (p Planner) sequenceRows(q measure.RowQuery, shown []*expr.Expr) *Select {
	inner := p.sequenced(q.Scope, q.Filter, q.Sequence.Partition, q.Sequence.By)
	columns := inner.AddAll(shown)
	wanted := inner.lift(q.Where)
	s := Over(inner.Select).Where(wanted)
	s.Output(columns...)
	return s
}
