package history_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/history"
)

func day(n int) time.Time { return time.Date(2026, time.January, n, 0, 0, 0, 0, time.UTC) }

// stored saves a run for each line, started in the order given. A line is a day of January, any of
// "trial" and "rolled-back", and rule=word pairs. The word is the rule's status and its definition,
// and the run's ID, score and every value are the line's index.
func stored(t *testing.T, lines ...string) history.Store {
	t.Helper()
	store := history.NewMemory()
	for i, line := range lines {
		words := strings.Fields(line)
		n, err := strconv.Atoi(words[0])
		require.NoError(t, err)
		run := history.Run{
			ID: strconv.Itoa(i), Key: history.Key{Suite: "orders", Period: "1d"}, BusinessTime: day(n), Started: day(1000 + i),
			Trigger: "scheduled", RolledBack: slices.Contains(words, "rolled-back"), Score: new(float64(i)),
		}
		if slices.Contains(words, "trial") {
			run.Trigger = "trial"
		}
		for _, word := range words {
			if rule, status, ok := strings.Cut(word, "="); ok {
				run.Results = append(run.Results, history.Result{Rule: rule, Status: status, Definition: status})
				run.Points = append(run.Points, history.Point{Rule: rule, Metric: "value", Value: decimal.NewFromInt(int64(i))})
			}
		}
		require.NoError(t, store.Save(t.Context(), run))
	}
	return store
}

func describe[T any](items []T, one func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = one(item)
	}
	return strings.Join(texts, "; ")
}

func failingRules(t *testing.T, store history.Store, s history.Selection) string {
	t.Helper()
	failing, err := history.FailingRules(t.Context(), store, s)
	require.NoError(t, err)
	return describe(failing, func(i history.FailingRule) string {
		return fmt.Sprint(i.Run.Series, i.Rule, " ", i.Status, " since ", i.Since.YearDay(), " for ", i.Periods)
	})
}

func TestFailingRules(t *testing.T) {
	for name, c := range map[string]struct{ runs, want string }{
		"every way of not passing":          {"1 a=failed b=no_data c=error d=warned e=passed", "a failed since 1 for 1; b no_data since 1 for 1; c error since 1 for 1"},
		"back to the last pass":             {"1 a=failed, 2 a=passed, 3 a=failed, 5 a=error", "a error since 3 for 2"},
		"a pass closes it":                  {"1 a=failed, 2 a=passed", ""},
		"a rerun closes it":                 {"1 a=failed, 1 a=passed", ""},
		"a rerun opens it":                  {"1 a=passed, 1 a=failed, 1 a=failed", "a failed since 1 for 1"},
		"a repaired period breaks the row":  {"1 a=failed, 2 a=failed, 3 a=failed, 2 a=passed", "a failed since 3 for 1"},
		"an old period does not close it":   {"2 a=failed, 1 a=passed", "a failed since 2 for 1"},
		"an old period does not open it":    {"2 a=passed, 1 a=failed", ""},
		"trials do neither":                 {"1 a=failed b=passed, 2 trial a=passed b=failed", "a failed since 1 for 1"},
		"a rolled-back load opens it":       {"1 a=passed, 1 rolled-back a=failed", "a failed since 1 for 1"},
		"a rolled-back load closes none":    {"1 a=failed b=passed, 2 rolled-back a=passed b=passed", "a failed since 1 for 1"},
		"nor hides a pass in its period":    {"1 a=failed, 2 a=passed, 2 rolled-back a=passed", ""},
		"a published retry closes it":       {"1 rolled-back a=failed, 1 a=passed", ""},
		"removed and disabled rules":        {"1 a=failed b=failed, 2 b=disabled", ""},
		"a rerun of other rules leaves it":  {"1 a=failed b=failed, 1 b=passed", "a failed since 1 for 1"},
		"a new rule has no failures before": {"1 b=passed, 2 a=failed b=passed", "a failed since 2 for 1"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, failingRules(t, stored(t, strings.Split(c.runs, ",")...), history.Selection{}))
		})
	}
}

func TestFailingRulesOfASelection(t *testing.T) {
	store := stored(t, "1 a=failed", "2 a=failed", "3 a=failed")
	for i, tags := range [][]string{{"old"}, {"new"}} {
		require.NoError(t, store.Save(t.Context(), history.Run{
			ID: tags[0], Key: history.Key{Suite: "orders", Series: "eu/", Period: "1d"}, BusinessTime: day(i + 1), Tags: tags,
			Results: []history.Result{{Rule: "a", Status: "error"}},
		}))
	}
	assert.Equal(t, "a failed since 1 for 3; eu/a error since 1 for 2", failingRules(t, store, history.Selection{Suite: "orders"}))
	assert.Equal(t, "a failed since 1 for 2", failingRules(t, store, history.Selection{Series: new(""), To: day(2)}))
	assert.Equal(t, "a failed since 3 for 1", failingRules(t, store, history.Selection{From: day(3)}))
	assert.Equal(t, "eu/a error since 1 for 2", failingRules(t, store, history.Selection{Tag: "new"}))
	assert.Empty(t, failingRules(t, store, history.Selection{Tag: "old"}))
}

