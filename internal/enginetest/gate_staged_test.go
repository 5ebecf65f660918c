package enginetest_test

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// gateCase is an empty database on an engine that can stage a load. Its runner checks 2026-01-05.
type gateCase struct {
	*testing.T
	enginetest.Database
	engine historyEngine
	runner *dq.Runner
}

func gateEngines() []historyEngine {
	return append(historyEngines(), historyEngine{duckdb.Dialect(), enginetest.DuckDB})
}

func onGateEngines(t *testing.T, test func(gateCase)) {
	for _, e := range gateEngines() {
		t.Run(e.name(), func(t *testing.T) {
			database := e.create(t)
			test(gateCase{t, database, e, dq.NewRunner(dq.SQL(database.DB, e.dialect), dq.On("2026-01-05"))})
		})
	}
}

func (c gateCase) exec(statements ...string) { execAll(c.T, c.DB, statements...) }

func (c gateCase) numbers(query string) []int { return firstColumn[int](c.T, c.DB, query) }

func (c gateCase) published() []int { return c.numbers("SELECT id FROM payments ORDER BY id") }

// createPayments makes a table with the payment 1 on the day before, and 2 on the day that is checked.
func (c gateCase) createPayments() {
	c.exec("CREATE TABLE payments (id integer NOT NULL PRIMARY KEY, day date NOT NULL, amount integer NOT NULL CHECK (amount > 0), refund_of integer)",
		"INSERT INTO payments VALUES (1, '2026-01-04', 10, NULL), (2, '2026-01-05', 20, NULL)")
}

func (c gateCase) quarantine(db *sql.DB) *quarantine.Table {
	table, err := quarantine.NewTable(c.Context(), db, c.engine.dialect, "bad", quarantine.Options{MaxRows: 1})
	require.NoError(c, err)
	return table
}

func (c gateCase) diverted(table *quarantine.Table) (lines []string) {
	page := history.Page{Size: 2}
	for {
		list, err := table.List(c.Context(), quarantine.Query{OnlyDiverted: true}, page)
		require.NoError(c, err)
		for _, e := range list.Items {
			lines = append(lines, fmt.Sprint(string(e.Row), " ", e.Rules))
		}
		page.Cursor = list.Next
		if list.Next == "" {
			assert.Len(c, lines, list.Count)
			return slices.Sorted(slices.Values(lines))
		}
	}
}

func paymentsSuite(checks ...rules.Rule) dq.Suite {
	return dq.Suite{Table: "payments", TimeColumn: "day", Timezone: "UTC", Rules: checks}
}

// stage returns a load that inserts into the staging table of each table. Each table is followed by its values.
func stage(tablesAndValues ...string) func(context.Context, txgate.Tx) error {
	return func(ctx context.Context, tx txgate.Tx) error {
		for pair := range slices.Chunk(tablesAndValues, 2) {
			if _, err := tx.ExecContext(ctx, "INSERT INTO "+tx.Staging(pair[0])+" "+pair[1]); err != nil {
				return err
			}
		}
		return nil
	}
}

func counted(report *dq.Report, id string) string {
	r, _ := report.Result(id)
	return fmt.Sprint(r.Status, " ", r.Metrics["failed"], "/", r.Metrics["rows"])
}

func TestLateRowsDoNotSlipThroughAGate(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.DB.SetMaxOpenConns(1)
		c.createPayments()
		suite := paymentsSuite(rules.AtMost("amount", 100).Named("small"))
		const late = "VALUES (3, '2026-01-05', 5, NULL), (4, '2026-01-03', 999, NULL)"

		report, err := txgate.Gate{Runner: c.runner}.Run(c.Context(), suite, stage("payments", late+", (5, NULL, 5, NULL)"))
		require.ErrorIs(c, err, dq.ErrBlocked)
		assert.Equal(c, "failed 2/3", counted(report, txgate.OutsideID))
		assert.True(c, report.RolledBack)

		allowing := txgate.Gate{Runner: c.runner, Outside: txgate.OutsideAllow}
		report, err = allowing.Run(c.Context(), suite, stage("payments", late))
		require.ErrorIs(c, err, dq.ErrBlocked)
		assert.Equal(c, []string{"passed 1/2", "failed 1/2"}, []string{counted(report, txgate.OutsideID), counted(report, "small")})

		direct := txgate.Gate{Runner: c.runner, Mode: txgate.Direct}
		write := func(statement string) error {
			_, err := direct.Run(c.Context(), suite, func(ctx context.Context, tx txgate.Tx) error {
				_, err := tx.ExecContext(ctx, statement)
				return err
			})
			return err
		}
		for _, statement := range []string{"INSERT INTO payments " + late, "UPDATE payments SET amount = 11 WHERE id = 1", "DELETE FROM payments WHERE id = 1"} {
			require.ErrorContains(c, write(statement), txgate.OutsideID+": failed 1", statement)
		}
		assert.Equal(c, []int{1, 2}, c.published())

		require.NoError(c, write("INSERT INTO payments VALUES (3, '2026-01-05', 5, NULL)"))
		_, err = allowing.Run(c.Context(), suite, stage("payments", "VALUES (4, '2026-01-03', 9, NULL)"))
		require.NoError(c, err)
		assert.Equal(c, []int{1, 2, 3, 4}, c.published())
	})
}

