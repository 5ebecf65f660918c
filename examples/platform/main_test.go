package main

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var titles = regexp.MustCompile(`(?m)^(2 suites|Bad data|Recovered|Could not).*`)

func TestDigestOpensAnAlertAndALaterOneClosesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Hour)
		defer cancel()
		require.NoError(t, run(ctx, &out, ":memory:", false))
		assert.Equal(t, []string{
			"2 suites: BLOCKED (1 blocked, 1 warned, 0 passed)", "Bad data: customer", "Bad data: emails (weak)",
			"2 suites: WARNED (0 blocked, 1 warned, 1 passed)", "Recovered: customer",
		}, titles.FindAllString(out.String(), -1))
	})
}

func TestRestartRepeatsNoAlert(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "history.db")
		var first, second strings.Builder
		require.NoError(t, run(t.Context(), &first, file, true))
		require.NoError(t, run(t.Context(), &second, file, true))
		assert.Contains(t, first.String(), "Bad data: customer")
		assert.Empty(t, second.String())
	})
}
