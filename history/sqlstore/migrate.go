package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
)

var (
	// ErrNotMigrated marks a database whose history tables are missing or of an older version.
	ErrNotMigrated = errors.New("the history tables are missing or out of date; call Migrate on the store first")
	// ErrNewerSchema marks history tables that a later release has migrated. They are neither read nor changed.
	ErrNewerSchema = errors.New("the history tables are from a newer release of Assay")

	errNoVersion = errors.New("opening assay_schema")
)

// Migrate creates the store's tables, or brings them up to this release's version. Processes may
// call it at the same time, and one that was interrupted is finished by the next. On tables that
// are up to date it only reads.
func (s *Store) Migrate(ctx context.Context) error {
	err := s.transact(ctx, reading, func(tx) error { return nil })
	// A table that another process is just creating can look unreadable rather than missing.
	if errors.Is(err, ErrNotMigrated) || errors.Is(err, errNoVersion) {
		err = s.retry(ctx, func() error { return s.migrate(ctx) })
	}
	return failed("migrating the history store", err)
}

func (s *Store) migrate(ctx context.Context) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if s.engine.lockOutlivesTx {
		defer discard(conn)
	}
	begun, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: s.engine.writeIsolation})
	if err != nil {
		return err
	}
	defer rollBack(begun)
	if err := (tx{ctx, begun, &s.engine, s.dialect}).migrate(); err != nil {
		return err
	}
	return begun.Commit()
}

// discard closes a connection instead of giving it back to the pool.
func discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

func (t tx) migrate() error {
	var locked int
	if err := t.scan(t.engine.migrationLock, nil, &locked); err != nil {
		return err
	}
	if locked != 1 {
		return errors.New("another process has been migrating it for an hour")
	}
	if err := t.execAll(t.engine.createSchemaTable()); err != nil {
		return err
	}
	version, err := t.version()
	if err != nil {
		return err
	}
	for migrations := t.engine.migrations(); version < schemaVersion; version++ {
		record := fmt.Sprintf("UPDATE assay_schema SET version = %d", version+1)
		if err := t.execAll(slices.Concat(migrations[version], []string{record})); err != nil {
			return fmt.Errorf("to version %d: %w", version+1, err)
		}
	}
	return nil
}

// version reads the version of the tables, which is 0 before the first migration. It refuses a newer one.
func (t tx) version() (int, error) {
	var version uint16
	if err := t.scan("SELECT COALESCE(MAX(version), 0) FROM assay_schema", nil, &version); err != nil {
		return 0, fmt.Errorf("%w: %w", errNoVersion, err)
	}
	if version > schemaVersion {
		return 0, fmt.Errorf("%w: assay_schema is at version %d and this release knows up to %d; upgrade this program",
			ErrNewerSchema, version, schemaVersion)
	}
	return int(version), nil
}

// enter takes the lock for a kind of access, and checks the version under it.
func (t tx) enter(a access) error {
	if lock := t.engine.locks[a]; lock != "" {
		if err := t.exec(lock); err != nil {
			return fmt.Errorf("%w: %w", errNoVersion, err)
		}
	}
	version, err := t.version()
	if err == nil && version < schemaVersion {
		return ErrNotMigrated
	}
	return err
}
