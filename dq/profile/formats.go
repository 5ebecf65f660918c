package profile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/rules"
)

// guess is a format that the sample suggests. It still has to be counted on all rows.
type guess struct {
	Format
	pattern *pattern.Pattern
}

// guessFormats returns the formats that match more than half of a sample.
func guessFormats(column string, sample []expect.Value) (guesses []guess) {
	texts := make([]string, len(sample))
	for i, v := range sample {
		texts[i] = v.String()
	}
	try := func(f Format, source string) {
		p, err := pattern.Compile(source, true, pattern.DefaultTimeout)
		if err != nil { // A learned pattern may contain bytes that are not valid text.
			return
		}
		n := 0
		for _, text := range texts {
			if matched, _ := p.Match(text); matched { // These patterns need no backtracking, so Match cannot fail.
				n++
			}
		}
		if 2*n > len(texts) {
			guesses = append(guesses, guess{f, p})
		}
	}
	for _, f := range pattern.Formats() {
		name := rules.Format(f.Name)
		if f.CheckWeights == nil && (name != rules.CNPostalCode || postalName.MatchString(column)) {
			try(Format{Name: name}, f.Pattern)
		}
	}
	for _, name := range layout.Defaults() {
		dates, _ := layout.Pattern(name) // It is valid.
		try(Format{Layout: name}, dates)
	}
	if len(guesses) == 0 {
		for _, learned := range learnPatterns(texts) {
			try(Format{Pattern: learned}, learned)
		}
	}
	return guesses
}

// Any six digits look like a postal code, so the column's name must also suggest one.
var postalName = regexp.MustCompile(`(?i)zip|post|邮编`)

var runs = regexp.MustCompile(`(?s)[0-9]+|[A-Z]+|[a-z]+|.`)

// maxRuns prevents ordinary sentences from being treated as codes.
const maxRuns = 12

// learnPatterns returns patterns for the most common shape of some codes. The first pattern fixes the length of each
// run of digits or letters, and the second does not.
func learnPatterns(texts []string) (patterns []string) {
	for _, withLengths := range []bool{true, false} {
		byShape := map[string][][]string{}
		for _, text := range texts {
			parts := runs.FindAllString(text, maxRuns+1)
			if len(parts) <= maxRuns && strings.ContainsAny(text, "0123456789") {
				shape := ""
				for _, part := range parts {
					shape += class(part, withLengths)
				}
				byShape[shape] = append(byShape[shape], parts)
			}
		}
		if len(byShape) > 0 {
			commonest := slices.MaxFunc(slices.Sorted(maps.Keys(byShape)), func(a, b string) int {
				return cmp.Compare(len(byShape[a]), len(byShape[b]))
			})
			patterns = append(patterns, spell(byShape[commonest], withLengths))
		}
	}
	return slices.Compact(patterns)
}

// spell returns the pattern for codes that have the same shape. Letters that all the codes share stay literal.
func spell(codes [][]string, withLengths bool) (pattern string) {
	for i, part := range codes[0] {
		if isDigit(part[0]) || slices.ContainsFunc(codes, func(code []string) bool { return code[i] != part }) {
			pattern += class(part, withLengths)
		} else {
			pattern += regexp.QuoteMeta(part)
		}
	}
	return pattern
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func class(run string, withLength bool) string {
	var set string
	switch c := run[0]; {
	case isDigit(c):
		set = `\d`
	case 'A' <= c && c <= 'Z':
		set = `[A-Z]`
	case 'a' <= c && c <= 'z':
		set = `[a-z]`
	default:
		return regexp.QuoteMeta(run)
	}
	switch {
	case !withLength:
		return set + "+"
	case len(run) > 1:
		return fmt.Sprintf("%s{%d}", set, len(run))
	}
	return set
}