// watched counts the results that are read, and fails from the given call on.
type watched struct {
	history.Store
	calls, failFrom, results int
}

var errDown = errors.New("the store is down")

func (w *watched) Runs(ctx context.Context, q history.RunQuery) ([]history.Run, error) {
	w.calls++
	if w.failFrom > 0 && w.calls >= w.failFrom {
		return nil, errDown
	}
	runs, err := w.Store.Runs(ctx, q)
	for _, r := range runs {
		w.results += len(r.Results)
	}
	return runs, err
}

func TestLongHistoryIsReadInPages(t *testing.T) {
	var lines []string
	for n := 1; n <= 300; n++ {
		lines = append(lines, slices.Repeat([]string{strconv.Itoa(n) + " a=failed"}, 3)...)
	}
	assert.Equal(t, "a failed since 1 for 300", failingRules(t, stored(t, lines...), history.Selection{}))

	store := &watched{Store: stored(t, append(lines, "301 a=passed")...)}
	assert.Empty(t, failingRules(t, store, history.Selection{}))
	assert.Less(t, store.results, 10, "a healthy suite's past need not be read")
	failures, err := history.Failures(t.Context(), store, history.Selection{})
	require.NoError(t, err)
	assert.Len(t, failures, 900)
}

func TestAFailedReadIsNeverAnEmptyAnswer(t *testing.T) {
	for failFrom := 1; failFrom <= 2; failFrom++ {
		store := func() history.Store { return &watched{Store: stored(t, "1 a=failed"), failFrom: failFrom} }
		_, failing := history.FailingRules(t.Context(), store(), history.Selection{})
		_, failures := history.Failures(t.Context(), store(), history.Selection{})
		_, scores := history.Scores(t.Context(), store(), history.Selection{})
		_, changes := history.Changes(t.Context(), store(), history.Key{Suite: "orders"})
		assert.Equal(t, slices.Repeat([]error{errDown}, 4), []error{failing, failures, scores, changes})
	}
}

func TestRerunsTrialsAndRolledBackLoads(t *testing.T) {
	ctx := t.Context()
	store := stored(t, "2 a=failed b=passed", "1 a=passed", "2 a=passed", "2 trial a=error", "2 rolled-back a=no_data", "3 trial a=failed")

	series, err := history.MetricSeries(ctx, store, history.PointQuery{Key: history.Key{Suite: "orders"}})
	require.NoError(t, err)
	assert.Equal(t, "1a=1; 2b=0; 2a=2", describe(series, func(r history.Reading) string { return fmt.Sprint(r.BusinessTime.Day(), r.Rule, "=", r.Value) }))

	scores, err := history.Scores(ctx, store, history.Selection{})
	require.NoError(t, err)
	assert.Equal(t, "1=1; 2=2", describe(scores, func(s history.Score) string { return fmt.Sprint(s.BusinessTime.Day(), "=", *s.Overall) }))

	failures, err := history.Failures(ctx, store, history.Selection{})
	require.NoError(t, err)
	assert.Equal(t, "no_data true; failed false", describe(failures, func(f history.Failure) string { return fmt.Sprint(f.Status, " ", f.Run.RolledBack) }))
}

func TestScoresWeighTheRulesOfEachDimension(t *testing.T) {
	store := history.NewMemory()
	require.NoError(t, store.Save(t.Context(), history.Run{ID: "a", BusinessTime: day(1), Results: []history.Result{
		{Dimension: "validity", Weight: 3, Score: new(100.0)}, {Dimension: "validity", Weight: 1, Score: new(60.0)},
		{Dimension: "validity", Weight: 5}, {Dimension: "accuracy", Weight: 1, Score: new(0.0)}, {Dimension: "timeliness", Weight: 1},
		{Dimension: "uniqueness", Weight: 0.1, Score: new(100.0)}, {Dimension: "uniqueness", Weight: 0.2, Score: new(100.0)},
	}}))
	scores, err := history.Scores(t.Context(), store, history.Selection{})
	require.NoError(t, err)
	require.Len(t, scores, 1)
	assert.Equal(t, map[string]float64{"validity": 90, "accuracy": 0, "uniqueness": 100}, scores[0].Dimensions)
}

