package dq

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
)

// Source is where data lives. Make one with [SQL], or of Go values with [Slice], [Seq], [Seq2] or [Stream].
type Source struct {
	door
	dialect dialect.Dialect
	handle  *run.Handle
	// open gives the engine of a source that is not a database.
	open func(x *execution, name string) measure.Engine
	err  error
}

// SQL is a database as a source. Statements on a pool run side by side. On a connection or a
// transaction they take turns, and in a transaction each runs under a savepoint, so a bad rule
// cannot abort the host's work.
func SQL[H *sql.DB | *sql.Conn | *sql.Tx](handle H, d dialect.Dialect) Source {
	if handle == nil || d == nil {
		return Source{err: errors.New("dq.SQL was given a nil database or dialect")}.withDoor()
	}
	h := &run.Handle{Turn: semaphore.NewWeighted(1)}
	switch handle := any(handle).(type) {
	case *sql.DB:
		h.DB = handle
	case *sql.Conn:
		h.Conn = handle
	case *sql.Tx:
		h.Tx = handle
	}
	return Source{dialect: d, handle: h}.withDoor()
}

func (s settings) source(name string) (Source, error) {
	source, ok := s.sources[name]
	switch {
	case !ok:
		known := slices.DeleteFunc(slices.Sorted(maps.Keys(s.sources)), func(name string) bool { return name == "" })
		if len(known) == 0 {
			return source, fmt.Errorf("there is no source %q; add it with dq.WithSource", name)
		}
		return source, fmt.Errorf("there is no source %q; %s", name, nearest.Hint(name, known))
	case source.err == nil && source.handle == nil && source.open == nil:
		return source, errors.New("the source is the zero dq.Source; make one with dq.SQL")
	}
	return source, source.err
}

// writer gives how a source's SQL is written, or nil if it is not a database.
func (x *execution) writer(name string) (*expr.Writer, error) {
	source, err := x.source(name)
	if err != nil || source.dialect == nil {
		return nil, err
	}
	if x.writers[name] == nil {
		x.writers[name] = expr.NewWriter(source.dialect, period.ZoneName(x.bound.Start))
	}
	return x.writers[name], nil
}

func (x *execution) planner(source string) plan.Planner {
	w, _ := x.writer(source)
	return plan.Planner{Writer: w, MaxGroups: x.limits.Groups, Separate: x.separate}
}

// engine gives what measures a source, whose name has been validated, in this run.
func (x *execution) engine(name string) measure.Engine {
	x.mu.Lock()
	defer x.mu.Unlock()
	if e, ok := x.engines[name]; ok {
		return e
	}
	source := x.sources[name]
	if source.open != nil {
		x.engines[name] = source.open(x, name)
		return x.engines[name]
	}
	e := &run.Engine{
		Handle: x.sharedHandle(source.handle), Planner: x.planner(name), Zone: x.bound.Zone(),
		Slots: x.slots, TimeLimit: x.ruleTimeout, Retries: x.retries, Trace: x.tracer(name),
	}
	if name == x.suite.Source {
		e.Session = x.session
	}
	x.engines[name] = e
	return e
}

// sharedHandle gives one handle to all sources on the same connection or transaction, so that their
// statements take turns.
func (x *execution) sharedHandle(h *run.Handle) *run.Handle {
	for _, name := range slices.Sorted(maps.Keys(x.sources)) {
		if other := x.sources[name].handle; other != nil && other.DB == h.DB && other.Conn == h.Conn && other.Tx == h.Tx {
			return other
		}
	}
	return h
}

// lostTransaction is why a transaction that the run reads from is gone, or nil if none is.
func (x *execution) lostTransaction() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, engine := range x.engines {
		if database, ok := engine.(*run.Engine); ok && database.Lost() != nil {
			return database.Lost()
		}
	}
	return nil
}
