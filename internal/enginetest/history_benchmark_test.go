package enginetest_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/history"
)

const (
	platformRules = 15
	platformDays  = 90
)

// platformRun returns a run in which one result in twenty fails. One suite in ten has a rule with its own owner and tag.
func platformRun(suite, day int) history.Run {
	random := rand.New(rand.NewPCG(uint64(suite), uint64(day)))
	at := time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC)
	name := "table_" + strconv.Itoa(suite)
	run := history.Run{
		ID: fmt.Sprint(name, " ", day), Key: history.Key{Suite: name, Period: "1d"}, BusinessTime: at, Zone: "UTC",
		Started: at.Add(25*time.Hour + time.Duration(suite)*time.Second), Trigger: "scheduled", Status: "passed",
		Table: "dw." + name, Owner: "team " + strconv.Itoa(suite%12), Tags: []string{"nightly", "layer " + strconv.Itoa(suite%3)},
	}
	for i := range platformRules {
		r := history.Result{
			Rule: fmt.Sprintf("not_null(column_%d)", i), Status: "passed", Strength: "strong", Message: "failed 0 of 48,113",
			Dimension:  []string{"completeness", "validity", "uniqueness", "timeliness"}[i%4],
			Definition: fmt.Sprintf(`{"kind":"not_null","columns":["column_%d"],"description":"%s"}`, i, name),
		}
		if i == 0 && suite%10 == 0 {
			r.Definition = `{"kind":"not_null","columns":["column_0"],"owner":"crm","tags":["pii"]}`
		}
		if random.IntN(20) == 0 {
			r.Status, run.Status = "failed", "blocked"
		}
		run.Results = append(run.Results, r)
	}
	return run
}

// fillPlatform saves the runs of each suite and day, a rerun for one in fifty, and an alert for every third failure.
func fillPlatform(b *testing.B, store history.Store, suites int) {
	for day := range platformDays {
		var alerts []history.Alert
		var saving errgroup.Group
		saving.SetLimit(3)
		for suite := range suites {
			run := platformRun(suite, day)
			for i, r := range run.Results {
				if r.Status == "failed" && i%3 == 0 {
					alerts = append(alerts, history.Alert{RunID: run.ID, Rule: r.Rule, MessageID: run.ID})
				}
			}
			saving.Go(func() error { return store.Save(b.Context(), run) })
			if rerun := run; (suite+day)%50 == 0 {
				rerun.ID, rerun.Started = run.ID+" again", run.Started.Add(time.Hour)
				saving.Go(func() error { return store.Save(b.Context(), rerun) })
			}
		}
		require.NoError(b, saving.Wait())
		require.NoError(b, history.RecordAlerts(b.Context(), store, alerts...))
	}
}

// platformTotal is a total, and hand-written SQL whose rows have its groups. That SQL does less: it counts only the
// rules and the runs that passed, and no alerts.
type platformTotal struct {
	name   string
	filter history.Filter
	by     []history.Grouping
	sql    string
}

