package dq_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestDoubleQuotesHoldANameEvenIfTheDriverAllowsStrings(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "lenient.db")+"?_dqs=1")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE t (amount INTEGER, \"a\"\"`b\" INTEGER); INSERT INTO t VALUES (-1, 1);" +
		`CREATE VIEW orders AS SELECT *, "web" AS channel FROM t`)
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithParams(map[string]any{"good": "amount", "bad": "amout"}))
	statusOf := func(suite dq.Suite, rule rules.Rule) dq.Status {
		suite.Name, suite.Rules = "orders", []rules.Rule{rule}
		report, err := runner.Run(t.Context(), suite)
		require.NotNil(t, report, err)
		return report.Results[0].Status
	}
	orders := dq.Suite{Table: "orders"}
	for condition, want := range map[string]dq.Status{
		`"amout" > 0`:                       dq.StatusError,
		`"${bad}" > 0`:                      dq.StatusError,
		`"amount" > 0`:                      dq.StatusFailed,
		`"${good}" > 0`:                     dq.StatusFailed,
		"\"a\"\"`b\" = 1":                   dq.StatusPassed,
		`"channel" = 'web'`:                 dq.StatusPassed,
		`length('"x"') = 3`:                 dq.StatusPassed,
		"(select \"amount\"`x` from t) < 0": dq.StatusPassed,
	} {
		assert.Equal(t, want, statusOf(orders, rules.Satisfies(condition)), condition)
	}
	assert.Equal(t, dq.StatusError, statusOf(orders, rules.SQLRows(`select 1 from t where "amout" < 0`)))
	assert.Equal(t, dq.StatusError, statusOf(dq.Suite{Table: "orders", Where: `"amout" > 0`}, rules.NotNull("amount")))
	assert.Equal(t, dq.StatusError, statusOf(dq.Suite{Query: `select "amout" as n from t`}, rules.NotNull("n")))
}

func TestATimeVariableTakesALayout(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE TABLE sales_202512 AS SELECT 202512 AS n, '2025-12' AS month, '2025.12' AS dotted`)
	require.NoError(t, err)
	suite := dq.Suite{Table: "sales_${month-1:yyyyMM}", Rules: []rules.Rule{
		rules.Satisfies("n = ${month-1:yyyyMM} and month = '${month-1:yyyy-MM}' and dotted = ${month-1:yyyy.MM}"),
		rules.In("month", expect.Param("month-1:yyyy-MM")),
		rules.SQLValue("select n from sales_${month-1:yyyyMM}").Expect(reading("value = ${month-1:yyyyMM}")),
	}}
	report, err := runner.Run(t.Context(), suite, dq.On("2026-01-05"))
	require.NoError(t, err)
	assert.Equal(t, "sales_202512", report.Table)
	for _, err := range runner.Backfill(t.Context(), suite, dq.On("2026-01-05"), dq.On("2026-01-06")) {
		assert.NoError(t, err, "the suite depends on its period")
	}

	for name, says := range map[string]string{"month-1:yyyymm": "MM is the month", "DATE:YYYY": "a layout is made of"} {
		suite.Table = "sales_${" + name + "}"
		_, err = runner.Run(t.Context(), suite)
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, says)
	}
}

func TestTheOtherTableCanBeNamedAfterTheSuitesOwn(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE TABLE "old.orders" AS SELECT * FROM orders; CREATE TABLE "old.orders_copy" AS SELECT 1 AS id`)
	require.NoError(t, err)
	copied := []rules.Rule{rules.SameAggregate(rules.RowCount(), rules.Target{Table: "main.${table}_copy"})}
	report := measured(t, runner, dq.Suite{Table: `main."old.orders"`, Rules: copied})
	assert.Equal(t, "difference 4 (5 here, 1 there)", report.Results[0].Measured)

	_, err = runner.Run(t.Context(), dq.Suite{Name: "recent", Query: "select * from orders", Rules: copied})
	assert.ErrorContains(t, err, "${table} is not set")
}
