package notify_test

import (
	"context"
	"encoding/json"
	"strings"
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

func TestFiltersPickFindings(t *testing.T) {
	weak, tagged := result("weak", dq.StatusFailed), result("tagged", dq.StatusWarned)
	weak.Strength = rules.Weak
	tagged.Tags = []string{"pii"}
	n := notification(weak, tagged, result("broken", dq.StatusError), result("fine", dq.StatusPassed))
	n.Report.Tags = []string{"sales"}
	const all = "broken error, weak failed, tagged warned"
	for i, c := range []struct {
		route notify.Route
		want  string
	}{
		{notify.Route{}, all},
		{notify.Route{Statuses: []dq.Status{dq.StatusError, dq.StatusWarned}}, "broken error, tagged warned"},
		{notify.Route{Strength: rules.Weak}, "weak failed"},
		{notify.Route{Strength: rules.Weak, Tags: []string{"pii"}}, ""},
		{notify.Route{Tags: []string{"pii", "hr"}}, "tagged warned"},
		{notify.Route{Tags: []string{"sales"}, Owners: []string{"ann"}, Suites: []string{"orders"}}, all},
		{notify.Route{Owners: []string{"bo"}}, ""},
		{notify.Route{Suites: []string{"staff"}}, ""},
		{notify.Route{Match: func(f notify.Finding) bool { return f.Rule == "weak" }}, "weak failed"},
	} {
		box := newInbox(t)
		require.NoError(t, box.router(t, c.route).Notify(t.Context(), n))
		assert.Equal(t, c.want, box.take(), "case %d", i)
	}
}

// Each case has a rule's status on successive days, and what is sent on each day. A dash means no message.
func TestWhatIsSentAboutAnOpenAlert(t *testing.T) {
	onlyFailed := []dq.Status{dq.StatusFailed}
	for name, c := range map[string]struct {
		route      notify.Route
		days, want string
	}{
		"every time":  {notify.Route{}, "failed failed passed failed", "failed failed - failed"},
		"on change":   {notify.Route{OnChange: true}, "failed failed error error failed passed failed", "failed - error - failed - failed"},
		"recovery":    {notify.Route{Recovery: true}, "passed failed passed passed warned passed", "- failed recovered - warned recovered"},
		"reminders":   {notify.Route{Remind: 48 * time.Hour}, "failed failed failed failed failed passed", "failed - reminder - reminder -"},
		"escalation":  {notify.Route{After: 3, OnChange: true, Recovery: true}, "failed error passed failed failed failed failed passed", "- - - - - failed - recovered"},
		"unmeasured":  {notify.Route{Statuses: onlyFailed, OnChange: true, Recovery: true}, "error failed error no_data failed warned", "- failed - - - recovered"},
		"no recovery": {notify.Route{OnChange: true, Recovery: true}, "failed disabled passed failed", "failed - - failed"},
	} {
		for _, restarts := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				box := newInbox(t)
				router := box.router(t, c.route)
				var store history.Store
				if restarts {
					store = history.NewMemory()
				}
				var got []string
				for day, status := range strings.Fields(c.days) {
					if restarts {
						router = box.router(t, c.route)
					}
					require.NoError(t, router.Notify(t.Context(), dq.Notification{Report: report(day+1, result("a", dq.Status(status))), History: store}))
					got = append(got, strings.TrimPrefix(box.take(), "a "))
					if got[day] == "" {
						got[day] = "-"
					}
					time.Sleep(24*time.Hour - time.Second)
				}
				assert.Equal(t, c.want, strings.Join(got, " "), "%s, restarts %t", name, restarts)
			})
		}
	}
}

func TestOnlyARealRunOfTheSameLineRecovers(t *testing.T) {
	box := newInbox(t)
	router := box.router(t, notify.Route{OnChange: true, Recovery: true})
	send := func(r *dq.Report) string {
		require.NoError(t, router.Notify(t.Context(), dq.Notification{Report: r}))
		return box.take()
	}
	pass := result("a", dq.StatusPassed)
	require.Equal(t, "a failed", send(report(5, result("a", dq.StatusFailed))))

	trial, backfill, tenant := report(6, pass), report(6, pass), report(6, pass)
	trial.Trigger = dq.TriggerTrial
	backfill.Backfill = true
	tenant.Series = "north"
	for _, r := range []*dq.Report{report(4, pass), trial, backfill, tenant} {
		assert.Empty(t, send(r))
	}
	assert.Equal(t, "(not started) error", send(report(6, result(dq.NotStarted, dq.StatusError))))
	assert.Empty(t, send(report(6, result(dq.NotStarted, dq.StatusError))))
	assert.Equal(t, "a recovered, (not started) recovered", send(report(5, pass)))
}

