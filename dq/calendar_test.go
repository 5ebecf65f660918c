package dq_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

var calendarOfChina = &expect.Calendar{
	Holidays: strings.Fields(`2025-01-01 2025-01-28 2025-01-29 2025-01-30 2025-01-31 2025-02-01 2025-02-02 2025-02-03
		2025-02-04 2025-04-04 2025-04-05 2025-04-06 2025-05-01 2025-05-02 2025-05-03 2025-05-04 2025-05-05
		2025-05-31 2025-06-01 2025-06-02
		2025-10-01 2025-10-02 2025-10-03 2025-10-04 2025-10-05 2025-10-06 2025-10-07 2025-10-08`),
	Workdays: strings.Fields("2025-01-26 2025-02-08 2025-04-27 2025-09-28 2025-10-11"),
}

// sellByCalendar sells the amount of each day's kind, with 4% noise, on some days from the start of 2025.
// It sells nothing on a kind of day that has no amount.
func (b *salesBook) sellByCalendar(days int, amounts map[expect.Day]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range days {
		day := time.Date(2025, time.January, 1+i, 0, 0, 0, 0, time.UTC)
		if amount, ok := amounts[b.suite.Calendar.Day(day)]; ok {
			b.sell(day.Format(time.DateOnly), int(amount*(1+0.04*random.NormFloat64())))
		}
	}
}

// daysNotPassed lists the days of the reports in which a rule did not pass.
func daysNotPassed(reports []*dq.Report) (days []string) {
	for _, report := range reports {
		for _, r := range report.Results {
			if r.Status != dq.StatusPassed {
				days = append(days, report.BusinessTime.Format(time.DateOnly))
				break
			}
		}
	}
	return days
}

func (b *salesBook) daysFired(from, to string) (days []string) {
	b.t.Helper()
	replay, err := b.runner.Backtest(b.t.Context(), b.suite, dq.On(from), dq.On(to))
	require.NoError(b.t, err)
	for _, f := range replay.Fired {
		days = append(days, f.BusinessTime.Format(time.DateOnly))
	}
	return days
}

func TestCalendarGuidesAForecastInRunsBackfillsAndBacktests(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "forecast(value)"))
	b.suite.Calendar = calendarOfChina
	b.sellByCalendar(290, map[expect.Day]float64{
		expect.DayWorking: 10_000, expect.DayWorkedWeekend: 10_000, expect.DayMonthEnd: 30_000,
		expect.DayWeekend: 2000, expect.DayHoliday: 500,
	})
	b.sell("2025-02-05", 2000) // This is the first working day after Spring Festival.
	b.sell("2025-10-03", 100)

	// 27 January is the first month end, so it is unlike any day before it.
	want := []string{"2025-01-27", "2025-02-05", "2025-10-03"}
	assert.Equal(t, want, daysNotPassed(b.backfill("2025-01-01", "2025-10-17")))
	assert.Equal(t, want, b.daysFired("2025-01-01", "2025-10-17"))
	assert.Equal(t, want[2:], b.daysFired("2025-09-29", "2025-10-17"), "the earlier holidays are months before")

	holiday := b.run("2025-10-01")
	assert.Equal(t, dq.StatusPassed, holiday.Status)
	assert.Contains(t, holiday.Forecast.Reason, "holiday, from 12 earlier")

	b.suite.Calendar = nil
	assert.Equal(t, dq.StatusFailed, b.run("2025-10-01").Status)
}

func TestCalendarGuidesBaselines(t *testing.T) {
	for baseline, want := range map[string]string{
		"last run": "6", "previous working day": "4", "previous month end": "3", "1y": "1", "median 14d": "4.5",
	} {
		t.Run(baseline, func(t *testing.T) {
			b := newSalesBook(t, salesTotal(t, "delta(value, "+baseline+") < 0"))
			b.suite.Calendar = &expect.Calendar{
				Holidays: strings.Fields("2025-09-30 2025-10-06 2025-10-07 2025-10-08"),
				Workdays: []string{"2025-10-04"},
			}
			for i, day := range strings.Fields("2024-10-09 2025-08-29 2025-09-29 2025-10-04 2025-10-06 2025-10-07") {
				b.check(day, i+1)
			}
			assert.Equal(t, want, baselineOf(t, b.check("2025-10-09", 100).Verdict))

			replay, err := b.runner.Backtest(t.Context(), b.suite, dq.On("2025-10-08"), dq.On("2025-10-09"))
			require.NoError(t, err)
			require.Len(t, replay.Fired, 1)
			assert.Equal(t, want, baselineOf(t, replay.Fired[0].Result.Verdict))
		})
	}
}

