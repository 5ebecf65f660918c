package render_test

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// warehouse returns the history of January 2026 up to the 20th, and the reports of that day's batch.
func warehouse(t *testing.T) (history.Store, []*dq.Report) {
	type row struct {
		ID    int
		Email *string
	}
	store := history.NewMemory()
	run := func(name, period string, day int, rows ...row) *dq.Report {
		suite := dq.Suite{Name: name, Owner: "sales", Period: period, Timezone: "Asia/Shanghai", Disabled: name == "paused", Rules: []rules.Rule{
			rules.Unique("ID"), rules.NotNull("Email").Weak().Owner("crm").Runbook("https://wiki.example.com/emails"),
		}}
		on := dq.On(time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		report, err := dq.NewRunner(dq.Slice(rows), dq.WithHistory(store)).Run(t.Context(), suite, on)
		require.NotNil(t, report, err)
		return report
	}
	good, noEmail := row{1, new("a")}, row{2, nil}
	run("retired", "1d", 1, good)
	run("stopped", "1d", 19, good)
	run("monthly", "1mo", -5, good, good)
	run("orders", "1d", 18, good, good)
	run("orders", "1d", 19, good, good)
	run("orders", "1d", 19, good)
	return store, []*dq.Report{run("orders", "1d", 20, good), run("users", "1d", 20, good, noEmail), run("paused", "1d", 20)}
}

func overview(t *testing.T, options render.HTMLOptions, filter history.Filter) string {
	var out bytes.Buffer
	require.NoError(t, render.Overview(t.Context(), &out, options, filter))
	return out.String()
}

// checkOverview shares the browser of another test, because starting one is slow.
func checkOverview(t *testing.T, b *browser, step func(string, func(*testing.T))) {
	store, batch := warehouse(t)
	cells := func(table int) any {
		return b.eval(fmt.Sprintf(`[...document.querySelectorAll(".grid tbody tr")[%d].querySelectorAll(".day")].map(e => e.classList[1] ?? "-").join(" ")`, table))
	}
	step("the overview from history alone", func(t *testing.T) {
		address := b.open(overview(t, render.HTMLOptions{History: store, Days: 4}, history.Filter{}))
		assert.Equal(t, []string{"66.6% pass rate4 of 6 rules passed", "1 of 4 suites passed1 blocked, 1 warned, 1 passed, 1 disabled, 1 not checked"}, b.texts(".figures p"))
		assert.Equal(t, []string{"stopped (last: 2026-01-19, passed)"}, b.texts(".headline li"))
		assert.Equal(t, []string{"blocked", "not checked", "warned", "passed"}, b.texts(".worst .badge"))
		assert.Equal(t, []string{"monthly", "stopped", "users", "orders", "paused"}, b.texts(".grid tbody th"))
		assert.Equal(t, "- blocked passed passed", cells(3), "the rerun of the 19th counts")
		assert.Equal(t, []string{"2026-01-18: 50%", "2026-01-19: 100%", "2026-01-20: 75%"}, b.texts(".board .dot title"))
		assert.Equal(t, []string{"crm66.6%2 of 3", "sales66.6%2 of 3", "completeness66.6%2 of 3", "uniqueness66.6%2 of 3"}, b.texts(".shares tbody tr"))

		b.search("users")
		b.eval(`document.querySelector("a.day.blocked").click()`)
		assert.Equal(t, []string{"orders 2026-01-18"}, b.texts(".run[open]:target h2"))
		assert.Empty(t, b.problems)
		assert.Equal(t, []string{address}, b.requests)

		b.screen(360, "light")
		defer b.screen(1280, "light")
		b.open(overview(t, render.HTMLOptions{History: store, Days: 92}, history.Filter{}))
		assert.Equal(t, 360.0, b.eval("document.documentElement.scrollWidth"))
	})
	step("the overview of a batch", func(t *testing.T) {
		var out bytes.Buffer
		options := render.HTMLOptions{History: store, Days: 4, RunURL: "/runs/{id}"}
		require.NoError(t, render.HTML(t.Context(), &out, options, batch...))
		b.open(out.String())
		assert.Equal(t, []string{"75%", "1 of 2"}, b.texts(".figures b"))
		assert.Equal(t, "- blocked passed passed", cells(1))
		assert.Equal(t, 2.0, b.eval(`document.querySelectorAll("a.day[href^='/runs/']").length`))
		assert.Equal(t, "https://wiki.example.com/emails", b.eval(`document.querySelector(".rule[open] a").href`))
	})
	step("the text of an overview stays text", func(t *testing.T) {
		b.open(html(t, nil, awkward(), awkward()))
		assert.Equal(t, 1.0, b.eval(`document.querySelectorAll("img, script, a:not([href^='#'])").length`))
		assert.Equal(t, false, b.eval(`/[\0-\x09\x0b-\x1f\u202e]/.test(document.querySelector(".board").textContent)`))
		assert.Equal(t, []string{"0%", "0 of 2"}, b.texts(".figures b"))
	})
}

func TestTheOverviewOfAnEarlierDayAndOfNothing(t *testing.T) {
	store, _ := warehouse(t)
	options := render.HTMLOptions{History: store}
	page := overview(t, options, history.Filter{Suites: []string{"orders"}, ToDay: "2026-01-18"})
	assert.True(t, strings.Contains(page, "<b>50%</b> pass rate"))
	var out bytes.Buffer
	assert.ErrorIs(t, render.Overview(t.Context(), &out, options, history.Filter{Tag: "none"}), history.ErrNoRun)
	assert.ErrorIs(t, render.Overview(t.Context(), &out, options, history.Filter{ToDay: "yesterday"}), history.ErrInvalidQuery)
	for want, bad := range map[string]render.HTMLOptions{
		"needs a history": {}, "up to 92 days": {History: store, Days: 93}, "contain {id}": {History: store, RunURL: "/runs/"},
	} {
		assert.ErrorContains(t, render.Overview(t.Context(), &out, bad, history.Filter{}), want)
	}
	assert.Empty(t, out.String())
}

func TestTheOverviewBlamesNoRuleOfASuiteThatWasNotMeasured(t *testing.T) {
	store, unique := history.NewMemory(), []rules.Rule{rules.Unique("ID")}
	suites := []dq.Suite{{Name: "ods", Rules: unique, Wait: &dq.Wait{Deadline: time.Second}}, {Name: "dwd", Rules: unique, DependsOn: []string{"ods"}}}
	_, err := dq.NewRunner(dq.Slice([]struct{ ID int }{}), dq.WithHistory(store)).RunAll(t.Context(), suites, dq.Attempt{Due: time.Unix(1, 0)})
	require.ErrorIs(t, err, dq.ErrBlocked)
	page := overview(t, render.HTMLOptions{History: store}, history.Filter{})
	for _, want := range []string{"<code>late data</code>", "<code>held up by ods</code>"} {
		assert.True(t, strings.Contains(page, want), want)
	}
}

func TestASuiteIsBehindByItsPeriodsAndNotByItsDate(t *testing.T) {
	store := history.NewMemory()
	run := func(name, period, zone string, hour int, ids ...int) {
		var rows []struct{ ID int }
		for _, id := range ids {
			rows = append(rows, struct{ ID int }{id})
		}
		suite := dq.Suite{Name: name, Period: period, Timezone: zone, Tags: []string{period}, Rules: []rules.Rule{rules.Unique("ID")}}
		report, _ := dq.NewRunner(dq.Slice(rows), dq.WithHistory(store)).Run(t.Context(), suite, dq.Before(time.Date(2026, 1, 14, hour, 0, 0, 0, time.UTC)))
		require.NotNil(t, report)
	}
	run("shanghai", "1d", "Asia/Shanghai", 18, 1)
	run("los angeles", "1d", "America/Los_Angeles", 18, 1, 1)
	run("live", "1h", "UTC", 18, 1)
	run("dead", "1h", "UTC", 2, 1)
	for tag, want := range map[string]string{"1d": "1 blocked, 1 passed<", "1h": "1 passed, 1 not checked<"} {
		assert.True(t, strings.Contains(overview(t, render.HTMLOptions{History: store}, history.Filter{Tag: tag}), want), want)
	}
}

// shop returns a runner on a table of orders, which has ten rows on each of the first 28 days of January 2026.
func shop(t *testing.T) (*dq.Runner, render.HTMLOptions) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.Exec(`CREATE TABLE orders (id INTEGER, email TEXT, at TIMESTAMP);
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 279)
		INSERT INTO orders SELECT i, NULL, datetime('2026-01-01 23:00', '+' || (i / 10) || ' days') FROM n;
		INSERT INTO orders VALUES (280, NULL, '2026-01-29 01:00:00')`)
	require.NoError(t, err)
	store := history.NewMemory()
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store), dq.WithConcurrency(1)), render.HTMLOptions{History: store}
}

