package enginetest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// These tests are about the ways in which the published table could differ from the one that the rules saw.

func TestReplacingAPeriodTakesNoOtherRowsWithIt(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		switch c.engine.name() {
		case "DuckDB": // Its foreign keys cannot cascade.
			return
		case "SQLite":
			c.DB.SetMaxOpenConns(1)
			c.exec("PRAGMA foreign_keys = ON")
		}
		toPrimaryKey := map[bool]string{true: "payments", false: "payments (id)"}[c.engine.name() == "SQLite"]
		c.exec("CREATE TABLE payments (id integer PRIMARY KEY, day date, refund_of integer, UNIQUE (id, day),"+
			" FOREIGN KEY (refund_of) REFERENCES "+toPrimaryKey+" ON DELETE CASCADE)",
			"CREATE TABLE items (payment integer, day date, FOREIGN KEY (payment, day) REFERENCES payments (id, day) ON DELETE SET NULL)",
			"INSERT INTO payments VALUES (1, '2026-01-05', NULL), (2, '2026-01-05', 1), (3, '2026-01-06', 1)",
			"INSERT INTO items VALUES (1, '2026-01-05'), (3, '2026-01-06')")
		gate := txgate.Gate{Runner: c.runner, Mode: txgate.Replace}
		payments, items := paymentsSuite(rules.NotNull("id")), paymentsSuite(rules.NotNull("payment"))
		items.Table = "items"
		const again = "VALUES (1, '2026-01-05', NULL)"
		both := stage("payments", again, "items", "VALUES (1, '2026-01-05')")

		_, err := gate.RunAll(c.Context(), []dq.Suite{payments, items}, both)
		require.Regexp(c, `payments. would also delete or change 1 of its rows`, err)
		assert.Equal(c, []int{1, 2, 3}, c.published())

		c.exec("UPDATE payments SET refund_of = NULL WHERE id = 3")
		_, err = gate.Run(c.Context(), payments, stage("payments", again))
		require.Regexp(c, `items. would also delete or change 1 of its rows`, err)

		_, err = gate.RunAll(c.Context(), []dq.Suite{payments, items}, both)
		require.NoError(c, err)
		assert.Equal(c, []int{1, 3}, c.published())
		assert.Equal(c, []int{1, 3}, c.numbers("SELECT payment FROM items ORDER BY 1"))
	})
}

func TestTheFileOfAnotherPeriodDoesNotEmptyThisOne(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.createPayments()
		gate := txgate.Gate{Runner: c.runner, Mode: txgate.Replace, Outside: txgate.OutsideAllow}
		suite := paymentsSuite(rules.Positive("amount"))
		_, err := gate.Run(c.Context(), suite, stage("payments", "VALUES (3, '2026-01-03', 5, NULL)"))
		require.ErrorIs(c, err, dq.ErrBlocked)
		_, err = gate.Run(c.Context(), suite, stage("payments", "VALUES (3, '2026-01-03', 5, NULL), (4, '2026-01-05', 5, NULL)"))
		require.NoError(c, err)
		assert.Equal(c, []int{1, 3, 4}, c.published())
	})
}

func TestARuleDivertsOnlyTheRowsThatItCounts(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.exec("CREATE TABLE sizes (n integer)")
		gate := txgate.Gate{Runner: c.runner, DivertTo: c.quarantine(c.DB), MaxDiverted: expect.Percent(50)}
		typical := rules.Satisfies("n <= (SELECT 2 * avg(n) FROM ${table_name})").Named("typical").Divert()
		report, err := gate.Run(c.Context(), dq.Suite{Table: "sizes", Rules: []rules.Rule{typical}},
			stage("sizes", "VALUES (1), (1), (1), (10), (100)"))
		require.NoError(c, err)
		assert.Equal(c, "warned 1/5", counted(report, "typical"))
		assert.Equal(c, []int{1, 1, 1, 10}, c.numbers("SELECT n FROM sizes ORDER BY 1"))

		_, err = gate.Run(c.Context(), dq.Suite{Table: "sizes", Where: "n > (SELECT max(n) FROM sizes)", Rules: []rules.Rule{typical}},
			stage("sizes", "VALUES (11)"))
		require.ErrorIs(c, err, dq.ErrInvalid)
	})
}

