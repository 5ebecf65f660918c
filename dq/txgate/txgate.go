// Package txgate publishes a load only if its checks pass.
//
// A load is a function of the host program that writes rows. [Run] begins a transaction, calls the load,
// and checks the uncommitted rows. It then commits, or rolls back if the run is blocked, which means that
// a strong rule did not pass. Failing rows are read before the transaction ends. History, quarantine and
// alerts are written after it ends, so they survive a rollback and never wait for the load's locks.
//
// The engine must be able to roll the load back. MySQL and MariaDB commit at any CREATE, ALTER or
// TRUNCATE. ClickHouse, Spark and Hive have no transactions. MyISAM and Aria tables have none either:
// if rows remain in such a table, the error matches [dq.ErrNotRolledBack].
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

// Tx is the transaction of a load. [Run] ends it, so the load must not commit it or roll it back.
type Tx struct {
	*sql.Tx
	conn *sql.Conn
}

// Raw calls f with the driver's own connection, for a bulk copy. What f writes is part of the transaction.
func (t Tx) Raw(f func(driverConn any) error) error { return t.conn.Raw(f) }

func (t Tx) usable(ctx context.Context) error {
	return t.QueryRowContext(ctx, "SELECT 1").Scan(new(int))
}

// Run calls load and then runs the suite, in one transaction on the suite's source. The source must be a
// *sql.DB. The error is nil only if the load was committed. An invalid suite is rejected before load is called.
//
// If load fails or panics, nothing is measured or recorded. Otherwise the report says whether the
// load was rolled back. A run that was rolled back is never used as a baseline.
func Run(
	ctx context.Context, runner *dq.Runner, suite dq.Suite, load func(context.Context, Tx) error, options ...dq.Option,
) (*dq.Report, error) {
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
	cancel context.CancelFunc // cancels the transaction
	detach func() bool        // stops the run's context from cancelling the transaction

	warns   bool // the engine has tables without transactions, and warns when a rollback leaves their rows
	mayStay bool // the load seems to have written to such a table
}

var errEndedByLoad = errors.New(
	"the load ended the transaction itself, so its rows may be published unchecked; leave that to the gate")

func (g *gate) begin(ctx context.Context, db *sql.DB, d dialect.Dialect) (tx *sql.Tx, err error) {
	g.tx.conn, err = db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	txCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	g.cancel = cancel
	g.detach = context.AfterFunc(ctx, cancel)
	g.tx.Tx, err = g.tx.conn.BeginTx(txCtx, nil)
	if err != nil {
		return nil, err
	}
	// The savepoint disappears if the load's own SQL ends the transaction, as any DDL does on MySQL.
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
	err = g.tx.usable(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && !errors.Is(err, sql.ErrTxDone):
		return nil, fmt.Errorf("the load left the transaction unusable: %w", err)
	case err != nil || mark(savepoint.Release) != nil:
		return nil, cmp.Or(ctx.Err(), errEndedByLoad)
	}
	g.mayStay = g.warns && g.tx.wroteWithoutTransaction(ctx, savepoint)
	return g.tx.Tx, nil
}

func (g *gate) end(ctx context.Context, publish bool) error {
	tx := g.tx
	g.tx = Tx{}
	if tx.conn == nil {
		return nil
	}
	defer tx.conn.Close()
	defer g.cancel()
	var unusable error
	if publish { // DuckDB would roll back a failed transaction at COMMIT, and report success
		unusable = tx.usable(ctx)
	}
	// The outcome of an interrupted commit would be unknown, so the commit cannot be cancelled.
	intact := g.detach()
	switch {
	case tx.Tx == nil:
		return nil
	case publish && intact && unusable == nil:
		if err := commit(tx); err != nil {
			return errors.Join(err, g.unconfirmed())
		}
		return nil
	}
	err := g.rollBack(ctx, tx, intact)
	if publish {
		return errors.Join(cmp.Or(ctx.Err(), unusable), err)
	}
	return err
}

// commit commits tx. If that fails it discards the connection, because some engines keep the transaction open.
func commit(tx Tx) error {
	err := tx.Commit()
	if err != nil {
		_ = tx.Raw(func(any) error { return driver.ErrBadConn })
	}
	return err
}
