package dqtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/rules"
)

type warehouse struct{ dialect.Standard }

func (warehouse) Features() dialect.Features { return dialect.Features{Name: "Warehouse"} }

func TestDamageRefusesWhatItCannotUndo(t *testing.T) {
	fixture := dqtest.Load(t, ordersFile)
	failure := func(source dq.Source) string {
		return failureOf(func(t testing.TB) { dqtest.Damage(t, dqtest.Fixture{Source: source}, orders(rules.Unique("id"))) })
	}
	assert.Contains(t, failure(dq.SQL(fixture.DB, warehouse{})), "cannot write and roll back on Warehouse")
	assert.Contains(t, failure(dq.Slice([]person{{ID: 1}})), "needs a *sql.DB")

	fixture.DB.SetMaxOpenConns(1) // The mode belongs to one connection.
	_, err := fixture.DB.Exec("PRAGMA journal_mode = off")
	require.NoError(t, err)
	assert.Contains(t, failure(fixture.Source), "journal_mode is off")

	tx, err := fixture.DB.Begin()
	require.NoError(t, err)
	assert.Contains(t, failure(dq.SQL(tx, sqlite.Dialect())), "needs a *sql.DB")
	require.NoError(t, tx.Rollback())
}

func TestDamageReadsTheScopeAsTheSuiteDoes(t *testing.T) {
	fixture := dqtest.Load(t, dqtest.Rows("sales.people", []person{{1, new("ann")}, {2, nil}, {3, new("what?")}}))
	suite := dq.Suite{
		Table: "${schema}.people", Where: "people.id = ${id} OR name = 'x' -- one row",
		Rules: []rules.Rule{rules.NotNull("name")},
	}
	coverage := dqtest.Damage(t, fixture, suite, dq.WithParams(record{"schema": "sales", "id": 3}))
	assert.Equal(t, map[string][]string{"nulls(name)": {"not_null(name)"}}, coverage.Caught)
	assert.Empty(t, coverage.Prevented)
}
