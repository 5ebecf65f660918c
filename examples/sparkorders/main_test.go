package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSecondDayIsBlocked(t *testing.T) {
	url := os.Getenv("ASSAY_SPARK_URL")
	if url == "" && os.Getenv("ASSAY_REQUIRE_ENGINES") != "1" {
		t.Skip("ASSAY_SPARK_URL is not set; see internal/enginetest/engines.sh")
	}
	var out strings.Builder
	require.NoError(t, run(t.Context(), url, &out))
	assert.Regexp(t, `(?s)2026-01-04.*PASSED.*2026-01-05.*BLOCKED`, out.String())
	assert.NotContains(t, strings.ToLower(out.String()), "error")
}
