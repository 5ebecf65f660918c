package enginetest_test

import (
	"fmt"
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

// answer is a rule with one metric of its result, as in "failed=2", or a part of its error.
type answer struct {
	rule rules.Rule
	want string
}

func assertAnswers(t *testing.T, e dialecttest.Engine, suite dq.Suite, answers []answer) {
	t.Helper()
	for i, a := range answers {
		spec := a.rule.Spec()
		spec.Name = fmt.Sprint("rule ", i)
		suite.Rules = append(suite.Rules, spec)
	}
	report, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Run(t.Context(), suite)
	require.NotNil(t, report, err)
	for i, a := range answers {
		result := report.Results[i]
		if metric, want, ok := strings.Cut(a.want, "="); ok {
			assert.Equal(t, want, result.Metrics[metric].String(), "%.200s: %.300s", a.rule.Spec().ID(), result.Message)
		} else if assert.Equal(t, dq.StatusError, result.Status, a.rule.Spec().ID()) {
			assert.Contains(t, result.Message, a.want)
		}
	}
}

// anyType is what holds for a column of any type whose rows are one value twice, another, and NULL.
func anyType(columns ...string) (answers []answer) {
	for _, c := range columns {
		answers = append(answers,
			answer{rules.NotNull(c), "failed=1"}, answer{rules.Unique(c), "failed=2"}, answer{rules.Complete(c), "failed=1"},
			answer{rules.References(c).To("native"), "passed=3"}, answer{rules.Count(c).GroupBy(c).Expect(expect.Equal(2)), "value=3"})
	}
	return answers
}

func TestPostgresOwnTypes(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	const row = `'ok', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{"a":1}', '{"a":1}', '{1,2}', '1 day', '\xff', '10.0.0.1', '10:00', 1.5, `
	rounded, unbounded := "numeric(3,-2)", "numeric"
	if postgresVersion(t, e.DB) < 15 { // A numeric has had an infinity since 14, and a negative scale since 15.
		rounded, unbounded = "numeric(5)", "float8"
	}
	execAll(t, e.DB, "CREATE TYPE mood AS ENUM ('sad', 'ok')", "CREATE DOMAIN amount AS numeric(5,1)",
		`CREATE TABLE native (m mood, u uuid, j json, jb jsonb, list int[], span interval, raw bytea, ip inet, tod time, cash money,
			a amount, n `+unbounded+`, rounded `+rounded+`, d date, ts timestamp(0), tz timestamptz, r real, p point)`,
		"INSERT INTO native VALUES ("+row+"1.5, 1.50, 100, '2026-01-05', '2026-01-05', '2026-01-05', 1, '(1,1)'), "+
			"("+row+"1.5, 1.5, 100, '2026-01-05', '2026-01-05', '2026-01-05', 1, '(1,1)'), "+
			`('sad', md5(random()::text)::uuid, '[]', '[]', '{}', '2 days', '\x00', '::1', '11:00', 2, 2, 'Infinity', 200, 'infinity', '-infinity', 'infinity', 2, '(1,2)')`,
		"INSERT INTO native DEFAULT VALUES")
	assertAnswers(t, e, dq.Suite{Table: "public.NATIVE", Timezone: "UTC"}, append(
		anyType("m", "u", "j", "jb", "list", "span", "raw", "ip", "tod", "cash", "a", "n", "rounded", "d", "ts", "tz", "r", "p"), []answer{
			{rules.In("m", "ok", "not a label"), "passed=2"},
			{rules.Matches("u", rules.UUID), "passed=3"},
			{rules.Sum("a"), "value=5"},
			{rules.AtLeast("n", 0), "failed=1"},
			{rules.Max("n"), "value=+Inf"},
			{rules.Between("rounded", 50, 150), "passed=2"},
			{rules.AtLeast("d", expect.Date(2000, 1, 1)), "failed=1"},
			{rules.Max("d"), "value=+Inf"},
			{rules.Min("ts"), "value=-Inf"},
			{rules.Freshness("tz").Expect(expect.Below(time.Hour)), "value=+Inf"},
			{rules.Between("r", 1e-60, 1e60), "passed=3"},
			{rules.Sum("cash"), "value=5"},
		}...))
}

func onBothMySQLs(t *testing.T, test func(*testing.T, dialecttest.Engine)) {
	t.Run("MySQL", func(t *testing.T) { test(t, mysqlEngine(t)) })
	t.Run("MariaDB", func(t *testing.T) { test(t, mariadbEngine(t)) })
}

func TestMySQLOwnTypes(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		const row = `('ok', 'a,b', '{"a": 1}', b'1', 2005, 18446744073709551615, 7, 2, X'FF', '10:00', 1.25, '中', 'é', '2026-01-05', '2026-01-05', '2026-01-05', 1)`
		e.DB.SetMaxOpenConns(1)
		execAll(t, e.DB, `CREATE TABLE native (m ENUM('sad', 'ok'), s SET('a', 'b'), j JSON, flag BIT(1), y YEAR, u BIGINT UNSIGNED,
			z INT(5) ZEROFILL, tiny TINYINT(1), raw VARBINARY(4), tod TIME, f FLOAT(7,2), gbk VARCHAR(4) CHARACTER SET gbk,
			u16 CHAR(4) CHARACTER SET utf16, d DATE, dt DATETIME, ts TIMESTAMP NULL, r FLOAT)`,
			"SET sql_mode = ''",
			"INSERT INTO native VALUES "+row+", "+row+
				`, ('sad', 'a', '[]', b'0', 1999, 0, 12, 1, X'FE', '11:00', 2, '文', 'e', '0000-00-00', '2026-00-05', '0000-00-00', 2)`,
			"INSERT INTO native () VALUES ()", "SET sql_mode = DEFAULT")
		late := expect.Date(2030, 1, 1)
		assertAnswers(t, e, dq.Suite{Table: "native", Timezone: "UTC"}, append(
			anyType("m", "s", "j", "flag", "y", "u", "z", "tiny", "raw", "tod", "f", "gbk", "u16", "r"), []answer{
				{rules.In("m", "OK", "sad"), "passed=1"},
				{rules.Sum("flag"), "value=2"},
				{rules.Max("flag"), "value=1"},
				{rules.In("flag", true), "passed=2"},
				{rules.In("y", 5, 1999), "passed=1"},
				{rules.Sum("u"), "value=36893488147419103230"},
				{rules.Median("u"), "value=18446744073709551615"},
				{rules.AtLeast("u", -1), "passed=3"},
				{rules.MaxLength("z"), "value=2"},
				{rules.Max("tiny"), "value=2"},
				{rules.In("f", 1.25), "passed=2"},
				{rules.Between("r", 1e-60, 1e60), "passed=3"},
				{rules.Matches("gbk", `\p{Han}`), "passed=3"},
				{rules.In("gbk", "中", "😀"), "passed=2"},
				{rules.In("u16", "é"), "passed=2"},
				{rules.AtMost("d", late), "failed=1"},
				{rules.AtMost("dt", late), "failed=1"},
				{rules.AtMost("ts", late), "failed=1"},
				{rules.Between("dt", expect.Date(2020, 1, 1), late), "failed=1"},
				{rules.DateFormat("d"), "failed=1"},
				{rules.DateFormat("ts"), "failed=1"},
				{rules.Unique("ts"), "passed=1"},
				{rules.Min("d"), "not dates"},
				{rules.Min("ts"), "not dates"},
				{rules.SQLValue("SELECT max(tiny) FROM native"), "value=2"},
				{rules.SQLValue("SELECT count(*) > 0 FROM native"), "value=1"},
			}...))
	})
}

