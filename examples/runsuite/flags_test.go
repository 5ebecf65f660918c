package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect/reason"
)

func TestFailingRowsAreShownMaskedAndSaved(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "bad rows")
	o := runsuite(t, "-db", shop(t), "-format", "json", "-rows", "1", "-mask", "day, code", "-quarantine", folder,
		ordersWith(t, "{kind: in, column: code, values: [x]}"))
	assert.Equal(t, exitBlocked, o.status)
	rows := o.reports(t)[0].Results[0].FailingRows
	require.Len(t, rows, 1)
	assert.Contains(t, rows[0].String(), `code="***"`)

	files, err := filepath.Glob(filepath.Join(folder, "*", "*", "*.csv"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	saved, err := os.ReadFile(files[0])
	require.NoError(t, err)
	assert.Equal(t, 4, strings.Count(string(saved), "***"))
	assert.True(t, strings.HasPrefix(string(saved), "\ufeff"), "Excel needs the byte order mark")
}

func TestAWebhookGetsTheAlert(t *testing.T) {
	bodies := make(chan string, 5)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
	}))
	defer server.Close()
	args := []string{"-db", shop(t), "-webhook", server.URL, ordersWith(t, "{kind: not_null, column: code}")}

	t.Setenv(webhookSecret, "")
	o := runsuite(t, args...)
	assert.Equal(t, exitCouldNotRun, o.status)
	assert.Contains(t, o.stderr, webhookSecret)

	t.Setenv(webhookSecret, "whsec_"+strings.Repeat("A", 32))
	assert.Equal(t, exitBlocked, runsuite(t, args...).status)
	require.Len(t, bodies, 1)
	assert.Contains(t, <-bodies, "not_null(code)")

	args[1] = "sqlite:" + filepath.Join(t.TempDir(), "absent password=hunter2")
	assert.Equal(t, exitCouldNotRun, runsuite(t, args...).status)
	require.Len(t, bodies, 1)
	body := <-bodies
	assert.Contains(t, body, "the database cannot be opened")
	assert.Contains(t, body, `"orders"`)
	assert.NotContains(t, body, "hunter2")
	runsuite(t, append(args, "-trigger", "trial")...)
	assert.Empty(t, bodies)

	runsuite(t, "-db", shop(t), "-webhook", server.URL, save(t, "x.yaml", "suites: {matching: {names: x*}, rules: {kind: row_count}}"))
	require.Len(t, bodies, 1)
	assert.Contains(t, <-bodies, "no table matches x*")
}

func TestTimeLimits(t *testing.T) {
	endless := ordersWith(t, `{kind: sql_value, expect: "> 0",
		sql: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"}`)
	for _, flag := range []string{"-run-timeout", "-rule-timeout"} {
		o := runsuite(t, "-db", shop(t), "-format", "json", flag, "200ms", endless)
		assert.Equal(t, exitBlocked, o.status, o.stderr)
		assert.Equal(t, reason.Timeout, o.reports(t)[0].Results[0].Reason, flag)
	}
}

func TestSuitesAreChosenByNameOrTag(t *testing.T) {
	db := shop(t)
	file := save(t, "three.yaml", `suites:
- {name: a, table: orders, rules: {kind: row_count}}
- {name: b, table: orders, rules: {kind: not_null, column: code}}
- {name: c, table: orders, tags: daily, rules: {kind: row_count}}`)
	o := runsuite(t, "-db", db, "-format", "json", "-suite", "a", "-tag", "daily", file)
	assert.Equal(t, exitPassed, o.status)
	reports := o.reports(t)
	require.Len(t, reports, 2)
	assert.Equal(t, []string{"a", "c"}, []string{reports[0].Suite, reports[1].Suite})

	for _, typo := range [][]string{{"-suite", "d"}, {"-suite", ""}, {"-tag", "dayly", "-suite", "a"}} {
		o = runsuite(t, append(typo, "-db", db, file)...)
		assert.Equal(t, outcome{exitCouldNotRun, "", o.stderr}, o, typo)
	}
}

func TestValidatingRunsNothing(t *testing.T) {
	db, past := shop(t), filepath.Join(t.TempDir(), "history.db")
	wouldFail := ordersWith(t, "{kind: not_null, column: code}, {kind: row_count, expect: 'forecast(value)'}")
	assert.Equal(t, outcome{}, runsuite(t, "-validate", "-db", db, "-history", "sqlite:"+past, wouldFail))
	assert.NoFileExists(t, past)

	misspelt := ordersWith(t, "{kind: not_null, column: cod}")
	assert.Equal(t, outcome{}, runsuite(t, "-validate", misspelt))
	o := runsuite(t, "-validate", "-db", db, misspelt)
	assert.Equal(t, exitCouldNotRun, o.status)
	assert.Regexp(t, `orders.yaml:1:\d+: .*did you mean "code"`, o.stderr)
	assert.Equal(t, exitCouldNotRun, runsuite(t, "-validate", ordersWith(t, "{kind: nul}")).status)
}

func TestOneRunIsWrittenInSeveralFormats(t *testing.T) {
	db, folder, file := shop(t), t.TempDir(), ordersWith(t, "{kind: not_null, column: code}")
	junit, page := filepath.Join(folder, "a=b.xml"), filepath.Join(folder, "report.html")
	o := runsuite(t, "-db", db, "-format", "json", "-out", "junit="+junit, "-out", "HTML="+page, file)
	assert.Equal(t, exitBlocked, o.status)
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	assert.Contains(t, read(junit), "<failure")
	assert.Contains(t, read(page), o.reports(t)[0].ID)

	assert.Equal(t, exitCouldNotRun, runsuite(t, "-db", db, "-out", "junit="+junit, ordersWith(t, "{kind: nul}")).status)
	assert.Empty(t, read(junit), "the earlier report must not be taken for this one")

	for _, input := range []string{file, strings.TrimPrefix(db, "sqlite:")} {
		assert.Contains(t, runsuite(t, "-db", db, "-out", "text="+input, file).stderr, "would overwrite")
		assert.NotEmpty(t, read(input))
	}
	assert.Contains(t, runsuite(t, "-db", db, "-out", "pdf="+page, file).stderr, `no format "pdf"`)
}
