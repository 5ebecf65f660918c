package enginetest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// schemaWatch runs rules on the schema of the table bills, for one day after another.
type schemaWatch struct {
	t      *testing.T
	source dq.Source
	store  history.Store
	day    int
}

func watchSchema(t *testing.T, source dq.Source) *schemaWatch {
	return &schemaWatch{t: t, source: source, store: history.NewMemory()}
}

// run returns the result of schema_change, and then those of the other rules.
func (w *schemaWatch) run(others ...rules.Rule) []dq.Result {
	w.day++
	suite := dq.Suite{Table: "bills", Rules: append([]rules.Rule{rules.SchemaChange()}, others...)}
	runner := dq.NewRunner(w.source, dq.WithHistory(w.store), dq.WithConcurrency(1))
	report, err := runner.Run(w.t.Context(), suite, dq.On(fmt.Sprintf("2026-01-%02d", w.day)))
	require.NotNil(w.t, report, "%v", err)
	require.Len(w.t, report.Results, len(suite.Rules), "%v", err)
	return report.Results
}

func (w *schemaWatch) accept() error {
	a := history.Acceptance{Key: history.Key{Suite: "bills"}, Rule: rules.SchemaChange().Spec().ID()}
	return history.Accept(w.t.Context(), w.store, a)
}

// assertFinds checks a result's status and notes, each of which is written as its reason and its column.
func assertFinds(t *testing.T, r dq.Result, want ...string) {
	t.Helper()
	var found []string
	for _, note := range r.NoteCauses {
		found = append(found, fmt.Sprint(note.Reason, " ", note.Details["column"]))
	}
	assert.ElementsMatch(t, want, found, r.Notes)
	status := dq.StatusPassed
	if len(want) > 0 {
		status = dq.StatusFailed
	}
	assert.Equal(t, status, r.Status, r.Message)
}

func TestDeclaredTypesAreCompared(t *testing.T) {
	t.Parallel()
	onDeclaringEngines(t, func(t *testing.T, e declaring, d enginetest.Database) {
		spelt := func(text string) string {
			if e.is("ClickHouse") { // It ignores the length of a VARCHAR.
				return strings.ReplaceAll(text, "VARCHAR", "FixedString")
			}
			return text
		}
		create := func(columns string) {
			execAll(t, d.DB, "DROP TABLE IF EXISTS bills", "CREATE TABLE bills ("+spelt(columns)+")"+e.suffix)
		}
		exact := rules.Schema(nil).ExactType("amount", "NUMERIC(12, 2)").Forbid("*_PASSWORD")
		changes := []string{
			"column_narrowed amount", "column_narrowed total", "column_retyped code", "column_removed gone",
			"column_added old_password",
		}
		mismatches := []string{"wrong_type amount", "forbidden_column old_password"}
		if !e.is("DuckDB") { // It does not keep the length of a VARCHAR.
			exact = exact.ExactType("name", spelt("VARCHAR(20)"))
			changes = append(changes, "column_narrowed name")
			mismatches = append(mismatches, "wrong_type name")
		}
		w := watchSchema(t, dq.SQL(d.DB, e.dialect))

		create("amount DECIMAL(12,2), name VARCHAR(20), total BIGINT, code INT, gone INT, kept INT")
		assertFinds(t, w.run(exact)[1])
		assertFinds(t, w.run()[0])
		require.ErrorContains(t, w.accept(), "no change to accept")

		create("kept INT, amount DECIMAL(12,0), name VARCHAR(10), total INT, code DATE, old_password INT")
		if e.hasKeys {
			tx, err := d.DB.BeginTx(t.Context(), nil)
			require.NoError(t, err)
			defer func() { assert.NoError(t, tx.Rollback()) }()
			w.source = dq.SQL(tx, e.dialect)
		}
		results := w.run(exact)
		assertFinds(t, results[0], changes...)
		assertFinds(t, results[1], mismatches...)
		assertFinds(t, w.run()[0], changes...)

		require.NoError(t, w.accept())
		assertFinds(t, w.run()[0])
	})
}

