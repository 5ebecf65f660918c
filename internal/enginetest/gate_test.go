package enginetest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func TestAGateRollsBackAndQuarantinesOnAPoolOfOne(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]struct {
		open    func(testing.TB) enginetest.Database
		dialect dialect.Dialect
	}{
		"postgres": {enginetest.Postgres, postgres.Dialect()}, "mysql": {enginetest.MySQL, mysql.Dialect()},
		"mariadb": {enginetest.MariaDB, mysql.MariaDB()}, "duckdb": {enginetest.DuckDB, duckdb.Dialect()},
	} {
		t.Run(name, func(t *testing.T) {
			db, awkward := e.open(t).DB, `it's \ "订单" 😀 $1 ?`
			db.SetMaxOpenConns(1)
			_, err := db.Exec("CREATE TABLE loads (id integer, note varchar(50))")
			require.NoError(t, err)
			bad, err := quarantine.NewTable(t.Context(), db, e.dialect, "bad", quarantine.Options{})
			require.NoError(t, err)
			runner := dq.NewRunner(dq.SQL(db, e.dialect), dq.WithRowSink(bad), dq.On("2026-01-05"))
			suite := dq.Suite{Table: "loads", Rules: []rules.Rule{rules.Positive("id").Describe(awkward)}}
			note, err := e.dialect.Render(dialect.Operation{Op: dialect.OpLiteral, Text: awkward, Type: dialect.Type{Kind: dialect.Text}})
			require.NoError(t, err)
			load := func(id string) (published, quarantined int, err error) {
				report, err := txgate.Run(t.Context(), runner, suite, func(ctx context.Context, tx txgate.Tx) error {
					_, err := tx.ExecContext(ctx, "INSERT INTO loads VALUES ("+id+", "+note+")")
					return err
				})
				require.NotNil(t, report, err)
				require.Equal(t, err != nil, report.RolledBack)
				require.NoError(t, db.QueryRow("SELECT (SELECT count(*) FROM loads), (SELECT count(*) FROM bad)").Scan(&published, &quarantined))
				return published, quarantined, err
			}

			for range 2 {
				published, quarantined, err := load("-1")
				require.ErrorIs(t, err, dq.ErrBlocked)
				assert.Equal(t, []int{0, 1}, []int{published, quarantined})
			}
			var description, text string
			var row struct{ Note string }
			require.NoError(t, db.QueryRow("SELECT dqc_rule_description, dqc_row FROM bad").Scan(&description, &text))
			require.NoError(t, json.Unmarshal([]byte(text), &row))
			assert.Equal(t, []string{awkward, awkward}, []string{description, row.Note})

			published, quarantined, err := load("1")
			require.NoError(t, err)
			assert.Equal(t, []int{1, 0}, []int{published, quarantined})

			suite.Rules = []rules.Rule{rules.Satisfies("gone > 0").Weak()}
			if !e.dialect.Features().Savepoints { // DuckDB 1 survives an error that it finds before the statement runs.
				suite.Rules = []rules.Rule{rules.Satisfies("CAST(note AS integer) > 0").Weak()}
			}
			published, _, err = load("2")
			if e.dialect.Features().Savepoints {
				require.NoError(t, err, "a weak rule that the engine rejects does not spoil the transaction")
				assert.Equal(t, 2, published)
			} else {
				require.ErrorContains(t, err, "the transaction can no longer be used")
				assert.Equal(t, 1, published)
			}
		})
	}
}

func TestTheGatedLoadExampleStagesAndDiverts(t *testing.T) {
	t.Parallel()
	pg := enginetest.Postgres(t)
	good := "id,paid_on,email,amount\n"
	for id := range 18 {
		good += fmt.Sprintf("%d,2026-01-05,ann@example.com,5\n", id)
	}
	load := func(rows string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", "run", "../../examples/gatedload", pg.URL, "2026-01-05")
		cmd.Stdin = strings.NewReader(good + rows)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	count := func(table string) (n int) {
		require.NoError(t, pg.DB.QueryRow("SELECT count(*) FROM "+table).Scan(&n))
		return n
	}
	const twoBad = "20,2026-01-05,bo@example.com,-5\n21,2026-01-04,bo@example.com,5\n"
	out, err := load(twoBad + "22,2026-01-05,bo@example.com,\n")
	require.Error(t, err)
	assert.Contains(t, out, "BLOCKED, rolled back")
	assert.NotContains(t, out, "bo@")
	assert.Equal(t, []int{0, 0}, []int{count("payments"), count("bad_payments")})

	out, err = load(twoBad)
	require.NoError(t, err, out)
	assert.Equal(t, []int{18, 2}, []int{count("payments"), count("bad_payments")})
}
