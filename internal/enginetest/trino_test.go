package enginetest_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	client "github.com/trinodb/trino-go-client/trino"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/examples/prestohttp"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func onTrinoAndPresto(t *testing.T, test func(*testing.T, dialecttest.Engine)) {
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{"Trino": trinoEngine, "Presto": prestoEngine} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, engine(t))
		})
	}
}

// gateway acts like one that sends each statement to a cluster that has not seen its transaction.
type gateway struct{ http.RoundTripper }

func (g gateway) RoundTrip(request *http.Request) (*http.Response, error) {
	const header = "X-Trino-Transaction-Id"
	if id := request.Header.Get(header); id != "" && id != "NONE" {
		request = request.Clone(request.Context())
		request.Header.Set(header, "00000000-0000-4000-8000-000000000000")
	}
	return g.RoundTripper.RoundTrip(request)
}

func TestRunsBehindAGatewayThatLosesTransactions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open      func(testing.TB) enginetest.Database
		engine    dialecttest.Engine
		transport http.RoundTripper
	}{
		"Trino":  {enginetest.Trino, dialecttest.Engine{Dialect: trino.Dialect()}, http.DefaultTransport},
		"Presto": {enginetest.Presto, dialecttest.Engine{Dialect: trino.Presto()}, prestohttp.Transport{Base: http.DefaultTransport}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config, err := client.ParseDSN(c.open(t).URL)
			require.NoError(t, err)
			config.HTTPClient = &http.Client{Transport: gateway{c.transport}}
			connector, err := client.NewConnector(config)
			require.NoError(t, err)
			e := c.engine
			e.DB = sql.OpenDB(connector)
			defer e.DB.Close()
			e.Load(t, "kept", oneInteger(1))

			suite := dq.Suite{Table: "kept", Rules: []rules.Rule{rules.RowCount()}}
			_, err = runnerOn(e).Run(t.Context(), suite)
			require.ErrorContains(t, err, "use trino.WithoutTransactions")

			e.Dialect = trino.WithoutTransactions(e.Dialect)
			_, err = runnerOn(e).Run(t.Context(), suite)
			require.NoError(t, err)

			for _, write := range []string{
				"INSERT INTO kept VALUES (2)", "EXPLAIN ANALYZE INSERT INTO kept VALUES (2)",
				"SELECT 1; INSERT INTO kept VALUES (2)", "(INSERT INTO kept VALUES (2))",
				"WITH w AS (SELECT 2 AS n) INSERT INTO kept SELECT n FROM w",
				"WITH w AS (INSERT INTO kept VALUES (2)) SELECT 1",
			} {
				suite.Rules = []rules.Rule{rules.SQLValue(write)}
				_, err = runnerOn(e).Run(t.Context(), suite)
				require.Error(t, err, write)
			}
			assert.Equal(t, []int{1}, firstColumn[int](t, e.DB, "SELECT n FROM kept"))
		})
	}
}

// noTransactions has connections without BeginTx, like those of trino-go-client before 1.0.
type noTransactions struct{ driver.Connector }

func (c noTransactions) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return struct {
		driver.Conn
		driver.ConnPrepareContext
	}{conn, conn.(driver.ConnPrepareContext)}, nil
}

func TestTrinoRunsWithADriverThatHasNoTransactions(t *testing.T) {
	t.Parallel()
	config, err := client.ParseDSN(enginetest.Trino(t).DSN)
	require.NoError(t, err)
	connector, err := client.NewConnector(config)
	require.NoError(t, err)
	db := sql.OpenDB(noTransactions{connector})
	defer db.Close()

	suite := dq.Suite{Table: "tpch.tiny.region", Rules: []rules.Rule{rules.RowCount().Expect(expect.Equal(5))}}
	_, err = dq.NewRunner(dq.SQL(db, trino.Dialect())).Run(t.Context(), suite)
	require.ErrorContains(t, err, "use trino.WithoutTransactions")
	_, err = dq.NewRunner(dq.SQL(db, trino.WithoutTransactions(trino.Dialect()))).Run(t.Context(), suite)
	require.NoError(t, err)
}

