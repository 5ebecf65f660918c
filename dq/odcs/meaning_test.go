package odcs_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
	"github.com/assay/assay/rules"
)

const header = "apiVersion: v3.1.0\nkind: DataContract\n"

func read(t *testing.T, text string) odcs.Contract {
	t.Helper()
	c, err := odcs.Read(strings.NewReader(text))
	require.NoError(t, err)
	return c
}

// onProperty returns a contract on the table t, in which line 6 is a property.
func onProperty(fields string) string {
	return header + "schema:\n- name: t\n  properties:\n  - {" + fields + "}\n"
}

func open(t *testing.T, setup string) *sql.DB {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.ExecContext(t.Context(), setup)
	require.NoError(t, err)
	return db
}

func run(t *testing.T, db *sql.DB, suite dq.Suite) *dq.Report {
	t.Helper()
	report, err := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).Run(t.Context(), suite)
	require.NotNil(t, report, err)
	return report
}

const tenRows = `CREATE TABLE t (n INTEGER, s TEXT, "my ${day}" DATE, at TIMESTAMP);
	INSERT INTO t VALUES (0, 'a', '2026-01-01', '2026-01-01 00:00:00'), (5, 'a', '2026-01-02', '2026-01-01 09:00:00'),
		(10, 'a', NULL, NULL), (10.5, '010', NULL, NULL), (-129, '', NULL, NULL), (128, 'N/A', NULL, NULL), (7, 'xAB1x', NULL, NULL),
		(7, 'AB1', NULL, NULL), (NULL, '${x}', NULL, NULL), (NULL, NULL, NULL, NULL)`

func TestWhatEachRuleCounts(t *testing.T) {
	db := open(t, tenRows)
	quality := func(column, entry string) string { return "name: " + column + ", quality: [{" + entry + "}]" }
	options := func(column, entries string) string {
		return "name: " + column + ", logicalTypeOptions: {" + entries + "}"
	}
	for fields, want := range map[string]string{
		"name: n, required: true":                    "failed 2 of 10",
		"name: n, unique: true":                      "failed 2 of 10",
		"name: n, primaryKey: true":                  "failed 4 of 10",
		"name: x, physicalName: s, Required: 'TRUE'": "failed 1 of 10",

		options("n", "minimum: 0, maximum: 10"):                                       "failed 3 of 10",
		options("n", "exclusiveMinimum: 0, exclusiveMaximum: '10'"):                   "failed 5 of 10",
		options("n", "minimum: 0, exclusiveMinimum: true, exclusiveMaximum: false"):   "failed 2 of 10",
		options("n", "minimum: 0, exclusiveMinimum: 5"):                               "failed 1 of 10; failed 3 of 10",
		options("n", "format: i8"):                                                    "failed 2 of 10",
		options("n", "format: u8"):                                                    "failed 1 of 10",
		options("n, logicalType: integer", "multipleOf: 5"):                           "failed 5 of 10",
		options("s", "minLength: 1, maxLength: 3"):                                    "failed 3 of 10",
		options("s", `pattern: 'AB\d'`):                                               "failed 7 of 10",
		options("s", `pattern: '^AB\d$'`):                                             "failed 8 of 10",
		options("s", "format: uuid"):                                                  "failed 9 of 10",
		options("s", "format: yyyy-MM-dd"):                                            "failed 9 of 10",
		options("'my ${day}'", "exclusiveMinimum: 2026-01-01"):                        "failed 1 of 10",
		options("at", "maximum: '2026-01-01T00:00:00Z'"):                              "failed 1 of 10",
		options("at", "maximum: '2026-01-01T00:00:00Z', defaultTimezone: Asia/Tokyo"): "failed 0 of 10",

		quality("n", "metric: nullValues, mustBe: 0"):                                                      "failed 2 of 10",
		quality("n", "metric: nullValues, mustBe: 0, unit: percent"):                                       "fail_rate 20% (2 of 10)",
		quality("s", "metric: missingValues, mustBe: 0"):                                                   "failed 2 of 10",
		quality("s", "metric: missingValues, mustBe: 0, arguments: {missingValues: [N/A]}"):                "failed 1 of 10",
		quality("s", "metric: missingValues, mustBe: 0, arguments: {missingValues: [null, '', N/A]}"):      "failed 3 of 10",
		quality("s", "metric: invalidValues, mustBe: 0, arguments: {validValues: [a, 010, '${x}']}"):       "failed 4 of 10",
		quality("n", "metric: invalidValues, mustBe: 0, arguments: {validValues: [7, 10.50]}"):             "failed 5 of 10",
		quality("s", "metric: invalidValues, mustBe: 0, arguments: , pattern: '^a$'"):                      "failed 6 of 10",
		quality("s", "metric: invalidValues, mustBe: 0, arguments: {validValues: [a], pattern: B}"):        "failed 6 of 10; failed 7 of 10",
		quality("s", "metric: duplicateValues, mustBe: 0"):                                                 "failed 3 of 10",
		quality("s", "rule: duplicateCount, mustBe: 0, unit: percent"):                                     "fail_rate 30% (3 of 10)",
		quality("s", "rule: validValues, validValues: [a]"):                                                "failed 6 of 10",
		quality("s", "rule: nullCheck"):                                                                    "failed 1 of 10",
		quality("n", "type: sql, query: 'select count(*) from {object} where {property} > 7;', mustBe: 0"): "value 3",
		quality("n", `query: 'select count("${column}") from ${object}', mustBe: 0`):                       "value 8",
	} {
		c := read(t, onProperty(fields))
		assert.Empty(t, c.Omissions, fields)
		var measured []string
		for _, r := range run(t, db, c.Suites[0]).Results {
			if r.Kind != rules.KindSchema {
				measured = append(measured, r.Measured)
			}
			assert.NotEqual(t, dq.StatusError, r.Status, r.Message)
		}
		assert.Equal(t, want, strings.Join(measured, "; "), fields)
	}
}