// on runs a test only on one engine.
func on(name string, test func(gateCase)) func(gateCase) {
	return func(c gateCase) {
		if c.engine.name() == name {
			test(c)
		}
	}
}

func TestAStagingTableOfSQLiteComparesAndConflictsAsItsTargetDoes(t *testing.T) {
	t.Parallel()
	onGateEngines(t, on("SQLite", func(c gateCase) {
		c.exec("CREATE TABLE users (id integer UNIQUE ON CONFLICT REPLACE, a text COLLATE NOCASE, b text COLLATE RTRIM, c text, twice AS (id * 2))")
		load := func(rule rules.Rule, values string) error {
			suite := dq.Suite{Table: "users", Rules: []rules.Rule{rule}}
			_, err := txgate.Gate{Runner: c.runner}.Run(c.Context(), suite, stage("users", values))
			return err
		}
		require.NoError(c, load(rules.Satisfies("a = 'X' AND a <> 'x ' AND b = 'x ' AND b <> 'X' AND c NOT IN ('X', 'x ')"), "VALUES (1, 'x', 'x', 'x')"))
		require.ErrorContains(c, load(rules.NotNull("id"), "VALUES (1, 'y', 'y', 'y')"), "UNIQUE")
		require.ErrorContains(c, load(rules.Positive("twice"), "VALUES (2, 'y', 'y', 'y')"), `"twice" is generated`)
		assert.Equal(c, []int{1}, c.numbers("SELECT id FROM users WHERE a = 'x'"))
	}))
}

func TestARuleCannotMissStagedRowsThroughAPartition(t *testing.T) {
	t.Parallel()
	onGateEngines(t, on("PostgreSQL", func(c gateCase) {
		c.exec("CREATE TABLE whole (id integer PRIMARY KEY) PARTITION BY RANGE (id)",
			"CREATE TABLE low PARTITION OF whole FOR VALUES FROM (0) TO (10)", "CREATE TABLE high PARTITION OF whole DEFAULT",
			"CREATE TABLE child (id integer REFERENCES whole ON DELETE CASCADE)",
			"INSERT INTO whole VALUES (1), (11)", "INSERT INTO child VALUES (11)")
		load := func(table string, rule rules.Rule) error {
			suite := dq.Suite{Table: table, Where: "true", Rules: []rules.Rule{rule}}
			_, err := txgate.Gate{Runner: c.runner, Mode: txgate.Replace}.Run(c.Context(), suite, stage(table, "VALUES (1)"))
			return err
		}
		require.ErrorContains(c, load("whole", rules.References("id").To("low", "id")), "low shares rows with whole")
		require.ErrorContains(c, load("low", rules.References("id").To("public.whole", "id")), "whole shares rows with low")
		require.ErrorContains(c, load("whole", rules.SQLRows("SELECT id FROM low WHERE id < 0")), "reads the table low by its name")
		require.NoError(c, load("low", rules.SQLRows("SELECT id FROM high WHERE id < 0")))
		for _, table := range []string{"whole", "high"} {
			require.ErrorContains(c, load(table, rules.NotNull("id")), `"child" would also delete or change 1 of its rows`)
		}
	}))
}

func TestADirectLoadNoticesTheLastDigitOfASingle(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.exec("CREATE TABLE payments (day date, amount float4)", "INSERT INTO payments VALUES ('2026-01-04', 1234567), ('2026-01-05', 1)")
		gate := txgate.Gate{Runner: c.runner, Mode: txgate.Direct}
		_, err := gate.Run(c.Context(), paymentsSuite(rules.Positive("amount")), func(ctx context.Context, tx txgate.Tx) error {
			_, err := tx.ExecContext(ctx, "UPDATE payments SET amount = amount + 1")
			return err
		})
		require.ErrorContains(c, err, txgate.OutsideID+": failed 1")
	})
}
