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

// resultOf runs one rule on the day's orders.
func resultOf(t *testing.T, r *dq.Runner, rule rules.Rule, options ...dq.Option) dq.Result {
	t.Helper()
	return measured(t, r, dailyOrders(rule), options...).Results[0]
}

func TestAnEmptyPartitionHidesNothingThatWasFoundInTheWholeTable(t *testing.T) {
	runner, _ := shopRunner(t, dq.On("2026-02-01"))
	for _, c := range []struct {
		rule            rules.Rule
		strict, allowed dq.Status
	}{
		{rules.Unique("id").WholeTable(), dq.StatusFailed, dq.StatusFailed},
		{rules.NotNull("email").WholeTable().GroupBy("shop"), dq.StatusFailed, dq.StatusFailed},
		{rules.References("customer_id").To("customers", "id").WholeTable(), dq.StatusFailed, dq.StatusFailed},
		{rules.NotNull("email").WholeTable().Expect(expect.AtMost(1)).WarnIf(expect.Above(0)), dq.StatusNoData, dq.StatusWarned},
		{rules.NotNull("id").WholeTable(), dq.StatusNoData, dq.StatusPassed},
		{rules.NotNull("id").Expect(reading("passed > 0")), dq.StatusNoData, dq.StatusPassed},
	} {
		suite := dailyOrders(c.rule)
		assert.Equal(t, c.strict, measured(t, runner, suite).Results[0].Status, c.rule.Spec().ID())
		suite.AllowNoData = true
		assert.Equal(t, c.allowed, measured(t, runner, suite).Results[0].Status, "allowed: %s", c.rule.Spec().ID())
	}
}

func TestABacktestFindsWhatFailedInTheWholeTableOnAnEmptyDay(t *testing.T) {
	runner, _ := shopRunner(t, dq.On("2026-02-01"), dq.WithHistory(history.NewMemory()))
	suite := dailyOrders(rules.Unique("id").WholeTable(), rules.NotNull("email").WholeTable().GroupBy("shop"))
	suite.AllowNoData = true
	measured(t, runner, suite)
	replay, err := runner.Backtest(t.Context(), suite, dq.On("2026-02-01"), dq.On("2026-02-01"))
	require.NoError(t, err)
	assert.Len(t, replay.Fired, 2)
}

func TestAllowingNoDataSilencesNoWarning(t *testing.T) {
	runner, _ := shopRunner(t, dq.On("2026-02-01"))
	none := reading("rows = 0")
	for _, rule := range []rules.Rule{
		rules.NotNull("id").WarnIf(none).AllowNoData(),
		rules.Sum("amount").Expect(expect.Above(0)).WarnIf(none).AllowNoData(),
	} {
		result := resultOf(t, runner, rule)
		assert.Equal(t, dq.StatusWarned, result.Status, result.ID)
		assert.Contains(t, result.Message, "warned because rows = 0")
	}
	assert.Equal(t, dq.StatusFailed, resultOf(t, runner, rules.RowCount().Expect(expect.Above(0)).AllowNoData()).Status, "a count of 0 is data")
}

func TestAPassOnNothingSaysSo(t *testing.T) {
	runner, _ := shopRunner(t)
	spread := rules.Stddev("amount").Where("id = 3").Expect(expect.Above(0))
	for note, rule := range map[string]rules.Rule{
		"every row was skipped because of a NULL, so nothing was checked":               rules.Matches("email", rules.Email).Where("email is null"),
		"there are no rows in the rule's scope":                                         rules.Unique("id").Where("id > 99"),
		"passed without data, as allowed: value is undefined: there are too few values": spread.AllowNoData(),
		"there is no 1d baseline for value yet":                                         rules.RowCount().Expect(reading("change(value, 1d) within 1%")),
	} {
		result := resultOf(t, runner, rule, dq.WithHistory(history.NewMemory()))
		assert.Equal(t, dq.StatusPassed, result.Status, note)
		assert.Equal(t, []string{note}, result.Notes)
	}
}

func TestABaselineThatTheOptionsRefuseFailsTheRun(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithHistory(history.NewMemory()))
	jump := reading("change(value, 1d) > 50%")
	unpaid := rules.RowCount().Where("amount < 0").Baseline(expect.BaselineOptions{Missing: expect.MissingFail, Zero: expect.ZeroFail})
	for _, rule := range []rules.Rule{unpaid.Expect(expect.Not(jump)).AllowNoData(), unpaid.WarnIf(jump).Named("warning")} {
		missing := resultOf(t, runner, rule, dq.On("2026-01-04"))
		assert.Equal(t, dq.StatusFailed, missing.Status)
		assert.Contains(t, missing.Notes[0], "one is required")
		fromZero := resultOf(t, runner, rule)
		assert.Equal(t, dq.StatusFailed, fromZero.Status)
		assert.Contains(t, fromZero.Notes[0], "is 0, and the value is not")
	}
}

func TestASampleIsDeclaredAndIgnoredByWhatItWouldFalsify(t *testing.T) {
	runner, _ := shopRunner(t)
	all := rules.Target{Table: "orders", Where: "1=1"}
	suite := dailyOrders(
		rules.Unique("id"), rules.PrimaryKey("id"), rules.DistinctCount("id"), rules.Min("amount"), rules.Max("amount"),
		rules.MinLength("shop"), rules.MaxLength("shop"), rules.Freshness("created_at"), rules.References("id").To("orders"),
		rules.SameAggregate(rules.RowCount(), all), rules.SameRows(all, "id"),
		rules.SQLRows("select * from orders where ${partition}"), rules.SQLValue("select count(*) from orders where ${partition}"),
	)
	clock := stoppedClock("2026-01-06T00:00:00Z")
	whole := measured(t, runner, suite, clock).Results
	suite.Sample = expect.Percent(1e-12)
	assert.Equal(t, whole, measured(t, runner, suite, clock).Results)

	suite.Rules = []rules.Rule{rules.NotNull("email")}
	sampled := measured(t, runner, suite).Results[0]
	assert.Equal(t, dq.StatusNoData, sampled.Status)
	assert.Equal(t, "the sample has no rows", sampled.Message)
	assert.Equal(t, suite.Sample, sampled.Sample)
	assert.Equal(t, []string{"measured on a sample of 0.000000000001% of the rows"}, sampled.Notes)
}
