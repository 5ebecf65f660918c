package dq_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestTheRunTakesItsStatusFromStrengths(t *testing.T) {
	runner, _ := shopRunner(t)
	undefined := rules.Sum("amount").Where("id > 99").Expect(expect.Above(0))
	for _, c := range []struct {
		rule      rules.Rule
		ofRule    dq.Status
		ofTheRun  dq.Status
		wantScore any
	}{
		{rules.NotNull("id"), dq.StatusPassed, dq.StatusPassed, 100.0},
		{rules.NotNull("email"), dq.StatusFailed, dq.StatusBlocked, 200.0 / 3},
		{rules.NotNull("email").Weak(), dq.StatusFailed, dq.StatusWarned, 200.0 / 3},
		{rules.NotNull("email").Expect(expect.AtMost(1)), dq.StatusPassed, dq.StatusPassed, 200.0 / 3},
		{rules.NotNull("email").Disabled(), dq.StatusDisabled, dq.StatusPassed, nil},
		{rules.NotNull("gone"), dq.StatusError, dq.StatusBlocked, 0.0},
		{rules.NotNull("gone").Weak(), dq.StatusError, dq.StatusWarned, 0.0},
		{rules.RowCount(), dq.StatusPassed, dq.StatusPassed, nil},
		{rules.RowCount().Expect(expect.Above(5)).WarnIf(expect.Below(9)), dq.StatusFailed, dq.StatusBlocked, 0.0},
		{rules.RowCount().Expect(expect.Above(0)).WarnIf(expect.Below(9)), dq.StatusWarned, dq.StatusWarned, 100.0},
		{undefined, dq.StatusNoData, dq.StatusBlocked, nil},
		{undefined.AllowNoData(), dq.StatusPassed, dq.StatusPassed, 100.0},
		{rules.Sum("amount").Where("id > 99"), dq.StatusPassed, dq.StatusPassed, nil},
		{rules.NotNull("email").Where("id > 99"), dq.StatusPassed, dq.StatusPassed, 100.0},
		{rules.NotNull("email").Where("id > 99").FailRate(expect.Equal(0)), dq.StatusNoData, dq.StatusBlocked, nil},
	} {
		report, err := runner.Run(t.Context(), dailyOrders(c.rule))
		assert.Equal(t, []dq.Status{c.ofRule}, statusesOf(report), "%s", report)
		assert.Equal(t, c.ofTheRun, report.Status, "%s", report)
		if c.ofTheRun == dq.StatusBlocked {
			assert.ErrorIs(t, err, dq.ErrBlocked)
		} else {
			assert.NoError(t, err)
		}
		if c.wantScore == nil {
			assert.Nil(t, report.Score, "%s", report)
		} else if assert.NotNil(t, report.Score, "%s", report) {
			assert.InDelta(t, c.wantScore, *report.Score, 1e-9, "%s", report)
		}
	}
}

func TestScoresAreWeightedByDimension(t *testing.T) {
	runner, _ := shopRunner(t)
	report := measured(t, runner, dailyOrders(
		rules.NotNull("id").Weight(3), rules.RowCount().Expect(expect.Above(9)), rules.Unique("id").Weight(0),
		rules.Sum("amount").Expect(expect.Above(0)).Dimension(rules.Timeliness),
	))
	assert.Equal(t, 80.0, *report.Score)
	assert.Equal(t, map[rules.Dimension]float64{rules.Completeness: 75, rules.Timeliness: 100}, report.Scores)
}

func TestAMissingPartitionNeverPassesAndIsOneLine(t *testing.T) {
	runner, _ := shopRunner(t, dq.On("2026-02-01"))
	each := []rules.Rule{
		rules.NotNull("id"), rules.NotNull("shop").Where("id > 0"), rules.Unique("created_at").WholeTable(), rules.Positive("amount").GroupBy("shop"),
		rules.References("customer_id").To("customers", "id"), rules.Freshness("created_at").Expect(expect.Below(time.Hour)),
	}
	for _, rule := range each { // alone, each has to find out for itself
		assert.Equal(t, []dq.Status{dq.StatusNoData}, statusesOf(measured(t, runner, dailyOrders(rule))), rule.Spec().ID())
	}
	suite := dailyOrders(each...)
	lines := strings.Split(measured(t, runner, suite).String(), "\n")
	require.Len(t, lines, 3)
	assert.Equal(t, "no_data  6 rules  orders has no rows in the suite's scope", lines[2])

	suite.AllowNoData = true
	assert.Equal(t, dq.StatusPassed, measured(t, runner, suite).Status)
}

