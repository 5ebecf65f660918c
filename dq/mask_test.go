package dq_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

// Each masked value matches secretValue. On the last day, one name vanishes and another comes.
const secretTables = `
CREATE TABLE people (day DATE, id INTEGER, shop TEXT, Name TEXT, card INTEGER, born TIMESTAMP, code TEXT, doc JSON);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 119)
INSERT INTO people SELECT date('2026-01-03', (i / 40) || ' days'), i, iif(i % 4 = 0, 'north', 'south'),
	iif(i % 2 = 0, 'SECRET a', iif(i < 80, 'SECRET b', 'SECRET c')), 735190000 + 2 * i,
	datetime('1987-06-01', i || ' hours'), iif(i % 8 = 0, 'SECRET', '735190' || i),
	json_object('mail', 'SECRET@' || (i % 3), 'pins', json_array(735190000 + i)) FROM n;
CREATE TABLE copy (day DATE, id INTEGER, shop TEXT, alias TEXT, card INTEGER, born TIMESTAMP);
INSERT INTO copy SELECT day, id, shop, Name || iif(id = 90, '!', ''), card, born FROM people WHERE id <> 100`

var (
	secretValue = regexp.MustCompile(`(?i).{0,80}(SECRET|73519\d|7\.3519|1987-0|198706).{0,40}`)
	secretMasks = []string{"NAME", "Card", "born", "code", "doc.mail"}
)

// rulesOnSecrets has every kind that could show a value, apart from those whose metric is one.
func rulesOnSecrets() dq.Suite {
	here := rules.Target{Table: "copy", Where: "day = ${DATE}", Columns: []string{"alias"}}
	there := here
	there.Source = "other"
	return dq.Suite{
		Table: "people", TimeColumn: "day", Timezone: "UTC", Recheck: 1, Monitor: &dq.Monitor{},
		ReadAs: map[string]string{"CODE": "integer"},
		Rules: []rules.Rule{
			rules.IsNull("name"), rules.In("doc.mail", "x"), rules.Negative("doc.pins[*]"), rules.Readable("code"),
			rules.Between("card", 0, 1), rules.Matches("name", ".*a"), rules.DateFormat("Name"), rules.NoWhitespace("name"),
			rules.NotContains("name", "c"), rules.Length("doc", 0, 1), rules.Compare("id", ">", "card"),
			rules.Satisfies("id % 4 > 0 OR card < 0"), rules.Positive("code").GroupBy("name", "doc.mail"),
			rules.Negative("id").Where("id = 80").GroupBy("born", "card", "code"),
			rules.References("card").To("copy"), rules.References("name").ToTarget(there),
			rules.Unique("name"), rules.PrimaryKey("doc.mail", "shop").AgainstTable(),
			rules.NoGaps("card").GroupBy("name"), rules.NoGapsEvery("born", time.Minute), rules.NoOverlaps("id", "card", "name"),
			rules.RowCount().GroupBy("name").Expect(expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(20)))),
			rules.Avg("id").GroupBy("name").Expect(expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(20)))),
			rules.DistinctCount("card").Expect(expect.Equal(1)), rules.MaxLength("name").Expect(expect.Equal(1)),
			rules.Drift("name", "doc.mail").Of(rules.AspectCategories), rules.Drift("card"), rules.Drift("name").From(here),
			rules.SQLRows("SELECT name, CARD, doc FROM people"),
			rules.SameAggregate(rules.Count("card"), rules.Target{Table: "copy", Where: "id = 80"}).GroupBy("born").Where("id < 82"),
			rules.SameRows(here, "card").Columns("name"), rules.SameRows(there, "born").Columns("name"),
		},
	}
}

// outputs collects text by where it was shown. It is safe for concurrent use.
type outputs struct {
	mu   sync.Mutex
	text map[string][]byte
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (o *outputs) to(place string) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.text[place] = append(o.text[place], p...)
		return len(p), nil
	})
}

func (o *outputs) add(place string, values ...any) { _, _ = fmt.Fprintf(o.to(place), "%+v\n", values) }

func (o *outputs) RoundTrip(r *http.Request) (*http.Response, error) {
	_, err := io.Copy(o.to("alerts"), r.Body)
	return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, err // So the message stays stored.
}

