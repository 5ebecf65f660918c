package dq

import (
	"context"
	"database/sql"
	"errors"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// ErrNotRolledBack marks a load that should have been rolled back, but some or all of whose rows remain. This happens
// if the table does not support transactions, as with MyISAM and Aria tables.
var ErrNotRolledBack = phrase.Errorf("the load could not be rolled back")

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

	gateHolder
}

// gateHolder lets package txgate give a run a gate that does more than a Load can say.
type gateHolder = hidden.Field[load.Gate]

// WithLoad makes the run check a load that is not yet published. By default a run checks the data that is already in
// the source. It applies to [Runner.Run] and [Runner.Start], and to [Runner.RunAll], whose suites must then all pass.
// It is an error with a trial run, [Runner.Backfill] and [Runner.Backtest].
func WithLoad(l Load) Option {
	gate := hidden.Get(l.gateHolder)
	if gate == nil {
		gate = plainLoad{l.Begin, l.End}
	}
	return option(func(s *settings) { s.load = gate })
}

// plainLoad is the gate of a Load that the host program made.
type plainLoad struct {
	begin func(context.Context, *sql.DB, dialect.Dialect) (*sql.Tx, error)
	end   func(context.Context, bool) error
}

func (plainLoad) Policy() load.Policy { return load.Policy{} }

func (l plainLoad) Begin(ctx context.Context, db load.Database, _ []load.Target) (*sql.Tx, error) {
	tx, err := l.begin(ctx, db.Pool, db.Dialect)
	if tx == nil && err == nil {
		err = errors.Join(phrase.Errorf("the load's Begin returned no transaction"), l.end(ctx, false))
	}
	return tx, err
}

func (plainLoad) Fill(context.Context) error { return nil }

func (plainLoad) Staging(context.Context, expr.Relation) (*load.Staging, error) { return nil, nil }

func (l plainLoad) End(ctx context.Context, publish bool) error { return l.end(ctx, publish) }

func (s settings) policy() load.Policy {
	if s.load == nil {
		return load.Policy{}
	}
	return s.load.Policy()
}
