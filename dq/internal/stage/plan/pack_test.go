package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
)

type (
	request  = measure.Request
	requests = []measure.Request
)

// limited is standard SQL with the given limits.
type limited struct {
	dialect.Standard
	features dialect.Features
}

func (d limited) Features() dialect.Features { return d.features }

func planner(f dialect.Features) plan.Planner {
	return plan.Planner{Writer: expr.NewWriter(limited{features: f}, "UTC"), MaxGroups: 10}
}

var orders = &expr.Table{Relation: expr.Relation{Name: "orders", SQL: "orders"}}

func column(name string) *expr.Expr { return expr.Column(name, dialect.Type{Kind: dialect.Integer}) }

// count asks for the rows, and for the values of a column.
func count(name string, changes ...func(*request)) request {
	r := request{Shape: measure.Totals, Scope: measure.Scope{Table: orders}}
	r.Aggregates = []*expr.Expr{expr.Count(), expr.Count(column(name))}
	for _, change := range changes {
		change(&r)
	}
	return r
}

func keyed(shape measure.Shape, name string, tenths int) request {
	return request{
		Shape: shape, Scope: measure.Scope{Table: orders}, Keys: []*expr.Expr{column(name)},
		Percentile: measure.Fraction{Numerator: tenths, Denominator: 10},
	}
}

func filtered(r *request) { r.Filter = expr.SQL("x > 0") }
func grouped(r *request)  { r.Groups = []*expr.Expr{column("g")} }

// places returns the indexes of the requests that each statement answers.
func places(batches []plan.Batch) [][]int {
	all := make([][]int, len(batches))
	for i, batch := range batches {
		for _, item := range batch {
			all[i] = append(all[i], item.Places...)
		}
	}
	return all
}

func TestWhichRequestsShareAStatement(t *testing.T) {
	scoped := func(r *request) { r.Scope.Where = expr.SQL("x > 0") }
	sampled := func(r *request) { r.Scope.Sample = expr.Sample("0.1") }
	packed := func(r *request) { r.Pack = 1 }
	unwritable := func(r *request) { r.Aggregates[1] = expr.New("unknown", dialect.Type{}, "") }
	together, apart := [][]int{{0, 1, 2}}, [][]int{{0, 2}, {1}}
	for name, c := range map[string]struct {
		middle request
		want   [][]int
	}{
		"another column":                {count("b"), together},
		"a rule's own filter":           {count("b", filtered), together},
		"another scope":                 {count("a", scoped), apart},
		"a sample":                      {count("a", sampled), apart},
		"groups":                        {count("a", grouped), apart},
		"another pack":                  {count("a", packed), apart},
		"another shape":                 {keyed(measure.Frequencies, "a", 0), apart},
		"what the dialect cannot write": {count("b", unwritable), apart},
	} {
		got := planner(dialect.Features{}).Pack(requests{count("a"), c.middle, count("c")})
		assert.Equal(t, c.want, places(got), name)
	}
}

func TestPercentilesOfOneColumnShareASort(t *testing.T) {
	got := planner(dialect.Features{}).Pack(requests{
		keyed(measure.Ranks, "a", 5), keyed(measure.Ranks, "b", 5), keyed(measure.Ranks, "a", 9),
	})
	assert.Equal(t, [][]int{{0, 2}, {1}}, places(got))
}

func TestARepeatedRequestIsAskedOnceUnlessMergingIsOff(t *testing.T) {
	twice := requests{count("a"), count("a")}
	twice[0].Rule, twice[1].Rule = "first", "second"
	p := planner(dialect.Features{})
	batches := p.Pack(twice)
	require.Equal(t, [][]int{{0, 1}}, places(batches))
	assert.Len(t, batches[0], 1)
	assert.Equal(t, []string{"first", "second"}, batches[0].Rules())

	p.Separate = true
	assert.Equal(t, [][]int{{0}, {1}}, places(p.Pack(twice)))
}

// The requests share count(*), of 8 bytes, and each adds a column such as count("a"), of 10.
func TestStatementsStayWithinTheEnginesLimits(t *testing.T) {
	plain := requests{count("a"), count("b"), count("c")}
	inGroups := requests{count("a", grouped), count("b", grouped), count("c", grouped)}
	for name, c := range map[string]struct {
		limits   dialect.Features
		requests requests
		want     [][]int
	}{
		"exactly enough columns":         {dialect.Features{MaxAggregates: 4}, plain, [][]int{{0, 1, 2}}},
		"one column too few":             {dialect.Features{MaxAggregates: 3}, plain, [][]int{{0, 1}, {2}}},
		"a group takes a column":         {dialect.Features{MaxAggregates: 4}, inGroups, [][]int{{0, 1}, {2}}},
		"exactly enough bytes":           {dialect.Features{MaxStatementBytes: 38}, plain, [][]int{{0, 1, 2}}},
		"one byte too few":               {dialect.Features{MaxStatementBytes: 37}, plain, [][]int{{0, 1}, {2}}},
		"a large request is not dropped": {dialect.Features{MaxStatementBytes: 1}, plain, [][]int{{0}, {1}, {2}}},
	} {
		assert.Equal(t, c.want, places(planner(c.limits).Pack(c.requests)), name)
	}
}

func write(t *testing.T, dry bool, list ...request) plan.Statement {
	p := planner(dialect.Features{})
	batches := p.Pack(list)
	require.Len(t, batches, 1)
	statement, err := p.Write(batches[0], dry)
	require.NoError(t, err)
	return statement
}

func TestEachRequestFindsItsColumns(t *testing.T) {
	assert.Equal(t, [][]int{{0, 1}, {0, 2}}, write(t, false, count("a"), count("b")).Slots)
	assert.Equal(t, [][]int{{1, 2}, {1, 3}}, write(t, false, count("a", grouped), count("b", grouped)).Slots,
		"the key of the group comes first")
	assert.Equal(t, [][]int{{0, 1}, {2, 3}}, write(t, false, count("a"), count("a", filtered)).Slots,
		"a filtered request has its own count of rows")
}

func TestAStatementReturnsNoMoreRowsThanAreNeeded(t *testing.T) {
	assert.Regexp(t, `LIMIT 11$`, write(t, false, count("a", grouped)).SQL, "one more than the limit shows an excess")
	assert.Regexp(t, `LIMIT 0$`, write(t, true, count("a", grouped)).SQL)
}
