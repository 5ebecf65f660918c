package schedule_test

import (
	"context"
	"database/sql"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/rules"
)

// tally is a notifier that counts the runs of each suite.
type tally struct {
	mu   sync.Mutex
	runs map[string]int
}

func (c *tally) Notify(_ context.Context, n dq.Notification) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.runs[n.Report.Suite]++
	return nil
}

func (c *tally) counts() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.runs)
}

func shop(t *testing.T) (*sql.DB, *dq.Runner) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	_, err = db.Exec("CREATE TABLE orders (id INTEGER, note TEXT); INSERT INTO orders VALUES (1, NULL)")
	require.NoError(t, err)
	return db, dq.NewRunner(dq.SQL(db, sqlite.Dialect()))
}

func notNull(name, table string, columns ...string) dq.Suite {
	suite := dq.Suite{Name: name, Table: table}
	for _, column := range columns {
		suite.Rules = append(suite.Rules, rules.NotNull(column))
	}
	return suite
}

func TestEveryPeriodIsCheckedOnceAcrossDaylightSaving(t *testing.T) {
	for _, c := range []struct {
		from, cron, period string
		days, runs         int
	}{
		{"2000-04-01 00:10-05", "30 2 * * *", "1d", 3, 3}, {"2000-04-01 00:10-05", "@hourly", "1h", 2, 48},
		{"2000-10-28 00:10-04", "30 1 * * *", "1d", 3, 3}, {"2000-10-28 00:10-04", "@hourly", "1h", 2, 48},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(instant(t, c.from)))
			_, runner := shop(t)
			suite := notNull("a", "orders", "id")
			suite.Period = c.period
			when := schedule.Timetable{Cron: []string{c.cron}, Timezone: "America/New_York"}
			h := start(t, schedule.Config{}, schedule.Job{Name: "a", When: when, Work: schedule.Suites(runner, []dq.Suite{suite})})
			outcomes := h.after(time.Duration(c.days) * 24 * time.Hour)
			require.Len(t, outcomes, c.runs)
			for i, o := range outcomes[1:] {
				before := outcomes[i].Batch.Reports[0].BusinessTime
				want := map[string]time.Time{"1h": before.Add(time.Hour), "1d": before.AddDate(0, 0, 1)}[c.period]
				assert.WithinDuration(t, want, o.Batch.Reports[0].BusinessTime, 0)
			}
		})
	}
}

func TestBusinessTimeComesFromThePlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, runner := shop(t)
		when := schedule.Timetable{Cron: []string{"0 23 1 1 *"}, Timezone: "Asia/Shanghai", Delay: 30 * time.Hour}
		h := start(t, schedule.Config{}, schedule.Job{Name: "a", When: when, Work: schedule.Suites(runner, []dq.Suite{notNull("a", "orders", "id")})})
		report := h.after(48 * time.Hour)[0].Batch.Reports[0]
		assert.Equal(t, "1999-12-31T00:00:00+08:00", report.BusinessTime.Format(time.RFC3339))
		assert.Equal(t, "2000-01-03T05:00:00+08:00", report.Started.Format(time.RFC3339))
		assert.Equal(t, dq.TriggerScheduled, report.Trigger)

		outcome, err := h.RunNow("a")
		require.NoError(t, err)
		assert.Equal(t, dq.TriggerManual, (<-outcome).Batch.Reports[0].Trigger)
	})
}

