package sqltext

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSlashCommentsAndEscapedNames(t *testing.T) {
	got, err := Filler{Syntax: Syntax{SlashComments: true, BackslashInNames: true}}.Condition("`a\\`)` = 1 // it's\nor b")
	require.NoError(t, err)
	assert.Equal(t, "`a\\`)` = 1   or b", got)
}
