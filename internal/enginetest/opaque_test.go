package enginetest_test

import (
	"testing"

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