func TestChangesFollowTheOrderInWhichRunsStarted(t *testing.T) {
	store := stored(t, "5 a=v1 b=v1", "6 a=v1 b=v1", "7 trial a=draft", "1 a=v2 b=v1", "7 a=v2 b=v1", "8 rolled-back a=v1 c=v1")
	changes, err := history.Changes(t.Context(), store, history.Key{Suite: "orders"})
	require.NoError(t, err)
	assert.Equal(t, "0 a >v1; 0 b >v1; 3 a v1>v2; 5 a v2>v1; 5 b v1>; 5 c >v1",
		describe(changes, func(c history.Change) string { return c.RunID + " " + c.Rule + " " + c.Before + ">" + c.After }))
}

func TestMarksCanBeClearedAndOutliveRetention(t *testing.T) {
	ctx, store, key := t.Context(), history.NewMemory(), history.Key{Suite: "orders", Period: "1d"}
	for _, n := range []int{3, 1, 2} {
		require.NoError(t, history.ExcludePeriod(ctx, store, history.Mark{Key: history.Key{Suite: "orders"}, BusinessTime: day(n), Time: day(4)}))
	}
	require.NoError(t, history.ExcludePeriod(ctx, store, history.Mark{Key: history.Key{Suite: "orders", Series: "eu"}, BusinessTime: day(9)}))
	require.NoError(t, history.IncludePeriod(ctx, store, history.Mark{Key: key, BusinessTime: day(2).In(time.FixedZone("", 3600)), Time: day(4)}))
	require.NoError(t, store.Prune(ctx, day(20)))
	marks, err := history.Marks(ctx, store, key)
	require.NoError(t, err)
	assert.Equal(t, []history.Mark{{Key: key, BusinessTime: day(1), Time: day(4)}, {Key: key, BusinessTime: day(3), Time: day(4)}}, marks)
}

func TestAMarkThatCouldNeverApplyIsRefused(t *testing.T) {
	ctx, store := t.Context(), history.NewMemory()
	for _, m := range []history.Mark{
		{BusinessTime: day(1)}, {Key: history.Key{Suite: "orders"}}, {Key: history.Key{Suite: "orders", Period: "daily"}, BusinessTime: day(1)},
	} {
		assert.Error(t, history.ExcludePeriod(ctx, store, m))
	}
	require.NoError(t, history.ExcludePeriod(ctx, store, history.Mark{Key: history.Key{Suite: "orders", Period: "60m"}, BusinessTime: day(1)}))
	marks, err := history.Marks(ctx, store, history.Key{Suite: "orders", Period: "1h"})
	require.NoError(t, err)
	assert.Len(t, marks, 1)
}

func TestAGroupThatARerunLostLeavesTheSeries(t *testing.T) {
	store, key := history.NewMemory(), history.Key{Suite: "orders", Period: "1d"}
	for id, points := range [][]history.Point{{{Group: "north"}, {Group: "nroth"}}, {{Group: "north"}}, {{Group: "north", Sample: "10"}}} {
		require.NoError(t, store.Save(t.Context(), history.Run{ID: strconv.Itoa(id), Key: key, BusinessTime: day(1), Points: points}))
	}
	series, err := history.MetricSeries(t.Context(), store, history.PointQuery{Key: key})
	require.NoError(t, err)
	assert.Equal(t, "1north; 2north10", describe(series, func(r history.Reading) string { return r.RunID + r.Group + r.Sample }))
}

func TestAFilterThatCouldSelectNothingIsRefused(t *testing.T) {
	ctx, store := t.Context(), fourDays()
	for _, f := range []history.Filter{
		{Statuses: []string{"failed"}}, {Statuses: []string{"blocked", "faild"}}, {Period: "day"},
		{FromDay: "2026-01-02", ToDay: "2026-01-01"}, {From: day(2), To: day(1)}, {ToDay: "today"},
	} {
		_, err := history.ListRuns(ctx, store, f, history.Page{})
		assert.ErrorIs(t, err, history.ErrInvalidQuery, "%+v", f)
	}
	runs, err := history.ListRuns(ctx, store, history.Filter{}, history.Page{Size: 1})
	require.NoError(t, err)
	_, err = history.ListResults(ctx, store, history.Filter{}, history.Page{Cursor: runs.Next})
	assert.ErrorIs(t, err, history.ErrInvalidQuery)
	_, err = history.Totals(ctx, store, history.Filter{}, "suites")
	assert.ErrorContains(t, err, `did you mean "suite"`)
}
