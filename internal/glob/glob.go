// Package glob matches the names of tables and columns against patterns such as "*_id".
package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// folded makes path.Match ignore letter case, and treat a slash as any other character.
func folded(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }

// Check returns an error for the first pattern that is empty or malformed.
func Check(patterns ...string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(folded(pattern), ""); err != nil || pattern == "" {
			return phrase.Errorf(`%q is not a pattern of names; write one such as "ods_*", or "*" for all`, pattern)
		}
	}
	return nil
}

// Matches reports whether a name matches any of the patterns.
func Matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(folded(pattern), folded(name))
		return matched
	})
}

// Literal returns the pattern that matches only the given name.
func Literal(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}
