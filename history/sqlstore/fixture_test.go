package sqlstore_test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
)

// testdata/version1.db was written at schema version 1 from fixtureRuns, fixtureMark and
// fixtureNotes. Neither the file nor these functions may change: a later version adds its own.

func fixtureRuns() []history.Run {
	shanghaiMidnight := time.Date(2025, time.December, 31, 16, 0, 0, 0, time.UTC)
	var runs []history.Run
	for i, trigger := range []string{"scheduled", "manual", "trial"} {
		at := shanghaiMidnight.AddDate(0, 0, i)
		runs = append(runs, history.Run{
			ID: "run " + strconv.Itoa(i), Key: history.Key{Suite: "订单", Series: "eu\x00west", Period: "1d"},
			BusinessTime: at, Started: at.Add(25*time.Hour + time.Microsecond), Finished: at.Add(26 * time.Hour),
			Trigger: trigger, Backfill: i == 0, RolledBack: i == 1, Status: "warned", Score: new(200.0 / 3),
			Table: "sales.orders", Tags: []string{"sales", "core"}, Author: "data-platform",
			Results: []history.Result{
				{Rule: "sum(amount)", Status: "passed", Strength: "strong", Dimension: "accuracy", Weight: 1, Definition: `{"kind":"sum"}`},
				{
					Rule: "emails", Status: "failed", Strength: "weak", Dimension: "validity", Weight: 0.5, Score: new(98.0),
					Message: "4 of 200 rows failed", Definition: `{"kind":"matches","revision":` + strconv.Itoa(i/2) + `}`,
				},
			},
			Points: []history.Point{
				{Rule: "sum(amount)", Group: `{"shop":"north"}`, Metric: "value", Value: decimal.RequireFromString("-18446744073709551617.000000000000000001"), Type: "number"},
				{Rule: "emails", Sample: "10", Metric: "fail_rate", Value: decimal.New(int64(i+1), -2), Type: "float"},
			},
		})
	}
	return runs
}

func fixtureMark() history.Mark {
	first := fixtureRuns()[0]
	return history.Mark{Key: first.Key, BusinessTime: first.BusinessTime, Reason: "an outage", Author: "on-call", Time: first.Finished}
}

func fixtureNotes() []history.Note {
	at := fixtureRuns()[0].Started
	return []history.Note{{Topic: "alerts", Key: "emails", Time: at, Body: "open"}, {Topic: "alerts", Key: "emails", Time: at, Author: "on-call", Body: "closed"}}
}

func TestAStoreOfVersion1OpensWhole(t *testing.T) {
	ctx, path := t.Context(), newFile(t)
	content, err := os.ReadFile("testdata/version1.db")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	store, _ := migrated(t, path)

	want := history.NewMemory()
	for _, run := range fixtureRuns() {
		require.NoError(t, want.Save(ctx, run))
	}
	key := fixtureMark().Key
	compare := func() {
		t.Helper()
		for _, q := range []history.RunQuery{{}, {Suite: key.Suite, Tag: "core"}, {Suite: key.Suite, Series: &key.Series, Period: key.Period}} {
			assert.Equal(t, must(want.Runs(ctx, q)), must(store.Runs(ctx, q)))
		}
		for _, q := range []history.PointQuery{{Key: key}, {Key: key, Rules: []string{"emails"}, Metrics: []string{"fail_rate"}}} {
			assert.Equal(t, must(want.Points(ctx, q)), must(store.Points(ctx, q)))
		}
	}
	compare()
	assert.Equal(t, []history.Mark{fixtureMark()}, must(history.Marks(ctx, store, key)))
	assert.Equal(t, fixtureNotes(), must(store.Notes(ctx, history.NoteQuery{Topic: "alerts"})))

	for _, by := range []history.Grouping{history.ByDay, history.ByTag, history.ByRule} {
		assert.Equal(t, must(history.Totals(ctx, want, history.Filter{}, by)), must(history.Totals(ctx, store, history.Filter{}, by)))
	}
	report := must(dq.FindReport(ctx, store, "run 0"))
	assert.Equal(t, []string{"订单", "eu\x00west", "2026-01-01"}, []string{report.Suite, report.Series, report.BusinessTime.Format(time.DateOnly)})
	assert.Equal(t, "4 of 200 rows failed", report.Results[1].Message)
	assert.Equal(t, "-18446744073709551617.000000000000000001", report.Results[0].Groups[0].Metrics["value"].String())

	// It still knows its runs, and takes new ones.
	next := fixtureRuns()[0]
	next.ID = "next"
	for _, run := range append(fixtureRuns(), next) {
		require.NoError(t, want.Save(ctx, run))
		require.NoError(t, store.Save(ctx, run))
	}
	compare()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
