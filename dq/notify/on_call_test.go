package notify_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

var ordersKey, ann = history.Key{Suite: "orders"}, notify.Response{Author: "ann", Reason: "looking"}

// process gives each call a new router, as if it were made by another process that shares the store.
type process struct {
	*testing.T
	*inbox
	route notify.Route
	store history.Store
}

func newProcess(t *testing.T, route notify.Route) process {
	return process{t, newInbox(t), route, history.NewMemory()}
}

func (p process) fresh() *notify.Router { return p.router(p.T, p.route) }

func (p process) run(day int, status dq.Status) string {
	require.NoError(p, p.fresh().Notify(p.Context(), on(p.store, day, "a", status)))
	return p.take()
}

func (p process) dueAfter(d time.Duration) string {
	time.Sleep(d)
	require.NoError(p, p.fresh().SendDue(p.Context(), p.store))
	return p.take()
}

func (p process) open() []notify.OpenAlert {
	alerts, err := p.fresh().OpenAlerts(p.Context(), p.store)
	require.NoError(p, err)
	return alerts
}

func TestAcknowledgingStopsRemindersAndEscalationAndKeepsTheRecovery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProcess(t, notify.Route{Remind: time.Hour, Recovery: true})
		assert.ErrorIs(t, p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann), notify.ErrNotOpen)
		assert.Equal(t, "a warned", p.run(1, dq.StatusWarned))
		require.NoError(t, p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann, "a"))
		assert.Equal(t, "ann", p.open()[0].Acknowledged.Author)
		assert.Empty(t, p.dueAfter(3*time.Hour)+p.run(2, dq.StatusWarned))
		assert.Equal(t, "a failed", p.run(3, dq.StatusFailed), "worse trouble is news")
		require.NoError(t, p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann))
		assert.Equal(t, "a recovered", p.run(4, dq.StatusPassed))
		assert.Equal(t, "a failed", p.run(5, dq.StatusFailed))
		assert.Equal(t, "a reminder", p.dueAfter(time.Hour), "a new alert is not acknowledged")

		boss := newProcess(t, notify.Route{After: 2})
		boss.run(1, dq.StatusFailed)
		require.NoError(t, boss.fresh().Acknowledge(t.Context(), boss.store, ordersKey, ann))
		assert.Empty(t, boss.run(2, dq.StatusFailed))
	})
}

func TestWhatStillFailsIsSentWhenASilenceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProcess(t, changes)
		silence := func(s notify.Silence) string {
			s.Until, s.Author, s.Reason = time.Now().Add(2*time.Hour), "ann", "a migration"
			id, err := notify.AddSilence(t.Context(), p.store, s)
			require.NoError(t, err)
			return id
		}
		silence(notify.Silence{Suites: []string{"orders"}, Owners: []string{"ann"}})
		assert.Empty(t, p.run(1, dq.StatusFailed)+p.run(2, dq.StatusPassed)+p.run(3, dq.StatusFailed)+p.dueAfter(time.Hour))
		assert.True(t, p.open()[0].Silenced)
		assert.Equal(t, "a failed", p.dueAfter(time.Hour))
		assert.Empty(t, p.dueAfter(time.Hour))

		id := silence(notify.Silence{})
		time.Sleep(time.Minute)
		require.NoError(t, notify.EndSilence(t.Context(), p.store, id, time.Now()))
		assert.Equal(t, "a reminder", p.run(4, dq.StatusFailed))
		silence(notify.Silence{Rules: []string{"b"}})
		assert.Equal(t, "a error", p.run(5, dq.StatusError))

		_, err := notify.AddSilence(t.Context(), p.store, notify.Silence{Author: "ann", Reason: "for ever"})
		assert.ErrorContains(t, err, "needs an end")
	})
}

