// Package dialecttest is the conformance suite of dialects. It loads a few small tables into a real
// database, runs every kind of rule on them, and compares the results with what each rule means.
//
//	func TestConformance(t *testing.T) {
//		dialecttest.Run(t, dialecttest.Engine{Dialect: mydb.Dialect(), DB: openEmptyDatabase(t)})
//	}
//
// A failure states the contract that was broken, and shows the statement. A case that the engine
// has no way to store is logged as skipped, by name. Set Engine.LeftOut to pin those cases.
package dialecttest

import (
	"database/sql"
	"testing"

	"github.com/assay/assay/dialect"
)

// Engine is a dialect with a database to try it on. Only Dialect and DB are needed; the rest says
// where the engine's tables differ from standard SQL's.
type Engine struct {
	Dialect dialect.Dialect
	DB      *sql.DB // an empty database, in which the tables are left behind

	// Types replaces the standard spelling of column types. An empty one says that the engine lacks it.
	Types map[ColumnType]string
	// NaN and Infinity are the SQL for those values of a Double, if the engine can store them.
	NaN, Infinity string
	// CanName reports whether a table or column may have a name. If nil, any may.
	CanName func(name string) bool

	// CreateTable is a format for a table's name and its columns, "CREATE TABLE %s (%s)" by default.
	CreateTable string
	// Insert writes a statement that adds rows of SQL literals to a table whose columns have the
	// given types. The default is INSERT INTO … VALUES.
	Insert func(table string, types []string, rows [][]string) string

	// LeftOut lists the cases that the engine is expected to leave out, by topic. A topic is the name of
	// a subtest of [Run], and a case has the name that is logged for it. Run fails if it leaves out a case
	// that is not listed, or does not leave out a listed one. An empty map therefore demands every case.
	// If LeftOut is nil, the cases are only logged.
	LeftOut map[string][]string
}

// topic is one subtest of the suite.
type topic struct {
	name string
	run  func(*harness, *testing.T)
}

// Run runs the suite, as a subtest for each topic. Statements are few, for the sake of slow engines.
func Run(t *testing.T, e Engine) {
	t.Helper()
	if e.Dialect == nil || e.DB == nil {
		t.Fatal("dialecttest: the Engine needs a Dialect and a DB")
	}
	h := &harness{Engine: e, tables: map[string]loaded{}}
	topics := []topic{
		{"RowRules", (*harness).rowRules},
		{"Uniqueness", (*harness).uniqueness},
		{"ValueRules", (*harness).valueRules},
		{"Text", (*harness).text},
		{"Patterns", (*harness).patterns},
		{"Numbers", (*harness).numbers},
		{"Times", (*harness).times},
		{"Names", (*harness).names},
		{"Filters", (*harness).filters},
		{"Groups", (*harness).groups},
		{"Empty", (*harness).empty},
		{"Sampling", (*harness).sampling},
		{"CustomSQL", (*harness).customSQL},
		{"AcrossTables", (*harness).acrossTables},
		{"TwoSources", (*harness).twoSources},
		{"SameRows", (*harness).sameRows},
		{"FailingRows", (*harness).failingRows},
		{"Differences", (*harness).differences},
		{"Schema", (*harness).schema},
		{"Faults", (*harness).faults},
		{"Merging", (*harness).merging},
		{"Handles", (*harness).handles},
	}
	h.checkListedTopics(t, topics)
	for _, topic := range topics {
		t.Run(topic.name, func(t *testing.T) {
			h.skipped = map[string]string{}
			topic.run(h, t)
			h.checkLeftOut(t, topic.name)
		})
	}
}
