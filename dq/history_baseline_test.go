package dq_test

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestHistoryBaselinesFollowTheCalendar(t *testing.T) {
	const newYork = "America/New_York" // in 2026, 02:00 is skipped on 8 March and 01:00 repeated on 1 November
	for name, c := range map[string]struct {
		zone, period, baseline string
		times                  string // the nth sells 10n, and the last is judged
		want                   string
	}{
		"after a day of 23 hours":      {newYork, "1d", "1d", "2026-03-07, 2026-03-08, 2026-03-09", "20"},
		"a week with a day of 25":      {newYork, "1d", "7d", "2026-10-26, 2026-10-27, 2026-10-28, 2026-11-03", "20"},
		"the same clock time":          {newYork, "1h", "1d", "2026-03-07 08:00, 2026-03-07 09:00, 2026-03-08 09:00", "20"},
		"a skipped hour":               {newYork, "1h", "1d", "2026-03-08 01:00, 2026-03-08 03:00, 2026-03-09 02:00", "none"},
		"the hour before a skip":       {newYork, "1h", "previous", "2026-03-08 01:00, 2026-03-08 03:00", "10"},
		"the first of a repeated hour": {newYork, "1h", "1d", "2026-11-01T01:00:00-04:00, 2026-11-01T01:00:00-05:00, 2026-11-02 01:00", "10"},
		"the hour after a repeat":      {newYork, "1h", "previous", "2026-11-01T01:00:00-04:00, 2026-11-01T01:00:00-05:00, 2026-11-01 02:00", "20"},
		"a skipped midnight":           {"America/Santiago", "1d", "1d", "2026-09-05 12:00, 2026-09-06 12:00, 2026-09-07 12:00", "20"},
		"a day that February lacks":    {"UTC", "1d", "1mo", "2026-02-28, 2026-03-01, 2026-03-03, 2026-03-31", "none"},
		"a leap day":                   {"UTC", "1d", "1mo", "2028-02-28, 2028-02-29, 2028-03-01, 2028-03-29", "20"},
		"over the new year":            {"Asia/Shanghai", "1d", "1mo", "2025-12-31, 2026-01-01, 2026-01-31", "10"},
		"a mean back to a month's end": {"UTC", "1d", "mean 1mo", "2026-02-27, 2026-02-28, 2026-03-30, 2026-03-31", "25"},
		"a mean with gaps":             {"UTC", "1d", "mean 7d", "2026-01-01, 2026-01-02, 2026-01-08, 2026-01-09", "25"},
		"months":                       {newYork, "1mo", "previous", "2026-01-31, 2026-02-28, 2026-03-31", "20"},
		"weeks":                        {newYork, "1w", "mean 2 periods", "2026-02-22, 2026-02-23, 2026-03-08, 2026-03-09", "25"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newSalesBook(t, salesTotal(t, "delta(value, "+c.baseline+") > 0"))
			b.suite.Timezone, b.suite.Period = c.zone, c.period
			var last dq.Result
			for i, at := range strings.Split(c.times, ", ") {
				last = b.check(at, 10*(i+1))
			}
			assert.Equal(t, c.want, baselineOf(t, last.Verdict))
		})
	}
}

func TestHistoryTakesTheLatestRunThatMeasured(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, 1d) within 20%"))
	assert.Equal(t, "none", baselineOf(t, b.check("2026-01-02", 200).Verdict))
	assert.Equal(t, "none", baselineOf(t, b.check("2026-01-01", 100).Verdict), "a later period is no baseline")
	second := b.run("2026-01-02")
	assert.Equal(t, "100", baselineOf(t, second.Verdict), "nor is the period itself")
	assert.Equal(t, dq.StatusFailed, second.Status)

	b.check("2026-01-01", 190)
	assert.Equal(t, dq.StatusPassed, b.run("2026-01-02").Status, "a rerun replaces the baseline")

	b.check("2026-01-01", 1, dq.WithTrigger(dq.TriggerTrial))
	b.sell("2026-01-01")
	assert.Equal(t, dq.StatusNoData, b.run("2026-01-01").Status)
	var load *sql.Tx
	report, err := b.runner.Run(t.Context(), b.suite, dq.On("2026-01-01"), dq.WithLoad(dq.Load{
		Begin: func(ctx context.Context, _ *sql.DB, _ dialect.Dialect) (_ *sql.Tx, err error) {
			if load, err = b.db.BeginTx(ctx, nil); err == nil {
				_, err = load.ExecContext(ctx, "INSERT INTO sales VALUES ('2026-01-01', 's0', 2)")
			}
			return load, err
		},
		End: func(context.Context, bool) error { return cmp.Or(load.Rollback(), sql.ErrTxDone) },
	}))
	require.ErrorIs(t, err, sql.ErrTxDone)
	require.True(t, report.RolledBack)
	assert.Equal(t, "190", baselineOf(t, b.run("2026-01-02").Verdict), "a trial, an empty rerun and a rolled-back load do not")
}

