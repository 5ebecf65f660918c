package eval

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
)

// scan reads the rows once, and runs its compiled tasks on each row.
type scan struct {
	*Engine
	ctx      context.Context
	data     *Data
	dataErr  error    // why the data cannot be read
	shown    []string // the columns that are read for showing, and not through slots
	results  map[string]*result
	items    map[string]*value // the current item of each list
	slots    []*slot
	outcomes map[string]*outcome
	lookups  []*lookup
	tasks    []*task

	comparedAs map[string]dialect.Kind // as in measure.RowQuery
	areGiven   bool                    // the slots have a database's values, also for its derived columns
	replayed   *sequence               // set while compiling expressions on its kept rows

	given     reflect.Value // the current row
	row       reflect.Value // the current row's struct or map, after following pointers
	number    int64         // of the row, from 1
	problem   error         // why the current row is malformed, if it is
	undecided bool          // the user's condition that is being evaluated has met a value of the wrong type
	taskErr   error         // of the task that is being compiled or run
	used      []use
}

// slot is a column that some task reads, and its value in the current row.
type slot struct {
	field
	name  string
	value value
	inRow bool // the current row has the column; a map may lack it
	seen  bool // some row had it
}

// use is a task's use of a slot.
type use struct {
	*slot
	isOptional bool // it is not an error if no row has the column
}

// task is the work on each row for one request or query. It stops at its first error.
type task struct {
	step  func()
	idle  *condition // if set, the step is skipped for rows where this is true
	slots []use
	err   error
}

func (e *Engine) newScan(ctx context.Context) *scan {
	sc := &scan{
		Engine: e, ctx: ctx, outcomes: map[string]*outcome{}, results: map[string]*result{}, items: map[string]*value{},
	}
	sc.data, sc.dataErr = e.open(ctx)
	return sc
}

func (sc *scan) fail(err error) {
	if err != nil && sc.taskErr == nil {
		sc.taskErr = err
	}
}

func (sc *scan) slot(column *expr.Expr) *slot {
	name := column.Text
	i := slices.IndexFunc(sc.slots, func(s *slot) bool { return s.name == name })
	if i < 0 {
		f, err := sc.data.column(name)
		if err != nil {
			sc.fail(err)
			return new(slot)
		}
		i = len(sc.slots)
		sc.slots = append(sc.slots, &slot{field: f, name: name})
	}
	sc.used = append(sc.used, use{sc.slots[i], column.Optional})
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
	if sc.dataErr != nil {
		return sc.dataErr
	}
	sc.fillLookups()
	columns := append(lists.Map(sc.slots, func(s *slot) string { return s.name }), sc.shown...)
	hasRows := false
	for row, err := range sc.data.read(sc.ctx, columns) {
		if err == nil && sc.ctx.Err() != nil {
			return context.Cause(sc.ctx)
		}
		if err := sc.visit(row, err); err != nil {
			return err
		}
		hasRows = hasRows || sc.problem == nil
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
	if hasRows {
		sc.failUnseen()
	}
	return nil
}

// visit runs every task on a row, which came with the error readErr.
func (sc *scan) visit(row reflect.Value, readErr error) error {
	sc.given, sc.row, sc.problem = row, row, nil
	sc.number++
	for sc.row.Kind() == reflect.Pointer && !sc.data.IsFile() { // The cells of a file are read through the pointer.
		sc.row = sc.row.Elem()
	}
	switch {
	case readErr != nil:
		malformed, ok := errors.AsType[Malformed](readErr)
		if !ok || !sc.data.MayBeMalformed {
			return fmt.Errorf("reading row %d: %w", sc.number, readErr)
		}
		sc.problem = malformed.Cause
		for _, s := range sc.slots {
			s.value.kind, s.inRow = null, false
		}
	case !sc.row.IsValid():
		return fmt.Errorf("row %d is a nil pointer", sc.number)
	default:
		sc.load()
	}
	sc.step()
	return nil
}

func (sc *scan) load() {
	for _, s := range sc.slots {
		err := s.read(sc.row, &s.value)
		s.inRow = err == nil
		switch {
		case err == nil && !s.seen:
			s.seen = true
			sc.Data.Unseen.remove(s.name)
		case err != nil && !errors.Is(err, errNoKey):
			sc.failReaders(s, fmt.Errorf("row %d, column %q: %w", sc.number, s.name, err))
		}
	}
}

// failUnseen fails the tasks that need a key which no row had.
func (sc *scan) failUnseen() {
	for _, t := range sc.tasks {
		for _, u := range t.slots {
			if !u.seen && !u.isOptional && t.err == nil {
				t.err = fmt.Errorf("no row has the key %q; check the spelling, or set the key to nil in the rows",
					u.name)
			}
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
		if t.err == nil && slices.ContainsFunc(t.slots, func(u use) bool { return u.slot == s }) {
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
