package enginetest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// generated is a row as sqlc declares it.
type generated struct {
	ID    int32              `db:"id"`
	N     pgtype.Numeric     `db:"n"`
	M     pgtype.Numeric     `db:"m"`
	Day   pgtype.Date        `db:"day"`
	Clock pgtype.Timestamp   `db:"clock"`
	At    pgtype.Timestamptz `db:"at"`
	I     pgtype.Int8        `db:"i"`
	R     pgtype.Float4      `db:"r"`
	F     pgtype.Float8      `db:"f"`
	S     pgtype.Text        `db:"s"`
	B     pgtype.Bool        `db:"b"`
	U     pgtype.UUID        `db:"u"`
	G     *uuid.UUID         `db:"g"`
	NU    uuid.NullUUID      `db:"nu"`
	Tod   pgtype.Time        `db:"tod"`
	Span  pgtype.Interval    `db:"span"`
	Took  *time.Duration     `db:"took"`
}

const aUUID = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"

// generatedRows gives a table, and its rows as pgx scans them.
func generatedRows(t *testing.T) (dq.Source, []generated) {
	d := enginetest.Postgres(t)
	execAll(t, d.DB, `CREATE TABLE t (id int, n numeric, m numeric, day date, clock timestamp, at timestamptz, i bigint,
			r real, f float8, s text, b bool, u uuid, g uuid, nu uuid, tod time, span interval, took interval)`,
		strings.ReplaceAll(`INSERT INTO t VALUES
			(1, 9, 10, '2011-11-15', '2011-11-15 01:00', '2011-11-15 01:00-05', 9, 0.1, 0.1, $U, true, $U, $U, $U,
				'09:30', '1 day', '24 hours'),
			(2, 1.0, 1, '2011-11-16', '2011-11-15 23:30', '2011-11-15 23:30+00', 1, 0.7, 0.7, '1.0', false, $U, $U, $U,
				'10:00:00.5', '24 hours', '90 minutes'),
			(3, 1.00, 'NaN', 'infinity', '-infinity', 'infinity', 10, 'NaN', 2, '1.00', true, md5(random()::text)::uuid, NULL, NULL,
				'23:00', '1 mon', '1 second'),
			(4, 'Infinity', 5, '2011-11-14', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`,
			"$U", "'"+aUUID+"'"),
		"INSERT INTO t (id) VALUES (5)")
	conn, err := pgx.Connect(t.Context(), d.DSN)
	require.NoError(t, err)
	defer func() { require.NoError(t, conn.Close(t.Context())) }()
	found, err := conn.Query(t.Context(), "SELECT * FROM t ORDER BY id")
	require.NoError(t, err)
	rows, err := pgx.CollectRows(found, pgx.RowToStructByName[generated])
	require.NoError(t, err)
	return dq.SQL(d.DB, postgres.Dialect()), rows
}

// assertMetrics runs rules on the table t of a source, in New York.
func assertMetrics(t *testing.T, source dq.Source, answers []answer, options ...dq.Option) *dq.Report {
	t.Helper()
	suite := dq.Suite{Table: "t", Timezone: "America/New_York"}
	for i, a := range answers {
		spec := a.rule.Spec()
		spec.Name = fmt.Sprint("rule ", i)
		suite.Rules = append(suite.Rules, spec)
	}
	report, err := dq.NewRunner(source, options...).Run(t.Context(), suite)
	require.NotNil(t, report, err)
	for i, a := range answers {
		for pair := range strings.FieldsSeq(a.want) {
			metric, want, _ := strings.Cut(pair, "=")
			result := report.Results[i]
			assert.Equal(t, want, result.Metrics[metric].String(), "%.200s: %s: %.300s", a.rule.Spec().ID(), metric, result.Message)
		}
	}
	return report
}

