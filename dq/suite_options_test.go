package dq_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestADisabledSuiteReadsNothingAndIsNotAPass(t *testing.T) {
	b := newSalesBook(t, rules.NotNull("amount"))
	b.suite.Table, b.suite.Disabled, b.suite.Recheck, b.suite.Monitor = "dropped", true, 2, &dq.Monitor{}
	batch, err := b.runner.RunAll(t.Context(), []dq.Suite{b.suite})
	require.NoError(t, err)
	report := batch.Reports[0]
	assert.Equal(t, dq.StatusDisabled, report.Status)
	assert.Empty(t, report.Statements)
	assert.Equal(t, "1 suite: DISABLED (0 blocked, 0 warned, 0 passed, 1 disabled)", batch.String())
	totals, err := history.Totals(t.Context(), b.store, history.Filter{})
	require.NoError(t, err)
	assert.Equal(t, []history.Total{{Rules: history.Counts{Disabled: len(report.Results)}, Runs: history.Counts{Disabled: 1}}}, totals)

	for _, err := range b.runner.Backfill(t.Context(), b.suite, dq.On(salesDay(1)), dq.On(salesDay(2))) {
		assert.ErrorContains(t, err, "the suite is disabled, so a backfill would measure nothing")
	}
	load := dq.Load{
		Begin: func(context.Context, *sql.DB, dialect.Dialect) (*sql.Tx, error) { panic("the load began") },
		End:   func(context.Context, bool) error { return nil },
	}
	_, err = b.runner.Run(t.Context(), b.suite, dq.WithLoad(load))
	assert.ErrorContains(t, err, "the suite is disabled, so the load would not be checked")
}

func TestASuitesOwnSettingsReplaceTheOptions(t *testing.T) {
	b := newSalesBook(t, rules.NotNull("shop"), rules.Positive("amount"), rules.Sum("amount"))
	b.suite.TimeColumn = ""
	b.sell(salesDay(1), 5)
	statements := func(options ...dq.Option) int {
		plan, err := b.runner.Explain(t.Context(), b.suite, options...)
		require.NoError(t, err)
		return len(plan.Merged)
	}
	assert.Equal(t, 3, statements(dq.WithMerging(false)))
	b.suite.Merging = new(true)
	assert.Equal(t, 1, statements(dq.WithMerging(false)))
	b.suite.Packs = 2
	assert.Equal(t, 2, statements(dq.WithPacks(3)))

	b.suite.RunTimeout = time.Nanosecond
	_, err := b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)), dq.WithRunTimeout(time.Hour))
	assert.ErrorContains(t, err, "the run exceeded its timeout of 1ns")
	b.suite.RunTimeout, b.suite.RuleTimeout = 0, 20*time.Millisecond
	b.suite.Rules = []rules.Rule{rules.SQLValue("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n")}
	_, err = b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)))
	assert.ErrorContains(t, err, "rule timeout of 20ms")
}

func TestARunThatMeasuredNothingHidesNothing(t *testing.T) {
	b := newSalesBook(t, rules.Positive("amount"))
	require.Equal(t, dq.StatusFailed, b.check(salesDay(1), -5).Status)
	b.suite.Rules = []rules.Rule{rules.Positive("amount").Disabled()}
	report, err := b.runner.Run(t.Context(), b.suite, dq.On(salesDay(1)))
	require.NoError(t, err)
	assert.Equal(t, dq.StatusDisabled, report.Results[0].Status)
	failing, err := history.FailingRules(t.Context(), b.store, history.Selection{})
	require.NoError(t, err)
	assert.Len(t, failing, 1)

	b.check(salesDay(2), -5)
	runs, err := history.ListRuns(t.Context(), b.store, history.Filter{}, history.Page{})
	require.NoError(t, err)
	require.Len(t, runs.Items, 2)
	assert.Equal(t, []string{"disabled", "blocked"}, []string{runs.Items[0].Status, runs.Items[1].Status})
}

func TestADisabledSuiteStillDeliversItsStream(t *testing.T) {
	suite := dq.Suite{Name: "payments", Disabled: true, Rules: []rules.Rule{rules.Positive("Amount")}}
	delivered := 0
	rows := []payment{{Amount: -1}, {}}
	stream := dq.Stream(rows, func(payment, dq.RowVerdict) error {
		delivered++
		return nil
	})
	report, err := dq.NewRunner(stream).Run(t.Context(), suite)
	require.NoError(t, err)
	assert.Equal(t, []any{dq.StatusDisabled, 2}, []any{report.Status, delivered})

	_, err = dq.NewChecker[payment](t.Context(), suite)
	assert.ErrorContains(t, err, "every rule is disabled")
}
