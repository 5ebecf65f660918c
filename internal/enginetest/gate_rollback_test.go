package enginetest_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func TestAGateSaysWhenItsRowsStayed(t *testing.T) {
	t.Parallel()
	for storage, e := range map[string]historyEngine{
		"MyISAM": {mysql.Dialect(), enginetest.MySQL},
		"myisam": {mysql.MariaDB(), enginetest.MariaDB},
		"Aria":   {mysql.MariaDB(), enginetest.MariaDB},
	} {
		t.Run(e.name()+" "+storage, func(t *testing.T) {
			db, store := e.create(t).DB, history.NewMemory()
			db.SetMaxOpenConns(1) // so that a warning of one load is still there for the next
			for _, table := range []string{"loose (id integer) ENGINE=" + storage, "safe (id integer) ENGINE=InnoDB"} {
				_, err := db.Exec("CREATE TABLE " + table)
				require.NoError(t, err)
			}
			runner := dq.NewRunner(dq.SQL(db, e.dialect), dq.WithHistory(store))
			load := func(ctx context.Context, table string, then func(txgate.Tx) error, options ...dq.Option) (*dq.Report, error) {
				suite := dq.Suite{Table: table, Rules: []rules.Rule{rules.Positive("id")}}
				return txgate.Run(ctx, runner, suite, func(ctx context.Context, tx txgate.Tx) error {
					_, err := tx.ExecContext(ctx, "INSERT INTO "+table+" VALUES (-1)")
					return errors.Join(err, then(tx))
				}, options...)
			}
			nothing := func(txgate.Tx) error { return nil }

			report, err := load(t.Context(), "loose", nothing)
			require.ErrorIs(t, err, dq.ErrBlocked)
			require.ErrorIs(t, err, dq.ErrNotRolledBack)
			assert.ErrorContains(t, err, "(warning 1196): its rows stayed")
			assert.False(t, report.RolledBack)
			assert.Contains(t, report.String(), "its rows stayed")
			assert.NotContains(t, report.String(), ", rolled back")
			runs, err := store.Runs(t.Context(), history.RunQuery{})
			require.NoError(t, err)
			assert.False(t, runs[0].RolledBack)

			report, err = load(t.Context(), "safe", func(tx txgate.Tx) error {
				_, err := tx.Exec("CREATE TEMPORARY TABLE staging (id integer)")
				return err
			})
			require.ErrorIs(t, err, dq.ErrBlocked)
			assert.NotErrorIs(t, err, dq.ErrNotRolledBack)
			assert.True(t, report.RolledBack)

			broken := errors.New("the file ends early")
			_, err = load(t.Context(), "loose", func(txgate.Tx) error { return broken })
			assert.ErrorIs(t, err, broken)
			assert.ErrorIs(t, err, dq.ErrNotRolledBack)

			for table, stays := range map[string]bool{"loose": true, "safe": false} {
				ctx, cancel := context.WithCancel(t.Context())
				report, err = load(ctx, table, nothing, dq.WithRowSink(cancelling(cancel)))
				cancel()
				assert.Equal(t, stays, errors.Is(err, dq.ErrNotRolledBack), "cancelled: %v", err)
				assert.Equal(t, !stays, report.RolledBack)
			}

			var loose, safe int
			require.NoError(t, db.QueryRow("SELECT (SELECT count(*) FROM loose), (SELECT count(*) FROM safe)").Scan(&loose, &safe))
			assert.Equal(t, []int{3, 0}, []int{loose, safe})
		})
	}
}

// cancelling is a sink that cancels the run after its checks, and before its load ends.
type cancelling context.CancelFunc

func (cancel cancelling) Collect(context.Context, dq.JudgedRun) (func(context.Context) error, error) {
	cancel()
	return nil, nil
}
