package sqlstore_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/historytest"
	"github.com/assay/assay/history/sqlstore"
)

func open(t *testing.T, name string) (*sqlstore.Store, *sql.DB) {
	t.Helper()
	db, err := sqlite.Open(name)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	store, err := sqlstore.New(db, sqlite.Dialect())
	require.NoError(t, err)
	return store, db
}

func migrated(t *testing.T, name string) (*sqlstore.Store, *sql.DB) {
	t.Helper()
	store, db := open(t, name)
	require.NoError(t, store.Migrate(t.Context()))
	return store, db
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "history.db") }

func TestConformsInAFileThatDoesNotWaitForLocks(t *testing.T) {
	historytest.TestStore(t, func(t *testing.T) history.Store {
		store, _ := migrated(t, newFile(t)+"?_pragma=busy_timeout(0)")
		return store
	})
}

func TestConformsInMemoryOnOneConnection(t *testing.T) {
	historytest.TestStore(t, func(t *testing.T) history.Store {
		store, db := open(t, ":memory:")
		db.SetMaxOpenConns(1)
		require.NoError(t, store.Migrate(t.Context()))
		return store
	})
}

func TestNewRefusesWhatCannotKeepHistory(t *testing.T) {
	_, db := open(t, ":memory:")
	_, err := sqlstore.New(db, otherEngine{sqlite.Dialect()})
	require.EqualError(t, err, "history cannot be kept in Trino; use SQLite, PostgreSQL, MySQL or MariaDB")
	_, err = sqlstore.New(nil, sqlite.Dialect())
	require.Error(t, err)
	_, err = sqlstore.New(db, nil)
	require.Error(t, err)
}

type otherEngine struct{ dialect.Dialect }

func (otherEngine) Features() dialect.Features { return dialect.Features{Name: "Trino"} }

func count(t *testing.T, db *sql.DB, table string) (n int) {
	t.Helper()
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&n))
	return n
}

func TestADefinitionIsStoredOnceAndGoesWithItsLastRun(t *testing.T) {
	store, db := migrated(t, ":memory:")
	runs := fixtureRuns()
	for _, run := range runs {
		require.NoError(t, store.Save(t.Context(), run))
	}
	require.Equal(t, 3, count(t, db, "assay_definitions"))
	require.NoError(t, store.Prune(t.Context(), runs[2].BusinessTime))
	require.Equal(t, 2, count(t, db, "assay_definitions"))
	require.NoError(t, store.Prune(t.Context(), runs[2].Finished))
	for _, table := range []string{"assay_runs", "assay_tags", "assay_results", "assay_points", "assay_definitions", "assay_summaries", "assay_labels"} {
		require.Zero(t, count(t, db, table), table)
	}
}

func TestAClosedPoolIsNotTakenForAMissingSchema(t *testing.T) {
	store, db := migrated(t, newFile(t))
	require.NoError(t, db.Close())
	_, err := store.Runs(t.Context(), history.RunQuery{})
	require.EqualError(t, err, "reading runs: sql: database is closed")
}

func TestAReadOnlyFileCanBeOpenedAndRead(t *testing.T) {
	path := newFile(t)
	writer, _ := migrated(t, path)
	require.NoError(t, writer.Save(t.Context(), fixtureRuns()[0]))
	reader, _ := migrated(t, "file:"+path+"?mode=ro")
	require.Len(t, must(reader.Runs(t.Context(), history.RunQuery{})), 1)
	require.ErrorContains(t, reader.Save(t.Context(), fixtureRuns()[1]), "readonly")
}

// liteDB embeds the dialect of SQLite under another name, and records the limits that it writes.
type liteDB struct {
	dialect.Dialect
	limits []string
}

func (d *liteDB) Features() dialect.Features {
	f := d.Dialect.Features()
	f.Name = "LiteDB"
	return f
}

func (d *liteDB) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpLimit {
		d.limits = append(d.limits, o.Text)
	}
	return d.Dialect.Render(o)
}

// nameOnly has a known name but no family, and does not know how to write a limit.
type nameOnly struct{ dialect.Dialect }

func (nameOnly) Features() dialect.Features { return dialect.Features{Name: "SQLite"} }

func (nameOnly) Render(dialect.Operation) (string, error) { return "", errors.ErrUnsupported }

func TestADialectOfTheHostCanKeepHistory(t *testing.T) {
	renamed := &liteDB{Dialect: sqlite.Dialect()}
	for _, d := range []dialect.Dialect{renamed, nameOnly{sqlite.Dialect()}} {
		_, db := open(t, newFile(t))
		store, err := sqlstore.New(db, d)
		require.NoError(t, err)
		require.NoError(t, store.Migrate(t.Context()))
		if d == renamed {
			renamed.limits = nil // A migration reads in batches.
		}
		for _, run := range fixtureRuns() {
			require.NoError(t, store.Save(t.Context(), run))
		}
		require.Len(t, must(store.Runs(t.Context(), history.RunQuery{})), len(fixtureRuns()))
		require.Len(t, must(store.Runs(t.Context(), history.RunQuery{Limit: 2})), 2)
	}
	require.Equal(t, []string{"2"}, renamed.limits)
}
