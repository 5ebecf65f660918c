package dq_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// Work that grew with each list of the path would not end.
func TestAPathHasUpTo32Steps(t *testing.T) {
	type document struct{ A string }
	rows := []document{{strings.Repeat("[", 32) + "-1" + strings.Repeat("]", 32)}}
	check := func(path string) error {
		_, err := dq.NewRunner(dq.Slice(rows)).Run(t.Context(), dq.Suite{Name: "s", Rules: []rules.Rule{rules.Negative(path)}})
		return err
	}
	require.NoError(t, check("A"+strings.Repeat("[*]", 32)))
	assert.ErrorContains(t, check("A"+strings.Repeat("[*]", 33)), "up to 32 steps")
}
