package dq_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// firstOfBackfill gives what a backfill yields for its first period.
func firstOfBackfill(t *testing.T, r *dq.Runner, suite dq.Suite, from, to string) (*dq.Report, error) {
	for report, err := range r.Backfill(t.Context(), suite, dq.On(from), dq.On(to)) {
		return report, err
	}
	panic("the backfill gave nothing")
}

func ordersWith(change dq.Suite, list ...rules.Rule) dq.Suite {
	if change.Table == "" && change.Query == "" {
		change.Table = "orders"
	}
	change.Name, change.Timezone, change.Rules = "orders", "UTC", append(list, rules.NotNull("id"))
	return change
}

func TestABackfillNeedsSomethingThatDependsOnThePeriod(t *testing.T) {
	var plain dq.Suite
	today, ofToday := expect.Param("DATE"), rules.RowCount().Where("day = ${DATE}")
	fixed, earlier := map[string]any{"DATE": "2026-01-05"}, rules.Target{Table: "orders", Where: "day < ${DATE}"}
	disabled := ofToday.Spec()
	disabled.Disabled = true
	store := history.NewMemory()
	runner, _ := shopRunner(t, dq.WithHistory(store), stoppedClock("2026-02-01T00:00:00Z"))

	wholeTable := []rules.Rule{rules.RowCount().WholeTable()}
	for name, suite := range map[string]dq.Suite{
		"an unused time column": {Table: "orders", TimeColumn: "day", Rules: wholeTable},
		"an unused filter":      {Table: "orders", Where: "day = ${DATE}", Rules: wholeTable},
		"plain":                 ordersWith(plain),
		"a fixed filter":        ordersWith(dq.Suite{Where: "shop = ${shop}", Params: map[string]any{"shop": "north"}}),
		"a series":              ordersWith(dq.Suite{Series: "${DATE}"}),
		"a description":         ordersWith(plain, rules.RowCount().Describe("on ${DATE}")),
		"a comment":             ordersWith(dq.Suite{Where: "id > 0 /* ${DATE} */"}),
		"a replaced variable":   ordersWith(dq.Suite{Where: "day = ${DATE}", Params: fixed}),
		"the hour of a day":     ordersWith(dq.Suite{Where: "id > ${HOUR}"}),
		"a disabled rule":       ordersWith(plain, disabled),
		"freshness":             ordersWith(plain, rules.Freshness("created_at")),
		"an empty partition":    ordersWith(plain, rules.SQLRows("select * from @[tableName] where ${partition}")),
		"only the rows to show": ordersWith(plain, rules.SQLRows("select 1").FailedRowsSQL("select ${DATE}")),
	} {
		report, err := firstOfBackfill(t, runner, suite, "2026-01-04", "2026-01-05")
		assert.Nil(t, report, name)
		assert.ErrorIs(t, err, dq.ErrInvalid, name)
		assert.ErrorContains(t, err, "nothing in it depends on the period", name)
	}
	runs, err := store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	assert.Empty(t, runs)

	for name, suite := range map[string]dq.Suite{
		"a time column":    ordersWith(dq.Suite{TimeColumn: "day"}),
		"a filter":         ordersWith(dq.Suite{Where: "day = ${DATE}"}),
		"only the year":    ordersWith(dq.Suite{Where: "day like '${year}%'"}),
		"the month's end":  ordersWith(dq.Suite{Where: "id < ${last_day}"}),
		"only the minute":  ordersWith(dq.Suite{Where: "id > ${MINUTE}", Period: "30m"}),
		"a parameter":      ordersWith(dq.Suite{Where: "day = ${d}", Params: map[string]any{"d": today}}),
		"the table's name": ordersWith(dq.Suite{Table: "orders_${date}"}),
		"the query":        ordersWith(dq.Suite{Query: "select * from orders where day = ${DATE}"}),
		"a rule's filter":  ordersWith(plain, ofToday),
		"a rule's SQL":     ordersWith(plain, rules.SQLRows("select * from @[tableName] where day = ${DATE};")),
		"a condition":      ordersWith(plain, rules.Satisfies("day <= ${DATE}")),
		"a bound":          ordersWith(plain, rules.AtLeast("day", today)),
		"an expectation":   ordersWith(plain, rules.Max("day").Expect(expect.AtLeast(today))),
		"a column's name":  ordersWith(plain, rules.NotNull("m${month}")),
		"the other table":  ordersWith(plain, rules.References("id").To("orders_${date}", "id")),
		"the other filter": ordersWith(plain, rules.References("id").ToTarget(earlier)),
	} {
		report, err := firstOfBackfill(t, runner, suite, "2026-01-04", "2026-01-05")
		assert.NotNil(t, report, "%s: %v", name, err)
	}
}

