// Package txgate publishes a load only if its checks pass.
//
// [Run] begins a transaction, lets the host load, checks the uncommitted rows, and then commits, or
// rolls back if the run is blocked. Failing rows are read before that, and history, quarantine and
// alerts are written after it, so they survive a rollback and never wait for the load's locks.
//
// The load must be something that its engine can roll back. MySQL and MariaDB commit at any CREATE,
// ALTER or TRUNCATE, and ClickHouse, Spark and Hive have no transactions. Nor do MyISAM and Aria
// tables: if rows stay in one, the error matches [dq.ErrNotRolledBack].
package txgate

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
)

// Tx is the transaction of a load. The gate ends it, so the load must not commit or roll it back.
type Tx struct {
	*sql.Tx
	conn *sql.Conn
}

// Raw calls f with the driver's own connection, for a bulk copy. What f writes is part of the transaction.
func (t Tx) Raw(f func(driverConn any) error) error { return t.conn.Raw(f) }

func (t Tx) usable(ctx context.Context) error {
	return t.QueryRowContext(ctx, "SELECT 1").Scan(new(int))
}

// Run loads and checks in one transaction on the suite's source, which must be a *sql.DB. The error is
// nil only if the load was committed. An invalid suite is refused before anything is loaded.
//
// If load fails or panics, nothing is measured or recorded. Otherwise the report says whether the
// load was rolled back, in which case the run is never a baseline.
func Run(ctx context.Context, runner *dq.Runner, suite dq.Suite, load func(context.Context, Tx) error, options ...dq.Option) (*dq.Report, error) {
	if load == nil {
		return nil, fmt.Errorf("the load is nil, which is %w", dq.ErrInvalid)
	}
	g := &gate{load: load}
	defer func() { _ = g.end(ctx, false) }() // after a panic
	gated := dq.WithLoad(dq.Load{Begin: g.begin, End: g.end})
	report, err := runner.Run(ctx, suite, slices.Concat(options, []dq.Option{gated})...)
	if endErr := g.end(ctx, false); errors.Is(endErr, dq.ErrNotRolledBack) { // after a failed load
		err = errors.Join(err, endErr)
	}
	return report, err
}

type gate struct {
	load   func(context.Context, Tx) error
	tx     Tx
	cancel context.CancelFunc // of the transaction
	detach func() bool        // keeps the run's context from cancelling it any more

	warns   bool // the engine has tables without transactions, and warns when a rollback leaves their rows
	mayStay bool // the load seems to have written to such a table
}

func (g *gate) begin(ctx context.Context, db *sql.DB, d dialect.Dialect) (tx *sql.Tx, err error) {
	if g.tx.conn, err = db.Conn(ctx); err != nil {
		return nil, err
	}
	txCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	g.cancel, g.detach = cancel, context.AfterFunc(ctx, cancel)
	if g.tx.Tx, err = g.tx.conn.BeginTx(txCtx, nil); err != nil {
		return nil, err
	}
	// The savepoint goes if the load's own SQL ends the transaction, as any DDL does on MySQL.
	savepoint := expr.NewSavepoint(d, "assay_gate")
	mark := func(statement string) (err error) {
		if d.Features().Savepoints {
			_, err = g.tx.ExecContext(ctx, statement)
		}
		return err
	}
	if err := mark(savepoint.Set); err != nil {
		return nil, err
	}
	g.warns = warnsOfRowsThatStay(d)
	if err := g.load(ctx, g.tx); err != nil {
		return nil, err
	}
	switch err := g.tx.usable(ctx); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && !errors.Is(err, sql.ErrTxDone):
		return nil, fmt.Errorf("the load left the transaction unusable: %w", err)
	case err != nil || mark(savepoint.Release) != nil:
		return nil, cmp.Or(ctx.Err(), errors.New("the load ended the transaction itself, so its rows may be published unchecked; leave that to the gate"))
	}
	g.mayStay = g.warns && g.tx.wroteWithoutTransaction(ctx, savepoint)
	return g.tx.Tx, nil
}

func (g *gate) end(ctx context.Context, publish bool) error {
	tx := g.tx
	if g.tx = (Tx{}); tx.conn == nil {
		return nil
	}
	defer tx.conn.Close()
	defer g.cancel()
	var spoilt error
	if publish { // DuckDB would roll back a failed transaction at COMMIT, and call that a success
		spoilt = tx.usable(ctx)
	}
	// A commit that was interrupted might have gone either way, so once begun it is seen through.
	intact := g.detach()
	switch {
	case tx.Tx == nil:
		return nil
	case publish && intact && spoilt == nil:
		if err := commit(tx); err != nil {
			return errors.Join(err, g.unconfirmed())
		}
		return nil
	}
	err := g.rollBack(ctx, tx, intact)
	if publish {
		return errors.Join(cmp.Or(ctx.Err(), spoilt), err)
	}
	return err
}

// commit discards the connection if it fails, since some engines then keep the transaction open.
func commit(tx Tx) error {
	err := tx.Commit()
	if err != nil {
		_ = tx.Raw(func(any) error { return driver.ErrBadConn })
	}
	return err
}
