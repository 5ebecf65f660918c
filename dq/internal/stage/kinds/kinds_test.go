package kinds_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

var some = expect.Above(0)

// sources has one table, of the integers n and g and the text s.
type sources struct{ kinds.Sources }

func (sources) Engine(string) measure.Engine { return nil }

func (sources) Table(_ context.Context, r expr.Relation) (*expr.Table, error) {
	integer, text := dialect.Type{Kind: dialect.Integer}, dialect.Type{Kind: dialect.Text}
	columns := []*expr.Expr{expr.Column("n", integer), expr.Column("g", integer), expr.Column("s", text)}
	return &expr.Table{Relation: r, Columns: columns}, nil
}

func newSuite(t *testing.T) *kinds.Suite {
	start := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	set, err := params.With(params.New(start, period.Daily), map[string]any{"dot": "a.b", "nine": 9, "none": []int{}})
	require.NoError(t, err)
	writer := expr.NewWriter(dialect.Standard{}, "UTC")
	limits := limit.Limits{ListValues: 3, Groups: 2, PatternBytes: 100, SQLBytes: 100}
	s := &kinds.Suite{
		Checker: kinds.Checker{Limits: limits, Patterns: kinds.NewPatterns(time.Second)},
		Definition: scope.Definition{
			Params: set, Length: period.Daily, Start: start, MaxSQLBytes: limits.SQLBytes,
			Writer: func(string) (*expr.Writer, error) { return writer, nil },
		},
	}
	require.NoError(t, s.Locate("t", "t", ""))
	return s
}

func bind(t *testing.T, s *kinds.Suite, rule rules.Rule) *kinds.Rule {
	bound, err := s.Bind(new(rule.Spec()))
	require.NoError(t, err)
	return bound
}

// collect calls Collect with the given numbers for each group. The groups' keys count down to 1.
func collect(t *testing.T, rule rules.Rule, numbers ...[]any) (kinds.Measurement, []kinds.Measurement, error) {
	lowered, err := bind(t, newSuite(t), rule).Lower(t.Context(), sources{})
	require.NoError(t, err)
	var result measure.Result
	for i, row := range numbers {
		g := measure.Group{Key: []expect.Value{expect.ValueOf(len(numbers) - i)}}
		for _, n := range row {
			g.Values = append(g.Values, expect.ValueOf(n))
		}
		result.Groups = append(result.Groups, g)
	}
	return lowered.Collect([]measure.Result{result})
}

