package enginetest_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// nestedTable makes the table nested with the columns id, actor (Login, address.zip), labels, items (q, tags) and doc:
//
//	1  {ann, {75001}}  {env: prod}  [{1, [x]}, {0, [y, '']}]  {"n": 1}
//	2  {NULL, {NULL}}  {}           []                        {"n": "x"}
//	3  {'', {2}}       {env: ''}    [{3, []}]                 {"m": 1}
type nestedTable struct {
	engine     func(testing.TB) dialecttest.Engine
	statements []string
}

func nestedTables() map[string]nestedTable {
	const sparkRows = `SELECT 1 AS id, named_struct('Login', 'ann', 'address', named_struct('zip', 75001)) AS actor, map('env', 'prod') AS labels,
			array(named_struct('q', 1, 'tags', array('x')), named_struct('q', 0, 'tags', array('y', ''))) AS items, '{"n": 1}' AS doc
		UNION ALL SELECT 2, named_struct('Login', NULL, 'address', named_struct('zip', NULL)), map(), array(), '{"n": "x"}'
		UNION ALL SELECT 3, named_struct('Login', '', 'address', named_struct('zip', 2)), map('env', ''),
			array(named_struct('q', 3, 'tags', array())), '{"m": 1}'`
	return map[string]nestedTable{
		"DuckDB": {duckdbEngine, []string{
			`CREATE TABLE nested (id INT, actor STRUCT("Login" TEXT, address STRUCT(zip INT)), labels MAP(TEXT, TEXT),
				items STRUCT(q DECIMAL(5, 1), tags TEXT[])[], doc JSON)`,
			`INSERT INTO nested VALUES (1, ('ann', row(75001)), MAP {'env': 'prod'}, [(1, ['x']), (0, ['y', ''])], '{"n": 1}'),
				(2, (NULL, row(NULL)), MAP {}, [], '{"n": "x"}'), (3, ('', row(2)), MAP {'env': ''}, [(3, [])], '{"m": 1}')`,
		}},
		"ClickHouse": {clickhouseEngine, []string{
			`CREATE TABLE nested (id Int32, actor Tuple(Login Nullable(String), address Tuple(zip Nullable(Int32))), labels Map(String, String),
				items Array(Tuple(q Decimal(5, 1), tags Array(LowCardinality(String)))), doc JSON) ORDER BY id`,
			`INSERT INTO nested SELECT 1, ('ann', tuple(75001)), map('env', 'prod'), [(1, ['x']), (0, ['y', ''])], '{"n": 1}'`,
			`INSERT INTO nested SELECT 2, (NULL, tuple(NULL)), map(), [], '{"n": "x"}'`,
			`INSERT INTO nested SELECT 3, ('', tuple(2)), map('env', ''), [(3, [])], '{"m": 1}'`,
		}},
		"Trino": {trinoEngine, []string{
			`CREATE TABLE nested (id INT, actor ROW(Login VARCHAR, address ROW(zip INT)), labels MAP(VARCHAR, VARCHAR),
				items ARRAY(ROW(q DECIMAL(5, 1), tags ARRAY(VARCHAR))), doc JSON)`,
			`INSERT INTO nested VALUES (1, ('ann', ROW(75001)), map(ARRAY['env'], ARRAY['prod']), ARRAY[(1, ARRAY['x']), (0, ARRAY['y', ''])], JSON '{"n": 1}'),
				(2, (NULL, ROW(NULL)), map(), ARRAY[], JSON '{"n": "x"}'), (3, ('', ROW(2)), map(ARRAY['env'], ARRAY['']), ARRAY[(3, ARRAY[])], JSON '{"m": 1}')`,
		}},
		"Presto": {prestoEngine, []string{
			`CREATE TABLE nested AS SELECT id, CAST(json_parse(actor) AS ROW(login VARCHAR, address ROW(zip INT))) AS actor,
				CAST(json_parse(labels) AS MAP(VARCHAR, VARCHAR)) AS labels,
				CAST(json_parse(items) AS ARRAY(ROW(q DECIMAL(5, 1), tags ARRAY(VARCHAR)))) AS items, json_parse(doc) AS doc
			FROM (VALUES (1, '["ann", [75001]]', '{"env": "prod"}', '[[1, ["x"]], [0, ["y", ""]]]', '{"n": 1}'),
				(2, '[null, [null]]', '{}', '[]', '{"n": "x"}'), (3, '["", [2]]', '{"env": ""}', '[[3, []]]', '{"m": 1}')
			) t (id, actor, labels, items, doc)`,
		}},
		"Spark": {sparkEngine, []string{"CREATE VIEW nested AS " + sparkRows}},
	}
}

