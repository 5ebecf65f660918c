package render_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/history"
)

func TestPageInABrowser(t *testing.T) {
	reports, store := orders(t)
	one := html(t, store, reports[39])
	b := newBrowser(t)
	step := func(name string, test func(t *testing.T)) {
		t.Run(name, func(t *testing.T) { b.t = t; test(t) })
	}

	step("worst first, with nothing fetched", func(t *testing.T) {
		address := b.open(one)
		assert.Equal(t, []string{"failed", "failed", "error", "failed", "no data", "warned", "passed", "passed", "passed", "passed", "disabled"},
			b.texts(".rule > summary .badge"))
		assert.Equal(t, []string{"33.3", "0", "95.1", "100"}, b.texts(".dimensions b"))
		assert.Equal(t, []string{"shop=south", "shop=north", "shop=east"}, b.texts(".groups code"))
		assert.Equal(t, []string{"2026-02-09", "20", "east", `"no address "`, "14", "NULL"}, b.texts(".rows tr:first-child td"))
		assert.Equal(t, 6.0, b.eval(`new Set([...document.querySelectorAll(".rule .badge")].map(e => getComputedStyle(e).getPropertyValue("--tone"))).size`))
		assert.Empty(t, b.problems)
		assert.Equal(t, []string{address}, b.requests)
		assert.Equal(t, "refused", b.eval(`fetch(location.href).then(() => "fetched", () => "refused")`))
	})

	step("filter", func(t *testing.T) {
		b.open(one)
		b.search("EMAIL not_null")
		assert.Equal(t, []string{"not_null(emial)", "not_null(email)"}, b.texts(".id"))
		b.search("shop=south")
		assert.Equal(t, []string{"sum(amount) by shop"}, b.texts(".id"))
		b.search("sum")
		b.eval(`{ const s = document.getElementById("status"); s.value = "no-data"; s.dispatchEvent(new Event("input", {bubbles: true})) }`)
		assert.Equal(t, []string{"sum(refund)"}, b.texts(".id"))
		assert.Equal(t, []string{"1 of 11 results"}, b.texts("#shown"))
	})

	step("SQL", func(t *testing.T) {
		b.open(one)
		b.eval(`new Promise(done => { const d = document.querySelector(".sql"); d.ontoggle = () => done(); d.firstChild.click() })`)
		shown := b.texts(".rule pre")
		require.Len(t, shown, 1)
		assert.Contains(t, shown[0], "count(*)")
	})

	step("charts", func(t *testing.T) {
		b.open(one)
		dots := b.texts(".run > .rule:first-of-type .dot title")
		require.Len(t, dots, 40)
		assert.Equal(t, []string{"2026-01-01: 100", "2026-02-09: 41, failed"}, []string{dots[0], dots[39]})
		assert.Equal(t, []string{"now 41", "7d baseline 104", "excluded period (not used in baselines)"}, b.texts(".run > .rule:first-of-type .legend li"))
		assert.Equal(t,
			[]string{"value of all groups", "value of shop=south", "value of shop=north", "value of shop=east"},
			b.texts(".run > .rule:nth-of-type(2) figcaption"))
		assert.Equal(t, true, b.eval(`{
			const chart = document.querySelector("path.band").parentNode, box = s => chart.querySelector(s).getBoundingClientRect();
			box(".marked").top > box(".band").bottom && box(".band").height > 10 }`), "the failed value lies under its band")
	})

	report, past := monitored(t)
	drifted := html(t, past, report)
	step("drift", func(t *testing.T) {
		b.open(drifted)
		assert.Equal(t, []string{"paid", "<b>lost</b>", "new", "shipped"}, b.texts(".rule[open] .drift code"))
		ratio := b.eval(`{
			const width = s => document.querySelector(s).getBBox().width;
			width("rect.now") / width("rect.before") }`)
		assert.InDelta(t, 40/60.1, ratio, 0.01, "the bars of paid")
		assert.Empty(t, b.problems)
	})

	step("phone and dark mode", func(t *testing.T) {
		for _, page := range []string{one, drifted, html(t, nil, awkward())} {
			b.open(page)
			b.screen(360, "dark")
			b.eval(`document.querySelectorAll("details").forEach(d => d.open = true)`)
			assert.Equal(t, 360.0, b.eval("document.documentElement.scrollWidth"))
		}
		assert.Equal(t, "rgb(16, 19, 23)", b.eval("getComputedStyle(document.body).backgroundColor"))
		b.screen(1280, "light")
		assert.Equal(t, "rgb(245, 246, 248)", b.eval("getComputedStyle(document.body).backgroundColor"))
	})

	step("many runs", func(t *testing.T) {
		b.open(html(t, store, reports[37:]...))
		assert.Equal(t, []string{"orders 2026-02-09", "orders 2026-02-08", "orders 2026-02-07"}, b.texts(".run h2"))
		assert.Equal(t, 19.0, b.eval(`document.querySelector("path.band").getAttribute("d").match(/M/g).length`), "each run since the first forecast lends its band")
		b.search("2026-02-07 unique")
		assert.Equal(t, []string{"orders 2026-02-07"}, b.texts(".run[open] h2"))
	})

	checkOverview(t, b, step)

	step("text stays text", func(t *testing.T) {
		address := b.open(html(t, nil, awkward()))
		assert.Equal(t, []string{shownText}, b.texts(".id"))
		assert.Equal(t, shownText+" 0001-01-01", b.eval("document.title"))
		assert.Equal(t, 1.0, b.eval(`document.querySelectorAll("img, script").length`))
		assert.Equal(t, false, b.eval(`/[\0-\x09\x0b-\x1f\u202e]/.test(document.querySelector("main").textContent)`))
		assert.Empty(t, b.problems)
		assert.Equal(t, []string{address}, b.requests)
	})

	step("a rule is found among many", func(t *testing.T) {
		b.open(html(t, nil, large(450, 10)))
		assert.Len(t, b.texts(".run > .rule"), 1)
		assert.Equal(t, []string{"200 more rules: 200 passed", "200 more rules: 200 passed", "49 more rules: 49 passed"}, b.texts(".more > summary"))
		assert.Empty(t, b.texts(".more[open]"))
		b.search("c432")
		assert.Equal(t, []string{"not_null(c432)"}, b.texts(".more[open] .id"))
	})
}

