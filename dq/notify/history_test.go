package notify_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/rules"
)

func TestAnAlertCarriesWhatIsAttachedAndIsCounted(t *testing.T) {
	texts := map[string]string{}
	route := func(owner string) notify.Route {
		channel, err := notify.Func(func(_ context.Context, _ notify.Message, text string) error {
			texts[owner] = text
			return nil
		})
		require.NoError(t, err)
		return notify.Route{Name: owner, Channel: channel, Owners: []string{owner}, Recovery: true}
	}
	type row struct{ A, B *int }
	store := history.NewMemory()
	suite := dq.Suite{Name: "orders", Owner: "sales", Rules: []rules.Rule{
		rules.NotNull("A").Owner("crm").Runbook("https://wiki.example.com/a").Metadata("tier", "1"), rules.NotNull("B"),
	}}
	run := func(r row, owners ...string) {
		for _, owner := range owners { // One at a time, because the routes share the map.
			router, err := notify.NewRouter(route(owner))
			require.NoError(t, err)
			report, _ := dq.NewRunner(dq.Slice([]row{r}), dq.WithHistory(store), dq.WithNotifier(router)).Run(t.Context(), suite)
			require.Empty(t, report.Problems)
		}
	}
	run(row{}, "sales", "crm", "nobody")
	assert.Contains(t, texts["crm"], "Owner: crm\nRunbook: https://wiki.example.com/a\ntier: 1")
	assert.NotContains(t, texts["crm"], "not_null(B)")
	assert.Contains(t, texts["sales"], "(bad data: 2)")
	assert.NotContains(t, texts, "nobody")

	run(row{new(1), new(1)}, "sales")
	assert.Contains(t, texts["sales"], "(recovered: 2)")
	totals, err := history.Totals(t.Context(), store, history.Filter{}, history.ByRule)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 1}, []int{totals[0].Alerts, totals[1].Alerts})
}

func TestAnOpenAlertFollowsARename(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		box, store := newInbox(t), history.NewMemory()
		route := notify.Route{Remind: time.Hour, Recovery: true}
		old := on(store, 1, "a", dq.StatusFailed)
		require.NoError(t, box.router(t, route).Notify(t.Context(), old))
		assert.Equal(t, "a failed", box.take())
		renamed := func(day int, status dq.Status) {
			n := hidden.In[dq.Notification](&[]history.Rename{{Suite: "renamed", Former: old.Report.Suite}, {Suite: "renamed", Rule: "b", Former: "a"}})
			n.Report, n.History = on(store, day, "b", status).Report, store
			n.Report.Suite = "renamed"
			require.NoError(t, box.router(t, route).Notify(t.Context(), n))
		}
		renamed(2, dq.StatusFailed)
		assert.Empty(t, box.take())
		renamed(3, dq.StatusPassed)
		assert.Equal(t, "b recovered", box.take())
		time.Sleep(2 * time.Hour)
		require.NoError(t, box.router(t, route).SendDue(t.Context(), store))
		assert.Empty(t, box.take(), "the former suite has no alert left to remind of")

		require.NoError(t, box.router(t, route).Notify(t.Context(), on(store, 4, "a", dq.StatusFailed)))
		renamed(4, dq.StatusPassed)
		assert.Equal(t, "a failed", box.take(), "a suite that still has the former name keeps its alert")
	})
}
