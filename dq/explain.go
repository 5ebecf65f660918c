package dq

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
)

// Validate checks a suite without reading any rows: all that [Suite.Validate] does, its parameters,
// the names and types of its columns, and whether the engine accepts each piece of SQL. The error
// is an [InvalidError], unless the database could not be asked.
func (r *Runner) Validate(ctx context.Context, suite Suite, options ...Option) error {
	x, err := prepare(suite, r.settings(options))
	if err != nil {
		return err
	}
	_ = x.lower(ctx) // each rule has it too
	var mu sync.Mutex
	es := errands{}
	for _, c := range x.lowered() {
		if c.lowered.Job != nil {
			c.err = c.lowered.Job.Check(ctx)
		}
		requests := c.lowered.Requests
		if rows := c.lowered.Failing; rows != nil && c.FailedRowsSQL != "" {
			requests = append(slices.Clip(requests), measure.Request{Shape: measure.QueryCount, Scope: rows.Scope, SQL: rows.SQL, Rule: c.Name})
		}
		for _, request := range requests {
			es.add(request, func(answer measure.Result) {
				mu.Lock()
				defer mu.Unlock()
				if c.err == nil {
					c.err = answer.Err
				}
			})
		}
	}
	x.dispatch(ctx, es, measure.Engine.Check)
	return x.rejected(ctx)
}

// lowered lists the rules that are ready to be measured.
func (x *execution) lowered() []*check {
	return slices.DeleteFunc(x.active(), func(c *check) bool { return c.err != nil })
}

// rejected gives the mistakes that the database showed up. One that every rule has is the suite's.
func (x *execution) rejected(ctx context.Context) error {
	var found mistakes
	for _, c := range x.active() {
		switch {
		case c.err != nil && ctx.Err() != nil:
			return x.cutShort(ctx)
		case errors.Is(c.err, ErrUnavailable):
			return x.unchecked(c.err)
		case c.err != nil:
			found = append(found, Mistake{Index: c.index, Rule: c.Name, Message: c.err.Error(), Field: cause.FieldOf(c.err)})
		}
	}
	if len(found) > 1 && len(found) == len(x.active()) && !slices.ContainsFunc(found, func(m Mistake) bool { return m.Message != found[0].Message }) {
		found = mistakes{{Index: ofSuite, Message: found[0].Message, Field: found[0].Field}}
	}
	return x.suite.invalid(found)
}

// Plan is the statements that measure a suite.
type Plan struct {
	Merged   []Statement // as a run with the same options would send them
	Separate []Statement // with merging off
	Notes    []string    // such as that a pattern is matched in Go
}

// Explain gives a suite's statements without running them; it only asks for the table's columns.
// If some rules are wrong, it gives the plan of the others along with an [InvalidError].
func (r *Runner) Explain(ctx context.Context, suite Suite, options ...Option) (*Plan, error) {
	x, err := prepare(suite, r.settings(options))
	if err != nil {
		return nil, err
	}
	if x.lower(ctx) != nil {
		return nil, x.rejected(ctx)
	}
	p := new(Plan)
	x.explain(p, &p.Separate, true) // first, since it shows which rules cannot be written
	x.explain(p, &p.Merged, x.separate)
	p.Notes = distinct(p.Notes)
	return p, x.rejected(ctx)
}

func (x *execution) explain(p *Plan, list *[]Statement, separate bool) {
	es := errands{}
	for _, c := range x.lowered() {
		for _, request := range c.lowered.Requests {
			es.add(request, func(answer measure.Result) { c.err = answer.Err })
		}
	}
	if request, ok := x.unplacedCount(); ok {
		es.add(request, func(measure.Result) {})
	}
	for _, source := range slices.Sorted(maps.Keys(es)) {
		planner := x.planner(source)
		if planner.Separate = separate; planner.Writer == nil {
			continue
		}
		for _, batch := range planner.Pack(es[source].requests) {
			st, err := planner.Write(batch, false)
			if err != nil {
				es[source].done[batch[0].Places[0]](measure.Result{Err: err})
				continue
			}
			*list = append(*list, Statement{Source: source, SQL: st.SQL, Rules: batch.Rules()})
			if st.Match != nil {
				p.Notes = append(p.Notes, batch[0].Rule+": "+plan.MatchNote.String())
			}
		}
	}
	for _, c := range x.lowered() {
		if c.lowered.Job != nil {
			statements, err := c.lowered.Job.Explain()
			for _, st := range statements {
				*list = append(*list, Statement{Source: st.Source, SQL: st.SQL, Rules: []string{c.Name}})
			}
			c.err = err
		}
	}
}

// String gives the merged statements as a script, each after a comment that names its rules.
func (p *Plan) String() string {
	if p == nil {
		return "-- no plan"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "-- %s; %d with merging off", display.Count(len(p.Merged), "statement"), len(p.Separate))
	for _, note := range p.Notes {
		text.WriteString("\n-- " + display.Line(note))
	}
	for _, st := range p.Merged {
		text.WriteString("\n")
		if st.Source != "" {
			text.WriteString("\n-- on " + display.Line(st.Source))
		}
		for _, rule := range st.Rules {
			text.WriteString("\n-- " + display.Line(rule))
		}
		text.WriteString("\n" + st.SQL + ";")
	}
	return text.String()
}