func TestAllowNoDataDoesNotExcuseWhatWasFound(t *testing.T) {
	runner, _ := shopRunner(t, dq.On("2026-02-01"))
	suite := dailyOrders(
		rules.SameAggregate(rules.Sum("amount"), rules.Target{Table: "orders", Where: "1=1"}),
		rules.SQLRows("select * from orders").FailRate(expect.Below(expect.Percent(1))),
		rules.SameAggregate(rules.Sum("amount"), rules.Target{Table: "orders", Where: "${partition}"}),
	)
	suite.AllowNoData = true
	assert.Equal(t, []dq.Status{dq.StatusNoData, dq.StatusNoData, dq.StatusPassed}, statusesOf(measured(t, runner, suite)))
}

func TestAMatchThatPassesItsTimeLimitIsAnError(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithLimits(dq.Limits{MatchTime: time.Millisecond}))
	suite := dq.Suite{Name: "long", Query: "select hex(zeroblob(40)) as s", Rules: []rules.Rule{rules.NotMatches("s", `(?=0)(0+)+1`)}}
	result := measured(t, runner, suite).Results[0]
	assert.Equal(t, dq.StatusError, result.Status)
	assert.Contains(t, result.Message, "limit of 1ms")
}

func TestAMissingTableIsAnErrorEvenIfEveryRuleIsWeak(t *testing.T) {
	runner, _ := shopRunner(t)
	report, err := runner.Run(t.Context(), dq.Suite{Table: "nowhere", Rules: []rules.Rule{rules.NotNull("a", "b").Weak()}})
	require.ErrorContains(t, err, "no such table")
	assert.NotErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, []dq.Status{dq.StatusError, dq.StatusError}, statusesOf(report))
	assert.Len(t, report.Statements, 1)
}

func TestGroupsAreJudgedEachAndPooled(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dailyOrders(rules.NotNull("email"), rules.SQLRows("select 1 where 0"), rules.RowCount().GroupBy("email"))
	suite.GroupBy = []string{"shop"}
	results := measured(t, runner, suite).Results

	assert.Equal(t, "1 of 2 groups, such as shop=south: failed 1 of 1; expected failed = 0", results[0].Message)
	assert.Equal(t, expect.ValueOf(3), results[0].Metrics["rows"])
	assert.Equal(t, dq.StatusPassed, results[0].Groups[1].Status)
	assert.Empty(t, results[1].Groups, "custom SQL has none")
	assert.Equal(t, map[string]expect.Value{"email": {}}, results[2].Groups[0].Key, "NULL is a group")

	limited := measured(t, runner, suite, dq.WithLimits(dq.Limits{Groups: 2}))
	assert.Equal(t, []dq.Status{dq.StatusFailed, dq.StatusPassed, dq.StatusError}, statusesOf(limited))
	assert.Contains(t, limited.Results[2].Message, "limit of 2 groups")
}

func TestAPassThatCheckedLessThanItSeemsSaysSo(t *testing.T) {
	runner, db := shopRunner(t, dq.WithHistory(history.NewMemory()))
	suite := dailyOrders(
		rules.Count("id").GroupBy("shop").Expect(reading("delta(value, 1d) >= 0")),
		rules.NotNull("email").Expect(reading("change(failed, 1d) within 5%")),
		rules.References("id").To("orders"),
		rules.SameRows(rules.Target{Table: "orders", Where: "${partition}"}, "id"),
	)
	measured(t, runner, suite, dq.On("2026-01-04"))
	_, err := db.Exec("UPDATE orders SET shop = 'north'")
	require.NoError(t, err)
	results := measured(t, runner, suite).Results
	for i, note := range []string{"such as shop=south", "baseline of failed is 0", "compared with itself", "only the keys"} {
		assert.Contains(t, strings.Join(results[i].Notes, "; "), note)
	}
	assert.Equal(t, "failed 1 of 3, +1 on 1d (0)", results[1].Measured)
}

