package enginetest_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

// createSales fills a table with a row every 100 minutes over the start of New York's daylight
// saving, from 3 to 12 March 2026, but for the 6th. Each time is there as a day, a wall time and an instant.
func (e historyEngine) createSales(t testing.TB, db *sql.DB) {
	wall, instant, instantLayout := "TIMESTAMP", "TIMESTAMPTZ", "2006-01-02 15:04:05Z"
	if strings.HasPrefix(e.name(), "M") {
		wall, instant, instantLayout = "DATETIME", "TIMESTAMP NULL", time.DateTime
	}
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	rows := []string{"(NULL, NULL, NULL, 0, 'north', 1, NULL)"}
	at := time.Date(2026, time.March, 3, 0, 0, 0, 0, zone)
	for i := 1; at.Day() <= 12; i, at = i+1, at.Add(100*time.Minute) {
		if at.Day() != 6 {
			rows = append(rows, fmt.Sprintf("('%s', '%s', '%s', %d, %s, %d.25, %s)",
				at.Format(time.DateOnly), at.Format(time.DateTime), at.UTC().Format(instantLayout),
				i*i%37, []string{"'north'", "'North'", "NULL", "'south'"}[i*i/7%4], i*i%101-5, []string{"'a@example.com'", "'none'", "NULL"}[i/3%3]))
		}
	}
	for _, statement := range []string{
		"CREATE TABLE sales (sold_on DATE, sold_wall " + wall + ", sold_at " + instant + ", id INTEGER, shop VARCHAR(9), amount DECIMAL(9,2), email VARCHAR(20))",
		"INSERT INTO sales VALUES " + strings.Join(rows, ", "),
		"CREATE TABLE shops (name VARCHAR(9))",
		"INSERT INTO shops VALUES ('north'), ('south')",
	} {
		_, err := db.ExecContext(t.Context(), statement)
		require.NoError(t, err)
	}
}

func historyRan(t testing.TB, report *dq.Report, err error) {
	t.Helper()
	if !errors.Is(err, dq.ErrBlocked) {
		require.NoError(t, err)
	}
	require.Empty(t, report.Problems)
	for _, r := range report.Results {
		require.NotEqual(t, dq.StatusError, r.Status, "%s: %s", r.ID, r.Message)
	}
}

// historyRecords lists what a store holds of a suite, but for what tells one run from its rerun.
func historyRecords(t *testing.T, store history.Store, key history.Key) (records []string) {
	runs, err := store.Runs(t.Context(), history.RunQuery{Suite: key.Suite})
	require.NoError(t, err)
	for _, run := range runs {
		for _, r := range run.Results {
			records = append(records, fmt.Sprint(run.BusinessTime, run.Status, r.Rule, r.Status, r.Message, r.Definition))
		}
	}
	points, err := store.Points(t.Context(), history.PointQuery{Key: key})
	require.NoError(t, err)
	require.NotEmpty(t, points)
	for _, p := range points {
		records = append(records, fmt.Sprint(p.BusinessTime, p.Point))
	}
	return records
}