// notifiers returns each channel that posts or logs, and a router, which stores its messages.
func (o *outputs) notifiers(t *testing.T) (notifiers []dq.Option) {
	const url = "http://127.0.0.1/"
	var last *notify.Channel
	add := func(c *notify.Channel, err error) {
		require.NoError(t, err)
		notifiers, last = append(notifiers, dq.WithNotifier(c)), c
	}
	options := []notify.Option{
		notify.WithRows(), notify.WithRetries(0, 0), notify.WithClient(&http.Client{Transport: o}), notify.WithPagerDutyURL(url),
	}
	add(notify.Slack(url, options...))
	add(notify.Teams(url, options...))
	add(notify.WeCom(url, options...))
	add(notify.DingTalk(url, "", options...))
	add(notify.Feishu(url, "", options...))
	add(notify.PagerDuty(strings.Repeat("a", 32), options...))
	add(notify.Log(slog.New(slog.NewTextHandler(o.to("alerts"), nil)), options...))
	add(notify.Webhook(url, "whsec_"+strings.Repeat("A", 32), options...))
	router, err := notify.NewRouter(notify.Route{Name: "all", Channel: last})
	require.NoError(t, err)
	return append(notifiers, dq.WithNotifier(router))
}

func (o *outputs) Observe(ctx context.Context, e dq.Event) context.Context {
	o.add("events", e.Statement, e.Err)
	if e.Result != nil {
		o.add("events", *e.Result)
	}
	return ctx
}

// addTables adds every table and view of a database. It leaves out the keys of groups in points and in the state of
// vanished groups, which the manual says are not masked.
func (o *outputs) addTables(t *testing.T, db *sql.DB) {
	var names string
	require.NoError(t, db.QueryRow("SELECT group_concat(name) FROM sqlite_master WHERE type <> 'index'").Scan(&names))
	for name := range strings.SplitSeq(names, ",") {
		var columns, text sql.NullString
		const query = `SELECT group_concat('"' || name || '"') FROM pragma_table_info(?) WHERE name <> 'group_key'`
		require.NoError(t, db.QueryRow(query, name).Scan(&columns))
		from := name
		if name == "assay_notes" {
			from += ` WHERE CAST(body AS TEXT) NOT LIKE '{"accepted":%'`
		}
		require.NoError(t, db.QueryRow("SELECT group_concat(concat_ws(' ', "+columns.String+"), char(10)) FROM "+from).Scan(&text))
		o.add(name, text.String)
	}
}

func (o *outputs) addReport(t *testing.T, report *dq.Report, store history.Store) {
	ctx := t.Context()
	for _, language := range []dq.Language{dq.English, dq.Chinese} {
		shown, options := report.In(language), render.HTMLOptions{History: store, Language: language}
		o.add("printed", shown)
		require.NoError(t, json.NewEncoder(o.to("JSON")).Encode(shown))
		require.NoError(t, render.HTML(ctx, o.to("HTML"), options, shown))
		require.NoError(t, render.Markdown(o.to("Markdown"), shown))
		require.NoError(t, render.JUnit(o.to("JUnit"), shown))
		require.NoError(t, render.OpenLineage(o.to("OpenLineage"), shown))
		require.NoError(t, render.Overview(ctx, o.to("overview"), options, history.Filter{}))
	}
}

func (o *outputs) assertNoSecret(t *testing.T) {
	for place, text := range o.text {
		lower := strings.ToLower(string(text)) // The pattern alone would be slow.
		if slices.ContainsFunc([]string{"secret", "73519", "7.3519", "1987"}, func(s string) bool { return strings.Contains(lower, s) }) {
			assert.Empty(t, secretValue.FindAllString(string(text), 5), place)
		}
	}
}

func inMemory(t *testing.T, script string) *sql.DB {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.Exec(script)
	require.NoError(t, err)
	return db
}

