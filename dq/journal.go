package dq

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// journal keeps the report of a run in progress, and sends its events to the observers and the log. It is safe for
// concurrent use. Outside a run it has no report, and only logs.
type journal struct {
	observers []Observer
	logger    *slog.Logger
	clock     func() time.Time
	language  phrase.Language
	suite     string
	rules     int

	mu     sync.Mutex // guards the contents of the report
	report *Report

	observing sync.Mutex // sends one event at a time, and guards done
	done      int
}

func (s settings) newJournal(suite string) *journal {
	return &journal{observers: s.observers, logger: s.logger, clock: s.clock, language: s.language.tag(), suite: suite}
}

func (j *journal) observe(ctx context.Context, e Event) context.Context {
	if len(j.observers) == 0 || j.report == nil {
		return ctx
	}
	j.observing.Lock()
	defer j.observing.Unlock()
	if e.Kind == EventRuleFinished {
		j.done++
	}
	e.RunID, e.Suite, e.BusinessTime = j.report.ID, j.suite, j.report.BusinessTime
	e.Done, e.Total = j.done, j.rules
	for _, o := range j.observers {
		err := guard.Safely(func() error {
			if next := o.Observe(ctx, e); next != nil {
				ctx = next
			}
			return nil
		})
		j.problem(ctx, phrase.Word("an observer"), err)
	}
	return ctx
}

func (j *journal) progress(ctx context.Context, rule string, rows int64) {
	j.observe(ctx, Event{Kind: EventProgress, Rule: rule, RowsRead: rows})
}

// trace records a statement that is starting. It returns the statement's context, and a function to call when the
// statement ends.
func (j *journal) trace(ctx context.Context, starting measure.Statement) (context.Context, func(error)) {
	s := statementOf(starting)
	var at int
	j.amend(func(r *Report) {
		at = len(r.Statements)
		r.Statements = append(r.Statements, s)
	})
	ctx = j.observe(ctx, Event{Kind: EventStatementStarted, Statement: new(s)})
	started := j.clock()
	return ctx, func(err error) {
		s.Duration = j.clock().Sub(started)
		failure := phrase.Of(err)
		s.Error = failure.In(j.language)
		j.amend(func(r *Report) {
			r.Statements[at] = s
			hidden.Set(r, hidden.Get(r).With(failure))
		})
		j.logger.DebugContext(ctx, "statement", "suite", j.suite, "sql", s.SQL, "duration", s.Duration, "error", err)
		j.observe(ctx, Event{Kind: EventStatementFinished, Statement: &s, Err: err})
	}
}

// amend changes the report, if there is one.
func (j *journal) amend(change func(*Report)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.report != nil {
		change(j.report)
	}
}

// problem records a failure that does not change any verdict. It does nothing if err is nil.
func (j *journal) problem(ctx context.Context, what phrase.Text, err error) {
	if err == nil {
		return
	}
	problem := phrase.New("%s: %s", what, err)
	j.logger.WarnContext(ctx, problem.String(), "suite", j.suite)
	text := problem.In(j.language)
	j.amend(func(r *Report) {
		if !slices.Contains(r.Problems, text) {
			r.Problems = append(r.Problems, text)
			hidden.Set(r, hidden.Get(r).With(problem))
		}
	})
}

// snapshot returns a copy of the report that later statements and problems do not change.
func (j *journal) snapshot() *Report {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := *j.report
	r.Statements = slices.Clone(r.Statements)
	r.Problems = slices.Clone(r.Problems)
	return &r
}