func TestHistoryBackfillScansOnceAndRecordsTheSame(t *testing.T) {
	t.Parallel()
	steady := expect.Change(expect.Previous(), expect.Within(expect.Percent(30)))
	shared := []rules.Rule{
		rules.RowCount().Expect(steady), rules.RowCount().GroupBy("shop").Expect(steady), rules.RowCount().WholeTable().Named("all rows"),
		rules.Sum("amount").GroupBy("shop").Expect(steady), rules.Avg("amount").Where("id > 30"), rules.Stddev("amount"), rules.Max("sold_at"),
		rules.Median("amount"), rules.Percentile("amount", 0.9).GroupBy("shop"), rules.DistinctCount("shop"), rules.FreshnessAtEnd("sold_at"),
		rules.NotNull("shop"), rules.Positive("amount").Where("id > 35"), rules.Matches("email", rules.Email), rules.Matches("email", `(?=a).*`),
		rules.Unique("id"), rules.PrimaryKey("id", "shop"), rules.Unique("id").GroupBy("shop"), rules.References("shop").To("shops", "name"),
		rules.Unique("id").WholeTable().Named("unique ever"),
	}
	// These say something else in each period, so each period asks by itself.
	own := []rules.Rule{
		rules.Count("id").Where("sold_on = ${DATE}"), rules.SQLValue("select count(*) from @[tableName] where ${partition}").Named("custom"),
		rules.SameAggregate(rules.RowCount(), rules.Target{Table: "sales", Where: "sold_on = ${DATE}"}),
	}
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.migrated(t)
		e.createSales(t, database.DB)
		runner := dq.NewRunner(dq.SQL(database.DB, e.dialect), dq.WithHistory(store))
		for i, c := range []struct {
			column, period, from, to string
			periods                  int
			own                      []rules.Rule
		}{
			{"sold_on", "1d", "2026-03-02", "2026-03-10", 9, nil},
			{"sold_wall", "1d", "2026-03-05", "2026-03-09", 5, own},
			{"sold_at", "1d", "2026-03-05", "2026-03-09", 5, nil},
			{"sold_at", "1h", "2026-03-07 23:00", "2026-03-08 06:00", 7, nil},
			{"sold_wall", "1w", "2026-03-02", "2026-03-16", 3, nil},
		} {
			t.Run(c.column+" by "+c.period, func(t *testing.T) {
				together := dq.Suite{
					Name: fmt.Sprint("together", i), Table: "sales", TimeColumn: c.column, Where: "id <> 4", Period: c.period,
					Timezone: "America/New_York", Rules: slices.Concat(shared, c.own),
				}
				apart := together
				apart.Name = fmt.Sprint("apart", i)
				var periods, statements, mostOfARun int
				for report, err := range runner.Backfill(t.Context(), together, dq.On(c.from), dq.On(c.to)) {
					historyRan(t, report, err)
					periods, statements = periods+1, statements+len(report.Statements)
					single, err := runner.Run(t.Context(), apart, dq.At(report.BusinessTime))
					historyRan(t, single, err)
					mostOfARun = max(mostOfARun, len(single.Statements))
				}
				assert.Equal(t, c.periods, periods)
				if c.own == nil {
					assert.LessOrEqual(t, statements, mostOfARun, "statements of the whole backfill, and of one run")
				}
				assert.Equal(t, historyRecords(t, store, history.Key{Suite: apart.Name, Period: c.period}),
					historyRecords(t, store, history.Key{Suite: together.Name, Period: c.period}))
			})
		}
	})
}

// historySuite has n rules on the table of createSales, with short and long baselines.
func historySuite(n int, groupBy ...string) dq.Suite {
	within := expect.Within(expect.Percent(1000))
	expectations := []expect.Condition{
		expect.Change(expect.DaysAgo(1), within), expect.Change(expect.DaysAgo(7), within), expect.Change(expect.MeanOfDays(30), within), expect.Forecast(),
	}
	suite := dq.Suite{Name: fmt.Sprint(n, " rules"), Table: "sales", Timezone: "UTC", GroupBy: groupBy}
	for i := range n {
		suite.Rules = append(suite.Rules, rules.Sum("amount").Where(fmt.Sprint("id <> ", 100+i)).Expect(expectations[i%len(expectations)]))
	}
	return suite
}

func TestHistoryBaselinesTakeAFixedNumberOfQueries(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		_, database := e.migrated(t)
		e.createSales(t, database.DB)
		var queries int
		var saving bool
		store, err := sqlstore.New(watchedPool(t, database.Driver, database.DSN, func(statement string) {
			saving = saving || strings.Contains(statement, "INTO assay_runs")
			if !saving {
				queries++
			}
		}), e.dialect)
		require.NoError(t, err)
		runner := dq.NewRunner(dq.SQL(database.DB, e.dialect), dq.WithHistory(store))

		for _, suite := range []dq.Suite{historySuite(4), historySuite(100, "id")} {
			var report *dq.Report
			for _, day := range []string{"2026-03-01", "2026-03-02"} {
				queries, saving = 0, false
				report, err = runner.Run(t.Context(), suite, dq.On(day))
				historyRan(t, report, err)
			}
			// Eight for the baselines, and two that open the transaction which saves the run.
			assert.Equal(t, 10, queries, suite.Name)
			verdict := report.Results[0].Verdict
			if groups := report.Results[0].Groups; len(groups) > 0 {
				verdict = groups[0].Verdict
			}
			assert.False(t, verdict.Comparisons[0].Value.IsNull(), "the baseline was found")
		}
	})
}
