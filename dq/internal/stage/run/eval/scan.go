package eval

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/internal/phrase"
)

// scan reads the rows once, and runs its compiled tasks on each row.
type scan struct {
	*Engine
	ctx        context.Context
	data       *Data
	dataErr    error    // why the data cannot be read
	shown      []string // the columns that are read for showing, and not through slots
	results    map[string]*result
	items      map[string]*value // the current item of each list
	slots      []*slot
	outcomes   map[string]*outcome
	counters   map[string]*task // by their conditions
	totals     map[string]total
	lookups    []*lookup
	tasks      []*task
	hasStopped bool // some task has an error

	comparedAs map[string]dialect.Kind // as in measure.RowQuery
	areGiven   bool                    // the slots have a database's values, also for its derived columns
	replayed   *sequence               // set while compiling expressions on its kept rows

	given     reflect.Value // the current row
	row       reflect.Value // the current row's struct or map, after following pointers
	number    int64         // of the row, from 1
	hasRows   bool          // some row was not malformed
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
	err  error
	step func() // nil if the task only counts its idle rows

	idle     *condition // if set, the step is skipped for rows where this is true
	idleRows int64
	lastIdle int64 // the number of the last such row
	twin     *task // if set, an earlier task with the same idle, which saves testing a row again

	slots []use
}

func (e *Engine) newScan(ctx context.Context) *scan {
	sc := &scan{
		Engine: e, ctx: ctx, outcomes: map[string]*outcome{}, counters: map[string]*task{},
		totals: map[string]total{}, results: map[string]*result{}, items: map[string]*value{},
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
	sc.settle(t)
	sc.tasks = append(sc.tasks, t)
	return t
}

// settle moves the error that has just occurred, if any, to the task that caused it.
func (sc *scan) settle(t *task) {
	if sc.taskErr != nil {
		sc.stop(t, sc.taskErr)
		sc.taskErr = nil
	}
}

// stop ends a task. It keeps the task's first error.
func (sc *scan) stop(t *task, err error) {
	t.err = cmp.Or(t.err, err)
	sc.hasStopped = true
}

var errConsumed = phrase.Errorf("the iterator has already been read, and could look empty if read again; " +
	"make a new source for each run, or use dq.Slice if a run must read the rows again")

// errEnough ends a scan early, with no error.
var errEnough = phrase.Errorf("no more rows are wanted")

// run runs every task on each row, and calls after once for each row. It returns an error if it could not
// read all the rows.
func (sc *scan) run(after func() error) error { return runAll([]*scan{sc}, after) }

// runAll is like run, for scans that share one reading of the rows. Only a file can have more than one.
func runAll(scans []*scan, after func() error) error {
	first := scans[0]
	if first.Data.consumed != nil && first.Data.consumed.Swap(true) {
		return errConsumed
	}
	if first.dataErr != nil {
		return first.dataErr
	}
	for _, sc := range scans {
		sc.fillLookups()
	}
	var err error
	if first.data.IsFile() {
		err = readFile(scans, after)
	} else {
		err = first.readValues(after)
	}
	switch {
	case errors.Is(err, errEnough):
		return nil
	case err != nil:
		return err
	case first.ctx.Err() != nil: // An iterator may stop without an error when its context ends.
		return context.Cause(first.ctx)
	}
	for _, sc := range scans {
		sc.failUnseen()
	}
	return nil
}

func (sc *scan) readValues(after func() error) error {
	for row, err := range sc.data.rows {
		if err := sc.take(row, err, after); err != nil {
			return err
		}
	}
	return nil
}

// take visits a row unless the context has ended, and then calls after.
func (sc *scan) take(row reflect.Value, readErr error, after func() error) error {
	if readErr == nil && sc.ctx.Err() != nil {
		return context.Cause(sc.ctx)
	}
	if err := sc.visit(row, readErr); err != nil {
		return err
	}
	sc.hasRows = sc.hasRows || sc.problem == nil
	return after()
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
			return phrase.Errorf("reading row %d: %w", sc.number, readErr)
		}
		sc.problem = malformed.Cause
		for _, s := range sc.slots {
			s.value.kind, s.inRow = null, false
		}
	case !sc.row.IsValid():
		return phrase.Errorf("row %d is a nil pointer", sc.number)
	default:
		sc.load()
	}
	sc.step()
	return nil
}

func (sc *scan) load() {
	var cells []record.Cell // A file's cells are read directly, which is much faster than through their fields.
	if sc.data.IsFile() {
		cells = fileRow(sc.row).Cells
	}
	for _, s := range sc.slots {
		var err error
		if len(cells) > 0 {
			err = s.value.setCell(&cells[s.cell])
		} else {
			err = s.read(sc.row, &s.value)
		}
		s.inRow = err == nil
		switch {
		case err == nil && !s.seen:
			s.seen = true
			sc.Data.Unseen.remove(s.name)
		case err != nil && !errors.Is(err, errNoKey):
			sc.failReaders(s, phrase.Errorf("row %d, column %q: %w", sc.number, s.name, err))
		}
	}
}

// failUnseen fails the tasks that need a key which no row had.
func (sc *scan) failUnseen() {
	for _, t := range sc.tasks {
		for _, u := range t.slots {
			if sc.hasRows && !u.seen && !u.isOptional && t.err == nil {
				const format = "no row has the key %q; check the spelling, or set the key to nil in the rows"
				sc.stop(t, phrase.Errorf(format, u.name))
			}
		}
	}
}

func (sc *scan) step() {
	for _, t := range sc.tasks {
		switch {
		case t.err != nil:
		case t.twin != nil && t.twin.lastIdle == sc.number && t.twin.err == nil:
		case t.idle != nil && t.idle.isTrue():
			t.idleRows++
			t.lastIdle = sc.number
		case t.step != nil:
			t.step()
		}
		sc.settle(t)
	}
}

func (sc *scan) failReaders(s *slot, err error) {
	for _, t := range sc.tasks {
		if t.err == nil && slices.ContainsFunc(t.slots, func(u use) bool { return u.slot == s }) {
			sc.stop(t, err)
		}
	}
}
