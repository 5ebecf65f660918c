// Package database executes planned statements on a database, and finds the request at fault when a
// shared one fails.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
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
	lost     error // why the host's transaction is gone
	hostInTx *bool // of a *sql.Conn, once known
}

func (e *Engine) dialect() dialect.Dialect { return e.Writer().Dialect }

// isUnrelated reports whether none of a statement's rules is to blame for its failure.
func isUnrelated(ctx context.Context, err error) bool {
	_, unstarted := errors.AsType[setupError](err)
	return unstarted || errors.Is(err, cause.ErrUnavailable) || ctx.Err() != nil
}

// ErrEnough is returned by a reader that wants no more rows.
var ErrEnough = errors.New("no more rows are wanted")

const firstRetryDelay = 250 * time.Millisecond

// Pause waits before a retry, twice as long for each attempt that has failed already.
func Pause(ctx context.Context, attempt int) {
	select {
	case <-ctx.Done():
	case <-time.After(firstRetryDelay << attempt):
	}
}

// query runs a statement and has read consume its rows. It is retried after a temporary error, so read
// must start afresh each time. If read cannot, set once: the error then matches measure.ErrCutOff, and
// the retry is left to the caller.
func (e *Engine) query(ctx context.Context, st plan.Statement, rules []string, once bool, read func(*sql.Rows) error) error {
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
			attempt, staleLeft = attempt-1, staleLeft-1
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
			return fmt.Errorf("%w: %w", measure.ErrCutOff, err)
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

// checkAlive gives up on the database unless its pool can still reach it, so that a dead one is not
// tried again for each statement.
func (e *Engine) checkAlive(parent context.Context, outage error) {
	ctx, cancel := context.WithTimeout(parent, cleanupTime)
	defer cancel()
	_, refused := errors.AsType[connectError](outage)
	if !refused && e.Handle.DB != nil && e.Handle.DB.PingContext(ctx) == nil {
		return
	}
	if parent.Err() != nil { // one statement was called off, which says nothing of the database
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.down = outage
}

// loseTransaction records that the host's transaction is gone, and gives the error of that.
func (e *Engine) loseTransaction(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lost = cause.Outage(fmt.Errorf("the transaction can no longer be used: %w", err))
	return e.lost
}

// Lost is why the host's transaction is gone, with all that was written in it, or nil if it is not.
func (e *Engine) Lost() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.lost
}

// scan calls each with the cells of every row, which are valid until it returns.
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
