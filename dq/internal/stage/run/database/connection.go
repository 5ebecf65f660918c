package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/phrase"
)

const cleanupTime = 5 * time.Second

// Handle is the host program's pool, connection or transaction. Exactly one is set.
type Handle struct {
	DB   *sql.DB
	Conn *sql.Conn
	Tx   *sql.Tx
	Turn *semaphore.Weighted // has size 1, so that one statement runs on a Conn or a Tx at a time
}

// Is reports whether two handles have the same pool, connection or transaction. The other may be nil.
func (h *Handle) Is(other *Handle) bool {
	return other != nil && other.DB == h.DB && other.Conn == h.Conn && other.Tx == h.Tx
}

// IsPool reports whether the handle can replace a connection that is lost.
func (h *Handle) IsPool() bool { return h.DB != nil }

// HasOneConnection reports whether only one statement can run on the handle at a time.
func (h *Handle) HasOneConnection() bool { return h.DB == nil || h.DB.Stats().MaxOpenConnections == 1 }

// CheckSession returns an error if the engine has no SET statements, or if a suite's SET statements would affect
// the host's own queries.
func (h *Handle) CheckSession(f dialect.Features) error {
	switch {
	case f.Session == "":
		return phrase.Errorf("%s has no SET statements", f.Name)
	case f.Session == dialect.SessionConnection && h.DB == nil:
		return phrase.Errorf("on %s a SET would stay in effect on your connection after the run; "+
			"run it yourself, or use a *sql.DB", f.Name)
	}
	return nil
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// connection is where one statement runs.
type connection struct {
	querier
	engine      *Engine
	conn        *sql.Conn // nil in the host's transaction
	undo        []func(context.Context) error
	identity    identity // set if it is needed to cancel a query
	spoilt      bool     // it must not go back to the pool
	interrupted bool
	inSavepoint bool  // in the host's transaction
	notRestored error // why leave failed
}

type connectError struct{ error }

func (e connectError) Unwrap() error { return e.error }

func (e *Engine) connect(ctx context.Context) (*connection, error) {
	h := e.Handle
	if h.DB != nil {
		conn, err := h.DB.Conn(ctx)
		if err != nil {
			if ctx.Err() != nil {
				return nil, cause.Ended(ctx)
			}
			return nil, cause.Outage(connectError{phrase.Errorf("cannot connect: %w", err)})
		}
		return &connection{querier: conn, engine: e, conn: conn}, nil
	}
	if err := h.Turn.Acquire(ctx, 1); err != nil {
		return nil, cause.Ended(ctx)
	}
	if h.Tx != nil {
		return &connection{querier: h.Tx, engine: e}, nil
	}
	return &connection{querier: h.Conn, engine: e, conn: h.Conn}, nil
}

func (c *connection) features() dialect.Features { return c.engine.Planner.Writer.Features }

func (c *connection) savepoint() expr.Savepoint {
	return expr.NewSavepoint(c.engine.dialect(), "assay")
}

func (c *connection) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := c.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (c *connection) undoWith(statements ...string) {
	c.undo = append(c.undo, func(ctx context.Context) error { return c.exec(ctx, statements...) })
}

// enter makes the connection read-only if the engine supports that, and applies the settings.
func (c *connection) enter(ctx context.Context, setup []string) error {
	f := c.features()
	undoable, err := c.begin(ctx)
	if err != nil {
		return err
	}
	// The host's transaction can end at any time, and its connection would then return to the pool still read-only.
	// So in a transaction, the savepoint undoes any write instead.
	if f.ReadOnly.On != "" && (c.conn != nil || !undoable) {
		var on bool
		if f.ReadOnly.Query != "" {
			if err := c.QueryRowContext(ctx, f.ReadOnly.Query).Scan(&on); err != nil {
				return err
			}
		}
		if !on {
			c.undoWith(f.ReadOnly.Off) // This comes first, because a cancelled statement may still take effect.
			if err := c.exec(ctx, f.ReadOnly.On); err != nil {
				return err
			}
		}
	}
	if f.ConnectionID != "" && c.engine.Handle.DB != nil {
		if c.identity, err = identify(ctx, c, f.ConnectionID); err != nil {
			return err
		}
	}
	if undoable {
		if err := c.exec(ctx, setup...); err != nil {
			return err
		}
	}
	c.spoilt = c.spoilt || (len(c.engine.Session) > 0 && f.Session == dialect.SessionConnection)
	if err := c.exec(ctx, c.engine.Session...); err != nil {
		return phrase.Errorf("session: %w", err)
	}
	return nil
}

// begin opens the savepoint or transaction that leave rolls back, and reports whether there is one.
func (c *connection) begin(ctx context.Context) (bool, error) {
	f := c.features()
	inTx := c.conn == nil || (c.engine.Handle.Conn != nil && c.hostInTx(ctx))
	switch {
	case inTx && f.Savepoints:
		savepoint := c.savepoint()
		if err := c.exec(ctx, savepoint.Set); err != nil {
			return false, err
		}
		c.inSavepoint = true
		c.undoWith(savepoint.RollBack, savepoint.Release)
		return true, nil
	case f.BeginReadOnly != "" && c.engine.Handle.DB != nil:
		c.undoWith("ROLLBACK") // This comes first, because a cancelled statement may still take effect.
		return true, c.exec(ctx, f.BeginReadOnly)
	case inTx || !f.ReadOnlyTx:
		return false, nil
	}
	tx, err := c.conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return false, err
	}
	c.querier = tx
	c.undo = append(c.undo, func(context.Context) error {
		c.querier = c.conn
		if err := tx.Rollback(); !errors.Is(err, sql.ErrTxDone) {
			return err
		}
		return nil
	})
	return true, nil
}

// hostInTx reports whether the host has a transaction open on its *sql.Conn. Starting our own transaction would
// commit it or roll it back. The test is to release a savepoint, which works only inside a transaction.
func (c *connection) hostInTx(ctx context.Context) bool {
	e := c.engine
	if e.hostInTx == nil && c.features().Savepoints { // The handle's Turn guards e.hostInTx.
		savepoint := c.savepoint()
		err := c.exec(ctx, savepoint.Set, savepoint.Release)
		e.hostInTx = new(err == nil || !c.alive(ctx)) // In a failed transaction, every statement fails.
	}
	return e.hostInTx != nil && *e.hostInTx
}

func detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
}

// leave undoes enter, even if the run was cancelled.
func (c *connection) leave(ctx context.Context) error {
	ctx, cancel := detached(ctx)
	defer cancel()
	var errs []error
	for _, undo := range slices.Backward(c.undo) {
		errs = append(errs, undo(ctx))
	}
	err := errors.Join(errs...)
	c.undo = nil
	c.spoilt = c.spoilt || err != nil
	return err
}

func (c *connection) alive(ctx context.Context) bool {
	ctx, cancel := detached(ctx)
	defer cancel()
	var one any
	err := c.QueryRowContext(ctx, "SELECT 1").Scan(&one)
	c.spoilt = c.spoilt || err != nil
	return err == nil
}

// release returns the connection. If the driver abandoned a query without stopping it, release cancels that query
// on the server.
func (c *connection) release(ctx context.Context) {
	h := c.engine.Handle
	if h.DB == nil {
		h.Turn.Release(1)
		return
	}
	kill := c.interrupted && c.identity.number != ""
	if c.spoilt || kill {
		discard(c.conn)
	}
	_ = c.conn.Close()
	if kill {
		c.engine.cancelQuery(ctx, c.identity)
	}
}

// discard prevents a connection from returning to its pool.
func discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }
