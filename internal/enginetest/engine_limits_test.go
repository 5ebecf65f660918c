package enginetest_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestMoreRulesThanOneStatementHolds(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		var suite dq.Suite
		for i := range 2100 {
			suite.Rules = append(suite.Rules, rules.AtMost("n", i).GroupBy("n"))
		}
		suite.Table = "digits"
		report, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Run(t.Context(), suite)
		require.ErrorIs(t, err, dq.ErrBlocked)
		for i, result := range report.Results {
			require.Equal(t, expect.ValueOf(min(i+1, 10)), result.Metrics["passed"], result.Message)
		}
		assert.LessOrEqual(t, len(report.Statements), 6)
	})
}

func TestTheLongestList(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		values := make([]int, 100_000)
		for i := range values {
			values[i] = 3 * i
		}
		assertAnswers(t, e, onDigits(), []answer{{rules.In("n", values...), "passed=4"}})
	})
}

func TestAnHourThatComesTwiceIsTheFirst(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		e.Load(t, "autumn",
			dialecttest.Column{Name: "clock", Type: dialecttest.Timestamp, Values: []any{"2025-11-02 00:59:59", "2025-11-02 01:30:00", "2025-11-02 02:00:00"}},
			dialecttest.Column{Name: "moment", Type: dialecttest.Instant, Values: []any{"2025-11-02 04:59:59", "2025-11-02 05:30:00", "2025-11-02 07:00:00"}})
		assertAnswers(t, e, dq.Suite{Table: "autumn", Timezone: "America/New_York"}, []answer{{rules.Compare("clock", "=", "moment"), "passed=3"}})
	})
}

// Servers sort by the first kilobyte of a value unless they are told otherwise.
func TestLongTextIsSortedWhole(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		long := strings.Repeat("x", 1900)
		e.Load(t, "lengthy",
			dialecttest.Column{Name: "k", Type: dialecttest.Text, Values: []any{long + "a", long + "b", long + "a", long + "c"}},
			dialecttest.Column{Name: "n", Type: dialecttest.Integer, Values: []any{1, 2, 3, 2}})
		runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect))
		suite := dq.Suite{Table: "lengthy", Rules: []rules.Rule{rules.Median("n").GroupBy("k").Expect(expect.Equal(2)), rules.Unique("k")}}
		report, _ := runner.Run(t.Context(), suite)
		assert.Equal(t, "3 groups passed", report.Results[0].Message)
		repeated := 0
		for _, err := range runner.FailingRows(t.Context(), suite, "unique(k)") {
			require.NoError(t, err)
			repeated++
		}
		assert.Equal(t, 2, repeated)
	})
}

// Comparing each of these rows with every other takes minutes.
func TestReferencesOnWideTextIsNotQuadratic(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE wide (k TEXT)", "INSERT INTO wide SELECT concat(a.n, b.n, c.n, d.n, e.n) FROM digits a, digits b, digits c, digits d, digits e WHERE e.n < 5")
		suite := dq.Suite{Table: "wide", Rules: []rules.Rule{rules.References("k").To("wide")}}
		_, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect), dq.WithRuleTimeout(time.Minute)).Run(t.Context(), suite)
		require.NoError(t, err)
	})
}

// MySQL and MariaDB give up on this match, the latter without an error.
func TestHeavyBacktrackingGivesTheRightAnswer(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		e.Load(t, "heavy", dialecttest.Column{Name: "k", Type: dialecttest.Text, Values: []any{strings.Repeat("a", 60) + "!b"}})
		report, _ := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Run(t.Context(), dq.Suite{Table: "heavy", Rules: []rules.Rule{
			rules.NotMatches("k", `(a+a?)+b|.*!b`), rules.NotNull("k"),
		}})
		assert.Equal(t, dq.StatusFailed, report.Results[0].Status, report.Results[0].Message)
		assert.Equal(t, dq.StatusPassed, report.Results[1].Status)
	})
}

