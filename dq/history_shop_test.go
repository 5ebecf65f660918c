package dq_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

// salesBook is a table of sales whose history is kept in the same database, behind one connection.
type salesBook struct {
	t      *testing.T
	db     *sql.DB
	store  *sqlstore.Store
	runner *dq.Runner
	suite  dq.Suite
}

func newSalesBook(t *testing.T, checks ...rules.Rule) *salesBook {
	t.Helper()
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	db.SetMaxOpenConns(1)
	store, err := sqlstore.New(db, sqlite.Dialect())
	require.NoError(t, err)
	require.NoError(t, store.Migrate(t.Context()))
	b := &salesBook{
		t: t, db: db, store: store, runner: dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store)),
		suite: dq.Suite{Table: "sales", TimeColumn: "sold_at", Timezone: "UTC", Rules: checks},
	}
	b.exec("CREATE TABLE sales (sold_at TIMESTAMP, shop TEXT, amount INTEGER)")
	return b
}

// salesTotal is the rule "total", the sum of the amounts, with an expectation in its text form.
func salesTotal(t *testing.T, expectation string) rules.ValueRule {
	t.Helper()
	condition, err := expect.Parse(expectation)
	require.NoError(t, err)
	return rules.Sum("amount").Named("total").Expect(condition)
}

func (b *salesBook) exec(statement string, args ...any) {
	b.t.Helper()
	_, err := b.db.ExecContext(b.t.Context(), statement, args...)
	require.NoError(b.t, err)
}

// sell replaces the sales at a time by one for each amount, in the shops s0, s1 and so on.
func (b *salesBook) sell(at string, amounts ...int) {
	b.t.Helper()
	b.exec("DELETE FROM sales WHERE sold_at = ?", at)
	for i, amount := range amounts {
		b.exec("INSERT INTO sales VALUES (?, ?, ?)", at, fmt.Sprint("s", i), amount)
	}
}

// sellDaily sells one amount a day, from 1 January 2026 on.
func (b *salesBook) sellDaily(amounts ...int) {
	b.t.Helper()
	for i, amount := range amounts {
		b.sell(salesDay(i+1), amount)
	}
}

func salesDay(n int) string {
	return time.Date(2026, time.January, n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// measured requires a run to have been measured and recorded, whatever its verdict.
func (b *salesBook) measured(report *dq.Report, err error) *dq.Report {
	b.t.Helper()
	if !errors.Is(err, dq.ErrBlocked) {
		require.NoError(b.t, err)
	}
	require.Empty(b.t, report.Problems)
	for _, r := range report.Results {
		require.NotEqual(b.t, dq.StatusError, r.Status, r.Message)
	}
	return report
}

// run gives the result of the first rule.
func (b *salesBook) run(on string, options ...dq.Option) dq.Result {
	b.t.Helper()
	return b.measured(b.runner.Run(b.t.Context(), b.suite, append(options, dq.On(on))...)).Results[0]
}

// check sells and then runs.
func (b *salesBook) check(on string, amount int, options ...dq.Option) dq.Result {
	b.t.Helper()
	b.sell(on, amount)
	return b.run(on, options...)
}

func (b *salesBook) backfill(from, to string, options ...dq.Option) (reports []*dq.Report) {
	b.t.Helper()
	for report, err := range b.runner.Backfill(b.t.Context(), b.suite, dq.On(from), dq.On(to), options...) {
		reports = append(reports, b.measured(report, err))
	}
	return reports
}

// baselineOf gives the value of a verdict's one baseline, or "none".
func baselineOf(t *testing.T, v dq.Verdict) string {
	t.Helper()
	require.Len(t, v.Comparisons, 1)
	if v.Comparisons[0].Value.IsNull() {
		return "none"
	}
	return v.Comparisons[0].Value.String()
}
