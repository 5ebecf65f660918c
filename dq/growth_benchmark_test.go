package dq_test

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

var forecastGroups = flag.Int("groups", 100_000, "the number of groups in BenchmarkGrowthOfGroups")

type visit struct {
	Shop int
	At   time.Time
}

func newYear() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

func onDay(n int) dq.When { return dq.At(newYear().AddDate(0, 0, n)) }

// visits has a row for each shop on each day, from 1 January 2026 on.
func visits(days, shops int) []visit {
	var rows []visit
	for day := range days {
		for shop := range shops {
			rows = append(rows, visit{shop, newYear().AddDate(0, 0, day)})
		}
	}
	return rows
}

func visitsSuite(list ...rules.Rule) dq.Suite {
	return dq.Suite{Name: "visits", TimeColumn: "At", Timezone: "UTC", Rules: list}
}

// BenchmarkGrowthOfGroups forecasts each group from 84 days of history. It fails if the process, store
// included, has ever taken 1 GB from the system, so run one store at a time and nothing else.
func BenchmarkGrowthOfGroups(b *testing.B) {
	b.Run("memory", func(b *testing.B) { forecastEachGroup(b, history.NewMemory()) })
	b.Run("sqlite", func(b *testing.B) {
		db, err := sqlite.Open(b.TempDir() + "/history.db?_pragma=synchronous(off)")
		require.NoError(b, err)
		defer db.Close()
		store, err := sqlstore.New(db, sqlite.Dialect())
		require.NoError(b, err)
		require.NoError(b, store.Migrate(b.Context()))
		forecastEachGroup(b, store)
	})
}

func forecastEachGroup(b *testing.B, store history.Store) {
	run := history.Run{Key: history.Key{Suite: "visits", Period: "1d"}}
	for shop := range *forecastGroups {
		group := fmt.Sprintf(`{"Shop":%d}`, shop)
		run.Points = append(run.Points, history.Point{Rule: "n", Group: group, Metric: "value", Type: "number"})
	}
	for back := 84; back > 0; back-- {
		run.ID, run.BusinessTime = strconv.Itoa(back), newYear().AddDate(0, 0, -back)
		for shop := range run.Points {
			run.Points[shop].Value = decimal.NewFromInt(int64(1 + (shop+back*back)%3))
		}
		require.NoError(b, store.Save(b.Context(), run))
	}
	runner := dq.NewRunner(dq.Slice(visits(1, *forecastGroups)), dq.WithHistory(store), dq.At(newYear()),
		dq.WithDeliveryTimeout(time.Hour))
	suite := visitsSuite(rules.RowCount().Named("n").GroupBy("Shop").Expect(expect.Forecast()).Weak())
	for b.Loop() {
		report, err := runner.Run(b.Context(), suite)
		require.NoError(b, err)
		require.Len(b, report.Results[0].Groups, *forecastGroups, report.Results[0].Message)
		for _, group := range report.Results[0].Groups {
			require.NotNil(b, group.Forecast)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
	require.Less(b, memory.Sys, uint64(1e9))
}

func BenchmarkGrowthOfAMeanWithoutHistory(b *testing.B) {
	suite := visitsSuite(rules.RowCount().Expect(reading("change(value, mean 5000000 periods) within 10%")))
	suite.Period, suite.Timezone = "1m", "America/New_York"
	b.ReportAllocs()
	for b.Loop() {
		runner := dq.NewRunner(dq.Slice(visits(1, 1)), dq.WithHistory(history.NewMemory()))
		_, err := runner.Run(b.Context(), suite, dq.At(newYear()))
		require.NoError(b, err)
	}
}

// reportGrowth times work at two sizes, of which one is four times the other. Linear work has a ratio of 4.
func reportGrowth(b *testing.B, size int, work func(size int)) {
	var small, large time.Duration
	for b.Loop() {
		started := time.Now()
		work(size)
		small += time.Since(started)
		started = time.Now()
		work(4 * size)
		large += time.Since(started)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large.Seconds()*1000/float64(b.N), fmt.Sprint("ms/", 4*size))
	b.ReportMetric(float64(large)/float64(small), "ratio")
}

func BenchmarkGrowthOfSuitesInMemory(b *testing.B) {
	reportGrowth(b, 1000, func(suites int) {
		channel, err := notify.Func(func(context.Context, notify.Message, string) error { return nil })
		require.NoError(b, err)
		router, err := notify.NewRouter(notify.Route{Name: "all", Channel: channel, OnChange: true})
		require.NoError(b, err)
		runner := dq.NewRunner(dq.Slice(visits(1, 1)), dq.WithHistory(history.NewMemory()), dq.WithNotifier(router))
		suite := visitsSuite(rules.RowCount().Expect(reading("value > 1 and delta(value, previous) = 0")))
		for i := range suites {
			suite.Name = strconv.Itoa(i)
			report, err := runner.Run(b.Context(), suite, dq.At(newYear()))
			require.ErrorIs(b, err, dq.ErrBlocked)
			require.Empty(b, report.Problems)
		}
	})
}

func BenchmarkGrowthOfABackfillInMemory(b *testing.B) {
	reportGrowth(b, 1000, func(days int) {
		runner := dq.NewRunner(dq.Slice(visits(days, 1)), dq.WithHistory(history.NewMemory()))
		suite := visitsSuite(rules.RowCount().Expect(reading("delta(value, previous) = 0")))
		for _, err := range runner.Backfill(b.Context(), suite, onDay(0), onDay(days-1)) {
			require.NoError(b, err)
		}
	})
}

// backfillShops backfills a table with a row for each shop on each day, and counts its statements.
func backfillShops(t testing.TB, days, shops int, options ...dq.Option) (statements int) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE visits (day DATE, shop INTEGER);
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1 * ?2)
		INSERT INTO visits SELECT date('2026-01-01', (i / ?2) || ' days'), i % ?2 FROM n`, days, shops)
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), options...)
	suite := dq.Suite{Table: "visits", TimeColumn: "day", Timezone: "UTC"}
	suite.Rules = []rules.Rule{rules.RowCount().GroupBy("shop").Expect(expect.Equal(1))}
	periods := 0
	for report, err := range runner.Backfill(t.Context(), suite, onDay(0), onDay(days-1)) {
		require.NoError(t, err)
		require.Len(t, report.Results[0].Groups, shops)
		periods++
		statements += len(report.Statements)
	}
	require.Equal(t, days, periods)
	return statements
}

func BenchmarkGrowthOfAGroupedBackfill(b *testing.B) {
	for b.Loop() {
		statements := backfillShops(b, 1000, 200)
		b.ReportMetric(float64(statements), "statements")
		require.LessOrEqual(b, statements, 6) // On SQLite, one of them counts the times that cannot be read.
	}
}

func BenchmarkGrowthOfAGroupKey(b *testing.B) {
	type row struct{ Key string }
	var rows []row
	for i := range 5 {
		rows = append(rows, row{strconv.Itoa(i) + strings.Repeat("<", 1<<20)})
	}
	suite := dq.Suite{Name: "keys", Rules: []rules.Rule{rules.RowCount().GroupBy("Key").Expect(expect.Equal(0))}}
	for b.Loop() {
		report, err := dq.NewRunner(dq.Slice(rows)).Run(b.Context(), suite)
		require.ErrorIs(b, err, dq.ErrBlocked)
		var page strings.Builder
		require.NoError(b, render.HTML(b.Context(), &page, render.HTMLOptions{}, report))
		b.ReportMetric(float64(page.Len())/1e3, "page-kB")
	}
}
