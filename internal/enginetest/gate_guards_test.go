package enginetest_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/pgxdb"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// stageAnd returns a load that stages one good payment, and then runs a statement.
func stageAnd(statement string) func(context.Context, txgate.Tx) error {
	return func(ctx context.Context, tx txgate.Tx) error {
		if err := stage("payments", "VALUES (3, '2026-01-05', 5, NULL)")(ctx, tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, statement)
		return err
	}
}

func TestAStagedLoadCannotInsertPastTheRules(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		if c.engine.dialect.Features().EffectiveFamily() == dialect.FamilyMySQL {
			c.Skip("MySQL and MariaDB cannot tell")
		}
		c.DB.SetMaxOpenConns(1)
		c.createPayments()
		gate, suite := txgate.Gate{Runner: c.runner}, paymentsSuite(rules.AtMost("amount", 100))
		_, err := gate.Run(c.Context(), suite, stageAnd("INSERT INTO payments VALUES (4, '2026-01-05', 999, NULL)"))
		require.ErrorContains(c, err, "inserted rows into payments itself")
		assert.Equal(c, []int{1, 2}, c.published())

		_, err = gate.Run(c.Context(), suite, stageAnd("UPDATE payments SET refund_of = 3 WHERE id = 1"))
		require.NoError(c, err)
		c.exec("INSERT INTO payments VALUES (4, '2026-01-05', 5, NULL)")
		assert.Equal(c, []int{1, 2, 3, 4}, c.published())
	})
}

func TestAStagedLoadCannotSwapRowsInPastTheRules(t *testing.T) {
	t.Parallel()
	const (
		columns = " (id integer, day date, amount integer, refund_of integer)"
		bad     = " VALUES (4, '2026-01-05', 999, NULL)"
		today   = " FOR VALUES FROM ('2026-01-05') TO ('2026-01-06')"
	)
	try := func(c gateCase, harmless string, bypasses ...string) {
		c.DB.SetMaxOpenConns(1) // PostgreSQL keeps the counts of a connection's earlier transactions for a while.
		gate, suite := txgate.Gate{Runner: c.runner}, paymentsSuite(rules.AtMost("amount", 100))
		_, err := gate.Run(c.Context(), suite, stageAnd(harmless))
		require.NoError(c, err)
		for _, bypass := range bypasses {
			_, err = gate.Run(c.Context(), suite, stageAnd(bypass))
			assert.ErrorContains(c, err, "inserted rows into payments itself", bypass)
		}
		assert.Equal(c, []int{3}, c.published())
	}
	onGateEngines(t, func(c gateCase) {
		switch c.engine.name() {
		case "PostgreSQL":
			c.exec("CREATE TABLE payments"+columns+" PARTITION BY RANGE (day)", "CREATE TABLE filled"+columns, "INSERT INTO filled"+bad)
			const create = "CREATE TABLE part PARTITION OF payments" + today
			try(c, create, "DROP TABLE part; "+create+"; INSERT INTO payments"+bad,
				"DROP TABLE part; ALTER TABLE payments ATTACH PARTITION filled"+today)
		case "SQLite":
			const create = "CREATE TABLE payments" + columns
			c.exec(create)
			try(c, "DROP TABLE payments; "+create, "DROP TABLE payments; "+create+"; INSERT INTO payments"+bad,
				"ALTER TABLE payments RENAME TO old; "+create+"; INSERT INTO payments"+bad)
		default:
			c.Skip("only PostgreSQL and SQLite notice this")
		}
	})
}

func TestAWholeTableIsReplacedOnlyOnPurpose(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		gate := txgate.Gate{Runner: c.runner, Mode: txgate.Replace}
		suite := dq.Suite{Table: "payments", Rules: []rules.Rule{rules.Positive("amount")}}
		load := stage("payments", "VALUES (3, '2026-01-05', 5, NULL)")
		_, err := gate.Run(c.Context(), suite, load)
		require.ErrorIs(c, err, dq.ErrInvalid)
		assert.Equal(c, []int{1, 2}, c.published())

		suite.Where = "true"
		_, err = gate.Run(c.Context(), suite, load)
		require.NoError(c, err)
		assert.Equal(c, []int{3}, c.published())
	})
}

func TestAGateTellsAnOutageFromABadLoad(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		suite := paymentsSuite(rules.AtMost("amount", 100))
		for _, bad := range []string{"VALUES (3)", "VALUES (3, '2026-01-05', 999, NULL)", "VALUES (1, '2026-01-05', 5, NULL)"} {
			_, err := txgate.Gate{Runner: c.runner}.Run(c.Context(), suite, stage("payments", bad))
			require.Error(c, err)
			assert.NotErrorIs(c, err, dq.ErrUnavailable, bad)
		}
		if c.engine.name() == "PostgreSQL" {
			checkOutages(c, suite)
		}
	})
}

func checkOutages(c gateCase, suite dq.Suite) {
	proxy := newOutageProxy(c.T, c.Database)
	run := func(db *sql.DB, load func(context.Context, txgate.Tx) error) error {
		_, err := txgate.Gate{Runner: dq.NewRunner(dq.SQL(db, postgres.Dialect()))}.Run(c.Context(), suite, load, dq.On("2026-01-05"))
		return err
	}
	err := run(proxy.pool(), func(ctx context.Context, tx txgate.Tx) error {
		proxy.restart(0)
		return stageAnd("SELECT 1")(ctx, tx)
	})
	assert.ErrorIs(c, err, dq.ErrUnavailable, "in the load")
	err = run(proxy.pool(), func(ctx context.Context, tx txgate.Tx) error {
		defer proxy.restart(0)
		return stageAnd("SELECT 1")(ctx, tx)
	})
	assert.ErrorIs(c, err, dq.ErrUnavailable, "after the load")

	conn, err := pgx.Connect(c.Context(), c.DSN)
	require.NoError(c, err)
	defer func() { _ = conn.Close(c.Context()) }()
	onPgx := txgate.Gate{Runner: dq.NewRunner(pgxdb.Source(conn))}
	_, err = onPgx.Run(c.Context(), suite, stageAnd("SELECT 1 / 0"))
	assert.NotErrorIs(c, err, dq.ErrUnavailable)
	_, err = onPgx.Run(c.Context(), suite, stageAnd("SELECT pg_terminate_backend(pg_backend_pid())"))
	assert.ErrorIs(c, err, dq.ErrUnavailable, "on a connection of pgx")

	apart := txgate.Gate{Runner: c.runner, DivertTo: c.quarantine(proxy.pool()), MaxDiverted: expect.Percent(1)}
	proxy.restart(time.Hour)
	_, err = apart.Run(c.Context(), suite, stageAnd("SELECT 1"))
	assert.ErrorIs(c, err, dq.ErrUnavailable, "of the quarantine table")
	assert.ErrorIs(c, run(proxy.pool(), stageAnd("SELECT 1")), dq.ErrUnavailable, "before the load")
	_, err = quarantine.NewTable(c.Context(), proxy.pool(), postgres.Dialect(), "bad", quarantine.Options{})
	assert.ErrorIs(c, err, dq.ErrUnavailable)
	assert.Equal(c, []int{1, 2}, c.published())
}
