//go:build limits && linux

package limittest

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

type row struct {
	N, Next int
	Text    string
	At      time.Time
}

var noon = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

// source makes a table t whose rows have the numbers from 0 to n-1, each also as 36 digits of text.
type source func(t *testing.T, n int) dq.Source

func inGo(_ *testing.T, n int) dq.Source {
	return dq.Seq(func(yield func(row) bool) {
		for i := 0; i < n && yield(row{i, i + 1, fmt.Sprintf("%036d", i), noon}); {
			i++
		}
	})
}

func inSQLite(t *testing.T, n int) dq.Source {
	return sqliteWith(t, `CREATE TABLE t (n INTEGER, text TEXT);
		WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r LIMIT ?)
		INSERT INTO t SELECT n, printf('%036d', n) FROM r`, n)
}

func sqliteWith(t *testing.T, statements string, args ...any) dq.Source {
	return dq.SQL(opened(t, statements, args...), sqlite.Dialect())
}

func opened(t *testing.T, statements string, args ...any) *sql.DB {
	db, err := sqlite.Open(t.TempDir() + "/data.db")
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), statements, args...)
	require.NoError(t, err)
	return db
}

// run returns the report of a run with a history, or the error that kept a rule from being measured.
func run(t *testing.T, from dq.Source, suite dq.Suite) (*dq.Report, error) {
	suite.Table = "t"
	report, err := dq.NewRunner(from, dq.WithHistory(history.NewMemory()), dq.At(noon)).Run(t.Context(), suite)
	if report == nil {
		return nil, err
	}
	for _, result := range report.Results {
		if result.Status == dq.StatusError {
			require.Error(t, err)
			return nil, result.Err
		}
	}
	return report, nil
}

// measures checks one metric of a rule, unless the rule is refused.
func measures(t *testing.T, from dq.Source, rule rules.Rule, metric string, want int) error {
	report, err := run(t, from, dq.Suite{Rules: []rules.Rule{rule}})
	if err == nil {
		assert.Equal(t, strconv.Itoa(want), report.Results[0].Metrics[metric].String())
	}
	return err
}

func rendered(t *testing.T, report *dq.Report) error {
	return cmp.Or(render.HTML(t.Context(), io.Discard, render.HTMLOptions{}, report),
		render.Markdown(io.Discard, report), render.JUnit(io.Discard, report))
}

func TestGoValues(t *testing.T) { tryAll(t, append(ofEverySource(inGo), ofGoValues...)) }

func TestSQLite(t *testing.T) {
	tryAll(t, append(ofEverySource(inSQLite), pathLimits(8, func(t *testing.T, object string) dq.Source {
		return sqliteWith(t, "CREATE TABLE t AS SELECT CAST(? ->> 'a' AS TEXT) AS a", object)
	})...))
}

