package enginetest_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/internal/enginetest"
)

// historyEngine is an engine that can keep history.
type historyEngine struct {
	dialect dialect.Dialect
	create  func(testing.TB) enginetest.Database
}

func (e historyEngine) name() string { return e.dialect.Features().Name }

func historyEngines() []historyEngine {
	return []historyEngine{
		{sqlite.Dialect(), historyFile},
		{postgres.Dialect(), enginetest.Postgres},
		{mysql.Dialect(), enginetest.MySQL},
		{mysql.MariaDB(), enginetest.MariaDB},
	}
}

func historyFile(t testing.TB) enginetest.Database {
	path := filepath.Join(t.TempDir(), "history.db")
	if other := (enginetest.Database{Driver: otherSQLite(), DSN: path}); other.Driver != "" {
		other.DB = reopened(t, other, "")
		return other
	}
	return enginetest.Database{DB: sqliteFile(t, path), Driver: "sqlite", DSN: path}
}

// unmigrated returns a store in a new database.
func (e historyEngine) unmigrated(t testing.TB) (*sqlstore.Store, enginetest.Database) {
	database := e.create(t)
	store, err := sqlstore.New(database.DB, e.dialect)
	require.NoError(t, err)
	return store, database
}

func (e historyEngine) migrated(t testing.TB) (*sqlstore.Store, enginetest.Database) {
	store, database := e.unmigrated(t)
	require.NoError(t, store.Migrate(t.Context()))
	return store, database
}

func onHistoryEngines(t *testing.T, test func(*testing.T, historyEngine)) {
	for _, e := range historyEngines() {
		t.Run(e.name(), func(t *testing.T) { test(t, e) })
	}
}

func TestHistoryConforms(t *testing.T) {
	t.Parallel()
	for _, e := range historyEngines()[1:] { // SQLite is tested beside the store
		t.Run(e.name(), func(t *testing.T) {
			historytest.TestStore(t, func(t *testing.T) history.Store {
				store, _ := e.migrated(t)
				return store
			})
		})
	}
}

// watchedPool opens a pool that calls see before each statement.
func watchedPool(t testing.TB, driverName, dsn string, see func(statement string)) *sql.DB {
	plain, err := sql.Open(driverName, dsn)
	require.NoError(t, err)
	db := sql.OpenDB(watchedConnector{plain.Driver(), dsn, see})
	t.Cleanup(func() { require.NoError(t, errors.Join(db.Close(), plain.Close())) })
	return db
}

type watchedConnector struct {
	driver driver.Driver
	dsn    string
	see    func(string)
}

func (c watchedConnector) Driver() driver.Driver { return c.driver }

func (c watchedConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.dsn)
	if err != nil {
		return nil, err
	}
	return watchedConn{conn, conn.(driver.ConnBeginTx), c.see}, nil
}

// watchedConn hides the driver's shortcuts, so that every statement is prepared.
type watchedConn struct {
	driver.Conn
	driver.ConnBeginTx
	see func(string)
}

func (c watchedConn) Prepare(statement string) (driver.Stmt, error) {
	c.see(statement)
	return c.Conn.Prepare(statement)
}

// historyCalls makes each call of a store, and gives their errors.
func historyCalls(ctx context.Context, store history.Store) []error {
	_, runs := store.Runs(ctx, history.RunQuery{})
	_, points := store.Points(ctx, history.PointQuery{})
	_, notes := store.Notes(ctx, history.NoteQuery{})
	_, totals := history.Totals(ctx, store, history.Filter{})
	return []error{runs, points, notes, totals, store.Save(ctx, historyRun(1)), store.AddNote(ctx, history.Note{}), store.Prune(ctx, historyRun(9).Started)}
}

