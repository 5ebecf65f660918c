// Package session manages the sources of one run, an engine for each source, and a cache of table descriptions.
package session

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Options configure how a session reads its sources.
type Options struct {
	Sources     map[string]Source
	Limits      limit.Limits
	Slots       *semaphore.Weighted // one for each statement that may run at once
	Separate    bool                // each request gets its own statement
	Checksums   bool                // a comparison of two databases skips the ranges whose checksums are equal
	RuleTimeout time.Duration
	Retries     int
	Language    phrase.Language // of the text that is added to failing rows
	// Trace, if set, is called when each statement starts. It returns the statement's context, and a function to
	// call when the statement ends.
	Trace func(context.Context, measure.Statement) (context.Context, func(error))
	// Watch, if set, returns what to collect from the scope's Go values while they are read.
	Watch func() (eval.Watch, error)
}

// DefaultConcurrency is the default number of statements that may run at once.
const DefaultConcurrency = 10

// Session reads the sources of one run. Only its engines are safe for concurrent use.
type Session struct {
	Options
	Setup []string  // the SET statements for the scope's source
	Gate  load.Gate // if set, a table with staged rows is read as it will be when they are published

	scope   *scope.Definition
	writers map[string]*expr.Writer
	tables  map[string]described
	staged  map[string]described // the tables as they are with the Gate

	mu        sync.Mutex // guards the engines
	databases map[string]*database.Engine
	values    map[string]*eval.Engine
}

type described struct {
	table *expr.Table
	err   error
}

// New returns a session for the rows of a scope, and makes it the scope's Writer.
func New(own *scope.Definition, o Options) *Session {
	s := &Session{
		Options: o, scope: own, writers: map[string]*expr.Writer{}, tables: map[string]described{},
		staged:    map[string]described{},
		databases: map[string]*database.Engine{}, values: map[string]*eval.Engine{},
	}
	own.Writer = s.writer
	return s
}

func (s *Session) writer(name string) (*expr.Writer, error) {
	source, err := s.Source(name)
	if err != nil || source.Dialect == nil {
		return nil, err
	}
	if s.writers[name] == nil {
		s.writers[name] = expr.NewWriter(source.Dialect, period.ZoneName(s.scope.Start))
	}
	return s.writers[name], nil
}

// SetUp fills in the parameters of a suite's SET statements, and checks them. inTx is true if the run will use a
// transaction instead of the pool.
func (s *Session) SetUp(statements []string, inTx bool) error {
	sql, err := s.scope.SQL(s.scope.Source)
	switch {
	case err != nil || len(statements) == 0:
		return err
	case sql.Writer == nil:
		return params.ErrNoSQL
	}
	handle := *s.Own().Handle
	if inTx {
		handle.DB = nil
	}
	if err := handle.CheckSession(sql.Writer.Features); err != nil {
		return err
	}
	for _, statement := range statements {
		filled, err := sql.Setting(statement)
		if err != nil {
			return err
		}
		s.Setup = append(s.Setup, filled)
	}
	return nil
}

// Engine returns the engine that measures a source. The source's name must have been checked.
func (s *Session) Engine(name string) measure.Engine {
	if s.Sources[name].Values != nil {
		return s.valuesEngine(name)
	}
	return s.databaseEngine(name)
}

// Conn returns the Conn that runs statements on a source, or nil if the source is not a database.
func (s *Session) Conn(name string) database.Conn {
	if s.Sources[name].Handle == nil {
		return nil
	}
	return s.databaseEngine(name)
}

func (s *Session) databaseEngine(name string) *database.Engine {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.databases[name]; ok {
		return e
	}
	w, _ := s.writer(name)
	e := &database.Engine{
		Handle:  s.sharedHandle(s.Sources[name].Handle),
		Planner: plan.Planner{Writer: w, MaxGroups: s.Limits.Groups, Separate: s.Separate},
		Zone:    s.scope.Zone(), Slots: s.Slots, TimeLimit: s.RuleTimeout, Retries: s.Retries,
		Trace: func(ctx context.Context, st plan.Statement, rules []string) (context.Context, func(error)) {
			if s.Trace == nil {
				return ctx, func(error) {}
			}
			return s.Trace(ctx, measure.Statement{Source: name, SQL: st.SQL, Rules: rules})
		},
	}
	if name == s.scope.Source {
		e.Session = s.Setup
	}
	s.databases[name] = e
	return e
}

// Table returns the columns of a relation. It describes each relation only once.
func (s *Session) Table(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	table, err := s.stored(ctx, r)
	if err != nil || s.Gate == nil || r.IsQuery || !s.Own().Handle.Is(s.Sources[r.Source].Handle) {
		return table, err
	}
	d, ok := s.staged[r.Key()]
	if !ok {
		d.table, d.err = s.withStagedRows(ctx, table, r == s.scope.Relation)
		s.staged[r.Key()] = d
	}
	return d.table, d.err
}

func (s *Session) stored(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	d, ok := s.tables[r.Key()]
	if !ok {
		if s.Slots.Acquire(ctx, 1) == nil { // Otherwise the context has ended, and Describe reports that.
			defer s.Slots.Release(1)
		}
		d.table, d.err = s.Engine(r.Source).Describe(ctx, r)
		if d.err == nil && r == s.scope.Relation {
			d.err = d.table.ReadAs(s.scope.ReadAs)
		}
		s.tables[r.Key()] = d
	}
	return d.table, d.err
}

// OwnTable returns the result of Table for the scope's relation. Both results are nil before that call.
func (s *Session) OwnTable() (*expr.Table, error) {
	d, ok := s.staged[s.scope.Relation.Key()]
	if !ok {
		d = s.tables[s.scope.Relation.Key()]
	}
	return d.table, d.err
}

// Adopt copies the table descriptions of another session.
func (s *Session) Adopt(other *Session) {
	for key, d := range other.tables {
		if d.err == nil {
			s.tables[key] = d
		}
	}
}

// LostTransaction returns an error if a transaction that the session reads from can no longer be used.
func (s *Session) LostTransaction() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.databases {
		if err := e.Lost(); err != nil {
			return err
		}
	}
	return nil
}