func TestNoOutputShowsAMaskedValue(t *testing.T) {
	ctx, out, folder := t.Context(), &outputs{text: map[string][]byte{}}, t.TempDir()
	kept := inMemory(t, "SELECT 1")
	store, err := sqlstore.New(kept, sqlite.Dialect())
	require.NoError(t, err)
	require.NoError(t, store.Migrate(ctx))
	table, err := quarantine.NewTable(ctx, kept, sqlite.Dialect(), "bad_rows", quarantine.Options{MaxRows: 3})
	require.NoError(t, err)
	files, err := quarantine.NewDirectory(folder, quarantine.CSV, quarantine.Options{})
	require.NoError(t, err)

	runner := dq.NewRunner(dq.SQL(inMemory(t, secretTables), sqlite.Dialect()), dq.WithHistory(store),
		dq.WithSource("other", dq.SQL(inMemory(t, secretTables), sqlite.Dialect())),
		dq.WithFailingRows(dq.RowOptions{Limit: 2, Mask: secretMasks, InHistory: true}))
	_, err = runner.Run(ctx, rulesOnSecrets(), dq.On("2026-01-04"))
	require.ErrorIs(t, err, dq.ErrBlocked)
	runner = runner.With(out.notifiers(t)...)
	report, err := runner.Run(ctx, rulesOnSecrets(), dq.On("2026-01-05"), dq.WithRowSink(table), dq.WithRowSink(files),
		dq.WithDiagnosis(diagnose.New(diagnose.Options{})), dq.WithObserver(out),
		dq.WithLogger(slog.New(slog.NewTextHandler(out.to("log"), &slog.HandlerOptions{Level: slog.LevelDebug}))))
	require.ErrorIs(t, err, dq.ErrBlocked)
	out.add("error", err)
	for _, result := range report.Results {
		assert.NoError(t, result.Err, result.ID)
	}

	out.addReport(t, report, store)
	out.addTables(t, kept)
	stored, err := dq.FindReport(ctx, store, report.ID)
	require.NoError(t, err)
	require.NoError(t, json.NewEncoder(out.to("stored report")).Encode(stored))
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*", "*"))
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		out.add("folder", string(text))
	}
	for _, place := range []string{"printed", "JSON", "HTML", "JUnit", "alerts", "events", "assay_notes", "bad_rows", "folder", "stored report"} {
		assert.True(t, strings.Contains(string(out.text[place]), "***"), place)
	}
	out.assertNoSecret(t)
}

func TestChecksumsPutNoMaskedKeyIntoSQL(t *testing.T) {
	const cards = `CREATE TABLE cards (card INTEGER, n INTEGER);
		WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < 999) INSERT INTO cards SELECT 735190100 + i, 1 FROM s;`
	other := dq.SQL(inMemory(t, cards+"UPDATE cards SET n = 2 WHERE card = 735190500"), sqlite.Dialect())
	runner := dq.NewRunner(dq.SQL(inMemory(t, cards), sqlite.Dialect()), dq.WithSource("other", other),
		dq.WithChecksums(true), dq.WithFailingRows(dq.RowOptions{Limit: 1, Mask: []string{"card"}}))
	suite := dq.Suite{Table: "cards", Rules: []rules.Rule{rules.SameRows(rules.Target{Source: "other", Table: "cards"}, "card").Columns("n")}}
	report := measured(t, runner, suite)
	assert.Equal(t, expect.ValueOf(1), report.Results[0].Metrics["changed"])
	assert.Equal(t, reason.ChecksumsAgreed, report.Results[0].NoteCauses[0].Reason)
	assert.NotRegexp(t, secretValue, fmt.Sprint(report.Statements))
}