func ofEverySource(table source) []limit {
	pattern := func(start, item, end string, failed int) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			return measures(t, table(t, 3), rules.Matches("text", filled(n, start, item, end)), "failed", failed)
		}
	}
	condition := func(start, item, end string) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			return measures(t, table(t, 3), rules.Satisfies(filled(n, start, item, end)), "failed", 2)
		}
	}
	return []limit{
		{name: "rules", at: 10_000, past: 10_001, far: 200_000, says: "limit on rules", try: func(t *testing.T, n int) error {
			var suite dq.Suite
			for i := range n {
				suite.Rules = append(suite.Rules, rules.AtLeast("n", i).Where(fmt.Sprint("n <= ", i)))
			}
			report, err := run(t, table(t, 3), suite)
			if err != nil {
				return err
			}
			for i, result := range report.Results {
				require.Equal(t, expect.ValueOf(min(i, 3)), result.Metrics["failed"])
			}
			return rendered(t, report)
		}},
		{name: "list", at: 100_000, past: 100_001, far: 1e6, says: "limit of 100000 values", try: func(t *testing.T, n int) error {
			values := strings.Fields(numbered(n, "%036d", " "))
			return measures(t, table(t, 100_003), rules.In("text", values...), "failed", 3)
		}},
		{name: "groups", at: 100_000, past: 100_001, far: 1_000_000, says: "limit of 100000 groups", try: func(t *testing.T, n int) error {
			report, err := run(t, table(t, n), dq.Suite{Rules: []rules.Rule{rules.Negative("n").GroupBy("n", "text")}})
			if err != nil {
				return err
			}
			assert.Equal(t, expect.ValueOf(n), report.Results[0].Details["worst_groups"])
			return rendered(t, report)
		}},
		{name: "pattern of choices", at: 64 * kib, past: 64*kib + 1, far: 64 * mib, says: "limit of 65536 bytes",
			try: pattern("0+1|", `\pL\d|`, "x", 2)},
		{name: "pattern of repeats", at: 64 * kib, try: pattern("0+1|", `\pL{400}`, "x", 2)},
		{name: "pattern with lookahead", at: 64 * kib, try: pattern("(?=0)0+1|", `\bx\B`, "x", 2)},
		{name: "SQL with a list", at: mib, past: mib + 1, far: 64 * mib, says: "limit of 1048576 bytes",
			try: condition("n in (", "7777,", "1)")},
	}
}

func held(rule rules.Rule, metric string, want func(n int) int) func(*testing.T, int) error {
	return func(t *testing.T, n int) error { return measures(t, inGo(t, n), rule, metric, want(n)) }
}

func none(int) int { return 0 }

func satisfies(text func(n int) string) func(*testing.T, int) error {
	return func(t *testing.T, n int) error { return measures(t, inGo(t, 3), rules.Satisfies(text(n)), "failed", 2) }
}

const tooMany = "limit of 5000000 keys or values"

var ofGoValues = []limit{
	{name: "held keys", at: 5e6, past: 5e6 + 1, far: 1e7, says: tooMany,
		try: held(rules.DistinctCount("text"), "value", func(n int) int { return n })},
	{name: "held values", at: 5e6, past: 5e6 + 1, says: tooMany,
		try: held(rules.Percentile("n", expect.Percent(100)), "value", func(n int) int { return n - 1 })},
	{name: "held sequence", at: 5e6, past: 5e6 + 1, says: tooMany, cap: 2 * gib, try: held(rules.NoGaps("n"), "gaps", none)},
	{name: "held ranges", at: 5e6, past: 5e6 + 1, says: tooMany, cap: 3 * gib, try: held(rules.NoOverlaps("n", "next"), "failed", none)},
	{name: "SQL with a sum", at: mib, try: satisfies(func(n int) string { return filled(n, "n", " + 0", "= 1") })},
	{name: "SQL with choices", at: mib, try: satisfies(func(n int) string { return filled(n, "", "n=7 or ", "n=1") })},
	{name: "SQL nesting", at: 200, past: 201, far: 500_000, says: "limit of 200 levels",
		try: satisfies(func(n int) string { return nested(n, "(", "n = 1", ")") })},
	{name: "SQL operations", at: 16, past: 18, far: 90, says: "limit of 1000000 operations",
		try: satisfies(func(n int) string { return nested(n, "(", "n = 1", ") between true and true") })},
	{name: "time for a match", at: 10, far: 100, says: "time limit of 1s", try: func(t *testing.T, n int) error {
		return measures(t, dq.Slice([]row{{Text: strings.Repeat("a", n)}}), rules.Matches("text", "(?=a)(a|aa)+(a)b"), "failed", 1)
	}},
}

// passes returns a try that runs a suite on three rows, and expects it to pass.
func passes(suite func(n int) dq.Suite) func(*testing.T, int) error {
	return func(t *testing.T, n int) error {
		report, err := run(t, inGo(t, 3), suite(n))
		if err == nil {
			assert.Equal(t, dq.StatusPassed, report.Status)
		}
		return err
	}
}