func TestDuckDBOwnTypes(t *testing.T) {
	t.Parallel()
	e := duckdbEngine(t)
	const row = `('ok', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":1}', [1, 2], {a: 1}, '1 day', '\xFF', '10:00', 2::HUGEINT << 100, 18446744073709551615,
		'2026-01-05 00:00:00.000000001', '2026-01-05 00:00:01', '2026-01-05', '2026-01-05 00:00:00+00', 1, 1.5, 9007199254740993)`
	execAll(t, e.DB, `CREATE TABLE native (m ENUM('sad', 'ok'), u UUID, j JSON, list DECIMAL(3,1)[], s STRUCT(a INT), span INTERVAL, raw BLOB, tod TIME,
		h HUGEINT, ub UBIGINT, ns TIMESTAMP_NS, sec TIMESTAMP_S, d DATE, tz TIMESTAMPTZ, r FLOAT, fine DECIMAL(38,30), uh UHUGEINT)`,
		"INSERT INTO native VALUES "+row+", "+row+`, ('sad', uuid(), '[]', [], {a: 2}, '2 days', '\xFE', '11:00', 1, 0,
			'2026-01-05', '2026-01-05', 'infinity', '-infinity', 2, 2, 1)`,
		"INSERT INTO native DEFAULT VALUES")
	assertAnswers(t, e, dq.Suite{Table: "main.NATIVE", Timezone: "UTC"}, append(
		anyType("m", "u", "j", "list", "s", "span", "raw", "tod", "h", "ub", "ns", "sec", "d", "tz", "r", "fine"), []answer{
			{rules.In("m", "ok", "not a label"), "passed=2"},
			{rules.Matches("u", rules.UUID), "passed=3"},
			{rules.Sum("h"), "value=5070602400912917605986812821505"},
			{rules.Sum("ub"), "value=36893488147419103230"},
			{rules.Sum("uh"), "value=18014398509481987"},
			{rules.AtLeast("ub", -1), "passed=3"},
			{rules.Max("ns"), "value=2026-01-05T00:00:00.000000001Z"},
			{rules.AtMost("ns", time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)), "passed=1"},
			{rules.Between("ns", expect.Date(1000, 1, 1), expect.Date(9999, 12, 31)), "passed=3"},
			{rules.AtLeast("sec", time.Date(2026, 1, 5, 0, 0, 0, 1000, time.UTC)), "passed=2"},
			{rules.AtLeast("d", expect.Date(2000, 1, 1)), "failed=1"},
			{rules.Max("d"), "value=+Inf"},
			{rules.Min("tz"), "value=-Inf"},
			{rules.Between("r", 1e-60, 1e60), "passed=3"},
			{rules.Between("fine", 1.6, 1e12), "passed=1"},
			{rules.SQLValue("SELECT sum(fine) FROM native"), "value=5"},
			{rules.SQLValue("SELECT sum(ub) FROM native"), "value=36893488147419103230"},
		}...))
}