func TestPgtypeFieldsGiveTheAnswersOfTheirTable(t *testing.T) {
	t.Parallel()
	table, rows := generatedRows(t)
	the15th := expect.Date(2011, 11, 15)
	everywhere := []answer{
		{rules.Compare("n", ">=", "m"), "passed=2 failed=2"},
		{rules.Unique("n"), "failed=2"},
		{rules.AtLeast("n", 0), "failed=1"},
		{rules.NotIn("n", "1.000"), "failed=2"},
		{rules.Sum("m"), "value=NaN"},
		{rules.References("i").To("t", "n"), "passed=2"},
		{rules.In("day", the15th), "passed=1"},
		{rules.AtLeast("day", the15th), "passed=2"},
		{rules.Between("clock", the15th, the15th), "passed=2"},
		{rules.Compare("clock", "=", "at"), "passed=1"},
		{rules.Compare("i", "<=", "n"), "passed=2"},
		{rules.Compare("r", "=", "f"), "passed=2"},
		{rules.Unique("s"), "failed=0"},
		{rules.In("b", true), "passed=2"},
		{rules.Matches("u", rules.UUID), "passed=3"},
		{rules.Compare("u", "=", "g"), "passed=2"},
		{rules.NotNull("nu"), "failed=3"},
		{rules.Unique("span"), "failed=2"},
		{rules.Schema(map[string]rules.ColumnType{
			"n": rules.TypeNumber, "day": rules.TypeDate, "clock": rules.TypeTimestamp, "at": rules.TypeTimestamp,
			"i": rules.TypeInteger, "r": rules.TypeNumber, "s": rules.TypeText, "b": rules.TypeBoolean, "u": rules.TypeText,
		}), "failed=0"},
	}
	all := slices.Concat(everywhere, []answer{
		{rules.Min("day"), "value=2011-11-14"},
		{rules.Max("day"), "value=+Inf"},
		{rules.Max("clock"), "value=2011-11-15T23:30:00-05:00"},
		{rules.Compare("day", "<=", "at"), "passed=2"},
		{rules.Compare("day", "<", "clock"), "passed=1"},
		{rules.References("clock").To("t", "at"), "passed=1"},
		{rules.NotIn("g", aUUID), "failed=2"},
		{rules.Compare("s", "=", "u"), "passed=1"},
		{rules.References("s").To("t", "nu"), "passed=1"},
		{rules.AtMost("tod", 10*time.Hour), "passed=1"},
		{rules.AtLeast("span", 30*24*time.Hour), "passed=1"},
		{rules.Between("took", time.Minute, 2*time.Hour), "passed=1"},
		{rules.Compare("span", "=", "took"), "passed=1"},
		{rules.References("span").To("t", "took"), "passed=2"},
		{rules.Max("span"), "value=30d"},
		{rules.Sum("r").GroupBy("id"), "rows=5"},
	})
	t.Run("table", func(t *testing.T) { assertMetrics(t, table, all) })
	t.Run("slice", func(t *testing.T) { assertMetrics(t, dq.Slice(rows), all) })
	t.Run("fixture", func(t *testing.T) { assertMetrics(t, dqtest.Load(t, dqtest.Rows("t", rows)).Source, everywhere) })

	other, there := dq.WithSource("pg", table), rules.Target{Source: "pg", Table: "t"}
	var keys []answer
	for column, n := range map[string]int{"n": 4, "day": 4, "clock": 3, "at": 3, "r": 2, "u": 3, "tod": 3, "span": 3, "took": 3} {
		keys = append(keys, answer{rules.References(column).ToTarget(there), fmt.Sprint("passed=", n)})
	}
	t.Run("slice against table", func(t *testing.T) {
		assertMetrics(t, dq.Slice(rows), append(keys, answer{rules.SameRows(there), "passed=5"}), other)
	})
	t.Run("iterator against table", func(t *testing.T) { assertMetrics(t, dq.Seq(slices.Values(rows)), keys, other) })

	t.Run("what Value gives is still read", func(t *testing.T) {
		assertMetrics(t, dq.Slice(rows), []answer{
			{rules.Matches("n", `\d\.\d\d`), "passed=1"}, {rules.Contains("tod", "09:30"), "passed=1"},
			{rules.Positive("s"), "passed=2"},
		})
		assertMetrics(t, dq.Slice([]struct{ ID uuid.UUID }{{}}), []answer{{rules.NotNull("id"), "passed=1"}})
	})
	t.Run("maps whose types are not known", func(t *testing.T) {
		row := map[string]any{"n": rows[0].N, "m": rows[0].M, "day": rows[0].Day, "at": rows[0].At, "u": rows[0].U}
		assertMetrics(t, dq.Seq(slices.Values([]map[string]any{row})), []answer{
			{rules.Compare("n", ">=", "m"), "failed=1"}, {rules.In("day", the15th), "passed=1"},
			{rules.Compare("day", "<", "at"), "passed=1"}, {rules.NotIn("u", aUUID), "failed=1"},
		})
	})
}

