package dq

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

type described struct {
	table *expr.Table
	err   error
}

// catalog is the run's sources as lowering sees them. It describes each table once.
type catalog struct {
	ctx context.Context
	x   *execution
}

func (c catalog) Engine(source string) measure.Engine { return c.x.engine(source) }

func (c catalog) Table(r expr.Relation) (*expr.Table, error) {
	d, ok := c.x.tables[r.Key()]
	if !ok {
		if c.x.slots.Acquire(c.ctx, 1) == nil { // otherwise the context has ended, which Describe reports
			defer c.x.slots.Release(1)
		}
		d.table, d.err = c.Engine(r.Source).Describe(c.ctx, r)
		c.x.tables[r.Key()] = d
	}
	return d.table, d.err
}

// lower works out what each rule must measure. The error is why the suite's own rows cannot be read.
func (x *execution) lower(ctx context.Context) error {
	for _, c := range x.active() {
		if c.err != nil || c.lowered != nil {
			continue
		}
		if c.lowered, c.err = c.Lower(catalog{ctx, x}); c.err == nil {
			for i := range c.lowered.Requests {
				c.lowered.Requests[i].Pack = c.pack
			}
		}
	}
	own := x.tables[x.bound.Relation.Key()]
	if own.table == nil || !slices.ContainsFunc(x.active(), (*check).usesScope) {
		return own.err
	}
	_, err := x.bound.Scope(own.table)
	return err
}

// usesScope reports whether the suite's filter and period choose the rule's rows.
func (c *check) usesScope() bool { return c.Scope != rules.ScopeTable && c.Info.Family != kinds.Schema }

// errands are the requests for each source, with what to do with each answer.
type errands map[string]*errand

type errand struct {
	requests []measure.Request
	done     []func(measure.Result)
}

func (es errands) add(r measure.Request, done func(measure.Result)) {
	source := r.Scope.Table.Source
	if es[source] == nil {
		es[source] = &errand{}
	}
	es[source].requests, es[source].done = append(es[source].requests, r), append(es[source].done, done)
}

// dispatch has the sources answer side by side, by Engine.Measure or Engine.Check.
func (x *execution) dispatch(ctx context.Context, es errands,
	how func(measure.Engine, context.Context, []measure.Request, func(int, measure.Result)),
) {
	var running sync.WaitGroup
	defer running.Wait()
	for source, e := range es {
		engine := x.engine(source)
		running.Go(func() { how(engine, ctx, e.requests, func(i int, r measure.Result) { e.done[i](r) }) })
	}
}

// gathering hands each rule on to be judged as soon as all of its answers are in.
type gathering struct {
	*execution
	mu       sync.Mutex
	hasRows  *bool    // whether the suite's own scope does, once that is known
	deferred []*check // until then

	placing  bool  // rows whose time cannot be read are being counted, so no rule is judged yet
	unplaced error // there are such rows
}

// measure gives every rule its result. The error is that some rows are in no period.
func (x *execution) measure(ctx context.Context) error {
	g := &gathering{execution: x}
	es := errands{}
	ask := func(r measure.Request, done func(measure.Result)) {
		if answer, ok := x.knownAnswer(r); ok {
			done(answer)
		} else {
			es.add(r, done)
		}
	}
	if r, ok := x.unplacedCount(); ok {
		g.placing = true
		ask(r, func(answer measure.Result) { g.unplaced = x.bound.CheckPlaced(answer) })
	}
	var jobs []*check
	for _, c := range x.checks {
		switch {
		case c.Disabled || c.err != nil || (c.lowered.Job == nil && len(c.lowered.Requests) == 0):
			g.gathered(ctx, c)
		case c.lowered.Job != nil:
			jobs = append(jobs, c)
		default:
			c.answers, c.waiting = make([]measure.Result, len(c.lowered.Requests)), len(c.lowered.Requests)
			for i, r := range c.lowered.Requests {
				ask(r, func(answer measure.Result) { g.answered(ctx, c, i, answer) })
			}
		}
	}
	if r, ok := x.scopeCount(); ok && (x.known != nil || x.sources[x.suite.Source].handle == nil) {
		ask(r, func(answer measure.Result) { g.learn(r, answer) }) // it costs nothing here, and a probe would
	}
	x.dispatch(ctx, es, measure.Engine.Measure)
	for _, c := range jobs { // in turn, since each may hold a connection to every source
		c.answers = []measure.Result{x.measureJob(ctx, c)}
		g.gathered(ctx, c)
	}
	g.judgeDeferred(ctx)
	return g.unplaced
}

