package enginetest_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// onMySQLDatabases runs a test on a new database of MySQL, and on one of MariaDB.
func onMySQLDatabases(t *testing.T, test func(*testing.T, enginetest.Database, dialect.Dialect)) {
	t.Run("MySQL", func(t *testing.T) { test(t, enginetest.MySQL(t), mysql.Dialect()) })
	t.Run("MariaDB", func(t *testing.T) { test(t, enginetest.MariaDB(t), mysql.MariaDB()) })
}

// thousands gives the numbers from 1 to 2,000 as the column id.
const thousands = `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 49)
	SELECT a.i * 50 + b.i + 1 AS id FROM n a, n b WHERE a.i < 40`

func TestALimitOnTheServerCutsNoStream(t *testing.T) {
	t.Parallel()
	onMySQLDatabases(t, func(t *testing.T, db enginetest.Database, of dialect.Dialect) {
		execAll(t, db.DB, "CREATE TABLE good AS SELECT id, concat('n', id + 10000) AS name FROM ("+thousands+") t",
			"CREATE TABLE bad AS SELECT * FROM good", "UPDATE bad SET name = 'z z' WHERE id = 2000")
		limited := func() dq.Source { return dq.SQL(reopened(t, db, "?sql_select_limit=1000"), of) }
		runner := dq.NewRunner(limited(), dq.WithSource("other", limited()))
		other := rules.Target{Source: "other", Table: "good"}
		suite := dq.Suite{Table: "bad", Rules: []rules.Rule{
			rules.Spec{Kind: rules.KindSameRows, Columns: []string{"name"}, Args: rules.Args{Key: []string{"id"}, To: other}},
			rules.References("name").ToTarget(other),
			rules.Matches("name", `(?=n)\w+`),
			rules.IsNull("id").Named("all"),
			rules.SQLRows("(SELECT id FROM bad) UNION (SELECT id FROM good)").Named("union"),
		}}
		report, err := runner.Run(t.Context(), suite)
		require.ErrorIs(t, err, dq.ErrBlocked)
		for _, r := range report.Results[:3] {
			assert.Equal(t, expect.ValueOf(1), r.Metrics["failed"], r.ID, r.Message)
		}
		for _, rule := range []string{"all", "union"} {
			rows := 0
			for _, err := range runner.FailingRows(t.Context(), suite, rule) {
				require.NoError(t, err)
				rows++
			}
			assert.Equal(t, 2000, rows, rule)
		}

		one := dq.SQL(reopened(t, db, "?sql_select_limit=1"), of)
		report, _ = dq.NewRunner(one).Run(t.Context(), dq.Suite{Table: "bad", Rules: []rules.Rule{rules.SQLValue("SELECT id FROM bad")}})
		assert.Contains(t, report.Results[0].Message, "several rows")
	})
}

func TestARecursiveViewIsReadWhole(t *testing.T) {
	t.Parallel()
	e := mariadbEngine(t)
	execAll(t, e.DB, "CREATE VIEW deep AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT i FROM n")
	assertAnswers(t, e, dq.Suite{Table: "deep"}, []answer{{rules.RowCount(), "value=5000"}, {rules.AtMost("i", 4999), "failed=1"}})
}

func TestADayThatTheCalendarLacksIsNoDate(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		e.DB.SetMaxOpenConns(1)
		execAll(t, e.DB, "SET sql_mode = 'ALLOW_INVALID_DATES'", "CREATE TABLE days (d DATE, dt DATETIME)",
			"INSERT INTO days (d) VALUES ('2026-02-30'), ('2100-02-29'), ('2026-04-31'), ('2024-02-29'), ('2000-02-29'), ('2026-12-31'), (NULL)",
			"UPDATE days SET dt = concat(d, ' 10:00:00')")
		for _, mode := range []string{"@@sql_mode", "DEFAULT"} {
			execAll(t, e.DB, "SET sql_mode = "+mode)
			assertAnswers(t, e, dq.Suite{Table: "days"}, []answer{
				{rules.DateFormat("d"), "failed=3"}, {rules.DateFormat("dt"), "failed=3"},
				{rules.AtLeast("d", expect.Date(2000, 1, 1)), "failed=3"}, {rules.Max("dt"), "not dates"},
			})
		}
	})
}

