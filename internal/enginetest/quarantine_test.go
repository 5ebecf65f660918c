package enginetest_test

import (
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"testing"

	driver "github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// quarantineCase is a database with a table of 50 negative amounts.
type quarantineCase struct {
	*testing.T
	enginetest.Database
	engine historyEngine
	runner *dq.Runner
}

func onQuarantineEngines(t *testing.T, test func(quarantineCase)) {
	for _, e := range append(historyEngines(), historyEngine{duckdb.Dialect(), enginetest.DuckDB}) {
		t.Run(e.name(), func(t *testing.T) {
			database := e.create(t)
			for _, statement := range []string{
				"CREATE TABLE amounts (amount integer)", "INSERT INTO amounts VALUES (-1)" + strings.Repeat(", (-1)", 49),
			} {
				_, err := database.DB.Exec(statement)
				require.NoError(t, err)
			}
			test(quarantineCase{t, database, e, dq.NewRunner(dq.SQL(database.DB, e.dialect), dq.On("2026-01-05"))})
		})
	}
}

func (c quarantineCase) sink(db *sql.DB, name string) dq.Option {
	table, err := quarantine.NewTable(c.Context(), db, c.engine.dialect, name, quarantine.Options{})
	require.NoError(c, err)
	return dq.WithRowSink(table)
}

func (c quarantineCase) count(what string) (n int) {
	require.NoError(c, c.DB.QueryRow("SELECT count("+what+") FROM bad").Scan(&n))
	return n
}

func amountsSuite(name, rule string) dq.Suite {
	return dq.Suite{Name: name, Table: "amounts", Rules: []rules.Rule{rules.Positive("amount").Named(rule)}}
}

func TestABatchKeepsEveryRowInQuarantine(t *testing.T) {
	t.Parallel()
	onQuarantineEngines(t, func(c quarantineCase) {
		var suites []dq.Suite
		for i := range 20 {
			suites = append(suites, amountsSuite(fmt.Sprint("suite ", i), "positive"))
		}
		pools := []*sql.DB{c.DB, c.DB} // into a new table, and then over its rows
		if c.Driver == "mysql" {
			config, err := driver.ParseDSN(c.DSN)
			require.NoError(c, err)
			config.Params = map[string]string{"binlog_format": "STATEMENT"}
			logged, err := sql.Open(c.Driver, config.FormatDSN())
			require.NoError(c, err)
			defer logged.Close()
			pools = append(pools, logged)
		}
		for _, pool := range pools {
			batch, err := c.runner.RunAll(c.Context(), suites, c.sink(pool, "bad"))
			require.ErrorIs(c, err, dq.ErrBlocked)
			for _, report := range batch.Reports {
				assert.Empty(c, report.Problems)
			}
			assert.Equal(c, 20*50, c.count("*"))
		}
	})
}

func TestRunsOfOnePeriodAtOnceLeaveTheRowsOfOne(t *testing.T) {
	t.Parallel()
	onQuarantineEngines(t, func(c quarantineCase) {
		shared := c.sink(c.DB, "bad")
		for round := range 4 {
			var running sync.WaitGroup
			for i := range 6 {
				sink, rule := shared, "positive"
				if round%2 == 1 { // as in a process of its own
					sink = c.sink(c.DB, "bad")
				}
				if round >= 2 { // no key is the same, so only a lock keeps the runs apart
					rule = fmt.Sprint("positive ", i)
				}
				running.Go(func() {
					report, _ := c.runner.Run(c.Context(), amountsSuite("amounts", rule), sink)
					assert.Empty(c, report.Problems)
				})
			}
			running.Wait()
			assert.Equal(c, []int{50, 1}, []int{c.count("*"), c.count("DISTINCT dqc_run_id")}, "round %d", round)
		}
		last, _ := c.runner.Run(c.Context(), amountsSuite("amounts", "positive"), shared)
		assert.Equal(c, 50, c.count("CASE WHEN dqc_run_id = '"+last.ID+"' THEN 1 END"))
	})
}

func TestASuiteIsNotQuarantinedInItsOwnTable(t *testing.T) {
	t.Parallel()
	onQuarantineEngines(t, func(c quarantineCase) {
		_, err := quarantine.NewTable(c.Context(), c.DB, c.engine.dialect, "amounts", quarantine.Options{})
		require.ErrorContains(c, err, "cannot be used as a quarantine table")

		spellings := []string{"bad", `"bad"`, "BAD", "main.bad"}
		switch {
		case c.engine.name() == "PostgreSQL":
			spellings[3] = `public."bad"`
		case c.Driver == "mysql":
			spellings = []string{"bad", "`bad`", c.Name + ".bad"}
		}
		_, err = c.runner.Run(c.Context(), amountsSuite("amounts", "positive"), c.sink(c.DB, "bad"))
		require.ErrorIs(c, err, dq.ErrBlocked)
		onItself := dq.Suite{Rules: []rules.Rule{rules.Negative("dqc_row_number")}}
		for _, onItself.Table = range spellings {
			for _, name := range spellings {
				report, _ := c.runner.Run(c.Context(), onItself, c.sink(c.DB, name))
				require.Len(c, report.Problems, 1, "%s and %s", onItself.Table, name)
				assert.Contains(c, report.Problems[0], "which the suite checks")
			}
		}
		assert.Equal(c, 50, c.count("*"))

		report, _ := c.runner.Run(c.Context(), onItself, c.sink(c.DB, "worse"))
		assert.Empty(c, report.Problems, "another quarantine table may take its rows")
		report, _ = c.runner.Run(c.Context(), amountsSuite("amounts", "positive"), c.sink(c.engine.create(c.T).DB, "amounts"))
		assert.Empty(c, report.Problems, "so may a table of the same name in another database")
	})
}
