package dq_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// twoTables makes the tables a and b, whose statements may read the numbers from 1 to n as i of seq.
func twoTables(t *testing.T, n int, columns, a, b string) *sql.DB {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	for name, rows := range map[string]string{"a": a, "b": b} {
		_, err := db.Exec(fmt.Sprintf(`CREATE TABLE %[1]s (%[2]s);
			WITH RECURSIVE seq(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM seq WHERE i < %[3]d) INSERT INTO %[1]s %[4]s`, name, columns, n, rows))
		require.NoError(t, err)
	}
	return db
}

// bothWays has one database as two sources, so that a rule chooses by its target where the work is done.
func bothWays(source dq.Source, options ...dq.Option) *dq.Runner {
	return dq.NewRunner(source, dq.WithSource("copy", source)).With(options...)
}

func tableB(source string) rules.Target { return rules.Target{Source: source, Table: "b"} }

func onA(list ...rules.Rule) dq.Suite { return dq.Suite{Table: "a", Timezone: "UTC", Rules: list} }

// outcome is passed, only_here, only_there and changed.
func outcome(r dq.Result) string {
	if r.Status == dq.StatusError {
		return r.Message
	}
	return fmt.Sprint(r.Metrics["passed"], r.Metrics["only_here"], r.Metrics["only_there"], r.Metrics["changed"])
}

// wideTables are too large for either side to finish before the other starts. One row in 100 is changed.
func wideTables(t *testing.T) *sql.DB {
	return twoTables(t, 3000, "id INTEGER, note TEXT",
		"SELECT i, hex(zeroblob(1000)) FROM seq", "SELECT i, hex(zeroblob(1000 + (i % 100 = 0))) FROM seq")
}

func TestComparingNeedsOnlyOneConnection(t *testing.T) {
	db := wideTables(t)
	db.SetMaxOpenConns(1)
	suite := onA(rules.SameRows(tableB("copy"), "id").Columns("note"), rules.References("note").ToTarget(tableB("copy")))
	try := func(source dq.Source) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		report, _ := bothWays(source, dq.WithConcurrency(1), dq.WithFailingRows(dq.RowOptions{Limit: 2})).Run(ctx, suite)
		require.Equal(t, "2970 0 0 30", outcome(report.Results[0]))
		require.Len(t, report.Results[0].FailingRows, 2)
		require.Equal(t, dq.StatusPassed, report.Results[1].Status)
		require.Empty(t, report.Problems)
	}
	try(dq.SQL(db, sqlite.Dialect()))
	tx, err := db.Begin()
	require.NoError(t, err)
	try(dq.SQL(tx, sqlite.Dialect()))
	require.NoError(t, tx.Commit())
}

func TestAHeavilyRepeatedKeyGoesThroughTemporaryFiles(t *testing.T) {
	db := twoTables(t, 3000, "k INTEGER, n INTEGER, note TEXT",
		"SELECT 1, i, hex(zeroblob(1500)) FROM seq", "SELECT 1, 5901 - i, hex(zeroblob(1500)) FROM seq WHERE i > 10 OR i = 1")
	runner, suite := bothWays(dq.SQL(db, sqlite.Dialect())), onA(rules.SameRows(tableB("copy"), "k").Columns("*"))
	require.Equal(t, "100 9 0 2891", outcome(measured(t, runner, suite).Results[0]))

	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	require.Contains(t, outcome(measured(t, runner, suite).Results[0]), "keeping rows in a temporary file")
}

// altered is SQLite with one operation written otherwise, or not at all if the template is empty.
type altered struct {
	dialect.Dialect
	op       dialect.Op
	template string
}

func (d altered) Render(o dialect.Operation) (string, error) {
	switch {
	case o.Op != d.op:
		return d.Dialect.Render(o)
	case d.template == "":
		o.Op = "unknown"
		return d.Dialect.Render(o)
	}
	return o.Format(d.template), nil
}

