package enginetest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

func TestAContractChecksTheTableOfExactlyItsName(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	execAll(t, e.DB, `CREATE TABLE "Orders" AS SELECT CAST(NULL AS integer) AS id`, `CREATE TABLE orders AS SELECT 1 AS id`)
	contract, err := odcs.Read(strings.NewReader(`apiVersion: v3.1.0
schema:
- name: sales
  physicalName: Orders
  properties:
  - {name: id, required: true, quality: [{query: "select count(*) from {model} where {field} is null", mustBe: 0}]}`))
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect))
	report, err := runner.Run(t.Context(), contract.Suites[0])
	require.ErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, "sales", report.Suite)
	assert.Equal(t, dq.StatusFailed, report.Results[1].Status)
	assert.Equal(t, dq.StatusFailed, report.Results[2].Status)

	execAll(t, e.DB, `DROP TABLE "Orders"`)
	_, err = runner.Run(t.Context(), contract.Suites[0])
	require.NoError(t, err, "without a table of exactly that name, it is read as SQL reads it")
	_, err = runner.Run(t.Context(), dq.Suite{Table: `"Orders"`, Rules: contract.Suites[0].Rules})
	assert.ErrorContains(t, err, "check the letter case")
}
