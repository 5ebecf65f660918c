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

// scan reads the rows once, and runs its compiled tasks on each row.
type scan struct {
	*Engine
	ctx      context.Context
	slots    []*slot
	outcomes map[string]*outcome
	lookups  []*lookup
	tasks    []*task

	comparedAs map[string]dialect.Kind // as in measure.RowQuery
	replayed   *sequence               // set while compiling expressions on its kept rows

	given   reflect.Value // the current row
	row     reflect.Value // the current row's struct or map, after following pointers
	number  int64         // of the row, from 1
	taskErr error         // of the task that is being compiled or run
	used    []*slot
}

// slot is a column that some task reads, and its value in the current row.
type slot struct {
	field
	name  string
	value value
	seen  bool // some row had the column; a map may lack it
}

// task is the work on each row for one request or query. It stops at its first error.
type task struct {
	step  func()
	idle  *condition // if set, the step is skipped for rows where this is true
	slots []*slot
	err   error
}

func (e *Engine) newScan(ctx context.Context) *scan {
	return &scan{Engine: e, ctx: ctx, outcomes: map[string]*outcome{}}
}

func (sc *scan) fail(err error) {
	if err != nil && sc.taskErr == nil {
		sc.taskErr = err
	}
}

func (sc *scan) slot(name string) *slot {
	i := slices.IndexFunc(sc.slots, func(s *slot) bool { return s.name == name })
	if i < 0 {
		f, err := sc.Data.column(name)
		if err != nil {
			sc.fail(err)
			return new(slot)
		}
		i = len(sc.slots)
		sc.slots = append(sc.slots, &slot{field: f, name: name})
	}
	sc.used = append(sc.used, sc.slots[i])
	return sc.slots[i]
}

// add adds a task that runs the step which compile returns.
func (sc *scan) add(compile func() (step func())) *task {
	t := &task{step: compile()}
	t.slots, sc.used = sc.used, nil
	t.err, sc.taskErr = sc.taskErr, nil
	sc.tasks = append(sc.tasks, t)
	return t
}

var errConsumed = errors.New("the iterator has already been read, and could look empty if read again; " +
	"make a new source for each run, or use dq.Slice if a run must read the rows again")

// errEnough ends a scan early, with no error.
var errEnough = errors.New("no more rows are wanted")

// run runs every task on each row, and calls after once for each row. It returns an error if it could not
// read all the rows.
func (sc *scan) run(after func() error) error {
	if sc.Data.consumed != nil && sc.Data.consumed.Swap(true) {
		return errConsumed
	}
	sc.fillLookups()
	for row, err := range sc.Data.rows {
		sc.given, sc.row = row, row
		sc.number++
		for sc.row.Kind() == reflect.Pointer {
			sc.row = sc.row.Elem()
		}
		switch {
		case err != nil:
			return fmt.Errorf("reading row %d: %w", sc.number, err)
		case sc.ctx.Err() != nil:
			return context.Cause(sc.ctx)
		case !sc.row.IsValid():
			return fmt.Errorf("row %d is a nil pointer", sc.number)
		}
		sc.load()
		sc.step()
		err := after()
		if errors.Is(err, errEnough) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	if sc.ctx.Err() != nil { // an iterator may stop without an error when its context ends
		return context.Cause(sc.ctx)
	}
	for _, s := range sc.slots {
		if !s.seen && sc.number > 0 {
			err := fmt.Errorf("no row has the key %q; check the spelling, or set the key to nil in the rows", s.name)
			sc.failReaders(s, err)
		}
	}
	return nil
}

func (sc *scan) load() {
	for _, s := range sc.slots {
		if err := s.read(sc.row, &s.value); err == nil {
			s.seen = true
		} else if !errors.Is(err, errNoKey) {
			sc.failReaders(s, fmt.Errorf("row %d, column %q: %w", sc.number, s.name, err))
		}
	}
}

func (sc *scan) step() {
	for _, t := range sc.tasks {
		if t.err == nil && (t.idle == nil || t.idle.get() != yes) {
			t.step()
		}
		if sc.taskErr != nil {
			t.err, sc.taskErr = sc.taskErr, nil
		}
	}
}

func (sc *scan) failReaders(s *slot, err error) {
	for _, t := range sc.tasks {
		if t.err == nil && slices.Contains(t.slots, s) {
			t.err = err
		}
	}
}

// allowance counts what one task keeps in memory.
type allowance struct {
	scan *scan
	held int
}

// take reports whether there is room for one more key or value.
func (a *allowance) take() bool {
	a.held++
	if a.held > a.scan.MaxHeld {
		a.scan.fail(a.scan.tooManyHeld())
	}
	return a.held <= a.scan.MaxHeld
}

func (e *Engine) tooManyHeld() error {
	return cause.Errorf(reason.LimitExceeded, cause.Details{"limit": e.MaxHeld},
		"the rule exceeds the limit of %d keys or values held in memory; "+
			"check fewer rows at a time, or raise Limits.HeldValues", e.MaxHeld)
}