func TestAPassThatTestedNothingIsNoRecovery(t *testing.T) {
	type row struct{ Shop string }
	type run struct{ day, rows int }
	steady := rules.RowCount().Expect(expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(20)))).Named("a")
	forecast := rules.RowCount().Expect(expect.Above(0), expect.Forecast()).Named("a")
	learning := []run{{1, 0}}
	for day := 3; day < 40; day++ {
		learning = append(learning, run{day, 10})
	}
	for name, c := range map[string]struct {
		rule rules.Rule
		runs []run
	}{
		"baseline":           {steady, []run{{23, 10}, {24, 1}, {26, 0}, {28, 5}, {29, 5}}},
		"group's baseline":   {steady.GroupBy("shop"), []run{{23, 10}, {24, 1}, {26, 5}, {27, 5}}},
		"forecast":           {forecast, learning},
		"group's forecast":   {forecast.GroupBy("shop"), learning},
		"data that may lack": {rules.Unique("shop").Named("a"), []run{{1, 2}, {2, 0}, {3, 1}}},
	} {
		box := newInbox(t)
		options := []dq.Option{dq.WithHistory(history.NewMemory()), dq.WithNotifier(box.router(t, notify.Route{OnChange: true, Recovery: true}))}
		suite := dq.Suite{Name: "orders", Timezone: "UTC", AllowNoData: true, Rules: []rules.Rule{c.rule}}
		var toSend []string
		for _, r := range c.runs {
			on := dq.At(time.Date(2026, 1, r.day, 0, 0, 0, 0, time.UTC))
			report, err := dq.NewRunner(dq.Slice(make([]row, r.rows)), options...).Run(t.Context(), suite, on)
			require.NotNil(t, report, err)
			if message := box.take(); message != "" {
				toSend = append(toSend, message)
			}
			if len(toSend) == 2 { // what a pass lacked is in its notes
				assert.Empty(t, report.Results[0].Notes, "%s, day %d", name, r.day)
				break
			}
		}
		assert.Equal(t, []string{"a failed", "a recovered"}, toSend, name)
	}
}

func TestRemindersFallDueBetweenRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		box := newInbox(t)
		store := history.NewMemory()
		route := notify.Route{Remind: time.Hour, To: []string{"bo"}}
		n := blocked()
		n.History = store
		require.NoError(t, box.router(t, route).Notify(t.Context(), n))
		box.take()
		for range 7 {
			time.Sleep(20 * time.Minute)
			require.NoError(t, box.router(t, route).SendDue(t.Context(), store))
		}
		require.Len(t, box.messages, 2)
		assert.Equal(t, "orders: still BLOCKED (bad data: 1)", box.messages[0].Title)
		assert.Equal(t, []string{"bo"}, box.messages[0].To)
		assert.NotEqual(t, box.messages[0].ID, box.messages[1].ID)
		assert.Equal(t, "customer reminder; customer reminder", box.take())

		require.NoError(t, box.router(t, route).Forget(t.Context(), store, history.Key{Suite: "orders"}))
		time.Sleep(2 * time.Hour)
		require.NoError(t, box.router(t, route).SendDue(t.Context(), store))
		assert.Empty(t, box.take())
	})
}

func TestMistakesInRoutesAreListedTogether(t *testing.T) {
	_, chat := slack.inMemory(t)
	_, err := notify.NewRouter(
		notify.Route{Name: "a", Channel: chat, Statuses: []dq.Status{dq.StatusBlocked}, To: []string{"@ann"}},
		notify.Route{Name: "a", Strength: "Strong", After: -1},
		notify.Route{Channel: chat},
	)
	for _, want := range []string{`status "blocked"`, "cannot be mentioned", "same name", "channel is missing", `did you mean "strong"`, "negative", "needs a name"} {
		assert.ErrorContains(t, err, want)
	}
	_, err = notify.NewRouter()
	assert.Error(t, err)
	assert.Error(t, new(notify.Router).Notify(t.Context(), blocked()))
}

func TestAFindingCarriesItsCause(t *testing.T) {
	var findings []notify.Finding
	channel, err := notify.Func(func(_ context.Context, m notify.Message, _ string) error {
		findings = m.Findings
		return nil
	})
	require.NoError(t, err)
	suite := dq.Suite{Name: "orders", Rules: []rules.Rule{rules.Positive("price"), rules.Positive("amount")}}
	_, runErr := dq.NewRunner(dq.Slice([]struct{ Amount int }{{-1}}), dq.WithNotifier(channel)).Run(t.Context(), suite)
	require.Len(t, findings, 2)
	assert.ErrorIs(t, runErr, findings[0].Err)

	data, err := json.Marshal(findings)
	require.NoError(t, err)
	var sent []notify.Finding
	require.NoError(t, json.Unmarshal(data, &sent))
	assert.Equal(t, reason.MissingColumn, sent[0].Reason)
	assert.Equal(t, expect.ValueOf("price"), sent[0].Details["column"])
	assert.Equal(t, reason.NotMet, sent[1].Reason)
	assert.Equal(t, expect.ValueOf(1), sent[1].Metrics["failed"])
}
