package dq_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

const endlessQuery = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"

// faultyStore fails to read or to write in the given way.
type faultyStore struct {
	history.Store
	read, write func(context.Context) error
}

func (s faultyStore) Points(ctx context.Context, q history.PointQuery) ([]history.Reading, error) {
	if s.read != nil {
		return nil, s.read(ctx)
	}
	return s.Store.Points(ctx, q)
}

func (s faultyStore) Save(ctx context.Context, run history.Run) error {
	if s.write != nil {
		return s.write(ctx)
	}
	return s.Store.Save(ctx, run)
}

// hostFaults are the ways in which the host's code goes wrong, by what the report then says.
func hostFaults(t *testing.T) map[string]func(context.Context) error {
	return map[string]func(context.Context) error{
		"disk full":        func(context.Context) error { return errors.New("disk full") },
		"it panicked":      func(context.Context) error { panic("oops") },
		"delivery timeout": func(context.Context) error { <-t.Context().Done(); return t.Context().Err() },
	}
}

func TestAFailedHistoryReadIsAnErrorOfTheRulesThatNeedIt(t *testing.T) {
	suite := dailyOrders(rules.NotNull("id"), rules.RowCount().Expect(reading("change(value, 1d) within 5%")))
	for cause, fault := range hostFaults(t) {
		runner, _ := shopRunner(t, dq.WithHistory(faultyStore{Store: history.NewMemory(), read: fault}), dq.WithDeliveryTimeout(time.Second))
		report := measured(t, runner, suite)
		assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusError}, statusesOf(report))
		assert.Contains(t, report.Results[1].Message, cause)
	}
}

func TestAFailedDeliveryChangesNoVerdictAndStopsNoOther(t *testing.T) {
	for cause, fault := range hostFaults(t) {
		var told *dq.Report
		runner, _ := shopRunner(t,
			dq.WithHistory(faultyStore{Store: history.NewMemory(), write: fault}), dq.WithDeliveryTimeout(500*time.Millisecond),
			dq.WithNotifier(notifierFunc(func(ctx context.Context, _ dq.Notification) error { return fault(ctx) })),
			dq.WithNotifier(notifierFunc(func(_ context.Context, n dq.Notification) error { told = n.Report; return nil })),
		)
		report := measured(t, runner, dailyOrders(rules.NotNull("id")))
		assert.Equal(t, dq.StatusPassed, report.Status)
		require.Len(t, report.Problems, 2)
		assert.Contains(t, report.Problems[0], cause)
		assert.Contains(t, report.Problems[1], cause)
		assert.Equal(t, report.ID, told.ID)
	}
}

func TestTrialRunsAreSilentUnlessAsked(t *testing.T) {
	told := 0
	runner, _ := shopRunner(t, dq.WithTrigger(dq.TriggerTrial), dq.WithNotifier(notifierFunc(func(context.Context, dq.Notification) error { told++; return nil })))
	measured(t, runner, dailyOrders(rules.NotNull("email")))
	assert.Zero(t, told)
	measured(t, runner, dailyOrders(rules.NotNull("email")), dq.NotifyAlways())
	assert.Equal(t, 1, told)
}

func TestCancellationAtEachStageNeverPassesWhatWasNotMeasured(t *testing.T) {
	suite := dailyOrders(
		rules.NotNull("id").Weak(), rules.Unique("email").WholeTable().Weak(), rules.Positive("id").Where("id > 99").Weak(),
		rules.RowCount().Expect(reading("change(value, 1d) within 5%")).Weak(),
	)
	runner, db := shopRunner(t, dq.WithConcurrency(1), dq.WithFailingRows(dq.RowOptions{Limit: 1}))
	whole := statusesOf(measured(t, runner, suite, dq.WithHistory(history.NewMemory())))
	for stage, last := 0, false; !last; stage++ {
		ctx, cancel := context.WithCancel(t.Context())
		store, seen := history.NewMemory(), 0
		report, err := runner.Run(ctx, suite, dq.WithHistory(store), dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
			if seen++; seen > stage && ctx.Err() == nil {
				last = e.Kind == dq.EventRunFinished
				cancel()
			}
		})))
		cancel()
		for i, status := range statusesOf(report) {
			if status != whole[i] {
				assert.Equal(t, dq.StatusError, status, "stage %d", stage)
				assert.ErrorIs(t, err, context.Canceled, "stage %d", stage)
			}
		}
		runs, err := store.Runs(t.Context(), history.RunQuery{})
		require.NoError(t, err)
		assert.Len(t, runs, 1, "stage %d is recorded", stage)
		assert.Zero(t, db.Stats().InUse)
	}
	_, err := db.Exec("INSERT INTO customers VALUES (5)")
	assert.NoError(t, err, "no connection was left read-only")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := runner.Run(ctx, dailyOrders(rules.NotNull("id")))
	assert.Nil(t, report)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTimeLimitsEndOnlyWhatIsSlow(t *testing.T) {
	runner, _ := shopRunner(t)
	slow := rules.Satisfies("(" + endlessQuery + ") > 0")
	report := measured(t, runner, dailyOrders(rules.NotNull("id"), slow), dq.WithRuleTimeout(time.Second))
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusError}, statusesOf(report))
	assert.Contains(t, report.Results[1].Message, "rule timeout of 1s")

	report, err := runner.Run(t.Context(), dailyOrders(slow.Weak()), dq.WithRunTimeout(50*time.Millisecond))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, []dq.Status{dq.StatusError}, statusesOf(report))
}

func TestOneRunnerServesManyGoroutinesAndLeavesNone(t *testing.T) {
	store := history.NewMemory()
	runner, _ := shopRunner(t, dq.WithHistory(store), dq.WithFailingRows(dq.RowOptions{Limit: 5}),
		dq.WithNotifier(notifierFunc(func(context.Context, dq.Notification) error { return nil })))
	suite := dailyOrders(rules.Unique("id"), rules.Matches("email", rules.Email), rules.AtMost("amount", 20).Where("id > ${n}"))
	before := goleak.IgnoreCurrent()
	var running sync.WaitGroup
	for n := range 24 {
		running.Go(func() {
			report, _ := runner.Run(t.Context(), suite, dq.WithParams(map[string]any{"n": n % 8}))
			assert.Equal(t, n%8 < 4, report.Results[2].Status == dq.StatusFailed)
		})
	}
	running.Wait()
	runs, err := store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	assert.Len(t, runs, 24)
	goleak.VerifyNone(t, before)
}
