package phrase

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect/reason"
)

func TestEveryCodeOfANoteHasItsText(t *testing.T) {
	source, err := os.ReadFile("../../expect/reason/reason.go")
	require.NoError(t, err)
	_, ofNotes, _ := strings.Cut(string(source), "// The codes of notes.")
	codes := regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(ofNotes, -1)
	require.NotEmpty(t, codes)
	for _, code := range codes {
		assert.Contains(t, notes, reason.Code(code[1]))
	}
}

func TestADetailStaysText(t *testing.T) {
	details := map[string]string{"table": "{column}", "column": `a"$b`, "hint": "none"}
	text := Note(reason.MissingColumn, func(name string) Text { return Plain(details[name]) }).String()
	assert.Equal(t, `{column} has no column "a\"$b"; none`, text)
}
