package main

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func runsuite(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func (o outcome) reports(t *testing.T) (reports []dq.Report) {
	t.Helper()
	for line := range strings.Lines(o.stdout) {
		var report dq.Report
		require.NoError(t, json.Unmarshal([]byte(line), &report), line)
		reports = append(reports, report)
	}
	return reports
}

func save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func execute(t *testing.T, url string, statements ...string) {
	t.Helper()
	db, err := openURL(context.Background(), url, true)
	require.NoError(t, err)
	defer db.Close()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		require.NoError(t, err, statement)
	}
}

// shop has two orders on January 1 and 2, and one on January 3.
func shop(t *testing.T) (url string) {
	url = "sqlite:" + filepath.Join(t.TempDir(), "my shop.db")
	execute(t, url, "CREATE TABLE orders (id integer, code text, day date)", `INSERT INTO orders VALUES
		(1, '007', '2026-01-01'), (2, '7', '2026-01-01'), (3, NULL, '2026-01-02'), (4, 'x', '2026-01-02'), (5, 'x', '2026-01-03')`)
	return url
}

func ordersWith(t *testing.T, rules string) string {
	return save(t, "orders.yaml", "suites: [{table: orders, rules: ["+rules+"]}]")
}

// datedOrdersWith is ordersWith for a backfill, in which something must depend on the period.
func datedOrdersWith(t *testing.T, rules string) string {
	return save(t, "orders.yaml", "suites: [{table: orders, where: '${year} > 2000', rules: ["+rules+"]}]")
}

func TestExitStatus(t *testing.T) {
	db := shop(t)
	fine := ordersWith(t, "{kind: not_null, column: id}")
	several := func(first string) string {
		return save(t, "two.yaml", "suites: ["+first+", {table: orders, rules: {kind: not_null, column: id}}]")
	}
	for _, c := range []struct {
		status, reports int
		says            string
		args            []string
	}{
		{0, 1, "", []string{fine}},
		{0, 1, "", []string{filepath.Dir(fine)}},
		{0, 1, "", []string{fine, "-trigger", "Trial"}},
		{0, 1, "", []string{ordersWith(t, "{kind: not_null, column: code, strength: weak}")}},
		{1, 1, "is blocked", []string{ordersWith(t, "{kind: not_null, column: code}")}},
		{1, 1, `did you mean "code"`, []string{ordersWith(t, "{kind: not_null, column: cod}")}},
		{1, 2, "absent", []string{several("{table: absent, rules: {kind: row_count}}")}},
		{1, 2, "absent", []string{several("{table: absent, rules: {kind: row_count, strength: weak}}")}},
		{2, 1, "${nope} is not set", []string{several("{name: a, table: orders, where: 'id = ${nope}', rules: {kind: row_count}}")}},
		{2, 0, `orders.yaml:1:41: there is no kind "nul"`, []string{ordersWith(t, "{kind: nul}")}},
		{2, 0, "has no suites", []string{save(t, "formats.yaml", "formats: {a: b}")}},
		{2, 0, "absent.yaml", []string{"absent.yaml"}},
		{2, 0, "no store", []string{ordersWith(t, "{kind: row_count, expect: forecast(value)}")}},
		{2, 0, "is not a time", []string{"-at", "yesterday", fine}},
		{2, 0, "it is empty", []string{"-at", "", fine}},
		{2, 0, "swap them", []string{"-from", "2026-01-02", "-to", "2026-01-01", fine}},
		{2, 0, "depends on the period", []string{"-from", "2026-01-01", "-to", "2026-01-02", fine}},
		{2, 0, "together", []string{"-from", "2026-01-02", fine}},
		{2, 0, "either -at", []string{"-at", "2026-01-02", "-from", "2026-01-02", "-to", "2026-01-02", fine}},
		{2, 0, "no trigger", []string{"-trigger", "cron", fine}},
		{2, 0, "no format", []string{"-format", "csv", fine}},
		{2, 0, "a name and =", []string{"-param", "floor", fine}},
		{2, 0, "one file", []string{fine, fine}},
		{2, 0, "with -db", []string{"-db", "", fine}},
		{2, 0, "engine is not known", []string{"-db", "shop.db", fine}},
		{2, 0, "not a database", []string{"-db", "sqlite:" + save(t, "text.db", strings.Repeat("text ", 100)), fine}},
		{2, 0, "-history: ", []string{"-history", "sqlite:" + filepath.Join(t.TempDir(), "absent", "h.db"), fine}},
		{0, 0, "usage:", []string{"-h"}},
	} {
		got := runsuite(t, append([]string{"-db", db, "-format", "json"}, c.args...)...)
		assert.Equal(t, c.status, got.status, "%v: %s", c.args, got.stderr)
		assert.Len(t, got.reports(t), c.reports, c.args)
		assert.Contains(t, got.stderr, c.says)
		assert.Equal(t, c.says == "", got.stderr == "", got.stderr)
	}
}