// unplacedCount asks for the number of rows whose time cannot be read, if there can be any.
func (x *execution) unplacedCount() (measure.Request, bool) {
	table := x.tables[x.bound.Relation.Key()].table
	if table == nil || !slices.ContainsFunc(x.lowered(), (*check).usesScope) {
		return measure.Request{}, false
	}
	return x.bound.Unplaced(table)
}

// scopeCount asks for the number of rows in the suite's own scope, if its table could be read.
func (x *execution) scopeCount() (measure.Request, bool) {
	table := x.tables[x.bound.Relation.Key()].table
	if table == nil {
		return measure.Request{}, false
	}
	scope, err := x.bound.Scope(table)
	return measure.Request{Shape: measure.Totals, Scope: scope, Aggregates: []*expr.Expr{expr.Count()}}, err == nil
}

func (g *gathering) answered(ctx context.Context, c *check, i int, answer measure.Result) {
	if r := c.lowered.Requests[i]; i == 0 && (c.Scope != rules.ScopeTable || !g.bound.Filtered) {
		g.learn(r, answer)
	}
	g.mu.Lock()
	c.answers[i], c.waiting = answer, c.waiting-1
	complete := c.waiting == 0
	g.mu.Unlock()
	if complete {
		g.gathered(ctx, c)
	}
}

// learn takes what an answer about the suite's own scope says of whether it has rows.
func (g *gathering) learn(r measure.Request, answer measure.Result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if found := len(answer.Groups) > 0; answer.Err == nil && (found || (g.hasRows == nil && r.Filter == nil && r.Scope.Sample == nil)) {
		g.hasRows = &found
	}
}

func (g *gathering) gathered(ctx context.Context, c *check) {
	if !c.Disabled && c.err == nil {
		c.all, c.groups, c.err = c.lowered.Collect(c.answers)
	}
	c.answers = nil
	if c.err == nil && !c.Disabled && (g.placing || c.dependsOnScope()) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.deferred = append(g.deferred, c)
		return
	}
	g.finish(ctx, c, false)
}

// dependsOnScope reports whether a measured rule's verdict depends on the suite's own scope having rows.
func (c *check) dependsOnScope() bool {
	return c.all.Metrics["rows"] == expect.ValueOf(0) || (c.Info.JudgesRows() && c.Scope == rules.ScopeTable)
}

func (g *gathering) judgeDeferred(ctx context.Context) {
	var err error
	if g.hasRows == nil && slices.ContainsFunc(g.deferred, (*check).dependsOnScope) {
		err = g.probe(ctx)
	}
	for _, c := range g.deferred {
		switch {
		case g.unplaced != nil && c.usesScope():
			c.err = g.unplaced
		case err != nil && c.dependsOnScope() && (c.Info.JudgesRows() || errors.Is(err, ErrUnavailable)):
			c.err = fmt.Errorf("finding whether the suite has rows: %w", err)
		}
		g.finish(ctx, c, c.dependsOnScope() && err == nil && !*g.hasRows)
	}
}

// probe looks for a single row in the suite's scope.
func (g *gathering) probe(ctx context.Context) error {
	table := g.tables[g.bound.Relation.Key()].table
	scope, err := g.bound.Scope(table)
	if err != nil {
		return err
	}
	g.hasRows = new(false)
	for _, err := range g.engine(table.Source).Rows(ctx, measure.RowQuery{Scope: scope, NoColumns: true, Limit: 1}) {
		if *g.hasRows = true; err != nil {
			return err
		}
	}
	return nil
}
