// Package run executes planned statements on a database, and finds the request at fault when a
// shared one fails.
package run

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/measure"
	"github.com/assay/assay/internal/plan"
)

// Engine is a measure.Engine for one database and one run.
type Engine struct {
	Handle    *Handle
	Planner   plan.Planner
	Zone      *time.Location
	Session   []string
	Slots     *semaphore.Weighted // one for each statement that may run at once
	TimeLimit time.Duration       // of one statement; 0 for none
	Retries   int
	// Trace is told of each statement as it starts, and returns its context and what to call at its end.
	Trace func(ctx context.Context, st plan.Statement, rules []string) (context.Context, func(error))

	mu       sync.Mutex
	down     error // why no statement can run any more
	hostInTx *bool // of a *sql.Conn, once known
}

func (e *Engine) dialect() dialect.Dialect { return e.Planner.Writer.Dialect }

// unrelatedError is a failure that none of a statement's rules is to blame for.
type unrelatedError struct {
	error
	mayPass bool
}

func (e unrelatedError) Unwrap() error { return e.error }

func (unrelatedError) Is(target error) bool { return target == measure.ErrUnavailable }

func isUnrelated(ctx context.Context, err error) bool {
	return errors.Is(err, measure.ErrUnavailable) || ctx.Err() != nil
}

// ErrEnough is returned by a reader that wants no more rows.
var ErrEnough = errors.New("no more rows are wanted")

const firstRetryDelay = 250 * time.Millisecond

// Query runs a statement and has read consume its rows. It is tried again after an error that may
// pass, so read must start afresh each time, or be given once as true.
func (e *Engine) Query(ctx context.Context, st plan.Statement, rules []string, once bool, read func(*sql.Rows) error) error {
	staleLeft := 0
	if e.Handle.DB != nil {
		staleLeft = e.Handle.DB.Stats().Idle
	}
	for attempt := 0; ; attempt++ {
		if err := e.unusable(ctx); err != nil {
			return err
		}
		traced, finish := e.Trace(ctx, st, rules)
		started := false
		err := e.attempt(traced, st, func(rows *sql.Rows) error {
			started = true
			return read(rows)
		})
		if finish(err); err == nil {
			return nil
		}
		// Like database/sql, pass over a pooled connection that had died while idle.
		if _, stale := errors.AsType[staleError](err); stale && e.Handle.DB != nil && staleLeft > 0 {
			attempt, staleLeft = attempt-1, staleLeft-1
			continue
		}
		unrelated, isUnrelated := errors.AsType[unrelatedError](err)
		mayPass := unrelated.mayPass || e.dialect().Diagnose(err).Transient
		if attempt >= e.Retries || !mayPass || (once && started) {
			if isUnrelated {
				e.checkAlive(ctx, err)
			}
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(firstRetryDelay << attempt):
		}
	}
}

func (e *Engine) unusable(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.down
}

// checkAlive gives up on the database unless its pool can still reach it, so that a dead one is not
// tried again for each statement.
func (e *Engine) checkAlive(parent context.Context, cause error) {
	ctx, cancel := context.WithTimeout(parent, cleanupTime)
	defer cancel()
	if _, refused := errors.AsType[connectError](cause); !refused && e.Handle.DB != nil && e.Handle.DB.PingContext(ctx) == nil {
		return
	}
	if parent.Err() != nil { // one statement was called off, which says nothing of the database
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.down = cause
}

// Describe finds the columns of a relation.
func (e *Engine) Describe(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	columns, err := e.columns(ctx, plan.Describe(r))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", r.Name, err)
	}
	table := &expr.Table{Relation: r, TimesAsText: e.Planner.Writer.Features.TimesAsText}
	for _, c := range columns {
		table.Columns = append(table.Columns, expr.Column(c.Name, e.dialect().TypeOf(c)))
	}
	return table, nil
}

// columns asks the engine itself for the columns of a query if the dialect can, and else the driver.
func (e *Engine) columns(ctx context.Context, query string) ([]dialect.Column, error) {
	ask := func(statement string, read func(*sql.Rows) ([]dialect.Column, error)) (columns []dialect.Column, err error) {
		err = e.Query(ctx, plan.Statement{SQL: statement, Purpose: dialect.PurposeDescribe}, nil, false, func(rows *sql.Rows) (err error) {
			columns, err = read(rows)
			return err
		})
		return columns, err
	}
	describe, err := e.Planner.Writer.Apply(dialect.OpDescribe, query)
	if err != nil {
		return ask(query, driverColumns)
	}
	columns, err := ask(describe, describedColumns)
	if err != nil || !e.Planner.Writer.Features.DescribeTwice {
		return columns, err
	}
	reported, err := ask(query, driverColumns)
	if err != nil {
		return nil, err
	}
	if len(reported) != len(columns) {
		return nil, errors.New("its columns changed while they were being read")
	}
	for i := range columns {
		columns[i].DriverTypeName = reported[i].TypeName
	}
	return columns, nil
}

func driverColumns(rows *sql.Rows) ([]dialect.Column, error) {
	types, err := rows.ColumnTypes()
	columns := make([]dialect.Column, len(types))
	for i, t := range types {
		precision, scale, _ := t.DecimalSize()
		columns[i] = dialect.Column{
			Name: t.Name(), TypeName: strings.ToUpper(t.DatabaseTypeName()), Precision: int(precision), Scale: int(scale),
		}
	}
	return columns, err
}

func describedColumns(rows *sql.Rows) (columns []dialect.Column, err error) {
	err = Scan(rows, func(cells []any) error {
		if len(cells) < 2 {
			return errors.New("the description of a table needs a name and a type for each column")
		}
		columns = append(columns, dialect.Column{Name: asText(cells[0]), TypeName: strings.ToUpper(asText(cells[1]))})
		return nil
	})
	return columns, err
}

// Scan calls each with the cells of every row, which are valid until it returns.
func Scan(rows *sql.Rows, each func(cells []any) error) error {
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	cells, targets := make([]any, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := each(cells); err != nil {
			return err
		}
	}
	return rows.Err()
}