func withRule(rule func(n int) rules.Rule) func(*testing.T, int) error {
	return passes(func(n int) dq.Suite {
		return dq.Suite{TimeColumn: "at", Period: "1m", Rules: []rules.Rule{rule(n)}}
	})
}

func expects(text func(n int) string) func(*testing.T, int) error {
	return func(t *testing.T, n int) error {
		c, err := expect.Parse(text(n))
		if err != nil {
			return err
		}
		return withRule(func(int) rules.Rule { return rules.RowCount().Expect(c) })(t, n)
	}
}

func TestSuites(t *testing.T) {
	tryAll(t, []limit{
		{name: "expectation", at: mib, past: mib + 1, far: 64 * mib, says: "limit of 1048576 bytes",
			try: expects(func(n int) string { return filled(n, "", "<1 or ", "=3") })},
		{name: "expectation of different tests", at: 90_000,
			try: expects(func(n int) string { return numbered(n, "=%d", " or ") })},
		{name: "expectation nesting", at: 100, past: 101, far: 50_000, says: "limit of 100 levels",
			try: expects(func(n int) string { return nested(n/2, "=3 and (=4 or (", nested(n%2, "=3 and ", "=3", ""), "))") })},
		{name: "baseline", at: 3660, past: 3661, far: 1e9, says: "3660 days",
			try: withRule(func(n int) rules.Rule {
				return rules.RowCount().Expect(expect.Delta(expect.MedianOfDays(n), expect.Equal(0)))
			})},
		{name: "templates", at: 100, past: 101, far: 100_000, says: "limit of 100 levels", try: withRule(func(n int) rules.Rule {
			spec := rules.AtLeast("n", 0).Spec()
			for range n {
				spec = rules.Spec{Template: &rules.Template{Name: "a", Rule: spec}}
			}
			return spec
		})},
		{name: "runbook", at: 2000, past: 2001, far: 64 * mib, says: "limit of 2000 bytes",
			try: withRule(func(n int) rules.Rule { return rules.AtLeast("n", 0).Runbook(filled(n, "https://a.example/", "a", "")) })},
		{name: "metadata", at: 4000, past: 4001, far: 64 * mib, says: "limit of 4000 bytes", try: withRule(func(n int) rules.Rule {
			spec := rules.AtLeast("n", 0).Spec()
			spec.Metadata = map[string]string{"k": strings.Repeat("a", n-1)}
			return spec
		})},
		{name: "layout", at: 100, past: 101, far: 64 * mib, says: "limit of 100 bytes", try: func(t *testing.T, n int) error {
			rows := []row{{Text: filled(n, "20260302", "-", "")}, {Text: "20260302"}}
			return measures(t, dq.Slice(rows), rules.DateFormat("text", filled(n, "yyyyMMdd", "-", "")), "failed", 1)
		}},
		{name: "recheck", at: 366, past: 367, far: 1e9, says: "from 0 to 366", try: passes(func(n int) dq.Suite {
			return dq.Suite{TimeColumn: "at", Recheck: n, Rules: []rules.Rule{rules.AtLeast("n", 0)}}
		})},
		{name: "chain of diverted rows", at: 100, past: 101, far: 10_000, says: "more than 100 times", try: divertChain},
		{name: "preview", at: 10_000, past: 10_001, far: 1e9, says: "from 0 to 10000", try: func(t *testing.T, n int) error {
			runs, err := schedule.Timetable{Cron: []string{"@monthly"}}.Next(noon, n)
			if err == nil {
				assert.Len(t, runs, n)
			}
			return err
		}},
		{name: "scheduled backfill", at: 1000, past: 1001, far: 1e7, says: "more than 1000", try: scheduleBackfill},
		{name: "timeline", at: 1023, try: troubleSince},
		{name: "timeline that is cut", at: 5000, try: troubleSince},
		{name: "page", at: 10_000, past: 10_001, far: 1e9, says: "10000", try: func(t *testing.T, n int) error {
			store := history.NewMemory()
			for i := range 10_001 {
				saved := history.Run{ID: strconv.Itoa(i), Key: history.Key{Suite: "t"}, BusinessTime: noon.AddDate(0, 0, i), Status: "passed"}
				require.NoError(t, store.Save(t.Context(), saved))
			}
			page, err := history.ListRuns(t.Context(), store, history.Filter{}, history.Page{Size: n})
			if err == nil {
				assert.Len(t, page.Items, n)
			}
			return err
		}},
	})
}

