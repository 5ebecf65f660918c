package dq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// batches returns a function that runs suites on a day on which shop s0 has bad data, and shop s1 has none.
func batches(t *testing.T) func(day int, suites ...dq.Suite) string {
	b := newSalesBook(t)
	for day := 1; day <= 4; day++ {
		b.sell(salesDay(day), -5, 7)
	}
	return func(day int, suites ...dq.Suite) string {
		batch, _ := b.runner.RunAll(t.Context(), suites, dq.On(salesDay(day)))
		return outcomes(batch)
	}
}

func inSeries(series string, s dq.Suite) dq.Suite {
	s.Series, s.Params = "${region}", map[string]any{"region": series}
	return s
}

func TestAnotherSeriesCannotVouchForASuite(t *testing.T) {
	run := batches(t)
	us, eu := inSeries("us", layer("ods", "s0")), inSeries("eu", layer("ods", "s1"))
	below := layer("dwd", "s1", "ods")
	assert.Equal(t, "ods blocked not_met; ods passed met; dwd passed met", run(1, us, eu, inSeries("eu", below)))
	assert.Equal(t, "ods passed met; dwd blocked held_up ods", run(1, eu, inSeries("us", below)))
	assert.Equal(t, "dwd blocked held_up ods", run(1, below), "a suite without a series depends on all")
	assert.Equal(t, "ods passed met; dwd blocked upstream_unchecked ods", run(4, eu, inSeries("us", below)))
	assert.Equal(t, "dwd passed met", run(4, inSeries("eu", below)))
}

func TestANameStandsForEachOfItsTablesInAnyBatch(t *testing.T) {
	run := batches(t)
	good, other, below := layer("raw(sales)", "s1"), layer("raw(returns)", "s0"), layer("dwd", "s1", "raw")
	run(1, other)
	assert.Equal(t, "raw(sales) passed met; dwd blocked held_up raw(returns)", run(1, good, below))

	other = layer("raw(returns)", "s1")
	assert.Equal(t, "raw(sales) passed met; dwd passed met", run(2, good, below), "the batch says which tables there are")
	assert.Equal(t, "dwd blocked upstream_unchecked raw(returns)", run(2, below))
	run(2, other)
	assert.Equal(t, "dwd passed met", run(2, below))

	run(4, good)
	assert.Equal(t, "dwd blocked upstream_unchecked raw(returns)", run(4, below), "a gap does not retire a table")
	run(3, dq.Suite{Name: "raw(returns)", Timezone: "UTC", Disabled: true, Rules: []rules.Rule{rules.RowCount()}, Table: "gone"})
	assert.Equal(t, "dwd passed met", run(4, below))
}

func TestOnlyThePeriodsThatConcernASuiteHoldItUp(t *testing.T) {
	b := newSalesBook(t)
	b.exec(`WITH RECURSIVE days(day) AS (SELECT '2025-12-25' UNION ALL SELECT date(day, '+1 day') FROM days WHERE day < '2026-02-05')
		INSERT INTO sales (sold_at, shop, amount) SELECT day || ' 12:00:00', shop, 1 FROM days, (SELECT 's0' AS shop UNION SELECT 's1')`)
	b.exec("UPDATE sales SET amount = -1 WHERE shop = 's0' AND date(sold_at) IN ('2026-01-01', '2026-02-02')")
	suite := func(name, shop, period, zone string, dependsOn ...string) dq.Suite {
		s := layer(name, shop, dependsOn...)
		s.Period, s.Timezone = period, zone
		return s
	}
	at := func(day int, suites ...dq.Suite) string { // The days count on from January.
		batch, _ := b.runner.RunAll(t.Context(), suites, dq.Before(time.Date(2026, 1, day, 6, 0, 0, 0, time.UTC)))
		return outcomes(batch)
	}
	utc, west := suite("utc", "s0", "1d", "UTC"), suite("west", "s1", "1d", "America/Los_Angeles", "utc")
	at(2, utc)
	assert.Equal(t, "utc passed met; west blocked held_up utc", at(3, utc, west), "its 1 January is checked a day later")
	assert.Equal(t, "utc passed met; west passed met", at(4, utc, west))

	weekly := suite("weekly", "s0", "1w", "UTC")
	at(5, weekly)
	at(26, weekly)
	assert.Equal(t, "month blocked held_up weekly", at(32, suite("month", "s1", "1mo", "UTC", "weekly")), "that week began in December")

	late := suite("late", "s0", "1d", "UTC")
	at(32, late)
	assert.Equal(t, "late blocked not_met; month passed met", at(34, late, suite("month", "s1", "1mo", "UTC", "late")), "2 February is not in January")

	renamed := suite("renamed", "s0", "1d", "UTC")
	renamed.Formerly = []string{"utc"}
	assert.Equal(t, "renamed passed met; week blocked held_up renamed", at(5, renamed, suite("week", "s1", "1w", "UTC", "renamed")))
}

