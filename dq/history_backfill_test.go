package dq_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func daysAndStatuses(reports []*dq.Report) (list []string) {
	for _, r := range reports {
		list = append(list, fmt.Sprint(r.BusinessTime.Day(), " ", r.Status))
	}
	return list
}

func TestBackfillJudgesEachPeriodAgainstThoseBefore(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, previous) within 20%"))
	b.sellDaily(100, 110, 300, 310)
	reports := b.backfill("2026-01-01", "2026-01-05")
	assert.Equal(t, []string{"1 passed", "2 passed", "3 blocked", "4 passed", "5 blocked"}, daysAndStatuses(reports))
	assert.Equal(t, "300", baselineOf(t, reports[3].Results[0].Verdict))
	assert.Equal(t, dq.StatusNoData, reports[4].Results[0].Status)

	runs, err := b.store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	require.Len(t, runs, 5)
	assert.True(t, runs[0].Backfill)
}

func TestBackfillVisitsEveryHourOfALongOrShortDay(t *testing.T) {
	b := newSalesBook(t, rules.RowCount())
	b.suite.Timezone, b.suite.Period = "America/New_York", "1h"
	assert.Len(t, b.backfill("2026-03-08", "2026-03-08 23:00"), 23)
	assert.Len(t, b.backfill("2026-11-01", "2026-11-01 23:00"), 25)
}

func TestBackfillResumesWhereItWasCutShort(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, previous) within 20%"))
	b.sellDaily(100, 500, 510, 520, 530, 540)
	b.run("2026-01-04", dq.WithTrigger(dq.TriggerTrial))
	b.run("2026-01-05")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for report, err := range b.runner.Backfill(ctx, b.suite, dq.On("2026-01-01"), dq.On("2026-01-06")) {
		if last = err; report != nil && report.BusinessTime.Day() == 2 {
			cancel()
		}
	}
	require.ErrorIs(t, last, context.Canceled, "an unfinished backfill must say so")

	resumed := b.backfill("2026-01-01", "2026-01-06", dq.Resume())
	assert.Equal(t, []string{"3 passed", "4 passed", "6 passed"}, daysAndStatuses(resumed))
	for i, want := range []string{"510", "520", "540"} {
		assert.Equal(t, want, resumed[i].Results[0].Metrics["value"].String())
	}
	assert.Empty(t, b.backfill("2026-01-01", "2026-01-06", dq.Resume()))

	b.suite.Rules = append(b.suite.Rules, rules.NotNull("shop"))
	assert.Len(t, b.backfill("2026-01-01", "2026-01-06", dq.Resume()), 6, "a new rule has yet to be measured")
}

func TestBackfillEndsWhenItCannotRecord(t *testing.T) {
	b := newSalesBook(t, rules.RowCount())
	b.sellDaily(1, 1, 1)
	b.exec("DROP TABLE assay_points")
	var errs []error
	for _, err := range b.runner.Backfill(t.Context(), b.suite, dq.On("2026-01-01"), dq.On("2026-01-03")) {
		errs = append(errs, err)
	}
	require.Len(t, errs, 1)
	require.ErrorContains(t, errs[0], "assay_points")
}

func (b *salesBook) backtest(from, to string) (judged map[string]int, fired []string) {
	b.t.Helper()
	replay, err := b.runner.Backtest(b.t.Context(), b.suite, dq.On(from), dq.On(to))
	require.NoError(b.t, err)
	for _, f := range replay.Fired {
		fired = append(fired, fmt.Sprint(f.BusinessTime.Format(time.DateOnly), " ", f.Result.ID, " ", f.Result.Status))
	}
	return replay.Judged, fired
}

func TestBacktestNeedsNoDataAndRecordsNothing(t *testing.T) {
	b := newSalesBook(t, rules.Sum("amount").Named("total"))
	b.sellDaily(100, 115, 200, 200, 1, 190)
	b.backfill("2026-01-01", "2026-01-06")
	b.check("2026-01-04", 210)
	b.check("2026-01-02", 9999, dq.WithTrigger(dq.TriggerTrial))
	require.NoError(t, history.ExcludePeriod(t.Context(), b.store, history.Mark{
		Key: history.Key{Suite: "sales"}, BusinessTime: time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC),
	}))
	b.exec("DROP TABLE sales")

	b.suite.Rules = []rules.Rule{
		salesTotal(t, "change(value, 1d) within 20%").WarnIf(expect.Delta(expect.Previous(), expect.Above(0))), rules.NotNull("shop"),
	}
	judged, fired := b.backtest("2026-01-02", "2026-01-31")
	assert.Equal(t, map[string]int{"total": 5, "not_null(shop)": 0}, judged)
	assert.Equal(t, []string{"2026-01-02 total warned", "2026-01-03 total failed", "2026-01-04 total warned", "2026-01-05 total failed"}, fired)

	runs, err := b.store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	assert.Len(t, runs, 8)
	_, err = b.runner.Backtest(t.Context(), b.suite, dq.On("2025-01-01"), dq.On("2025-01-31"))
	require.ErrorContains(t, err, "run a backfill first")
}

func TestBacktestFiresWhereTheRunsDid(t *testing.T) {
	steady := expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(30)))
	for name, series := range map[string]string{"one series": "", "a series for each month": "${month}"} {
		t.Run(name, func(t *testing.T) {
			b := newSalesBook(t, salesTotal(t, "forecast(value)"), rules.Sum("amount").GroupBy("shop").Expect(steady), rules.Max("amount"),
				rules.RowCount().GroupBy("shop").Expect(steady), rules.Between("amount", 0, 1030), rules.Unique("shop").GroupBy("amount"),
				rules.NotNull("shop").AllowNoData(), rules.Positive("amount").Where("shop = 's9'"), rules.FreshnessAtEnd("sold_at").Expect(expect.Below(25*time.Hour)),
				rules.SQLValue("select count(*) as Big from @[tableName] where ${partition} and amount > 1020").Named("big").Expect(expect.Metric("big", expect.Equal(0))))
			b.suite.Series = series
			b.sellDaily(weeklySales(45)...)
			b.sell(salesDay(10), 400, 400)
			b.sell(salesDay(30), 100)
			b.sell(salesDay(33))

			var want []string
			for _, report := range b.backfill(salesDay(1), salesDay(45)) {
				for _, r := range report.Results {
					if r.Status != dq.StatusPassed {
						want = append(want, fmt.Sprint(report.BusinessTime.Format(time.DateOnly), " ", r.ID, " ", r.Status))
					}
				}
			}
			require.Contains(t, want, "2026-02-02 total no_data")
			require.Contains(t, want, "2026-01-30 total failed")
			_, fired := b.backtest(salesDay(1), salesDay(45))
			assert.Equal(t, want, fired)
		})
	}
}