func TestASuiteOfTheSameNameCannotHideABlockedRunButARetryReplacesOne(t *testing.T) {
	runner, options := shop(t)
	on := func(list ...rules.Rule) dq.Suite { return dq.Suite{Table: "orders", Timezone: "UTC", Rules: list} }
	for _, day := range []string{"2026-01-01", "2026-01-02"} {
		for _, suite := range []dq.Suite{on(rules.NotNull("email")), on(rules.NotNull("typo")), on(rules.NotNull("id"))} {
			_, _ = runner.RunAll(t.Context(), []dq.Suite{suite}, dq.On(day), dq.Attempt{ID: day}) // The page shows the errors.
		}
	}
	page := overview(t, options, history.Filter{})
	assert.Contains(t, page, "<b>1 of 3</b> suites passed")
	assert.Equal(t, 2, strings.Count(page, `<a class="day blocked"`))

	late := on(rules.NotNull("id"))
	late.Where = "abs(${least}) > 0"
	attempt := func(least int64) error {
		_, err := runner.RunAll(t.Context(), []dq.Suite{late}, dq.On("2026-01-03"), dq.Attempt{ID: "retried"}, dq.WithParams(map[string]any{"least": least}))
		return err
	}
	require.ErrorIs(t, attempt(math.MinInt64), dq.ErrBlocked, "it overflows")
	require.NoError(t, attempt(1))
	assert.Contains(t, overview(t, options, history.Filter{}), "<b>1 of 1</b> suites passed")
}

