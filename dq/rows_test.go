package dq_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestRowsStayOutOfTheReportUntilAskedFor(t *testing.T) {
	runner, _ := shopRunner(t)
	assert.Empty(t, measured(t, runner, dailyOrders(rules.NotNull("email"))).Results[0].FailingRows)
}

func TestALimitOnRowsLeavesTheCountWhole(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE TABLE many AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 15000) SELECT i FROM n`)
	require.NoError(t, err)
	suite := dq.Suite{Table: "many", Rules: []rules.Rule{rules.Negative("i").Named("sign"), rules.Matches("i", `(?=x).`)}}
	for _, result := range measured(t, runner, suite, dq.WithFailingRows(dq.RowOptions{Limit: 100})).Results {
		assert.Equal(t, expect.ValueOf(15000), result.Metrics["failed"])
		assert.Len(t, result.FailingRows, 100)
	}
	n := 0
	for _, err := range runner.FailingRows(t.Context(), suite, "sign") {
		require.NoError(t, err)
		n++
	}
	assert.Equal(t, 15000, n)
	for range runner.FailingRows(t.Context(), suite, "sign") {
		break
	}
	assert.Zero(t, db.Stats().InUse, "leaving the loop frees the connection")
}

func TestMasksHideValuesAndAMisspeltOneShowsNothing(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dailyOrders(rules.Unique("id"), rules.SQLRows("select id, email as EMAIL from orders where id = 4"))
	options := dq.RowOptions{Limit: 5, Columns: []string{"id", "email"}, Mask: []string{"Email", "passport"}}
	for _, result := range measured(t, runner, suite, dq.WithFailingRows(options)).Results {
		require.Len(t, result.FailingRows, 2)
		assert.ElementsMatch(t, []expect.Value{expect.ValueOf("***"), {}}, []expect.Value{result.FailingRows[0].Values[1], result.FailingRows[1].Values[1]})
	}
	options.Mask = []string{"emial"}
	report := measured(t, runner, suite, dq.WithFailingRows(options))
	assert.Empty(t, report.Results[0].FailingRows)
	assert.Contains(t, report.Problems[0], `did you mean "email"`)
}

func TestTheSQLForFailingRowsRuns(t *testing.T) {
	runner, db := shopRunner(t)
	suite := dailyOrders(rules.Positive("amount").Where("id = 4 or id = 1").Named("sign"), rules.RowCount())
	query, err := runner.FailingRowsSQL(t.Context(), suite, "sign")
	require.NoError(t, err)
	var n, amount int
	require.NoError(t, db.QueryRow("SELECT count(*), min(amount) FROM ("+query+")").Scan(&n, &amount))
	assert.Equal(t, []int{1, -3}, []int{n, amount})

	for rule, cause := range map[string]string{"sing": `did you mean "sign"`, "row_count": "no rows to show"} {
		_, err = runner.FailingRowsSQL(t.Context(), suite, rule)
		assert.ErrorContains(t, err, cause)
	}
}

func TestTheRowsOfAQueryShowTheirTimesAsOtherRulesDo(t *testing.T) {
	b := newSalesBook(t)
	b.exec(`CREATE TABLE stamps (id INTEGER, at TIMESTAMP, day DATE, done BOOLEAN);
		INSERT INTO stamps VALUES (-1, '2026-01-05 10:00:00', '2026-01-05', 1), (-2, '2026-01-05 10:00:00Z', 5, 2), (-3, 'x', NULL, 0)`)
	suite := dq.Suite{Table: "stamps", Timezone: "Asia/Shanghai", Rules: []rules.Rule{
		rules.Positive("id"), rules.SQLRows("SELECT * FROM stamps -- all"),
		rules.SQLRows("SELECT a.at, b.at FROM stamps a, stamps b WHERE a.id = -1 AND b.id = -2").Named("pairs"),
	}}
	report := b.measured(b.runner.Run(t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 5})))
	assert.Contains(t, fmt.Sprint(report.Results[1].FailingRows), "at=2026-01-05T10:00:00+08:00")
	assert.Equal(t, fmt.Sprint(report.Results[0].FailingRows), fmt.Sprint(report.Results[1].FailingRows))
	var streamed []string
	for row, err := range b.runner.FailingRows(t.Context(), suite, "pairs") {
		require.NoError(t, err)
		streamed = append(streamed, fmt.Sprint(row))
	}
	assert.Equal(t, []string{"at=2026-01-05T10:00:00+08:00 at:1=2026-01-05T18:00:00+08:00"}, streamed)
}
