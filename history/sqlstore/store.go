// Package sqlstore keeps history in the host's own database: SQLite, PostgreSQL, MySQL or MariaDB.
// It imports no driver.
//
// Its tables are named assay_… and go wherever the pool resolves unqualified names. Only
// [Store.Migrate] creates or alters them. Any number of processes may share them, and no call needs
// more than one connection.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/history"
)

// Store is a [history.Store] in a SQL database.
type Store struct {
	db      *sql.DB
	dialect dialect.Dialect
	engine  engine
}

var _ history.PointScanner = (*Store)(nil)

// New returns the store in db, without touching it. The host keeps the pool and closes it.
func New(db *sql.DB, d dialect.Dialect) (*Store, error) {
	if db == nil || d == nil {
		return nil, errors.New("a history store needs a database and its dialect")
	}
	e, err := engineFor(d.Features())
	if err != nil {
		return nil, err
	}
	return &Store{db, d, e}, nil
}

// access is what a transaction does to the store.
type access int

const (
	reading  access = iota // sees one snapshot
	writing                // may run beside other writers
	sweeping               // waits for every writer, and holds new ones off
)

// transact runs work in a transaction on a schema of the right version. After a temporary error,
// such as a deadlock, it starts again, so work must be safe to repeat even if it did commit.
func (s *Store) transact(ctx context.Context, a access, work func(tx) error) error {
	return s.retry(ctx, func() error { return s.transactOnce(ctx, a, work) })
}

func (s *Store) transactOnce(ctx context.Context, a access, work func(tx) error) error {
	err := s.attempt(ctx, a, work)
	if errors.Is(err, errNoVersion) {
		// Drivers have no common error for a missing table.
		var tables int
		if s.db.QueryRowContext(ctx, s.engine.countSchemaTables).Scan(&tables) == nil && tables == 0 {
			return ErrNotMigrated
		}
	}
	return err
}

func (s *Store) attempt(ctx context.Context, a access, work func(tx) error) error {
	options := sql.TxOptions{Isolation: s.engine.writeIsolation}
	if a == reading {
		options = sql.TxOptions{Isolation: s.engine.readIsolation, ReadOnly: true}
	}
	begun, err := s.db.BeginTx(ctx, &options)
	if err != nil {
		return err
	}
	defer rollBack(begun)
	t := tx{ctx, begun, &s.engine, s.dialect}
	if err := t.enter(a); err != nil {
		return err
	}
	if err := work(t); err != nil {
		return err
	}
	return begun.Commit()
}

// rollBack has nothing to report: either the transaction committed, or an error is on its way out.
func rollBack(t *sql.Tx) { _ = t.Rollback() }

func (s *Store) retry(ctx context.Context, attempt func() error) error {
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, RandomizationFactor: 0.9, Multiplier: 2, MaxInterval: 200 * time.Millisecond,
	}
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		if last = attempt(); last != nil {
			if d := s.dialect.Diagnose(last); !d.Transient && !d.Stale {
				return struct{}{}, backoff.Permanent(last)
			}
		}
		return struct{}{}, last
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(s.engine.tries), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // drivers word an interruption in their own ways
	}
	return last
}

func failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}
