// Package chinesetest has runs on tables with Chinese names, so that a test can find every English word in what is
// shown of them.
package chinesetest

import (
	"context"
	"regexp"
	"slices"
	"strings"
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

const (
	days    = 30
	runbook = "https://127.0.0.1/处理手册"
)

const tables = `
	CREATE TABLE 订单 (日期 DATE, 编号 INTEGER, 门店 TEXT, 渠道 TEXT, 电话 TEXT, 金额 INTEGER, 退款 INTEGER);
	WITH RECURSIVE days(d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM days WHERE d < 29),
		ids(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM ids WHERE i < 130)
	INSERT INTO 订单
	SELECT date('2026-01-01', d || ' days'), i,
		CASE WHEN i = 1 THEN '拉萨' WHEN i % 3 = 0 THEN '北京' WHEN i % 3 = 1 THEN '上海' ELSE '深圳' END,
		CASE WHEN d = 29 AND i > 4 THEN '直播' WHEN i % 2 = 0 THEN '线上' ELSE '线下' END,
		CASE WHEN d = 29 AND i % 3 = 0 THEN '未填写' ELSE '138' || (10000000 + i) END,
		CASE WHEN d IN (24, 29) AND i IN (3, 6, 9) THEN -5 WHEN d = 29 THEN 30 + i % 7
			ELSE 10 + (i * 7 + d * 3) % 11 END, NULL
	FROM days, ids
	WHERE i <= CASE WHEN d = 29 THEN 40 WHEN d % 7 IN (2, 3) THEN 120 ELSE 100 END + (d < 29) * d * d % 5`

func suites() []dq.Suite {
	orders := dq.Suite{Table: "订单", TimeColumn: "日期", Timezone: "Asia/Shanghai", Owner: "数据平台组", Rules: []rules.Rule{
		rules.AtLeast("金额", 0).Describe("订单金额不能为负"),
		rules.Unique("编号"),
		rules.RowCount().Expect(expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(40)))),
		rules.Sum("金额").Expect(expect.Forecast()).Weak(),
		rules.Length("电话", 11, 11).GroupBy("门店").PoolBelow(expect.ValueOf(5)).Runbook(runbook),
		rules.Drift("渠道").Weak(), rules.Drift("金额").Weak(), rules.Drift("电话").Weak(),
		rules.Max("金额").WarnIf(expect.Above(25)),
		rules.Avg("金额").Expect(expect.Change(expect.DaysAgo(60), expect.Within(expect.Percent(20)))),
		rules.Freshness("日期").Expect(expect.Below(48 * time.Hour)),
		rules.Spec{Kind: rules.KindPositive, Columns: []string{"金额"}, Disabled: true},
	}}
	small := orders
	small.Owner, small.Rules = "", []rules.Rule{rules.NotNull("编号")}
	daily, shops, stock := small, small, small
	daily.Name, daily.DependsOn = "销售日报", []string{"订单"}
	shops.Name, shops.Owner = "门店", "零售组"
	stock.Name = "库存"
	return []dq.Suite{orders, daily, shops, stock}
}

// Warehouse is a month of runs.
type Warehouse struct {
	Store history.Store
	// Latest has the reports of the last day. The first has every status, and holds up the second.
	Latest []*dq.Report
	names  []string
}

// Run checks each day. One suite stops three days early. The options apply to the last day.
func Run(t *testing.T, options ...dq.Option) Warehouse {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), tables)
	require.NoError(t, err)

	w, all := Warehouse{Store: history.NewMemory()}, suites()
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(w.Store),
		dq.WithFailingRows(dq.RowOptions{Limit: 3}), dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	for day := 1; day <= days; day++ {
		switch day {
		case days - 2:
			all = all[:3]
		case days:
			noData := rules.Sum("退款").Expect(expect.Above(0)).Weak()
			all[0].Rules = append(all[0].Rules, noData, rules.NotNull("电活"))
			runner = runner.With(dq.WithNotifier(failing{})).With(options...)
		}
		now := time.Date(2026, 1, day+1, 0, 0, 0, 0, time.UTC)
		batch, _ := runner.RunAll(t.Context(), all, dq.WithClock(func() time.Time { return now }))
		require.Len(t, batch.Reports, len(all))
		w.Latest = batch.Reports
		for _, r := range batch.Reports {
			w.addNames(r)
		}
	}
	excluded := history.Mark{Key: history.Key{Suite: "订单"}, BusinessTime: w.Latest[0].BusinessTime.AddDate(0, 0, -20)}
	require.NoError(t, history.ExcludePeriod(t.Context(), w.Store, excluded))
	return w
}

// failing gives each report a problem.
type failing struct{}

func (failing) Notify(context.Context, dq.Notification) error { return context.DeadlineExceeded }

func (w *Warehouse) addNames(r *dq.Report) {
	w.names = append(w.names, r.ID, r.Batch)
	for _, result := range r.Results {
		w.names = append(w.names, result.ID)
	}
}

var latin = regexp.MustCompile(`.{0,20}[A-Za-z]+.{0,20}`)

// English returns the parts of a text that have Latin letters, apart from IDs, links, SQL, JSON and NULL.
func (w Warehouse) English(text string) []string {
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	names := append([]string{"SQL", "JSON", "NULL", "https://"}, w.names...)
	for _, name := range slices.SortedFunc(slices.Values(names), longestFirst) {
		text = strings.ReplaceAll(text, name, "")
	}
	return slices.Compact(slices.Sorted(slices.Values(latin.FindAllString(text, -1))))
}