func TestAnEngineThatSortsOtherwiseGivesAnError(t *testing.T) {
	db := twoTables(t, 1, "k TEXT", "VALUES ('B')", "VALUES ('a'), ('B')")
	report := measured(t, bothWays(dq.SQL(db, altered{sqlite.Dialect(), dialect.OpOrder, "{0} COLLATE NOCASE"})),
		onA(rules.SameRows(tableB("copy"), "k"), rules.References("k").ToTarget(tableB("copy"))))
	for _, r := range report.Results {
		require.Equal(t, dq.StatusError, r.Status)
		require.Contains(t, r.Message, "SQLite did not sort b by the exact value of its key")
		require.Empty(t, r.Metrics)
	}
}

func TestWithoutAnOperationTheAnswerIsTheSame(t *testing.T) {
	db := twoTables(t, 200, "id INTEGER, n REAL", "SELECT -i, i FROM seq", "SELECT -i, i + (i = 7) + (i = 9) / 10.0 FROM seq")
	for _, op := range []dialect.Op{dialect.OpOrder, dialect.OpWithin, dialect.OpEncode, dialect.OpHash} {
		report := measured(t, bothWays(dq.SQL(db, altered{sqlite.Dialect(), op, ""}), dq.WithChecksums(true)),
			onA(rules.SameRows(tableB(""), "id").Columns("n").Tolerance(0.1), rules.SameRows(tableB("copy"), "id").Columns("n").Tolerance(0.1)))
		require.Equal(t, "199 0 0 1", outcome(report.Results[0]), op)
		require.Equal(t, "199 0 0 1", outcome(report.Results[1]), op)
		require.Contains(t, fmt.Sprint(report.Results[0].Notes, report.Results[1].Notes), "SQLite cannot do this", op)
	}
}

func TestChecksumsTellApartRowsThatWouldPrintAlike(t *testing.T) {
	for _, rows := range [][2]string{
		{"'ab', 'c', 1, 1", "'a', 'bc', 1, 1"},
		{"'1:a', '', 1, 1", "'', 'a0:', 1, 1"},
		{"NULL, '', 1, 1", "'', NULL, 1, 1"},
		{"';', NULL, 1, 1", "NULL, ';', 1, 1"},
		{"'a', 'b', 1, 23", "'a', 'b', 12, 3"},
		{"'a', 'b', NULL, 5", "'a', 'b', 5, NULL"},
		{"'a', 'b', 'one', 1", "'a', 'b', 'two', 1"},
		{"char(0) || '0:', '', 1, 1", "char(0), '0:', 1, 1"},
	} {
		db := twoTables(t, 1, "id INTEGER, s TEXT, u TEXT, m INTEGER, n INTEGER", "SELECT 1, "+rows[0], "SELECT 1, "+rows[1])
		report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect()), dq.WithChecksums(true)), onA(rules.SameRows(tableB("copy"), "id").Columns("*")))
		require.Equal(t, "0 0 0 1", outcome(report.Results[0]), rows)
	}
}

func TestChecksumsSpareReadingUnlessMostRangesDiffer(t *testing.T) {
	for _, c := range []struct{ key, changed, want, note string }{
		{"i", "i = 77", "1999 0 0 1", "checksums showed"},
		{"i", "i > 1900", "1900 0 0 100", "checksums showed"},
		{"iif(i = 1, 9e18, i)", "i = 77", "1999 0 0 1", "checksums showed"},
		{"nullif(i, 77)", "i = 77", "1999 0 0 1", "checksums showed"},
		{"i", "i % 10 = 0", "1800 0 0 200", "most ranges differ"},
	} {
		db := twoTables(t, 2000, "id INTEGER, n INTEGER", "SELECT "+c.key+", 0 FROM seq", "SELECT "+c.key+", "+c.changed+" FROM seq")
		var read int64
		report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect())), onA(rules.SameRows(tableB("copy"), "id").Columns("n")),
			dq.WithChecksums(true), dq.WithObserver(dq.ObserverFunc(func(e dq.Event) { read = max(read, e.RowsRead) })))
		require.Equal(t, c.want, outcome(report.Results[0]))
		require.Contains(t, fmt.Sprint(report.Results[0].Notes), c.note)
		require.Equal(t, c.note == "checksums showed", read < 500, "%v read %d", c, read)
	}
}

