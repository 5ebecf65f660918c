package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// grace lets the server's timeout expire first, because a timeout in the driver often closes the connection.
const grace = 200 * time.Millisecond

// setupError is a failure before the statement itself was sent, so none of its rules caused it.
type setupError struct{ error }

func (e setupError) Unwrap() error { return e.error }

// staleError is a setupError on a connection that turned out to be dead.
type staleError struct{ error }

func (e staleError) Unwrap() error { return e.error }

// attempt runs a statement once, and then restores the state of its connection.
func (e *Engine) attempt(ctx context.Context, st plan.Statement, read func(*sql.Rows) error) error {
	prepared := dialect.Statement{
		SQL: st.SQL, Purpose: st.Purpose, Timeout: e.TimeLimit, RefuseHiddenRows: st.RefuseHiddenRows,
	}
	if deadline, ok := ctx.Deadline(); ok && (e.TimeLimit == 0 || time.Until(deadline) < e.TimeLimit) {
		prepared.Timeout = max(time.Until(deadline), 0) + grace
	}
	prepared = e.dialect().Prepare(prepared)

	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer c.release(ctx)
	if err := e.unusable(ctx); err != nil { // The previous statement may have lost the transaction.
		return err
	}
	err = e.guarded(ctx, c, prepared, read)
	if err != nil && c.notRestored == nil && e.dialect().Diagnose(err).Stale {
		err = e.guarded(ctx, c, prepared, read)
	}
	if c.notRestored != nil && c.inSavepoint {
		// A deadlock on MySQL rolls back the whole transaction, and later statements would run outside it.
		err = e.loseTransaction(cmp.Or(err, c.notRestored))
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return cause.Ended(ctx)
	}
	if e.Lost() != nil {
		return err
	}
	return e.explain(ctx, c, err)
}

// explain adds details to an error, from the dialect's diagnosis and the state of the connection.
func (e *Engine) explain(ctx context.Context, c *connection, err error) error {
	diagnosis := e.dialect().Diagnose(err)
	if diagnosis.Hint != "" {
		err = phrase.Errorf("%w; %s", err, hintText(diagnosis.Hint))
	}
	switch {
	case c.interrupted || c.alive(ctx):
	case e.Handle.Tx != nil:
		return e.loseTransaction(err)
	default:
		if _, unstarted := errors.AsType[setupError](err); unstarted {
			err = staleError{err}
		}
		return cause.Outage(phrase.Errorf("the connection was lost: %w", err))
	}
	if diagnosis.Denied {
		return cause.Default(reason.Denied, err)
	}
	return cause.Default(reason.QueryFailed, err)
}

// hintText returns a dialect's hint. Those of this module's dialects are formats of the catalogue. Any other must
// not be changed by being read as one.
func hintText(hint string) phrase.Text {
	text := phrase.Word(phrase.Format(hint)) //nolint:unconvert // It tells the catalogue's test that this is meant.
	if text.String() == hint {
		return text
	}
	return phrase.Plain(hint)
}

func (e *Engine) guarded(
	parent context.Context, c *connection, st dialect.Statement, read func(*sql.Rows) error,
) (err error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	started := time.Now()
	if e.TimeLimit > 0 {
		defer time.AfterFunc(e.TimeLimit+grace, cancel).Stop()
	}
	defer func() {
		c.interrupted = ctx.Err() != nil
		c.notRestored = c.leave(parent)
		if err == nil && !c.interrupted && c.notRestored != nil {
			err = cause.Outage(phrase.Errorf("restoring the connection: %w", c.notRestored))
		}
		if err != nil && e.TimeLimit > 0 && time.Since(started) >= e.TimeLimit {
			err = cause.Errorf(reason.Timeout, cause.Details{"limit": e.TimeLimit},
				"the query exceeded the rule timeout of %s", phrase.Duration(e.TimeLimit.String()))
		}
	}()
	if err := c.enter(ctx, st.Setup); err != nil {
		return setupError{err}
	}
	rows, err := c.QueryContext(ctx, st.SQL)
	if err != nil {
		return err
	}
	defer rows.Close()
	err = read(rows)
	if err != nil && rows.Err() == nil && e.Handle.DB != nil && st.Purpose == dialect.PurposeRows {
		cancel() // Otherwise Close would fetch all the remaining rows.
	}
	switch {
	case errors.Is(err, ErrEnough):
		return nil
	case err != nil:
		return err
	}
	return errors.Join(rows.Err(), rows.Close())
}
