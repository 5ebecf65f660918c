package enginetest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// guardedEngine is an engine with the SQL that shows whether a run stays within its bounds.
type guardedEngine struct {
	name string
	open func(testing.TB) dialecttest.Engine

	running string   // counts this database's queries on the table digits; empty without a server
	prepare []string // for write
	write   string   // a query that adds to digits, or to a sequence

	set, setting string // a SET statement, and a query for what it makes 77
	setGlobal    string
}

func onGuardedEngines(t *testing.T, test func(*testing.T, guardedEngine, dialecttest.Engine)) {
	const inProcessList = "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND id <> connection_id() AND info LIKE '%digits%'"
	writer := []string{"CREATE FUNCTION add_digit() RETURNS INT DETERMINISTIC BEGIN INSERT INTO digits VALUES (10); RETURN 1; END"}
	for _, g := range []guardedEngine{
		{name: "SQLite", open: sqliteEngine, write: "WITH one AS (SELECT 1) INSERT INTO digits VALUES (10) RETURNING n"},
		{
			name: "PostgreSQL", open: postgresEngine,
			running: "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() " +
				"AND state = 'active' AND query LIKE '%digits%'",
			write: "WITH added AS (INSERT INTO digits VALUES (10) RETURNING n) SELECT n FROM added",
			set:   "SET from_collapse_limit = 77", setting: "SELECT CAST(current_setting('from_collapse_limit') AS integer)",
		},
		{
			name: "MySQL", open: mysqlEngine, running: inProcessList, prepare: writer, write: "SELECT add_digit()",
			set: "SET max_error_count = 77", setting: "SELECT @@max_error_count", setGlobal: "SET @a = 1, @@GLOBAL.no_such_setting = 77",
		},
		{
			name: "MariaDB", open: mariadbEngine, running: inProcessList, prepare: writer, write: "SELECT add_digit()",
			set: "SET max_error_count = 77", setting: "SELECT @@max_error_count", setGlobal: "set global no_such_setting = 77",
		},
		{
			name: "DuckDB", open: duckdbEngine, write: "WITH one AS (SELECT 1) INSERT INTO digits VALUES (10) RETURNING n",
			set: "SET pivot_limit = 77", setting: "SELECT current_setting('pivot_limit')", setGlobal: "SET GLOBAL pivot_limit = 77",
		},
	} {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			e := g.open(t)
			execAll(t, e.DB, "CREATE TABLE digits (n BIGINT)", "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
			test(t, g, e)
		})
	}
}

func onDigits(checks ...rules.Rule) dq.Suite { return dq.Suite{Table: "digits", Rules: checks} }

// endlessRule reads 10^12 rows. Its main SELECT, to which MySQL's time limit must be attached, is not its first.
func endlessRule() rules.SQLValueRule {
	from, sum := "d d0", "d0.n"
	for i := 1; i < 12; i++ {
		from, sum = from+fmt.Sprintf(", d d%d", i), sum+fmt.Sprintf(" + d%d.n", i)
	}
	return rules.SQLValue("WITH d AS (SELECT n FROM digits) SELECT max((" + sum + ") % 7) FROM " + from)
}

func scanInt(t testing.TB, e dialecttest.Engine, query string) (n int) {
	assert.NoError(t, e.DB.QueryRowContext(t.Context(), query).Scan(&n))
	return n
}

// awaitQueries waits until the server runs so many of the test's queries.
func (g guardedEngine) awaitQueries(t *testing.T, e dialecttest.Engine, n int) {
	if g.running != "" {
		assert.Eventually(t, func() bool { return scanInt(t, e, g.running) == n }, 20*time.Second, 20*time.Millisecond, "want %d running", n)
	}
}

// Without a server there is no list of queries; there a run that did not stop would never return.
func TestACancelledRunStopsOnTheServer(t *testing.T) {
	onGuardedEngines(t, func(t *testing.T, g guardedEngine, e dialecttest.Engine) {
		ctx, cancel := context.WithCancel(t.Context())
		defer time.AfterFunc(300*time.Millisecond, func() {
			g.awaitQueries(t, e, 1)
			cancel()
		}).Stop()
		runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect), dq.WithConcurrency(1))
		_, err := runner.Run(ctx, onDigits(endlessRule()))
		require.ErrorIs(t, err, context.Canceled)
		g.awaitQueries(t, e, 0)

		_, err = runner.Run(t.Context(), onDigits(rules.NotNull("n")))
		require.NoError(t, err)
		execAll(t, e.DB, "DELETE FROM digits") // no connection is left read-only
	})
}