func TestRetryRunsOnlyTheSuitesThatCouldNotBeMeasured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, runner := shop(t)
		heard := &tally{runs: map[string]int{}}
		good, late := notNull("good", "orders", "id"), notNull("late", "late", "id")
		mixed, clean := hourly("mixed", 0), hourly("clean", 0)
		mixed.Retries = 5
		mixed.Work = schedule.Suites(runner, []dq.Suite{
			good, late, notNull("bad", "orders", "note", "missing"), notNull("invalid", "orders"),
		}, dq.WithNotifier(heard))
		clean.Retries = 5
		clean.Work = schedule.Suites(runner, []dq.Suite{good, late})
		h := start(t, schedule.Config{Queues: map[string]int{"": 1}}, mixed, clean)

		assert.Empty(t, h.after(61*minute+time.Second))
		_, err := db.Exec("CREATE TABLE late AS SELECT 1 AS id")
		require.NoError(t, err)
		outcomes := h.after(30 * minute)
		require.Len(t, outcomes, 2)
		assert.Equal(t, []any{schedule.StatusSucceeded, dq.StatusPassed}, []any{outcomes[0].Status, outcomes[0].Batch.Status})

		o := outcomes[1]
		assert.Equal(t, map[string]int{"good": 1, "late": 3, "bad": 1, "invalid": 1}, heard.counts())
		assert.Equal(t, []any{schedule.StatusFailed, dq.StatusBlocked, 3}, []any{o.Status, o.Batch.Status, o.Attempt})
		assert.Equal(t, dq.StatusPassed, o.Batch.Reports[1].Status)
		assert.ErrorIs(t, o.Err, dq.ErrBlocked)
		assert.ErrorIs(t, o.Err, dq.ErrInvalid)
	})
}

func TestRetryOfSuitesWithPatterns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, runner := shop(t)
		db.SetMaxOpenConns(1) // ATTACH applies to only one connection.
		_, err := db.Exec("CREATE TABLE order_notes AS SELECT 1 AS other")
		require.NoError(t, err)
		heard := &tally{runs: map[string]int{}}
		listed, unlisted := notNull("", "", "id"), notNull("", "", "id")
		listed.Matching = dq.TablePattern{Names: []string{"order*"}}
		unlisted.Matching = dq.TablePattern{Schema: "depot", Names: []string{"*"}}
		job := hourly("patterns", 0)
		job.Retries = 5
		suites := []dq.Suite{listed, unlisted, notNull("late", "depot.a", "id")}
		job.Work = schedule.Suites(runner, suites, dq.WithNotifier(heard))
		h := start(t, schedule.Config{}, job)

		assert.Empty(t, h.after(60*minute+time.Second))
		_, err = db.Exec(`ALTER TABLE order_notes ADD id INTEGER DEFAULT 1; ATTACH ':memory:' AS depot;
			CREATE TABLE depot.a AS SELECT 1 AS id; CREATE TABLE depot.b AS SELECT 1 AS id`)
		require.NoError(t, err)
		outcomes := h.after(30 * minute)
		require.Len(t, outcomes, 1)
		require.NoError(t, outcomes[0].Err)
		want := map[string]int{"order_notes": 2, "orders": 1, "depot.*": 1, "depot.a": 1, "depot.b": 1, "late": 2}
		assert.Equal(t, want, heard.counts())
		var names []string
		for i, report := range outcomes[0].Batch.Reports {
			assert.Equal(t, outcomes[0].Batch.Suites[i].Table, report.Table)
			names = append(names, report.Suite)
		}
		assert.Equal(t, []string{"order_notes", "orders", "depot.a", "late", "depot.b"}, names)
	})
}

func TestJobWithoutSuitesFails(t *testing.T) {
	_, runner := shop(t)
	assert.ErrorIs(t, schedule.Suites(runner, nil)(t.Context(), schedule.Run{Planned: time.Now()}), dq.ErrInvalid)
}

func TestAnOutcomeIsInTheLanguageOfItsRunner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, runner := shop(t)
		bad := hourly("bad", 0)
		bad.Work = schedule.Suites(runner.With(dq.WithLanguage(dq.Chinese)), []dq.Suite{notNull("a", "orders", "note")})
		slow := hourly("slow", time.Hour)
		slow.Timeout = 90 * time.Second
		outcomes := start(t, schedule.Config{}, bad, slow).after(65 * minute)
		require.Len(t, outcomes, 2)

		require.ErrorIs(t, outcomes[0].Err, dq.ErrBlocked)
		require.ErrorContains(t, outcomes[0].Err, `任务 "bad"（计划时间 2000-01-01 01:00 UTC）：`)
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, outcomes[0].Err.Error())

		require.ErrorContains(t, outcomes[1].Err, "the job exceeded its timeout of 1m30s")
		translated := dq.Chinese.Translate(outcomes[1].Err)
		require.ErrorContains(t, translated, "任务超过时限 1 分")
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, translated.Error())
	})
}
