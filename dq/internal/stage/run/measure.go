package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Measure calls done once for each of the Rules, as soon as its metrics are known. It may call done from several
// goroutines at once. It returns an error if the suite's own rows could not all be read.
func (s *Suite) Measure(ctx context.Context, done func(i int, m kinds.Measured)) error {
	unreadable := s.Lower(ctx)
	g := &gathering{Suite: s, done: done, agenda: agenda{}}
	if r, ok := s.unplacedCount(); ok {
		g.placing = true
		g.ask(r, func(answer measure.Result) { g.unplaced = s.CheckPlaced(answer) })
	}
	var alone []*task
	for i, r := range s.Rules {
		t := &task{Rule: r, place: i}
		switch {
		case r.job() == nil:
			g.collect(t, nil)
		case len(r.job().Requests()) == 0:
			alone = append(alone, t)
		default:
			g.askFor(ctx, t)
		}
	}
	// In these two cases the count costs nothing, while a later probe would read the rows again.
	if r, ok := s.scopeCount(); ok && (s.known != nil || s.Session.Own().Values != nil) {
		g.ask(r, func(answer measure.Result) { g.learn(r, answer) })
	}
	g.agenda.send(ctx, s.Session, measure.Engine.Measure)
	for _, t := range alone { // They run one at a time, because each may use a connection to every source.
		g.collect(t, s.finishJob(ctx, t.Rule, nil))
	}
	g.finishDeferred(ctx)
	return cmp.Or(unreadable, s.Session.UnreadValues(), g.unplaced)
}

// gathering reports the metrics of each rule as soon as all of its answers have arrived.
type gathering struct {
	*Suite
	done   func(int, kinds.Measured)
	agenda agenda

	placing  bool  // rows with an unreadable time are being counted, so no rule is reported yet
	unplaced error // set if there are such rows

	mu       sync.Mutex
	hasRows  *bool   // whether the suite's own scope has rows, once that is known
	deferred []*task // the rules that wait until all statements have finished
}

// task is a rule that is being measured.
type task struct {
	*Rule
	place    int
	measured kinds.Measured
}

func (g *gathering) ask(r measure.Request, done func(measure.Result)) {
	if g.known != nil {
		if answer, ok := g.known[r.Key()]; ok {
			done(answer)
			return
		}
	}
	g.agenda.add(r, done)
}

func (g *gathering) askFor(ctx context.Context, t *task) {
	requests := t.job().Requests()
	answers := make([]measure.Result, len(requests))
	var answered atomic.Int64
	for i, r := range requests {
		g.ask(r, func(answer measure.Result) {
			if i == 0 && g.readsOwnScope(t, r) {
				g.learn(r, answer)
			}
			answers[i] = answer
			if answered.Add(1) == int64(len(requests)) {
				g.collect(t, g.finishJob(ctx, t.Rule, answers))
				answers = nil // The handler lives until the run ends.
			}
		})
	}
}

// readsOwnScope reports whether a rule's first request reads no row outside the suite's own scope.
func (g *gathering) readsOwnScope(t *task, r measure.Request) bool {
	if g.Load.IsStaged {
		own, _ := g.ownRows()
		return r.Scope.Table == own
	}
	return t.Scope != rules.ScopeTable || !g.Filtered
}

// learn records whether the suite's own scope has rows, if an answer about that scope shows it.
func (g *gathering) learn(r measure.Request, answer measure.Result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	found := len(answer.Groups) > 0
	sawAll := r.Filter == nil && r.Scope.Sample == nil
	if answer.Err == nil && (found || (g.hasRows == nil && sawAll)) {
		g.hasRows = &found
	}
}

func (g *gathering) collect(t *task, results []measure.Result) {
	m := kinds.Measured{Err: t.Err}
	if !t.Disabled && t.Err == nil {
		m.All, m.Groups, m.Err = t.lowered.Collect(results)
		m.Pool = t.lowered.Pool
	}
	if t.Disabled || m.Err != nil || (!g.placing && !t.dependsOnScope(m)) {
		g.done(t.place, m)
		return
	}
	t.measured = m
	g.mu.Lock()
	defer g.mu.Unlock()
	g.deferred = append(g.deferred, t)
}

// dependsOnScope reports whether a rule's verdict depends on whether the suite's own scope has rows.
func (r *Rule) dependsOnScope(m kinds.Measured) bool {
	return m.All.Metrics["rows"] == expect.ValueOf(0) || (r.Info.JudgesRows() && r.Scope == rules.ScopeTable)
}

func (g *gathering) finishDeferred(ctx context.Context) {
	var err error
	needsProbe := func(t *task) bool { return t.dependsOnScope(t.measured) }
	if g.hasRows == nil && slices.ContainsFunc(g.deferred, needsProbe) {
		err = g.probe(ctx)
	}
	for _, t := range g.deferred {
		m := t.measured
		t.measured = kinds.Measured{} // There may be many groups, and they are needed only until they are judged.
		switch {
		case g.unplaced != nil && t.UsesScope():
			m.Err = g.unplaced
		case !t.dependsOnScope(m):
		case err == nil:
			m.EmptyScope = !*g.hasRows
		case t.Info.JudgesRows() || errors.Is(err, cause.ErrUnavailable):
			m.Err = phrase.Errorf("finding whether the suite has rows: %w", err)
		}
		g.done(t.place, m)
	}
}

// probe looks for a single row in the suite's scope.
func (g *gathering) probe(ctx context.Context) error {
	table, _ := g.ownRows()
	scope, err := g.Scope(table)
	if err != nil {
		return err
	}
	g.hasRows = new(false)
	query := measure.RowQuery{Scope: scope, NoColumns: true, Limit: 1}
	for _, err := range g.Session.Engine(table.Source).Rows(ctx, query) {
		if err != nil {
			return err
		}
		*g.hasRows = true
	}
	return nil
}
