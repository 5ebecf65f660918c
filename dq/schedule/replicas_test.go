package schedule_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
)

// cutOff is a store that one replica can lose.
type cutOff struct {
	history.SharedStore
	isCut atomic.Bool
}

func (s *cutOff) TakeLease(ctx context.Context, name, holder string, d time.Duration) (bool, error) {
	if s.isCut.Load() {
		<-ctx.Done()
		return false, ctx.Err()
	}
	return s.SharedStore.TakeLease(ctx, name, holder, d)
}

func statuses(t *testing.T, store history.Store) []string {
	instances, err := history.JobInstances(t.Context(), store, history.JobQuery{})
	require.NoError(t, err)
	return lists.Map(instances, func(i history.JobInstance) string { return i.Planned.Format("15:04 ") + i.Status })
}

func TestOneReplicaRunsAndAnotherTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := history.NewMemory().(history.SharedStore)
		flaky := &cutOff{SharedStore: store}
		first := start(t, schedule.Config{History: flaky, Lease: "dq"}, hourly("a", 10*minute))
		synctest.Wait()
		second := start(t, schedule.Config{History: store, Lease: "dq"}, hourly("a", 10*minute))
		assert.Equal(t, []string{"a 01:00 succeeded 01:10"}, first.lines(125*minute))
		assert.Empty(t, second.lines(0))
		_, err := second.RunNow("a")
		assert.ErrorIs(t, err, schedule.ErrStandby)

		flaky.isCut.Store(true)
		lost := first.after(minute)
		require.Len(t, lost, 1)
		assert.ErrorIs(t, lost[0].Err, dq.ErrStopped)
		assert.Equal(t, []bool{false, true}, []bool{first.IsActive(), second.IsActive()})
		flaky.isCut.Store(false)
		assert.Equal(t, []string{"a 02:00 succeeded 02:15"}, second.lines(30*minute))
		assert.Equal(t, []string{"02:00 succeeded", "02:00 cancelled", "01:00 succeeded"}, statuses(t, store))

		second.stop()
		assert.Empty(t, first.lines(10*time.Second))
		assert.True(t, first.IsActive(), "a shutdown gives the lease up at once")
		assert.Equal(t, []string{"a 03:00 succeeded 03:10"}, first.lines(time.Hour))
	})
	_, err := schedule.New(schedule.Config{OnOutcome: func(schedule.Outcome) {}, Lease: "dq"})
	assert.ErrorContains(t, err, "SharedStore")
}

func TestWhatADeadProcessLeftHasCrashed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := history.NewMemory()
		left := history.JobInstance{ID: "1", Job: "a", Status: "running", Planned: time.Now().UTC().Add(-time.Hour)}
		require.NoError(t, history.RecordJobInstance(t.Context(), store, left))
		job := hourly("a", 150*minute)
		job.MaxWait = 70 * minute
		start(t, schedule.Config{History: store}, job).after(200 * minute)
		assert.Equal(t, []string{"03:00 waiting", "02:00 expired", "01:00 running", "23:00 crashed"}, statuses(t, store))
	})
}

func TestReplacingAJobCancelsNoRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, schedule.Config{Queues: map[string]int{"other": 1}}, hourly("a", 70*minute))
		h.after(125 * minute)
		next := hourly("a", minute)
		next.When.Cron, next.Queue = []string{"1,30 * * * *"}, "other"
		require.NoError(t, h.Replace(next))
		assert.Equal(t, []string{"a 01:00 succeeded 02:10", "a 02:00 succeeded 02:11", "a 02:30 succeeded 02:31"}, h.lines(30*minute))
		assert.ErrorContains(t, h.Replace(hourly("b", 0)), `there is no job "b"`)
	})
}

// hourlyOrders returns a suite on one hour of a table.
func hourlyOrders(name, table string, dependsOn ...string) dq.Suite {
	suite := notNull(name, table, "id")
	suite.Period, suite.Timezone, suite.TimeColumn, suite.DependsOn = "1h", "UTC", "at", dependsOn
	return suite
}

const twoTables = `CREATE TABLE early (id INTEGER, at TIMESTAMP); CREATE TABLE late (id INTEGER, at TIMESTAMP);
	INSERT INTO early VALUES (1, '2000-01-01 00:30:00'), (1, '2000-01-01 01:30:00'), (1, '2000-01-01 02:30:00');
	INSERT INTO late VALUES (1, '2000-01-01 01:30:00')`

func TestWaitingForDataDelaysNothingElseAndOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, runner := shop(t)
		_, err := db.Exec(twoTables)
		require.NoError(t, err)
		heard, store := &tally{runs: map[string]int{}}, history.NewMemory()
		late := hourlyOrders("late", "late")
		late.Wait = &dq.Wait{Deadline: 100 * minute, Every: 10 * minute}
		job := hourly("a", 0)
		job.Overlap = schedule.OverlapSkip
		job.Work = schedule.Suites(runner.With(dq.WithHistory(store), dq.WithNotifier(heard)),
			[]dq.Suite{late, hourlyOrders("below", "early", "late"), hourlyOrders("early", "early")})
		config := schedule.Config{History: store, Queues: map[string]int{"": 1}}

		h := start(t, config, job, hourly("b", minute))
		assert.Equal(t, []string{"b 01:00 succeeded 01:01"}, h.lines(65*minute))
		assert.Equal(t, map[string]int{"early": 1}, heard.counts())
		assert.Contains(t, h.lines(time.Hour), "a 02:00 succeeded 02:00")
		h.stop()

		_, err = db.Exec("INSERT INTO late VALUES (1, '2000-01-01 00:30:00')")
		require.NoError(t, err)
		h = start(t, config, job)
		assert.Equal(t, []string{"a 01:00 succeeded 02:05"}, h.lines(minute))
		runs, err := history.ListRuns(t.Context(), store, history.Filter{}, history.Page{})
		require.NoError(t, err)
		assert.Equal(t, 6, runs.Count, "what had finished did not run again")

		outcomes := h.after(155 * minute)
		require.Len(t, outcomes, 1)
		assert.Equal(t, "03:00 04:40 1", fmt.Sprint(outcomes[0].Planned.Format("15:04 "), outcomes[0].Finished.UTC().Format("15:04 "), outcomes[0].Attempt))
		assert.ErrorContains(t, outcomes[0].Err, "the data was not ready by 2000-01-01 04:40 UTC")
	})
}

func TestCatchingUpWaitsForTheJobAbove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, runner := shop(t)
		_, err := db.Exec(twoTables)
		require.NoError(t, err)
		config := schedule.Config{History: history.NewMemory()}
		runner = runner.With(dq.WithHistory(config.History))
		waits := hourlyOrders("below", "early", "above")
		waits.Wait = &dq.Wait{Deadline: 20 * minute}
		above, below := hourly("a", 0), hourly("b", 0)
		above.CatchUp, below.CatchUp, below.Work = 1, 1, schedule.Suites(runner, []dq.Suite{waits})
		above.Work = func(ctx context.Context, run schedule.Run) error {
			time.Sleep(150 * time.Second)
			return schedule.Suites(runner, []dq.Suite{hourlyOrders("above", "early")})(ctx, run)
		}
		h := start(t, config, above, below)
		h.after(minute)
		h.stop()
		time.Sleep(99 * minute)
		assert.Equal(t, []string{"a 01:00 succeeded 01:42", "b 01:00 succeeded 01:43"}, start(t, config, above, below).lines(10*minute))
	})
}

func TestABackfillGoesThroughTheQueueBehindOtherRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, runner := shop(t)
		_, err := db.Exec(twoTables)
		require.NoError(t, err)
		time.Sleep(230 * minute)
		heard := &tally{runs: map[string]int{}}
		check := schedule.Suites(runner.With(dq.WithNotifier(heard)), []dq.Suite{hourlyOrders("early", "early")})
		job := hourly("a", 0)
		job.Work = func(ctx context.Context, run schedule.Run) error {
			time.Sleep(7 * minute)
			return check(ctx, run)
		}
		h := start(t, schedule.Config{}, job)
		midnight := time.Now().Truncate(24 * time.Hour)
		outcomes, err := h.Backfill("a", midnight.Add(time.Hour), midnight.AddDate(1, 0, 0))
		require.NoError(t, err)
		assert.Equal(t, []string{"a 01:00 succeeded 03:57", "a 02:00 succeeded 04:04", "a 04:00 failed 04:11", "a 03:00 succeeded 04:18"}, h.lines(30*minute))
		assert.Equal(t, map[string]int{"early": 1}, heard.counts(), "only the planned run is told")
		first := <-outcomes
		assert.Equal(t, []any{3, true, dq.StatusPassed}, []any{cap(outcomes), first.Batch.Reports[0].Backfill, first.Batch.Reports[0].Status})
		_, err = h.Backfill("a", midnight.AddDate(-1, 0, 0), midnight)
		assert.ErrorContains(t, err, "more than 1000 backfill runs")
	})
}
