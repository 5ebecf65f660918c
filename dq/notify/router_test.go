package notify_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

var changes = notify.Route{OnChange: true, Recovery: true}

func on(store history.Store, day int, rule string, status dq.Status) dq.Notification {
	return dq.Notification{Report: report(day, result(rule, status)), History: store}
}

func TestUnsentAlertSurvivesARestartWithItsID(t *testing.T) {
	box := newInbox(t)
	store := history.NewMemory()
	box.down.Store(true)
	assert.ErrorIs(t, box.router(t, changes).Notify(t.Context(), on(store, 1, "a", dq.StatusFailed)), errDown)
	box.down.Store(false)
	for range 2 {
		require.NoError(t, box.router(t, changes).SendDue(t.Context(), store))
	}
	assert.Equal(t, "a failed", box.take())
	assert.Equal(t, []string{box.attempts[0], box.attempts[0]}, box.attempts)
}

func TestUnsentAlertGoesBeforeItsRecovery(t *testing.T) {
	box := newInbox(t)
	store := history.NewMemory()
	box.down.Store(true)
	assert.Error(t, box.router(t, changes).Notify(t.Context(), on(store, 1, "a", dq.StatusFailed)))
	box.down.Store(false)
	require.NoError(t, box.router(t, changes).Notify(t.Context(), on(store, 2, "a", dq.StatusPassed)))
	assert.Equal(t, "a failed; a recovered", box.take())
}

func TestCrashInMidSendRepeatsTheSameID(t *testing.T) {
	store := &flakyStore{Store: history.NewMemory()}
	var first string
	dying, err := notify.Func(func(_ context.Context, m notify.Message, _ string) error {
		first = m.ID
		store.down.Store(true) // nothing after the send is stored
		return nil
	})
	require.NoError(t, err)
	assert.Error(t, (&inbox{Channel: dying}).router(t, changes).Notify(t.Context(), on(store, 1, "a", dq.StatusFailed)))
	store.down.Store(false)

	box := newInbox(t)
	require.NoError(t, box.router(t, changes).SendDue(t.Context(), store))
	assert.Equal(t, []string{first}, box.attempts)
}

func TestAlertsGoOutWhileTheStoreIsDown(t *testing.T) {
	box := newInbox(t)
	store := &flakyStore{Store: history.NewMemory()}
	box.down.Store(true)
	assert.Error(t, box.router(t, changes).Notify(t.Context(), on(store, 1, "old", dq.StatusFailed)))
	box.down.Store(false)

	store.down.Store(true)
	router := box.router(t, changes)
	for day := range 3 {
		assert.ErrorContains(t, router.Notify(t.Context(), on(store, day+2, "new", dq.StatusError)), "storing the state of alerts")
	}
	assert.Equal(t, "new error", box.take())

	store.down.Store(false)
	require.NoError(t, router.SendDue(t.Context(), store))
	assert.Equal(t, "old failed", box.take())
	require.NoError(t, box.router(t, changes).Notify(t.Context(), on(store, 9, "new", dq.StatusPassed)))
	assert.Equal(t, "new recovered", box.take())
}

func TestStoreThatHangsLeavesTimeToSend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		box := newInbox(t)
		store := &flakyStore{Store: history.NewMemory()}
		store.hung.Store(true)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		assert.Error(t, box.router(t, changes).Notify(ctx, on(store, 1, "a", dq.StatusFailed)))
		assert.Equal(t, "a failed", box.take())
	})
}

func TestLongOutageKeepsAFindingForEveryRule(t *testing.T) {
	box := newInbox(t)
	store := history.NewMemory()
	router := box.router(t, notify.Route{})
	box.down.Store(true)
	assert.Error(t, router.Notify(t.Context(), on(store, 1, "once", dq.StatusFailed)))
	for day := range 50 {
		assert.Error(t, router.Notify(t.Context(), on(store, day+2, "always", dq.StatusFailed)))
	}
	box.down.Store(false)
	require.NoError(t, router.SendDue(t.Context(), store))
	require.Len(t, box.messages, 10)
	assert.Contains(t, box.messages[0].Title, "(bad data: 2)")
	assert.Contains(t, box.take(), "once failed")
}

func TestRefusedMessageBlocksNoOther(t *testing.T) {
	srv, chat := slack.onLoopback(t)
	srv.script = []http.HandlerFunc{reply(400, "no"), reply(400, "no")}
	router := (&inbox{Channel: chat}).router(t, changes)
	assert.Error(t, router.Notify(t.Context(), on(nil, 1, "a", dq.StatusFailed)))
	assert.Error(t, router.Notify(t.Context(), on(nil, 2, "b", dq.StatusFailed)))
	require.Len(t, srv.posts, 1)
	assert.Contains(t, srv.posts[0].text, "Bad data: b")
}

func TestOnlyARefusedMessageIsGivenUpAfterAWeek(t *testing.T) {
	for status, sent := range map[int]int{400: 0, 503: 1} {
		synctest.Test(t, func(t *testing.T) {
			srv, chat := slack.inMemory(t, notify.WithRetries(0, 0))
			srv.script = []http.HandlerFunc{reply(status, ""), reply(status, ""), reply(status, "")}
			router := (&inbox{Channel: chat}).router(t, changes)
			assert.Error(t, router.Notify(t.Context(), blocked()))
			for range 2 {
				time.Sleep(4 * 24 * time.Hour)
				assert.Error(t, router.SendDue(t.Context(), nil))
			}
			assert.NoError(t, router.SendDue(t.Context(), nil))
			assert.Len(t, srv.posts, sent)
		})
	}
}

func TestSlowOrPanickingRouteDelaysNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, err := notify.Func(func(ctx context.Context, _ notify.Message, _ string) error {
			<-ctx.Done()
			return ctx.Err()
		})
		require.NoError(t, err)
		box := newInbox(t)
		router, err := notify.NewRouter(
			notify.Route{Name: "slow", Channel: slow},
			notify.Route{Name: "buggy", Channel: box.Channel, Match: func(notify.Finding) bool { panic("oh") }},
			notify.Route{Name: "quick", Channel: box.Channel},
		)
		require.NoError(t, err)
		done := make(chan error)
		go func() { done <- router.Notify(t.Context(), blocked()) }()
		synctest.Wait()
		assert.Equal(t, "customer failed", box.take())
		assert.EqualError(t, <-done, "route \"slow\": function: context deadline exceeded\nroute \"buggy\" panicked: oh")
	})
}

func TestConcurrentRunsReportAChangeOnce(t *testing.T) {
	box := newInbox(t)
	store := history.NewMemory()
	router := box.router(t, changes)
	var running sync.WaitGroup
	for range 50 {
		running.Go(func() { assert.NoError(t, router.Notify(t.Context(), on(store, 1, "a", dq.StatusFailed))) })
		running.Go(func() { assert.NoError(t, router.SendDue(t.Context(), store)) })
	}
	running.Wait()
	assert.Equal(t, "a failed", box.take())
}

func TestStoredStateStaysReadable(t *testing.T) {
	body, err := os.ReadFile("testdata/state1.json")
	require.NoError(t, err)
	box := newInbox(t)
	store := history.NewMemory()
	note := history.Note{Topic: "alerts team", Key: `["orders","","1d"]`, Body: string(body)}
	require.NoError(t, store.AddNote(t.Context(), note))
	require.NoError(t, box.router(t, changes).Notify(t.Context(), on(store, 6, "a", dq.StatusPassed)))
	assert.Equal(t, 2, box.messages[1].Findings[0].Failures)
	assert.Equal(t, "a failed; a recovered", box.take())

	note.Body = `{"version":2}`
	require.NoError(t, store.AddNote(t.Context(), note))
	assert.ErrorContains(t, box.router(t, changes).Notify(t.Context(), on(store, 7, "a", dq.StatusFailed)), "later release")
	assert.Equal(t, "a failed", box.take())
}

func manySuites(n int) (suites []dq.Suite) {
	for i := range n {
		suites = append(suites, dq.Suite{Name: fmt.Sprint("good", i), Table: "orders", Rules: []rules.Rule{rules.NotNull("id")}})
	}
	return append(suites,
		dq.Suite{Name: "weak", Table: "orders", Rules: []rules.Rule{rules.NotNull("customer_id").Weak().Named("w")}},
		dq.Suite{Name: "bad", Table: "orders", Rules: []rules.Rule{rules.NotNull("customer_id").Named("b")}},
		dq.Suite{Name: "empty", Table: "orders"},
	)
}

func TestDigestIsOneMessageForABatch(t *testing.T) {
	digest, each, beat := newInbox(t), newInbox(t), newInbox(t)
	router, err := notify.NewRouter(
		notify.Route{Name: "digest", Channel: digest.Channel, Digest: true, OnChange: true},
		notify.Route{Name: "each", Channel: each.Channel},
		notify.Route{Name: "beat", Channel: beat.Channel, Digest: true, Heartbeat: true, Suites: []string{"good0", "good1"}},
	)
	require.NoError(t, err)
	runner, closeDB := ordersRunner()
	defer closeDB()
	runner = runner.With(dq.WithNotifier(router), dq.WithHistory(history.NewMemory()))
	for range 2 {
		batch, err := runner.RunAll(t.Context(), manySuites(20))
		require.ErrorIs(t, err, dq.ErrBlocked)
		assert.Empty(t, batch.Problems)
	}
	assert.Equal(t, "23 suites: BLOCKED (2 blocked, 1 warned, 20 passed)", digest.messages[0].Title)
	assert.Equal(t, "b failed, (not started) error, w failed", digest.take())
	assert.Len(t, each.messages, 6)
	assert.Equal(t, []string{"2 suites: PASSED (0 blocked, 0 warned, 2 passed)", "2 suites: PASSED (0 blocked, 0 warned, 2 passed)"}, beat.texts)

	_, err = runner.Run(t.Context(), dq.Suite{Table: "orders", Rules: []rules.Rule{rules.Unique("missing").Named("alone")}})
	require.Error(t, err)
	assert.Equal(t, "alone error", digest.take(), "a run outside a batch is not kept waiting")
}

func TestDigestSurvivesACrashBeforeTheBatchEnds(t *testing.T) {
	box := newInbox(t)
	store := history.NewMemory()
	route := notify.Route{Digest: true}
	router := box.router(t, route)
	for _, suite := range []string{"a", "b"} {
		n := on(store, 1, suite, dq.StatusFailed)
		n.Report.Suite = suite
		n.Batch = "B1"
		require.NoError(t, router.Notify(t.Context(), n))
	}
	require.NoError(t, router.SendDue(t.Context(), store))
	assert.Empty(t, box.take(), "the batch is still running")

	require.NoError(t, box.router(t, route).SendDue(t.Context(), store))
	assert.Equal(t, "Findings in 2 suites: BLOCKED (bad data: 2)", box.messages[0].Title)
	assert.Equal(t, "a failed, b failed", box.take())
}
