package dq_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// version1Store keeps only the fields that a run had in the first release, and has no optional interface.
type version1Store struct{ history.Store }

func (s version1Store) Save(ctx context.Context, run history.Run) error {
	run.Zone, run.Owner, run.Source, run.Batch, run.Report = "", "", "", "", nil
	return s.Store.Save(ctx, run)
}

// onEachStore gives the test a book whose runner uses the store.
func onEachStore(t *testing.T, test func(*testing.T, *salesBook, history.Store)) {
	for _, name := range []string{"SQL", "memory", "a host's own"} {
		t.Run(name, func(t *testing.T) {
			b := newSalesBook(t)
			store := map[string]history.Store{"SQL": b.store, "memory": history.NewMemory(), "a host's own": version1Store{history.NewMemory()}}[name]
			b.runner = b.runner.With(dq.WithHistory(store))
			test(t, b, store)
		})
	}
}

type refusingNotifier struct{}

func (refusingNotifier) Notify(context.Context, dq.Notification) error {
	return errors.New("the chat is down")
}

func TestAPastRunComesBackWhole(t *testing.T) {
	onEachStore(t, func(t *testing.T, b *salesBook, store history.Store) {
		b.suite.Timezone, b.suite.Owner, b.suite.Recheck = "Asia/Shanghai", "sales", 1
		b.suite.Rules = []rules.Rule{
			salesTotal(t, "change(value, previous) within 10%").GroupBy("shop"),
			rules.Positive("amount").Owner("ledger").Runbook("https://wiki.example.com/amounts").Metadata("tier", "1"),
			rules.NotNull("amuont").Weak(),
		}
		b.sell(salesDay(1), 100, 50)
		b.sell(salesDay(2), 100, -5)
		_, _ = b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)))
		batch, _ := b.runner.RunAll(t.Context(), []dq.Suite{b.suite}, dq.On(salesDay(2)), dq.WithNotifier(refusingNotifier{}),
			dq.WithFailingRows(dq.RowOptions{Limit: 3}), dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
		ran := batch.Reports[0]
		require.Len(t, ran.Results[1].FailingRows, 1)
		require.Equal(t, []string{"notifying: the chat is down"}, ran.Problems)
		require.False(t, ran.Results[1].Diagnosis.Since.IsZero())

		found, err := dq.FindReport(t.Context(), store, ran.ID)
		require.NoError(t, err)
		ran.Results[1].FailingRows = nil
		assert.JSONEq(t, jsonOf(t, ran), jsonOf(t, found))
		assert.Equal(t, ran.String(), found.String())
		assert.Equal(t, "Asia/Shanghai", found.Started.Location().String())

		list, err := history.ListResults(t.Context(), store, history.Filter{Batch: batch.ID, Owner: "ledger"}, history.Page{})
		require.NoError(t, err)
		require.Equal(t, 1, list.Count)
		run := list.Items[0].Run
		assert.Equal(t, []string{ran.ID, "Asia/Shanghai", "sales"}, []string{run.ID, run.Zone, run.Owner})

		_, err = dq.FindReport(t.Context(), store, "no such run")
		assert.ErrorIs(t, err, history.ErrNoRun)
	})
}

func TestFailingRowsAreStoredOnlyIfAskedFor(t *testing.T) {
	b := newSalesBook(t, rules.Positive("amount"))
	b.sell(salesDay(1), -5)
	rows := dq.RowOptions{Limit: 3, Columns: []string{"shop", "amount"}, Mask: []string{"shop"}, InHistory: true}
	ran, _ := b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)), dq.WithFailingRows(rows))
	found, err := dq.FindReport(t.Context(), b.store, ran.ID)
	require.NoError(t, err)
	assert.Equal(t, `shop="***" amount=-5`, found.Results[0].FailingRows[0].String())
}

func TestARunWithoutItsReportGivesBackWhatItKept(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "value > 10").GroupBy("shop"), rules.Positive("amount"), rules.Drift("shop"))
	b.suite.Timezone = "America/New_York"
	b.sell(salesDay(1), 100, 7)
	for name, option := range map[string]dq.Option{"pruned": nil, "never stored": dq.WithStoredReports(false)} {
		ran, _ := b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)), option)
		if option == nil {
			require.NoError(t, b.store.PruneReports(t.Context(), ran.BusinessTime.AddDate(0, 0, 1)))
		}
		found, err := dq.FindReport(t.Context(), b.store, ran.ID)
		require.NoError(t, err, name)
		assert.True(t, found.Partial)
		assert.Equal(t, ran.BusinessTime.String(), found.BusinessTime.String())
		assert.Equal(t, []any{dq.StatusBlocked, ran.Score, ran.Scores}, []any{found.Status, found.Score, found.Scores})
		total := found.Results[0]
		assert.Equal(t, []any{rules.KindSum, dq.StatusFailed, ran.Results[0].Message, "value > 10", expect.ValueOf(107)},
			[]any{total.Kind, total.Status, total.Message, total.Expectation, total.Metrics["value"]})
		require.Len(t, total.Groups, 2)
		assert.False(t, total.Groups[0].Status.OK() || total.Groups[1].Status.OK(), "it is not known which group passed")
		assert.Empty(t, found.Results[2].Groups)
		assert.Contains(t, found.String(), "The history has only the statuses, messages and metrics of this run.")
	}
}

func TestADamagedReportIsAnError(t *testing.T) {
	b := newSalesBook(t, rules.RowCount())
	ran, _ := b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)))
	require.NoError(t, b.store.ReplaceReport(t.Context(), ran.ID, []byte("not a report")))
	_, err := dq.FindReport(t.Context(), b.store, ran.ID)
	assert.ErrorContains(t, err, "the stored report is damaged")
}

func TestATrendHasTheBaselinesAndBandsOfEachGroup(t *testing.T) {
	onEachStore(t, func(t *testing.T, b *salesBook, store history.Store) {
		b.suite.Rules = []rules.Rule{salesTotal(t, "forecast(value) and change(value, previous) within 50%").GroupBy("shop")}
		for day := 1; day <= 24; day++ {
			b.sell(salesDay(day), 100+day%3, 50)
		}
		last := b.backfill(salesDay(1), salesDay(24))[23].Results[0]
		trend, err := dq.Trend(t.Context(), store, history.PointQuery{Key: history.Key{Suite: "sales"}, Metrics: []string{"value"}})
		require.NoError(t, err)
		require.Len(t, trend, 3*24)
		assert.Nil(t, trend[1].Forecast)
		for _, g := range last.Groups {
			name := `{"shop":"` + g.Key["shop"].String() + `"}`
			i := slices.IndexFunc(trend[3*23:], func(p dq.TrendPoint) bool { return p.Group == name })
			p := trend[3*23+i]
			assert.Equal(t, g.Comparisons[0].Value, p.Comparisons[0].Value)
			assert.Equal(t, g.Forecast.Upper.String(), p.Forecast.Upper.String())
		}
	})
}