// shortOfADigit sees a DECIMAL as go-sql-driver/mysql reports an unsigned one before its version 1.10.2.
type shortOfADigit struct{ dialect.Dialect }

func (d shortOfADigit) TypeOf(c dialect.Column) dialect.Type {
	c.Precision--
	return d.Dialect.TypeOf(c)
}

func TestABoundDoesNotDependOnThePrecisionThatADriverReports(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE prices (p DECIMAL(5,2) UNSIGNED)", "INSERT INTO prices VALUES (500)")
		e.Dialect = shortOfADigit{e.Dialect}
		assertAnswers(t, e, dq.Suite{Table: "prices"}, []answer{
			{rules.AtLeast("p", 800), "failed=1"}, {rules.NotIn("p", 500), "failed=1"}, {rules.AtMost("p", 1e80), "failed=0"},
		})
	})
}

func TestTheRowsOfARepeatedLongTextAreShown(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE essays (id INT, body LONGTEXT)",
			"INSERT INTO essays VALUES (1, repeat('文', 300000)), (2, repeat('文', 300000)), (3, concat(repeat('文', 300000), 'x'))")
		suite := dq.Suite{Table: "essays", Rules: []rules.Rule{rules.Unique("body"), rules.Count("id").GroupBy("body")}}
		report, _ := runnerOn(e, dq.WithFailingRows(dq.RowOptions{Limit: 5})).Run(t.Context(), suite)
		assert.Empty(t, report.Problems)
		assert.Equal(t, expect.ValueOf(2), report.Results[0].Metrics["failed"], report.Results[0].Message)
		assert.Len(t, report.Results[0].FailingRows, 2)
		assert.Equal(t, 2, len(report.Results[1].Groups), report.Results[1].Message)
	})
}

func TestAFarYearHasOneAccount(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{"PostgreSQL": postgresEngine, "DuckDB": duckdbEngine} {
		t.Run(name, func(t *testing.T) {
			e := engine(t)
			execAll(t, e.DB, "CREATE TABLE far (d date, ts timestamp, tz timestamptz)", `INSERT INTO far VALUES
				('20260-01-05', '20260-01-05', '20260-01-05'), ('9999-12-31', '9999-12-31 23:59:59', '9999-12-31 23:59:59+00'),
				('2026-01-05', '2026-01-05', '2026-01-05'), ('-infinity', '-infinity', '-infinity')`)
			for _, column := range []string{"d", "ts", "tz"} {
				const account = "outside the years 1 to 9999; find it with date_format"
				suite := dq.Suite{Table: "far", Timezone: "Asia/Shanghai"}
				assertAnswers(t, e, suite, []answer{
					{rules.Max(column), account}, {rules.Freshness(column), account}, {rules.DateFormat(column), "failed=1"},
				})
				suite.Rules = []rules.Rule{rules.DateFormat(column).Named("dates")}
				for row, err := range runnerOn(e).FailingRows(t.Context(), suite, "dates") {
					require.NoError(t, err)
					assert.Contains(t, row.Value(column).String(), "20260-01-05")
				}
			}
		})
	}
}

