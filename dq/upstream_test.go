package dq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq"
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

	other.Disabled = true
	run(3, good, other)
	run(4, good)
	assert.Equal(t, "dwd passed met", run(4, below), "a table that was disabled may go")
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
