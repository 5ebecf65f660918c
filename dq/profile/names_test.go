package profile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestATableHasOneHistoryWithOrWithoutQuotes(t *testing.T) {
	fixture := dqtest.Load(t, dqtest.Rows("订单", []struct{ ID int }{{1}}))
	tables, err := profile.Tables(t.Context(), dq.SQL(fixture.DB, sqlite.Dialect()), "", "*")
	require.NoError(t, err)
	require.Equal(t, []string{"订单"}, tables)

	suite := func(table string) dq.Suite { return dq.Suite{Table: table, Rules: []rules.Rule{rules.RowCount()}} }
	for first, second := range map[string]string{`"订单"`: "订单", "订单": `"订单"`, `main."订单"`: "main.订单"} {
		store := history.NewMemory()
		runner := dq.NewRunner(fixture.Source, dq.WithHistory(store))
		for _, table := range []string{first, second} {
			_, err := runner.Run(t.Context(), suite(table), dq.On("2026-01-05"))
			require.NoError(t, err)
		}
		runs, err := store.Runs(t.Context(), history.RunQuery{Suite: first})
		require.NoError(t, err)
		assert.Len(t, runs, 2, first)
		_, err = runner.Backtest(t.Context(), suite(second), dq.On("2026-01-05"), dq.On("2026-01-05"))
		assert.NoError(t, err, first)
	}
}