func TestDeclaredTypesAreTheSameInAStagedLoad(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		generated := "twice INT GENERATED ALWAYS AS (n * 2)"
		if c.engine.name() == "PostgreSQL" { // Before version 18, it has no other kind.
			generated += " STORED"
		}
		c.exec("CREATE TABLE bills (name VARCHAR(20), amount DECIMAL(12,2), n INT, " + generated + ")")
		w := watchSchema(c.T, dq.SQL(c.DB, c.engine.dialect))
		w.run()
		gate := txgate.Gate{Runner: c.runner.With(dq.WithHistory(w.store))}
		suite := dq.Suite{Table: "bills", Rules: []rules.Rule{rules.SchemaChange()}}
		load := stage("bills", "(name, amount, n) VALUES ('a', 1, 1)")
		_, err := gate.Run(c.Context(), suite, load)
		require.NoError(c, err)

		c.exec("ALTER TABLE bills ADD COLUMN fresh INT")
		report, err := gate.Run(c.Context(), suite, load)
		require.ErrorIs(c, err, dq.ErrBlocked)
		change, _ := report.Result(rules.SchemaChange().Spec().ID())
		assertFinds(c.T, change, "column_added fresh")
	})
}

func TestDeclaredColumnsThatSelectLeavesOut(t *testing.T) {
	t.Parallel()
	for name, hidden := range map[string]string{
		"MySQL": "INVISIBLE", "MariaDB": "INVISIBLE", "ClickHouse": "MATERIALIZED id",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := declaringEngines[name]
			db := e.open(t).DB
			if e.is("ClickHouse") {
				e.suffix = " ENGINE = MergeTree ORDER BY id"
			}
			execAll(t, db, "CREATE TABLE bills (id INT, pin INT "+hidden+")"+e.suffix,
				"CREATE TABLE BILLS (id DATE, other INT)"+e.suffix)
			w := watchSchema(t, dq.SQL(db, e.dialect))
			assertFinds(t, w.run(rules.Schema(nil).Forbid("pin", "other"))[1], "forbidden_column pin")
			execAll(t, db, "ALTER TABLE bills DROP COLUMN pin")
			assertFinds(t, w.run()[0], "column_removed pin")
		})
	}
}

func TestDeclaredStructsAreComparedWhole(t *testing.T) {
	t.Parallel()
	for name, form := range map[string]struct{ field, whole string }{
		"DuckDB": {"f%d INT, ", "STRUCT(%slast %s)"}, "ClickHouse": {"f%d INT, ", "Tuple(%slast %s)"},
		"Trino": {"f%d INT, ", "ROW(%slast %s)"}, "Presto": {"f%d INT, ", "ROW(%slast %s)"},
		"Spark": {"f%d: INT, ", "STRUCT<%slast: %s>"}, "Hive": {"f%d: INT, ", "STRUCT<%slast: %s>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := declaringEngines[name]
			db := e.open(t).DB
			var fields string
			for i := range 30 { // Spark shortens the description of a struct after 25 fields.
				fields += fmt.Sprintf(form.field, i)
			}
			create := func(last string) {
				execAll(t, db, "DROP TABLE IF EXISTS bills",
					"CREATE TABLE bills (s "+fmt.Sprintf(form.whole, fields, last)+")"+e.suffix)
			}
			exact := rules.Schema(nil).ExactType("s.last", "decimal(12,2)")
			w := watchSchema(t, dq.SQL(db, e.dialect))
			create("DECIMAL(12,2)")
			assertFinds(t, w.run(exact)[1])
			create("DECIMAL(12,0)")
			results := w.run(exact)
			assertFinds(t, results[0], "column_retyped s")
			path := "s.last"
			if e.is("Trino") || e.is("Presto") { // Their driver reports the names of fields in upper case.
				path = "s.LAST"
			}
			assertFinds(t, results[1], "wrong_type "+path)
		})
	}
}
