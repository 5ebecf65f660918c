package dialecttest

import (
	"math/big"
	"testing"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func (h *harness) filters(t *testing.T) {
	suite := h.on(t, plain())
	suite.Where = "WHERE region = 'x' OR id = 7; -- rows 1, 2, 3 and 7"
	suite.Params = map[string]any{"low": -2, "keys": []string{"a", "c"}, "half": 0.5, "yes": true}
	h.verify(t, suite, []check{
		{"a suite's filter may have a WHERE, a semicolon and a comment", rules.RowCount(), "value=4"},
		{"a rule's OR stays inside the suite's filter", rules.RowCount().Where("id = 1 or id = 4"), "value=1"},
		{"a filter may start with AND", rules.RowCount().Where("And id > 1 /* ; */"), "value=3"},
		{"scope: table drops the suite's filter", rules.RowCount().WholeTable(), "value=7"},
		{"?, %, $1, :: and '' reach the engine intact",
			rules.Satisfies("k NOT IN ('?', '$1', '::', 'it''s') AND k LIKE 'a%' -- why?"), "passed=2 failed=1"},
		{"a negative parameter does not start a comment", rules.Satisfies("n-${low} = 0"), "passed=1 failed=2"},
		{"a list is a parameter", rules.Satisfies("k IN (${keys})"), "passed=2 failed=1"},
		{"a fraction is a parameter", rules.Satisfies("n > #{half}"), "passed=1 failed=2"},
		{"a boolean is a parameter", rules.Satisfies("paid = ${yes}"), "passed=3"},
		{"a bound may be a parameter", rules.AtLeast("n", expect.Param("low")).ExcludeMin(), "passed=2 failed=1"},
	})

	query := dq.Suite{Name: "query", Query: "SELECT id, k, n * 2 AS twice FROM plain WHERE id <= 6;", Where: "id > 1"}
	h.verify(t, query, []check{
		{"a suite may check a query", rules.Sum("twice"), "rows=5 value=28"},
		{"a query has keys", rules.Unique("k"), "passed=2 failed=3"},
		{"a query stands for the table in custom SQL",
			rules.SQLRows("SELECT id FROM @[tableName] WHERE twice = 4"), "failed=2"},
	})
}

func (h *harness) groups(t *testing.T) {
	suite := h.on(t, plain())
	suite.GroupBy = []string{"region"}
	h.verify(t, suite, []check{
		{"each group is judged, NULL is one, and the rule takes the worst", rules.Positive("n"),
			"failed rows=7 passed=4 fail_rate=2/7; " +
				"[x] failed fail_rate=2/3; [y] passed passed=2; [NULL] passed skipped=1"},
		{"a group outside the rule's filter is not one of its own",
			rules.RowCount().Where("id <= 4"), "value=4; [x] value=3; [y] value=1"},
		{"a group without values has no data",
			rules.Sum("m").Expect(expect.AtLeast(0)),
			"no_data; [x] passed value=0; [y] passed value=3; [NULL] no_data"},
		{"a key repeats only within its group",
			rules.Unique("k"), "failed=4; [x] passed=1 failed=2; [y] failed=2; [NULL] passed passed=1 skipped=1"},
		{"each group has its own median", rules.Median("n"), "rows=7; [x] value=0; [y] value=2; [NULL] value=9"},
		{"a pattern matched in Go has groups",
			rules.Matches("k", "(?=a)a"), "passed=2; [x] passed=2 failed=1; [y] failed=2; [NULL] failed=1 skipped=1"},
		{"groups may be of several columns, and of dates", rules.RowCount().GroupBy("born", "m").Where("id <= 4"),
			"value=4; [2026-01-04,0] value=1; [2026-01-05,0] value=2; [2026-01-06,3] value=1"},
		{"groups may be of decimals and doubles", rules.RowCount().GroupBy("price", "ratio").Where("id IN (3, 4)"),
			"value=2; [0.71,0.36640625] value=1; [1.5,1.5] value=1"},
	})
}

func (h *harness) empty(t *testing.T) {
	suite := h.on(t, table{"vacant", []Column{
		column("id", Integer), column("k", Text), column("born", Date), column("ratio", Double),
	}})
	some := expect.AtLeast(0)
	h.verify(t, suite, []check{
		{"a row rule does not pass an empty table", rules.NotNull("id"), "no_data rows=0 failed=0 fail_rate=NULL"},
		{"a pattern does not pass an empty table", rules.Matches("k", "a"), "no_data rows=0"},
		{"uniqueness does not pass an empty table", rules.Unique("id"), "no_data rows=0 distinct=0"},
		{"allow_no_data passes an empty table", rules.NotNull("k").AllowNoData(), "passed"},
		{"an empty table has 0 rows", rules.RowCount().Expect(expect.Above(0)), "failed value=0"},
		{"a count of no rows is 0", rules.Count("k").Expect(some), "passed value=0"},
		{"a sum of no rows is undefined", rules.Sum("id").Expect(some), "no_data value=NULL"},
		{"a mean of no rows is undefined", rules.Avg("ratio").Expect(some), "no_data value=NULL"},
		{"the least of no rows is undefined", rules.Min("id").Expect(some), "no_data value=NULL"},
		{"stddev of no rows is undefined", rules.Stddev("ratio").Expect(some), "no_data value=NULL"},
		{"max_length of no rows is undefined", rules.MaxLength("k").Expect(some), "no_data value=NULL"},
		{"a median of no rows is undefined", rules.Median("id").Expect(some), "no_data value=NULL"},
		{"freshness of no rows is undefined",
			rules.Freshness("born").Expect(expect.Below(time.Hour)), "no_data value=NULL"},
		{"no groups at all are one empty group",
			rules.RowCount().GroupBy("k").Expect(expect.Above(0)), "failed value=0"},
	})

	suite = h.on(t, plain())
	suite.Where = "id > 7"
	h.verify(t, suite, []check{
		{"a missing partition does not pass", rules.NotNull("id").Where("n > 0"), "no_data rows=0"},
	})
}

func (h *harness) sampling(t *testing.T) {
	const rows = 400
	ids := make([]any, rows)
	for i := range ids {
		ids[i] = i + 1
	}
	suite := h.on(t, table{"many", []Column{column("id", Integer, ids...)}})
	suite.Sample = expect.Percent(25)
	// The bounds are more than six standard deviations from the mean.
	report := h.verify(t, suite, []check{
		{"a sample keeps each row with its probability", rules.RowCount().Expect(expect.Between(45, 155)), "passed"},
		{"a sample is drawn once a statement", rules.Between("id", 1, rows), "passed failed=0 skipped=0"},
		{"a sample is drawn from all of the table", rules.Avg("id").Expect(expect.Between(125, 275)), "passed"},
		{"extremes ignore a sample", rules.Max("id"), "rows=400 value=400"},
		{"uniqueness ignores a sample", rules.Unique("id"), "rows=400 distinct=400"},
	})
	if n := report.Results[1].Metrics["passed"].Rat(); n != nil && n.Cmp(big.NewRat(155, 1)) > 0 {
		t.Errorf("contract broken: counts of a sample are not scaled, but %s rows passed", n.RatString())
	}
}