func TestABackfillOfOnePeriodMayRecordTodaysDataOnlyAsTodays(t *testing.T) {
	runner, _ := shopRunner(t, stoppedClock("2026-01-06T03:00:00Z"), dq.WithHistory(history.NewMemory()))
	suite := ordersWith(dq.Suite{})
	_, err := firstOfBackfill(t, runner, suite, "2026-01-04", "2026-01-04")
	require.ErrorIs(t, err, dq.ErrInvalid)
	_, err = firstOfBackfill(t, runner, suite, "2026-01-05", "2026-01-05")
	require.NoError(t, err)

	replay, err := runner.Backtest(t.Context(), suite, dq.On("2026-01-01"), dq.On("2026-01-05"))
	require.NoError(t, err, "a backtest reads only what was recorded")
	assert.Equal(t, map[string]int{"not_null(id)": 1}, replay.Judged)
}

func TestABackfillOfGoValuesNeedsMoreThanADatedName(t *testing.T) {
	runner := dq.NewRunner(dq.Slice(visits(2, 1)))
	suite := dq.Suite{Table: "visits_${date}", Timezone: "UTC", Rules: []rules.Rule{rules.RowCount()}}
	_, err := firstOfBackfill(t, runner, suite, "2026-01-01", "2026-01-02")
	require.ErrorContains(t, err, "nothing in it depends on the period")
	suite.TimeColumn = "At"
	_, err = firstOfBackfill(t, runner, suite, "2026-01-01", "2026-01-02")
	require.NoError(t, err)
}

// One describes the table, one counts the times that cannot be read, one finds that all periods together
// exceed the limit on groups, and each part takes one.
func TestABackfillOfMoreGroupsThanTheLimitTakesAFewStatements(t *testing.T) {
	assert.LessOrEqual(t, backfillShops(t, 1000, 2, dq.WithLimits(dq.Limits{Groups: 1000})), 6)
}

func TestABackfillStillLimitsTheGroupsOfOnePeriod(t *testing.T) {
	rows := append(visits(9, 2), visit{7, newYear().AddDate(0, 0, 4)}, visit{8, newYear().AddDate(0, 0, 4)})
	rows = append(rows, visit{9, newYear().AddDate(0, 0, 4)})
	runner := dq.NewRunner(dq.Slice(rows), dq.WithLimits(dq.Limits{Groups: 4}))
	suite := visitsSuite(rules.RowCount().GroupBy("Shop"), rules.Sum("Shop"), rules.Max("At").WholeTable())
	periods := 0
	for report := range runner.Backfill(t.Context(), suite, dq.On("2026-01-01"), dq.On("2026-01-09")) {
		periods++
		single := measured(t, runner, suite, dq.At(report.BusinessTime))
		assert.Equal(t, report.BusinessTime.Day() == 5, report.Results[0].Status == dq.StatusError)
		for i, result := range report.Results {
			assert.Equal(t, single.Results[i].Metrics, result.Metrics)
			assert.Equal(t, single.Results[i].Groups, result.Groups)
		}
	}
	assert.Equal(t, 9, periods)
}
