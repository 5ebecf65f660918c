// Package database executes planned statements on a database. When a statement that several requests share fails,
// it finds the request that caused the failure.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/internal/phrase"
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
	// Trace is called when each statement starts. It returns the statement's context, and a function to call when
	// the statement ends.
	Trace func(ctx context.Context, st plan.Statement, rules []string) (context.Context, func(error))

	mu       sync.Mutex
	down     error // why no statement can run any more
	lost     error // why the host's transaction can no longer be used
	hostInTx *bool // of a *sql.Conn, once known
}

func (e *Engine) dialect() dialect.Dialect { return e.Writer().Dialect }

// isUnrelated reports whether a statement failed for a reason that is unrelated to its rules.
func isUnrelated(ctx context.Context, err error) bool {
	_, unstarted := errors.AsType[setupError](err)
	return unstarted || errors.Is(err, cause.ErrUnavailable) || ctx.Err() != nil
}

// ErrEnough is returned by a reader that wants no more rows.
var ErrEnough = phrase.Errorf("no more rows are wanted")

const firstRetryDelay = 250 * time.Millisecond

// Pause waits before a retry. The delay doubles with each failed attempt.
func Pause(ctx context.Context, attempt int) {
	select {
	case <-ctx.Done():
	case <-time.After(firstRetryDelay << attempt):
	}
}

// query runs a statement and calls read with its rows. It retries after a temporary error, so read must reset its
// state on each call. If read cannot do that, set once. A temporary error after read has started then matches
// measure.ErrCutOff, and the caller must retry.
func (e *Engine) query(
	ctx context.Context, st plan.Statement, rules []string, once bool, read func(*sql.Rows) error,
) error {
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
		finish(err)
		if err == nil {
			return nil
		}
		// Like database/sql, skip a pooled connection that had died while idle.
		if _, stale := errors.AsType[staleError](err); stale && e.Handle.DB != nil && staleLeft > 0 {
			attempt--
			staleLeft--
			continue
		}
		outage := errors.Is(err, cause.ErrUnavailable)
		temporary := (outage && e.Handle.DB != nil) || (!outage && e.dialect().Diagnose(err).Transient)
		switch {
		case attempt >= e.Retries || !temporary:
			if outage {
				e.checkAlive(ctx, err)
			}
			return err
		case once && started:
			return phrase.Errorf("%w: %w", measure.ErrCutOff, err)
		}
		Pause(ctx, attempt)
	}
}

func (e *Engine) unusable(ctx context.Context) error {
	if ctx.Err() != nil {
		return cause.Ended(ctx)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return cmp.Or(e.lost, e.down)
}

// checkAlive marks the database as down unless its pool can still reach it. This avoids trying an unreachable
// database again for each statement.
func (e *Engine) checkAlive(parent context.Context, outage error) {
	ctx, cancel := context.WithTimeout(parent, cleanupTime)
	defer cancel()
	_, refused := errors.AsType[connectError](outage)
	if !refused && e.Handle.DB != nil && e.Handle.DB.PingContext(ctx) == nil {
		return
	}
	if parent.Err() != nil { // One statement was cancelled. That does not mean that the database is down.
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.down = outage
}

// loseTransaction records that the host's transaction can no longer be used, and returns that error.
func (e *Engine) loseTransaction(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lost = cause.Outage(phrase.Errorf("the transaction can no longer be used: %w", err))
	return e.lost
}

// Lost returns an error if the host's transaction was lost, together with all of its writes.
func (e *Engine) Lost() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.lost
}

// scan calls each with the cells of every row. The cells are valid only during that call.
func scan(rows *sql.Rows, each func(cells []any) error) error {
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