func TestARuleTimeoutStopsOnlyTheSlowRule(t *testing.T) {
	onGuardedEngines(t, func(t *testing.T, g guardedEngine, e dialecttest.Engine) {
		runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect), dq.WithConcurrency(1), dq.WithRuleTimeout(2*time.Second))
		report, err := runner.Run(t.Context(), onDigits(endlessRule(), rules.Unique("n")))
		require.ErrorIs(t, err, dq.ErrBlocked)
		assert.Contains(t, report.Results[0].Message, "rule timeout")
		assert.Equal(t, dq.StatusPassed, report.Results[1].Status)
		g.awaitQueries(t, e, 0)
	})
}

func TestARuleTimeoutSparesTheHostsTransaction(t *testing.T) {
	onGuardedEngines(t, func(t *testing.T, g guardedEngine, e dialecttest.Engine) {
		if !e.Dialect.Features().Savepoints {
			return
		}
		tx, err := e.DB.BeginTx(t.Context(), nil)
		require.NoError(t, err)
		_, err = tx.ExecContext(t.Context(), "INSERT INTO digits VALUES (10)")
		require.NoError(t, err)
		report, err := dq.NewRunner(dq.SQL(tx, e.Dialect), dq.WithRuleTimeout(time.Second)).Run(t.Context(), onDigits(endlessRule()))
		require.ErrorIs(t, err, dq.ErrBlocked)
		assert.Contains(t, report.Results[0].Message, "rule timeout")
		assert.NoError(t, tx.Commit())
		assert.Equal(t, 11, scanInt(t, e, "SELECT count(*) FROM digits"))
		g.awaitQueries(t, e, 0)
	})
}

func TestARunNeverWrites(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, g guardedEngine, e dialecttest.Engine) {
		execAll(t, e.DB, g.prepare...)
		suite := onDigits(rules.SQLValue(g.write))
		_, err := dq.NewRunner(dq.SQL(e.DB, e.Dialect)).Run(t.Context(), suite)
		require.ErrorIs(t, err, dq.ErrBlocked)

		conn, err := e.DB.Conn(t.Context())
		require.NoError(t, err)
		defer conn.Close()
		_, err = dq.NewRunner(dq.SQL(conn, e.Dialect)).Run(t.Context(), suite)
		assert.ErrorIs(t, err, dq.ErrBlocked)

		tx, err := conn.BeginTx(t.Context(), nil)
		require.NoError(t, err)
		// MySQL cannot make a transaction read-only once it has begun, so there the write is undone.
		_, err = dq.NewRunner(dq.SQL(tx, e.Dialect)).Run(t.Context(), suite)
		if !errors.Is(err, dq.ErrBlocked) {
			require.NoError(t, err)
		}
		require.NoError(t, tx.Commit())
		assert.Equal(t, 10, scanInt(t, e, "SELECT count(*) FROM digits"))

		execAll(t, e.DB, g.write) // the query does write when it is allowed to
		assert.Equal(t, 11, scanInt(t, e, "SELECT count(*) FROM digits"))
	})
}

func TestSessionStatementsNeverLeak(t *testing.T) {
	t.Parallel()
	onGuardedEngines(t, func(t *testing.T, g guardedEngine, e dialecttest.Engine) {
		e.DB.SetMaxOpenConns(1)
		runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect))
		suite := onDigits(rules.NotNull("n"))
		if g.set == "" {
			suite.Session = []string{"SET x = 1"}
			require.ErrorIs(t, runner.Validate(t.Context(), suite), dq.ErrInvalid)
			return
		}
		suite.Session, suite.Rules = []string{g.set}, []rules.Rule{rules.SQLValue(g.setting), rules.Satisfies("absent > 0")}
		report, _ := runner.Run(t.Context(), suite)
		assert.Equal(t, "77", report.Results[0].Metrics["value"].String(), report.Results[0].Message)
		assert.NotEqual(t, 77, scanInt(t, e, g.setting))

		if g.setGlobal != "" {
			suite.Session = []string{g.setGlobal}
			_, err := runner.Run(t.Context(), suite)
			assert.ErrorContains(t, err, "more than one connection")
		}
	})
}
