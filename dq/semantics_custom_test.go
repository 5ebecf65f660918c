package dq_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestTheAliasesOfAQuery(t *testing.T) {
	runner, _ := shopRunner(t)
	for _, c := range []struct {
		query, expectation string
		want               dq.Status
		says               string
	}{
		{"select 1, 7 as Late", "late = 7 and value = 1", dq.StatusPassed, "Late 7"},
		{"select 0, 0.9 as rate", "rate < 1%", dq.StatusFailed, "rate 90%"},
		{"select null", "value = 0", dq.StatusNoData, "no row, or NULL"},
		{"select 0, null as late", "late = 0", dq.StatusNoData, "late is undefined"},
		{"select '0' || ''", "value = 0", dq.StatusError, "cannot be compared"},
		{"select 0, 5 as value", "value = 0", dq.StatusError, "first column"},
		{"select 0 as late", "lost = 0", dq.StatusError, `no metric "lost"`},
		{"select 0 as late, 5 as LATE", "late = 0", dq.StatusError, `no metric "late"`},
		{"select 0, 0.9 as rate, 0.8 as rate", "rate < 1%", dq.StatusError, `no metric "rate"`},
	} {
		result := resultOf(t, runner, rules.SQLValue(c.query).Expect(reading(c.expectation)))
		assert.Equal(t, c.want, result.Status, c.query)
		assert.Contains(t, result.Message, c.says, c.query)
	}
}

func TestCustomSQLKnowsItsRuleAndItsSuite(t *testing.T) {
	runner, _ := shopRunner(t)
	suite := dq.Suite{Table: "orders", GroupBy: []string{"SHOP", "day"}, Rules: []rules.Rule{
		rules.SQLValue(`select count(*), ${dqc_rule_id} as id, 'is ${dqc_rule_description}' as said from
			(select max(${target_column}) from ${table_name} where ${partition} and ${where_expr} group by ${group_columns})`).
			On("amount").Named("it's").Describe("o'clock"),
	}}
	result := measured(t, runner, suite).Results[0]
	assert.Equal(t, "4 it's is o'clock", fmt.Sprint(result.Metrics["value"], result.Metrics["id"], result.Metrics["said"]))
	assert.Empty(t, result.Groups)
}

func TestFailedRowsSQLChoosesTheRowsToShow(t *testing.T) {
	runner, _ := shopRunner(t, dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	const refunds = "from @[tableName] where ${partition} and amount < 0"
	for _, rule := range []rules.Rule{
		rules.SQLRows("select id " + refunds).FailedRowsSQL("select amount " + refunds),
		rules.SQLValue("select count(*) " + refunds).Expect(expect.Equal(0)).FailedRowsSQL("select amount " + refunds),
	} {
		assert.Equal(t, "[amount=-3]", fmt.Sprint(resultOf(t, runner, rule).FailingRows))
	}
}

func TestAnElementRunsEachOfItsRulesOnTheColumn(t *testing.T) {
	runner, _ := shopRunner(t)
	address := rules.NewElement("address", rules.Matches("", rules.Email), rules.Length("", 1, 50), rules.NotNull("").Weak())
	report := measured(t, runner, dailyOrders(address.On("email")))
	assert.Equal(t, []dq.Status{dq.StatusFailed, dq.StatusPassed, dq.StatusFailed}, statusesOf(report))
	assert.Equal(t, []rules.Strength{rules.Strong, rules.Weak}, []rules.Strength{report.Results[0].Strength, report.Results[2].Strength})
}

func TestAFormatGivenToATemplateReplacesItsPattern(t *testing.T) {
	runner, _ := shopRunner(t)
	use := rules.NewTemplate("shaped", rules.Matches("", ".*")).On("email").Spec()
	use.Format = rules.Email
	assert.Equal(t, "failed 1 of 3", resultOf(t, runner, use).Measured)
}

func TestAMisspeltNameInDoubleQuotesIsNoString(t *testing.T) {
	runner, _ := shopRunner(t)
	for _, rule := range []rules.Rule{
		rules.Satisfies(`"emial" <> ''`), rules.NotNull("email").Where(`"shpo" = 'south'`), rules.SQLRows(`select 1 from orders where "emial" is null`),
	} {
		result := resultOf(t, runner, rule)
		assert.Equal(t, dq.StatusError, result.Status, result.ID)
		assert.Contains(t, result.Message, "no such column")
	}

	lenient, err := sqlite.Open(":memory:?_dqs=1")
	require.NoError(t, err)
	defer lenient.Close()
	_, err = lenient.Exec(`select "text"`)
	assert.NoError(t, err)
}
