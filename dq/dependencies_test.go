package dq_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// layer is a suite on the sales of one shop.
func layer(name, shop string, dependsOn ...string) dq.Suite {
	return dq.Suite{
		Name: name, Table: "sales", TimeColumn: "sold_at", Timezone: "UTC", Where: "shop = '" + shop + "'",
		DependsOn: dependsOn, Rules: []rules.Rule{rules.Positive("amount")},
	}
}

// outcomes lists each suite with its status, and with the reason and the named suite of its first result.
func outcomes(b *dq.Batch) string {
	var parts []string
	for _, r := range b.Reports {
		part := fmt.Sprint(r.Suite, " ", r.Status, " ", r.Results[0].Reason)
		if by := r.Results[0].Details["suite"]; !by.IsNull() {
			part += " " + by.String()
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestSuitesBelowABlockedOneAreHeldUp(t *testing.T) {
	b := newSalesBook(t)
	b.sell(salesDay(1), -5, 7)
	weak, off := layer("weak", "s1", "off"), layer("off", "s1", "middle")
	weak.Rules, off.Disabled = []rules.Rule{rules.Positive("amount").Weak()}, true
	suites := []dq.Suite{weak, off, layer("middle", "s1", "bad", "good"), layer("bad", "s0"), layer("good", "s1"), layer("free", "s1", "good")}
	batch, err := b.runner.RunAll(t.Context(), suites, dq.On(salesDay(1)))
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, "weak blocked held_up bad; off disabled disabled; middle blocked held_up bad; bad blocked not_met; good passed met; free passed met", outcomes(batch))
	assert.ErrorIs(t, batch.Errors[0], dq.ErrBlocked)
	assert.Equal(t, []string{"middle", "weak"}, batch.Reports[3].HoldsUp)
	assert.Empty(t, batch.Reports[2].Statements)
	assert.False(t, batch.Reports[5].Started.Before(batch.Reports[4].Finished))
	assert.False(t, batch.CanRetry())
	stored, err := dq.FindReport(t.Context(), b.store, batch.Reports[2].ID)
	require.NoError(t, err)
	assert.Equal(t, "held up by bad, which is blocked", stored.Results[0].Message)

	// A suite that is not in the batch is looked up in the history.
	later := []dq.Suite{layer("a", "s1", "good"), layer("b", "s1", "bad"), layer("c", "s1", "godo")}
	batch, _ = b.runner.RunAll(t.Context(), later, dq.On(salesDay(1)))
	assert.Equal(t, "a passed met; b blocked held_up bad; c blocked upstream_unchecked godo", outcomes(batch))
	batch, _ = b.runner.RunAll(t.Context(), later[:1], dq.On(salesDay(2)))
	assert.Equal(t, "a blocked upstream_unchecked good", outcomes(batch), "the pass was of another day")
	_, err = b.runner.RunAll(t.Context(), later[:1], dq.WithHistory(nil))
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestACycleIsAMistake(t *testing.T) {
	b := newSalesBook(t)
	b.sell(salesDay(1), 5)
	suites := []dq.Suite{layer("a", "s0", "b"), layer("b", "s0", "a"), layer("c", "s0", "b"), layer("d", "s0"), layer("e", "s0", "e")}
	batch, err := b.runner.RunAll(t.Context(), suites, dq.On(salesDay(1)))
	assert.ErrorContains(t, err, `suite "a" is invalid: it depends on "b", which in turn depends on it`)
	assert.Equal(t, "a blocked invalid; b blocked invalid; c blocked held_up b; d passed met; e blocked invalid", outcomes(batch))
}

func TestEachWayToWait(t *testing.T) {
	b := newSalesBook(t)
	due, isReady := time.Date(2026, 1, 2, 6, 0, 0, 0, time.UTC), false
	rows, marker, asked, never := layer("rows", "s0"), layer("marker", "s0"), layer("asked", "s0"), layer("never", "s9")
	rows.Wait, never.Wait = &dq.Wait{Deadline: time.Hour}, &dq.Wait{Deadline: time.Hour, Every: 40 * time.Minute}
	marker.Wait = &dq.Wait{Deadline: time.Hour, Until: "EXISTS (SELECT 1 FROM loads WHERE day = ${DATE}) -- done"}
	asked.Wait = &dq.Wait{Deadline: time.Hour, Ready: func(_ context.Context, _ dq.Suite, start time.Time) (bool, error) {
		return isReady && start.Day() == 1, nil
	}}
	var batch *dq.Batch
	attempt := func(after time.Duration) string {
		batch, _ = b.runner.RunAll(t.Context(), []dq.Suite{rows, marker, asked, never, layer("below", "s0", "never")},
			dq.WithClock(func() time.Time { return due.Add(after) }), dq.Before(due), dq.Attempt{ID: "nightly", Due: due, Earlier: batch})
		return outcomes(batch)
	}
	assert.Equal(t, 5, strings.Count(attempt(0), "blocked not_ready"))
	assert.ErrorIs(t, batch.Errors[4], dq.ErrNotReady)
	assert.Equal(t, due.Add(time.Minute), batch.WaitUntil)

	b.sell(salesDay(1), 5)
	b.exec("CREATE TABLE loads AS SELECT '2026-01-01' AS day")
	isReady = true
	assert.Equal(t, "rows passed met; marker passed met; asked passed met; never blocked not_ready; below blocked not_ready", attempt(30*time.Minute))
	assert.Equal(t, due.Add(time.Hour), batch.WaitUntil, "the last look is at the deadline")
	assert.Contains(t, attempt(time.Hour), "never blocked deadline_missed; below blocked held_up never")
	assert.ErrorContains(t, batch.Errors[3], "the data was not ready by 2026-01-02 07:00 UTC: the period has no rows")
	assert.True(t, batch.WaitUntil.IsZero())
	list, err := history.ListRuns(t.Context(), b.store, history.Filter{Batch: "nightly"}, history.Page{})
	require.NoError(t, err)
	assert.Equal(t, 5, list.Count, "each suite is recorded once")
}

func TestARetryAlsoRunsWhatWasHeldUp(t *testing.T) {
	b := newSalesBook(t)
	b.sell(salesDay(1), 5, -5)
	missing := layer("missing", "s0")
	missing.Table = "later"
	suites := []dq.Suite{missing, layer("bad", "s1"), layer("one", "s0", "missing"), layer("both", "s0", "missing", "bad")}
	first, _ := b.runner.RunAll(t.Context(), suites, dq.On(salesDay(1)))
	require.True(t, first.CanRetry())
	b.exec("CREATE VIEW later AS SELECT * FROM sales")
	second, _ := b.runner.RunAll(t.Context(), suites, dq.On(salesDay(1)), dq.Attempt{Earlier: first, Retry: true})
	assert.Equal(t, "missing passed met; bad blocked not_met; one passed met; both blocked held_up bad", outcomes(second))
	assert.Same(t, first.Reports[1], second.Reports[1])
}

func TestAFalseAlarmCountsForABaselineOfPassedRuns(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, last run) within 10%").Baseline(expect.BaselineOptions{Runs: expect.RunsPassed}))
	scheduled := dq.WithTrigger(dq.TriggerScheduled)
	b.check(salesDay(1), 100, scheduled)
	require.Equal(t, dq.StatusFailed, b.check(salesDay(2), 200, scheduled).Status)
	assert.Equal(t, "100", baselineOf(t, b.check(salesDay(3), 201, scheduled).Verdict))
	alarm := history.FalseAlarm{Key: history.Key{Suite: "sales"}, Rule: "total", BusinessTime: time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)}
	require.NoError(t, history.RecordFalseAlarm(t.Context(), b.store, alarm))
	assert.Equal(t, "200", baselineOf(t, b.run(salesDay(3), scheduled).Verdict))
}

func TestAnyBlockedHourHoldsUpItsDay(t *testing.T) {
	b := newSalesBook(t)
	b.exec("INSERT INTO sales (sold_at, shop, amount) VALUES ('2026-01-01 03:10:00', 's0', -1), ('2026-01-01 23:10:00', 's0', 1), " +
		"('2026-01-02 05:10:00', 's0', 1), ('2026-01-01 12:00:00', 's1', 1)")
	hourly, daily := layer("hourly", "s0"), layer("daily", "s1", "hourly")
	hourly.Period = "1h"
	hour := func(n int) time.Time { return time.Date(2026, 1, 1, n, 0, 0, 0, time.UTC) }
	run := func(suites ...dq.Suite) string {
		batch, _ := b.runner.RunAll(t.Context(), suites, dq.Before(hour(30)))
		return outcomes(batch)
	}
	for _, n := range []int{3, 23} {
		_, _ = b.runner.Run(t.Context(), hourly, dq.At(hour(n)))
	}
	assert.Equal(t, "daily blocked held_up hourly", run(daily))
	assert.Equal(t, "hourly passed met; daily blocked held_up hourly", run(hourly, daily))
	b.exec("UPDATE sales SET amount = 1")
	_, err := b.runner.Run(t.Context(), hourly, dq.At(hour(3)))
	require.NoError(t, err)
	assert.Equal(t, "daily passed met", run(daily))
}

func TestASuiteThatOnlyWarnedHoldsNothingUp(t *testing.T) {
	b := newSalesBook(t)
	b.sell(salesDay(1), 5)
	weak := dq.Suite{Table: "missing", Rules: []rules.Rule{rules.RowCount().Weak()}}
	batch, _ := b.runner.RunAll(t.Context(), []dq.Suite{weak, layer("below", "s0", "missing")}, dq.On(salesDay(1)))
	assert.Equal(t, "missing warned query_failed; below passed met", outcomes(batch))
	assert.Empty(t, batch.Reports[0].HoldsUp)
}
