package expr_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
)

func TestABoundBeyondItsColumnIsBroughtWithinIt(t *testing.T) {
	column := expr.Column("x", dialect.Type{Kind: dialect.Decimal, Precision: 4, Scale: 2})
	written := func(e *expr.Expr, err error) string {
		require.NoError(t, err)
		sql, err := expr.NewWriter(dialect.Standard{}, "UTC").SQL(e)
		require.NoError(t, err)
		return sql
	}
	for _, c := range []struct {
		op    string
		bound float64
		want  string
	}{
		{"<", 100, "<= 99.99"}, {"<=", 1e300, "<= 99.99"}, {">", 100, "> 99.99"}, {">=", 99.991, "> 99.99"},
		{">", -100, ">= (-99.99)"}, {">=", -100, ">= (-99.99)"}, {"<", -100, "< (-99.99)"}, {"<=", -100, "< (-99.99)"},
		{"<", 99.99, "< 99.99"}, {">", -99.99, "> (-99.99)"},
	} {
		assert.Equal(t, `("x" `+c.want+")", written(expr.CompareTo(column, c.op, expect.ValueOf(c.bound), time.UTC)), c)
	}
	assert.Equal(t, `("x" IN (1))`, written(expr.In(column, []expect.Value{expect.ValueOf(1), expect.ValueOf(100)}, time.UTC)))
}
