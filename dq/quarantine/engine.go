package quarantine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/phrase"
)

// engine holds everything that differs between the databases that can hold a [Table].
type engine struct {
	types *strings.Replacer // fills in the table's definition
	// begin starts a transaction that excludes all others with the same key, in any process.
	// The caller must call release after the transaction has ended or has failed to start.
	begin func(ctx context.Context, conn *sql.Conn, table, key string) (tx *sql.Tx, release func(), err error)
	// optimistic is true if the engine fails a conflicting transaction instead of making it wait.
	optimistic bool
	// comparesRows is true if it can compare a list of columns as a whole, and then uses their index.
	comparesRows bool
}

// after returns the condition for the rows that follow a primary key, in the form that can use its index.
func (e engine) after(periodKey, ruleKey, number string) string {
	template := "(dqc_period_key > %[1]s OR (dqc_period_key = %[1]s AND " +
		"(dqc_rule_key > %[2]s OR (dqc_rule_key = %[2]s AND dqc_row_number > %[3]s))))"
	if e.comparesRows {
		template = "(dqc_period_key, dqc_rule_key, dqc_row_number) > (%s, %s, %s)"
	}
	return fmt.Sprintf(template, periodKey, ruleKey, number)
}

func engineFor(features dialect.Features) (engine, error) {
	standard := strings.NewReplacer("{text}", "TEXT", "{time}", "TIMESTAMP")
	switch features.EffectiveFamily() {
	case dialect.FamilySQLite:
		return engine{types: standard, begin: beginSQLite, comparesRows: true}, nil
	case dialect.FamilyPostgreSQL:
		return engine{types: standard, begin: beginPostgres, comparesRows: true}, nil
	case dialect.FamilyDuckDB:
		return engine{types: standard, begin: beginDuckDB, optimistic: true}, nil
	case dialect.FamilyMySQL:
		types := strings.NewReplacer("{text}", "LONGTEXT CHARACTER SET utf8mb4", "{time}", "DATETIME")
		return engine{types: types, begin: beginMySQL}, nil
	}
	return engine{}, phrase.Errorf("a quarantine table on %s: %w; keep it in another database, or in files",
		features.Name, errors.ErrUnsupported)
}

// transact runs work in a transaction that holds the lock for key. It retries after a temporary error.
func (t *Table) transact(ctx context.Context, key string, work func(*sql.Tx) error) error {
	const tries = 20
	isTemporary := func(err error) bool { return t.engine.optimistic || t.dialect.Diagnose(err).Transient }
	return lock.Retry(ctx, tries, isTemporary, func() error { return t.attempt(ctx, key, work) })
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
	for _, statement := range locks {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			_ = tx.Rollback()
			return nil, func() {}, err
		}
	}
	return tx, func() {}, nil
}

func beginSQLite(ctx context.Context, conn *sql.Conn, table, _ string) (*sql.Tx, func(), error) {
	return beginWith(ctx, conn, sql.LevelDefault, lock.SQLite(table))
}

func beginPostgres(ctx context.Context, conn *sql.Conn, _, key string) (*sql.Tx, func(), error) {
	return beginWith(ctx, conn, sql.LevelReadCommitted, lock.Postgres(key))
}

func beginDuckDB(ctx context.Context, conn *sql.Conn, table, key string) (*sql.Tx, func(), error) {
	view := strings.TrimSuffix(table, `"`) + "_lock_" + key + `"`
	return beginWith(ctx, conn, sql.LevelDefault, lock.DuckDB(view)...)
}

// beginMySQL uses READ COMMITTED, because at the default level InnoDB also locks the gaps between keys,
// and runs of different suites deadlock. A server with statement-based logging rejects writes at
// READ COMMITTED, so on such a server all runs share one lock.
func beginMySQL(ctx context.Context, conn *sql.Conn, _, key string) (*sql.Tx, func(), error) {
	level, name := sql.LevelReadCommitted, "assay_quarantine_"+key
	var format string
	_ = conn.QueryRowContext(ctx, "SELECT @@binlog_format").Scan(&format) // a server without it logs rows
	if format == "STATEMENT" {
		level, name = sql.LevelDefault, "assay_quarantine"
	}
	release, err := lock.MySQL(ctx, conn, name, time.Hour)
	if err != nil {
		return nil, release, err
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: level})
	return tx, release, err
}
