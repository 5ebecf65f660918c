package enginetest_test

import (
	"cmp"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

var speedRows = flag.Int("rows", 1_000_000, "the rows of BenchmarkOrders; Trino and Spark get a fiftieth")

// speedEngine says how an engine holds the tables, and how it spells the query for each rule.
type speedEngine struct {
	name     string
	open     func(testing.TB) *sql.DB
	dialect  dialect.Dialect
	types    *strings.Replacer
	mismatch string // $1 does not match the pattern $2
	fraction int    // of the rows
	escapes  bool   // a backslash in a string is doubled
}

func speedEngines() []speedEngine {
	server := func(open func(testing.TB) enginetest.Database) func(testing.TB) *sql.DB {
		return func(t testing.TB) *sql.DB { return open(t).DB }
	}
	types := func(text, time, key, storage, beforeTime string) *strings.Replacer {
		return strings.NewReplacer("{text}", text, "{time}", time, "{key}", key, "{storage}", storage, "{before time}", beforeTime)
	}
	file := func(t testing.TB) *sql.DB {
		db, err := sqlite.Open(filepath.Join(t.TempDir(), "orders.db") + "?_pragma=synchronous(0)")
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	}
	const key = " PRIMARY KEY"
	return []speedEngine{
		{"postgres", server(enginetest.Postgres), postgres.Dialect(), nil, "$0", 1, false},
		{"mysql", server(enginetest.MySQL), mysql.Dialect(), types("varchar(200)", "datetime", key, "", ""), "$1 NOT REGEXP $2", 1, true},
		{"duckdb", server(enginetest.DuckDB), duckdb.Dialect(), types("text", "timestamp", "", "", ""), "NOT regexp_matches($1, $2)", 1, false},
		{"sqlite", file, sqlite.Dialect(), types("text", "timestamp", key, "", ""), "$1 NOT REGEXP $2", 1, false},
		{"trino", server(enginetest.Trino), trino.Dialect(), types("varchar", "timestamp(6)", "", "", "TIMESTAMP "), "NOT regexp_like($1, $2)", 50, false},
		{"spark", server(enginetest.Spark), spark.Dialect(), types("string", "timestamp_ntz", "", " USING parquet", "TIMESTAMP_NTZ "), "$1 NOT RLIKE $2", 50, true},
	}
}

// perRule gives per_rule.sql as the engine spells it.
func (e speedEngine) perRule(t testing.TB) []string {
	queries := benchScript(t, "per_rule.sql")
	for i, query := range queries {
		query = regexp.MustCompile(`(\w+) !~ ('.*')`).ReplaceAllString(query, e.mismatch)
		if e.escapes {
			query = strings.ReplaceAll(query, `\`, `\\`)
		}
		queries[i] = strings.Replace(query, "extract(epoch FROM max(created_at))", "max(created_at)", 1)
	}
	return queries
}

// numbers runs queries on so many connections, and gives the value under each alias as text.
func numbers(ctx context.Context, db *sql.DB, connections int, setup string, queries []string) (map[string]string, error) {
	found := make([]map[string]string, len(queries))
	var group errgroup.Group
	group.SetLimit(connections)
	for i, query := range queries {
		group.Go(func() (err error) {
			found[i], err = firstRow(ctx, db, setup, query)
			return err
		})
	}
	err := group.Wait()
	all := map[string]string{}
	for _, row := range found {
		maps.Copy(all, row)
	}
	return all, err
}

func firstRow(ctx context.Context, db *sql.DB, setup, query string) (map[string]string, error) {
	ask := db.QueryContext
	if setup != "" {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		defer func() { _ = tx.Rollback() }()
		if _, err := tx.ExecContext(ctx, setup); err != nil {
			return nil, err
		}
		ask = tx.QueryContext
	}
	rows, err := ask(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	aliases, _ := rows.Columns()
	row := map[string]string{}
	cells := make([]any, len(aliases))
	for i := range cells {
		cells[i] = new(any)
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		for i, alias := range aliases {
			cell := *cells[i].(*any)
			if text, ok := cell.([]byte); ok {
				cell = string(text)
			}
			row[alias] = fmt.Sprint(cell)
		}
	}
	return row, rows.Err()
}

// requireValues checks a report against the numbers of hand-written SQL, which come in the order of the rules.
func requireValues(t testing.TB, report *dq.Report, want map[string]string) {
	for i, r := range report.Results {
		got := cmp.Or(r.Metrics["surplus"], r.Metrics["failed"], r.Metrics["value"])
		if at, isTime := got.Time(time.UTC); isTime {
			require.Equal(t, "2026-01-01T00:00:00Z", at.Format(time.RFC3339), r.ID)
			continue
		}
		wanted, err := strconv.ParseFloat(want[fmt.Sprintf("c%02d", i+1)], 64)
		require.NoError(t, err)
		require.NotNil(t, got.Rat(), "%s: %s", r.ID, r.Message)
		value, _ := got.Rat().Float64()
		require.InDelta(t, wanted, value, 1e-12*max(wanted, -wanted), r.ID)
	}
}

// BenchmarkOrders takes turns between the library and hand-written SQL, and reports the medians
// of the library's time over each other's.
func BenchmarkOrders(b *testing.B) {
	for _, e := range speedEngines() {
		b.Run(e.name, func(b *testing.B) {
			source := enginetest.Postgres(b).DB
			db := e.orders(b, source)
			want, err := numbers(b.Context(), source, 2, "", benchScript(b, "per_rule.sql"))
			require.NoError(b, err)
			e.race(b, db, want, *speedRows/e.fraction)
		})
	}
}

// orders builds the tables in PostgreSQL, and returns the engine's database with a copy of them.
func (e speedEngine) orders(b *testing.B, source *sql.DB) *sql.DB {
	buildOrders(b, source, *speedRows/e.fraction)
	db := source
	if e.types != nil {
		db = e.open(b)
		copyOrders(b, source, db, e.types, 2000)
	}
	db.SetMaxIdleConns(10)
	return db
}

func (e speedEngine) race(b *testing.B, db *sql.DB, want map[string]string, rows int) {
	var statements int
	var latest *dq.Report
	runner := dq.NewRunner(dq.SQL(db, e.dialect))
	library := func() {
		report, err := runner.Run(b.Context(), speedSuite())
		if rows == 1_000_000 {
			require.NoError(b, err)
		}
		requireValues(b, report, want)
		statements = len(measuring(report))
		latest = report
	}
	hand := func(connections int, setup string, queries ...string) func() {
		return func() {
			got, err := numbers(b.Context(), db, connections, setup, queries)
			require.NoError(b, err)
			require.Equal(b, want["c01"], got["c01"])
			if connections > 1 { // Only the tuned SQL keeps every digit of a mean on MySQL.
				requireValues(b, latest, got)
			}
		}
	}
	contenders := map[string]func(){
		"per-rule": hand(1, "", e.perRule(b)...),
		"scan": hand(1, "", `SELECT count(*) AS c01, count(id) AS a, count(order_no) AS b, count(customer_id) AS c, count(status) AS d, count(channel) AS e,
			count(amount) AS f, count(quantity) AS g, count(email) AS h, count(phone) AS i, count(zip) AS j, count(note) AS k, count(created_at) AS l FROM orders`),
	}
	switch e.name {
	case "postgres":
		contenders["tuned"] = hand(2, "SET LOCAL jit = off", benchScript(b, "tuned.sql")...)
	case "mysql", "sqlite", "duckdb":
		contenders["tuned"] = hand(2, "", benchScript(b, "tuned_"+e.name+".sql")...)
	}
	heap := peakLiveHeap(library) // which also warms the caches
	ratios := map[string][]float64{}
	var seconds []float64
	for b.Loop() {
		for name, contender := range contenders {
			own := timed(library)
			ratios[name], seconds = append(ratios[name], own/timed(contender)), append(seconds, own)
		}
	}
	for name, each := range ratios {
		b.ReportMetric(median(each), "x-"+name)
	}
	b.ReportMetric(median(seconds)*1e9, "ns/op")
	b.ReportMetric(float64(statements), "statements")
	b.ReportMetric(float64(heap)/1e6, "heap-MB")
}

// measuring leaves out the statements that only ask for a table's columns.
func measuring(report *dq.Report) []dq.Statement {
	return slices.DeleteFunc(report.Statements, func(s dq.Statement) bool { return len(s.Rules) == 0 })
}

func timed(f func()) float64 {
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func TestTheBenchmarksRulesAgreeWithHandWrittenSQLInFivePasses(t *testing.T) {
	t.Parallel()
	db := enginetest.Postgres(t).DB
	buildOrders(t, db, 20_000)
	want, err := numbers(t.Context(), db, 2, "", benchScript(t, "per_rule.sql"))
	require.NoError(t, err)
	report, _ := dq.NewRunner(dq.SQL(db, postgres.Dialect())).Run(t.Context(), speedSuite())
	requireValues(t, report, want)
	require.Len(t, measuring(report), 5)
}

func TestTheBenchmarksRulesAreThoseOfItsFile(t *testing.T) {
	file, err := suitefile.ReadFile("testdata/bench/orders.yaml")
	require.NoError(t, err)
	inFile, err := file.Suites[0].Expand()
	require.NoError(t, err)
	inGo, err := speedSuite().Expand()
	require.NoError(t, err)
	require.Len(t, inGo, len(inFile))
	for i := range inFile {
		require.Equal(t, inFile[i].Name+inFile[i].Expect.String(), inGo[i].Name+inGo[i].Expect.String())
	}
}

func TestFixedShapesMatchOnPostgresAsInGo(t *testing.T) {
	t.Parallel()
	db := enginetest.Postgres(t).DB
	texts := []string{`a%_\'`, `ab_\'`, `a%x\'`, `12-34`, `1-234`, `12-3-`, `１2-34`, "12-3\n", `\\\\\`, `]]^]^`, `12-3`, `é1-2`, ``}
	_, err := db.Exec("CREATE TABLE shapes AS SELECT unnest(string_to_array($1, '|')) AS s", strings.Join(texts, "|"))
	require.NoError(t, err)
	patterns := []string{`a%_\\'`, `\d{2}-\d{2}`, `[\d-]{5}`, `[\\x]{5}`, `[]^]{5}`, `a[%b][_x][\\'][\\']`, `[ -~]{4}`, `12-\d`, `1[\d-]{4}`, `\\\\[\\x]{3}`, `12-\d{2}`, `a%_[\\']{2}`}
	suite := dq.Suite{Table: "shapes"}
	for _, pattern := range patterns {
		suite.Rules = append(suite.Rules, rules.Matches("s", pattern))
	}
	report, _ := dq.NewRunner(dq.SQL(db, postgres.Dialect())).Run(t.Context(), suite)
	require.NotContains(t, report.Statements[1].SQL, " ~ ")
	for i, pattern := range patterns {
		matching := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return !regexp.MustCompile(`^` + pattern + `$`).MatchString(s) })
		require.NotEmpty(t, matching)
		require.Equal(t, strconv.Itoa(len(matching)), report.Results[i].Metrics["passed"].String(), pattern)
	}
}