// scheduleBackfill asks a scheduler for n runs.
func scheduleBackfill(t *testing.T, n int) error {
	scheduler, err := schedule.New(schedule.Config{OnOutcome: func(schedule.Outcome) {}})
	require.NoError(t, err)
	require.NoError(t, scheduler.Add(t.Context(), schedule.Job{
		Name: "a", When: schedule.Timetable{Cron: []string{"* * * * *"}},
		Work: func(context.Context, schedule.Run) error { return nil },
	}))
	last := noon.AddDate(-10, 0, 0)
	outcomes, err := scheduler.Backfill("a", last.Add(-time.Duration(n-1)*time.Minute), last)
	if err == nil {
		assert.Equal(t, n, cap(outcomes))
	}
	return err
}

// troubleSince diagnoses a rule that has failed on each of the n days before too.
func troubleSince(t *testing.T, n int) error {
	runner := dq.NewRunner(dq.Slice([]row{{N: -1}}), dq.WithHistory(history.NewMemory()))
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{rules.Positive("n").Weak()}}
	for back := n; back > 0; back-- {
		_, err := runner.Run(t.Context(), suite, dq.At(noon.AddDate(0, 0, -back)))
		require.NoError(t, err)
	}
	report, err := runner.Run(t.Context(), suite, dq.At(noon), dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	if err == nil {
		days := report.BusinessTime.Sub(report.Results[0].Diagnosis.Since).Hours() / 24
		assert.InDelta(t, min(n, 1023), days, 0, "the run itself is one of the 1,024")
	}
	return err
}

// divertChain loads a good row, a bad one, and n rows that each refer to the one before.
func divertChain(t *testing.T, n int) error {
	db := opened(t, "CREATE TABLE t (id INTEGER PRIMARY KEY, parent INTEGER)")
	bad, err := quarantine.NewTable(t.Context(), db, sqlite.Dialect(), "bad", quarantine.Options{})
	require.NoError(t, err)
	gate := txgate.Gate{Runner: dq.NewRunner(dq.SQL(db, sqlite.Dialect())), DivertTo: bad, MaxDiverted: expect.Percent(100)}
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{
		rules.References("parent").To("t", "id").Divert(), rules.NotIn("id", 0).Divert(),
	}}
	report, err := gate.Run(t.Context(), suite, func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+tx.Staging("t")+" VALUES (-1, NULL), (0, NULL), "+
			numbered(n, "(%[1]d + 1, %[1]d)", ","))
		return err
	})
	if err == nil {
		diverted, _ := report.Result(txgate.DivertedID)
		assert.Equal(t, expect.ValueOf(n+1), diverted.Metrics["failed"])
	}
	return err
}

// pathLimits takes how many lists in a path the engine accepts, and a function that makes a source from a row in JSON.
func pathLimits(lists int, holding func(t *testing.T, object string) dq.Source) []limit {
	path := func(step, opening, closing string) func(*testing.T, int) error {
		return func(t *testing.T, n int) error {
			from := holding(t, `{"a":`+nested(min(n, 33), opening, "-1", closing)+"}")
			return measures(t, from, rules.Positive("a"+strings.Repeat(step, n)), "failed", 1)
		}
	}
	return []limit{
		{name: "path of keys", at: 32, past: 33, far: mib, says: "up to 32 steps", try: path(".a", `{"a":`, "}")},
		{name: "path of lists", at: lists, past: 33, says: "up to 32 steps", try: path("[*]", "[", "]")},
	}
}