func TestRulesSeeAStagedLoadAsItWillBePublished(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		for seed, mode := range []txgate.Mode{txgate.Append, txgate.Replace, txgate.Append, txgate.Replace} {
			table := fmt.Sprint("keyed", seed)
			createKeyed(c, table, seed < 2)
			var stored, staged, after []keyedRow
			for i, row := range randomKeyedRows(uint64(seed), 90) {
				switch {
				case row.Day == 3 && i%3 > 0:
					staged = append(staged, row)
					after = append(after, row)
					continue
				case row.Day == 3 && mode == txgate.Append: // It stays, but is not judged.
					after = append(after, keyedRow{row.N, 0, row.Code, row.Part, row.Parent, row.Shop})
				case row.Day < 3:
					after = append(after, row)
				}
				stored = append(stored, row)
			}
			c.exec("INSERT INTO " + table + keyedValues(stored))
			gate := txgate.Gate{Runner: c.runner, Mode: mode}
			report, err := gate.Run(c.Context(), keySuite(table), stage(table, keyedValues(staged)), allRowNumbers)
			require.ErrorIs(c, err, dq.ErrBlocked)
			assert.Equal(c, outcomeInGo(c.T, after), outcomeOfKeys(c.T, report), "seed %d", seed)

			suite := dq.Suite{Table: table, Where: table + ".day = 3", Rules: []rules.Rule{rules.NotNull("n")}}
			_, err = gate.Run(c.Context(), suite, stage(table, keyedValues(staged)))
			require.NoError(c, err)
			var want []int
			for _, row := range after {
				want = append(want, row.N)
			}
			assert.Equal(c, want, c.numbers("SELECT n FROM "+table+" ORDER BY n"))
		}
	})
}