func TestTheOverviewDoesNotCreditMonitorsWithWhatTheyDidNotFindFine(t *testing.T) {
	runner, options := shop(t)
	suite := dq.Suite{Table: "orders", TimeColumn: "at", Timezone: "UTC", Monitor: &dq.Monitor{Except: []string{"email"}}}
	run := func(day string) (*dq.Report, string) {
		report, err := runner.Run(t.Context(), suite, dq.On(day))
		require.NoError(t, err)
		return report, overview(t, options, history.Filter{})
	}
	timeliness := regexp.MustCompile(`>timeliness<td>.*<td>(\d of \d)`)

	empty, page := run("2025-12-01")
	assert.NotContains(t, empty.Scores, rules.Completeness)
	assert.NotRegexp(t, timeliness, page)

	suite.Name = "learned"
	_, page = run("2026-01-01")
	assert.Regexp(t, `6 of 6 rules passed, [1-6] of them with nothing to compare with`, page)
	for _, err := range runner.Backfill(t.Context(), suite, dq.On("2026-01-02"), dq.On("2026-01-28")) {
		require.NoError(t, err)
	}
	lost, page := run("2026-01-29")
	fresh, _ := lost.Result("monitor.freshness")
	require.Equal(t, reason.Explained, fresh.Reason, lost)
	assert.Equal(t, "0 of 1", timeliness.FindStringSubmatch(page)[1])
	assert.NotContains(t, page, "of them with nothing")
}
