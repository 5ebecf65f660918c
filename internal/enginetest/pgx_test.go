package enginetest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/pgxdb"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func connectPgx(t *testing.T, url string) (*pgxpool.Pool, *pgx.Conn) {
	pool, err := pgxpool.New(t.Context(), url+"&pool_max_conns=1")
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return pool, conn
}

func TestEverySourceOfPgxGivesTheResultsOfDatabaseSQL(t *testing.T) {
	t.Parallel()
	pg := enginetest.Postgres(t)
	execAll(t, pg.DB, "CREATE TYPE mood AS ENUM ('ok')", `CREATE TABLE t AS SELECT 1::int2 AS i, 1.50::numeric(6,2) AS d, 'NaN'::numeric AS n,
		0.1::real AS r, 0.1::float8 AS f, date '2026-01-05' AS day, 'infinity'::date AS never, timestamp '2026-01-05 01:02:03.4' AS ts,
		timestamptz '2026-01-05 01:02:03+08' AS tz, true AS b, 'é'::text AS s, md5('')::uuid AS u, '{"a": 1}'::jsonb AS j,
		'\xff'::bytea AS y, ARRAY[1, 2] AS a, 'ok'::mood AS m, interval '1 day' AS iv,
		time '09:30:00.5' AS tod, time '24:00' AS midnight, timetz '09:30+08' AS todz, B'01' AS bits, 7::oid AS o, 'a'::char(3) AS c, NULL::int AS nothing`)
	suite := dq.Suite{Table: "t", Timezone: "UTC", Rules: []rules.Rule{
		rules.NotNull("nothing"), rules.Max("i", "d", "n", "r", "f", "day", "never", "ts", "tz", "iv"), rules.Sum("d", "b"),
		rules.In("m", "ok"), rules.Positive("j.a"), rules.Satisfies("gone > 0"), rules.References("u").To("t"),
		rules.SQLValue("SELECT i, d, f, b, day, tz FROM t"), rules.SameRows(rules.Target{Table: "t"}, "i").Columns("*"),
	}}
	for _, column := range strings.Fields("n r never ts s u j y a m iv nothing tod midnight todz bits o c") {
		suite.Rules = append(suite.Rules, rules.SQLValue("SELECT 1 AS one, "+column+" FROM t").Named(column))
	}
	outcome := func(source dq.Source) (lines []string) {
		report, _ := dq.NewRunner(source, dq.WithFailingRows(dq.RowOptions{Limit: 1})).Run(t.Context(), suite)
		for _, r := range report.Results {
			lines = append(lines, fmt.Sprint(r.ID, r.Status, r.Metrics, r.FailingRows))
		}
		return lines
	}
	want := outcome(dq.SQL(pg.DB, postgres.Dialect()))
	for _, mode := range []string{"&datestyle=German", "&default_query_exec_mode=simple_protocol", "&default_query_exec_mode=exec"} {
		pool, conn := connectPgx(t, pg.URL+mode)
		assert.Equal(t, want, outcome(pgxdb.Source(pool)), mode)
		assert.Equal(t, want, outcome(pgxdb.Source(conn)), mode)
		tx, err := pool.Begin(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, outcome(pgxdb.Source(tx)), mode)
		require.NoError(t, tx.Commit(t.Context()))
	}
}

func TestARunLeavesATransactionOfPgxAsItWas(t *testing.T) {
	t.Parallel()
	pg := enginetest.Postgres(t)
	execAll(t, pg.DB, "CREATE TABLE t (id integer)")
	_, conn := connectPgx(t, pg.URL)
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{rules.Positive("id"), rules.Satisfies("1 / (id - 1) = 0").Weak()}}
	ofConn := dq.NewRunner(pgxdb.Source(conn))
	tx, err := conn.Begin(t.Context())
	require.NoError(t, err)
	ofTx := dq.NewRunner(pgxdb.Source(tx))
	for _, runner := range []*dq.Runner{ofConn, ofTx} {
		_, err = tx.Exec(t.Context(), "INSERT INTO t VALUES (1)")
		require.NoError(t, err)
		_, err = runner.Run(t.Context(), suite)
		require.NoError(t, err)
		_, err = txgate.Gate{Runner: runner}.Run(t.Context(), suite, stage("t", "VALUES (5)"))
		require.ErrorContains(t, err, "may be in a transaction")
	}
	assert.Empty(t, firstColumn[int](t, pg.DB, "SELECT id FROM t"))
	require.NoError(t, tx.Commit(t.Context()))
	assert.Equal(t, []int{1, 1}, firstColumn[int](t, pg.DB, "SELECT id FROM t"))
	_, err = ofTx.Run(t.Context(), suite)
	require.ErrorIs(t, err, pgx.ErrTxClosed)
}

func TestAGateGivesItsLoadATransactionOfPgx(t *testing.T) {
	t.Parallel()
	pg := enginetest.Postgres(t)
	execAll(t, pg.DB, "CREATE TABLE t (id integer)")
	pool, conn := connectPgx(t, pg.URL)
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{rules.Unique("id").AgainstTable()}}
	pg.Driver = "pgx"
	for id, source := range []dq.Source{pgxdb.Source(pool), pgxdb.Source(conn), dq.SQL(reopened(t, pg, ""), postgres.Dialect())} {
		var kept pgx.Tx
		load := pgxdb.Load(func(ctx context.Context, tx pgxdb.Tx) error {
			kept = tx
			assert.Error(t, tx.Commit(ctx))
			assert.Error(t, pgx.BeginFunc(ctx, tx, func(nested pgx.Tx) error {
				_, err := nested.Exec(ctx, "SELECT 1 / 0")
				return err
			}))
			_, err := tx.CopyFrom(ctx, tx.Staging("t"), []string{"id"}, pgx.CopyFromRows([][]any{{id}}))
			return err
		})
		gate := txgate.Gate{Runner: dq.NewRunner(source)}
		_, err := gate.Run(t.Context(), suite, load)
		require.NoError(t, err)
		_, err = gate.Run(t.Context(), suite, load)
		require.ErrorIs(t, err, dq.ErrBlocked)
		_, err = kept.Exec(t.Context(), "INSERT INTO t VALUES (9)")
		require.ErrorIs(t, err, pgx.ErrTxClosed)
	}
	assert.Equal(t, []int{0, 1, 2}, firstColumn[int](t, pg.DB, "SELECT id FROM t ORDER BY id"))
}