func TestHistoryOfPassedRunsOnly(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "value < 1000 and delta(value, mean 7d) < 1000").Baseline(expect.BaselineOptions{Runs: expect.RunsPassed}))
	scheduled := dq.WithTrigger(dq.TriggerScheduled)
	b.check("2026-01-01", 100, scheduled)
	b.check("2026-01-01", 500)             // passed, but by hand
	b.check("2026-01-02", 5000, scheduled) // failed
	b.check("2026-01-03", 200, scheduled)
	b.check("2026-01-03", 7000, scheduled) // a failed rerun
	assert.Equal(t, "150", baselineOf(t, b.check("2026-01-04", 1).Verdict))
}

func TestHistoryIsKeptApart(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "delta(value, 1d) > 0"))
	b.suite.Series, b.suite.Params = "${region}", map[string]any{"region": "eu"}
	b.check("2026-01-01", 100)
	b.sell("2026-01-02", slices.Repeat([]int{1}, 50)...)
	plain := b.suite
	for name, change := range map[string]func(*dq.Suite){
		"suite":  func(s *dq.Suite) { s.Name = "Sales" },
		"series": func(s *dq.Suite) { s.Params = map[string]any{"region": "EU"} },
		"period": func(s *dq.Suite) { s.Period = "1h" },
		"sample": func(s *dq.Suite) { s.Sample = expect.Percent(99) },
	} {
		b.suite = plain
		change(&b.suite)
		assert.Equal(t, "none", baselineOf(t, b.run("2026-01-02").Verdict), name)
	}
	b.suite = plain
	assert.Equal(t, "100", baselineOf(t, b.run("2026-01-02").Verdict))
}

func TestHistoryOfEachGroup(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "delta(value, 1d) = 0").GroupBy("shop"))
	for _, day := range []string{"2026-01-01", "2026-01-02"} {
		b.exec("INSERT INTO sales VALUES (?1, 'a', 1), (?1, 'A', 2), (?1, 'a ', 3), (?1, NULL, 4), (?1, 'null', 5), (?1, '', 6), (?1, x'ff' || '', 7), (?1, x'fe' || '', 8)", day)
	}
	b.run("2026-01-01")
	groups := b.run("2026-01-02").Groups
	require.Len(t, groups, 8)
	for _, g := range groups {
		assert.Equal(t, g.Metrics["value"].String(), baselineOf(t, g.Verdict), g.Key)
	}
}

func TestHistoryMissesAGroupThatHasGone(t *testing.T) {
	b := newSalesBook(t, rules.RowCount().GroupBy("shop").Expect(expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(50)))))
	b.sell("2026-01-01", 1, 1)
	b.exec("UPDATE sales SET shop = x'b1b1' || '' WHERE shop = 's1'") // not UTF-8
	b.run("2026-01-01")
	gone := b.check("2026-01-02", 1)
	assert.Equal(t, dq.StatusFailed, gone.Status)
	assert.Equal(t, expect.ValueOf("\xb1\xb1"), gone.Groups[0].Key["shop"])
	assert.Len(t, b.check("2026-01-03", 1).Groups, 1, "it was not recorded")
}

func TestHistoryKeepsEveryDigitAndEveryType(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "delta(value, 1d) = 1"),
		rules.Max("sold_at").Expect(expect.Delta(expect.DaysAgo(1), expect.Equal(24*time.Hour+time.Millisecond))),
		rules.FreshnessAtEnd("sold_at").Expect(expect.Delta(expect.DaysAgo(1), expect.Equal(-time.Millisecond))),
		rules.Avg("amount").Where("amount < 5").Expect(expect.Delta(expect.DaysAgo(1), expect.Equal(0))))
	b.sell("2026-01-01 10:00:00.001", math.MaxInt64, math.MaxInt64, 10, 1, 0, 0)
	b.sell("2026-01-02 10:00:00.002", math.MaxInt64, math.MaxInt64, 11, 1, 0, 0)
	b.run("2026-01-01")
	report := b.measured(b.runner.Run(t.Context(), b.suite, dq.On("2026-01-02")))
	assert.Equal(t, "18446744073709551625", baselineOf(t, report.Results[0].Verdict))
	for _, r := range report.Results {
		assert.Equal(t, dq.StatusPassed, r.Status, r.Message)
		assert.Empty(t, r.Notes)
	}
}

func TestHistoryLeavesIncidentsOutOfBaselines(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, mean 3d) within 20%"))
	b.suite.Timezone = "Asia/Shanghai"
	b.sellDaily(100, 1, 110, 105)
	outage := b.backfill("2026-01-01", "2026-01-03")[1]
	assert.Equal(t, dq.StatusFailed, b.run("2026-01-04").Status)

	mark := history.Mark{Key: history.Key{Suite: "sales"}, BusinessTime: outage.BusinessTime.Add(9 * time.Hour)}
	require.NoError(t, history.ExcludePeriod(t.Context(), b.store, mark))
	b.run("2026-01-02") // a rerun does not lift the mark
	assert.Equal(t, "105", baselineOf(t, b.run("2026-01-04").Verdict))

	require.NoError(t, history.IncludePeriod(t.Context(), b.store, mark))
	assert.Equal(t, dq.StatusFailed, b.run("2026-01-04").Status)
}

