package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/postgres"
)

// The servers of the other tests are newer, and would accept these.
func TestNothingNeedsVersion14(t *testing.T) {
	for lacking, o := range map[string]dialect.Operation{
		"rtrim":    {Op: dialect.OpShape, Text: "A\n0123456789\n0123456789", Args: []dialect.Operand{{SQL: "x"}}},
		"Infinity": {Op: dialect.OpIsFinite, Args: []dialect.Operand{{SQL: "x", Type: dialect.Type{Kind: dialect.Decimal}}}},
	} {
		sql, err := postgres.Dialect().Render(o)
		require.NoError(t, err)
		assert.NotContains(t, sql, lacking)
	}
}