func TestAReadOnlyTransactionIsEnforced(t *testing.T) {
	t.Parallel()
	onTrinoAndPresto(t, func(t *testing.T, e dialecttest.Engine) {
		e.Load(t, "kept", oneInteger(1))
		tx, err := e.DB.BeginTx(t.Context(), &sql.TxOptions{ReadOnly: true})
		require.NoError(t, err)
		defer func() { _ = tx.Rollback() }()
		_, err = tx.ExecContext(t.Context(), "INSERT INTO kept VALUES (2)")
		assert.ErrorContains(t, err, "read-only")
	})
}

// Presto's own groups and lists tell the two zeros apart.
func TestNegativeZeroIsZero(t *testing.T) {
	t.Parallel()
	onTrinoAndPresto(t, func(t *testing.T, e dialecttest.Engine) {
		execAll(t, e.DB, "CREATE TABLE zeros AS SELECT d, CAST(d AS REAL) AS r, abs(d) AS plain FROM (VALUES 0e0, DOUBLE '-0') t (d)")
		assertMeasured(t, e, dq.Suite{Table: "zeros"},
			measured{rules.Unique("d"), "2"},
			measured{rules.Unique("r"), "2"},
			measured{rules.DistinctCount("d"), "1"},
			measured{rules.NotIn("d", 0, 5), "2"},
			measured{rules.NotIn("r", 0, 5), "2"},
			measured{rules.References("d").To("zeros", "plain"), "0"},
		)
	})
}

// In New York, the first clock time is skipped and the second occurs twice.
func TestClockTimesAtAChangeOfOffset(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{"Trino": trinoEngine, "Presto": prestoEngine, "Presto in other modes": oddPresto} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := engine(t)
			e.Load(t, "changes",
				dialecttest.Column{Name: "clock", Type: dialecttest.Timestamp, Values: []any{"2026-03-08 02:30:00", "2026-11-01 01:30:00"}},
				dialecttest.Column{Name: "moment", Type: dialecttest.Instant, Values: []any{"2026-03-08 07:30:00", "2026-11-01 05:30:00"}})
			assertMeasured(t, e, dq.Suite{Table: "changes", Timezone: "America/New_York"},
				measured{rules.Compare("clock", "=", "moment"), "0"},
				measured{rules.In("moment", time.Date(2026, 3, 8, 7, 30, 0, 0, time.UTC)), "1"})
		})
	}
}

func TestPrestoOwnTypes(t *testing.T) {
	t.Parallel()
	e := prestoEngine(t)
	const query = `SELECT UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' AS "Id", ARRAY[ARRAY[9223372036854775807], NULL] AS list,
		JSON '{}' AS doc, map(ARRAY['k'], ARRAY[CAST(ROW('[1]', 1.5) AS ROW(a VARCHAR, b DECIMAL(2, 1)))]) AS entries,
		TIMESTAMP '2026-01-05 00:00:00.123 Asia/Tokyo' AS at, nan() AS odd, X'ff' AS bytes, IPADDRESS '10.0.0.1' AS ip`
	assertMeasured(t, e, dq.Suite{Query: query, Timezone: "UTC"},
		measured{rules.Matches("id", rules.UUID), "0"},
		measured{rules.Unique("doc", "bytes", "ip"), "0"},
		measured{rules.Max("at"), "2026-01-04T15:00:00.123Z"},
		measured{rules.Sum("entries.k.b"), "1.5"},
		measured{rules.AtMost("odd", math.MaxFloat64), "1"},
	)

	var list, entries any
	require.NoError(t, e.DB.QueryRowContext(t.Context(), "SELECT list, entries FROM ("+query+")").Scan(&list, &entries))
	assert.Equal(t, []any{[]any{json.Number("9223372036854775807")}, nil}, list)
	assert.Equal(t, "map[k:{[a b] [[1] 1.5] true}]", fmt.Sprint(entries))
}

func TestPrestoDoesNotPassOnSomeOfTheRows(t *testing.T) {
	t.Parallel()
	suite := dq.Suite{Table: "tpch.tiny.orders", Rules: []rules.Rule{rules.Unique("orderkey")}}
	e := prestoWith(t, "&session_properties=key_based_sampling_enabled:true")
	_, err := runnerOn(e).Run(t.Context(), suite)
	assert.ErrorContains(t, err, "the server did not read every row")
}
