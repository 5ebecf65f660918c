package dq

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/stage/run/session"
)

// ErrNotRolledBack marks a load that was not to be published, but whose rows stayed, or some of them.
// That happens in a table without transactions, such as one of MyISAM or Aria.
var ErrNotRolledBack = errors.New("the load could not be rolled back")

// Load is data that a run checks before it is published. Package txgate is the ready way to use one.
type Load struct {
	// Begin writes the data in a transaction on db, the suite's source, and gives it for the rules to read.
	// It is called once the suite has been validated and its baselines read. If it fails, nothing is
	// measured or recorded, and it must have cleaned up after itself.
	Begin func(ctx context.Context, db *sql.DB, d dialect.Dialect) (*sql.Tx, error)
	// End commits if told to publish, and else rolls back. It is called once failing rows have been
	// read, and before the run is recorded. If it fails the run counts as rolled back, unless the
	// error matches [ErrNotRolledBack].
	End func(ctx context.Context, publish bool) error
}

// WithLoad has the run check a load that is not yet published.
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
		return errors.Join(fmt.Errorf("suite %q: the load gave no transaction", x.suite.name()), x.load.End(ctx, false))
	}
	x.work.Session.ReadFrom(session.SourceOf(SQL(tx, own.Dialect)))
	x.work.Clock = x.clock()
	return nil
}

// endLoad publishes the load unless the run has an error, and adds its own to that.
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
