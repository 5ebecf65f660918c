package enginetest_test

import (
	"database/sql"
	"io"
	"net"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// link is a loopback proxy before a test's database. It counts the bytes that pass, and can lose a connection.
type link struct {
	db       *sql.DB
	moved    atomic.Int64 // in both directions
	cutAfter atomic.Int64 // if set, a connection is closed once the server has sent so much on it
}

func newLink(t testing.TB, d enginetest.Database) *link {
	server, err := url.Parse(d.URL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := new(link)
	var running sync.WaitGroup
	t.Cleanup(func() {
		require.NoError(t, listener.Close())
		running.Wait()
	})
	running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			running.Go(func() { l.serve(client, server.Host) })
		}
	})
	d.DSN = strings.Replace(d.DSN, server.Host, listener.Addr().String(), 1)
	l.db = reopened(t, d, "")
	return l
}

func (l *link) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, io.TeeReader(client, l))
	}()
	var answers io.Reader = server
	if limit := l.cutAfter.Load(); limit > 0 {
		answers = io.LimitReader(server, limit)
	}
	_, _ = io.Copy(client, io.TeeReader(answers, l))
}

func (l *link) Write(passing []byte) (int, error) {
	l.moved.Add(int64(len(passing)))
	return len(passing), nil
}

const digitRows = `CREATE TABLE numbers AS
	WITH d AS (SELECT 0 AS i UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4 UNION ALL SELECT 5 UNION ALL SELECT 6)
	SELECT a.i * 10000 + b.i * 1000 + c.i * 100 + e.i * 10 + f.i AS id, repeat('x', 50) AS note FROM d a, d b, d c, d e, d f`

func TestAConnectionLostInTheMiddleOfAComparisonIsAnError(t *testing.T) {
	t.Parallel()
	dialects := []dialect.Dialect{postgres.Dialect(), mysql.Dialect()}
	var links []*link
	for _, d := range []enginetest.Database{enginetest.Postgres(t), enginetest.MySQL(t)} {
		execAll(t, d.DB, digitRows)
		l := newLink(t, d)
		l.db.SetMaxIdleConns(0)
		links = append(links, l)
	}
	runner := dq.NewRunner(dq.SQL(links[0].db, dialects[0]), dq.WithSource("other", dq.SQL(links[1].db, dialects[1])))
	to := rules.Target{Source: "other", Table: "numbers"}
	for name, c := range map[string]struct {
		rule      rules.Rule
		checksums bool
		cutAfter  int64
	}{
		"streamed":     {rules.SameRows(to, "id").Columns("note"), false, 500_000},
		"by checksums": {rules.SameRows(to, "id").Columns("note"), true, 3000},
		"references":   {rules.References("id").ToTarget(to), false, 100_000},
	} {
		suite := dq.Suite{Table: "numbers", Rules: []rules.Rule{c.rule}}
		_, err := runner.Run(t.Context(), suite, dq.WithChecksums(c.checksums))
		require.NoError(t, err, name)
		for _, l := range links {
			l.cutAfter.Store(c.cutAfter)
			report, err := runner.Run(t.Context(), suite, dq.WithChecksums(c.checksums), dq.WithRetries(1))
			require.ErrorIs(t, err, dq.ErrBlocked, name)
			require.Equal(t, dq.StatusError, report.Results[0].Status, name)
			require.Contains(t, report.Results[0].Message, "the connection was lost", name)
			require.Empty(t, report.Results[0].Metrics, name)

			var last error
			for _, last = range runner.FailingRows(t.Context(), suite, report.Results[0].ID, dq.WithChecksums(c.checksums)) {
				require.Error(t, last, "%s: rows that never came are not missing", name)
			}
			require.Error(t, last, name)
			l.cutAfter.Store(0)
		}
		require.Zero(t, links[0].db.Stats().InUse+links[1].db.Stats().InUse, name)
	}
}

