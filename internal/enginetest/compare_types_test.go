package enginetest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func sourceOf(e dialecttest.Engine) dq.Source { return dq.SQL(e.DB, e.Dialect) }

var withRows = dq.WithFailingRows(dq.RowOptions{Limit: 5})

// everyRoute compares the tables t and u of one database: in it, as two sources, and with checksums.
func everyRoute(t *testing.T, e dialecttest.Engine, rule func(rules.Target) rules.Rule, want string) (rows []string) {
	t.Helper()
	for _, route := range []struct {
		source    string
		checksums bool
	}{{"", false}, {"copy", false}, {"copy", true}} {
		r := rule(rules.Target{Source: route.source, Table: "u"})
		options := []dq.Option{dq.WithSource("copy", sourceOf(e)), dq.WithChecksums(route.checksums), withRows}
		result := assertMetrics(t, sourceOf(e), []answer{{r, want}}, options...).Results[0]
		assert.Equal(t, result.Metrics["failed"].String(), fmt.Sprint(len(result.FailingRows)), "%v: %v", route, result.Notes)
		assert.NoError(t, dq.NewRunner(sourceOf(e), options...).Validate(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{r}}))
		rows = append(rows, fmt.Sprint(result.FailingRows))
	}
	return rows
}

func allByID(to rules.Target) rules.Rule { return rules.SameRows(to, "id").Columns("*") }

func TestTwoEnginesSpellingsOfOneValueAreEqual(t *testing.T) {
	t.Parallel()
	pg := postgresEngine(t)
	execAll(t, pg.DB, "CREATE TABLE t (id int, tod time(3), doc jsonb, u uuid, span interval)", `INSERT INTO t VALUES
		(1, '09:30', '{"b": [1.0, "é"], "aa": 1e2}', '`+aUUID+`', '1 day 2 hours'),
		(2, '10:00:00.25', '9007199254740993', 'b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '-1 second')`)
	for name, c := range map[string]struct {
		open  func(testing.TB) dialecttest.Engine
		types string
	}{
		"MySQL":      {mysqlEngine, "tod TIME(3), doc JSON, u CHAR(36), span TIME"},
		"MariaDB":    {mariadbEngine, "tod TIME(3), doc JSON, u VARCHAR(36), span TIME"},
		"PostgreSQL": {postgresEngine, "tod time, doc json, u text, span interval"},
		"DuckDB":     {duckdbEngine, "tod TIME, doc JSON, u VARCHAR, span INTERVAL"},
		"SQLite":     {sqliteEngine, "tod TEXT, doc TEXT, u TEXT, span TEXT"},
	} {
		t.Run(name, func(t *testing.T) {
			e := c.open(t)
			execAll(t, e.DB, "CREATE TABLE u (id int, "+c.types+")", `INSERT INTO u VALUES
				(1, '09:30:00.000', '{"aa":100,"b":[1,"é"]}', '`+aUUID+`', '26:00:00'),
				(2, '10:00:00.251', '9007199254740992', 'B0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A12', '00:00:01')`)
			there := rules.Target{Source: "other", Table: "u"}
			answers := []answer{
				{allByID(there), "passed=1 changed.tod=1 changed.doc=1 changed.u=1 changed.span=1"},
				{rules.SameRows(there), "passed=1 only_here=1 only_there=1"},
			}
			for _, column := range []string{"tod", "doc", "u", "span"} {
				answers = append(answers, answer{rules.References(column).ToTarget(there), "passed=1 failed=1"},
					answer{rules.SameRows(there, column), "passed=1 failed=2"})
			}
			for _, checksums := range []bool{false, true} {
				assertMetrics(t, sourceOf(pg), answers, dq.WithSource("other", sourceOf(e)), dq.WithChecksums(checksums))
			}
		})
	}
}

func TestOneEnginesSpellingsOfOneValueAreEqual(t *testing.T) {
	t.Parallel()
	e := postgresWith(t, "&intervalstyle=iso_8601")
	execAll(t, e.DB, "CREATE TABLE t (id int, a jsonb, b jsonb, span interval, tod time, r real)",
		"CREATE TABLE u (id int, a json, b jsonb, span interval, tod time(3), r float8)",
		`INSERT INTO t VALUES (1, '{"b":1,"a":2}', '1.0', '1 mon', '09:30', 0.1), (2, '[]', '[]', '1 day', '09:30', 1)`,
		`INSERT INTO u VALUES (1, '{"b":1,"a":2}', '1.00', '30 days', '09:30', 0.1), (2, '[]', '[]', '25 hours', '09:31', 1)`)
	for _, column := range []string{"a", "b", "r"} {
		everyRoute(t, e, func(to rules.Target) rules.Rule { return rules.SameRows(to, "id").Columns(column) }, "passed=2")
	}
	times := func(to rules.Target) rules.Rule { return rules.SameRows(to, "id").Columns("span", "tod") }
	for _, rows := range everyRoute(t, e, times, "passed=1 changed=1") {
		assert.Contains(t, rows, `here.span=1d there.span=1d1h here.tod="09:30:00" there.tod="09:31:00"`)
	}
}