func TestDismissingRecordsAFalseAlarm(t *testing.T) {
	p := newProcess(t, changes)
	p.run(1, dq.StatusFailed)
	p.run(2, dq.StatusFailed)
	require.NoError(t, p.fresh().Dismiss(t.Context(), p.store, ordersKey, ann))
	assert.Empty(t, p.open())
	alarms, err := history.FalseAlarms(t.Context(), p.store, ordersKey)
	require.NoError(t, err)
	require.Len(t, alarms, 2)
	assert.Equal(t, "a 2 ann looking", fmt.Sprint(alarms[1].Rule, " ", alarms[1].BusinessTime.Day(), " ", alarms[1].Author, " ", alarms[1].Reason))
	assert.Empty(t, p.run(2, dq.StatusFailed), "a rerun finds the same")
	assert.Equal(t, "a failed", p.run(3, dq.StatusFailed))
	require.NoError(t, p.fresh().Dismiss(t.Context(), p.store, ordersKey, ann))
	assert.Empty(t, p.run(4, dq.StatusPassed))
}

func TestReplicasTellOfAChangeOnceAndNoAcknowledgementIsLost(t *testing.T) {
	p := newProcess(t, changes)
	together := func(do func(i int) error) {
		var running sync.WaitGroup
		for i := range 10 {
			running.Go(func() { assert.NoError(t, do(i)) })
		}
		running.Wait()
	}
	var results []dq.Result
	for i := range 10 {
		results = append(results, result(fmt.Sprint(i), dq.StatusFailed))
	}
	together(func(int) error {
		return p.fresh().Notify(t.Context(), dq.Notification{Report: report(1, results...), History: p.store})
	})
	assert.Len(t, slices.Compact(p.attempts), 1)
	together(func(i int) error { return p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann, fmt.Sprint(i)) })
	for _, alert := range p.open() {
		assert.NotNil(t, alert.Acknowledged, alert.Latest.Rule)
	}
}

func TestAMessageHasTheSameIDInEveryProcess(t *testing.T) {
	ids := func() []string {
		p := newProcess(t, notify.Route{Recovery: true})
		for _, status := range []dq.Status{dq.StatusFailed, dq.StatusPassed, dq.StatusFailed} {
			p.run(1, status)
		}
		return p.attempts
	}
	first := ids()
	assert.Equal(t, first, ids())
	assert.NotEqual(t, first[0], first[2], "a second failure in one period is not a repeat")
}

func TestOneBadDayThatIsRunAgainDoesNotEscalate(t *testing.T) {
	p := newProcess(t, notify.Route{After: 2})
	for _, status := range []dq.Status{dq.StatusError, dq.StatusFailed, dq.StatusFailed} {
		n := on(p.store, 1, "a", status)
		n.Report.Batch = "the run that was planned for the 2nd"
		require.NoError(t, p.fresh().Notify(t.Context(), n))
	}
	assert.Empty(t, p.take())
	assert.Equal(t, "a failed", p.run(2, dq.StatusFailed))

	p = newProcess(t, notify.Route{After: 2, CountPeriods: true})
	assert.Empty(t, p.run(1, dq.StatusFailed)+p.run(1, dq.StatusFailed))
	assert.Equal(t, "a failed", p.run(2, dq.StatusFailed))
}

func TestAnAlertThatNoLongerMatchesHasNoReminder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		matches := true
		p := newProcess(t, notify.Route{Remind: time.Hour, Match: func(notify.Finding) bool { return matches }})
		p.run(1, dq.StatusFailed)
		matches = false
		assert.Empty(t, p.dueAfter(2*time.Hour))
	})
}

func TestARecoveryNamesWhatIsLeft(t *testing.T) {
	p := newProcess(t, changes)
	for day := range 4 {
		p.run(day+1, dq.StatusFailed)
	}
	p.run(1, dq.StatusPassed)
	backfilled := history.Run{ID: "2", Key: history.Key{Suite: "orders", Period: "1d"}, BusinessTime: report(2).BusinessTime, Results: []history.Result{{Rule: "a", Status: "passed"}}}
	require.NoError(t, p.store.Save(t.Context(), backfilled))
	n := dq.Notification{Report: report(5, result("a", dq.StatusPassed), result("b", dq.StatusFailed)), History: p.store}
	require.NoError(t, p.fresh().Notify(t.Context(), n))
	assert.Contains(t, p.texts[len(p.texts)-1], "Still blocked by: b\nNot repaired: 2026-01-03, 2026-01-04\n")
}

