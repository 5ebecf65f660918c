package suitefile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// Neither this file nor the suites below may ever change. New keys go into current_test.go.
const version1 = "testdata/version1.yaml"

func version1Rules() []rules.Rule {
	atLeast := rules.AtLeast("", expect.Param("floor")).Spec()
	atLeast.Params = map[string]expect.Value{"floor": expect.ValueOf(0)}
	v := expect.ValueOf
	return specs(
		rules.RowCount().Named("volume").Describe("There are $[default] orders").
			Where("status <> 'test'").Where("amount > 0").WholeTable().GroupBy("channel").
			Expect(expect.Above(0), expect.Change(expect.DaysAgo(7), expect.Within(expect.Percent(50)))).
			WarnIf(expect.Not(expect.Forecast())).
			Baseline(expect.BaselineOptions{
				Runs: expect.RunsPassed, Missing: expect.MissingFail, Zero: expect.ZeroFail, Signed: true, Sensitivity: expect.SensitivityHigh,
			}).
			Weak().Dimension(rules.Timeliness).Weight(2.5).Tags("volume").Disabled().AllowNoData(),
		rules.NotNull("id", "customer_id").Expect(expect.Not(expect.Above(3))),
		rules.Between("amount", 0, 10000.01).ExcludeMin().ExcludeMax().Nulls(rules.NullsFail),
		rules.In("status", v("new"), v("010"), v(7), v("8"), v(nil), expect.Param("extra"), v("${kept}"), expect.Date(2026, 1, 5)),
		rules.CompleteWithout([]any{nil, "n/a", -1}, "street", "city"),
		rules.Matches("order_no", rules.CustomFormat{Name: "order_no", Pattern: `ORD-\d{10}`}),
		rules.Matches("legacy_no", rules.CustomFormat{Name: "order_no", Pattern: `\d{8}`}),
		rules.NotMatches("note", `\s*`),
		rules.Contains("email", "@"),
		rules.DateFormat("day", "yyyyMMdd"),
		rules.Compare("shipped_at", ">=", "paid_at"),
		rules.Percentile("amount", 0.95),
		rules.FreshnessAtEnd("created_at").Expect(expect.Below(2*time.Hour)),
		rules.Schema(map[string]rules.ColumnType{"id": rules.TypeInteger}).Exact(),
		rules.Schema(map[string]rules.ColumnType{"note": rules.TypeText}),
		rules.SQLValue("select 1").FailedRowsSQL("select 2").Inverse().FirstRow(),
		rules.SameAggregate(rules.Sum("amount"), rules.Target{Table: "ledger", Where: "1=1"}),
		rules.SameRows(rules.Target{Source: "oltp", Table: "orders", Key: []string{"order_id"}, Columns: []string{"total", "vat"}, Where: "1=1"}, "id").
			Columns("amount", "tax").Tolerance(0.01).Tolerance(0.5, "tax"),
		rules.SameRows(rules.Target{Table: "copy", Where: "1=1"}, "id").Columns("amount").Tolerance(1, "amount"),
		rules.NewTemplate("at_least", atLeast).On("quantity").Param("floor", 1),
		rules.NewTemplate("at_least", rules.Positive()).On("price"),
		rules.NewElement("mobile", rules.Matches("", rules.CNMobile), rules.NotNull().Weak()).On("phone"),
		rules.NewElement("mobile", rules.NotEmpty()).On("fax"),
	)
}

func version1Suites() []dq.Suite {
	plain := func(name, table, query string, rule rules.Rule) dq.Suite {
		return dq.Suite{
			Name: name, Table: table, Query: query, Rules: specs(rule),
			Owner: "data-platform", Timezone: "Asia/Shanghai", Params: map[string]any{"region": "north", "floor": 0},
		}
	}
	return []dq.Suite{
		{
			Name: "orders", Description: "The day's orders", Owner: "sales", Tags: []string{"sales", "daily"},
			Source: "warehouse", Table: "sales.orders", Where: "region = ${region}", TimeColumn: "created_at",
			Period: "1h", Timezone: "Asia/Shanghai", Series: "${region}", GroupBy: []string{"shop"},
			Params: map[string]any{
				"region": "north", "floor": 1.5, "shops": []any{1, "2"}, "lag": expect.ValueOf(2 * time.Hour), "since": expect.Date(2026, 1, 1),
			},
			Sample: expect.Percent(10), Session: []string{"SET work_mem = '64MB'"}, AllowNoData: true, Rules: version1Rules(),
		},
		plain("loaded(refunds)", "refunds", "", rules.RowCount()),
		plain("loaded(returns)", "returns", "", rules.RowCount()),
		plain("recent", "", "select * from orders", rules.Unique("id")),
	}
}

func TestVersion1IsStillRead(t *testing.T) {
	file, err := suitefile.ReadFile(version1)
	require.NoError(t, err)
	assert.Equal(t, version1Suites(), file.Suites)
	assertRoundTrip(t, file)
}
