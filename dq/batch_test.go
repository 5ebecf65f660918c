package dq_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// parcelRunner reads a table in which id is always there and note is not.
func parcelRunner(options ...dq.Option) (runner *dq.Runner, closeDB func() error) {
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.Exec("CREATE TABLE parcels (id INTEGER, note TEXT); INSERT INTO parcels VALUES (1, 'a'), (2, NULL)")
	}
	if err != nil {
		panic(err)
	}
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.On("2026-01-05")).With(options...), db.Close
}

func parcels(t *testing.T, options ...dq.Option) *dq.Runner {
	runner, closeDB := parcelRunner(options...)
	t.Cleanup(func() { assert.NoError(t, closeDB()) })
	return runner
}

func parcelSuite(name string, checks ...rules.Rule) dq.Suite {
	return dq.Suite{Name: name, Table: "parcels", Timezone: "UTC", Rules: checks}
}

// batchListener keeps what it is told, after calling hold.
type batchListener struct {
	hold    func()
	mu      sync.Mutex
	runs    []dq.Notification
	batches []*dq.Batch
}

func (l *batchListener) Notify(_ context.Context, n dq.Notification) error {
	if l.hold != nil {
		l.hold()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.runs = append(l.runs, n)
	return nil
}

func (l *batchListener) NotifyBatch(_ context.Context, n dq.BatchNotification) error {
	l.batches = append(l.batches, n.Batch)
	return fmt.Errorf("told after %d runs", len(l.runs))
}

func TestBatchTakesTheWorstVerdict(t *testing.T) {
	good, weak := parcelSuite("good", rules.NotNull("id")), parcelSuite("weak", rules.NotNull("note").Weak())
	unreadable := dq.Suite{Table: "nowhere", Rules: weak.Rules}
	for _, c := range []struct {
		other dq.Suite
		want  dq.Status
	}{
		{good, dq.StatusPassed}, {weak, dq.StatusWarned}, {unreadable, dq.StatusBlocked},
		{parcelSuite("bad", rules.NotNull("note")), dq.StatusBlocked}, {parcelSuite("no rules"), dq.StatusBlocked},
	} {
		batch, err := parcels(t).RunAll(t.Context(), []dq.Suite{c.other, good})
		assert.Equal(t, c.want, batch.Status, c.other.Name)
		assert.Equal(t, c.want == dq.StatusBlocked, err != nil, c.other.Name)
		assert.Equal(t, dq.StatusPassed, batch.Reports[1].Status)
		assert.NoError(t, batch.Errors[1])
	}
	_, err := parcels(t).RunAll(t.Context(), nil)
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestBatchTellsOfASuiteThatCannotStart(t *testing.T) {
	var all, runsOnly batchListener
	store := history.NewMemory()
	runner := parcels(t, dq.WithHistory(store), dq.WithNotifier(&all), dq.WithNotifier(struct{ dq.Notifier }{&runsOnly}))
	broken := parcelSuite("broken", rules.NotNull("id").Tags("pii"))
	broken.Where, broken.Owner = "id > ${floor}", "ann"

	batch, err := runner.RunAll(t.Context(), []dq.Suite{broken})
	require.ErrorIs(t, err, dq.ErrInvalid)
	require.Len(t, all.runs, 1)
	told := all.runs[0].Report
	assert.Equal(t, []any{"broken", "ann", dq.StatusBlocked, "1d", "2026-01-05"},
		[]any{told.Suite, told.Owner, told.Status, told.Period, told.BusinessTime.Format(time.DateOnly)})
	result, _ := told.Result(dq.NotStarted)
	assert.Equal(t, dq.StatusError, result.Status)
	assert.Contains(t, result.Message, "floor")
	assert.Equal(t, []string{"pii"}, result.Tags)

	assert.Equal(t, batch.ID, all.runs[0].Batch)
	assert.Empty(t, runsOnly.runs[0].Batch, "it will never hear of the batch's end")
	assert.Equal(t, []string{"notifying: told after 1 runs"}, batch.Problems)
	recorded, err := store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	assert.Empty(t, recorded)
}

func TestCancelledBatchAccountsForEverySuite(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var told batchListener
	suite := parcelSuite("good", rules.NotNull("id"))
	batch, err := parcels(t, dq.WithNotifier(&told), dq.WithConcurrency(1)).RunAll(ctx, []dq.Suite{suite, suite, suite})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, dq.StatusBlocked, batch.Status)
	assert.Len(t, told.runs, 3)
}

func TestTrialBatchIsSilent(t *testing.T) {
	var told batchListener
	suites := []dq.Suite{parcelSuite("no rules"), parcelSuite("bad", rules.NotNull("note"))}
	_, err := parcels(t, dq.WithNotifier(&told), dq.WithConcurrency(1)).RunAll(t.Context(), suites, dq.WithTrigger(dq.TriggerTrial))
	assert.ErrorIs(t, err, dq.ErrBlocked)
	assert.Empty(t, told.runs)
	assert.Empty(t, told.batches)
}

func TestBatchSharesOneLimitOnStatements(t *testing.T) {
	var mu sync.Mutex
	var running, most int
	count := dq.ObserverFunc(func(e dq.Event) {
		mu.Lock()
		switch e.Kind {
		case dq.EventStatementStarted:
			running++
			defer time.Sleep(time.Millisecond)
		case dq.EventStatementFinished:
			running--
		}
		most = max(most, running)
		mu.Unlock()
	})
	var suites []dq.Suite
	for i := range 30 {
		suites = append(suites, parcelSuite(fmt.Sprint(i), rules.NotNull("id"), rules.Unique("id"), rules.Positive("id"), rules.Sum("id")))
	}
	_, err := parcels(t, dq.WithObserver(count), dq.WithMerging(false), dq.WithConcurrency(3)).RunAll(t.Context(), suites)
	require.NoError(t, err)
	assert.Equal(t, 3, most)
}

func TestSlowNotifierHoldsUpNoSuite(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	slow := batchListener{hold: func() { both.Done(); both.Wait() }}
	suite := parcelSuite("good", rules.NotNull("id"))
	batch, err := parcels(t, dq.WithNotifier(&slow), dq.WithConcurrency(1)).RunAll(t.Context(), []dq.Suite{suite, suite})
	require.NoError(t, err)
	assert.Empty(t, batch.Reports[0].Problems)
}

func TestBatchThatPassesMidnightChecksOneDay(t *testing.T) {
	var calls atomic.Int64
	clock := func() time.Time { return time.Date(2026, 1, 5, 23, 59, 58+int(calls.Add(1)), 0, time.UTC) }
	suite := parcelSuite("good", rules.NotNull("id"))
	batch, err := parcels(t, dq.When{}, dq.WithClock(clock)).RunAll(t.Context(), []dq.Suite{suite, suite})
	require.NoError(t, err)
	for _, report := range batch.Reports {
		assert.Equal(t, "2026-01-04", report.BusinessTime.Format(time.DateOnly))
	}
}

func TestBeforePicksTheLastCompletePeriod(t *testing.T) {
	midnight := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for length, want := range map[string]string{"5m": "02-28 23:55", "1h": "02-28 23:00", "1d": "02-28 00:00", "1w": "02-16 00:00", "1mo": "02-01 00:00"} {
		suite := parcelSuite("good", rules.NotNull("id"))
		suite.Period = length
		report, err := parcels(t).Run(t.Context(), suite, dq.Before(midnight))
		require.NoError(t, err)
		assert.Equal(t, want, report.BusinessTime.Format("01-02 15:04"), length)
	}
	_, err := parcels(t).Run(t.Context(), parcelSuite("good", rules.NotNull("id")), dq.Before(time.Time{}))
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestSelectByNameOrTag(t *testing.T) {
	suites := []dq.Suite{{Name: "orders", Tags: []string{"sales"}}, {Table: "refunds", Tags: []string{"sales"}}, {Name: "staff"}}
	for _, c := range []struct {
		selection dq.Selection
		want      []dq.Suite
		refusal   string
	}{
		{want: suites},
		{selection: dq.Selection{Tags: []string{"sales"}, Names: []string{"orders"}}, want: suites[:2]},
		{selection: dq.Selection{Names: []string{"staff", "refunds"}}, want: suites[1:]},
		{selection: dq.Selection{Names: []string{"staff", "order"}}, refusal: `no suite has the name "order"; did you mean "orders"?`},
		{selection: dq.Selection{Tags: []string{"Sales"}}, refusal: `no suite has the tag "Sales"; did you mean "sales"?`},
	} {
		got, err := dq.Select(suites, c.selection)
		if assert.Equal(t, c.want, got); c.refusal != "" {
			assert.ErrorIs(t, err, dq.ErrInvalid)
			assert.ErrorContains(t, err, c.refusal)
		}
	}
	_, err := dq.Select(nil, dq.Selection{})
	assert.ErrorIs(t, err, dq.ErrInvalid)
}
