package render_test

import (
	"bytes"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/render"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

const ordersSQL = `
	CREATE TABLE orders (day DATE, id INTEGER, shop TEXT, email TEXT, amount INTEGER, refund INTEGER);
	WITH RECURSIVE days(d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM days WHERE d < 39),
		ids(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM ids WHERE i < 130)
	INSERT INTO orders
	SELECT date('2026-01-01', d || ' days'), i, CASE i % 3 WHEN 0 THEN 'north' WHEN 1 THEN 'south' ELSE 'east' END,
		CASE WHEN d = 39 AND i % 20 = 0 THEN 'no address ' ELSE 'a@example.com' END, 10 + (i * 7 + d * 3) % 11, NULL
	FROM days, ids WHERE i <= CASE WHEN d = 39 THEN 40 WHEN d % 7 IN (2, 3) THEN 120 ELSE 100 END + d * d % 5;
	CREATE INDEX by_day ON orders (day)`

var ran struct {
	once    sync.Once
	reports []*dq.Report
	store   history.Store
}

// orders returns the runs of a suite on 40 days of SQLite data, which the tests share. The last day has
// too few rows, and has every status.
func orders(t *testing.T) ([]*dq.Report, history.Store) {
	ran.once.Do(func() { ran.reports, ran.store = runOrders(t) })
	require.Len(t, ran.reports, 40)
	return ran.reports, ran.store
}

func runOrders(t *testing.T) ([]*dq.Report, history.Store) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), ordersSQL)
	require.NoError(t, err)

	suite := dq.Suite{Table: "orders", Where: "day = ${DATE}", Timezone: "Asia/Shanghai", Owner: "data-platform", Rules: []rules.Rule{
		rules.NotNull("email"),
		rules.Unique("id"),
		rules.RowCount().Expect(expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(20)))),
		rules.Sum("amount").GroupBy("shop").Expect(expect.Forecast()),
		rules.Matches("email", rules.Email).FailRate(expect.AtMost(expect.Percent(0.5))).Weak().Named("emails"),
		rules.Max("amount").WarnIf(expect.Above(15)),
		rules.Min("amount").Where("shop = 'north'").Where("id = 3"),
		rules.Median("amount"),
		rules.Sum("refund").Expect(expect.Above(0)).Weak(),
		rules.NotNull("emial").Weak(),
		rules.Spec{Kind: rules.KindPositive, Columns: []string{"amount"}, Disabled: true},
	}}
	store := history.NewMemory()
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	var reports []*dq.Report
	for day := range 40 {
		report, _ := runner.Run(t.Context(), suite, dq.On(time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)))
		require.NotNil(t, report)
		reports = append(reports, report)
	}
	excluded := history.Mark{Key: history.Key{Suite: "orders"}, BusinessTime: reports[5].BusinessTime}
	require.NoError(t, history.ExcludePeriod(t.Context(), store, excluded))
	return reports, store
}

func lastOrders(t *testing.T) *dq.Report {
	reports, _ := orders(t)
	return reports[len(reports)-1]
}

const (
	markup   = "</script></style></title><img src=x onerror=alert(1)>]]>\"'&amp; `a` **b** [c](d) |\\| @e 上海"
	controls = "\x00\x1b[31m\u202e\n# f\xff"
	// shownText is how markup and control characters must be displayed.
	shownText = markup + "\ufffd\ufffd[31m\ufffd # f\ufffd"
)

// awkward returns a report with markup and control characters in every text field.
func awkward() *dq.Report {
	const s = markup + controls
	list := []string{s}
	value := expect.ValueOf(s)
	verdict := dq.Verdict{
		Status: dq.StatusFailed, Message: s, Measured: s, Notes: list,
		Metrics: map[string]expect.Value{s: value}, Forecast: &expect.Band{Reason: s},
	}
	return &dq.Report{
		ID: s, Suite: s, Description: s, Owner: s, Tags: list, Source: s, Table: s, Trigger: s, Status: s, Problems: list,
		Score: new(0.0), Scores: map[rules.Dimension]float64{s: 0}, Statements: []dq.Statement{{Source: s, SQL: s, Rules: list, Error: s}},
		Results: []dq.Result{{
			ID: s, Kind: s, Columns: list, Where: list, Description: s, Strength: s, Dimension: s, Tags: list, Expectation: s,
			Owner: s, Runbook: "javascript:" + s, Metadata: map[string]string{s: s},
			Verdict: verdict, GroupBy: list, Groups: []dq.Group{{Key: map[string]expect.Value{s: value}, Verdict: verdict}},
			Drift:       &dq.Drift{Aspect: s, Buckets: []dq.Bucket{{Label: s, Now: 1}}},
			FailingRows: []dq.Row{{Columns: list, Values: []expect.Value{value}}},
		}},
	}
}

// large returns a report whose rules share one statement. The last rule has the groups, of which a tenth failed.
func large(ruleCount, groupCount int) *dq.Report {
	r := &dq.Report{Suite: "wide", Status: dq.StatusBlocked, Statements: []dq.Statement{{SQL: "SELECT /* shared */ 1"}}}
	metrics := map[string]expect.Value{"rows": expect.ValueOf(100), "failed": expect.ValueOf(0)}
	passed := dq.Verdict{Status: dq.StatusPassed, Measured: "failed 0 of 100", Metrics: metrics}
	for i := range ruleCount {
		id := fmt.Sprintf("not_null(c%d)", i)
		r.Results = append(r.Results, dq.Result{ID: id, Kind: rules.KindNotNull, Dimension: rules.Completeness, Expectation: "failed = 0", Verdict: passed})
		r.Statements[0].Rules = append(r.Statements[0].Rules, id)
	}
	last := &r.Results[ruleCount-1]
	last.Status = dq.StatusFailed
	last.GroupBy = []string{"shop"}
	for i := range groupCount {
		g := dq.Group{Key: map[string]expect.Value{"shop": expect.ValueOf(i)}, Verdict: passed}
		if i < groupCount/10 {
			g.Status = dq.StatusFailed
		}
		last.Groups = append(last.Groups, g)
	}
	return r
}

func html(t *testing.T, store history.Store, reports ...*dq.Report) string {
	var out bytes.Buffer
	require.NoError(t, render.HTML(t.Context(), &out, render.HTMLOptions{History: store}, reports...))
	return out.String()
}