func TestAMessageNeverRoundsOntoItsBound(t *testing.T) {
	runner, _ := shopRunner(t)
	results := measured(t, runner, dq.Suite{Table: "orders", Rules: []rules.Rule{
		rules.SQLValue("select 0.00500004 as fail_rate").Expect(reading("fail_rate <= 0.5%")),
		rules.SQLValue("select 3.0 / 1864458 as fail_rate, 0.9999999 as pass_rate").Expect(reading("fail_rate = 0 and pass_rate > 0")),
		rules.SQLValue("select 100.0000004").Expect(reading("value <= 100")),
	}}).Results
	assert.Equal(t, "fail_rate 0.500004%", results[0].Measured)
	assert.Equal(t, "fail_rate 0.000161%, pass_rate 99.99999%", results[1].Measured)
	assert.Equal(t, "value 100.0000004", results[2].Measured)
}

func TestDescriptions(t *testing.T) {
	runner, _ := shopRunner(t)
	results := measured(t, runner, dailyOrders(
		rules.NotNull("email").Describe("$[default] of $[rows] ($[fail_rate]) on ${DATE}, $[other]"),
		rules.SQLValue("select max(amount), 'x' as Top from orders").Describe("$[top] has $[default]"),
		rules.Between("amount", 0, 50).ExcludeMin().Where("id > 0").GroupBy("shop"),
	)).Results
	assert.Equal(t, "1 of 3 (33.33%) on 2026-01-05, $[other]", results[0].Description)
	assert.Equal(t, "x has 40", results[1].Description)
	assert.Equal(t, "amount is above 0 and at most 50, where id > 0, for each shop", results[2].Description)
}

func TestThePrintedTableLinesUpWideTextAndStaysText(t *testing.T) {
	runner, _ := shopRunner(t)
	text := measured(t, runner, dailyOrders(
		rules.NotNull("id").Named("订单号非空"), rules.NotNull("shop").Named("a\x1b[2J\nb"), rules.NotNull("email"),
	)).String()
	lines := strings.Split(text, "\n")
	require.Len(t, lines, 5, text)
	assert.NotContains(t, text, "\x1b")
	assert.True(t, strings.HasPrefix(lines[2], "failed"), "worst first")
	for _, line := range lines[2:] {
		assert.Equal(t, strings.Index(lines[1], "EXPECTED"), display.Width(strings.TrimSuffix(line, "failed = 0")), line)
	}
	assert.Equal(t, 10, display.Width("订单号非空"))
}

func TestThePeriodAndItsZone(t *testing.T) {
	runner, _ := shopRunner(t)
	tokyo := time.FixedZone("", 9*3600)
	for want, c := range map[string]struct {
		period, zone string
		when         dq.When
	}{
		"2019-01-01T00:00:00+08:00": {"", "Asia/Shanghai", dq.When{}},
		"2019-01-02T08:05:00+08:00": {"5m", "Asia/Shanghai", dq.When{}},
		"2026-01-05T08:00:00+08:00": {"1h", "Asia/Shanghai", dq.On("2026-01-05 08:30")},
		"2026-01-06T00:00:00+08:00": {"1d", "Asia/Shanghai", dq.On("2026-01-05T20:00:00Z")},
		"2026-01-05T00:00:00+09:00": {"1w", "", dq.At(time.Date(2026, 1, 11, 3, 0, 0, 0, tokyo))},
	} {
		suite := dq.Suite{Table: "orders", Period: c.period, Timezone: c.zone, Rules: []rules.Rule{rules.RowCount()}}
		report := measured(t, runner, suite, c.when, stoppedClock("2019-01-02T08:10:00+08:00"))
		assert.Equal(t, want, report.BusinessTime.Format(time.RFC3339))
	}
}

func TestParametersComeInLayers(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithParams(map[string]any{"a": 1, "b": 1, "c": 1}))
	suite := dailyOrders(
		rules.SQLValue("select ${a} * 1000 + ${b} * 100 + ${c} * 10 + 5 -${d}").Expect(expect.Equal(expect.Param("want"))),
		rules.In("shop", expect.Param("shops")),
		rules.Matches("email", `${user}@.*`).Expect(expect.Equal(2)),
	)
	suite.Params = map[string]any{"c": 9, "d": -4, "want": "2319", "shops": []string{"north", "south"}, "user": "a.n"}
	suite.Series = "${a}/${date}"
	report := measured(t, runner, suite, dq.WithParams(map[string]any{"a": 2}, map[string]any{"a": 3, "b": 3}))
	assert.Equal(t, dq.StatusPassed, report.Status, "%s", report)
	assert.Equal(t, "2/20260105", report.Series)
}