type line struct{ ID, Amount int }

func table(name string, dependsOn ...string) dq.Suite {
	return dq.Suite{Name: name, DependsOn: dependsOn, Timezone: "UTC", Rules: []rules.Rule{
		rules.RowCount().Expect(expect.Above(0)), rules.Unique("ID"), rules.Positive("Amount").Weak(), rules.Sum("Amount").Expect(expect.Above(0)),
	}}
}

func TestAnEmptyTableIsOneFindingThatNamesWhatItHoldsUp(t *testing.T) {
	box, store := newInbox(t, notify.WithRunURL("https://dq.example.com/runs/{id}")), history.NewMemory()
	router := box.router(t, changes)
	run := func(day string, rows ...line) *dq.Batch {
		batch, _ := dq.NewRunner(dq.Slice(rows), dq.WithHistory(store), dq.WithNotifier(router)).
			RunAll(t.Context(), []dq.Suite{table("ods"), table("dwd", "ods"), table("ads", "dwd")}, dq.On(day))
		return batch
	}
	batch := run("2026-01-01")
	require.Len(t, box.texts, 1)
	assert.Equal(t, `ods 2026-01-01: BLOCKED (no data: 1)

No data: positive(Amount)
In ods, 2026-01-01
ods has no rows
Also: row_count, unique(ID), sum(Amount)
Holds up: dwd, ads
Rule: Amount is positive
Run: https://dq.example.com/runs/`+batch.Reports[0].ID, box.texts[0])
	open, err := router.OpenAlerts(t.Context(), store)
	require.NoError(t, err)
	assert.Len(t, open, 1)
	sent, err := history.ListResults(t.Context(), store, history.Filter{Alerted: true}, history.Page{})
	require.NoError(t, err)
	assert.Equal(t, []any{4, "team", box.attempts[0]}, []any{sent.Count, sent.Items[0].Alerts[0].Route, sent.Items[0].Alerts[0].MessageID})
	box.take()
	run("2026-01-02", line{1, 1})
	assert.Equal(t, "positive(Amount) recovered", box.take())
}

func TestAnOutageIsOneEntryForPeopleAndAFindingForEachRuleForPrograms(t *testing.T) {
	down := func(rule string) dq.Result {
		return dq.Result{ID: rule, Verdict: dq.Verdict{Status: dq.StatusError, Message: "no connection"}}
	}
	n := dq.Notification{Report: report(1, down("b"), down("a"))}
	box := newInbox(t)
	require.NoError(t, box.router(t, changes).Notify(t.Context(), n))
	assert.Equal(t, 1, strings.Count(box.texts[0], "no connection"))
	assert.Contains(t, box.texts[0], "Could not check: a\n")
	assert.Contains(t, box.texts[0], "Also: b")
	assert.Equal(t, "b error, a error", box.take())

	var event string
	pager, err := notify.PagerDuty(strings.Repeat("k", 32), notify.WithPagerDutyURL("http://127.0.0.1/enqueue"), notify.WithClient(&http.Client{Transport: accept{&event}}))
	require.NoError(t, err)
	require.NoError(t, pager.Notify(t.Context(), n))
	assert.Contains(t, event, `"also":["b"]`)
}