func TestAFewBadRowsInMillionsFail(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	report, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Run(t.Context(), dq.Suite{
		Name: "series", Query: "SELECT generate_series(1, 1864458) AS n", Rules: []rules.Rule{rules.AtLeast("n", 4).FailRate(expect.Equal(0))},
	})
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Contains(t, report.Results[0].Message, "0.00016")
}

// queryPlan gives all that EXPLAIN says of the statements of a suite.
func queryPlan(t *testing.T, e dialecttest.Engine, explain string, suite dq.Suite) (text string) {
	plan, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Explain(t.Context(), suite, dq.On("2026-01-05"))
	require.NoError(t, err)
	for _, statement := range plan.Merged {
		var one string
		require.NoError(t, e.DB.QueryRowContext(t.Context(), explain+statement.SQL).Scan(&one))
		text += one
	}
	return text
}

func TestPostgresPrunesPartitions(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	for table, c := range map[string]struct{ typ, where string }{
		"by_date":    {"date", "at = ${DATE}"},
		"by_clock":   {"timestamp", "at >= ${start} AND at < ${end}"},
		"by_instant": {"timestamptz", "at >= ${start_tz} AND at < ${end_tz}"},
	} {
		execAll(t, e.DB, fmt.Sprintf("CREATE TABLE %s (at %s, n int) PARTITION BY RANGE (at)", table, c.typ))
		for day := 4; day <= 6; day++ {
			execAll(t, e.DB, fmt.Sprintf("CREATE TABLE %[1]s_day%[2]d PARTITION OF %[1]s FOR VALUES FROM ('2026-01-0%[2]d 00:00+09') TO ('2026-01-0%[3]d 00:00+09')",
				table, day, day+1))
		}
		read := func(suite dq.Suite) []string {
			suite.Table, suite.Timezone, suite.Sample = table, "Asia/Tokyo", expect.Percent(50)
			suite.Rules = []rules.Rule{rules.Positive("n").Where("n <> 1"), rules.Unique("n"), rules.Median("n"), rules.Sum("n").GroupBy("n")}
			days := regexp.MustCompile(`day\d`).FindAllString(queryPlan(t, e, "EXPLAIN (FORMAT JSON) ", suite), -1)
			return slices.Compact(slices.Sorted(slices.Values(days)))
		}
		assert.Equal(t, []string{"day4", "day5", "day6"}, read(dq.Suite{}), table)
		assert.Equal(t, []string{"day5"}, read(dq.Suite{Where: c.where}), table)
		assert.Equal(t, []string{"day5"}, read(dq.Suite{TimeColumn: "at"}), table)
	}
}

func TestMySQLFindsInstantsAmongDatesInAZoneWithDaylightSaving(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE t (at TIMESTAMP NULL, day DATE)",
			"INSERT INTO t VALUES ('2026-01-05 05:00:00', '2026-07-05'), ('2026-07-05 05:00:00', '2026-01-05')")
		assertAnswers(t, e, dq.Suite{Table: "t", Timezone: "America/New_York"}, []answer{{rules.References("at").To("t", "day"), "failed=1"}})
	})
}

func TestMySQLPrunesPartitionsByTimestamp(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, `CREATE TABLE visits (at TIMESTAMP NOT NULL, n INT) PARTITION BY RANGE (unix_timestamp(at)) (
			PARTITION in_2024 VALUES LESS THAN (1735689600), PARTITION in_2025 VALUES LESS THAN (1767225600),
			PARTITION in_2026 VALUES LESS THAN (1798761600), PARTITION in_2027 VALUES LESS THAN MAXVALUE)`)
		e.DB.SetMaxOpenConns(1)
		if e.Dialect.Features().Name == "MySQL" && !isMySQL8(t, e) { // the later format leaves partitions out
			execAll(t, e.DB, "SET explain_json_format_version = 1")
		}
		plan := queryPlan(t, e, "EXPLAIN FORMAT=JSON ", dq.Suite{Table: "visits", TimeColumn: "at", Rules: []rules.Rule{rules.Positive("n")}})
		assert.Contains(t, plan, "in_2026")
		assert.NotRegexp(t, "in_202[57]", plan)
	})
}
