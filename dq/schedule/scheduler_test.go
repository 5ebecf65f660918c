package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/schedule"
)

func TestRunStartsAfterItsDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(10 * minute)
		job := hourly("a", minute)
		job.When.Delay = 20 * minute
		job.When.Until = time.Now().Add(time.Hour)
		h := start(t, schedule.Config{}, job)
		assert.Equal(t, "00:20", h.Jobs()[0].Next.Format("15:04"))
		assert.Equal(t, []string{"a 00:00 succeeded 00:21", "a 01:00 succeeded 01:21"}, h.lines(5*time.Hour))
		assert.Equal(t, []schedule.JobState{{Name: "a"}}, h.Jobs())
	})
}

func TestQueueGoesByPriorityAndThenArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := func(name, at string, priority int) schedule.Job {
			j := hourly(name, 10*minute)
			j.When.Cron = []string{at + " 1 * * *"}
			j.Queue = "narrow"
			j.Priority = priority
			return j
		}
		impatient := job("impatient", "1", -1)
		free := hourly("free", minute)
		impatient.MaxWait = 15 * minute
		h := start(t, schedule.Config{Queues: map[string]int{"narrow": 1}},
			job("low", "0", 0), job("high", "0", 5), job("b", "2", 0), job("a", "3", 0), job("urgent", "4", 9), impatient, free)
		assert.Equal(t, []string{
			"free 01:00 succeeded 01:01", "high 01:00 succeeded 01:10", "impatient 01:01 expired 01:16", "urgent 01:04 succeeded 01:20",
			"low 01:00 succeeded 01:30", "b 01:02 succeeded 01:40", "a 01:03 succeeded 01:50",
		}, h.lines(115*minute))
	})
}

func TestOverlapWaitsOrSkips(t *testing.T) {
	for overlap, want := range map[schedule.Overlap][]string{
		"":                   {"a 01:00 succeeded 02:10", "a 02:00 succeeded 03:20", "a 03:00 succeeded 04:30"},
		schedule.OverlapSkip: {"a 02:00 skipped 02:00", "a 01:00 succeeded 02:10", "a 04:00 skipped 04:00", "a 03:00 succeeded 04:10"},
	} {
		synctest.Test(t, func(t *testing.T) {
			job := hourly("a", 70*minute)
			job.Overlap = overlap
			assert.Equal(t, want, start(t, schedule.Config{}, job).lines(280*minute))
		})
	}
}

func TestBacklogHasALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := hourly("a", 1000*time.Hour)
		job.When.Cron = []string{"* * * * *"}
		h := start(t, schedule.Config{}, job)
		assert.Equal(t, []string{"a 16:42 skipped 16:42"}, h.lines(1002*minute))
		assert.Equal(t, 1000, h.Jobs()[0].Waiting)
	})
}

func TestTimeLimitAndRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, other := hourly("slow", time.Hour), hourly("z", 2*minute)
		slow.Timeout = 5 * minute
		slow.Retries = 2
		slow.RetryPause = 3 * minute
		slow.MaxWait = minute
		outcomes := start(t, schedule.Config{Queues: map[string]int{"": 1}}, slow, other).after(110 * minute)
		require.Len(t, outcomes, 2)
		assert.Equal(t, "01:05", outcomes[0].Started.UTC().Format("15:04"), "the pause holds no slot")
		o := outcomes[1]
		assert.Equal(t, []any{schedule.StatusFailed, 3, 21 * minute}, []any{o.Status, o.Attempt, o.Finished.Sub(o.Started)})
		assert.ErrorIs(t, o.Err, context.DeadlineExceeded)
		assert.ErrorContains(t, o.Err, `job "slow", planned for 2000-01-01 01:00 UTC: the job exceeded its timeout of 5m0s`)
	})
}

func TestOnlyTemporaryErrorsAreRetried(t *testing.T) {
	for name, c := range map[string]struct {
		first func() error
		want  string
	}{
		"error":   {func() error { return errors.New("down") }, "succeeded 2"},
		"blocked": {func() error { return fmt.Errorf("x: %w", dq.ErrBlocked) }, "failed 1"},
		"outage":  {func() error { return errors.Join(dq.ErrBlocked, dq.ErrUnavailable) }, "succeeded 2"},
		"invalid": {func() error { return dq.ErrInvalid }, "failed 1"},
		"panic":   {func() error { panic("oh") }, "failed 1"},
		"exit":    {func() error { runtime.Goexit(); return nil }, "failed 1"},
	} {
		synctest.Test(t, func(t *testing.T) {
			job := hourly("a", 0)
			job.Retries = 5
			job.Work = func(_ context.Context, run schedule.Run) error {
				if run.Attempt == 1 {
					return c.first()
				}
				return nil
			}
			outcomes := start(t, schedule.Config{Queues: map[string]int{"": 1}}, job).after(150 * minute)
			require.Len(t, outcomes, 2, name)
			assert.Equal(t, c.want, fmt.Sprint(outcomes[1].Status, " ", outcomes[1].Attempt), name)
		})
	}
}

