package kinds

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// guard counts, for one side of a rule, what the rule's own numbers could hide: rows that cannot be read, and paths
// that no row has.
type guard struct {
	request measure.Request
	paths   []*expr.Expr // each has three counts, after those below
	refuses bool         // an unreadable row makes the rule an error
}

// The positions of the counts in a guard's answer.
const (
	unreadableSlot = 1 + iota
	malformedSlot
	firstPathSlot
)

// unreadableValues is true where the rule meets a value that it cannot read.
func (l *lowering) unreadableValues() *expr.Expr {
	return expr.Or(l.side.unreadableValues(), expr.Undecided(l.condition))
}

func (s *side) unreadableValues() *expr.Expr { return expr.Or(lists.Map(s.used, expr.Unreadable)...) }

// unreadableRows is true for a row that is in scope only because nobody can tell whether it should be.
func (s *side) unreadableRows() *expr.Expr {
	return expr.Or(s.scope.Table.Malformed, expr.Undecided(s.scope.Where), expr.Undecided(s.filter))
}

// unreadable is false if nothing that the side reads can be unreadable.
func (s *side) unreadable() *expr.Expr {
	return expr.Or(expr.Truth(false), s.unreadableRows(), s.unreadableValues())
}

// paths lists the paths that the side reads, and that a row may lack.
func (s *side) paths(more ...*expr.Expr) []*expr.Expr {
	columns := slices.Concat(s.used, more, expr.Operands(s.scope.Where), expr.Operands(s.filter))
	for _, group := range s.groups {
		columns = append(columns, group.Args[0])
	}
	return slices.DeleteFunc(columns, func(c *expr.Expr) bool { return c.Origin == nil || c.Origin.Present == nil })
}

// guard reports false if there is nothing to count.
func (s *side) guard(unreadable *expr.Expr, paths []*expr.Expr) (guard, bool) {
	never := expr.Truth(false)
	counted := []*expr.Expr{unreadable, cmp.Or(s.scope.Table.Malformed, never)}
	for _, path := range paths {
		o := path.Origin
		counted = append(counted, o.Present, cmp.Or(o.HasList, never), cmp.Or(o.HasItem, never))
	}
	isNeeded := slices.ContainsFunc(counted, func(e *expr.Expr) bool { return !e.Is(false) })
	if !isNeeded {
		return guard{}, false
	}
	return guard{request: s.totals(lists.Map(counted, expr.CountIf)...), paths: paths}, true
}

// addGuards adds the guards that a rule needs to its job.
func (l *lowering) addGuards(lowered *Lowered) {
	hasOwnJob := lowered.Job != nil
	if !hasOwnJob && len(lowered.requests) == 0 {
		return
	}
	own, paths := l.side, l.paths(expr.Operands(l.condition)...)
	if l.Kind == rules.KindIsNull || l.by != nil { // A diagnosis may name a path that this table or period lacks.
		paths = nil
	}
	testsEachRow := l.Info.Family == Row && !hasOwnJob
	unreadable := own.unreadable()
	if testsEachRow || l.Info.Family == Custom {
		unreadable = expr.Truth(false)
	}
	if hasOwnJob {
		own.groups = nil
	}
	lowered.paths = paths
	if g, ok := own.guard(unreadable, paths); ok {
		g.refuses = hasOwnJob || l.Info.Family == Sequence || l.Info.Family == Cross
		lowered.guards = append(lowered.guards, g)
		if l.Info.Family == Value {
			lowered.metrics = l.orNaN(lowered.metrics)
		}
	}
	if l.there != nil {
		lowered.guards = append(lowered.guards, l.guardOfOther()...)
	}
	requests := lists.Map(lowered.guards, func(g guard) measure.Request {
		g.request.Rule = l.Name
		return g.request
	})
	if !hasOwnJob {
		lowered.requests = append(lowered.requests, requests...)
	} else if len(requests) > 0 {
		lowered.Job = measure.Preceded{Job: lowered.Job, List: requests, Engines: l.sources.Engine}
	}
}

// guardOfOther returns the guard of the other table, if it needs one. An ordinary references rule needs none,
// because a key that cannot be read there only makes rows fail here. Counting would also use up an iterator.
func (l *lowering) guardOfOther() []guard {
	there := *l.there
	if l.Info.Family != Cross && l.Info.Family != Drift && (!l.CapsPasses() || there.scope.Table.OnePass) {
		return nil
	}
	there.groups = nil
	if g, ok := there.guard(there.unreadable(), there.paths()); ok {
		g.refuses = true
		return []guard{g}
	}
	return nil
}

// compares notes the columns of two tables that are compared, as each must be read to meet the other.
func (l *lowering) compares(pairs []measure.Pair) {
	for s, side := range []*side{&l.side, l.there} {
		for _, p := range pairs {
			side.used = append(side.used, side.scope.Table.Read(p.Columns[s], p.Columns[1-s].Type.Kind))
		}
	}
}

// orNaN makes the value of a group NaN if any of its rows is unreadable. Without a filter, the number of rows is
// known even then, except in a file, where a broken line may be part of a row, or several rows.
func (l *lowering) orNaN(metrics metricsFunc) metricsFunc {
	isFiltered := expr.And(l.scope.Where, l.scope.Period, l.filter) != nil
	countsAllRows := l.Info.CountsRows && !isFiltered && !l.scope.Table.IsFile
	return func(numbers []measure.Group) (Measurement, error) {
		counts := numbers[len(numbers)-1].Values
		if counts[unreadableSlot] == zero || countsAllRows {
			return metrics(numbers)
		}
		return Measurement{
			Metrics: Metrics{"rows": counts[rowsSlot], "value": measure.NaN()},
			Notes:   []expect.Cause{cause.New(reason.UnreadableValues, cause.Details{"rows": counts[unreadableSlot]})},
		}, nil
	}
}

// check returns the notes on a guard's answer, or the error that it means for the rule.
func (g guard) check(answer measure.Result) (notes []expect.Cause, err error) {
	n, err := measure.Counts(g.request.Pool(answer.Groups...).Values)
	if err != nil {
		return nil, err
	}
	table := g.request.Scope.Table
	for i, path := range g.paths {
		counts := n[firstPathSlot+3*i:]
		present, hasList, hasItem := counts[0], counts[1], counts[2]
		onlyEmptyLists := hasList > 0 && hasItem == 0
		if n[rowsSlot] > n[malformedSlot] && present == 0 && !onlyEmptyLists {
			return nil, table.MissingPath(path.Text)
		}
	}
	if g.refuses && n[unreadableSlot] > 0 {
		return nil, cause.Errorf(reason.UnreadableValues, cause.Details{"rows": n[unreadableSlot]},
			"%s has %s that the rule cannot read; find them with the rule readable",
			table.Title(), phrase.Count(n[unreadableSlot], "%d row", "%d rows"))
	}
	if n[malformedSlot] > 0 {
		notes = append(notes, cause.New(reason.MalformedRows, cause.Details{"rows": n[malformedSlot]}))
	}
	return notes, nil
}

// Paths lists the paths that the rule reads, and that a row may lack.
func (l *Lowered) Paths() []*expr.Expr { return l.paths }
