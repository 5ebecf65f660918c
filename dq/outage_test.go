package dq_test

import (
	"context"
	"database/sql"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	modernc "modernc.org/sqlite"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// closesAfter gives a runner whose pool is closed after so many statements.
func closesAfter(t *testing.T, statements int, options ...dq.Option) *dq.Runner {
	db := openWith(t, "CREATE TABLE t (n INTEGER, day DATE)", "INSERT INTO t VALUES (-1, '2026-01-05')")
	closer := dq.ObserverFunc(func(e dq.Event) {
		if e.Kind != dq.EventStatementFinished {
			return
		}
		statements--
		if statements == 0 {
			assert.NoError(t, db.Close())
		}
	})
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect()), append(options, dq.WithObserver(closer), dq.WithConcurrency(1))...)
}

func openWith(t *testing.T, statements ...string) *sql.DB {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	for _, statement := range statements {
		_, err := db.Exec(statement)
		require.NoError(t, err, statement)
	}
	return db
}

func TestAnOutageIsAnErrorWhateverTheStrengths(t *testing.T) {
	report, err := closesAfter(t, 1).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rules.NotNull("n").Weak()}})
	require.ErrorIs(t, err, dq.ErrUnavailable)
	assert.NotErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, reason.Unavailable, report.Results[0].Reason)

	report, err = closesAfter(t, 1).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rules.NotNull("n")}})
	assert.EqualError(t, err, `suite "t" could not be checked: cannot connect: sql: database is closed`)
	assert.ErrorIs(t, err, dq.ErrUnavailable)
	assert.ErrorIs(t, err, dq.ErrBlocked)
	assert.ErrorIs(t, err, report.Results[0].Err)
}

func TestAnOutageDoesNotHideBadData(t *testing.T) {
	_, err := closesAfter(t, 2).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rules.Positive("n"), rules.Unique("n").Weak()}})
	assert.ErrorIs(t, err, dq.ErrUnavailable)
	assert.ErrorContains(t, err, "positive(n): failed 1 of 1")
}

func TestOnlyAnOutageMatchesErrUnavailable(t *testing.T) {
	runner := closesAfter(t, -1)
	for _, suite := range []dq.Suite{
		{Table: "t", Rules: []rules.Rule{rules.Positive("n")}},
		{Table: "t", Rules: []rules.Rule{rules.Satisfies("nonsense(n)")}},
		{Table: "gone", Rules: []rules.Rule{rules.Positive("n")}},
	} {
		_, err := runner.Run(t.Context(), suite)
		assert.ErrorIs(t, err, dq.ErrBlocked)
		assert.NotErrorIs(t, err, dq.ErrUnavailable)
	}
}

func TestARunsErrorReachesTheDriversError(t *testing.T) {
	_, err := closesAfter(t, -1).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rules.Satisfies("nonsense(n)")}})
	var fromDriver *modernc.Error
	assert.ErrorAs(t, err, &fromDriver)
}

func TestAnOutageStopsABackfill(t *testing.T) {
	for _, suite := range []dq.Suite{{Table: "t", TimeColumn: "day"}, {Table: "t", Where: "day = ${DATE}"}} {
		suite.Rules = []rules.Rule{rules.RowCount()}
		store := history.NewMemory()
		var errs []error
		for _, err := range closesAfter(t, 1, dq.WithHistory(store)).Backfill(t.Context(), suite, dq.On("2026-01-01"), dq.On("2026-12-01")) {
			errs = append(errs, err)
		}
		require.Len(t, errs, 1)
		assert.ErrorIs(t, errs[0], dq.ErrUnavailable)
		runs, err := store.Runs(t.Context(), history.RunQuery{Suite: "t"})
		require.NoError(t, err)
		assert.LessOrEqual(t, len(runs), 1)
	}
}

type unreadableHistory struct{ history.Store }

func (unreadableHistory) Points(context.Context, history.PointQuery) ([]history.Reading, error) {
	return nil, io.ErrUnexpectedEOF
}

func TestAHistoryThatCannotBeReadIsAnOutage(t *testing.T) {
	rule := rules.RowCount().Expect(expect.Delta(expect.Previous(), expect.AtLeast(0))).Weak()
	runner := closesAfter(t, -1, dq.WithHistory(unreadableHistory{history.NewMemory()}))
	_, err := runner.Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rule}})
	assert.ErrorIs(t, err, dq.ErrUnavailable)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	_, err = runner.Backtest(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rule}}, dq.On("2026-01-04"), dq.On("2026-01-05"))
	assert.ErrorIs(t, err, dq.ErrUnavailable)
}
