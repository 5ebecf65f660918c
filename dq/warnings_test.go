package dq_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func ExampleSuite_Warnings() {
	suite := dq.Suite{Table: "orders_${year}${month-1}", Rules: []rules.Rule{
		rules.NotNull("email").WarnIf(expect.Above(0)),
	}}
	for _, warning := range suite.Warnings() {
		fmt.Println(warning)
	}
	// Output:
	// ${year} does not move with ${month-1}, so together they are wrong whenever the offset crosses into another year; write one variable with a layout, such as ${month-1:yyyyMM}
	// rule not_null(email): warn_if can never warn: whenever failed > 0, the rule fails its expectation failed = 0; write an expect that allows more or, to warn and never block, write strength: weak
}

// adviceOn gives the one warning of a valid rule after its field, or "" if it has none.
func adviceOn(t *testing.T, rule rules.Rule) string {
	t.Helper()
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rule}}
	require.NoError(t, suite.Validate())
	warnings := suite.Warnings()
	if len(warnings) == 0 {
		return ""
	}
	require.Len(t, warnings, 1)
	return warnings[0].Field + ": " + warnings[0].Message
}

func TestAWarnIfThatCanNeverWarnGetsAWarning(t *testing.T) {
	rows, mean, age := rules.NotNull("a").Spec(), rules.Avg("a").Spec(), rules.Freshness("a").Spec()
	for _, c := range []struct {
		rule           rules.Spec
		expect, warnIf string
		never          bool
	}{
		{rows, "", "failed > 0", true},
		{rows, "", "> 10", true},
		{rows, "", "fail_rate > 1%", true},
		{rows, "", "failed != 0 or fail_rate > 0%", true},
		{rows, "failed <= 5", "failed > 5", true},
		{rows, "failed < 6", "failed > 5", true},
		{rows, "pass_rate >= 99%", "fail_rate > 1%", true},
		{rows, "pass_rate = 100%", "failed > 0", true},
		{rows, "failed <= 5", "failed < 0", true},
		{mean, "value between 1 and 2", "value > 2", true},
		{mean, "", "value > 2 and value < 1", true},
		{age, "value < 1h", "value > 2h", true},

		{rows, "failed <= 5", "failed > 4", false},
		{rows, "", "rows < 100", false},
		{rows, "", "pass_rate < 50%", false}, // rows may be skipped
		{rows, "pass_rate >= 99%", "fail_rate > 0.9%", false},
		{rows, "fail_rate < 1%", "failed > 1000000", false},
		{rows, "failed <= ${most}", "failed > 0", false},
		{rows, "", "change(rows, 1d) > 10%", false},
		{rows, "", "not forecast(rows)", false},
		{mean, "value < 6", "value > 5", false},
		{mean, "", "value < -5", false},
		{age, "value < 2h", "value > 1h", false},
	} {
		c.rule.Expect, c.rule.WarnIf = reading(c.expect), reading(c.warnIf)
		if advice := adviceOn(t, c.rule); c.never {
			assert.Contains(t, advice, "warn_if: warn_if can never warn", "%s, %s", c.expect, c.warnIf)
		} else {
			assert.Empty(t, advice)
		}
	}
}

func TestOtherSettingsThatGetAWarning(t *testing.T) {
	filled := rules.NotNull("a")
	expecting := func(text string) rules.Spec { // as a file has it, since a builder names the metric
		spec := filled.Spec()
		spec.Expect = reading(text)
		return spec
	}
	for _, c := range []struct {
		rule rules.Rule
		want string
	}{
		{rules.SQLRows("select 1").Describe("order $[id] is bad"), "description: $[id] in the description is not filled in"},
		{expecting(">95"), "read as failed > 95, which fails when no row is bad; for a share of good rows, write pass_rate > 95%"},
		{expecting(">= 0.995"), "write pass_rate >= 99.5%"},
		{expecting("> 1000"), "is bad; to keep this reading, write failed > 1000"},
		{filled.Where("dt = '${date}'").Where("hr = ${hour-1}"), "where: ${date} does not move with ${hour-1}"},
		{filled.Where("dt = '${DATE-1:yyyy/MM/dd}'"), "where: ${DATE-1:yyyy/MM/dd} is not filled in"},
		{rules.NewTemplate("strict", filled.WarnIf(expect.Above(0))).On("b"), "can never warn"},
	} {
		assert.Contains(t, adviceOn(t, c.rule), c.want)
	}
	for _, rule := range []rules.Rule{
		rules.SQLRows("select 1").Describe("$[default] of $[Rows]"), rules.SQLValue("select 1 as id").Describe("$[id]"),
		expecting("failed > 95"), expecting("< 5"), rules.RowCount().Expect(reading("> 95")),
		filled.Where("m = ${month-1:yyyyMM} and y = ${year}"), filled.Where("m = ${year-1}${month}"),
	} {
		assert.Empty(t, adviceOn(t, rule))
	}
}