func TestASuiteBelowABlockedOneDoesNotPass(t *testing.T) {
	const below = "{name: below, table: orders, depends_on: [%s], rules: [{kind: unique, column: id}]}"
	const above = "{name: above, table: orders, rules: [{kind: not_null, column: code}]}"
	file := save(t, "layers.yaml", fmt.Sprintf("suites: ["+below+", "+above+"]", "above"))
	o := runsuite(t, "-db", shop(t), "-format", "json", file)
	assert.Equal(t, exitBlocked, o.status, o.stderr)
	assert.Equal(t, reason.HeldUp, o.reports(t)[0].Results[0].Reason)

	o = runsuite(t, "-db", "file:"+t.TempDir(), file)
	assert.Equal(t, exitCouldNotRun, o.status)
	assert.Contains(t, o.stderr, "depends_on needs a database")
	misspelt := save(t, "layers.yaml", fmt.Sprintf("suites: ["+below+"]", "abve"))
	assert.Equal(t, exitCouldNotRun, runsuite(t, "-db", shop(t), misspelt).status)
}

func TestAMissingDataFileIsNotCreated(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent.db")
	file := ordersWith(t, "{kind: row_count}")
	for _, args := range [][]string{
		{"-db", "sqlite:" + absent}, {"-db", "sqlite://" + absent + "?mode=rwc"}, {"-db", "duckdb:" + absent}, {"-db", "clickhouse:" + absent},
		{"-db", shop(t), "-source", "other=sqlite:" + absent}, {"-db", shop(t), "-history", "duckdb:" + absent},
	} {
		assert.Equal(t, exitCouldNotRun, runsuite(t, append(args, file)...).status, args)
		assert.NoFileExists(t, absent)
		assert.NoDirExists(t, absent)
	}
}

func TestParams(t *testing.T) {
	for text, number := range map[string]bool{"7": true, "-0.5": true, "12345678901234567890123": true, "007": false, "1.10": false, "1e3": false, "": false} {
		assert.Equal(t, number, expect.ValueOf(paramValue(text)).Type() == expect.TypeNumber, text)
	}
	file := ordersWith(t, `{kind: row_count, where: "code = ${code} and id <= ${most} and ${odd} = 'a=b'", expect: value = 1}`)
	got := runsuite(t, "-db", shop(t), "-param", "code=007", "-param", "most=1", "-param", "odd=a=b", file)
	assert.Equal(t, exitPassed, got.status, got)
}

const daily = `
suites:
  - table: orders
    where: day = ${DATE}
    timezone: Asia/Shanghai
    rules: [{name: volume, kind: row_count, expect: "change(value, 1d) within 10%"}]`

func TestARangeIsJudgedAgainstItsHistory(t *testing.T) {
	common := []string{"-db", shop(t), "-history", "sqlite:" + filepath.Join(t.TempDir(), "history.db"), save(t, "daily.yaml", daily)}
	got := runsuite(t, append(common, "-format", "json", "-from", "2026-01-01", "-to", "2026-01-03", "-trigger", "scheduled")...)
	assert.Equal(t, exitBlocked, got.status)
	var runs []string
	for _, report := range got.reports(t) {
		runs = append(runs, report.BusinessTime.Format("01-02 Z07 ")+string(report.Status)+" "+string(report.Trigger))
	}
	assert.Equal(t, []string{"01-01 +08 passed scheduled", "01-02 +08 passed scheduled", "01-03 +08 blocked scheduled"}, runs)

	for _, at := range []string{"2026-01-03", "2026-01-03 23:59", "2026-01-02T16:00:00Z"} {
		got = runsuite(t, append(common, "-at", at)...)
		assert.Equal(t, exitBlocked, got.status, "the history outlasts the process")
		assert.Contains(t, got.stdout, "-50%")
	}

	charted := runsuite(t, append(common, "-format", "html", "-at", "2026-01-03")...).stdout
	uncharted := runsuite(t, "-db", shop(t), "-format", "html", ordersWith(t, "{kind: row_count, expect: value > 0}")).stdout
	assert.Greater(t, strings.Count(charted, "<svg"), strings.Count(uncharted, "<svg"))
}

