package dq_test

import (
	"database/sql"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestEveryFaultIsReportedAtOnceAndNothingRuns(t *testing.T) {
	cycle := &rules.Template{Name: "loop"}
	cycle.Rule.Template = cycle
	bad := []struct {
		rule  rules.Rule
		cause string
	}{
		{nil, "is nil"},
		{(*rules.Spec)(nil), "is nil"},
		{rules.Spec{Kind: "notnull"}, `did you mean "not_null"`},
		{rules.Spec{Kind: rules.KindSum, Columns: []string{"a"}, Args: rules.Args{Pattern: "x"}}, "takes no pattern"},
		{rules.Spec{Kind: rules.KindRowCount, Nulls: rules.NullsFail}, "takes no nulls"},
		{rules.Spec{Template: cycle}, "levels of nesting"},
		{rules.NotNull(), "needs a column"},
		{rules.Unique("a", "a"), "twice"},
		{rules.In[string]("a"), "needs values"},
		{rules.Matches("a", "("), "does not parse"},
		{rules.NotMatches("a", "email"), "name of a format"},
		{rules.NotContainsMatch("a", "\b010"), "backspace"},
		{rules.Matches("a", rules.Format("emial")), `did you mean "email"`},
		{rules.Matches("b", strings.Repeat("a", 64<<10+1)), "limit of 65536 bytes"},
		{rules.In("b", make([]int, 100_001)...), "limit of 100000 values"},
		{rules.Satisfies(strings.Repeat("1", 1<<20+1)), "limit of 1048576 bytes"},
		{rules.Between("a", 5, 1), "swap them"},
		{rules.Between("a", 1, time.Now()), "both be numbers"},
		{rules.Between("a", math.NaN(), 1), "finite"},
		{rules.Between("a", expect.Param("nine"), 1), "min 9 is above max 1"},
		{rules.AtLeast("a", expect.Param("nien")), `did you mean "nine"`},
		{rules.Length("a", -1, 2), "whole number"},
		{rules.Percentile("a", 95), "from 0 to 1"},
		{rules.Compare("a", "=>", "b"), `op "=>"`},
		{rules.DateFormat("a", "yyyy-mm-dd"), "MM is the month"},
		{rules.NotNull("c").FailRate(expect.AtMost(0.5)), "0.5% or 50%"},
		{rules.NotNull("d").Expect(expect.AtMost(expect.Percent(5))), "such as fail_rate"},
		{rules.NotNull("e").Expect(reading("surplus = 0")), `no metric "surplus"`},
		{rules.NotNull("f").Weight(-1), "weight"},
		{rules.NotNull("g").Where("1=1) or (1=1"), "did not open"},
		{rules.NotNull("h").Where("${where_expr}"), "cannot be used in the filter"},
		{rules.Freshness("a").Expect(expect.Below(2)), "a duration"},
		{rules.RowCount().Expect(reading("change(value, 7d) within 5%")), "dq.WithHistory"},
		{rules.Sum("a").Expect(reading("change(value, 3661d) within 5%")), "limit of 3660 days"},
		{rules.SQLRows("delete from orders"), "must be a query"},
		{rules.SQLRows("select @[column]"), "a column"},
		{rules.References("a").To("p", "x", "y"), "paired by position"},
		{rules.References("a").ToTarget(rules.Target{Table: "p", Source: "oltp"}), "dq.WithSource"},
		{rules.SameAggregate(rules.RowCount(), rules.Target{Table: "p"}), "set to.where"},
		{rules.SameAggregate(rules.Median("a"), rules.Target{Table: "p", Where: "1=1"}), "cannot be median"},
		{rules.NotNull("id").Weak(), "same ID"},
	}
	suite := dailyOrders(rules.NotNull("id"))
	for _, c := range bad {
		suite.Rules = append(suite.Rules, c.rule)
	}
	runner, _ := shopRunner(t, dq.WithObserver(dq.ObserverFunc(func(e dq.Event) { t.Errorf("it ran: %v", e.Kind) })))
	report, err := runner.Run(t.Context(), suite, dq.WithParams(map[string]any{"nine": 9}))
	assert.Nil(t, report)
	require.ErrorIs(t, err, dq.ErrInvalid)
	invalid, _ := errors.AsType[*dq.InvalidError](err)
	require.Len(t, invalid.Mistakes, len(bad), "%v", err)
	for i, c := range bad {
		assert.Equal(t, i+1, invalid.Mistakes[i].Index)
		assert.Contains(t, invalid.Mistakes[i].Message, c.cause)
	}
}

func TestFaultsOfTheSuiteAndItsOptions(t *testing.T) {
	runner, _ := shopRunner(t)
	inSuite := func(change func(*dq.Suite)) func(*dq.Suite) dq.Option {
		return func(s *dq.Suite) dq.Option {
			change(s)
			return dq.WithAuthor("")
		}
	}
	for cause, change := range map[string]func(*dq.Suite) dq.Option{
		"either a table or a query": inSuite(func(s *dq.Suite) { s.Query = "select 1" }),
		"needs a name":              inSuite(func(s *dq.Suite) { s.Table, s.Query = "", "select 1" }),
		"no rules":                  inSuite(func(s *dq.Suite) { s.Rules = nil }),
		`period "2d"`:               inSuite(func(s *dq.Suite) { s.Period = "2d" }),
		"time zone":                 inSuite(func(s *dq.Suite) { s.Timezone = "Mars" }),
		"must be a percent":         inSuite(func(s *dq.Suite) { s.Sample = expect.ValueOf(10) }),
		`did you mean "DATE"`:       inSuite(func(s *dq.Suite) { s.Where = "day = ${DAET}" }),
		"no SET statements":         inSuite(func(s *dq.Suite) { s.Session = []string{"set a = 1"} }),
		`no source "x"`:             inSuite(func(s *dq.Suite) { s.Source = "x" }),
		"cannot be used as a value": inSuite(func(s *dq.Suite) { s.Params = map[string]any{"a": struct{}{}} }),
		"limit on rules of 1":       func(*dq.Suite) dq.Option { return dq.WithLimits(dq.Limits{Rules: 1}) },
		"is not a time":             func(*dq.Suite) dq.Option { return dq.On("05/01/2026") },
		"time to check is empty":    func(*dq.Suite) dq.Option { return dq.At(time.Time{}) },
		"from 0 to 5":               func(*dq.Suite) dq.Option { return dq.WithRetries(6) },
		`did you mean "trial"`:      func(*dq.Suite) dq.Option { return dq.WithTrigger("trail") },
		"zero dq.Source":            func(*dq.Suite) dq.Option { return dq.WithSource("", dq.Source{}) },
		"nil database":              func(*dq.Suite) dq.Option { return dq.WithSource("", dq.SQL((*sql.DB)(nil), sqlite.Dialect())) },
	} {
		suite := dailyOrders(rules.NotNull("id", "shop"))
		option := change(&suite)
		_, err := runner.Run(t.Context(), suite, option)
		assert.ErrorIs(t, err, dq.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
	_, err := new(dq.Runner).Run(t.Context(), dailyOrders(rules.RowCount()))
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

// History is stored under these IDs, so none of them may ever change.
func TestExpandedIDsAreFixed(t *testing.T) {
	capped := rules.NewTemplate("capped", rules.AtMost("", expect.Param("cap")).Where("x").Weak().Tags("t"))
	mobile := rules.NewElement("mobile", rules.Matches("", rules.CNMobile), rules.NotNull("").Named("given"), capped.On())
	specs, err := dq.Suite{Table: "t", Rules: []rules.Rule{
		rules.NotNull("a", "b"), rules.Sum("a", "b").Named("total"), rules.Sum("c").Named("one"), rules.Unique("a", "b"),
		capped.On("a", "b").Param("cap", 5).Where("y").Strong().Expect(expect.Below(3)),
		rules.NewTemplate("key", rules.Unique()).On("a", "b"),
		mobile.On("phone"),
	}}.Expand()
	require.NoError(t, err)
	var ids []string
	for _, spec := range specs {
		ids = append(ids, spec.Name)
	}
	assert.Equal(t, []string{
		"not_null(a)", "not_null(b)", "total(a)", "total(b)", "one", "unique(a, b)",
		"capped(a, cap=5) where y", "capped(b, cap=5) where y", "key(a, b)",
		"mobile.matches(phone, format=cn_mobile)", "mobile.given(phone)", "mobile.capped(phone)",
	}, ids)
	applied := specs[6]
	assert.Equal(t, []any{rules.KindBetween, []string{"x", "y"}, rules.Strong, []string{"t"}, "default < 3"},
		[]any{applied.Kind, applied.Where, applied.Strength, applied.Tags, applied.Expect.String()})
}

func TestATemplateRunsWithItsParameters(t *testing.T) {
	runner, _ := shopRunner(t)
	over := rules.NewTemplate("over", rules.SQLRows("select * from @[tableName] where ${partition} and ${where_expr} and @[column] > ${cap}"))
	results := measured(t, runner, dailyOrders(
		over.On("AMOUNT").Param("cap", 11), over.On("amount").Param("cap", 11).WholeTable(), over.On("amount").Param("cap", 11).Where("shop = 'north'"),
	)).Results
	for i, want := range []string{"failed 2 of 3", "failed 3 of 5", "failed 1 of 2"} {
		assert.Equal(t, want, results[i].Measured)
	}
}

func TestValidateAsksTheEngineWithoutReadingRows(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE VIEW explosive AS SELECT *, 1 AS n FROM orders WHERE abs(-9223372036854775807 - id / id) > 0`)
	require.NoError(t, err)
	suite := dq.Suite{Table: "explosive", Rules: []rules.Rule{rules.NotNull("id"), rules.Unique("id"), rules.Median("amount"), rules.SQLRows("select * from explosive")}}
	require.NoError(t, runner.Validate(t.Context(), suite))
	require.Equal(t, dq.StatusError, measured(t, runner, suite).Results[0].Status, "any read of the view fails")

	suite.Rules = append(suite.Rules,
		rules.NotNull("emial"), rules.In("amount", "high"), rules.Satisfies("nope > 1"), rules.Sum("shop"), rules.NotEmpty("id"),
		rules.SQLValue("select 1").FailedRowsSQL("select * from nowhere"),
	)
	invalid, ok := errors.AsType[*dq.InvalidError](runner.Validate(t.Context(), suite))
	require.True(t, ok)
	require.Len(t, invalid.Mistakes, 6, "%v", invalid)
	for i, cause := range []string{`did you mean "email"`, "cannot be compared", "no such column", "needs a number", "can never fail", "no such table"} {
		assert.Contains(t, invalid.Mistakes[i].Message, cause)
	}
}

func TestABaselineThatCanNeverExistIsRefused(t *testing.T) {
	for baseline, periods := range map[string]string{"1d": "1h 1d", "14d": "1h 1d 1w", "mean 6d": "1h 1d", "mean 31d": "1h 1d 1w 1mo", "previous": "1h 1d 1w 1mo"} {
		for _, period := range []string{"1h", "1d", "1w", "1mo"} {
			err := dq.Suite{Table: "t", Period: period, Rules: []rules.Rule{rules.RowCount().Expect(reading("delta(value, " + baseline + ") > 0"))}}.Validate()
			assert.Equal(t, strings.Contains(periods, period), err == nil, "%s every %s: %v", baseline, period, err)
		}
	}
}

func TestEveryKindDescribesItself(t *testing.T) {
	for _, k := range dq.Kinds() {
		assert.NotEmpty(t, k.Summary, k.Name)
		assert.NotEmpty(t, k.Dimension, k.Name)
		assert.NotEmpty(t, k.Metrics, k.Name)
		assert.Subset(t, k.Args, k.Required, k.Name)
	}
}

func TestAMistakeNamesItsField(t *testing.T) {
	for field, suite := range map[string]dq.Suite{
		"max":        {Table: "t", Rules: []rules.Rule{rules.Between("n", 2, 1)}},
		"warn_if":    {Table: "t", Rules: []rules.Rule{rules.NotNull("n").WarnIf(expect.Metric("nope", expect.Above(0)))}},
		"group_by":   {Table: "t", Rules: []rules.Rule{rules.RowCount().GroupBy("g", "g")}},
		"to.columns": {Table: "t", Rules: []rules.Rule{rules.References("a").To("u", "a", "b")}},
		"pattern":    {Table: "t", Rules: []rules.Rule{rules.Spec{Kind: rules.KindZero, Columns: []string{"n"}, Args: rules.Args{Pattern: "a"}}}},
		"period":     {Table: "t", Period: "often", Rules: []rules.Rule{rules.RowCount()}},
	} {
		invalid, ok := errors.AsType[*dq.InvalidError](suite.Validate())
		require.True(t, ok, field)
		require.Len(t, invalid.Mistakes, 1, field)
		assert.Equal(t, field, invalid.Mistakes[0].Field)
	}
}