func TestALongComparisonReportsProgressAndCanBeCancelled(t *testing.T) {
	db := twoTables(t, 30_000, "id INTEGER PRIMARY KEY", "SELECT i FROM seq", "SELECT i FROM seq")
	runner, suite := bothWays(dq.SQL(db, sqlite.Dialect())), onA(rules.SameRows(tableB("copy"), "id"))
	var read []int64
	measured(t, runner, suite, dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
		if e.Kind == dq.EventProgress {
			read = append(read, e.RowsRead)
		}
	})))
	require.Equal(t, []int64{50_000, 60_000}, read)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := runner.Run(ctx, suite, dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
		if e.Kind == dq.EventProgress {
			cancel()
		}
	})))
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, dq.StatusError, report.Results[0].Status)
	require.Zero(t, db.Stats().InUse)
}

func TestAMaskHidesBothSidesOfADifference(t *testing.T) {
	db := twoTables(t, 1, "id INTEGER, email TEXT, login TEXT, n INTEGER", "VALUES (1, 'ann', 'x', 1)", "VALUES (1, 'y', 'bo', 2)")
	for _, source := range []string{"", "copy"} {
		to := tableB(source)
		to.Columns = []string{"login", "n"}
		for _, mask := range []string{"EMAIL", "login", "there.email"} {
			report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect())), onA(rules.SameRows(to, "id").Columns("email", "n")),
				dq.WithFailingRows(dq.RowOptions{Limit: 5, Columns: []string{"email"}, Mask: []string{mask}}))
			require.Equal(t, `[diff.kind="changed" diff.columns="email, n" here.email="***" there.email="***"]`, fmt.Sprint(report.Results[0].FailingRows))
		}
	}
}

func TestInOneDatabaseAQueryFindsTheDifferences(t *testing.T) {
	db := wideTables(t)
	runner := bothWays(dq.SQL(db, sqlite.Dialect()))
	suite := onA(rules.SameRows(tableB(""), "id").Columns("note").Named("here"), rules.SameRows(tableB("copy"), "id").Named("apart"))
	require.NoError(t, runner.Validate(t.Context(), suite))
	query, err := runner.FailingRowsSQL(t.Context(), suite, "here")
	require.NoError(t, err)
	var n, sum int
	require.NoError(t, db.QueryRow("SELECT count(*), sum(id) FROM ("+query+") WHERE `diff.columns` = 'note' AND `here.note` <> `there.note`").Scan(&n, &sum))
	require.Equal(t, []int{30, 46500}, []int{n, sum})
	_, err = runner.FailingRowsSQL(t.Context(), suite, "apart")
	require.ErrorContains(t, err, "SQL alone cannot find the rows")

	plan, err := runner.Explain(t.Context(), suite)
	require.NoError(t, err)
	sent := measured(t, runner, suite).Statements
	require.Len(t, plan.Merged, 3)
	for _, planned := range plan.Merged {
		require.True(t, slices.ContainsFunc(sent, func(s dq.Statement) bool { return s.SQL == planned.SQL && s.Source == planned.Source }), planned.SQL)
	}
}

