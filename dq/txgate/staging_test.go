package txgate_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func stage(table, values string) func(context.Context, txgate.Tx) error {
	return func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+tx.Staging(table)+" VALUES "+values)
		return err
	}
}

func orders(checks ...rules.Rule) dq.Suite { return dq.Suite{Table: "orders", Rules: checks} }

func TestMistakesInAGateLoadNothing(t *testing.T) {
	w := open(t)
	bad, err := quarantine.NewTable(t.Context(), w.db, sqlite.Dialect(), "bad", quarantine.Options{})
	require.NoError(t, err)
	for want, gate := range map[string]txgate.Gate{
		`did you mean "replace"`:             {Mode: "replac"},
		"set DivertTo":                       {Outside: txgate.OutsideDivert},
		"only staged rows can be diverted":   {Mode: txgate.Direct, DivertTo: bad},
		"must come from quarantine.NewTable": {DivertTo: new(quarantine.Table)},
		"from 0% to 100%, not NULL":          {DivertTo: bad},
		"from 0% to 100%, not 5":             {DivertTo: bad, MaxDiverted: expect.ValueOf(5)},
	} {
		gate.Runner = w.runner
		_, err := gate.Run(t.Context(), orders(rules.Unique("id")), stage("orders", "(1, 1, NULL)"))
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
	_, err = txgate.Gate{}.Run(t.Context(), orders(rules.Unique("id")), stage("orders", "(1, 1, NULL)"))
	assert.ErrorIs(t, err, dq.ErrInvalid)
	assert.Zero(t, w.count("orders"))
}

func TestASuiteThatWouldMissTheStagedRowsIsRefused(t *testing.T) {
	w := open(t)
	for want, suite := range map[string]dq.Suite{
		"sql reads the table orders by its name":   orders(rules.SQLRows("select * from orders where id < 0")),
		"where reads the table orders by its name": orders(rules.Positive("id").Where("id in (select id from main.orders)")),
		"needs a table to publish to":              {Name: "q", Query: "select * from orders", Rules: []rules.Rule{rules.Positive("id")}},
	} {
		_, err := txgate.Gate{Runner: w.runner}.Run(t.Context(), suite, stage("orders", "(-1, 1, NULL)"))
		assert.ErrorContains(t, err, want)
	}
	_, err := txgate.Gate{Runner: w.runner}.Run(t.Context(),
		orders(rules.SQLRows("select * from ${table_name} where id < 0")), stage("orders", "(-1, 1, NULL)"))
	assert.ErrorIs(t, err, dq.ErrBlocked)
	assert.Zero(t, w.count("orders"))
}

func TestALoadThatMissesItsStagingTableIsRolledBack(t *testing.T) {
	w := open(t)
	for want, load := range map[string]func(context.Context, txgate.Tx) error{
		"did not ask for the staging table": insert("(1, 1, NULL)"),
		`did you mean "orders"`:             stage("order", "(1, 1, NULL)"),
	} {
		_, err := txgate.Gate{Runner: w.runner}.Run(t.Context(), orders(rules.Unique("id").AllowNoData()), load)
		assert.ErrorContains(t, err, want)
	}
	assert.Zero(t, w.count("orders"))
}

func TestARecheckInAGateSeesTheLateRowsOfTheLoad(t *testing.T) {
	w := open(t)
	suite := dq.Suite{
		Table: "orders", TimeColumn: "day", ReadAs: map[string]string{"day": "yyyyMMdd"}, Recheck: 1,
		Rules: []rules.Rule{rules.Unique("id")},
	}
	gate := txgate.Gate{Runner: w.runner, Outside: txgate.OutsideAllow}
	_, err := gate.Run(t.Context(), suite, stage("orders", "(1, 20260104, NULL)"), dq.On("2026-01-04"))
	require.NoError(t, err)

	report, err := gate.Run(t.Context(), suite, stage("orders", "(1, 20260104, NULL), (2, 20260105, NULL)"))
	require.ErrorContains(t, err, dq.RecheckID)
	assert.Equal(t, "failed 2 of 2", report.Rechecked[0].Results[0].Measured)
	assert.Equal(t, 1, w.count("orders"))
}

func TestTheCountOfDivertedRowsDoesNotPassIfARuleCouldNotDivert(t *testing.T) {
	broken := rules.Satisfies("nonsense > 0").Divert()
	for _, c := range []struct {
		rule      rules.Rule
		values    string
		want      dq.Status
		published int
	}{
		{broken, "(1, 1, NULL), (-2, 1, NULL)", dq.StatusError, 0},
		{broken.Weak(), "(1, 1, NULL), (-2, 1, NULL)", dq.StatusError, 1},
		{broken.Weak(), "(-1, 1, NULL), (-2, 1, NULL)", dq.StatusFailed, 0},
		{rules.Positive("nonsense").Divert().Weak(), "(1, 1, NULL)", dq.StatusError, 1},
	} {
		w := open(t)
		bad, err := quarantine.NewTable(t.Context(), w.db, sqlite.Dialect(), "bad", quarantine.Options{})
		require.NoError(t, err)
		gate := txgate.Gate{Runner: w.runner, DivertTo: bad, MaxDiverted: expect.Percent(50)}
		report, err := gate.Run(t.Context(), orders(rules.Positive("id").Divert(), c.rule), stage("orders", c.values))
		require.NotNil(t, report, "%v", err)
		result, _ := report.Result(txgate.DivertedID)
		assert.Equal(t, c.want, result.Status, result.Message)
		assert.Equal(t, c.published, w.count("orders"), "%v", err)
	}
}
