package dq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestAParameterThatIsNoBoundIsRefused(t *testing.T) {
	runner, _ := shopRunner(t)
	p := expect.Param("p")
	for _, value := range []any{"${other}", "", "many", nil, true, []int{1}} {
		for _, rule := range []rules.Rule{
			rules.Length("shop", 0, p), rules.Length("shop", p, p), rules.Percentile("amount", p), rules.AtMost("amount", p),
			rules.RowCount().Expect(expect.Above(p)), rules.Spec{Kind: rules.KindRowCount, Weight: p},
		} {
			assert.NotPanics(t, func() {
				_, err := runner.Run(t.Context(), dailyOrders(rule), dq.WithParams(map[string]any{"p": value, "other": 1}))
				assert.ErrorIs(t, err, dq.ErrInvalid, "%s with %v", rule.Spec().ID(), value)
			})
		}
	}
}

func TestARateNeedsItsPercentSignHoweverItIsSpelt(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithParams(map[string]any{"most": 0.5}))
	for _, c := range []expect.Condition{expect.Metric("Fail_Rate", expect.AtMost(0.5)), reading("fail_rate <= ${most}")} {
		_, err := runner.Run(t.Context(), dailyOrders(rules.NotNull("email").Expect(c)))
		assert.ErrorIs(t, err, dq.ErrInvalid, c.String())
		assert.ErrorContains(t, err, "0.5% or 50%")
	}
}

func TestAnEmptyListIsRefused(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithParams(map[string]any{"shops": []string{}}))
	for _, rule := range []rules.Rule{rules.NotIn("shop", expect.Param("shops")), rules.NotNull("email").Where("shop in ${shops}")} {
		_, err := runner.Run(t.Context(), dailyOrders(rule))
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, "is empty")
	}
}

func TestParametersFillInTheNamesOfTables(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE TABLE orders_20260105 AS SELECT * FROM orders WHERE id > 1;
		CREATE TABLE orders_20260105_copy AS SELECT * FROM orders WHERE id = 1`)
	require.NoError(t, err)
	copied := rules.SameAggregate(rules.RowCount(), rules.Target{Table: "${table}_copy"})
	report := measured(t, runner, dq.Suite{Table: "main.orders_${date}", Rules: []rules.Rule{copied}})
	assert.Equal(t, "main.orders_20260105", report.Table)
	assert.Equal(t, "difference 3 (4 here, 1 there)", report.Results[0].Measured)
}

func TestTheZoneIsTheSuitesThenThatOfAtThenTheProcesss(t *testing.T) {
	runner, _ := shopRunner(t)
	at := time.Date(2026, 1, 5, 3, 0, 0, 0, time.FixedZone("east", 9*3600))
	suite := dailyOrders(rules.RowCount())
	assert.Equal(t, "2026-01-04T00:00:00Z", measured(t, runner, suite, dq.At(at)).BusinessTime.Format(time.RFC3339))
	suite.Timezone = ""
	assert.Equal(t, "2026-01-05T00:00:00+09:00", measured(t, runner, suite, dq.At(at)).BusinessTime.Format(time.RFC3339))
	assert.Same(t, time.Local, measured(t, runner, suite).BusinessTime.Location())
}

func TestAnIDHoldsTheParameterAndNotItsValue(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithParams(map[string]any{"floor": 5}))
	result := resultOf(t, runner, rules.AtLeast("amount", expect.Param("floor")).Where("day <= ${DATE}"))
	assert.Equal(t, "between(amount, min=${floor}) where day <= ${DATE}", result.ID)
	assert.Equal(t, "failed 1 of 3", result.Measured)
}

func TestAHostRaisesOrLowersEachLimit(t *testing.T) {
	runner, _ := shopRunner(t)
	for cause, c := range map[string]struct {
		rule        rules.Rule
		under, fits dq.Limits
	}{
		"limit of 1 values": {rules.In("shop", "north", "south"), dq.Limits{ListValues: 1}, dq.Limits{ListValues: 2}},
		"limit of 2 bytes":  {rules.Matches("shop", ".*h"), dq.Limits{PatternBytes: 2}, dq.Limits{PatternBytes: 3}},
		"limit of 20 bytes": {rules.Satisfies("id between 1 and 1000"), dq.Limits{SQLBytes: 20}, dq.Limits{SQLBytes: 21}},
		"limit of 3660 days": {
			rules.RowCount().Expect(reading("delta(value, 4000d) > 0")).Disabled(), dq.Limits{}, dq.Limits{BaselineDays: 4000},
		},
	} {
		_, err := runner.Run(t.Context(), dailyOrders(c.rule), dq.WithLimits(c.under))
		assert.ErrorContains(t, err, cause)
		_, err = runner.Run(t.Context(), dailyOrders(c.rule), dq.WithLimits(c.fits))
		assert.NoError(t, err, cause)
	}
}