func TestHistoryRefusesAnotherSchemaVersion(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		ctx := t.Context()
		store, database := e.unmigrated(t)
		database.DB.SetMaxOpenConns(1)
		for _, err := range historyCalls(ctx, store) {
			require.ErrorIs(t, err, sqlstore.ErrNotMigrated)
		}
		require.NoError(t, store.Migrate(ctx))
		require.NoError(t, store.Save(ctx, historyRun(0)))
		require.NoError(t, store.Migrate(ctx))

		_, err := database.DB.ExecContext(ctx, "UPDATE assay_schema SET version = 7")
		require.NoError(t, err)
		for _, err := range append(historyCalls(ctx, store), store.Migrate(ctx)) {
			require.ErrorIs(t, err, sqlstore.ErrNewerSchema)
			require.ErrorContains(t, err, "assay_schema is at version 7 and this release knows up to 2")
		}
		_, err = database.DB.ExecContext(ctx, "UPDATE assay_schema SET version = 2")
		require.NoError(t, err)
		requireHistory(t, store, database.DB, 1)
		require.NoError(t, errors.Join(historyCalls(ctx, store)...))
	})
}

func TestHistoryACancelledSaveLeavesNothing(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.migrated(t)
		require.NoError(t, store.Save(t.Context(), historyRun(0)))
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		cancelled, err := sqlstore.New(watchedPool(t, database.Driver, database.DSN, func(statement string) {
			if strings.Contains(statement, "INTO assay_points") {
				cancel()
			}
		}), e.dialect)
		require.NoError(t, err)
		require.ErrorIs(t, cancelled.Save(ctx, historyRun(1)), context.Canceled)
		requireHistory(t, store, database.DB, 1)
	})
}

// Prune must not take a definition that a writer has found stored and is about to refer to.
func TestHistoryPruneWaitsForAWriter(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.migrated(t)
		require.NoError(t, store.Save(t.Context(), historyRun(-1)))
		var pruned chan error
		writer, err := sqlstore.New(watchedPool(t, database.Driver, database.DSN, func(statement string) {
			if strings.Contains(statement, "INTO assay_results") && pruned == nil {
				pruned = make(chan error, 1)
				go func() { pruned <- store.Prune(t.Context(), historyRun(0).BusinessTime) }()
				time.Sleep(300 * time.Millisecond) // its chance to go wrong
			}
		}), e.dialect)
		require.NoError(t, err)
		require.NoError(t, writer.Save(t.Context(), historyRun(0)))
		require.NoError(t, <-pruned)
		requireHistory(t, store, database.DB, 1)
	})
}

// The setting has an effect only on a server that keeps a binary log, as the engine mysql80 does.
func TestHistoryConformsWhenMySQLLogsStatements(t *testing.T) {
	t.Parallel()
	if firstColumn[bool](t, enginetest.MySQL(t).DB, "SELECT NOT @@log_bin")[0] {
		t.Skip("the server keeps no binary log")
	}
	historytest.TestStore(t, func(t *testing.T) history.Store {
		database := enginetest.MySQL(t)
		store, err := sqlstore.New(reopened(t, database, "?binlog_format=STATEMENT"), mysql.Dialect())
		require.NoError(t, err)
		require.NoError(t, store.Migrate(t.Context()))
		// This store has to find out for itself, in its first write.
		store, err = sqlstore.New(reopened(t, database, "?binlog_format=STATEMENT"), mysql.Dialect())
		require.NoError(t, err)
		return store
	})
}

func TestHistoryConformsWhateverTheDriverIsSetTo(t *testing.T) {
	t.Parallel()
	settings := map[string]string{ // by driver or by engine
		"pgx":     "&default_query_exec_mode=simple_protocol",
		"MySQL":   "?charset=latin1&clientFoundRows=true&sql_mode=%27ANSI%27",
		"MariaDB": "?interpolateParams=true&parseTime=true&sql_mode=%27ANSI,NO_BACKSLASH_ESCAPES%27",
	}
	for _, e := range historyEngines()[1:] {
		t.Run(e.name(), func(t *testing.T) {
			historytest.TestStore(t, func(t *testing.T) history.Store {
				create := e.create
				if e.name() == "PostgreSQL" {
					create = func(t testing.TB) enginetest.Database { return postgresAt(t, "serializable") }
				}
				database := create(t)
				db, err := sql.Open(database.Driver, database.DSN+settings[database.Driver]+settings[e.name()])
				require.NoError(t, err)
				t.Cleanup(func() { require.NoError(t, db.Close()) })
				store, err := sqlstore.New(db, e.dialect)
				require.NoError(t, err)
				require.NoError(t, store.Migrate(t.Context()))
				return store
			})
		})
	}
}
