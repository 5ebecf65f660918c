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

	for rest, says := range map[string]string{"apiVersion: v3.1.0": "nothing would be checked", "apiVersion: v4.0.0": "reads v3.0 and v3.1"} {
		o = contract(rest)
		assert.Equal(t, exitCouldNotRun, o.status)
		assert.Contains(t, o.stderr, says)
	}

	o = runsuite(t, "-db", db, save(t, "orders.yaml", "suits: []\nother: !tag a"))
	assert.Contains(t, o.stderr, `did you mean "suites"`, "a broken suite file keeps all of its own mistakes")
}