func TestSQLiteLooseTypes(t *testing.T) {
	t.Parallel()
	e := sqliteEngine(t)
	execAll(t, e.DB, "CREATE TABLE native (n INTEGER, loose, b BOOLEAN, at DATETIME, written TEXT, raw BLOB)",
		`INSERT INTO native VALUES (1, 1, 1, '2026-01-05T09:00:00+09:00', '2026-01-05', X'FF'), (1, 1, 'true', 1767571200, '2026-01-05', X'FF'),
			('', 2.5, 'maybe', 'soon', '2026-01-06 10:00:00', X'FE'), (NULL, NULL, NULL, NULL, NULL, NULL)`)
	assertAnswers(t, e, dq.Suite{Table: "main.NATIVE", Timezone: "UTC"}, append(anyType("loose", "written", "raw"), []answer{
		{rules.AtLeast("n", 0), "failed=1"},
		{rules.Positive("n"), "failed=1"},
		{rules.Sum("n"), "value=NaN"},
		{rules.Sum("loose"), "value=4.5"},
		{rules.Max("loose"), "value=2.5"},
		{rules.In("loose", 1), "passed=2"},
		{rules.In("b", true), "passed=2"},
		{rules.NotIn("b", false), "failed=1"},
		{rules.Unique("at"), "failed=2"},
		{rules.AtLeast("at", expect.Date(2026, 1, 5)), "failed=1"},
		{rules.Freshness("at"), "not dates"},
		{rules.Max("written"), "value=2026-01-06T10:00:00Z"},
	}...))
}
