package quarantine_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestEachRuleChoosesWhenItsRowsAreKept(t *testing.T) {
	tolerant := rules.Positive("amount").FailRate(expect.AtMost(expect.Percent(50)))
	suite := dq.Suite{Table: "payments", Timezone: "UTC", Rules: []rules.Rule{
		tolerant.Named("tolerated"),
		tolerant.Named("always").Quarantine(rules.QuarantineAlways),
		rules.NotNull("note").Named("failed"),
		rules.NotNull("note").Named("never").Quarantine(rules.QuarantineNever),
		rules.NotNull("note").Named("divert").Divert(),
	}}
	eachKeeper(t, quarantine.Options{}, func(t *testing.T, _ *sql.DB, runner *dq.Runner, held func() []string) {
		assert.Empty(t, run(t, runner, suite))
		assert.Equal(t, []string{"05 always 2", "05 divert 3", "05 failed 3", "05 tolerated 2"}, held())

		assert.Empty(t, run(t, runner, suite, dq.WithFailingRows(dq.RowOptions{Quarantine: rules.QuarantineNotPassed})))
		assert.Equal(t, []string{"05 always 2", "05 divert 3", "05 failed 3"}, held())
	})
}

func readable(t *testing.T, statements string, suite dq.Suite, options ...dq.Option) (*quarantine.Table, *sql.DB) {
	db := payments()
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	exec(t, db, statements)
	table, err := quarantine.NewTable(t.Context(), db, sqlite.Dialect(), "bad", quarantine.Options{})
	require.NoError(t, err)
	assert.Empty(t, run(t, dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(table)), suite, options...))
	return table, db
}

func read(t *testing.T, table *quarantine.Table, q quarantine.Query, p history.Page) (rows []string, list history.List[quarantine.Entry]) {
	list, err := table.List(t.Context(), q, p)
	require.NoError(t, err)
	for _, entry := range list.Items {
		rows = append(rows, string(entry.Row))
	}
	return rows, list
}

func TestPagesSkipNoRowWhenEarlierOnesAreDeleted(t *testing.T) {
	table, db := readable(t, "UPDATE payments SET amount = 0", dq.Suite{Table: "payments", Rules: []rules.Rule{
		rules.Positive("amount").Quarantine(rules.QuarantineAlways, "id"), rules.NotNull("note"),
	}})
	query := quarantine.Query{Rule: "positive(amount)"}
	rows, first := read(t, table, query, history.Page{Size: 2})
	assert.Equal(t, []string{`{"id":1}`, `{"id":2}`}, rows)

	exec(t, db, "DELETE FROM bad WHERE dqc_row ->> 'id' < 3")
	rows, second := read(t, table, query, history.Page{Cursor: first.Next, Size: 2})
	assert.Equal(t, []string{`{"id":3}`}, rows)
	assert.Empty(t, second.Next)
	assert.Equal(t, []int{3, 3}, []int{first.Count, second.Count})

	for _, none := range []quarantine.Query{{OnlyDiverted: true}, {Suite: "PAYMENTS"}, {RunID: "' OR ''='"}, {Rule: "positive"}} {
		rows, _ = read(t, table, none, history.Page{})
		assert.Empty(t, rows, "%+v", none)
	}
	for want, mistake := range map[string]history.Page{
		"is not the Next of an earlier page": {Cursor: "a.b.1 OR 1.3"}, "up to 10000 items": {Size: 10_001},
	} {
		_, err := table.List(t.Context(), query, mistake)
		assert.ErrorIs(t, err, history.ErrInvalidQuery)
		assert.ErrorContains(t, err, want)
	}
}

func TestJSONStaysJSONUnlessItIsBrokenOrMasked(t *testing.T) {
	table, _ := readable(t, `CREATE TABLE events (doc JSON, secret JSON, note TEXT);
		INSERT INTO events VALUES ('{"n": 12345678901234567890.10}', '{"a": 1}', '{}'), ('{"n"', NULL, '[]')`,
		dq.Suite{Table: "events", Rules: []rules.Rule{rules.IsNull("note")}},
		dq.WithFailingRows(dq.RowOptions{Mask: []string{"secret"}}))
	rows, _ := read(t, table, quarantine.Query{}, history.Page{})
	assert.Equal(t, []string{
		`{"doc":{"n":12345678901234567890.10},"secret":"***","note":"{}"}`, `{"doc":"{\"n\"","secret":null,"note":"[]"}`,
	}, rows)
}
