package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheWeakRuleFails(t *testing.T) {
	url := os.Getenv("ASSAY_TRINO_URL")
	if url == "" && os.Getenv("ASSAY_REQUIRE_ENGINES") != "1" {
		t.Skip("ASSAY_TRINO_URL is not set; see internal/enginetest/engines.sh")
	}
	var out strings.Builder
	require.NoError(t, run(t.Context(), url, &out))
	assert.Contains(t, out.String(), "WARNED")
	assert.Regexp(t, `large orders .*16 of 15000`, out.String())
}