var ofStructsAndMaps = []answer{
	{rules.NotNull("actor.login"), "failed=1"},
	{rules.Sum("actor.address.zip"), "value=75003"},
	{rules.NotNull("actor.logn"), "did you mean"},
	{rules.NotEmpty("labels.env").Nulls(rules.NullsFail), "failed=2"},
	{rules.Count("labels.env").GroupBy("actor.login"), "value=2"},
	{rules.NotEmpty("labels.evn"), "no row in scope has that path"},
	{rules.Length("items", 2, 2), "passed=1"},
}

func TestPathsIntoNestedTypes(t *testing.T) {
	t.Parallel()
	for name, table := range nestedTables() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := table.engine(t)
			execAll(t, e.DB, table.statements...)
			ofJSON := []answer{{rules.Positive("doc.n"), "failed=1"}, {rules.Count("doc.n"), "value=2"}}
			if old, ok := e.Dialect.(spark3); ok {
				e.Dialect = old.Dialect
				ofJSON = []answer{{rules.Positive("doc.n"), "need Spark 4"}, {rules.Positive("doc[*]"), "need Spark 4"}}
			}
			assertAnswers(t, e, dq.Suite{Table: "nested"}, slices.Concat([]answer{
				{rules.NotEmpty("items"), "failed=1"},
				{rules.Positive("items[*].q"), "failed=1"},
				{rules.Compare("items[*].q", "=", "id"), "passed=1"},
				{rules.NotEmpty("items[*].tags[*]"), "skipped=2"},
				{rules.NotEmpty("items[*].tags[*]"), "failed=1"},
			}, ofJSON, ofStructsAndMaps))
		})
	}
	t.Run("Hive", func(t *testing.T) {
		t.Parallel()
		e := hiveEngine(t)
		const row = "SELECT named_struct('Login', CAST(%s AS STRING), 'address', named_struct('zip', CAST(%s AS INT))) AS actor, map(%s) AS labels, array(%s) AS items"
		execAll(t, e.DB, "CREATE TABLE nested AS "+strings.Join([]string{
			fmt.Sprintf(row, "'ann'", "75001", "'env', 'prod'", "1, 0"), fmt.Sprintf(row, "NULL", "NULL", "'os', 'x'", "1"),
			fmt.Sprintf(row, "''", "2", "'env', ''", "3"),
		}, " UNION ALL "))
		assertAnswers(t, e, dq.Suite{Table: "nested"}, append([]answer{{rules.Positive("items[*]"), "testing each item"}}, ofStructsAndMaps...))
	})
}

func TestPathsIntoTheJSONTypesOfServers(t *testing.T) {
	t.Parallel()
	const rows = `(1, '{"n": 1, "l": ["a", 2]}'), (2, '{"n": "x", "l": []}'), (3, '[1]'), (4, NULL)`
	answers := []answer{
		{rules.Positive("doc.n"), "failed=1"}, {rules.NotNull("doc.n"), "failed=2"},
		{rules.In("doc.l[*]", "a"), "failed=1"}, {rules.Positive("doc[*]"), "failed=2"},
		{rules.Matches("doc.l[*]", `(?=a).`), "cannot test each item"},
	}
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE docs (id INT, doc JSON)", "INSERT INTO docs VALUES "+rows)
		assertAnswers(t, e, dq.Suite{Table: "docs"}, answers)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		e := postgresEngine(t)
		for _, typ := range []string{"json", "jsonb"} {
			execAll(t, e.DB, "CREATE TABLE of_"+typ+" (id int, doc "+typ+")", "INSERT INTO of_"+typ+" VALUES "+rows)
			assertAnswers(t, e, dq.Suite{Table: "of_" + typ}, answers)
		}
		execAll(t, e.DB, "CREATE TABLE arrays (tags text[], ns numeric[])", "INSERT INTO arrays VALUES ('{a,A}', '{1,NaN}'), ('{}', '{2,NULL}')")
		execAll(t, e.DB, "CREATE TABLE grids (cells int[])", "INSERT INTO grids VALUES ('{{1,2,3},{4,5,6}}')")
		assertAnswers(t, e, dq.Suite{Table: "grids"}, []answer{{rules.Length("cells", 2, 2), "passed=1"}})
		assertAnswers(t, e, dq.Suite{Table: "arrays"}, []answer{
			{rules.In("tags[*]", "a"), "failed=1"}, {rules.NotEmpty("tags"), "failed=1"},
			{rules.Positive("ns[*]"), "failed=1"}, {rules.NotNull("ns[*]"), "failed=1"},
		})
	})
}

