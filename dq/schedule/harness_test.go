package schedule_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/schedule"
)

// harness is a running scheduler. The fake clock starts at midnight on 2000-01-01, in UTC.
type harness struct {
	*schedule.Scheduler
	stop     func()
	mu       sync.Mutex
	outcomes []schedule.Outcome
}

func start(t *testing.T, c schedule.Config, jobs ...schedule.Job) *harness {
	h := &harness{}
	c.OnOutcome = func(o schedule.Outcome) {
		assert.Equal(t, o.Status == schedule.StatusSucceeded, o.Err == nil)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.outcomes = append(h.outcomes, o)
	}
	var err error
	h.Scheduler, err = schedule.New(c)
	require.NoError(t, err)
	for _, j := range jobs {
		require.NoError(t, h.Add(t.Context(), j))
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- h.Run(ctx) }()
	h.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-done)
	})
	t.Cleanup(h.stop)
	return h
}

// after advances the clock, and returns and clears the outcomes so far.
func (h *harness) after(d time.Duration) (outcomes []schedule.Outcome) {
	time.Sleep(d)
	synctest.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	outcomes = h.outcomes
	h.outcomes = nil
	return outcomes
}

// lines is like after, but formats each outcome as its job, planned time, status and end time.
func (h *harness) lines(d time.Duration) (lines []string) {
	for _, o := range h.after(d) {
		lines = append(lines, fmt.Sprintf("%s %s %s %s", o.Job, o.Planned.Format("15:04"), o.Status, o.Finished.UTC().Format("15:04")))
	}
	return lines
}

// hourly is a job that takes the given time, unless it is cancelled.
func hourly(name string, takes time.Duration) schedule.Job {
	return schedule.Job{
		Name: name, When: schedule.Timetable{Cron: []string{"@hourly"}, Timezone: "UTC"},
		Work: func(ctx context.Context, _ schedule.Run) error {
			select {
			case <-time.After(takes):
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		},
	}
}

const minute = time.Minute