func TestARuleThatOutlastsItsSharedCauseIsSentOnItsOwn(t *testing.T) {
	p := newProcess(t, changes)
	noData := func(rule string, why reason.Code) dq.Result {
		return dq.Result{ID: rule, Verdict: dq.Verdict{Status: dq.StatusNoData, Reason: why}}
	}
	for day, results := range [][]dq.Result{
		{noData("a", reason.EmptyScope), noData("b", reason.EmptyScope)},
		{result("a", dq.StatusPassed), noData("b", "")},
	} {
		require.NoError(t, p.fresh().Notify(t.Context(), dq.Notification{Report: report(day+1, results...), History: p.store}))
		assert.Equal(t, []string{"a no_data", "b no_data, a recovered"}[day], p.take())
	}
}

func TestADigestOfAHundredEmptyTablesNamesThemAll(t *testing.T) {
	var suites []dq.Suite
	for i := range 100 {
		suites = append(suites, table(fmt.Sprintf("ods_%02d", i)))
	}
	srv, chat := slack.onLoopback(t)
	router := (&inbox{Channel: chat}).router(t, notify.Route{Digest: true})
	batch, _ := dq.NewRunner(dq.Slice([]line{}), dq.WithNotifier(router)).RunAll(t.Context(), suites)
	require.Empty(t, batch.Problems)
	require.Len(t, srv.posts, 1)
	summary, _, hasDetail := strings.Cut(srv.posts[0].text, "No data: ")
	assert.True(t, hasDetail)
	assert.Equal(t, 100, strings.Count(summary, ": no data"))

	var text string
	sms, err := notify.HTTP(notify.Request{URL: "https://sms.example.com", Body: `"{{.Text}}"`, MaxText: 200}, notify.WithClient(&http.Client{Transport: capture{&text}}))
	require.NoError(t, err)
	_, _ = dq.NewRunner(dq.Slice([]line{}), dq.WithNotifier((&inbox{Channel: sms}).router(t, notify.Route{Digest: true}))).RunAll(t.Context(), suites)
	assert.Contains(t, text, `ods_06: no data\nand 93 more suites`)
}

// capture keeps the body of a request, and sends nothing.
type capture struct{ body *string }

func (c capture) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	*c.body = string(body)
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

func TestEachOwnerGetsTheirOwnFindings(t *testing.T) {
	fallback, crm := newInbox(t), newInbox(t)
	lookup := func(_ context.Context, owner string) (notify.Recipient, error) {
		if owner == "left the company" {
			return notify.Recipient{}, errors.New("no such user")
		}
		return map[string]notify.Recipient{"crm": {Channel: crm.Channel}, "ann": {To: []string{"U1"}}}[owner], nil
	}
	n := notification(result("a", dq.StatusFailed), result("b", dq.StatusFailed), result("c", dq.StatusFailed))
	n.Report.Results[1].Owner, n.Report.Results[2].Owner = "crm", "left the company"
	err := fallback.router(t, notify.Route{Lookup: lookup, To: []string{"team"}}).Notify(t.Context(), n)
	assert.ErrorContains(t, err, "no such user")
	assert.Equal(t, [][]string{{"U1"}, {"team"}}, [][]string{fallback.messages[0].To, fallback.messages[1].To})
	assert.Equal(t, "a failed; c failed", fallback.take())
	assert.Equal(t, "b failed", crm.take())
}

func TestARunThatIsStoppedOnPurposePagesNobody(t *testing.T) {
	for cause, messages := range map[error]int{dq.ErrStopped: 0, errors.New("a crash"): 3} {
		box := newInbox(t)
		ctx, cancel := context.WithCancelCause(t.Context())
		rows := func(yield func(line) bool) {
			cancel(cause)
			for yield(line{}) {
			}
		}
		router := box.router(t, notify.Route{Digest: true, Heartbeat: true})
		_, err := dq.NewRunner(dq.Seq(iter.Seq[line](rows)), dq.WithNotifier(router), dq.WithNotifier(box.Channel), dq.WithConcurrency(1)).
			RunAll(ctx, []dq.Suite{table("running"), table("next")})
		assert.ErrorIs(t, err, cause)
		assert.Len(t, box.messages, messages, cause)
	}
}

