package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheGoodRowsOfTheFirstDayArePublished(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out))
	assert.Regexp(t, `(?s)01-05: WARNED.*has 4 rows.*01-06: BLOCKED, rolled back.*has 4 rows`, out.String())

	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	first, _, _ := strings.Cut(out.String(), "The table has")
	assert.Contains(t, string(readme), first)
}