// In New York on that day, the clocks go back from 02:00 to 01:00. In March they skip from 02:00 to 03:00.
func TestEachRowIsInOnePeriodWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"PostgreSQL": postgresEngine, "MySQL": mysqlEngine, "DuckDB": duckdbEngine, "SQLite": sqliteEngine,
	} {
		t.Run(name, func(t *testing.T) {
			e := engine(t)
			execAll(t, e.DB, "CREATE TABLE ticks (seen "+cmp.Or(e.Types[dialecttest.Timestamp], "TIMESTAMP")+")",
				"INSERT INTO ticks VALUES ('2026-11-01 01:10:00'), ('2026-11-01 01:40:00'), ('2026-11-01 02:00:00'), ('2026-03-08 02:30:00')")
			byColumn := dq.Suite{Table: "ticks", Period: "30m", Timezone: "America/New_York", TimeColumn: "seen", Rules: []rules.Rule{rules.RowCount()}}
			byWhere := byColumn
			byWhere.TimeColumn, byWhere.Where = "", "seen >= ${start} AND seen < ${end}"
			counts := func(suite dq.Suite, from, to string) (all []string, noted int) {
				for report, err := range runnerOn(e).Backfill(t.Context(), suite, dq.On(from), dq.On(to)) {
					require.NoError(t, err)
					alone, err := runnerOn(e).Run(t.Context(), suite, dq.At(report.BusinessTime))
					require.NoError(t, err)
					result := report.Results[0]
					assert.Equal(t, alone.Results[0].Verdict, result.Verdict)
					all = append(all, result.Metrics["value"].String())
					noted += count(len(result.NoteCauses) == 1 && result.NoteCauses[0].Reason == reason.RepeatedClock)
				}
				return all, noted
			}
			autumn, noted := counts(byColumn, "2026-11-01 00:30", "2026-11-01 02:00")
			assert.Equal(t, []string{"0", "1", "1", "0", "0", "1"}, autumn)
			assert.Equal(t, 4, noted)
			filtered, _ := counts(byWhere, "2026-11-01 00:30", "2026-11-01 02:00")
			assert.Equal(t, autumn, filtered)
			spring, _ := counts(byColumn, "2026-03-08 01:30", "2026-03-08 03:30")
			assert.Equal(t, []string{"0", "1", "0"}, spring)
		})
	}
}

// unprepared sends statements without the settings that lift the server's limit, as a proxy that drops them would.
type unprepared struct{ dialect.Dialect }

func (unprepared) Prepare(s dialect.Statement) dialect.Statement { return s }

func TestAStreamThatIsCutShortInSilenceIsAnError(t *testing.T) {
	t.Parallel()
	onMySQLDatabases(t, func(t *testing.T, db enginetest.Database, of dialect.Dialect) {
		execAll(t, db.DB, "CREATE TABLE t AS "+thousands, "CREATE TABLE none (id BIGINT)")
		limited := func() dq.Source {
			return dq.SQL(reopened(t, db, "?sql_select_limit=1000&sql_mode=%27%27"), unprepared{of})
		}
		runner := dq.NewRunner(limited(), dq.WithSource("other", limited()))
		other := rules.Target{Source: "other", Table: "t"}
		suite := dq.Suite{Table: "t", Rules: []rules.Rule{
			rules.Spec{Kind: rules.KindSameRows, Args: rules.Args{Key: []string{"id"}, To: other}},
			rules.References("id").ToTarget(other),
			rules.Matches("id", `(?=\d)\d+`),
			rules.IsNull("id").Named("rows"),
			rules.Spec{Kind: rules.KindSameRows, Name: "differences", Args: rules.Args{To: rules.Target{Table: "none"}}},
		}}
		const cut = "only 1000 of 2000 rows arrived"
		report, _ := runner.Run(t.Context(), suite)
		for _, r := range report.Results[:3] {
			assert.ErrorContains(t, r.Err, cut, r.ID)
		}
		for _, rule := range []string{"rows", "differences"} {
			var last error
			for _, err := range runner.FailingRows(t.Context(), suite, rule) {
				last = err
			}
			assert.ErrorContains(t, last, cut, rule)
		}
	})
}

func TestALimitOnTheServerCutsNoHistory(t *testing.T) {
	t.Parallel()
	onMySQLDatabases(t, func(t *testing.T, db enginetest.Database, of dialect.Dialect) {
		store, err := sqlstore.New(reopened(t, db, "?sql_select_limit=1"), of)
		require.NoError(t, err)
		require.NoError(t, store.Migrate(t.Context()))
		runner := dq.NewRunner(dq.Slice([]struct{ N int }{{1}}), dq.WithHistory(store))
		steady := expect.Delta(expect.Previous(), expect.Equal(0))
		suite := dq.Suite{Name: "s", Rules: []rules.Rule{rules.RowCount().Expect(steady), rules.Sum("N").Expect(steady)}}
		_, err = runner.Run(t.Context(), suite, dq.On("2026-01-04"))
		require.NoError(t, err)
		report, err := runner.Run(t.Context(), suite, dq.On("2026-01-05"))
		require.NoError(t, err)
		assert.Equal(t, []reason.Code{reason.Met, reason.Met}, reasonsOf(report))
	})
}