func TestOperators(t *testing.T) {
	db := open(t, tenRows)
	// Each case gives the verdicts for counts of 9, 10 and 11.
	for operator, want := range map[string]string{
		"mustBe: 10":                               "failed passed failed",
		"mustNotBe: 10":                            "passed failed passed",
		"mustBeGreaterThan: 10":                    "failed failed passed",
		"mustBeGreaterOrEqualTo: 10":               "failed passed passed",
		"mustBeLessThan: 10":                       "passed failed failed",
		"mustBeLessOrEqualTo: '10'":                "passed passed failed",
		"mustBeBetween: [9, 11]":                   "failed passed failed",
		"mustNotBeBetween: [9, 11]":                "passed failed passed",
		"mustBeGreaterThan: 9, mustBeLessThan: 11": "failed passed failed",
	} {
		entries := []string{"query: select 9", "metric: rowCount", "query: select 11"}
		text := header + "schema: [{name: t, quality: [{" + strings.Join(entries, ", "+operator+"}, {") + ", " + operator + "}]}]"
		var statuses []string
		for _, r := range run(t, db, read(t, text).Suites[0]).Results {
			statuses = append(statuses, string(r.Status))
		}
		assert.Equal(t, want, strings.Join(statuses, " "), operator)
	}
	for entry, want := range map[string]dq.Status{
		"query: select 1 < 2, mustBe: true":                            dq.StatusPassed,
		"query: select 1 > 2, mustBe: true":                            dq.StatusBlocked,
		"metric: nullValues, unit: percent, mustBeLessThan: 20":        dq.StatusBlocked,
		"metric: nullValues, unit: percent, mustBeLessThan: 20.001%":   dq.StatusPassed,
		"metric: nullValues, mustBe: 0, severity: Warning":             dq.StatusWarned,
		"metric: nullValues, mustBe: 0, severity: error":               dq.StatusBlocked,
		"metric: nullValues, mustBe: 0, severity: not one that we use": dq.StatusBlocked,
	} {
		assert.Equal(t, want, run(t, db, read(t, onProperty("name: n, quality: [{"+entry+"}]")).Suites[0]).Status, entry)
	}
}

func TestAMissingColumnBlocksAndAnotherTypeWarns(t *testing.T) {
	db := open(t, tenRows)
	for fields, want := range map[string]dq.Status{
		"name: gone":                   dq.StatusBlocked,
		"name: s, logicalType: number": dq.StatusWarned,
		"name: n, logicalType: number": dq.StatusPassed,
		"name: s, logicalType: date, physicalType: 'VARCHAR(10)'":                dq.StatusPassed,
		"name: at, logicalType: date, physicalType: timestamp(3) with time zone": dq.StatusPassed,
	} {
		assert.Equal(t, want, run(t, db, read(t, onProperty(fields)).Suites[0]).Status, fields)
	}
}

func TestKeysAcrossPropertiesAndObjects(t *testing.T) {
	db := open(t, `CREATE TABLE lines (x INTEGER, y INTEGER); INSERT INTO lines VALUES (1, 1), (1, 1), (1, 2), (2, 1), (3, 1);
		CREATE TABLE heads (p INTEGER, q INTEGER); INSERT INTO heads VALUES (1, 1), (2, 2)`)
	c := read(t, header+`schema:
- name: line
  physicalName: lines
  properties:
  - {name: a, physicalName: x, relationships: [{to: schema/h/properties/first}]}
  - {name: b, physicalName: y}
  quality: [{metric: duplicateValues, mustBe: 0, arguments: {properties: [a, b]}}]
- name: head
  id: h
  physicalName: heads
  properties: [{name: one, id: first, physicalName: p}, {name: two, physicalName: q}]
  relationships: [{from: [line.a, line.b], to: [head.one, head.two]}]`)
	assert.Empty(t, c.Omissions)
	var found []string
	for _, r := range run(t, db, c.Suites[0]).Results[1:] {
		found = append(found, fmt.Sprint(r.ID, ": ", r.Metrics["failed"]))
	}
	assert.Equal(t, []string{"references(x, to=heads[p]): 1", "unique(x, y): 2", "references(x, y, to=heads[p, q]): 3"}, found)
}
