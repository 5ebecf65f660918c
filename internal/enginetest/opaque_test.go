package enginetest_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

func TestACompositeWithNullFieldsIsNotNull(t *testing.T) {
	t.Parallel()
	pg := postgresEngine(t)
	execAll(t, pg.DB, "CREATE TYPE pair AS (x int, y int)", "CREATE TABLE t (id int, a pair, b pair, p point)",
		"INSERT INTO t VALUES (1, (1, NULL), (2, NULL), '1,2'), (2, (NULL, NULL), (3, 3), NULL), (3, NULL, (4, 4), NULL)",
		"CREATE TABLE u AS SELECT * FROM t")
	assertMetrics(t, sourceOf(pg), []answer{
		{rules.NotNull("a"), "failed=1"},
		{rules.IsNull("a"), "failed=2"},
		{rules.IsNull("p"), "failed=1"},
		{rules.Complete("a", "b"), "failed=1"},
		{rules.Compare("a", "=", "b"), "failed=2"},
		{rules.References("a").To("u", "b"), "failed=2"},
		{rules.References("a").To("u", "a"), "passed=2"},
		{rules.PrimaryKey("a"), "failed=1"},
	})
	everyRoute(t, pg, allByID, "failed=0")
}

func TestCompleteRefusesAValueThatItCannotLookFor(t *testing.T) {
	t.Parallel()
	pg := postgresEngine(t)
	execAll(t, pg.DB, "CREATE TYPE level AS ENUM ('low')", "CREATE TABLE t (m money, z timetz, levels level[])",
		"INSERT INTO t VALUES (0, '00:00+00', '{}')")
	for column, value := range map[string]string{"m": "$0.00", "z": "00:00:00+00", "levels": "{}"} {
		report, _ := dq.NewRunner(sourceOf(pg)).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{
			rules.CompleteWithout([]any{nil, value}, column),
			rules.CompleteWithout([]any{nil, "", "n/a", "-"}, column),
		}})
		require.Len(t, report.Results, 2)
		assert.Equal(t, reason.WrongType, report.Results[0].Reason, column)
		assert.Equal(t, dq.StatusPassed, report.Results[1].Status, column)
	}
}

func TestOpaquePgtypesHaveNullsAndNoOrder(t *testing.T) {
	t.Parallel()
	type row struct {
		ID   *int
		Span pgtype.Range[pgtype.Int4]
		Tags pgtype.Array[string]
		P, Q pgtype.Point
	}
	at := func(x float64) pgtype.Point { return pgtype.Point{P: pgtype.Vec2{X: x}, Valid: true} }
	source := dq.Slice([]row{
		{ID: new(1), P: at(9), Q: at(10)},
		{ID: new(2), Span: pgtype.Range[pgtype.Int4]{Valid: true}, Tags: pgtype.Array[string]{Valid: true}},
	})
	assertMetrics(t, source, []answer{
		{rules.Complete("id", "span"), "failed=1"},
		{rules.NotNull("span"), "failed=1"},
		{rules.Count("tags"), "value=1"},
		{rules.Compare("p", "=", "q"), "failed=1"},
	})
	ordered := dq.Suite{Name: "t", Rules: []rules.Rule{rules.Compare("p", ">=", "q")}}
	_, err := dq.NewRunner(source).Run(t.Context(), ordered)
	assert.ErrorContains(t, err, "has no order")
}