func TestFaultsOfAComparison(t *testing.T) {
	db := twoTables(t, 1, "id INTEGER, s TEXT, n INTEGER", "VALUES (1, 'a', 1)", "VALUES (1, 'a', 1)")
	byID := rules.SameRows(tableB("copy"), "id")
	for want, rule := range map[string]rules.Rule{
		"must be the only column":          byID.Columns("*", "n"),
		"takes no to.columns":              rules.SameRows(rules.Target{Table: "b", Columns: []string{"n"}}).Columns("*"),
		"key has 1 names and to.key has 2": rules.SameRows(rules.Target{Table: "b", Key: []string{"id", "n"}}, "id"),
		"not negative":                     byID.Columns("n").Tolerance(-1),
		"give a key":                       rules.SameRows(tableB("")).Tolerance(1, "n"),
		"is part of the key":               byID.Columns("n").Tolerance(1, "id"),
		"is not compared":                  byID.Columns("s").Tolerance(1, "n"),
		"needs numbers on both sides":      byID.Columns("s").Tolerance(1, "s"),
		`b has no column "ids"`:            rules.SameRows(rules.Target{Table: "b", Key: []string{"ids"}}, "id"),
		"cannot be compared with":          rules.SameRows(rules.Target{Source: "copy", Table: "b", Key: []string{"s"}}, "id"),
		"no such column: gone":             rules.SameRows(rules.Target{Source: "copy", Table: "b", Where: "gone = 1"}, "id"),
	} {
		err := bothWays(dq.SQL(db, sqlite.Dialect())).Validate(t.Context(), onA(rule))
		require.ErrorIs(t, err, dq.ErrInvalid, want)
		require.ErrorContains(t, err, want)
	}
}

func TestAComparisonKeepsToTheLimitOnGroups(t *testing.T) {
	db := twoTables(t, 4, "id INTEGER", "SELECT i FROM seq", "SELECT i FROM seq")
	report := measured(t, bothWays(dq.SQL(db, sqlite.Dialect()), dq.WithLimits(dq.Limits{Groups: 3})), onA(
		rules.SameRows(tableB(""), "id").GroupBy("id"), rules.SameRows(tableB("copy"), "id").GroupBy("id"),
		rules.References("id").ToTarget(tableB("copy")).GroupBy("id")))
	for _, r := range report.Results {
		require.Contains(t, r.Message, "limit of 3 groups")
	}
}

type explosive struct{ Armed bool }

func (e explosive) Value() (driver.Value, error) {
	if e.Armed {
		panic("boom")
	}
	return int64(0), nil
}

func TestGoValuesAreComparedWithADatabase(t *testing.T) {
	db := twoTables(t, 1, "id INTEGER, day DATE, price DECIMAL(10, 2)", "VALUES (0, NULL, 0)",
		"VALUES (1, '2026-01-05', 0.71), (2, '2026-01-06', 1), (4, NULL, NULL)")
	rows := []map[string]any{{"id": 3.0}, {"id": 2.0, "day": "2026-01-06", "price": 2.0}, {"id": 1.0, "day": "2026-01-05", "price": 0.71}}
	database := dq.WithSource("db", dq.SQL(db, sqlite.Dialect()))
	suite := onA(rules.SameRows(tableB("db"), "id").Columns("*"), rules.References("id").ToTarget(tableB("db")))
	suite.Timezone = "Asia/Tokyo"

	report := measured(t, dq.NewRunner(dq.Slice(rows), database), suite, dq.WithFailingRows(dq.RowOptions{Limit: 5, Columns: []string{"id"}}))
	require.Equal(t, "1 1 1 1", outcome(report.Results[0]))
	require.Equal(t, "[id=3]", fmt.Sprint(report.Results[1].FailingRows))

	report = measured(t, dq.NewRunner(dq.Seq(slices.Values(rows)), database), suite)
	require.Contains(t, report.Results[0].Message, "a is an iterator")

	report, _ = dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithSource("db", dq.Slice([]struct{ ID explosive }{{explosive{true}}}))).
		Run(t.Context(), onA(rules.SameRows(tableB("db"), "id")))
	require.Contains(t, report.Results[0].Message, "panicked: boom")
}
