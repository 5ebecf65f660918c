// Package nearest suggests corrections for a misspelled name.
package nearest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

const (
	maxSuggested = 3
	maxListed    = 12
	maxCompared  = 100 // characters of a name
)

// Hint suggests the candidates that are most similar to name. If none is similar, it lists the first few.
func Hint[S ~string](name S, candidates []S) phrase.Text {
	if len(candidates) == 0 {
		return phrase.Word("there are none to choose from")
	}
	best := max(2, len([]rune(name))/3)
	var near []S
	for _, c := range candidates {
		a, b := fold(string(name)), fold(string(c))
		switch d := distance(a, b); {
		case d > 0 && d == max(len(a), len(b)): // They have nothing in common, as with two short Chinese names.
		case d < best:
			best = d
			near = []S{c}
		case d == best && !slices.Contains(near, c):
			near = append(near, c)
		}
	}
	if len(near) > 0 {
		return phrase.New("did you mean %s?", quoted(near[:min(len(near), maxSuggested)], " or "))
	}
	if len(candidates) > maxListed {
		more := len(candidates) - maxListed
		return phrase.New("use one of %s and %d more", quoted(candidates[:maxListed], "list|, "), more)
	}
	return phrase.New("use one of %s", quoted(candidates, "list|, "))
}

// Near reports whether one name looks like a typo for the other.
func Near(a, b string) bool {
	x, y := fold(a), fold(b)
	return distance(x, y) <= min(len(x), len(y), 6)*2/5
}

func quoted[S ~string](names []S, separator phrase.Format) phrase.Text {
	parts := make([]phrase.Text, len(names))
	for i, n := range names {
		parts[i] = phrase.Plain(strconv.Quote(string(n)))
	}
	return phrase.Join(parts, phrase.Word(separator))
}

func fold(s string) []rune {
	r := []rune(strings.ToLower(s))
	return r[:min(len(r), maxCompared)]
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			above := row[j+1]
			row[j+1] = min(replace, row[j]+1, above+1)
			diagonal = above
		}
	}
	return row[len(b)]
}

// OneOf returns an error for a setting that is neither empty nor one of the choices.
func OneOf[S ~string](what phrase.Text, value S, choices ...S) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return phrase.Errorf("%s %q is not known; %s", what, value, Hint(value, choices))
}