func TestADivertedRowIsKeptWholeWithItsReasons(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.DB.SetMaxOpenConns(1)
		c.createPayments()
		bad := c.quarantine(c.DB)
		runner := c.runner.With(dq.WithRowSink(bad), dq.WithFailingRows(dq.RowOptions{Columns: []string{"id"}, Mask: []string{"id"}}))
		suite := paymentsSuite(
			rules.Positive("amount").Named("positive").Divert(), rules.NotNull("id").Named("id").Divert(),
			rules.References("refund_of").To("payments", "id").Named("refund").Divert(),
			rules.PrimaryKey("id").AgainstTable(), rules.Min("amount").Expect(expect.Above(0)))
		// The bad 3 would repeat a key. The refund 5 loses its payment, and then 6 loses 5.
		load := stage("payments", `VALUES (3, '2026-01-05', 7, 1), (3, '2026-01-05', -1, NULL), (NULL, '2026-01-05', 0, NULL),
			(4, '2026-01-05', -4, NULL), (5, '2026-01-05', 5, 4), (6, '2026-01-05', 6, 5), (7, '2026-01-02', 7, NULL), (8, '2026-01-05', 8, 3)`)
		gate := txgate.Gate{Runner: runner, Mode: txgate.Replace, Outside: txgate.OutsideDivert, DivertTo: bad, MaxDiverted: expect.Percent(74)}

		report, err := gate.Run(c.Context(), suite, load)
		require.ErrorIs(c, err, dq.ErrBlocked)
		assert.Equal(c, "failed 6/8", counted(report, txgate.DivertedID))
		assert.Equal(c, []int{1, 2}, c.published())
		assert.Empty(c, c.diverted(bad))
		assert.Equal(c, []int{4}, c.numbers("SELECT count(*) FROM bad"), "a blocked load leaves the usual evidence")

		gate.MaxDiverted = expect.Percent(75)
		report, err = gate.Run(c.Context(), suite, load)
		require.NoError(c, err, report)
		assert.Equal(c, dq.StatusWarned, report.Status)
		assert.Equal(c, []string{"warned 3/8", "warned 2/8"}, []string{counted(report, "positive"), counted(report, "refund")})
		assert.Equal(c, []int{1, 3, 8}, c.published())
		want := []string{
			`{"id":3,"day":"2026-01-05","amount":-1,"refund_of":null} [positive]`,
			`{"id":4,"day":"2026-01-05","amount":-4,"refund_of":null} [positive]`,
			`{"id":5,"day":"2026-01-05","amount":5,"refund_of":4} [refund]`,
			`{"id":6,"day":"2026-01-05","amount":6,"refund_of":5} [refund]`,
			`{"id":7,"day":"2026-01-02","amount":7,"refund_of":null} [(outside scope)]`,
			`{"id":null,"day":"2026-01-05","amount":0,"refund_of":null} [positive id]`,
		}
		assert.Equal(c, want, c.diverted(bad))
		assert.Equal(c, []int{6}, c.numbers("SELECT count(*) FROM bad"), "the sink does not copy them")

		muchLater := dq.WithClock(func() time.Time { return time.Now().AddDate(50, 0, 0) })
		_, err = gate.Run(c.Context(), suite, stage("payments", "VALUES (9, '2026-01-05', 9, NULL)"), muchLater)
		require.NoError(c, err)
		assert.Equal(c, want, c.diverted(bad), "neither a rerun nor their age removes them")
		list, err := bad.List(c.Context(), quarantine.Query{Rule: "id", Suite: "payments", RunID: report.ID}, history.Page{})
		require.NoError(c, err)
		require.Len(c, list.Items, 1)
		assert.WithinDuration(c, report.Finished, list.Items[0].SavedAt, time.Minute)
	})
}

func TestAFailedPublicationDivertsNothing(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		bad := c.quarantine(c.DB)
		gate := txgate.Gate{Runner: c.runner, Mode: txgate.Replace, DivertTo: bad, MaxDiverted: expect.Percent(100)}
		suite := paymentsSuite(rules.Positive("amount").Divert())
		report, err := gate.Run(c.Context(), suite, stage("payments", "VALUES (1, '2026-01-05', 5, NULL), (3, '2026-01-05', -5, NULL)"))
		require.ErrorContains(c, err, "publishing to payments")
		assert.True(c, report.RolledBack)
		assert.Empty(c, c.diverted(bad))

		c.exec("DROP TABLE bad")
		_, err = gate.Run(c.Context(), suite, stage("payments", "VALUES (4, '2026-01-05', 5, NULL), (3, '2026-01-05', -5, NULL)"))
		require.ErrorContains(c, err, "keeping the diverted rows")
		assert.Equal(c, []int{1, 2}, c.published())
	})
}

func TestRowsCanBeDivertedToAnotherDatabase(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		other, err := quarantine.NewTable(c.Context(), historyFile(c.T).DB, sqlite.Dialect(), "bad", quarantine.Options{})
		require.NoError(c, err)
		c.quarantine(c.DB) // It has the same name, and must not be taken for the others.
		for i, bad := range []*quarantine.Table{other, c.quarantine(c.engine.create(c.T).DB)} {
			gate := txgate.Gate{Runner: c.runner, DivertTo: bad, MaxDiverted: expect.Percent(50)}
			values := fmt.Sprintf("VALUES (%d, '2026-01-05', 5, NULL), (9, '2026-01-05', -5, NULL)", 3+i)
			_, err = gate.Run(c.Context(), paymentsSuite(rules.Positive("amount").Divert()), stage("payments", values))
			require.NoError(c, err)
			assert.Len(c, c.diverted(bad), 1)
		}
		assert.Equal(c, []int{0}, c.numbers("SELECT count(*) FROM bad"))
	})
}