func TestCalendarClosedDayIsNotMissingData(t *testing.T) {
	b := newSalesBook(t,
		rules.RowCount().Expect(expect.Above(0), expect.Forecast()), rules.Positive("amount"),
		salesTotal(t, "forecast(value)"))
	b.suite.Calendar = &expect.Calendar{
		Closed: strings.Fields("2025-02-10 2025-02-11 2025-02-12 2025-02-13"), Weekend: []time.Weekday{},
	}
	b.sellByCalendar(50, map[expect.Day]float64{expect.DayWorking: 1000, expect.DayMonthEnd: 1000})
	b.sell("2025-02-14")

	want := []string{"2025-02-14"}
	assert.Equal(t, want, daysNotPassed(b.backfill("2025-01-01", "2025-02-19")))
	assert.Equal(t, want, slices.Compact(b.daysFired("2025-01-01", "2025-02-19")))

	closed := b.run("2025-02-11")
	assert.Equal(t, reason.NoDataAllowed, closed.Reason)
	assert.Equal(t, expect.ValueOf(reason.ClosedDay), closed.Details["because"])

	b.sell("2025-02-11", -5)
	report := b.measured(b.runner.Run(t.Context(), b.suite, dq.On("2025-02-11")))
	assert.Equal(t, dq.StatusFailed, report.Results[1].Status, "rows that do arrive are judged")
}

func TestCalendarClosedDayDoesNotExcuseAWholeTableThatIsEmpty(t *testing.T) {
	b := newSalesBook(t, rules.RowCount().Expect(expect.Above(0)))
	b.suite.TimeColumn = ""
	b.suite.Calendar = &expect.Calendar{Closed: []string{"2025-02-10"}}
	for where, want := range map[string]dq.Status{
		"": dq.StatusFailed, "shop = 's0'": dq.StatusFailed, "sold_at = ${DATE}": dq.StatusPassed,
	} {
		b.suite.Where = where
		assert.Equal(t, want, b.run("2025-02-10").Status, where)
		today, then := dq.On("2025-02-10"), dq.WithClock(func() time.Time { return time.Date(2025, 2, 11, 12, 0, 0, 0, time.UTC) })
		for report, err := range b.runner.Backfill(t.Context(), b.suite, today, today, then) {
			assert.Equal(t, want, b.measured(report, err).Results[0].Status, "a backfill where %s", where)
		}
	}
}

func TestCalendarAddedLaterExcusesAClosedDayInABacktest(t *testing.T) {
	b := newSalesBook(t, rules.Positive("amount"))
	b.sell(salesDay(1), 10)
	b.backfill(salesDay(1), salesDay(3))
	b.suite.Calendar = &expect.Calendar{Closed: []string{salesDay(2)}}
	assert.Equal(t, []string{salesDay(3)}, b.daysFired(salesDay(1), salesDay(3)))
}

func TestCalendarClosesAWeekOnlyIfAllItsDaysAreClosed(t *testing.T) {
	b := newSalesBook(t, rules.RowCount().Expect(expect.Above(0)))
	b.suite.Period = "1w"
	b.suite.Calendar = &expect.Calendar{Func: func(date time.Time) expect.Day {
		if date.Month() == time.August {
			return expect.DayClosed
		}
		return ""
	}}
	assert.Equal(t, dq.StatusFailed, b.run("2026-07-27").Status)
	assert.Equal(t, dq.StatusPassed, b.run("2026-08-03").Status)
	assert.Equal(t, dq.StatusFailed, b.run("2026-08-31").Status)
}

func TestCalendarClosedDaysDoNotAgeData(t *testing.T) {
	b := newSalesBook(t, rules.Freshness("sold_at").Expect(expect.AtMost(12*time.Hour)))
	b.suite.TimeColumn = ""
	b.suite.Timezone = "Asia/Shanghai"
	b.suite.Calendar = &expect.Calendar{Closed: []string{"2025-12-25", "2025-12-26"}}
	b.sell("2025-12-24 20:00:00", 1)
	for now, want := range map[string]struct {
		age    string
		status dq.Status
	}{
		"2025-12-24T23:00:00+08:00": {"3h", dq.StatusPassed},
		"2025-12-26T15:00:00+08:00": {"4h", dq.StatusPassed},
		"2025-12-27T06:00:00+08:00": {"10h", dq.StatusPassed},
		"2025-12-27T09:00:00+08:00": {"13h", dq.StatusFailed},
	} {
		r := b.run(now[:10], stoppedClock(now))
		assert.Equal(t, want.age, r.Metrics["value"].String(), now)
		assert.Equal(t, want.status, r.Status, now)
	}

	b.sell("2025-12-24 20:00:00")
	b.sell("2025-12-23 20:00:00", 1)
	stale := b.run("2025-12-26", stoppedClock("2025-12-26T15:00:00+08:00"))
	assert.Equal(t, dq.StatusFailed, stale.Status, "it was late before the closed days")
}

func TestCalendarMistakesNeverPass(t *testing.T) {
	for cause, calendar := range map[string]*expect.Calendar{
		"is not a date": {Holidays: []string{"1 May"}},
		"no such year":  {Func: func(time.Time) expect.Day { panic("no such year") }},
		`"festival"`:    {Func: func(time.Time) expect.Day { return "festival" }},
	} {
		b := newSalesBook(t, salesTotal(t, "forecast(value)"))
		b.suite.Calendar = calendar
		b.sell("2026-01-05", 1)
		_, err := b.runner.Run(t.Context(), b.suite, dq.On("2026-01-05"))
		assert.ErrorContains(t, err, cause)
	}
}