func TestAnIncidentIsResolvedHoweverItsAlertCloses(t *testing.T) {
	var event string
	pager, err := notify.PagerDuty(strings.Repeat("k", 32), notify.WithPagerDutyURL("http://127.0.0.1/enqueue"), notify.WithClient(&http.Client{Transport: accept{&event}}))
	require.NoError(t, err)
	p := process{t, &inbox{Channel: pager}, notify.Route{OnChange: true}, history.NewMemory()}
	for day, end := range []func(day int){
		func(day int) { p.run(day, dq.StatusPassed) },
		func(day int) { p.run(day, dq.StatusDisabled) },
		func(int) { require.NoError(t, p.fresh().Dismiss(t.Context(), p.store, ordersKey, ann)) },
		func(int) { require.NoError(t, p.fresh().Forget(t.Context(), p.store, ordersKey)) },
	} {
		p.run(day+1, dq.StatusFailed)
		assert.Contains(t, event, `"trigger"`)
		end(day + 1)
		p.dueAfter(0)
		assert.Contains(t, event, `"resolve"`)
	}
}

type accept capture

func (a accept) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := capture(a).RoundTrip(r)
	response.StatusCode, response.Body = http.StatusAccepted, io.NopCloser(strings.NewReader(`{"status":"success"}`))
	return response, err
}

// warehouse runs batches of one day, and sends their alerts on one route.
func warehouse(t *testing.T, route notify.Route, source dq.Source) (*inbox, func(context.Context, dq.Option, ...dq.Suite) string) {
	box, now := newInbox(t), time.Date(2026, 1, 2, 6, 0, 0, 0, time.UTC)
	runner := dq.NewRunner(source, dq.WithHistory(history.NewMemory()), dq.WithNotifier(box.router(t, route)), dq.WithClock(func() time.Time { return now }))
	return box, func(ctx context.Context, option dq.Option, suites ...dq.Suite) string {
		box.texts = nil
		_, _ = runner.RunAll(ctx, suites, option)
		return strings.Join(box.texts, "\n")
	}
}

func TestSomebodyIsToldOnceWhateverHoldsASuiteUp(t *testing.T) {
	ctx, bad := t.Context(), dq.Slice([]line{{1, -1}})
	t.Run("a backfill", func(t *testing.T) {
		_, run := warehouse(t, changes, bad)
		assert.Empty(t, run(ctx, dq.Attempt{Backfill: true}, table("ods")))
		assert.Contains(t, run(ctx, dq.Attempt{}, table("dwd", "ods")), "held up by ods")
	})
	t.Run("a late suite with weak rules", func(t *testing.T) {
		_, run := warehouse(t, notify.Route{Strength: rules.Strong}, dq.Slice([]line{}))
		late := dq.Suite{Name: "ods", Rules: []rules.Rule{rules.RowCount().Weak()}, Wait: &dq.Wait{Deadline: time.Second}}
		assert.Contains(t, run(ctx, dq.Attempt{Due: time.Unix(1, 0)}, late, table("dwd", "ods")), "Holds up: dwd")
	})
	for name, why := range map[string]error{"a timeout": context.DeadlineExceeded, "a shutdown": dq.ErrStopped} {
		t.Run(name, func(t *testing.T) {
			ending, end := context.WithCancelCause(ctx)
			defer end(nil)
			box, run := warehouse(t, changes, bad)
			run(ending, dq.WithObserver(dq.ObserverFunc(func(dq.Event) { end(why) })), table("ods"), table("dwd", "ods"))
			if errors.Is(why, dq.ErrStopped) {
				assert.Empty(t, box.texts)
				assert.Contains(t, run(ctx, dq.Attempt{}, table("dwd", "ods")), "has no run for this period")
			}
			assert.Len(t, box.texts, 1)
		})
	}
}