func TestAnUnrealDateIsAKeyThatIsNeverFound(t *testing.T) {
	t.Parallel()
	onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
		pg := postgresEngine(t)
		execAll(t, pg.DB, "CREATE TABLE t (d date, dt timestamp, ts timestamptz)",
			"INSERT INTO t VALUES ('2026-01-05', '2026-01-05', '2026-01-05 00:00+00'), ('2026-03-02', '2026-03-02', 'epoch')")
		e.DB.SetMaxOpenConns(1)
		execAll(t, e.DB, "CREATE TABLE t (d DATE, dt DATETIME, ts TIMESTAMP NULL)",
			"SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'", `INSERT INTO t VALUES
				('0000-00-00', '2026-02-30', '0000-00-00'), ('2026-01-05', '2026-01-05', '2026-01-05'),
				('2026-03-02', '2026-03-02', '2026-01-05'), (NULL, NULL, NULL)`, "SET sql_mode = DEFAULT")
		var answers []answer
		for _, column := range []string{"d", "dt", "ts"} {
			for _, source := range []string{"pg", "copy"} {
				answers = append(answers, answer{rules.References(column).ToTarget(rules.Target{Source: source, Table: "t"}), "passed=2 failed=1"})
			}
		}
		answers = append(answers, answer{rules.SameRows(rules.Target{Source: "copy", Table: "t"}), "passed=4"},
			answer{rules.SameRows(rules.Target{Source: "pg", Table: "t"}, "ts"), "passed=1 only_there=1"})
		report := assertMetrics(t, sourceOf(e), answers, dq.WithSource("pg", sourceOf(pg)), dq.WithSource("copy", sourceOf(e)), withRows)
		require.Len(t, report.Results[0].FailingRows, 1)
		assert.Contains(t, report.Results[0].FailingRows[0].String(), `d="0000-00-00"`)
	})
}

func TestSameRowsStreamsWhatAStatementCannotCompare(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open    func(testing.TB) dialecttest.Engine
		columns int
	}{"PostgreSQL": {postgresEngine, 832}, "SQLite": {sqliteEngine, 1000}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, columns := c.open(t), []string{"id int"}
			for i := range c.columns {
				columns = append(columns, fmt.Sprintf("c%d int", i))
			}
			execAll(t, e.DB, "CREATE TABLE t ("+strings.Join(columns, ", ")+")", "CREATE TABLE u ("+strings.Join(columns, ", ")+")",
				"INSERT INTO t (id, c830) VALUES (1, 1), (2, 2)", "INSERT INTO u (id, c830) VALUES (1, 1), (2, 3)")
			everyRoute(t, e, allByID, "passed=1 changed=1 changed.c830=1")
			everyRoute(t, e, func(to rules.Target) rules.Rule { return rules.SameRows(to) }, "passed=1 failed=2")
		})
	}
	t.Run("point", func(t *testing.T) {
		onBothMySQLs(t, func(t *testing.T, e dialecttest.Engine) {
			execAll(t, e.DB, "CREATE TABLE t (id INT, p POINT)", "CREATE TABLE u (id INT, p POINT)",
				"INSERT INTO t VALUES (1, point(1, 1)), (2, point(1, 2))", "INSERT INTO u VALUES (1, point(1, 1)), (2, point(1, 3))")
			everyRoute(t, e, allByID, "passed=1 changed=1")
			everyRoute(t, e, func(to rules.Target) rules.Rule { return rules.SameRows(to, "p") }, "passed=1 failed=2")
		})
	})
	t.Run("oid", func(t *testing.T) {
		e := postgresEngine(t)
		execAll(t, e.DB, "CREATE TABLE t AS SELECT CAST(i AS oid) AS id, i AS n FROM generate_series(1, 500) i",
			"CREATE TABLE u AS SELECT id, nullif(n, 7) AS n FROM t")
		everyRoute(t, e, allByID, "passed=499 changed=1")
	})
}
