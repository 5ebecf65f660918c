package quarantine

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay/assay/dialect"
)

// engine holds everything that differs between the databases that can hold a [Table].
type engine struct {
	types *strings.Replacer // fills in the table's definition
	// begin starts a transaction that excludes all others with the same key, in any process.
	// The caller must call release after the transaction has ended or has failed to start.
	begin func(ctx context.Context, conn *sql.Conn, table, key string) (tx *sql.Tx, release func(), err error)
	// optimistic is true if the engine fails a conflicting transaction instead of making it wait.
	optimistic bool
}

func engineFor(features dialect.Features) (engine, error) {
	standard := strings.NewReplacer("{text}", "TEXT", "{time}", "TIMESTAMP")
	switch features.EffectiveFamily() {
	case dialect.FamilySQLite:
		return engine{types: standard, begin: beginSQLite}, nil
	case dialect.FamilyPostgreSQL:
		return engine{types: standard, begin: beginPostgres}, nil
	case dialect.FamilyDuckDB:
		return engine{types: standard, begin: beginDuckDB, optimistic: true}, nil
	case dialect.FamilyMySQL:
		types := strings.NewReplacer("{text}", "LONGTEXT CHARACTER SET utf8mb4", "{time}", "DATETIME")
		return engine{types: types, begin: beginMySQL}, nil
	}
	return engine{}, fmt.Errorf("a quarantine table on %s: %w; keep it in another database, or in files",
		features.Name, errors.ErrUnsupported)
}

// transact runs work in a transaction that holds the lock for key. It retries after a temporary error.
func (t *Table) transact(ctx context.Context, key string, work func(*sql.Tx) error) error {
	const tries = 20
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, MaxInterval: 200 * time.Millisecond,
		RandomizationFactor: 0.9, Multiplier: 2,
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := t.attempt(ctx, key, work)
		if err != nil && !t.engine.optimistic && !t.dialect.Diagnose(err).Transient {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(tries))
	return err
}

func (t *Table) attempt(ctx context.Context, key string, work func(*sql.Tx) error) error {
	conn, err := t.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, release, err := t.engine.begin(ctx, conn, t.name, key)
	defer release()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// beginWith starts a transaction with statements that lock something until it ends.
func beginWith(ctx context.Context, conn *sql.Conn, level sql.IsolationLevel, locks ...string,
) (*sql.Tx, func(), error) {
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: level})
	if err != nil {
		return nil, func() {}, err
	}
	for _, lock := range locks {
		if _, err := tx.ExecContext(ctx, lock); err != nil {
			_ = tx.Rollback()
			return nil, func() {}, err
		}
	}
	return tx, func() {}, nil
}

// beginSQLite starts with a write, because SQLite waits for the file's lock only if a transaction
// requests it before its first read.
func beginSQLite(ctx context.Context, conn *sql.Conn, table, _ string) (*sql.Tx, func(), error) {
	return beginWith(ctx, conn, sql.LevelDefault, "DELETE FROM "+table+" WHERE 0 = 1")
}

func beginPostgres(ctx context.Context, conn *sql.Conn, _, key string) (*sql.Tx, func(), error) {
	sum := sha256.Sum256([]byte(key))
	lock := fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", binary.BigEndian.Uint64(sum[:])>>1)
	return beginWith(ctx, conn, sql.LevelReadCommitted, lock)
}

// beginDuckDB uses a view as a lock. DuckDB has no locks, but if two transactions create the same name,
// one of them fails. The view is never visible to others. It is in the same database as the table,
// because a transaction can write to only one attached database.
func beginDuckDB(ctx context.Context, conn *sql.Conn, table, key string) (*sql.Tx, func(), error) {
	view := strings.TrimSuffix(table, `"`) + "_lock_" + key + `"`
	return beginWith(ctx, conn, sql.LevelDefault, "CREATE VIEW "+view+" AS SELECT 1", "DROP VIEW "+view)
}

// beginMySQL uses READ COMMITTED, because at the default level InnoDB also locks the gaps between keys,
// and runs of different suites deadlock. A server with statement-based logging rejects writes at
// READ COMMITTED, so on such a server all runs share one lock.
func beginMySQL(ctx context.Context, conn *sql.Conn, _, key string) (*sql.Tx, func(), error) {
	level, name := sql.LevelReadCommitted, "'assay_quarantine_"+key+"'"
	var format string
	_ = conn.QueryRowContext(ctx, "SELECT @@binlog_format").Scan(&format) // a server without it logs rows
	if format == "STATEMENT" {
		level, name = sql.LevelDefault, "'assay_quarantine'"
	}
	release := func() {
		if _, err := conn.ExecContext(ctx, "DO RELEASE_LOCK("+name+")"); err != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // closing it releases the lock too
		}
	}
	var locked int
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+name+", 3600)").Scan(&locked); err != nil {
		return nil, release, err
	}
	if locked != 1 {
		return nil, release, errors.New("timed out after waiting an hour for another run to store its rows")
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: level})
	return tx, release, err
}
