package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
)

func TestGoodDaysPassAndTheReadmeShowsTheBlockedOne(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, dq.English))
	reports := strings.Split(strings.TrimSpace(out.String()), "\n\n")
	require.Len(t, reports, 3)
	require.Contains(t, reports[0], "PASSED")
	require.Contains(t, reports[1], "PASSED")
	require.Contains(t, reports[2], "BLOCKED")

	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	require.Contains(t, string(readme), reports[2])
}

func TestTheChineseReadmeShowsTheBlockedDay(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, dq.Chinese))
	reports := strings.Split(strings.TrimSpace(out.String()), "\n\n")
	readme, err := os.ReadFile("../../README.zh.md")
	require.NoError(t, err)
	require.Contains(t, string(readme), reports[2])
}