func TestStoppingAtAFewDifferencesLeavesTheHostsTransactionUsable(t *testing.T) {
	t.Parallel()
	for of, open := range map[dialect.Dialect]func(testing.TB) enginetest.Database{postgres.Dialect(): enginetest.Postgres, mysql.Dialect(): enginetest.MySQL} {
		db := open(t).DB
		execAll(t, db, digitRows)
		tx, err := db.Begin()
		require.NoError(t, err)
		_, err = tx.Exec("UPDATE numbers SET note = 'new' WHERE id < 5")
		require.NoError(t, err)
		runner := dq.NewRunner(dq.SQL(tx, of), dq.WithSource("committed", dq.SQL(db, of)), dq.WithSource("same", dq.SQL(tx, of)))
		report, _ := runner.Run(t.Context(), dq.Suite{Table: "numbers", Rules: []rules.Rule{
			rules.SameRows(rules.Target{Source: "committed", Table: "numbers"}, "id").Columns("note"),
			rules.SameRows(rules.Target{Source: "same", Table: "numbers"}, "id").Columns("note"),
		}}, dq.WithFailingRows(dq.RowOptions{Limit: 2}), dq.WithConcurrency(1))
		require.NoError(t, tx.Commit())
		require.Empty(t, report.Problems)
		require.Equal(t, "5", report.Results[0].Metrics["changed"].String())
		require.Len(t, report.Results[0].FailingRows, 2)
		require.Equal(t, dq.StatusPassed, report.Results[1].Status)
	}
}

func TestTypesThatTwoEnginesSpellDifferentlyCompareByValue(t *testing.T) {
	t.Parallel()
	my, pg := enginetest.MySQL(t).DB, enginetest.Postgres(t).DB
	execAll(t, my, `CREATE TABLE things (at DATETIME, id BIGINT UNSIGNED, raw VARBINARY(9), pad CHAR(4), single FLOAT, doc JSON, flag BIT)`,
		`INSERT INTO things VALUES ('2026-01-05 08:00:00', 18446744073709551615, x'00ff', 'a', 0.1, '{"a":1}', 1),
			('2026-01-05 08:00:00', 2, 'ab', 'b', 1, '[]', 0), ('2026-01-05 08:00:01', 3, '', '', 1, '[]', 0)`,
		`CREATE TABLE finer AS SELECT CAST(at AS DATETIME(6)) + INTERVAL 0.9 SECOND AS at, id FROM things`)
	execAll(t, pg, `CREATE TABLE things (at timestamptz, id numeric, raw bytea, pad text, single float8, doc jsonb, flag boolean)`,
		`INSERT INTO things VALUES ('2026-01-04 23:00:00.1Z', 18446744073709551615.0, '\x00ff', 'a', 0.1, '{"a": 1}', true),
			('2026-01-04 23:00:00.9Z', 2, 'ab', 'b', 1, '[ ]', false), ('2026-01-04 23:00:01Z', 3, '\x00', ' ', 1.5, '{}', true)`)
	runner := dq.NewRunner(dq.SQL(my, mysql.Dialect()), dq.WithSource("pg", dq.SQL(pg, postgres.Dialect())))
	suite := dq.Suite{Table: "things", Timezone: "Asia/Tokyo", Rules: []rules.Rule{
		rules.SameRows(rules.Target{Source: "pg", Table: "things"}, "at", "id").Columns("*"),
		rules.SameRows(rules.Target{Table: "finer"}, "at", "id"),
	}}
	for _, checksums := range []bool{false, true} {
		report, _ := runner.Run(t.Context(), suite, dq.WithChecksums(checksums), dq.WithFailingRows(dq.RowOptions{Limit: 9, Columns: []string{"id"}}))
		require.Len(t, report.Results[0].FailingRows, 1, report)
		require.Equal(t, `diff.kind="changed" diff.columns="raw, pad, single, doc, flag" id=3`, report.Results[0].FailingRows[0].String())
		require.Equal(t, dq.StatusPassed, report.Results[1].Status, report)
		require.Equal(t, []string{"only the keys were compared"}, report.Results[1].Notes)
	}
}

func TestTheReconciliationExample(t *testing.T) {
	t.Parallel()
	my, pg := enginetest.MySQL(t), enginetest.Postgres(t)
	for _, db := range []*sql.DB{my.DB, pg.DB} {
		execAll(t, db, "CREATE TABLE stock (sku VARCHAR(9), price DECIMAL(6, 2))", "INSERT INTO stock VALUES ('a-b', 1.5), ('Ab', 2), ('aa', NULL)")
	}
	reconcile := func() (string, error) {
		out, err := exec.CommandContext(t.Context(), "go", "run", "../../examples/reconcile", my.DSN, pg.URL, "stock", "sku").CombinedOutput()
		return string(out), err
	}
	out, err := reconcile()
	require.NoError(t, err, out)
	execAll(t, pg.DB, "UPDATE stock SET price = 0 WHERE sku = 'aa'")
	out, err = reconcile()
	require.Error(t, err, out)
	require.Contains(t, out, `sku="aa" here.price=0 there.price=NULL`)
	t.Log(out)
}