func TestSameRowsComparesValuesOfJSONByTheirTypes(t *testing.T) {
	t.Parallel()
	pairs := [][2]string{{`1`, `1.0`}, {`"a"`, `"a"`}, {`true`, `true`}, {`1`, `"1"`}, {`true`, `1`}, {`true`, `"true"`}, {`1`, `1.5`}}
	e := postgresEngine(t)
	execAll(t, e.DB, "CREATE TABLE here (id int, doc jsonb)", "CREATE TABLE there (id int, doc jsonb)")
	var values []map[string]any
	for id, pair := range pairs {
		execAll(t, e.DB, fmt.Sprintf(`INSERT INTO here VALUES (%d, '{"v": %s}')`, id, pair[0]),
			fmt.Sprintf(`INSERT INTO there VALUES (%d, '{"v": %s}')`, id, pair[1]))
		values = append(values, map[string]any{"id": id, "doc": `{"v": ` + pair[0] + `}`})
	}
	table := dq.SQL(e.DB, e.Dialect)
	for name, here := range map[string]dq.Source{"one database": table, "Go values": dq.Slice(values)} {
		to := rules.Target{Table: "there"}
		if name == "Go values" {
			to.Source = "other"
		}
		rule := rules.SameRows(to, "id").Columns("doc.v")
		suite := dq.Suite{Table: "here", Rules: []rules.Rule{rule.Named("exact"), rule.Tolerance(0.5).Named("loose")}}
		report, err := dq.NewRunner(here, dq.WithSource("other", table), dq.WithFailingRows(dq.RowOptions{Limit: 1})).
			Run(t.Context(), suite)
		require.NotNil(t, report, "%v", err)
		exact, loose := report.Results[0], report.Results[1]
		assert.Equal(t, "4", exact.Metrics["changed"].String(), "%s: %s", name, exact.Message)
		assert.Equal(t, "3", loose.Metrics["changed"].String(), "%s: %s", name, loose.Message)
		assert.Contains(t, fmt.Sprint(exact.FailingRows), `="1"`, name)
	}
}

func TestATimeColumnThatIsReadPrunesPartitions(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	for table, c := range map[string]struct{ typ, reading, values string }{
		"by_text":    {"text", "yyyyMMdd", "IN ('2026010%[1]d')"},
		"by_integer": {"integer", "yyyyMMdd", "IN (2026010%[1]d)"},
		"by_day":     {"text", "dd/MM/yyyy", "IN ('0%[1]d/01/2026')"},
	} {
		execAll(t, e.DB, fmt.Sprintf("CREATE TABLE %s (dt %s, n int) PARTITION BY LIST (dt)", table, c.typ))
		for day := 4; day <= 6; day++ {
			execAll(t, e.DB, fmt.Sprintf("CREATE TABLE %[2]s_day%[1]d PARTITION OF %[2]s FOR VALUES "+c.values, day, table))
		}
		suite := dq.Suite{
			Table: table, TimeColumn: "dt", ReadAs: map[string]string{"dt": c.reading}, Timezone: "Asia/Tokyo",
			Rules: []rules.Rule{rules.Unique("n"), rules.Freshness("dt")},
		}
		days := regexp.MustCompile(`day\d`).FindAllString(queryPlan(t, e, "EXPLAIN (FORMAT JSON) ", suite), -1)
		assert.Equal(t, []string{"day5"}, slices.Compact(days), table)
	}
}

func TestATimeColumnThatIsReadIsBackfilledInOneScan(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, _ guardedEngine, e dialecttest.Engine) {
		e.Load(t, "daily", dialecttest.Column{
			Name: "dt", Type: dialecttest.Text, Values: []any{"20260104", "20260105", "20260105", "20260105x", "20260106", "20260107"},
		})
		var scans atomic.Int64
		counter := dq.ObserverFunc(func(event dq.Event) {
			if event.Kind == dq.EventStatementStarted && strings.Contains(event.Statement.SQL, "count(") {
				scans.Add(1)
			}
		})
		suite := dq.Suite{
			Table: "daily", TimeColumn: "dt", ReadAs: map[string]string{"dt": "yyyyMMdd"}, Timezone: "UTC", Rules: []rules.Rule{rules.RowCount()},
		}
		var counts []string
		for report, err := range dq.NewRunner(dq.SQL(e.DB, e.Dialect), dq.WithObserver(counter)).Backfill(t.Context(), suite, dq.On("2026-01-04"), dq.On("2026-01-06")) {
			require.NoError(t, err)
			assert.Equal(t, reason.ReadableTimesOnly, report.Results[0].NoteCauses[0].Reason)
			counts = append(counts, report.Results[0].Metrics["value"].String())
		}
		assert.Equal(t, []string{"1", "2", "1"}, counts)
		assert.EqualValues(t, 1, scans.Load())
	})
}
