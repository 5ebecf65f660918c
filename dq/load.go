package dq

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Load is data that a run checks before it is published. Package txgate is the ready way to use one.
type Load struct {
	// Begin writes the data in a transaction on the suite's source, and gives it for the rules to read.
	// It is called once the suite has been validated and its baselines read. If it fails, nothing is
	// measured or recorded, and it must have cleaned up after itself.
	Begin func(ctx context.Context) (*sql.Tx, error)
	// End commits if told to publish, and else rolls back. It is called once failing rows have been
	// read, and before the run is recorded. If it fails the run counts as rolled back.
	End func(ctx context.Context, publish bool) error
}

// WithLoad has the run check a load that is not yet published.
func WithLoad(l Load) Option { return option(func(s *settings) { s.load = &l }) }

func (x *execution) beginLoad(ctx context.Context) error {
	if x.load == nil {
		return nil
	}
	tx, err := x.load.Begin(ctx)
	if err != nil {
		return fmt.Errorf("suite %q: loading: %w", x.suite.name(), err)
	}
	source := SQL(tx, x.sources[x.suite.Source].dialect)
	if source.err != nil {
		return errors.Join(fmt.Errorf("suite %q: a load needs a transaction on a database", x.suite.name()), x.load.End(ctx, false))
	}
	x.sources[x.suite.Source], x.bound.Clock = source, x.clock()
	return nil
}

// endLoad publishes the load unless the run has an error, and adds its own to that.
func (x *execution) endLoad(ctx context.Context, runErr error) error {
	if x.load == nil {
		return runErr
	}
	if runErr == nil && ctx.Err() != nil {
		runErr = x.cutShort(ctx)
	}
	err := x.load.End(ctx, runErr == nil)
	x.amend(func(r *Report) { r.RolledBack = runErr != nil || err != nil })
	if err == nil {
		return runErr
	}
	x.problem(ctx, "ending the load", err)
	return errors.Join(runErr, fmt.Errorf("suite %q: ending the load: %w", x.suite.name(), err))
}
