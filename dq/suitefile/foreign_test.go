package suitefile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
)

func TestAnotherToolsNameIsAnsweredWithOurs(t *testing.T) {
	for rule, ours := range map[string]string{
		"{kind: accepted_values, column: a}":               "{kind: in, values: [a, b]}",
		"{kind: relationships, column: a}":                 "{kind: references, to:",
		"{kind: dbt_utils.accepted_range, column: a}":      "{kind: between,",
		"{kind: ExpectColumnValuesToNotBeNull, column: a}": "{kind: not_null}",
		"{kind: not_null, column: a, severity: warn}":      "{strength: weak}",
		"{kind: not_null, column: a, mostly: 0.9}":         "{expect: pass_rate >= 99%}",
		"{kind: in, column: a, valid values: [x]}":         "{values: [a, b]}",
		"{accepted_values: {values: [x]}}":                 "{kind: in,",
		"'missing_count(a.b) = 0'":                         "{kind: not_null}",
	} {
		_, err := suitefile.Read(strings.NewReader("suites: [{table: t, rules: [" + rule + "]}]"))
		require.ErrorIs(t, err, dq.ErrInvalid, rule)
		assert.ErrorContains(t, err, "is from another tool; in Assay, write for example "+ours, rule)
	}
}