func TestADraftOfAnyTypeRunsAndPasses(t *testing.T) {
	t.Parallel()
	_, few := generatedRows(t)
	rows := slices.Repeat(few[:2], 100)
	pg, my := postgresEngine(t), mysqlEngine(t)
	execAll(t, pg.DB, "CREATE TYPE mood AS ENUM ('sad', 'ok')", `CREATE TABLE t AS SELECT md5(random()::text)::uuid AS id,
		CAST('ok' AS mood) AS mood, CAST('{"a": 1}' AS json) AS j, CAST('"b"' AS jsonb) AS jb, time '09:30' AS tod,
		i * interval '1 ms' AS span, CAST(i AS money) AS cash, ARRAY[i] AS list,
		CASE WHEN i = 1 THEN CAST('NaN' AS float8) ELSE i END AS f FROM generate_series(1, 200) i`)
	execAll(t, my.DB, "CREATE TABLE t (mood ENUM('sad', 'ok'), j JSON, tod TIME)",
		"INSERT INTO t VALUES "+strings.Repeat(`('ok', '{"a": 1}', '09:30'), `, 199)+`('ok', '{"a": 1.0}', '10:00')`)
	for name, source := range map[string]dq.Source{
		"PostgreSQL": dq.SQL(pg.DB, pg.Dialect), "MySQL": dq.SQL(my.DB, my.Dialect), "Go": dq.Slice(rows),
	} {
		p, err := profile.Table(t.Context(), source, "t", profile.Options{})
		require.NoError(t, err, name)
		assert.Regexp(t, `tod +time_of_day +0 +\d +9h30m to `, p.String(), name)
		suite := p.Suggest().Suite()
		for _, rule := range suite.Rules {
			if spec := rule.Spec(); len(spec.Columns) > 0 && slices.Contains([]string{"j", "u", "tod"}, spec.Columns[0]) {
				assert.Equal(t, rules.KindNotNull, spec.Kind, name)
			}
		}
		_, err = dq.NewRunner(source).Run(t.Context(), suite)
		assert.NoError(t, err, name)
	}
}

func TestAPartitionIsNamedAsASuiteTakesIt(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	execAll(t, e.DB, `CREATE SCHEMA "Sales"`, `CREATE TABLE "Sales"."Pt" (n int) PARTITION BY LIST (n)`,
		`CREATE TABLE "Sales"."Pt_25" PARTITION OF "Sales"."Pt" FOR VALUES IN (25)`,
		`CREATE TABLE "Pt.26" PARTITION OF "Sales"."Pt" FOR VALUES IN (26)`,
		`CREATE TABLE 订单 PARTITION OF "Sales"."Pt" FOR VALUES IN (27)`)
	source := dq.SQL(e.DB, e.Dialect)
	partitions, err := profile.Partitions(t.Context(), source, `"Sales"."Pt"`)
	require.NoError(t, err)
	assert.Equal(t, []string{`"Pt.26"`, `"Sales"."Pt_25"`, "订单"}, partitions)
	for _, name := range partitions {
		assert.NoError(t, dq.NewRunner(source).Validate(t.Context(), dq.Suite{Table: name, Rules: []rules.Rule{rules.NotNull("n")}}))
	}
}
