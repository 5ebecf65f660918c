package dq_test

import (
	"context"
	"database/sql"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func TestReleasedRunStillAlerts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told batchListener
		slow := slowStatement{"not_null(note)", make(chan struct{})}
		run := parcels(t, dq.WithNotifier(&told), dq.WithObserver(slow)).Start(t.Context(), parcelSuite("bad", rules.NotNull("note")))
		report, err := run.WaitFor(time.Minute)
		close(slow.until)
		assert.Nil(t, report)
		assert.ErrorIs(t, err, dq.ErrPending)

		<-run.Done()
		require.Len(t, told.runs, 1)
		report, err = run.Wait()
		assert.ErrorIs(t, err, dq.ErrBlocked)
		assert.Equal(t, told.runs[0].Report.ID, report.ID)
	})
}

func TestSlowNotifierDoesNotHideTheVerdict(t *testing.T) {
	for column, want := range map[string]dq.Status{"id": dq.StatusPassed, "note": dq.StatusBlocked} {
		synctest.Test(t, func(t *testing.T) {
			slow := batchListener{hold: func() { time.Sleep(time.Minute) }}
			run := parcels(t, dq.WithNotifier(&slow)).Start(t.Context(), parcelSuite("s", rules.NotNull(column)))
			report, err := run.WaitFor(time.Second)
			assert.Equal(t, want, report.Status)
			assert.Equal(t, want == dq.StatusBlocked, err != nil)
			<-run.Done()
		})
	}
}

func TestSlowRuleDoesNotReleaseWhatAnotherBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := slowStatement{"not_null(id)", make(chan struct{})}
		suite := parcelSuite("bad", rules.NotNull("note"), rules.NotNull("id"))
		run := parcels(t, dq.WithMerging(false), dq.WithConcurrency(1), dq.WithObserver(slow)).Start(t.Context(), suite)
		report, err := run.WaitFor(time.Minute)
		close(slow.until)
		assert.Nil(t, report)
		assert.ErrorIs(t, err, dq.ErrBlocked)
		assert.NotErrorIs(t, err, dq.ErrPending)
		assert.ErrorContains(t, err, "not_null(note)")
		<-run.Done()
	})
}

// slowStatement keeps a rule's statement from starting until a channel is closed.
type slowStatement struct {
	rule  string
	until chan struct{}
}

func (s slowStatement) Observe(ctx context.Context, e dq.Event) context.Context {
	if e.Kind == dq.EventStatementStarted && slices.Contains(e.Statement.Rules, s.rule) {
		return stalledContext{ctx, s.until}
	}
	return ctx
}

// stalledContext stalls whoever asks for its deadline, as a statement does before it is sent.
type stalledContext struct {
	context.Context
	until chan struct{}
}

func (c stalledContext) Deadline() (time.Time, bool) {
	<-c.until
	return c.Context.Deadline()
}

func TestStartReportsWhatKeepsARunFromStarting(t *testing.T) {
	_, err := parcels(t).Start(t.Context(), parcelSuite("no rules")).WaitFor(0)
	assert.ErrorIs(t, err, dq.ErrInvalid)

	load := dq.Load{Begin: func(context.Context, *sql.DB, dialect.Dialect) (*sql.Tx, error) { panic("no disk") }, End: func(context.Context, bool) error { return nil }}
	_, err = parcels(t).Start(t.Context(), parcelSuite("good", rules.NotNull("id")), dq.WithLoad(load)).Wait()
	assert.ErrorContains(t, err, "no disk")
}
