package enginetest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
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
		{historyMySQL{sqlite.Dialect(), "MySQL"}, enginetest.MySQL},
		{historyMySQL{sqlite.Dialect(), "MariaDB"}, enginetest.MariaDB},
	}
}

// historyMySQL has as much of a dialect as the store uses.
type historyMySQL struct {
	dialect.Dialect
	name string
}

func (m historyMySQL) Features() dialect.Features { return dialect.Features{Name: m.name} }

func (historyMySQL) Diagnose(err error) dialect.Diagnosis {
	return dialect.Diagnosis{Transient: strings.Contains(err.Error(), "Error 1213")}
}

func historyFile(t testing.TB) enginetest.Database {
	path := filepath.Join(t.TempDir(), "history.db")
	db, err := sqlite.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return enginetest.Database{DB: db, Driver: "sqlite", DSN: path}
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
	for _, e := range historyEngines()[1:] { // SQLite is tested beside the store
		t.Run(e.name(), func(t *testing.T) {
			historytest.TestStore(t, func(t *testing.T) history.Store {
				store, _ := e.migrated(t)
				return store
			})
		})
	}
}
