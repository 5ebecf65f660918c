package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachEventGoesToOnePlace(t *testing.T) {
	events, err := os.ReadFile("testdata/events.jsonl")
	require.NoError(t, err)
	var out, dead bytes.Buffer
	require.NoError(t, run(t.Context(), bytes.NewReader(events), &out, &dead))

	lines := slices.Collect(strings.Lines(string(events)))
	assert.Equal(t, lines[0]+lines[5], out.String(), "the second is the corrected retry of a rejected event")

	var why []string
	for decoder := json.NewDecoder(&dead); decoder.More(); {
		var letter deadLetter
		require.NoError(t, decoder.Decode(&letter))
		assert.Contains(t, lines, letter.Line+"\n")
		why = append(why, letter.Error+fmt.Sprint(letter.Faults))
	}
	assert.Equal(t, []string{
		`[a push has commits: not_met Event.commits="[]"]`,
		`[not_null(event.created_at): unreadable_values Event.created_at="yesterday"]`,
		`[commit hashes: not_met Event.commits[*].sha="?"]`,
		`unexpected end of JSON input[]`,
		`[primary_key(event.id): repeated_key Event.id=1]`,
	}, why)
}
