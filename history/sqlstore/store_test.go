package sqlstore_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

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
