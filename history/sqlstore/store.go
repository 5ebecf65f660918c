// Package sqlstore keeps history in the host program's own database: SQLite, PostgreSQL, MySQL or MariaDB.
// It imports no driver.
//
// Create a store with [New], call [Store.Migrate], and give the store to dq.WithHistory.
//
// The names of the tables start with assay_. They are not qualified, so the tables are in the default
// schema of the pool's connections. Only Migrate creates or alters them. Any number of processes may
// share them, and no call needs more than one connection.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// Store is a [history.Store] in a SQL database.
type Store struct {
	db      *sql.DB
	dialect dialect.Dialect
	engine  engine

	oneWriter atomic.Bool // the server logs statements; see write
}

var (
	_ history.PointScanner = (*Store)(nil)
	_ history.QueryStore   = (*Store)(nil)
	_ history.SharedStore  = (*Store)(nil)
	_ history.JobStore     = (*Store)(nil)
)

// New returns a store that uses db. It does not access the database, and the caller remains responsible
// for closing db. The [dialect.Family] of d must be that of SQLite, PostgreSQL or MySQL.
func New(db *sql.DB, d dialect.Dialect) (*Store, error) {
	if db == nil || d == nil {
		return nil, phrase.Errorf("a history store needs a database and its dialect")
	}
	e, err := engineFor(d.Features())
	if err != nil {
		return nil, err
	}
	return &Store{db: db, dialect: d, engine: e}, nil
}

// access is what a transaction does to the store.
type access int

const (
	reading  access = iota // sees one snapshot
	writing                // may run at the same time as other writers
	sweeping               // waits for every writer, and blocks new ones
)

// transact runs work in a transaction on a schema of the right version. After a temporary error,
// such as a deadlock, it retries, so work must be safe to repeat even if it has committed.
func (s *Store) transact(ctx context.Context, a access, work func(tx) error) error {
	return s.retry(ctx, func() error { return s.transactOnce(ctx, a, work) })
}

// withoutTransaction is like transact for work whose statements each stand alone. A process that is paused in the
// middle of it holds no lock.
func (s *Store) withoutTransaction(ctx context.Context, work func(tx) error) error {
	return s.retry(ctx, func() error {
		t := tx{ctx, s.db, &s.engine, s.dialect}
		if err := t.enter(reading); err != nil {
			return s.explain(ctx, err)
		}
		return work(t)
	})
}

// readOnce is like transact for one query that also returns the version of the tables. It saves the round trips of a
// transaction, unless it needs one to find the cause of a failure.
func (s *Store) readOnce(ctx context.Context, read func(tx) (version int, err error)) error {
	if version, err := read(tx{ctx, s.db, &s.engine, s.dialect}); err == nil && version == schemaVersion {
		return nil
	}
	return s.transact(ctx, reading, func(t tx) error {
		_, err := read(t)
		return err
	})
}

func (s *Store) transactOnce(ctx context.Context, a access, work func(tx) error) error {
	if a == reading {
		return s.explain(ctx, s.attempt(ctx, a, s.engine.readIsolation, work))
	}
	return s.explain(ctx, s.write(ctx, func(level sql.IsolationLevel) error {
		if level == sql.LevelSerializable { // Writers would deadlock on the gaps between keys.
			return s.attempt(ctx, sweeping, level, work)
		}
		return s.attempt(ctx, a, level, work)
	}))
}

// write chooses the isolation of a transaction that writes. A MySQL that logs statements rejects writes at READ
// COMMITTED. There it is SERIALIZABLE, at which each read also sees the latest rows. The server is asked only
// after a failure, so that other servers are spared the query.
func (s *Store) write(ctx context.Context, attempt func(sql.IsolationLevel) error) error {
	if !s.oneWriter.Load() {
		err := attempt(s.engine.writeIsolation)
		if err == nil || !s.logsStatements(ctx) {
			return err
		}
		s.oneWriter.Store(true)
	}
	return attempt(sql.LevelSerializable)
}

func (s *Store) logsStatements(ctx context.Context) (does bool) {
	query := s.engine.logsStatements
	return query != "" && s.db.QueryRowContext(ctx, query).Scan(&does) == nil && does
}

// explain finds out whether the version could not be read because the tables are missing.
func (s *Store) explain(ctx context.Context, err error) error {
	if errors.Is(err, errNoVersion) {
		// Drivers have no common error for a missing table.
		var tables int
		if s.db.QueryRowContext(ctx, s.engine.countSchemaTables).Scan(&tables) == nil && tables == 0 {
			return ErrNotMigrated
		}
	}
	return err
}

func (s *Store) attempt(ctx context.Context, a access, level sql.IsolationLevel, work func(tx) error) error {
	begun, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: level, ReadOnly: a == reading})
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

// rollBack ignores its error: either the transaction has committed, or another error is being returned.
func rollBack(t *sql.Tx) { _ = t.Rollback() }

func (s *Store) retry(ctx context.Context, attempt func() error) error {
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, MaxInterval: 200 * time.Millisecond,
		RandomizationFactor: 0.9, Multiplier: 2,
	}
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		last = attempt()
		if last != nil {
			if d := s.dialect.Diagnose(last); !d.Transient && !d.Stale {
				return struct{}{}, backoff.Permanent(last)
			}
		}
		return struct{}{}, last
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(s.engine.tries), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // each driver reports an interruption differently
	}
	return last
}

func failed(doing phrase.Format, err error) error {
	if err == nil {
		return nil
	}
	return phrase.Errorf("%s: %w", phrase.Word(doing), err)
}
