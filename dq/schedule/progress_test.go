package schedule_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
)

func TestRunsMissedWhileDownAreCaughtUpOrReported(t *testing.T) {
	for catchUp, want := range map[int][]string{
		0: {"a 01:00 missed 04:30", "a 05:00 succeeded 05:05"},
		2: {"a 01:00 missed 04:30", "a 03:00 succeeded 04:35", "a 04:00 succeeded 04:40", "a 05:00 succeeded 05:05"},
		9: {"a 01:00 succeeded 04:35", "a 02:00 succeeded 04:40", "a 03:00 succeeded 04:45", "a 04:00 succeeded 04:50", "a 05:00 succeeded 05:05"},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := schedule.Config{History: history.NewMemory()}
			job := hourly("a", 5*minute)
			job.CatchUp = catchUp
			job.Overlap = schedule.OverlapSkip
			job.MaxWait = minute
			start(t, c, job).stop()
			time.Sleep(270 * minute)

			h := start(t, c, job)
			synctest.Wait()
			if catchUp < 4 {
				assert.Equal(t, 4-catchUp, h.outcomes[0].Missed)
			}
			assert.Equal(t, want, h.lines(40*minute))
			h.stop()
			assert.Empty(t, start(t, c, job).lines(40*minute), "nothing is run or reported twice")
		})
	}
}

func TestRunCutShortByShutdownIsCaughtUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := schedule.Config{History: history.NewMemory()}
		job := hourly("a", 90*minute)
		job.CatchUp = 5
		job.Overlap = schedule.OverlapSkip
		h := start(t, c, job)
		assert.Equal(t, []string{"a 02:00 skipped 02:00"}, h.lines(125*minute))
		h.stop()

		job.Work = hourly("a", minute).Work
		assert.Equal(t, []string{"a 01:00 succeeded 02:06", "a 02:00 succeeded 02:07"}, start(t, c, job).lines(10*minute))
	})
}

func TestPauseOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := schedule.Config{History: history.NewMemory()}
		job := hourly("a", minute)
		job.CatchUp = 5
		h := start(t, c, job)
		require.NoError(t, h.Pause(t.Context(), "a"))
		h.stop()

		h = start(t, c, job)
		assert.Empty(t, h.lines(150*minute))
		require.NoError(t, h.Resume(t.Context(), "a"))
		h.stop()
		assert.Equal(t, []string{"a 03:00 succeeded 03:01"}, start(t, c, job).lines(time.Hour))
	})
}

func TestStoredProgressStaysReadable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := history.NewMemory()
		for name, body := range map[string]string{"a": `{"version":1,"through":"1999-12-31T21:00:00Z"}`, "b": `{"version":2}`} {
			require.NoError(t, store.AddNote(t.Context(), history.Note{Topic: "schedule", Key: name, Body: body}))
		}
		h := start(t, schedule.Config{History: store}, hourly("a", minute))
		assert.Equal(t, []string{"a 22:00 missed 00:00"}, h.lines(minute))
		assert.ErrorContains(t, h.Add(t.Context(), hourly("b", minute)), "later release")
	})
}
