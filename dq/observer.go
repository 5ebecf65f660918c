package dq

import (
	"context"
	"time"
)

// Observer receives the events of runs, for example for a progress bar, traces or metrics. The events of one run
// arrive one at a time, and the run waits for each call to return.
type Observer interface {
	// Observe is called for each event. When a run or a statement starts, Observe may return a new context. The run
	// or statement then uses that context, and Observe receives it again with the event for its end. For other
	// events, return ctx.
	Observe(ctx context.Context, e Event) context.Context
}

// ObserverFunc adapts a function to an [Observer] that does not change the context.
type ObserverFunc func(Event)

// Observe calls f.
func (f ObserverFunc) Observe(ctx context.Context, e Event) context.Context {
	f(e)
	return ctx
}

// WithObserver adds an observer. If it panics, that is listed in the report's Problems. By default there are no
// observers. It applies to runs.
func WithObserver(o Observer) Option {
	return option(func(s *settings) {
		if o != nil {
			s.observers = append(s.observers, o)
		}
	})
}

// EventKind says what happened. An observer should ignore kinds that it does not know.
type EventKind string

// The kinds of events.
const (
	EventRunStarted        EventKind = "run_started"
	EventStatementStarted  EventKind = "statement_started"
	EventStatementFinished EventKind = "statement_finished"
	EventProgress          EventKind = "progress" // sent during a long comparison
	EventRuleFinished      EventKind = "rule_finished"
	EventRunFinished       EventKind = "run_finished"
)

// Event is one step of a run.
type Event struct {
	Kind         EventKind
	RunID        string
	Suite        string
	BusinessTime time.Time
	Done, Total  int // how many of the run's rules have finished, and how many it has

	Statement *Statement // the statement that started or finished
	Rule      string     // the ID of the rule that finished or made progress
	RowsRead  int64      // how many rows that rule has read so far
	Result    *Result    // the result of the rule that finished
	Report    *Report    // the report of the run that finished; nil if its load could not begin
	Err       error      // the error of the statement or the run that finished
}
