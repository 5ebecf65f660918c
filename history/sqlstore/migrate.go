package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/assay/assay/internal/phrase"
)

var (
	// ErrNotMigrated means that the history tables are missing or have an older version. Call [Store.Migrate].
	ErrNotMigrated = phrase.Errorf("the history tables are missing or out of date; call Migrate on the store first")
	// ErrNewerSchema means that a later release has migrated the history tables. The store neither reads
	// nor changes such tables.
	ErrNewerSchema = phrase.Errorf("the history tables are from a newer release of Assay")

	errNoVersion = phrase.Errorf("opening assay_schema")
)

// Migrate creates the store's tables, or upgrades them to this release's version. Several processes may
// call it at the same time. If a call is interrupted, the next call finishes the work. If the tables
// are up to date, Migrate only reads.
//
// A process of an earlier release keeps working during an upgrade. After it, that process gets [ErrNewerSchema].
func (s *Store) Migrate(ctx context.Context) error {
	err := s.transact(ctx, reading, func(tx) error { return nil })
	// A table that another process is just creating can look unreadable rather than missing.
	if errors.Is(err, ErrNotMigrated) || errors.Is(err, errNoVersion) {
		err = s.migrate(ctx)
	}
	return failed("migrating the history store", err)
}

// migrate works in short transactions, so that other processes never wait long, and an interruption loses little.
func (s *Store) migrate(ctx context.Context) error {
	if err := s.migrationStep(ctx, tx.createTables); err != nil {
		return err
	}
	u := new(upgrade)
	for more := true; more; {
		err := s.migrationStep(ctx, func(t tx) (err error) {
			more, err = u.advance(t)
			return err
		})
		if err != nil {
			return phrase.Errorf("to version %d: %w", schemaVersion, err)
		}
	}
	return nil
}

// migrationStep runs work in a transaction, while no other process migrates.
func (s *Store) migrationStep(ctx context.Context, work func(tx) error) error {
	return s.retry(ctx, func() error {
		return s.write(ctx, func(level sql.IsolationLevel) error { return s.attemptStep(ctx, level, work) })
	})
}

func (s *Store) attemptStep(ctx context.Context, level sql.IsolationLevel, work func(tx) error) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if s.engine.lockOutlivesTx {
		defer discard(conn)
	}
	begun, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: level})
	if err != nil {
		return err
	}
	defer rollBack(begun)
	t := tx{ctx, begun, &s.engine, s.dialect}
	if err := t.lockMigration(); err != nil {
		return err
	}
	if err := work(t); err != nil {
		return err
	}
	return begun.Commit()
}

// discard closes a connection instead of giving it back to the pool.
func discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

func (t tx) lockMigration() error {
	var locked int
	if err := t.scan(t.engine.migrationLock, nil, &locked); err != nil {
		return err
	}
	if locked != 1 {
		return phrase.Errorf("timed out after waiting an hour for the migration of another process")
	}
	return nil
}

// createTables is a step of its own, because on MySQL creating a table ends the transaction.
func (t tx) createTables() error {
	if err := t.execAll(t.engine.createSchemaTable()); err != nil {
		return err
	}
	version, err := t.version()
	if err != nil || version == schemaVersion {
		return err
	}
	if version == 0 {
		if err := t.execAll(append(t.engine.version1(), "UPDATE assay_schema SET version = 1")); err != nil {
			return err
		}
	}
	return t.execAll(t.engine.version2())
}

// version reads the version of the tables, which is 0 before the first migration. A newer version is an error.
func (t tx) version() (int, error) {
	var version uint16
	if err := t.scan("SELECT COALESCE(MAX(version), 0) FROM assay_schema", nil, &version); err != nil {
		return 0, phrase.Errorf("%w: %w", errNoVersion, err)
	}
	if version > schemaVersion {
		return 0, phrase.Errorf("%w: assay_schema is at version %d and this release knows up to %d; "+
			"upgrade this program",
			ErrNewerSchema, version, schemaVersion)
	}
	return int(version), nil
}

// lock takes the lock for a kind of access, and then reads the version.
func (t tx) lock(a access) (version int, err error) {
	if lock := t.engine.locks[a]; lock != "" {
		if err := t.exec(lock); err != nil {
			return 0, phrase.Errorf("%w: %w", errNoVersion, err)
		}
	}
	return t.version()
}

// enter is like lock, but requires this release's version.
func (t tx) enter(a access) error {
	version, err := t.lock(a)
	if err == nil && version < schemaVersion {
		return ErrNotMigrated
	}
	return err
}