func TestExpandMakesARuleForEachColumnUnlessTheyBelongTogether(t *testing.T) {
	for name, c := range map[string]struct {
		rule rules.Rule
		want string
	}{
		"each":       {rules.NotNull("a", "b"), "not_null[a] not_null[b]"},
		"together":   {rules.Unique("a", "b"), "unique[a b]"},
		"an element": {rules.NewElement("id", rules.NotNull(), rules.Positive()).On("a"), "not_null[a] positive[a]"},
	} {
		specs, err := kinds.Expand(c.rule.Spec(), 2)
		require.NoError(t, err, name)
		var got []string
		for _, s := range specs {
			got = append(got, fmt.Sprintf("%s%v", s.Kind, s.Columns))
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
	_, err := kinds.Expand(rules.NotNull("a", "b", "c").Spec(), 2)
	assert.ErrorIs(t, err, kinds.ErrTooManyRules)
}

func TestCheckRefusesWhatIsWrongAndAcceptsItsNeighbour(t *testing.T) {
	surplus := expect.Metric("surplus", some)
	for name, c := range map[string]struct{ good, bad rules.Rule }{
		"an empty range":    {rules.Between("n", 1, 1), rules.Between("n", 2, 1)},
		"a long list":       {rules.In("n", 1, 2, 3), rules.In("n", 1, 2, 3, 4)},
		"a bad pattern":     {rules.Matches("s", "(a)"), rules.Matches("s", "(a")},
		"a foreign metric":  {rules.Unique("n").Surplus(some), rules.Zero("n").Expect(surplus)},
		"a repeated column": {rules.Unique("n", "g"), rules.Unique("n", "n")},
	} {
		assert.NoError(t, newSuite(t).Check(new(c.good.Spec())), name)
		assert.Error(t, newSuite(t).Check(new(c.bad.Spec())), name)
	}
}

func TestBindAppliesTheSuiteOnlyWhereItIsSafe(t *testing.T) {
	s := newSuite(t)
	s.GroupBy = []string{"g"}
	s.Sample = expect.Percent(10)
	assert.Equal(t, []string{"g"}, bind(t, s, rules.NotNull("n")).GroupBy)
	assert.Equal(t, []string{"s"}, bind(t, s, rules.NotNull("n").GroupBy("s")).GroupBy)
	assert.Empty(t, bind(t, s, rules.SQLRows("SELECT 1")).GroupBy)
	assert.Equal(t, s.Sample, bind(t, s, rules.NotNull("n")).Sample)
	assert.True(t, bind(t, s, rules.Unique("n")).Sample.IsNull(), "a sample would hide repeated keys")
}

func TestBindFillsInParametersAndChecksAgain(t *testing.T) {
	s := newSuite(t)
	assert.Equal(t, `a.b`, bind(t, s, rules.Matches("s", "${dot}")).Pattern)
	assert.Equal(t, `^a\.b$`, bind(t, s, rules.Matches("s", "^${dot}$")).Pattern, "a part of a pattern is plain text")
	nine, none := expect.Param("nine"), expect.Param("none")
	for _, rule := range []rules.Rule{rules.Between("n", nine, 8), rules.NotIn("n", none)} {
		require.NoError(t, s.Check(new(rule.Spec())))
		_, err := s.Bind(new(rule.Spec()))
		assert.Error(t, err, rule.Spec().ID())
	}
}

func TestLowerRefusesAColumnThatDoesNotSuit(t *testing.T) {
	for column, want := range map[string]reason.Code{"absent": reason.MissingColumn, "s": reason.WrongType} {
		_, err := bind(t, newSuite(t), rules.Sum(column).Expect(some)).Lower(t.Context(), sources{})
		assert.Equal(t, want, cause.Of(err).Reason, column)
	}
}

// A row rule gets its rows, judged rows and passing rows. Package measure lists the numbers of the other shapes.
func TestGroupsArePooledByTheirNumbersAndNotTheirMetrics(t *testing.T) {
	for name, c := range map[string]struct {
		rule    rules.Rule
		metric  string
		numbers [][]any
		want    string // of all rows, and then of each group in the order of its key
	}{
		"a rate":        {rules.NotNull("n").GroupBy("g"), "fail_rate", [][]any{{8, 8, 8}, {2, 2, 1}}, "0.1 0.5 0"},
		"repeated keys": {rules.Unique("n").GroupBy("g"), "surplus", [][]any{{5, 4, 3, 2}, {3, 3, 1, 0}}, "3 2 1"},
		"a median has no total": {
			rules.Median("n").GroupBy("g"), "value", [][]any{{2, 2, 0, 1, 4}, {1, 1, 0, 7, 7}}, "NULL 7 2.5",
		},
		"no rows": {rules.NotNull("n"), "fail_rate", nil, "NULL"},
	} {
		all, groups, err := collect(t, c.rule, c.numbers...)
		require.NoError(t, err, name)
		got := all.Metrics[c.metric].String()
		for _, g := range groups {
			got += " " + g.Metrics[c.metric].String()
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestCollectGivesNoMetricsForABadAnswer(t *testing.T) {
	for _, count := range []any{nil, -1, 1.5, "many"} {
		_, _, err := collect(t, rules.NotNull("n"), []any{3, 3, count})
		assert.Equal(t, reason.QueryFailed, cause.Of(err).Reason, count)
	}
	_, _, err := collect(t, rules.NotNull("n").GroupBy("g"), []any{1, 1, 1}, []any{1, 1, 1}, []any{1, 1, 1})
	assert.Equal(t, reason.LimitExceeded, cause.Of(err).Reason)

	lowered, err := bind(t, newSuite(t), rules.NotNull("n")).Lower(t.Context(), sources{})
	require.NoError(t, err)
	failure := errors.New("the query failed")
	_, _, err = lowered.Collect([]measure.Result{{Err: failure}})
	assert.ErrorIs(t, err, failure)
}