func TestLateDataBlamesNoRule(t *testing.T) {
	_, run := warehouse(t, changes, dq.Slice([]line{}))
	late := table("ods")
	late.Rules, late.Wait = []rules.Rule{rules.RowCount(), rules.Unique("id")}, &dq.Wait{Deadline: time.Second}
	assert.Equal(t, `ods 2026-01-01: BLOCKED (late data: 1)

Late data: 2 unchecked rules
In ods, 2026-01-01
the data was not ready by 1970-01-01 00:00 UTC: the period has no rows`, run(t.Context(), dq.Attempt{Due: time.Unix(1, 0)}, late))
}

func TestARecoveryNamesWhatWasHeldUp(t *testing.T) {
	rows := []line{{1, -1}}
	_, run := warehouse(t, changes, dq.Slice(rows))
	run(t.Context(), dq.Attempt{}, table("ods"), table("dwd", "ods"))
	rows[0].Amount = 1
	assert.Contains(t, run(t.Context(), dq.Attempt{}, table("ods")), "Had held up: dwd")
}

func TestASuiteOfAnotherBatchIsNamedAboveOrHasItsOwnAlert(t *testing.T) {
	ctx, rows := t.Context(), []line{{1, -1}}
	_, run := warehouse(t, changes, dq.Slice(rows))
	first, second := dq.On("2026-01-01"), dq.On("2026-01-02")
	run(ctx, first, table("ods"))
	assert.Empty(t, run(ctx, first, table("dwd", "ods"), table("dws", "dwd")))
	assert.Empty(t, run(ctx, first, table("ads", "dws")), "the alert of ods stands for every layer")
	rows[0].Amount = 1
	assert.Contains(t, run(ctx, second, table("ods")), "Had held up: dwd, dws, ads")
	assert.Contains(t, run(ctx, first, table("late", "ods")), "held up by ods", "no alert is open any more")
}

func TestASuiteThatHadNoPeriodLeavesNoneUnrepaired(t *testing.T) {
	box, run := warehouse(t, changes, dq.Slice([]line{{1, 1}}))
	invalid := table("ods")
	invalid.Timezone = "Nowhere"
	run(t.Context(), dq.Attempt{}, invalid)
	run(t.Context(), dq.Attempt{}, table("ods"))
	require.Len(t, box.messages, 2)
	assert.Empty(t, box.messages[1].Findings[0].Unrepaired)
}

func TestAnAlertCountsAsSentIfAnyOfItsRulesWas(t *testing.T) {
	p := newProcess(t, changes)
	silence := notify.Silence{Rules: []string{"a"}, Until: time.Now().Add(time.Hour), Author: "ann", Reason: "known"}
	_, err := notify.AddSilence(t.Context(), p.store, silence)
	require.NoError(t, err)
	n := on(p.store, 1, "", "")
	n.Report.Results = []dq.Result{erred("a", reason.QueryFailed), erred("b", reason.QueryFailed)}
	require.NoError(t, p.fresh().Notify(t.Context(), n))
	assert.NotZero(t, p.open()[0].Sent)
}

// paged returns a process whose route leads to PagerDuty, and a function that lists the open incidents.
func paged(t *testing.T, route notify.Route) (process, func() []string) {
	api := &eventsAPI{}
	return process{t, &inbox{Channel: api.channel(t)}, route, history.NewMemory()}, api.openIncidents
}

func TestAnAcknowledgedOutageKeepsAnIncidentUntilItsLastRuleRecovers(t *testing.T) {
	p, incidents := paged(t, changes)
	run := func(day int, results ...dq.Result) {
		n := on(p.store, day, "", "")
		n.Report.Results = results
		require.NoError(t, p.fresh().Notify(t.Context(), n))
	}
	a, b := erred("a", reason.QueryFailed), erred("b", reason.QueryFailed)
	run(1, a, b)
	require.NoError(t, p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann))
	run(2, result("a", dq.StatusPassed), b)
	require.Len(t, incidents(), 1)
	assert.Contains(t, incidents()[0], "Could not check: b")
	assert.NotNil(t, p.open()[0].Acknowledged)
	run(3, result("a", dq.StatusPassed), result("b", dq.StatusPassed))
	assert.Empty(t, incidents())
}

