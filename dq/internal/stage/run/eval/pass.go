package eval

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect/reason"
)

// pass is one reading of the rows, with the tasks that were compiled for it.
type pass struct {
	*Engine
	ctx      context.Context
	slots    []*slot
	outcomes map[string]*outcome
	lookups  []*lookup
	tasks    []*task

	comparedAs map[string]dialect.Kind // as in measure.RowQuery

	given  reflect.Value // the current row
	row    reflect.Value // the struct that it is or points to, or the map
	number int64         // of the row, from 1
	fault  error         // of the task that is being compiled or run
	used   []*slot
}

// slot is a column that some task reads, and its value in the current row.
type slot struct {
	field
	name  string
	value value
	seen  bool // some row had it, which for a map is not a given
}

// task is what is done with each row for one request or query. It ends at its first error.
type task struct {
	step  func()
	idle  *condition // if set, the step has nothing to do where this holds
	slots []*slot
	err   error
}

func (e *Engine) newPass(ctx context.Context) *pass {
	return &pass{Engine: e, ctx: ctx, outcomes: map[string]*outcome{}}
}

func (p *pass) fail(err error) {
	if err != nil && p.fault == nil {
		p.fault = err
	}
}

func (p *pass) slot(name string) *slot {
	i := slices.IndexFunc(p.slots, func(s *slot) bool { return s.name == name })
	if i < 0 {
		f, err := p.Data.column(name)
		if p.fail(err); err != nil {
			return new(slot)
		}
		i, p.slots = len(p.slots), append(p.slots, &slot{field: f, name: name})
	}
	p.used = append(p.used, p.slots[i])
	return p.slots[i]
}

// add makes a task of the step that compile gives.
func (p *pass) add(compile func() (step func())) *task {
	t := &task{step: compile()}
	t.slots, t.err, p.used, p.fault = p.used, p.fault, nil, nil
	p.tasks = append(p.tasks, t)
	return t
}

var errSpent = errors.New("the iterator has already been read, and a second reading could look empty; " +
	"make a new source for each run, or give dq.Slice the rows where a run must read them again")

// errEnough ends a pass early, with no error.
var errEnough = errors.New("no more rows are wanted")

// run gives every row to each task, and then calls after. The error is why the rows were not all read.
func (p *pass) run(after func() error) error {
	if p.Data.spent != nil && p.Data.spent.Swap(true) {
		return errSpent
	}
	p.fillLookups()
	for row, err := range p.Data.rows {
		p.given, p.row, p.number = row, row, p.number+1
		for p.row.Kind() == reflect.Pointer {
			p.row = p.row.Elem()
		}
		switch {
		case err != nil:
			return fmt.Errorf("reading row %d: %w", p.number, err)
		case p.ctx.Err() != nil:
			return context.Cause(p.ctx)
		case !p.row.IsValid():
			return fmt.Errorf("row %d is a nil pointer", p.number)
		}
		p.load()
		p.step()
		if err := after(); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	if p.ctx.Err() != nil { // an iterator may end quietly when its context does
		return context.Cause(p.ctx)
	}
	for _, s := range p.slots {
		if !s.seen && p.number > 0 {
			p.failReaders(s, fmt.Errorf("no row has the key %q; mend its spelling, or give the rows a nil for it", s.name))
		}
	}
	return nil
}

func (p *pass) load() {
	for _, s := range p.slots {
		if err := s.read(p.row, &s.value); err == nil {
			s.seen = true
		} else if !errors.Is(err, errNoKey) {
			p.failReaders(s, fmt.Errorf("row %d, column %q: %w", p.number, s.name, err))
		}
	}
}

func (p *pass) step() {
	for _, t := range p.tasks {
		if t.err == nil && (t.idle == nil || t.idle.get() != yes) {
			t.step()
		}
		if p.fault != nil {
			t.err, p.fault = p.fault, nil
		}
	}
}

func (p *pass) failReaders(s *slot, err error) {
	for _, t := range p.tasks {
		if t.err == nil && slices.Contains(t.slots, s) {
			t.err = err
		}
	}
}

// allowance counts what one task keeps in memory.
type allowance struct {
	pass *pass
	held int
}

// take reports whether there is room for one more key or value.
func (a *allowance) take() bool {
	if a.held++; a.held > a.pass.MaxHeld {
		a.pass.fail(a.pass.tooManyHeld())
	}
	return a.held <= a.pass.MaxHeld
}

func (e *Engine) tooManyHeld() error {
	return cause.Errorf(reason.LimitExceeded, cause.Details{"limit": e.MaxHeld},
		"the rule passes the limit of %d keys or values held in memory; "+
			"check fewer rows at a time, or raise Limits.HeldValues", e.MaxHeld)
}
