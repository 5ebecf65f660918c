package txgate_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

// warehouse has its data, history and quarantine in one SQLite file, on a pool of one connection.
type warehouse struct {
	*testing.T
	db     *sql.DB
	store  history.Store
	runner *dq.Runner
	told   []*dq.Report
}

var suite = dq.Suite{Table: "orders", Where: "day = ${date}", Rules: []rules.Rule{
	rules.RowCount().Expect(expect.Delta(expect.Previous(), expect.Within(1))),
	rules.Unique("id"),
	rules.SameAggregate(rules.RowCount(), rules.Target{Source: "again", Table: "orders", Where: "day = ${date}"}),
}}

func (w *warehouse) Notify(_ context.Context, n dq.Notification) error {
	w.told = append(w.told, n.Report)
	return nil
}

func open(t *testing.T) *warehouse {
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "warehouse.db") + "?_pragma=foreign_keys(1)")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`CREATE TABLE shops (id INTEGER PRIMARY KEY);
		CREATE TABLE orders (id INTEGER, day INTEGER, shop INTEGER REFERENCES shops DEFERRABLE INITIALLY DEFERRED)`)
	require.NoError(t, err)
	store, err := sqlstore.New(db, sqlite.Dialect())
	require.NoError(t, err)
	require.NoError(t, store.Migrate(t.Context()))
	bad, err := quarantine.NewTable(t.Context(), db, sqlite.Dialect(), "bad", quarantine.Options{})
	require.NoError(t, err)
	w := &warehouse{T: t, db: db, store: store}
	w.runner = dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithSource("again", dq.SQL(db, sqlite.Dialect())), dq.On("2026-01-05"),
		dq.WithHistory(store), dq.WithRowSink(bad), dq.WithNotifier(w), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	return w
}

func insert(values string) func(context.Context, txgate.Tx) error {
	return func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO orders VALUES "+values)
		return err
	}
}

func (w *warehouse) count(table string) (n int) {
	require.NoError(w, w.db.QueryRow("SELECT count(*) FROM "+table).Scan(&n))
	return n
}

// recorded reports for each stored run, latest first, whether it was rolled back.
func (w *warehouse) recorded() (rolledBack []bool) {
	runs, err := w.store.Runs(w.Context(), history.RunQuery{})
	require.NoError(w, err)
	for _, run := range runs {
		rolledBack = append(rolledBack, run.RolledBack)
	}
	return rolledBack
}

func TestABlockedLoadLeavesItsEvidenceAndNoBaseline(t *testing.T) {
	w := open(t)
	report, err := txgate.Run(t.Context(), w.runner, suite, insert("(1, 20260105, NULL), (1, 20260105, NULL), (2, 20260105, NULL), (3, 20260105, NULL)"))
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Empty(t, report.Problems)
	assert.Len(t, report.Results[1].FailingRows, 2)
	assert.Equal(t, []int{0, 2}, []int{w.count("orders"), w.count("bad")})
	assert.True(t, w.told[0].RolledBack)

	report, err = txgate.Run(t.Context(), w.runner, suite, insert("(1, 20260106, NULL)"), dq.On("2026-01-06"))
	require.NoError(t, err, "four rows the day before would have failed this")
	assert.False(t, report.RolledBack)
	assert.Equal(t, 1, w.count("orders"))
	assert.Equal(t, []bool{false, true}, w.recorded())
}

func TestAFailedCommitIsNotRecordedAsPublished(t *testing.T) {
	w := open(t)
	report, err := txgate.Run(t.Context(), w.runner, suite, insert("(1, 20260105, 404)"))
	require.ErrorContains(t, err, "FOREIGN KEY")
	assert.True(t, report.RolledBack)
	assert.Zero(t, w.count("orders"))
	assert.Equal(t, []bool{true}, w.recorded())
}

func TestALoadThatFailsOrPanicsPublishesAndRecordsNothing(t *testing.T) {
	w, failure := open(t), errors.New("the export is cut short")
	after := func(then func(txgate.Tx) error) func(context.Context, txgate.Tx) error {
		return func(ctx context.Context, tx txgate.Tx) error {
			require.NoError(t, insert("(1, 20260105, NULL)")(ctx, tx))
			return then(tx)
		}
	}
	_, err := txgate.Run(t.Context(), w.runner, suite, after(func(txgate.Tx) error { return failure }))
	assert.ErrorIs(t, err, failure)
	_, err = txgate.Run(t.Context(), w.runner, suite, after(func(tx txgate.Tx) error { return tx.Rollback() }))
	assert.ErrorContains(t, err, "ended the transaction itself")
	assert.PanicsWithValue(t, "oops", func() {
		_, _ = txgate.Run(t.Context(), w.runner, suite, after(func(txgate.Tx) error { panic("oops") }))
	})
	assert.Zero(t, w.count("orders"))
	assert.Empty(t, w.recorded())
}

func TestALoadThatCommitsInItsOwnSQLIsNotCalledRolledBack(t *testing.T) {
	report, err := txgate.Run(t.Context(), open(t).runner, suite, insert("(1, 20260105, NULL); COMMIT"))
	assert.ErrorContains(t, err, "may be published unchecked")
	assert.Nil(t, report)
}

func TestATrialLoadsNothing(t *testing.T) {
	_, err := txgate.Run(t.Context(), open(t).runner, suite, func(context.Context, txgate.Tx) error { panic("loaded") }, dq.WithTrigger(dq.TriggerTrial))
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestAnInvalidSuiteLoadsNothing(t *testing.T) {
	_, err := txgate.Run(t.Context(), open(t).runner, dq.Suite{Table: "orders"}, func(context.Context, txgate.Tx) error { panic("loaded") })
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestACancellationAtAnyStagePublishesNothing(t *testing.T) {
	w := open(t)
	for stage := 0; ; stage++ {
		ctx, cancel := context.WithCancel(t.Context())
		seen := 0
		_, err := txgate.Run(ctx, w.runner, suite, insert("(1, 20260105, NULL)"), dq.WithObserver(dq.ObserverFunc(func(dq.Event) {
			seen++
			if seen > stage {
				cancel()
			}
		})))
		cancel()
		if err == nil { // it came after the commit
			require.Greater(t, stage, 5)
			require.Equal(t, 1, w.count("orders"))
			return
		}
		require.ErrorIs(t, err, context.Canceled, "stage %d", stage)
		require.Zero(t, w.count("orders"), "stage %d", stage)
		require.NotContains(t, w.recorded(), false)
	}
}
