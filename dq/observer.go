package dq

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/stage/plan"
)

// Observer follows runs, for a progress bar, traces or metrics. One run's events reach it one at a
// time, and the run waits for it.
type Observer interface {
	// Observe is told of an event. The context that it returns for the start of a run or a statement
	// is the one in which that proceeds, and comes back with its end. Otherwise it returns ctx.
	Observe(ctx context.Context, e Event) context.Context
}

// ObserverFunc is a function as an [Observer] that keeps the context as it is.
type ObserverFunc func(Event)

// Observe calls f.
func (f ObserverFunc) Observe(ctx context.Context, e Event) context.Context {
	f(e)
	return ctx
}

// WithObserver adds an observer.
func WithObserver(o Observer) Option {
	return option(func(s *settings) {
		if o != nil {
			s.observers = append(s.observers, o)
		}
	})
}

// EventKind says what happened. An observer should pass over kinds that it does not know.
type EventKind string

// The kinds of events.
const (
	EventRunStarted        EventKind = "run_started"
	EventStatementStarted  EventKind = "statement_started"
	EventStatementFinished EventKind = "statement_finished"
	EventProgress          EventKind = "progress" // of a long comparison
	EventRuleFinished      EventKind = "rule_finished"
	EventRunFinished       EventKind = "run_finished"
)

// Event is one step of a run.
type Event struct {
	Kind         EventKind
	RunID        string
	Suite        string
	BusinessTime time.Time
	Done, Total  int // of the run's rules

	Statement *Statement // as it starts or finishes
	Rule      string     // the ID of the one that finished or made progress
	RowsRead  int64      // by it so far
	Result    *Result    // of the rule that finished
	Report    *Report    // of the run that finished, unless its load failed
	Err       error      // of the statement or the run that finished
}

type events struct {
	mu   sync.Mutex
	done int
}

func (x *execution) observe(ctx context.Context, e Event) context.Context {
	if len(x.observers) == 0 || x.report == nil {
		return ctx
	}
	x.events.mu.Lock()
	defer x.events.mu.Unlock()
	if e.Kind == EventRuleFinished {
		x.events.done++
	}
	e.RunID, e.Suite, e.BusinessTime, e.Done, e.Total = x.report.ID, x.key.Suite, x.bound.Start, x.events.done, len(x.checks)
	for _, o := range x.observers {
		x.problem(ctx, "an observer", safely(func() error {
			if next := o.Observe(ctx, e); next != nil {
				ctx = next
			}
			return nil
		}))
	}
	return ctx
}

// tracer lists a source's statements in the report, and tells the observers of them.
func (x *execution) tracer(source string) func(context.Context, plan.Statement, []string) (context.Context, func(error)) {
	return func(ctx context.Context, st plan.Statement, rules []string) (context.Context, func(error)) {
		s := Statement{Source: source, SQL: st.SQL, Rules: rules}
		var at int
		x.amend(func(r *Report) { at, r.Statements = len(r.Statements), append(r.Statements, s) })
		ctx = x.observe(ctx, Event{Kind: EventStatementStarted, Statement: new(s)})
		started := x.clock()
		return ctx, func(err error) {
			if s.Duration = x.clock().Sub(started); err != nil {
				s.Error = err.Error()
			}
			x.amend(func(r *Report) { r.Statements[at] = s })
			x.logger.DebugContext(ctx, "statement", "suite", x.key.Suite, "sql", s.SQL, "duration", s.Duration, "error", err)
			x.observe(ctx, Event{Kind: EventStatementFinished, Statement: &s, Err: err})
		}
	}
}

// amend changes the report, if this is a run and so has one.
func (x *execution) amend(change func(*Report)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.report != nil {
		change(x.report)
	}
}

// problem lists a failure that changes no verdict.
func (x *execution) problem(ctx context.Context, what string, err error) {
	if err == nil {
		return
	}
	text := what + ": " + err.Error()
	x.logger.WarnContext(ctx, text, "suite", x.key.Suite)
	x.amend(func(r *Report) {
		if !slices.Contains(r.Problems, text) {
			r.Problems = append(r.Problems, text)
		}
	})
}

// safely calls the host's code, and turns its panic into an error.
func safely(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it panicked: %v", p)
		}
	}()
	return f()
}
