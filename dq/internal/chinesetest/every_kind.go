package chinesetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

const everyKindTables = `
CREATE TABLE 订单 (编号 INTEGER, 日期 DATE, 门店 TEXT, 手机 TEXT, 金额 DECIMAL(10, 2),
	下单时间 TIMESTAMP, 空列 INTEGER);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1239)
INSERT INTO 订单 SELECT i, date('2025-12-06', (i / 40) || ' days'), iif(i % 4 = 0, '北', '南'),
	'13800000000',
	iif(i >= 1237, -5, 10 + i % 7), datetime('2025-12-06', (i / 40) || ' days', '9 hours'), NULL FROM n;
UPDATE 订单 SET 门店 = '西', 手机 = '无' WHERE 编号 >= 1220;
CREATE TABLE 对照 AS SELECT * FROM 订单 WHERE 编号 < 1230`

// EveryKind has a rule of each kind that SQL can run, and gives every status.
func EveryKind() dq.Suite {
	never, other := expect.Below(-100), rules.Target{Table: "对照", Where: "日期 = ${DATE}"}
	list := []rules.Rule{
		rules.AtLeast("金额", 0),
		rules.NotNull("空列").FailRate(expect.AtMost(expect.Percent(5))),
		rules.IsNull("门店"),
		rules.NotEmpty("门店"),
		rules.Complete("门店", "空列"),
		rules.Between("金额", 0, 12).ExcludeMax(),
		rules.Positive("金额").GroupBy("门店"),
		rules.Negative("金额"),
		rules.Zero("空列"),
		rules.In("门店", "北", "南"),
		rules.NotIn("门店", "西").Weak(),
		rules.Matches("手机", rules.CNMobile),
		rules.NotMatches("手机", "(?=无).*"),
		rules.Contains("手机", "138"),
		rules.NotContains("手机", "无"),
		rules.Length("手机", 11, 11),
		rules.NoWhitespace("手机"),
		rules.DateFormat("手机", "yyyyMMdd"),
		rules.Compare("金额", ">", "编号"),
		rules.Satisfies("金额 > 0").Where("编号 > 0"),
		rules.References("编号").To("对照", "编号"),
		rules.Readable("门店"),
		rules.Unique("门店"),
		rules.PrimaryKey("编号", "门店"),
		rules.NoGaps("编号").Where("编号 <> 1210"),
		rules.NoOverlaps("金额", "编号"),
		rules.RowCount().Expect(expect.Change(expect.DaysAgo(1), expect.Within(expect.Percent(20)))).GroupBy("门店"),
		rules.RowCount().Expect(expect.Delta(expect.YearAgo(), expect.AtLeast(0))).
			WarnIf(expect.Not(expect.Between(1, 5))),
		rules.Count("门店").Expect(expect.Above(0)).GroupBy("手机").PoolBelow(expect.ValueOf(100)),
		rules.DistinctCount("门店").
			Expect(expect.Or(expect.Equal(1), expect.Delta(expect.MeanOfDays(7), expect.Equal(0)))),
		rules.Sum("金额").Expect(expect.Forecast()),
		rules.Sum("空列").Expect(never),
		rules.Sum("没有").Expect(never),
		rules.Sum("门店").Expect(never),
		rules.Avg("金额").Expect(never),
		rules.AvgAllRows("金额").Expect(never).Disabled(),
		rules.Min("金额"),
		rules.Max("金额").Expect(never),
		rules.Stddev("金额").Expect(never),
		rules.Median("金额").Expect(never),
		rules.Percentile("金额", 0.9).Expect(never),
		rules.MinLength("手机").Expect(never),
		rules.MaxLength("手机").Expect(never),
		rules.Freshness("下单时间").Expect(expect.Below(90 * time.Minute)),
		rules.Schema(map[string]rules.ColumnType{"编码": "integer"}),
		rules.SchemaChange(),
		rules.Drift("金额", "门店"),
		rules.SQLRows("SELECT 1 FROM 订单 WHERE 金额 < 0"),
		rules.SQLValue("SELECT 7").Expect(never),
		rules.SameAggregate(rules.Sum("金额"), other),
		rules.SameRows(other, "编号"),
	}
	return dq.Suite{Table: "订单", TimeColumn: "日期", Timezone: "UTC", Recheck: 1, Rules: list, Monitor: &dq.Monitor{}}
}

// EveryKindRunner returns a runner for trials of [EveryKind], and its history of a month.
func EveryKindRunner(t *testing.T) (*dq.Runner, history.Store) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.Exec(everyKindTables)
	require.NoError(t, err)
	store := history.NewMemory()
	clock := func() time.Time { return time.Date(2026, 1, 6, 3, 0, 0, 0, time.UTC) }
	r := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store), dq.WithClock(clock))
	for report, err := range r.Backfill(t.Context(), EveryKind(), dq.On("2025-12-06"), dq.On("2026-01-04")) {
		require.NotNil(t, report, "%v", err)
	}
	r = r.With(dq.WithDiagnosis(diagnose.New(diagnose.Options{})), dq.WithFailingRows(dq.RowOptions{Limit: 7}),
		dq.WithNotifier(failing{}), dq.NotifyAlways(), dq.WithTrigger(dq.TriggerTrial))
	return r, store
}

// RunEveryKind returns a warehouse whose only latest report is of [EveryKind].
func RunEveryKind(t *testing.T) Warehouse {
	runner, store := EveryKindRunner(t)
	report, err := runner.Run(t.Context(), EveryKind())
	require.ErrorIs(t, err, dq.ErrBlocked)
	// These are what a user types or a program reads: keywords, a kind, the tag of monitors, and the cells of a row.
	w := Warehouse{Store: store, Latest: []*dq.Report{report}, names: []string{
		"Go", "read_as", "sum", "monitor", "diff.kind", "diff.columns", "only_here", "T09:00:00Z",
	}}
	w.addNames(report)
	return w
}
