package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// History is stored under these IDs, so none of them may ever change.
func TestDerivedIDsAreFixed(t *testing.T) {
	other := rules.Target{Source: "oltp", Table: "o", Where: "1=1"}
	for want, rule := range map[string]rules.Rule{
		"row_count":                          rules.RowCount().Expect(expect.Above(0)).Weak().Tags("x"),
		"not_null(email)":                    rules.NotNull("email").Nulls(rules.NullsSkip),
		`is_null("a,b")`:                     rules.IsNull("a,b"),
		"not_empty(a, nulls=fail)":           rules.NotEmpty("a").Nulls(rules.NullsFail),
		`complete(a, b, missing=["", NULL])`: rules.CompleteWithout([]any{nil, ""}, "a", "b"),
		"between(a, min=${floor}, max=1.5, max_exclusive)":                  rules.Between("a", expect.Param("floor"), 1.50).ExcludeMax(),
		`in(a, values=["NULL", NULL, x])`:                                   rules.In("a", "x", "NULL", "x").AndNull(),
		`matches(a, pattern=\d+)`:                                           rules.Matches("a", `\d+`),
		"not_matches(a, format=mine)":                                       rules.NotMatches("a", rules.CustomFormat{Name: "mine", Pattern: "x"}),
		"contains(a, keyword=5%)":                                           rules.Contains("a", "5%"),
		"length(a, min=1, max=5)":                                           rules.Length("a", 1, 5),
		"date_format(a, layouts=[yyyyMMdd])":                                rules.DateFormat("a", "yyyyMMdd"),
		"compare(a, >= b)":                                                  rules.Compare("a", ">=", "b"),
		"satisfies(sql=a > b)":                                              rules.Satisfies(" a >\n b"),
		"references(a, to=p[id])":                                           rules.References("a").To("p", "id"),
		"primary_key(a, b, scope=table)":                                    rules.PrimaryKey("a", "b").WholeTable(),
		"sum(a) where x = ${DATE} and y by g, h":                            rules.Sum("a").Where("x = ${DATE}").Where("y").GroupBy("g", "h"),
		"percentile(a, p=0.95)":                                             rules.Percentile("a", 0.95),
		"freshness(a, as_of=end)":                                           rules.FreshnessAtEnd("a"),
		"schema(a=text, b=any, exact)":                                      rules.Schema(map[string]rules.ColumnType{"b": rules.TypeAny, "a": rules.TypeText}).Exact(),
		"sql_value(sql=select 1, inverse, first_row)":                       rules.SQLValue("select 1").Inverse().FirstRow(),
		"same_aggregate(a, aggregate=sum, source=oltp, to=o, to.where=1=1)": rules.SameAggregate(rules.Sum("a"), other),
		"same_rows(a, key=[id], tolerance=0.1, tolerance.a=2, source=oltp, to=o, to.where=1=1)": rules.SameRows(other, "id").Columns("a").Tolerance(0.1).Tolerance(2, "a"),
		"satisfies(sql=" + strings.Repeat("x", 90) + "...#93f5c9205cc0":                         rules.Satisfies(strings.Repeat("x", 200)),
	} {
		assert.Equal(t, want, rule.Spec().ID())
	}
}

func TestBuildersShareNothing(t *testing.T) {
	base := rules.NotNull("a").Where("x").Where("y").Where("z")
	one, two := base.Where("1"), base.Where("2")
	one.Spec().Where[0] = "changed"
	assert.Equal(t, []string{"x", "y", "z", "1"}, one.Spec().Where)
	assert.Equal(t, []string{"x", "y", "z", "2"}, two.Spec().Where)

	values := []string{"a"}
	in := rules.In("c", values...)
	values[0] = "changed"
	assert.Equal(t, []expect.Value{expect.ValueOf("a")}, in.Spec().Values)
}

func TestRepeatedExpectationsAreJoined(t *testing.T) {
	rule := rules.NotNull("a").Expect(expect.Below(5)).FailRate(expect.Below(expect.Percent(1)))
	assert.Equal(t, "failed < 5 and fail_rate < 1%", rule.Spec().Expect.String())
}

func TestAnInnerExpectationDoesNotReplaceTheComparison(t *testing.T) {
	rule := rules.SameAggregate(rules.RowCount().Expect(expect.Above(0)), rules.Target{Table: "b"})
	assert.Equal(t, "value > 0 and difference = 0", rule.Spec().Expect.String())
}

func TestFormats(t *testing.T) {
	for format, c := range map[rules.Format]struct{ good, bad string }{
		rules.Email:        {"o'neil+x@a-b.example.org", "a..b@example.org a@example a@-x.org é@example.org"},
		rules.CNMobile:     {"13800138000 19912345678", "12800138000 1380013800 15400000000"},
		rules.CNLandline:   {"010-12345678 07551234567", "10-12345678"},
		rules.CNID:         {"11010519490231002x", "16010519491231002X 11010519491331002X"},
		rules.CNIDStrict:   {"11010519491231002X 11010519491231002x", "110105194912310021 11010519490231002X 1"},
		rules.CNPostalCode: {"010000", "１０００００"},
		rules.IPv4:         {"0.0.0.0 255.255.255.255", "256.1.1.1 1.1.1 01.1.1.1"},
		rules.UUID:         {"123e4567-E89B-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"},
	} {
		for texts, want := range map[string]bool{c.good: true, c.bad: false} {
			for text := range strings.FieldsSeq(texts) {
				got, err := format.Match(text)
				require.NoError(t, err)
				assert.Equal(t, want, got, "%s on %s", format, text)
			}
		}
	}
	_, err := rules.Format("emial").Match("")
	assert.ErrorContains(t, err, `did you mean "email"`)
}
