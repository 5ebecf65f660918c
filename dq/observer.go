package dq

import (
	"context"
	"time"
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