func TestSlowOrPanickingHandlerHoldsUpNoRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		var started []string
		s, err := schedule.New(schedule.Config{Logger: slog.New(slog.NewTextHandler(&log, nil)), OnOutcome: func(o schedule.Outcome) {
			time.Sleep(5 * time.Hour)
			started = append(started, o.Started.UTC().Format("15:04"))
			panic("oh")
		}})
		require.NoError(t, err)
		require.NoError(t, s.Add(t.Context(), hourly("a", minute)))
		ctx, cancel := context.WithTimeout(t.Context(), 200*minute)
		defer cancel()
		require.NoError(t, s.Run(ctx))
		assert.Equal(t, []string{"01:00", "02:00", "03:00"}, started)
		assert.Equal(t, 3, strings.Count(log.String(), "OnOutcome panicked"))
		assert.Error(t, s.Run(ctx))
	})
}

func TestPauseCancelResumeAndRunNow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, schedule.Config{}, hourly("a", 90*minute))
		assert.Empty(t, h.lines(130*minute))
		require.NoError(t, h.Pause(t.Context(), "a"))
		assert.Equal(t, []schedule.JobState{{Name: "a", Paused: true, Running: true}}, h.Jobs())
		assert.Equal(t, []string{"a 02:00 cancelled 02:10", "a 01:00 succeeded 02:30"}, h.lines(3*time.Hour))

		outcome, err := h.RunNow("a")
		require.NoError(t, err)
		assert.True(t, (<-outcome).Manual)
		assert.Equal(t, []string{"a 05:10 succeeded 06:40"}, h.lines(0))

		require.NoError(t, h.Resume(t.Context(), "a"))
		assert.Empty(t, h.lines(30*minute))
		require.NoError(t, h.Cancel("a"))
		assert.Equal(t, []string{"a 07:00 cancelled 07:10", "a 08:00 succeeded 09:30"}, h.lines(145*minute))
	})
}

func TestCancelEndsARunBetweenAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := hourly("a", time.Hour)
		job.Timeout = minute
		job.Retries = 1
		job.RetryPause = 20 * minute
		h := start(t, schedule.Config{}, job)
		assert.Empty(t, h.lines(70*minute))
		require.NoError(t, h.Cancel("a"))
		assert.Equal(t, []string{"a 01:00 cancelled 01:10"}, h.lines(40*minute))
	})
}

func TestRemoveStopsAJobAndFreesItsName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, schedule.Config{}, hourly("a", 30*minute))
		assert.Empty(t, h.lines(70*minute))
		require.NoError(t, h.Remove(t.Context(), "a"))
		assert.Empty(t, h.Jobs())
		require.NoError(t, h.Add(t.Context(), hourly("a", minute)))
		assert.Equal(t, []string{"a 01:00 cancelled 01:10", "a 02:00 succeeded 02:01"}, h.lines(time.Hour))
	})
}

func TestShutdownAccountsForEveryRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, schedule.Config{Queues: map[string]int{"": 2}, Grace: 10 * minute},
			hourly("a", 7*minute), hourly("b", time.Hour), hourly("c", minute))
		assert.Empty(t, h.lines(62*minute))
		h.stop()
		assert.Equal(t, []string{"c 01:00 cancelled 01:02", "a 01:00 succeeded 01:07", "b 01:00 cancelled 01:12"}, h.lines(0))
		_, err := h.RunNow("a")
		assert.ErrorContains(t, err, "has ended")
		assert.ErrorContains(t, h.Add(t.Context(), hourly("d", 0)), "has ended")
	})
}

func TestMistakesAreRefused(t *testing.T) {
	_, err := schedule.New(schedule.Config{})
	assert.ErrorContains(t, err, "needs OnOutcome")
	_, err = schedule.New(schedule.Config{OnOutcome: func(schedule.Outcome) {}, Queues: map[string]int{"a": 0}})
	assert.ErrorContains(t, err, "at least one slot")
	assert.Error(t, new(schedule.Scheduler).Run(t.Context()))

	h := start(t, schedule.Config{Queues: map[string]int{"heavy": 1}}, hourly("orders", 0))
	assert.ErrorContains(t, h.Add(t.Context(), hourly("orders", 0)), "another job has that name")
	assert.ErrorContains(t, h.Cancel("order"), `did you mean "orders"`)
	err = h.Add(t.Context(), schedule.Job{Queue: "heavi", Overlap: "run", Retries: 6, CatchUp: 1001, Timeout: -1})
	for _, want := range []string{"no cron", "needs a History", "Name and Work", `did you mean "heavy"`, `overlap "run"`, "0 to 5", "0 to 1000", "negative"} {
		assert.ErrorContains(t, err, want)
	}
}
