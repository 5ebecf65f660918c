package diff_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/dq/internal/stage/run/diff"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

func newDatabase(t *testing.T) *database.Engine {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return &database.Engine{
		Handle: &database.Handle{DB: db}, Planner: plan.Planner{Writer: expr.NewWriter(sqlite.Dialect(), "UTC")},
		Zone: time.UTC, Slots: semaphore.NewWeighted(1),
		Trace: func(ctx context.Context, _ plan.Statement, _ []string) (context.Context, func(error)) {
			return ctx, func(error) {}
		},
	}
}

type route struct{ oneDatabase, checksums bool }

// load fills two tables of a key and a value from two queries, and pairs their columns.
func (r route) load(t *testing.T, here, there string) (tables diff.Tables, key, value []measure.Pair) {
	tables = diff.Tables{Zone: time.UTC, MaxGroups: 10}
	key, value = make([]measure.Pair, 1), make([]measure.Pair, 1)
	db := newDatabase(t)
	for i, rows := range []string{here, there} {
		if i > 0 && !r.oneDatabase {
			db = newDatabase(t)
		}
		name := fmt.Sprint("t", i)
		create := fmt.Sprintf("CREATE TABLE %s (k INTEGER, v INTEGER); INSERT INTO %[1]s %s", name, rows)
		_, err := db.Handle.DB.ExecContext(t.Context(), create)
		require.NoError(t, err)
		table, err := db.Describe(t.Context(), expr.Relation{Name: name, SQL: name})
		require.NoError(t, err)
		tables.Sides[i] = diff.Side{Conn: db, Side: measure.Side{Scope: measure.Scope{Table: table}}}
		key[0].Columns[i], value[0].Columns[i] = table.Columns[0], table.Columns[1]
	}
	return tables, key, value
}

// compare returns the rows that are equal, only here, only there and changed.
func (r route) compare(t *testing.T, here, there string, tolerance any) (string, []expect.Cause) {
	tables, key, value := r.load(t, here, there)
	value[0].Tolerance = expect.ValueOf(tolerance)
	d, err := diff.NewSameRows(tables, measure.SameRows{Key: key, Compared: value}, r.checksums)
	require.NoError(t, err)
	result := d.Measure(t.Context(), nil, func(int64) {})[0]
	require.NoError(t, result.Err)
	return fmt.Sprint(d.Pool(0, result.Groups...).Values[:measure.ChangedColumns]), result.Notes
}

func TestEveryRouteCountsTheSameDifferences(t *testing.T) {
	const none = "SELECT 1, 1 WHERE false"
	for name, c := range map[string]struct {
		here, there string
		tolerance   any
		want        string
	}{
		"one of each":              {"VALUES (1,1), (2,2), (3,3)", "VALUES (4,4), (2,9), (1,1)", nil, "[1 1 1 1]"},
		"NULL equals NULL":         {"VALUES (NULL,1), (2,NULL)", "VALUES (2,NULL), (NULL,1)", nil, "[2 0 0 0]"},
		"NULL is not zero":         {"VALUES (1,NULL)", "VALUES (1,0)", 5, "[0 0 0 1]"},
		"copies are counted":       {"VALUES (1,1), (1,1), (1,1)", "VALUES (1,1)", nil, "[1 2 0 0]"},
		"equal rows cancel first":  {"VALUES (1,1), (1,2)", "VALUES (1,2), (1,3)", nil, "[1 0 0 1]"},
		"swapped values":           {"VALUES (1,2), (2,1)", "VALUES (1,1), (2,2)", nil, "[0 0 0 2]"},
		"a tolerance is inclusive": {"VALUES (1,10), (2,10)", "VALUES (1,12), (2,13)", 2, "[1 0 0 1]"},
		"one side is empty":        {none, "VALUES (1,1), (2,2)", nil, "[0 0 2 0]"},
		"both sides are empty":     {none, none, nil, "[0 0 0 0]"},
	} {
		for _, r := range []route{{oneDatabase: true}, {}, {checksums: true}} {
			got, _ := r.compare(t, c.here, c.there, c.tolerance)
			assert.Equal(t, c.want, got, "%s, %+v", name, r)
		}
	}
}

func TestChecksumsSkipOnlyTheRangesThatAgree(t *testing.T) {
	const thousand = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) SELECT i, "
	for value, c := range map[string]struct {
		want string
		note reason.Code
	}{
		"i":                  {"[1000 0 0 0]", reason.ChecksumsAgreed},
		"iif(i = 500, 0, i)": {"[999 0 0 1]", reason.ChecksumsAgreed},
		"-i":                 {"[0 0 0 1000]", reason.ChecksumsDiffered},
	} {
		got, notes := route{checksums: true}.compare(t, thousand+"i FROM n", thousand+value+" FROM n", nil)
		assert.Equal(t, c.want, got, value)
		require.Len(t, notes, 1, value)
		assert.Equal(t, c.note, notes[0].Reason, value)
	}
}

func TestReferencesCountEachRowOnceAndNeverFindNULL(t *testing.T) {
	tables, key, _ := route{}.load(t, "VALUES (1,10), (1,20), (2,30), (NULL,40)", "VALUES (1,0), (1,0), (NULL,0), (3,0)")
	r, err := diff.NewReferences(tables, measure.References{Key: key, Offends: func(judged, found bool) bool { return judged && !found }})
	require.NoError(t, err)
	result := r.Measure(t.Context(), nil, func(int64) {})[0]
	require.NoError(t, result.Err)
	assert.Equal(t, "[4 3 2]", fmt.Sprint(r.Pool(0, result.Groups...).Values), "rows, rows with a key, and rows found")

	var orphans []string
	for row, err := range r.Rows(t.Context(), nil, 0) {
		require.NoError(t, err)
		orphans = append(orphans, fmt.Sprint(row.Values))
	}
	assert.Equal(t, []string{"[2 30]"}, orphans)
}
