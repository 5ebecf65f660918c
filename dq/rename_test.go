package dq_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

func TestARenamedSuiteAndRuleKeepTheirHistory(t *testing.T) {
	onEachStore(t, func(t *testing.T, b *salesBook, store history.Store) {
		ctx := t.Context()
		total := salesTotal(t, "change(value, mean 7d) within 10%")
		b.suite.Rules = []rules.Rule{total, rules.SchemaChange()}
		b.sellDaily(100, 900, 104, 50)
		before := b.backfill(salesDay(1), salesDay(3))
		require.NoError(t, history.ExcludePeriod(ctx, store, history.Mark{Key: history.Key{Suite: "sales"}, BusinessTime: before[1].BusinessTime}))

		b.exec("ALTER TABLE sales ADD COLUMN note TEXT")
		b.suite.Name, b.suite.Formerly = "shop sales", []string{"sales"}
		b.suite.Rules = []rules.Rule{total.Named("revenue").Formerly("total"), rules.SchemaChange().Named("columns").Formerly("schema_change")}
		assert.Equal(t, "102", baselineOf(t, b.run(salesDay(4), dq.WithTrigger(dq.TriggerTrial)).Verdict))
		renames, err := history.Renames(ctx, store)
		require.NoError(t, err)
		assert.Empty(t, renames, "a trial records no rename")

		after := b.backfill(salesDay(1), salesDay(4), dq.Resume())
		require.Len(t, after, 1)
		assert.Equal(t, "102", baselineOf(t, after[0].Results[0].Verdict))
		assert.Equal(t, dq.StatusFailed, after[0].Results[1].Status, "the accepted columns are kept")
		key := history.Key{Suite: "shop sales"}
		require.NoError(t, history.Accept(ctx, store, history.Acceptance{Key: key, Rule: "columns"}))
		b.run(salesDay(4))

		trend, err := dq.Trend(ctx, store, history.PointQuery{Key: key, Rules: []string{"revenue"}, Metrics: []string{"value"}})
		require.NoError(t, err)
		assert.Equal(t, []string{"100 NULL", "900 100", "104 500", "50 102"},
			lists.Map(trend, func(p dq.TrendPoint) string { return fmt.Sprint(p.Value, " ", p.Comparisons[0].Value) }))
		totals, err := history.Totals(ctx, store, history.Filter{}, history.BySuite, history.ByRule)
		require.NoError(t, err)
		assert.Equal(t, []string{"shop sales revenue 1/4", "shop sales columns 4/4"}, lists.Map(totals, func(t history.Total) string {
			return fmt.Sprintf("%s %s %d/%d", t.Suite, t.Rule, t.Rules.Passed, t.Rules.Checked())
		}))
		failing, err := history.FailingRules(ctx, store, history.Selection{})
		require.NoError(t, err)
		require.Len(t, failing, 1)
		assert.Equal(t, "revenue 2026-01-02", failing[0].Rule+" "+failing[0].Since.Format(time.DateOnly))
		old, err := dq.FindReport(ctx, store, before[0].ID)
		require.NoError(t, err)
		assert.Equal(t, "sales total", old.Suite+" "+old.Results[0].ID, "a report keeps the names of its day")
	})
}

func TestFormerIDsFollowColumnsAndElements(t *testing.T) {
	phone := rules.NewElement("phone", rules.NotNull("").Named("given").Formerly("not_null"))
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{
		rules.NotNull("a", "b").Named("required").Formerly("not_null"),
		phone.On("c").Formerly("mobile"),
		rules.NewTemplate("floor", rules.Positive("").Formerly("ignored").Metadata("a", "1")).On("d").Metadata("b", "2"),
	}}
	specs, err := suite.Expand()
	require.NoError(t, err)
	assert.Equal(t, []string{
		"required(a) [not_null(a)]", "required(b) [not_null(b)]",
		"phone.given(c) [phone.not_null(c) mobile.given(c) mobile.not_null(c)]", "floor(d) []",
	}, lists.Map(specs, func(s rules.Spec) string { return fmt.Sprint(s.Name, " ", s.Formerly) }))
	assert.Equal(t, map[string]string{"a": "1", "b": "2"}, specs[3].Metadata)
}

func TestMistakesInWhatIsAttached(t *testing.T) {
	one := []rules.Rule{rules.RowCount()}
	for want, suite := range map[string]dq.Suite{
		`"row_count" is the ID or a former ID`:   {Rules: append(one, rules.Sum("a").Formerly("row_count"))},
		`"old" is the ID or a former ID`:         {Rules: []rules.Rule{rules.Sum("a").Formerly("old"), rules.Sum("b").Formerly("old")}},
		`"t" is the suite's current name`:        {Formerly: []string{"t"}, Rules: one},
		"the runbook must be a link":             {Rules: []rules.Rule{rules.RowCount().Runbook("javascript:alert(1)")}},
		"the metadata exceeds the limit of 4000": {Rules: []rules.Rule{rules.RowCount().Metadata("a", strings.Repeat("x", 4000))}},
		"retries must be from 0 to 5, not 6":     {Retries: new(6), Rules: one},
		"run_timeout cannot be negative":         {RunTimeout: -time.Second, Rules: one},
	} {
		suite.Table = "t"
		assert.ErrorContains(t, suite.Validate(), want)
	}
}

func TestRenamingBackAndForthAndUsingTheOldNameAgain(t *testing.T) {
	onEachStore(t, func(t *testing.T, b *salesBook, store history.Store) {
		check := func(day, amount int, suite, rule string, formerly ...string) string {
			total := salesTotal(t, "change(value, last run) within 30%").Named(rule)
			b.suite.Name, b.suite.Formerly, b.suite.Rules = suite, nil, []rules.Rule{total}
			if len(formerly) > 0 {
				b.suite.Formerly, b.suite.Rules = formerly[:1], []rules.Rule{total.Formerly(formerly[1])}
			}
			return baselineOf(t, b.check(salesDay(day), amount).Verdict)
		}
		check(1, 11, "a", "x")
		assert.Equal(t, "11", check(2, 12, "b", "y", "a", "x"))
		assert.Equal(t, "12", check(3, 13, "a", "x", "b", "y"))
		assert.Equal(t, "13", check(4, 14, "b", "y", "a", "x"))
		check(5, 500, "a", "x") // an unrelated suite
		assert.Equal(t, "14", check(6, 500, "b", "y", "a", "x"))
		totals, err := history.Totals(t.Context(), store, history.Filter{Suites: []string{"b"}}, history.ByRule)
		require.NoError(t, err)
		require.Len(t, totals, 1)
		series, err := history.MetricSeries(t.Context(), store, history.PointQuery{Key: history.Key{Suite: "b"}, Rules: []string{"y"}, Metrics: []string{"value"}})
		require.NoError(t, err)
		assert.Equal(t, []int{5, 5}, []int{totals[0].Rules.Checked(), len(series)})
	})
}
