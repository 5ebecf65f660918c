package enginetest_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// otherSQLite is empty, or names a driver that .ci/matrix has added to the test program.
func otherSQLite() string { return os.Getenv("ASSAY_SQLITE_DRIVER") }

func sqliteFile(t testing.TB, path string) *sql.DB {
	db, err := sqlite.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// sqliteTwice opens one file with sqlite.Open, and with a driver that lacks its functions: by default modernc's own.
func sqliteTwice(t *testing.T) (own dialecttest.Engine, other *sql.DB) {
	path := filepath.Join(t.TempDir(), "both.db")
	own = sqliteEngine(t)
	own.DB = sqliteFile(t, path)
	return own, reopened(t, enginetest.Database{Driver: cmp.Or(otherSQLite(), "sqlite"), DSN: path}, "")
}

// assertSameOrRefused requires each rule to have the same result with both drivers, or else an error that names
// sqlite.Open. It returns how many had the same.
func assertSameOrRefused(t *testing.T, own, other *sql.DB, suite dq.Suite) (same int) {
	run := func(db *sql.DB) *dq.Report {
		source := dq.SQL(db, sqlite.Dialect())
		report, err := dq.NewRunner(source, dq.WithSource("copy", dq.SQL(own, sqlite.Dialect())), withRows).Run(t.Context(), suite)
		require.NotNil(t, report, err)
		return report
	}
	want, report := run(own).Results, run(other)
	for i, got := range report.Results {
		if got.Status == dq.StatusError && strings.Contains(got.Message, "sqlite.Open") {
			continue
		}
		same++
		assert.Equal(t, fmt.Sprint(want[i].Status, want[i].Metrics), fmt.Sprint(got.Status, got.Metrics), "%s: %s", got.ID, got.Message)
		if len(got.FailingRows) > 0 || !strings.Contains(fmt.Sprint(report.Problems), "sqlite.Open") {
			assert.Equal(t, fmt.Sprint(want[i].FailingRows), fmt.Sprint(got.FailingRows), got.ID)
		}
	}
	return same
}

func TestAnotherSQLiteDriverAgreesOrRefusesOnRandomRules(t *testing.T) {
	t.Parallel()
	own, other := sqliteTwice(t)
	for seed := range 2 * *differentialFactor {
		g := newRuleGenerator(rand.New(rand.NewPCG(uint64(seed), 0)), fmt.Sprint("round_", seed), true, false)
		own.Load(t, g.table, g.columns...)
		suite := dq.Suite{Table: g.table, Timezone: g.zone.String(), Where: g.scope.sql}
		for i := range 60 {
			spec := g.trial().spec
			spec.Name = fmt.Sprint("rule ", i)
			suite.Rules = append(suite.Rules, spec)
		}
		assert.Greater(t, assertSameOrRefused(t, own.DB, other, suite), 10)
	}
}

// Drivers convert a cell by its column's declared type. mattn/go-sqlite3 makes a time that it cannot read the year 1,
// and every positive integer true.
func TestAnotherSQLiteDriverAgreesOrRefusesOnLooseValues(t *testing.T) {
	t.Parallel()
	own, other := sqliteTwice(t)
	execAll(t, own.DB, "CREATE TABLE t (id INTEGER, ok BOOLEAN, day DATE, at TIMESTAMP, n NUMERIC, s TEXT, raw BLOB, anything)",
		`INSERT INTO t VALUES (1, 1, '2026-01-05', '2026-01-05 01:02:03+08:00', 1.5, 'a', X'FF', 1),
			(2, 2, 'soon', 'soon', 'x', X'61', 'a', 'a'), (3, -1, 20260105, 1767574923000, 9e999, '', X'', X'61'),
			(4, 'true', '2026-02-30', '2026-01-05 01:02:03', NULL, 'a' || char(0) || 'b', NULL, 1.0), (5, 0, 1.5, 1767574923, 0, NULL, NULL, NULL)`)
	suite := dq.Suite{Table: "t", Timezone: "Asia/Tokyo"}
	for _, column := range strings.Fields("ok day at n s raw anything") {
		suite.Rules = append(suite.Rules,
			rules.NotNull(column), rules.Unique(column), rules.Max(column), rules.Min(column), rules.RowCount().GroupBy(column),
			rules.In(column, true), rules.References(column).ToTarget(rules.Target{Source: "copy", Table: "t"}),
			rules.SameRows(rules.Target{Source: "copy", Table: "t"}, "id").Columns(column),
		)
		for id := 1; id <= 5; id++ {
			query := fmt.Sprintf("SELECT %s FROM t WHERE id = %d", column, id)
			suite.Rules = append(suite.Rules, rules.SQLValue(query).Named(query))
		}
	}
	assert.Greater(t, assertSameOrRefused(t, own.DB, other, suite), 50)
}

func TestAQueryOnSQLiteGivesAClockTimeInTheSuitesZone(t *testing.T) {
	t.Parallel()
	e := sqliteEngine(t)
	execAll(t, e.DB, "CREATE TABLE t (at TIMESTAMP)", "INSERT INTO t VALUES ('2026-01-04 00:00:00'), ('2026-01-05 01:02:03')")
	latest := rules.SQLValue("SELECT at FROM t ORDER BY at DESC").Spec()
	latest.FirstRow = true
	assertAnswers(t, e, dq.Suite{Table: "t", Timezone: "Asia/Tokyo"}, []answer{
		{latest, "value=2026-01-05T01:02:03+09:00"}, {rules.SQLValue("SELECT max(at) FROM t"), "value=2026-01-05T01:02:03+09:00"},
	})
}
