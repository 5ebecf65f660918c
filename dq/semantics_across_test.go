package dq_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestEachAggregateIsSetAgainstTheOtherTables(t *testing.T) {
	db := twoTables(t, 1, "n INTEGER", "VALUES (2), (2), (-4), (NULL)", "VALUES (-1), (-3)")
	runner := bothWays(dq.SQL(db, sqlite.Dialect()))
	for want, of := range map[string]rules.ValueRule{ // value, other, difference and its rate
		"4 2 2 1":                        rules.RowCount(),
		"3 2 1 0.5":                      rules.Count("n"),
		"2 2 0 0":                        rules.DistinctCount("n"),
		"0 -4 4 1":                       rules.Sum("n"),
		"0 -2 2 1":                       rules.Avg("n"),
		"-4 -3 1 0.33333333333333333333": rules.Min("n"),
		"2 -1 3 3":                       rules.Max("n"),
	} {
		for _, source := range []string{"", "copy"} {
			result := measured(t, runner, onA(rules.SameAggregate(of, tableB(source)))).Results[0]
			m := result.Metrics
			assert.Equal(t, want, fmt.Sprint(m["value"], m["other"], m["difference"], m["difference_rate"]), result.ID)
			assert.Equal(t, m["value"] == m["other"], result.Status == dq.StatusPassed, result.ID)
		}
	}
}

func TestAnAggregateAgainstAnEmptyTable(t *testing.T) {
	db := twoTables(t, 1, "n INTEGER", "VALUES (5)", "SELECT 1 WHERE 0")
	report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect())), onA(
		rules.SameAggregate(rules.RowCount(), tableB("")), rules.SameAggregate(rules.RowCount().Where("n > 5"), tableB("")),
		rules.SameAggregate(rules.Sum("n"), tableB("")),
	))
	assert.Equal(t, []dq.Status{dq.StatusFailed, dq.StatusPassed, dq.StatusNoData}, statusesOf(report))
	assert.Equal(t, "1 0", fmt.Sprint(report.Results[0].Metrics["difference_rate"], report.Results[1].Metrics["difference_rate"]))
}

func TestOnlyItsOwnFilterAppliesToTheOtherTable(t *testing.T) {
	runner, _ := shopRunner(t)
	for filter, want := range map[string]int{"1=1": 5, "day < ${DATE}": 2} {
		result := resultOf(t, runner, rules.SameAggregate(rules.RowCount().Where("id = 3"), rules.Target{Table: "orders", Where: filter}))
		assert.Equal(t, expect.ValueOf(want), result.Metrics["other"], filter)
	}
	_, err := runner.Run(t.Context(), dailyOrders(rules.SameRows(rules.Target{Table: "orders"}, "id")))
	assert.ErrorContains(t, err, "set to.where")
}

func TestKeysPairByPositionAndTakeNoTolerance(t *testing.T) {
	db := twoTables(t, 1, "x INTEGER, y INTEGER, n INTEGER", "VALUES (1, 2, 10), (3, 4, 10)", "VALUES (2, 1, 11), (4, 4, 10)")
	for _, source := range []string{"", "copy"} {
		to := tableB(source)
		to.Key = []string{"y", "x"}
		report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect())), onA(rules.SameRows(to, "x", "y").Columns("n").Tolerance(5)))
		assert.Equal(t, "1 1 1 0", outcome(report.Results[0]))
	}
}
