package enginetest_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func oneInteger(values ...any) dialecttest.Column {
	return dialecttest.Column{Name: "n", Type: dialecttest.Integer, Values: values}
}

func TestWarehouseQueriesCannotWrite(t *testing.T) {
	t.Parallel()
	const write = "WITH w AS (SELECT 2 AS n) INSERT INTO kept SELECT n FROM w"
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"ClickHouse": clickhouseEngine, "Spark": sparkEngine, "Hive": hiveEngine, // Trino has no such statement
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := engine(t)
			e.Load(t, "kept", oneInteger(1))
			report, err := runnerOn(e).Run(t.Context(), dq.Suite{Table: "kept", Rules: []rules.Rule{rules.SQLValue(write)}})
			require.ErrorIs(t, err, dq.ErrBlocked)
			assert.Equal(t, dq.StatusError, report.Results[0].Status)
			execAll(t, e.DB, write) // so the statement itself is sound
			assert.ElementsMatch(t, []int{1, 2}, firstColumn[int](t, e.DB, "SELECT n FROM kept"))
		})
	}
}

func TestWarehouseSessionsStayWithTheirSuite(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		engine     func(testing.TB) dialecttest.Engine
		set, isSet string
	}{
		"ClickHouse": {clickhouseEngine, "SET max_threads = 77", "getSetting('max_threads') = 77"},
		"Trino":      {trinoEngine, "SET TIME ZONE 'Asia/Tokyo'", "current_timezone() = 'Asia/Tokyo'"},
		"Presto":     {prestoEngine, "SET SESSION parse_decimal_literals_as_double = true", "typeof(1.5) = 'double'"},
		"Spark":      {sparkEngine, "SET spark.sql.session.timeZone=Asia/Tokyo", "current_timezone() = 'Asia/Tokyo'"},
		"Hive":       {hiveEngine, "SET hive.compat=latest", "length(CAST(1 / 3 AS STRING)) < 18"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := c.engine(t)
			e.DB.SetMaxOpenConns(1)
			suite := dq.Suite{Query: "SELECT 1 AS n", Session: []string{c.set}}
			assertMeasured(t, e, suite, measured{rules.Satisfies(c.isSet), "0"})
			assert.Equal(t, []bool{false}, firstColumn[bool](t, e.DB, "SELECT "+c.isSet))
		})
	}
}

func TestWarehousesRefuseByName(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		engine func(testing.TB) dialecttest.Engine
		suite  dq.Suite
		want   string
	}{
		"ClickHouse": {clickhouseEngine, dq.Suite{Query: "SELECT 1", Session: []string{"SET DEFAULT ROLE NONE TO me"}}, "a default role"},
		"Trino":      {trinoEngine, dq.Suite{Query: "SELECT ${big} AS n", Params: map[string]any{"big": 1e40}}, "more than 38 digits"},
		"Presto":     {prestoEngine, dq.Suite{Query: "SELECT ${at} AS t", Params: map[string]any{"at": time.UnixMicro(1)}}, "finer than a millisecond"},
		"Spark":      {sparkEngine, dq.Suite{Table: "`a$${b}`"}, "a name that contains ${"},
		"Hive":       {hiveEngine, dq.Suite{Query: "SELECT ${start_tz} AS t"}, "a time with a zone"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.suite.Name, c.suite.Rules = "refused", []rules.Rule{rules.RowCount()}
			e := c.engine(t)
			err := runnerOn(e).Validate(t.Context(), c.suite)
			require.ErrorIs(t, err, dq.ErrInvalid)
			assert.ErrorContains(t, err, e.Dialect.Features().Name+" cannot do this")
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestSparkPrunesPartitions(t *testing.T) {
	t.Parallel()
	e := sparkEngine(t)
	execAll(t, e.DB, "CREATE TABLE parts (n INT, day DATE, dt STRING, shop STRING) USING parquet PARTITIONED BY (day, dt, shop)")
	plan, err := runnerOn(e).Explain(t.Context(), dq.Suite{
		Table: "parts", TimeColumn: "day", Where: "dt = '${date}' AND shop = ${shop}", Sample: expect.Percent(50),
		Params: map[string]any{"shop": "it's"},
		Rules:  []rules.Rule{rules.Positive("n"), rules.Unique("n"), rules.Median("n")},
	}, dq.On("2026-01-05"))
	require.NoError(t, err)
	require.Len(t, plan.Merged, 3)
	for _, statement := range plan.Merged {
		explained := firstColumn[string](t, e.DB, "EXPLAIN FORMATTED "+statement.SQL)[0]
		_, filters, _ := strings.Cut(explained, "PartitionFilters: ")
		filters, _, _ = strings.Cut(filters, "\n")
		for _, filter := range []string{`dt#\d+ = 20260105`, `shop#\d+ = it's`, `day#\d+ >= 2026-01-05`, `day#\d+ < 2026-01-06`} {
			assert.Regexp(t, filter, filters, explained)
		}
	}
}

// Were the draw pushed down to the partitions, or made twice, a sample would be all, none or a quarter.
func TestPartitionedTablesAreSampledByRow(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{"Spark": sparkEngine, "Hive": hiveEngine} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := engine(t)
			execAll(t, e.DB, "CREATE TABLE parts (n INT, c CHAR(4)) PARTITIONED BY (dt STRING) STORED AS ORC",
				"INSERT INTO parts PARTITION (dt = 'x') SELECT n, 'ab' FROM (SELECT posexplode(split(repeat('x,', 3999), ',')) AS (n, s)) t")
			report, err := runnerOn(e).Run(t.Context(), dq.Suite{
				Name: "parts", Query: "SELECT * FROM parts", Where: "dt = 'x'", Sample: expect.Percent(50),
				Rules: []rules.Rule{rules.Length("c", 2, 2), rules.Positive("n").Where("n > 0").GroupBy("dt")},
			})
			require.NoError(t, err)
			for _, result := range report.Results {
				rows, _ := result.Metrics["rows"].Decimal()
				assert.InDelta(t, 2000, rows.IntPart(), 300, result.ID)
			}
		})
	}
}