func platformTotals() []platformTotal {
	const (
		latest = ` s.counted AND NOT EXISTS (SELECT 1 FROM assay_summaries l WHERE l.key_id = s.key_id
			AND l.business_time = s.business_time AND l.counted AND (l.started, l.run) > (s.started, s.run)) `
		ofRuns = ` sum(s.passed), sum(s.passed + s.warned + s.failed + s.no_data + s.errors),
			count(*) FILTER (WHERE s.effect = 1), count(*) FROM assay_summaries s `
		results  = " FROM assay_summaries s JOIN assay_results x ON x.run = s.run "
		counts   = " count(*) FILTER (WHERE x.status = 'passed') AS passed, count(*) AS rules "
		ofGroups = " sum(passed), sum(rules), count(*) FILTER (WHERE passed = rules), count(*) FROM "
		label    = " JOIN assay_labels g ON g.definition_digest = x.definition_digest AND g.kind = "
		lastDay  = "1774828800000000"
		in30Days = " s.business_time >= 1772409600000000 AND"
	)
	by := func(groupings ...history.Grouping) []history.Grouping { return groupings }
	var all history.Filter
	return []platformTotal{
		{"today", history.Filter{FromDay: "2026-03-30", ToDay: "2026-03-30"}, nil,
			"SELECT" + ofRuns + "WHERE s.business_time = " + lastDay + " AND" + latest},
		{"day", all, by(history.ByDay), "SELECT s.day_number," + ofRuns + "WHERE" + latest + "GROUP BY 1"},
		{"suite", all, by(history.BySuite), "SELECT s.suite," + ofRuns + "WHERE" + latest + "GROUP BY 1"},
		{"table", all, by(history.ByTable),
			"SELECT r.checked_table," + ofRuns + "JOIN assay_runs r ON r.seq = s.run WHERE" + latest + "GROUP BY 1"},
		{"owner", all, by(history.ByOwner), "SELECT s.owner," + ofRuns + "WHERE NOT s.has_owners AND" + latest + "GROUP BY 1" +
			" UNION ALL SELECT owner," + ofGroups + "(SELECT coalesce(g.label, s.owner) AS owner," + counts + results + "LEFT" + label +
			"1 WHERE s.has_owners AND" + latest + "GROUP BY s.run, 1) r GROUP BY 1"},
		{"tag", all, by(history.ByTag), "SELECT t.tag," + ofRuns + "JOIN assay_tags t ON t.run = s.run WHERE" + latest + "GROUP BY 1" +
			" UNION ALL SELECT label," + ofGroups + "(SELECT g.label," + counts + results + label +
			"3 WHERE s.has_tags AND" + latest + "GROUP BY s.run, 1) r GROUP BY 1"},
		{"dimension", all, by(history.ByDimension),
			"SELECT dimension," + ofGroups + "(SELECT x.dimension," + counts + results + "WHERE" + latest + "GROUP BY s.run, 1) r GROUP BY 1"},
		{"column", all, by(history.ByColumn),
			"SELECT label," + ofGroups + "(SELECT g.label," + counts + results + label + "2 WHERE" + latest + "GROUP BY s.run, 1) r GROUP BY 1"},
		{"rule in 30 days", history.Filter{FromDay: "2026-03-02"}, by(history.BySuite, history.ByRule),
			"SELECT s.suite, x.rule_id," + counts + results + "WHERE" + in30Days + latest + "GROUP BY 1, 2"},
		{"latest state", history.Filter{LatestPerKey: true}, by(history.BySuite),
			"SELECT s.suite," + ofRuns + "JOIN (SELECT key_id, max(business_time) AS business_time FROM assay_summaries " +
				"WHERE counted GROUP BY 1) m USING (key_id, business_time) WHERE" + latest + "GROUP BY 1"},
	}
}

// inTurns returns the median time of each function, which it calls in turns.
func inTurns(b *testing.B, functions ...func()) (milliseconds []float64) {
	times := make([][]time.Duration, len(functions))
	for b.Loop() {
		for i, f := range functions {
			started := time.Now()
			f()
			times[i] = append(times[i], time.Since(started))
		}
	}
	for _, each := range times {
		slices.Sort(each)
		milliseconds = append(milliseconds, each[len(each)/2].Seconds()*1000)
	}
	return milliseconds
}

func readEveryRow(b *testing.B, db *sql.DB, query string) {
	rows, err := db.QueryContext(b.Context(), query)
	require.NoError(b, err)
	defer rows.Close()
	n := 0
	for rows.Next() {
		n++
	}
	require.NoError(b, rows.Err())
	require.Positive(b, n)
}

// BenchmarkHistoryForAPlatform compares totals with hand-written SQL, and a late page with the first.
func BenchmarkHistoryForAPlatform(b *testing.B) {
	for _, suites := range []int{100, 1000} {
		b.Run(fmt.Sprint(suites, " suites"), func(b *testing.B) {
			store, database := historyEngines()[1].migrated(b)
			fillPlatform(b, store, suites)
			_, err := database.DB.ExecContext(b.Context(), "VACUUM ANALYZE")
			require.NoError(b, err)
			for _, total := range platformTotals() {
				b.Run(total.name, func(b *testing.B) { benchmarkTotal(b, store, database.DB, total) })
			}
			b.Run("pages", func(b *testing.B) { benchmarkPages(b, store) })
		})
	}
}

func benchmarkTotal(b *testing.B, store history.Store, db *sql.DB, total platformTotal) {
	count := func() {
		totals, err := history.Totals(b.Context(), store, total.filter, total.by...)
		require.NoError(b, err)
		require.NotEmpty(b, totals)
	}
	ms := inTurns(b, count, func() { readEveryRow(b, db, total.sql) })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	count()
	runtime.ReadMemStats(&after)
	b.ReportMetric(ms[0], "ms")
	b.ReportMetric(ms[0]/ms[1], "x-hand-written")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "MB")
}

func benchmarkPages(b *testing.B, store history.Store) {
	read := func(p history.Page) string {
		list, err := history.ListResults(b.Context(), store, history.Filter{}, p)
		require.NoError(b, err)
		return list.Next
	}
	second, late := history.Page{Cursor: read(history.Page{})}, history.Page{}
	for range 10 {
		late.Cursor = read(history.Page{Cursor: late.Cursor, Size: 10_000})
	}
	ms := inTurns(b, func() { read(history.Page{}) }, func() { read(second) }, func() { read(late) })
	b.ReportMetric(ms[0], "ms-first")
	b.ReportMetric(ms[1], "ms-second")
	b.ReportMetric(ms[2], "ms-at-100000")
}