// weeklySales are about 1000 on weekdays and 400 at weekends, from Thursday 1 January 2026 on.
func weeklySales(days int) []int {
	amounts := make([]int, days)
	for i := range amounts {
		amounts[i] = []int{1000, 1000, 400, 400, 1000, 1000, 1000}[i%7] * (100 + i*i%5) / 100
	}
	return amounts
}

func TestHistoryForecastsThroughARun(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "forecast(value)"))
	b.sellDaily(weeklySales(42)...)
	reports := b.backfill(salesDay(1), salesDay(42))
	assert.Nil(t, reports[5].Results[0].Forecast)
	assert.Contains(t, reports[5].Results[0].Notes[0], "too little history")
	for _, report := range reports[28:] {
		assert.NotNil(t, report.Results[0].Forecast)
		assert.Equal(t, dq.StatusPassed, report.Status, report.Results[0].Message)
	}
	thursday := b.check(salesDay(43), 400)
	assert.Equal(t, dq.StatusFailed, thursday.Status)
	assert.Contains(t, thursday.Forecast.Reason, "weekly")
	assert.Equal(t, dq.StatusPassed, b.check(salesDay(45), 400).Status, "which is usual on a Saturday")
}

func TestHistoryLeavesIncidentsOutOfForecasts(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "forecast(value)"))
	amounts := weeklySales(43)
	for i := 35; i < 43; i++ {
		amounts[i] /= 3
	}
	b.sellDaily(amounts...)
	reports := b.backfill(salesDay(1), salesDay(43))
	require.Equal(t, dq.StatusPassed, reports[42].Status, "a long outage is learnt as the new level")

	for _, report := range reports[35:42] {
		require.NoError(t, history.ExcludePeriod(t.Context(), b.store, history.Mark{Key: history.Key{Suite: "sales"}, BusinessTime: report.BusinessTime}))
	}
	assert.Equal(t, dq.StatusFailed, b.run(salesDay(43)).Status)
	assert.Equal(t, dq.StatusPassed, b.check(salesDay(43), 1010).Status)
}

func TestHistoryThatCannotBeReadIsNoPass(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, 1d) within 20%"), rules.NotNull("shop"))
	b.sell("2026-01-01", 1)
	b.exec("DROP TABLE assay_schema")
	report, err := b.runner.Run(t.Context(), b.suite, dq.On("2026-01-01"))
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, dq.StatusError, report.Results[0].Status)
	assert.Contains(t, report.Results[0].Message, "call Migrate")
	assert.Equal(t, dq.StatusPassed, report.Results[1].Status)
	require.Len(t, report.Problems, 1)
	assert.Contains(t, report.Problems[0], "recording the run")
}

func TestHistoryShowsWhatRunsRecorded(t *testing.T) {
	ctx := t.Context()
	floor := func(sql string) rules.Rule {
		return rules.NewTemplate("floor", rules.Satisfies(sql)).On("amount").Named("floor")
	}
	b := newSalesBook(t, floor("@[column] > 0"), rules.NotNull("shop").Weight(0.1))
	b.sell("2026-01-01", 5, 5, 50)
	b.sell("2026-01-02", 5, 50, 50)
	b.run("2026-01-01", dq.WithAuthor("platform"))
	b.run("2026-01-02", dq.WithAuthor("nobody, since nothing changed"))
	b.suite.Rules[0] = floor("@[column] > 10")
	reports := b.backfill("2026-01-01", "2026-01-02", dq.WithAuthor("finance"))

	changes, err := history.Changes(ctx, b.store, history.Key{Suite: "sales"})
	require.NoError(t, err)
	require.Len(t, changes, 3)
	assert.Equal(t, []string{"floor", "finance", reports[0].ID}, []string{changes[2].Rule, changes[2].Author, changes[2].RunID})
	assert.Contains(t, changes[2].After, "@[column] > 10")

	failing, err := history.FailingRules(ctx, b.store, history.Selection{})
	require.NoError(t, err)
	require.Len(t, failing, 1)
	assert.Equal(t, reports[1].Results[0].Message, failing[0].Message)
	assert.True(t, failing[0].Since.Equal(reports[0].BusinessTime))

	scores, err := history.Scores(ctx, b.store, history.Selection{})
	require.NoError(t, err)
	require.Len(t, scores, 2)
	for i, report := range reports {
		assert.Equal(t, report.Score, scores[i].Overall)
		assert.Len(t, scores[i].Dimensions, len(report.Scores))
		for dimension, score := range report.Scores {
			assert.Equal(t, score, scores[i].Dimensions[string(dimension)])
		}
	}
}
