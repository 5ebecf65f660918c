package suitefile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq/suitefile"
)

// asFile completes an example that shows only suites, rules, or some keys of one. It gives nothing
// for a data contract.
func asFile(t *testing.T, example string) string {
	var parsed any
	require.NoError(t, yaml.Load([]byte(example), &parsed), example)
	if list, ok := parsed.([]any); ok {
		parsed = list[0]
	}
	has := func(keys string) bool {
		for key := range strings.FieldsSeq(keys) {
			if mapping, _ := parsed.(map[string]any); mapping[key] != nil {
				return true
			}
		}
		return false
	}
	const inSuite, inRule = "\n  ", "\n    "
	under := func(indent string) string { return indent + strings.ReplaceAll(example, "\n", indent) }
	switch {
	case has("apiVersion"):
		return ""
	case has("version suites defaults formats templates elements"):
		return example
	case has("kind template element"):
		return "suites:\n  table: example\n  rules:" + under(inRule)
	case has("expect alert_if warn_if baseline"):
		return "suites:\n  table: example\n  rules:\n    kind: row_count" + under(inRule)
	}
	file := "suites:" + under(inSuite)
	if !has("table tables query") {
		file += inSuite + "table: example"
	}
	if !has("rules") {
		file += inSuite + "rules: {kind: row_count}"
	}
	return file
}

func TestExamplesInTheDocs(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	found := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, block := range regexp.MustCompile("(?ms)^```yaml\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
			if file := asFile(t, block[1]); file != "" {
				found++
				_, err := suitefile.Read(strings.NewReader(file))
				assert.NoError(t, err, "%s:\n%s", page, file)
				assert.NoError(t, bySchema(t, file), "%s:\n%s", page, file)
			}
		}
	}
	assert.Positive(t, found)
}
