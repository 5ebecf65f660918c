package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAContractServesAsTheFile(t *testing.T) {
	db := shop(t)
	contract := func(rest string) outcome {
		return runsuite(t, "-db", db, "-format", "json", save(t, "orders.yaml", "kind: DataContract\nversion: 1.0.0\n"+rest))
	}
	o := contract(`apiVersion: v3.1.0
schema:
- name: orders
  properties: [{name: id, primaryKey: true}, {name: code, required: true}]
  quality: [{type: custom, engine: soda}]`)
	assert.Equal(t, exitBlocked, o.status)
	assert.Contains(t, o.stderr, `orders.yaml:7:13: orders: the quality rule is left out: it is written for the engine "soda"`)
	result, found := o.reports(t)[0].Result("not_null(code)")
	require.True(t, found)
	assert.Equal(t, "failed 1 of 5", result.Measured)

	for rest, says := range map[string]string{"apiVersion: v3.1.0": "nothing would be checked", "apiVersion: v4.0.0": "reads v3.0 to v3.2"} {
		o = contract(rest)
		assert.Equal(t, exitCouldNotRun, o.status)
		assert.Contains(t, o.stderr, says)
	}

	o = runsuite(t, "-db", db, save(t, "orders.yaml", "suits: []\nother: !tag a"))
	assert.Contains(t, o.stderr, `did you mean "suites"`, "a broken suite file keeps all of its own mistakes")
}

// A contract's rules are ordinary rules, except for the SQL that the import writes or fills in.
func TestAContractOnServers(t *testing.T) {
	file := save(t, "orders.yaml", `
apiVersion: v3.1.0
schema:
- name: orders
  properties:
  - name: id
    logicalType: integer
    logicalTypeOptions: {multipleOf: 3, format: u128}
    quality: [{query: 'select max({property}) > 8 from {object}', mustBe: true}]`)
	for _, engine := range []string{"postgres", "mysql", "mariadb", "trino", "spark"} {
		t.Run(engine, func(t *testing.T) {
			db := onServer(t, engine).String()
			execute(t, db, createOrders)
			got := runsuite(t, "-db", db, "-format", "json", file)
			reports := got.reports(t)
			require.Len(t, reports, 1, got.stderr)
			var measured []string
			for _, r := range reports[0].Results {
				measured = append(measured, r.Measured)
			}
			assert.Equal(t, []string{"failed 0", "failed 0", "failed 0 of 3", "failed 2 of 3", "value 1"}, measured, reports[0].String())
		})
	}
}