func TestAnIncidentIsResolvedForTheOwnerWhoGotIt(t *testing.T) {
	anns := &eventsAPI{}
	lookup := func(_ context.Context, owner string) (notify.Recipient, error) {
		return map[string]notify.Recipient{"ann": {Channel: anns.channel(t)}}[owner], nil
	}
	p, _ := paged(t, notify.Route{OnChange: true, Lookup: lookup})
	p.run(1, dq.StatusFailed)
	require.Len(t, anns.openIncidents(), 1)
	passed := on(p.store, 2, "a", dq.StatusPassed)
	passed.Report.Owner = "bo"
	require.NoError(t, p.fresh().Notify(t.Context(), passed))
	assert.Empty(t, anns.openIncidents())

	chat := newProcess(t, notify.Route{Lookup: lookup})
	assert.ErrorContains(t, chat.fresh().Notify(t.Context(), on(chat.store, 1, "a", dq.StatusFailed)), "would never resolve")
	assert.Equal(t, "a failed", chat.take())
}

func TestADigestNamesTheSuiteThatDiffersFirst(t *testing.T) {
	box, run := warehouse(t, notify.Route{Digest: true}, dq.Slice([]line{{1, -1}}))
	suites := []dq.Suite{table("empty 1"), table("empty 2"), table("bad")}
	suites[0].Source, suites[1].Source = "empty", "empty"
	run(t.Context(), dq.WithSource("empty", dq.Slice([]line{})), suites...)
	assert.Equal(t, []string{"bad: bad data", "empty 1: no data", "empty 2: no data"}, box.messages[0].Summary)
}

func erred(rule string, why reason.Code) dq.Result {
	return dq.Result{ID: rule, Verdict: dq.Verdict{Status: dq.StatusError, Reason: why}}
}

func (p process) runWith(day int, results ...dq.Result) string {
	require.NoError(p, p.fresh().Notify(p.Context(), dq.Notification{Report: report(day, results...), History: p.store}))
	return p.take()
}

func TestAnotherErrorEndsAnAcknowledgement(t *testing.T) {
	p := newProcess(t, changes)
	p.runWith(1, erred("a", reason.QueryFailed))
	require.NoError(t, p.fresh().Acknowledge(t.Context(), p.store, ordersKey, ann))
	assert.Empty(t, p.runWith(2, erred("a", reason.QueryFailed)))
	assert.Equal(t, "a error", p.runWith(3, erred("a", reason.MissingColumn)))
}

func TestARuleGetsItsOwnIncidentWhenTheSharedOneIsResolved(t *testing.T) {
	for _, second := range [][]dq.Result{
		{result("a", dq.StatusPassed), erred("b", reason.MissingColumn)},
		{erred("b", reason.QueryFailed)},
	} {
		var event string
		var events []string
		client := &http.Client{Transport: logged{accept{&event}, &events}}
		pager, err := notify.PagerDuty(strings.Repeat("k", 32), notify.WithPagerDutyURL("http://127.0.0.1/enqueue"), notify.WithClient(client))
		require.NoError(t, err)
		p := process{t, &inbox{Channel: pager}, notify.Route{OnChange: true}, history.NewMemory()}
		p.runWith(1, erred("a", reason.QueryFailed), erred("b", reason.QueryFailed))
		p.runWith(2, second...)
		p.runWith(3, second...)
		assert.Equal(t, []string{"trigger", "trigger", "resolve"}, captures(`"event_action":"(\w+)"`, strings.Join(events, "")))
	}
}

type logged struct {
	accept
	bodies *[]string
}

func (l logged) RoundTrip(r *http.Request) (*http.Response, error) {
	defer func() { *l.bodies = append(*l.bodies, *l.body) }()
	return l.accept.RoundTrip(r)
}