func TestNoRunIsMissingOnAClosedDay(t *testing.T) {
	run, below := batches(t), layer("dwd", "s9", "ods")
	below.Calendar = &expect.Calendar{Closed: []string{salesDay(2)}}
	assert.Equal(t, "dwd blocked upstream_unchecked ods", run(1, below))
	assert.Contains(t, run(2, below), "dwd passed")
	below.TimeColumn, below.Where, below.Rules = "", "", []rules.Rule{rules.NotNull("shop")}
	assert.Contains(t, run(2, below), "dwd passed", "a table that is checked as a whole")
}

func TestAnHourOfAnotherDayCannotVouchForADay(t *testing.T) {
	b := newSalesBook(t)
	b.exec("INSERT INTO sales (sold_at, shop, amount) VALUES ('2026-01-01 23:10:00', 's0', -1), ('2026-01-02 05:10:00', 's0', 1), ('2026-01-01 12:00:00', 's1', 1)")
	hourly := layer("hourly", "s0")
	hourly.Period = "1h"
	batch, _ := b.runner.RunAll(t.Context(), []dq.Suite{hourly, layer("daily", "s1", "hourly")}, dq.Before(time.Date(2026, 1, 2, 6, 0, 0, 0, time.UTC)))
	assert.Equal(t, "hourly passed met; daily blocked upstream_unchecked hourly", outcomes(batch))
}

func TestASuiteWaitsForARepairInAnotherBatch(t *testing.T) {
	b := newSalesBook(t)
	b.sell(salesDay(1), -5, 7)
	due, below := time.Date(2026, 1, 2, 6, 0, 0, 0, time.UTC), layer("dwd", "s1", "ods")
	below.Wait = &dq.Wait{Deadline: time.Hour}
	run := func(after time.Duration, suite dq.Suite) string {
		clock := dq.WithClock(func() time.Time { return due.Add(after) })
		batch, _ := b.runner.RunAll(t.Context(), []dq.Suite{suite}, clock, dq.Before(due), dq.Attempt{Due: due})
		return outcomes(batch)
	}
	run(0, layer("ods", "s0"))
	assert.Equal(t, "dwd blocked not_ready", run(time.Minute, below))
	assert.Equal(t, "dwd blocked held_up ods", run(time.Hour, below))
	run(2*time.Minute, layer("ods", "s1"))
	assert.Equal(t, "dwd passed met", run(3*time.Minute, below))
}

func TestFormerNamesInABatch(t *testing.T) {
	run := batches(t)
	renamed := layer("new", "s0")
	renamed.Formerly = []string{"old"}
	assert.Equal(t, "old passed met; new blocked invalid", run(1, layer("old", "s1"), renamed))
	assert.Equal(t, "dwd blocked held_up new; new blocked not_met", run(2, layer("dwd", "s1", "old"), renamed))
}
