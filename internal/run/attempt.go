package run

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/plan"
)

// grace lets the server's own time limit strike first, since a driver's often costs the connection.
const grace = 200 * time.Millisecond

// setupError is a failure before the statement itself was sent.
type setupError struct{ error }

func (e setupError) Unwrap() error { return e.error }

// staleError is a setupError on a connection that turned out to be dead.
type staleError struct{ error }

func (e staleError) Unwrap() error { return e.error }

// attempt runs a statement once, leaving its connection as it found it.
func (e *Engine) attempt(ctx context.Context, st plan.Statement, read func(*sql.Rows) error) error {
	prepared := dialect.Statement{SQL: st.SQL, Purpose: st.Purpose, Timeout: e.TimeLimit}
	if deadline, ok := ctx.Deadline(); ok && (e.TimeLimit == 0 || time.Until(deadline) < e.TimeLimit) {
		prepared.Timeout = max(time.Until(deadline), 0) + grace
	}
	prepared = e.dialect().Prepare(prepared)

	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer c.release(ctx)
	err = e.guarded(ctx, c, prepared, read)
	if err != nil && e.dialect().Diagnose(err).Stale {
		err = e.guarded(ctx, c, prepared, read)
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if hint := e.dialect().Diagnose(err).Hint; hint != "" {
		err = fmt.Errorf("%w; %s", err, hint)
	}
	if !c.interrupted && !c.alive(ctx) {
		if _, unstarted := errors.AsType[setupError](err); unstarted {
			err = staleError{err}
		}
		what := "the connection was lost"
		if e.Handle.Tx != nil {
			what = "the transaction can no longer be used"
		}
		return unrelatedError{fmt.Errorf("%s: %w", what, err), e.Handle.DB != nil}
	}
	return err
}

func (e *Engine) guarded(parent context.Context, c *connection, st dialect.Statement, read func(*sql.Rows) error) (err error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	started := time.Now()
	if e.TimeLimit > 0 {
		defer time.AfterFunc(e.TimeLimit+grace, cancel).Stop()
	}
	defer func() {
		c.interrupted = ctx.Err() != nil
		if leaveErr := c.leave(parent); err == nil && !c.interrupted && leaveErr != nil {
			err = unrelatedError{error: fmt.Errorf("restoring the connection: %w", leaveErr)}
		}
		if err != nil && e.TimeLimit > 0 && time.Since(started) >= e.TimeLimit {
			err = fmt.Errorf("it passed the time limit of %s for a rule", e.TimeLimit)
		}
	}()
	if err := c.enter(ctx, st.Setup); err != nil {
		return unrelatedError{error: setupError{err}}
	}
	rows, err := c.QueryContext(ctx, st.SQL)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err = read(rows); err != nil && e.Handle.DB != nil && st.Purpose == dialect.PurposeRows {
		cancel() // or closing would fetch every row that is left
	}
	switch {
	case errors.Is(err, ErrEnough):
		return nil
	case err != nil:
		return err
	}
	return errors.Join(rows.Err(), rows.Close())
}