func TestPageOfALargeRun(t *testing.T) {
	page := html(t, history.NewMemory(), large(400, 100_000))
	assert.Equal(t, 400, strings.Count(page, `class="rule"`))
	assert.Equal(t, 1, strings.Count(page, "/* shared */"))
	for _, text := range []string{"and 99500 more groups: 9500 failed, 90000 passed", "Only the worst 300 results have charts", "over 1000 groups has no chart"} {
		assert.True(t, strings.Contains(page, text), text)
	}
	assert.Less(t, len(page), 1<<19)
}

func TestChartKeepsToItsOwnLineOfHistory(t *testing.T) {
	reports, store := orders(t)
	earlier := html(t, store, reports[9])
	assert.True(t, strings.Contains(earlier, "<title>2026-01-09: "))
	assert.False(t, strings.Contains(earlier, "<title>2026-01-11: "), "a later period is drawn")

	tenant := *reports[9]
	tenant.Series = "another"
	assert.False(t, strings.Contains(html(t, store, &tenant), "<figure>"))

	broken := *reports[9]
	broken.Results = []dq.Result{{ID: "row_count", Verdict: dq.Verdict{Status: dq.StatusError}}}
	page := html(t, store, &broken)
	assert.True(t, strings.Contains(page, "no value in this period"))
	assert.False(t, strings.Contains(page, "<title>2026-01-10: "), "another run's value stands in for the one that was not measured")
}

type unreadableStore struct{ history.Store }

var errUnreadable = errors.New("password=secret was refused")

func (unreadableStore) Points(context.Context, history.PointQuery) ([]history.Reading, error) {
	return nil, errUnreadable
}

func TestPageOutlivesItsHistory(t *testing.T) {
	var out bytes.Buffer
	err := render.HTML(t.Context(), &out, render.HTMLOptions{Title: "Nightly", History: unreadableStore{history.NewMemory()}}, large(1, 0))
	require.ErrorIs(t, err, errUnreadable)
	assert.Contains(t, out.String(), "<h1>Nightly</h1>")
	assert.Contains(t, out.String(), "the history could not be read")
	assert.NotContains(t, out.String(), "secret")
}

func BenchmarkHTML(b *testing.B) {
	report := large(10_000, 100_000)
	for b.Loop() {
		var out bytes.Buffer
		require.NoError(b, render.HTML(b.Context(), &out, render.HTMLOptions{}, report))
		b.ReportMetric(float64(out.Len())/1e6, "MB/page")
	}
}