func TestTrinoAndPrestoStopACancelledRun(t *testing.T) {
	t.Parallel()
	onTrinoAndPresto(t, testCancellingOnTrino)
}

func testCancellingOnTrino(t *testing.T, e dialecttest.Engine) {
	marker := "run_" + rand.Text()
	hasState := func(state string) func() bool {
		return func() bool {
			var n int
			err := e.DB.QueryRowContext(t.Context(), "SELECT count(*) FROM system.runtime.queries WHERE query LIKE 'SELECT sum(%"+marker+"%' AND "+state).Scan(&n)
			return err == nil && n == 1
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		endless := rules.SQLValue("SELECT sum(quantity) AS " + marker + " FROM tpch.sf100000.lineitem")
		_, err := runnerOn(e).Run(ctx, dq.Suite{Table: "tpch.tiny.region", Rules: []rules.Rule{endless}})
		ended <- err
	}()
	assert.Eventually(t, hasState("state = 'RUNNING'"), 2*time.Minute, 200*time.Millisecond)
	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)
	assert.Eventually(t, hasState("state = 'FAILED'"), time.Minute, 200*time.Millisecond)
}

// The table is endless, and the driver returns only when its query has ended.
func TestClickHouseStopsACancelledRun(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(time.Second, cancel).Stop()
	_, err := runnerOn(clickhouseEngine(t)).Run(ctx, dq.Suite{Table: "system.numbers", Rules: []rules.Rule{rules.AtLeast("number", 0)}})
	require.ErrorIs(t, err, context.Canceled)
}

func TestClickHouseStopsAtTheTimeLimit(t *testing.T) {
	t.Parallel()
	e := clickhouseEngine(t)
	e.DB.SetMaxOpenConns(1)
	execAll(t, e.DB, "SET timeout_overflow_mode = 'break'") // which would return the count so far
	suite := dq.Suite{Table: "system.numbers", Rules: []rules.Rule{rules.AtLeast("number", 0)}}
	report, err := runnerOn(e, dq.WithRuleTimeout(2*time.Second)).Run(t.Context(), suite)
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Contains(t, report.Results[0].Message, "rule timeout")

	limited := e.Dialect.Prepare(dialect.Statement{SQL: "SELECT count() FROM system.numbers", Timeout: time.Second / 10})
	_, err = e.DB.ExecContext(t.Context(), limited.SQL)
	assert.ErrorContains(t, err, "TIMEOUT_EXCEEDED", "the limit holds without the driver's help")
}

func TestClickHouseCountsDistinctValuesExactlyWhateverItsSetting(t *testing.T) {
	t.Parallel()
	e := clickhouseEngine(t)
	e.DB.SetMaxOpenConns(1)
	execAll(t, e.DB, "SET count_distinct_implementation = 'uniqHLL12'")
	const values = " FROM (SELECT nullIf(number, 0) AS n FROM numbers(10001))"
	require.NotEqual(t, 10000, scanInt(t, e, "SELECT count(DISTINCT n)"+values), "the setting makes it an estimate")
	count, err := e.Dialect.Render(dialect.Operation{Op: dialect.OpCountDistinct, Args: []dialect.Operand{{SQL: "n"}}})
	require.NoError(t, err)
	assert.Equal(t, 10000, scanInt(t, e, "SELECT "+count+values))
	assert.Zero(t, scanInt(t, e, "SELECT "+count+values+" WHERE n IS NULL"))
}

func TestClickHouseServesAReadOnlyUser(t *testing.T) {
	t.Parallel()
	e := clickhouseEngine(t)
	e.Load(t, "kept", oneInteger(1, -1))
	e.DB.SetMaxOpenConns(1)
	execAll(t, e.DB, "SET readonly = 1")
	assertMeasured(t, e, dq.Suite{Table: "kept"}, measured{rules.Positive("n"), "1"})
	_, err := runnerOn(e, dq.WithRuleTimeout(time.Minute)).Run(t.Context(), dq.Suite{Table: "kept", Rules: []rules.Rule{rules.RowCount()}})
	assert.ErrorContains(t, err, "readonly = 2")
}