func TestNoValueOfAFileOrOfGoIsShown(t *testing.T) {
	type contact struct{ Mail string }
	type person struct {
		Name string `json:"full_name"`
		Code string
		Doc  contact
	}
	folder := datafile.WithFS(fstest.MapFS{
		"a.csv":   {Data: []byte("name,code,doc\nSECRET,SECRET,\"{\"\"mail\"\":\"\"SECRET\"\"}\"\nSECRET,1,2,SECRET\n\"SECRET\"x,1,{SECRET\n")},
		"a.jsonl": {Data: []byte(`{"name":"SECRET","code":"SECRET","doc":{"mail":"SECRET"}}` + "\n{\"name\":SECRET}\n\"SECRET\"\n")},
	})
	suite := dq.Suite{Name: "people", ReadAs: map[string]string{"code": "integer"}, Rules: []rules.Rule{
		rules.In("name", "x"), rules.Positive("code"), rules.IsNull("doc.mail"), rules.Satisfies("name = 'x' or doc.mail = 'x'"),
	}}
	masks := dq.WithFailingRows(dq.RowOptions{Limit: 5, Mask: []string{"NAME", "code", "Doc.Mail"}})
	one, out := person{"SECRET", "SECRET", contact{"SECRET"}}, &outputs{text: map[string][]byte{}}

	checker, err := dq.NewChecker[person](t.Context(), suite, masks)
	require.NoError(t, err)
	verdict, err := checker.Check(one)
	require.NoError(t, err)
	assert.Len(t, verdict.Faults, len(suite.Rules))
	out.add("checker", verdict)

	suite.Rules = append(suite.Rules, rules.Unique("name"), rules.Count("code").GroupBy("name", "doc.mail", "code"))
	for name, source := range map[string]dq.Source{
		"CSV": datafile.CSV("a.csv", folder), "JSON Lines": datafile.JSONLines("a.jsonl", folder),
		"structs": dq.Slice([]person{one, one}),
		"maps":    dq.Slice([]map[string]any{{"name": "SECRET", "code": "SECRET", "doc": map[string]any{"mail": "SECRET"}}}),
		"stream": dq.Stream([]person{one, one}, func(_ person, v dq.RowVerdict) error {
			out.add("stream", v)
			return nil
		}),
	} {
		report, err := dq.NewRunner(source, masks).Run(t.Context(), suite, dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
		require.ErrorIs(t, err, dq.ErrBlocked, name)
		assert.Contains(t, report.String(), "***", name)
		require.NoError(t, json.NewEncoder(out.to(name)).Encode(report))
	}
	out.assertNoSecret(t)
}

func TestAMaskThatNamesNoColumnIsReported(t *testing.T) {
	runner := dq.NewRunner(dq.SQL(inMemory(t, secretTables), sqlite.Dialect()))
	masks := dq.WithFailingRows(dq.RowOptions{Mask: []string{"name", "passport", "people.card", "doc.x", "alias", "there.born"}})
	other := rules.Target{Table: "copy", Columns: []string{"alias"}}
	suite := dq.Suite{Table: "people", Rules: []rules.Rule{rules.NotNull("id"), rules.SameRows(other, "id").Columns("name")}}
	const note = `there is no column "passport", "people.card" to mask`

	var log strings.Builder
	report := measured(t, runner, suite, masks, dq.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	assert.Empty(t, report.Problems, "one list of masks may serve many tables")
	assert.Empty(t, report.Results[0].Notes)
	assert.Equal(t, []string{note}, report.Results[1].Notes)
	assert.Contains(t, log.String(), "passport")
	assert.Contains(t, report.In(dq.Chinese).String(), "脱敏")

	suite.Rules = suite.Rules[:1]
	passed := measured(t, runner, suite, masks, dq.WithLanguage(dq.Chinese))
	assert.Contains(t, passed.String(), "脱敏")
	assert.Contains(t, passed.In(dq.English).String(), `note: there is no column "passport"`)

	_, err := dq.NewChecker[struct{ ID *int }](t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Mask: []string{"passport"}}))
	assert.ErrorContains(t, err, `there is no column "passport" to mask`)
}

// The manual lists these as not hidden.
func TestAMaskLeavesMetricsAndTheKeysOfPoints(t *testing.T) {
	store := history.NewMemory()
	runner := dq.NewRunner(dq.SQL(inMemory(t, secretTables), sqlite.Dialect()), dq.WithHistory(store),
		dq.WithFailingRows(dq.RowOptions{Mask: secretMasks}))
	report := measured(t, runner, dq.Suite{Table: "people", Rules: []rules.Rule{rules.Min("card").GroupBy("name")}})
	assert.Equal(t, expect.ValueOf(735190000), report.Results[0].Metrics["value"])
	readings, err := history.MetricSeries(t.Context(), store, history.PointQuery{Key: history.Key{Suite: "people", Period: "1d"}})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(readings), `{"name":"SECRET a"}`)
}

func TestAGateShowsNoMaskedValueOfTheRowsThatItDiverts(t *testing.T) {
	ctx, db, out := t.Context(), inMemory(t, secretTables), &outputs{text: map[string][]byte{}}
	bad, err := quarantine.NewTable(ctx, db, sqlite.Dialect(), "bad_rows", quarantine.Options{})
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithFailingRows(dq.RowOptions{Limit: 5, Mask: secretMasks}))
	gate := txgate.Gate{Runner: runner, Mode: txgate.Replace, Outside: txgate.OutsideDivert, DivertTo: bad, MaxDiverted: expect.Percent(90)}
	suite := dq.Suite{Table: "people", TimeColumn: "day", Rules: []rules.Rule{rules.Readable("code").Divert()}, ReadAs: map[string]string{"code": "integer"}}
	report, err := gate.Run(ctx, suite, func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+tx.Staging("people")+" SELECT * FROM people WHERE id > 77")
		return err
	}, dq.On("2026-01-05"), dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	require.NoError(t, err)
	assert.Contains(t, report.String(), "***")
	require.NoError(t, json.NewEncoder(out.to("JSON")).Encode(report))
	out.assertNoSecret(t)
}