func TestAStagingTableHasTheTargetsDefaultsAndLosesNoValue(t *testing.T) {
	t.Parallel()
	const mysqlColumns = "id integer AUTO_INCREMENT PRIMARY KEY, twice integer AS (n * 2) STORED, doc json, data blob, at datetime(6)"
	onGateEngines(t, func(c gateCase) {
		columns := map[string]string{
			"PostgreSQL": "id integer GENERATED ALWAYS AS IDENTITY, twice integer GENERATED ALWAYS AS (n * 2) STORED, doc jsonb, data bytea, at timestamp",
			"MySQL":      mysqlColumns, "MariaDB": mysqlColumns,
			"SQLite": "id INTEGER PRIMARY KEY, twice integer AS (n * 2), doc JSON, data BLOB, at TIMESTAMP",
			"DuckDB": "id integer DEFAULT nextval('ids'), twice integer AS (n * 2), doc JSON, data BLOB, \"at\" timestamp",
		}[c.engine.name()]
		bytes, at := "X'ff00'", "at"
		switch c.engine.name() {
		case "DuckDB":
			c.exec("CREATE SEQUENCE ids")
			bytes, at = `'\xFF\x00'`, `"at"`
		case "PostgreSQL":
			bytes = `'\xff00'`
		}
		c.exec("CREATE TABLE things (n integer NOT NULL, note varchar(30) NOT NULL DEFAULT 'it''s NOT NULL', big decimal(18,2), " + columns + ")")
		bad := c.quarantine(c.DB)
		gate := txgate.Gate{Runner: c.runner, DivertTo: bad, MaxDiverted: expect.Percent(50)}
		suite := dq.Suite{Table: "things", Rules: []rules.Rule{rules.Positive("n").Divert(), rules.In("note", "it's NOT NULL")}}
		rest := `, 1234567890123456, '{"a": [1, null]}', ` + bytes + ", '2026-01-05 01:02:03.000004')"
		report, err := gate.Run(c.Context(), suite, stage("things", "(n, big, doc, data, "+at+") VALUES (4"+rest+", (-4"+rest))
		require.NoError(c, err, report)
		assert.Equal(c, []int{9}, c.numbers("SELECT id + twice FROM things"))

		row := strings.ToLower(c.diverted(bad)[0])
		doc := `"doc":{"a":[1,null]}`
		if c.engine.name() == "MariaDB" { // Its JSON is a kind of text.
			doc = `"doc":"{\"a\": [1, null]}"`
		}
		for _, part := range []string{`"n":-4,"note":"it's not null","big":1234567890123456`, doc, `"data":"\\xff`, "01:02:03.000004"} {
			assert.Contains(c, row, part)
		}
	})
}

func TestOneGateChecksSeveralTables(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		c.exec("CREATE TABLE items (payment integer, FOREIGN KEY (payment) REFERENCES payments (id))")
		schema := map[bool]string{true: "public", false: cmp.Or(c.Name, "main")}[c.engine.name() == "PostgreSQL"]
		large := paymentsSuite(rules.RowCount().Expect(expect.Equal(1)))
		large.Name, large.Where = "large", "amount > 10"
		suites := []dq.Suite{
			paymentsSuite(rules.Positive("amount")), large,
			{Table: "items", Rules: []rules.Rule{rules.References("payment").To(schema+".payments", "id")}},
		}
		const payments = "VALUES (3, '2026-01-05', 5, NULL), (4, '2026-01-05', 50, NULL)"
		gate := txgate.Gate{Runner: c.runner}

		batch, err := gate.RunAll(c.Context(), suites, stage("payments", payments, "items", "VALUES (3), (5)"))
		require.ErrorIs(c, err, dq.ErrBlocked)
		for i, report := range batch.Reports {
			assert.True(c, report.RolledBack)
			assert.ErrorIs(c, batch.Errors[i], dq.ErrBlocked)
		}
		_, err = gate.RunAll(c.Context(), suites, stage("payments", payments))
		require.ErrorContains(c, err, `write its rows to tx.Staging("items")`)
		failure := errors.New("the file is cut off")
		batch, err = gate.RunAll(c.Context(), suites, func(context.Context, txgate.Tx) error { return failure })
		require.ErrorIs(c, err, failure)
		assert.Equal(c, dq.NotStarted, batch.Reports[2].Results[0].ID)
		assert.Equal(c, []int{1, 2}, c.published())

		batch, err = gate.RunAll(c.Context(), suites, stage("payments", payments, "items", "VALUES (3), (1)"))
		require.NoError(c, err, batch)
		assert.Equal(c, []int{1, 2, 3, 4}, c.published())
		assert.Equal(c, []int{1, 3}, c.numbers("SELECT payment FROM items ORDER BY 1"))
		if c.engine.name() != "SQLite" {
			assert.Equal(c, []int{0}, c.numbers("SELECT count(*) FROM information_schema.tables"+
				" WHERE table_name LIKE 'assay%' AND table_schema = '"+schema+"'"))
		}
	})
}
