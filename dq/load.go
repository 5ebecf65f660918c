package dq

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/stage/run/session"
)

// ErrNotRolledBack marks a load that should have been rolled back, but some or all of whose rows remain. This happens
// if the table does not support transactions, as with MyISAM and Aria tables.
var ErrNotRolledBack = errors.New("the load could not be rolled back")

// Load is data that a run checks before it is published. Package txgate is the easiest way to use one.
type Load struct {
	// Begin writes the data in a transaction on db, which is the suite's source. It returns the transaction, and the
	// rules read from it. It is called after the suite has been validated and its baselines have been read. If it
	// fails, it must clean up after itself, and nothing is measured or recorded.
	Begin func(ctx context.Context, db *sql.DB, d dialect.Dialect) (*sql.Tx, error)
	// End commits if publish is true, and otherwise rolls back. It is called after the failing rows have been read,
	// and before the run is recorded. If it fails, the run counts as rolled back, unless the error matches
	// [ErrNotRolledBack].
	End func(ctx context.Context, publish bool) error
}

// WithLoad makes the run check a load that is not yet published. By default a run checks the data that is already in
// the source. It applies to [Runner.Run] and [Runner.Start]. It is an error with a trial run, [Runner.RunAll],
// [Runner.Backfill] and [Runner.Backtest].
func WithLoad(l Load) Option { return option(func(s *settings) { s.load = &l }) }

func (x *execution) beginLoad(ctx context.Context) error {
	if x.load == nil {
		return nil
	}
	own := x.work.Session.Own()
	if own.Handle == nil || !own.Handle.IsPool() {
		return x.suite.invalidSetting("a load begins its own transaction, so the suite's source must be a *sql.DB")
	}
	tx, err := x.load.Begin(ctx, own.Handle.DB, own.Dialect)
	if err != nil {
		return fmt.Errorf("suite %q: loading: %w", x.suite.name(), err)
	}
	if tx == nil {
		endErr := x.load.End(ctx, false)
		return errors.Join(fmt.Errorf("suite %q: the load's Begin returned no transaction", x.suite.name()), endErr)
	}
	x.work.Session.ReadFrom(session.SourceOf(SQL(tx, own.Dialect)))
	x.work.Clock = x.clock()
	return nil
}

// endLoad publishes the load, unless the run has an error. It returns the run's error, joined with any from End.
func (x *execution) endLoad(ctx context.Context, runErr error) error {
	if x.load == nil {
		return runErr
	}
	if runErr == nil && ctx.Err() != nil {
		runErr = x.suite.interrupted(ctx)
	}
	err := x.load.End(ctx, runErr == nil)
	rolledBack := (runErr != nil || err != nil) && !errors.Is(err, ErrNotRolledBack)
	x.journal.amend(func(r *Report) { r.RolledBack = rolledBack })
	if err == nil {
		return runErr
	}
	x.journal.problem(ctx, "ending the load", err)
	return errors.Join(runErr, fmt.Errorf("suite %q: ending the load: %w", x.suite.name(), err))
}