func TestFormatsHoldEveryRunInOneDocument(t *testing.T) {
	file := save(t, "orders.yaml", "suites: {table: orders, time_column: day, rules: {name: ids, kind: unique, column: id}}")
	args := []string{"-db", shop(t), "-from", "2026-01-01", "-to", "2026-01-02", file, "-format"}
	printed := map[string]string{}
	for _, format := range []string{"text", "markdown", "html", "junit"} {
		got := runsuite(t, append(args, format)...)
		assert.Equal(t, exitPassed, got.status, got.stderr)
		for _, part := range []string{"2026-01-01", "2026-01-02", "ids"} {
			assert.Contains(t, got.stdout, part, format)
		}
		printed[format] = got.stdout
	}
	assert.Contains(t, printed["markdown"], "| ")
	assert.Equal(t, 1, strings.Count(printed["html"], "<html"))
	var junit struct {
		Suites []struct{} `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal([]byte(printed["junit"]), &junit))
	assert.Len(t, junit.Suites, 2)
}

func TestExplainRunsAndRecordsNothing(t *testing.T) {
	store := filepath.Join(t.TempDir(), "history.db")
	args := []string{"-db", shop(t), "-history", "sqlite:" + store, "-explain", "-at", "2026-01-09", save(t, "daily.yaml", daily)}
	got := runsuite(t, args...)
	assert.Equal(t, exitPassed, got.status, got.stderr)
	assert.Regexp(t, `(?s)-- volume\nSELECT .*2026-01-09`, got.stdout)
	assert.NoFileExists(t, store)

	var plan struct{ Statements []dq.Statement }
	require.NoError(t, json.Unmarshal([]byte(runsuite(t, append(args, "-format", "json")...).stdout), &plan))
	assert.Equal(t, []string{"volume"}, plan.Statements[0].Rules)
}

// hangUp is the address of a server that closes every connection.
func hangUp(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestAnUnreachableDatabaseCannotRunAndShowsNoPassword(t *testing.T) {
	server := hangUp(t)
	db := shop(t)
	file := ordersWith(t, "{kind: row_count}")
	urls := []string{"postgres://me@" + server + "/shop?password=hunter2", "postgres://me:hunter2@" + server + "/shop?sslmode=wrong"}
	// The user name is a host, and the odd passwords start like a port, so that a misread URL also leads to this server.
	_, port, _ := strings.Cut(server, ":")
	for _, scheme := range []string{"postgres", "mysql", "spark", "trino", "presto", "unknown"} {
		for _, password := range []string{"hunter2", "hunter%32", `hunter"2`, "hunter2%", port + "/hunter2", port + "#hunter2", port + "?hunter2"} {
			urls = append(urls, scheme+"://127.0.0.1:"+password+"@"+server+"/shop")
		}
	}
	for _, url := range urls {
		for _, args := range [][]string{
			{"-db", url, file}, {"-db", db, "-source", "other=" + url, file}, {"-db", db, "-history", url, file},
			{"-db", db, "-source", url, file}, {"-db", db, url}, {"-db" + url, file},
		} {
			got := runsuite(t, args...)
			assert.Equal(t, exitCouldNotRun, got.status, args)
			assert.Empty(t, got.stdout)
			assert.NotEmpty(t, got.stderr)
			assert.NotContains(t, got.stderr, "hunter")
		}
	}
}

// interrupting ends its context at the first output.
type interrupting struct{ cancel func() }

func (i interrupting) Write(p []byte) (int, error) {
	i.cancel()
	return len(p), nil
}

func TestAnInterruptedRangeDoesNotPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	args := []string{"-db", shop(t), "-from", "2026-01-01", "-to", "2026-01-03", datedOrdersWith(t, "{kind: row_count}")}
	assert.Equal(t, exitCouldNotRun, run(ctx, args, interrupting{cancel}, new(strings.Builder)))
}

func TestOutputThatCannotBeWrittenDoesNotPass(t *testing.T) {
	readOnly, err := os.Open(save(t, "out", ""))
	require.NoError(t, err)
	defer readOnly.Close()
	for _, format := range []string{"text", "json", "html"} {
		args := []string{"-db", shop(t), "-format", format, ordersWith(t, "{kind: row_count}")}
		assert.Equal(t, exitCouldNotRun, run(t.Context(), args, readOnly, new(strings.Builder)), format)
	}
}

func TestProgress(t *testing.T) {
	var terminal strings.Builder
	j := job{stdout: &terminal, stderr: &terminal, observer: progress(&terminal)}
	j.flags = flags{db: shop(t), file: ordersWith(t, "{kind: count, columns: [id, code]}"), trigger: "manual", format: "json"}
	require.NoError(t, j.do(t.Context()))
	assert.Contains(t, terminal.String(), "\r\x1b[K[##########          ] 1/2 rules of \"orders\"")
	assert.Contains(t, terminal.String(), "\r\x1b[K{\"version\"", "the line is wiped before the report")
}
