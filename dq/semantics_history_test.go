package dq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestAJumpIsNotPartOfItsOwnBaseline(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, mean 7d) within 20%"))
	b.sellDaily(100, 100, 100, 125)
	b.backfill("2026-01-01", "2026-01-04")
	again := b.run("2026-01-04")
	assert.Equal(t, dq.StatusFailed, again.Status)
	assert.Equal(t, "100", baselineOf(t, again.Verdict))
}

func TestZeroBoundsADeltaOfTimesOnBothSides(t *testing.T) {
	b := newSalesBook(t, rules.FreshnessAtEnd("sold_at").Expect(reading("delta(value, 1d) within 0")))
	b.sellDaily(1, 1)
	b.sell("2026-01-03 01:00:00", 1)
	assert.Equal(t, []string{"1 passed", "2 passed", "3 blocked"}, daysAndStatuses(b.backfill("2026-01-01", "2026-01-03")))
}

func TestABackfillGivesWhatSeparateRunsDo(t *testing.T) {
	runner, _ := shopRunner(t)
	earlier := rules.Target{Table: "orders", Where: "day < ${DATE}"}
	suite := dq.Suite{Table: "orders", TimeColumn: "created_at", Timezone: "Asia/Tokyo", Rules: []rules.Rule{
		rules.NotNull("email").GroupBy("shop"), rules.Unique("id"), rules.Unique("id").WholeTable(), rules.Median("amount").Expect(expect.Above(0)),
		rules.Matches("email", `(?=a).*`), rules.Positive("amount").Where("day = ${DATE}"), rules.AtLeast("day", expect.Param("DATE")),
		rules.FreshnessAtEnd("created_at").Expect(expect.Below(6 * time.Hour)), rules.References("email").ToTarget(earlier),
		rules.SameAggregate(rules.Sum("amount"), earlier), rules.SameRows(earlier, "id"), rules.NotNull("gone"),
		rules.SQLRows("select * from orders where ${partition} and amount < 0"), rules.SQLValue("select count(*) from orders").Inverse(),
	}}
	periods := 0
	for report := range runner.Backfill(t.Context(), suite, dq.On("2026-01-03"), dq.On("2026-01-07")) {
		periods++
		assert.Equal(t, measured(t, runner, suite, dq.At(report.BusinessTime)).Results, report.Results, report.BusinessTime)
	}
	assert.Equal(t, 5, periods)
}

func TestABackfillTakesAnAgeAtEachPeriodsEnd(t *testing.T) {
	runner, _ := shopRunner(t)
	var ages []string
	for report := range runner.Backfill(t.Context(), dailyOrders(rules.Freshness("created_at")), dq.On("2026-01-04"), dq.On("2026-01-05")) {
		ages = append(ages, report.Results[0].Metrics["value"].String())
	}
	assert.Equal(t, []string{"6h30m", "3h"}, ages)
}
