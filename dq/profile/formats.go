package profile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/rules"
)

// guess is a format that is worth counting.
type guess struct {
	Format
	pattern *pattern.Pattern
}

// guessFormats gives the formats that most of a sample has.
func guessFormats(column string, sample []expect.Value) (guesses []guess) {
	texts := make([]string, len(sample))
	for i, v := range sample {
		texts[i] = v.String()
	}
	try := func(f Format, source string) {
		p, err := pattern.Compile(source, true, pattern.DefaultTimeout)
		if err != nil { // a learnt pattern may hold bytes that are not text
			return
		}
		n := 0
		for _, text := range texts {
			if matched, _ := p.Match(text); matched { // it has no backtracking, and so no error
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
	for _, layout := range pattern.DateLayouts() {
		try(Format{Layout: layout}, pattern.DatePattern([]string{layout}))
	}
	if len(guesses) == 0 {
		for _, learnt := range learnPatterns(texts) {
			try(Format{Pattern: learnt}, learnt)
		}
	}
	return guesses
}

// Any six digits have the format of a postal code, so the column's name must agree.
var postalName = regexp.MustCompile(`(?i)zip|post|邮编`)

var runs = regexp.MustCompile(`(?s)[0-9]+|[A-Z]+|[a-z]+|.`)

// maxRuns keeps prose from being taken for a code.
const maxRuns = 12

// learnPatterns gives the commonest shape of some codes: with the length of each run of digits or
// letters, and then without.
func learnPatterns(texts []string) (patterns []string) {
	for _, withLengths := range []bool{true, false} {
		byShape := map[string][][]string{}
		for _, text := range texts {
			if parts := runs.FindAllString(text, maxRuns+1); len(parts) <= maxRuns && strings.ContainsAny(text, "0123456789") {
				shape := ""
				for _, part := range parts {
					shape += class(part, withLengths)
				}
				byShape[shape] = append(byShape[shape], parts)
			}
		}
		if len(byShape) > 0 {
			commonest := slices.MaxFunc(slices.Sorted(maps.Keys(byShape)), func(a, b string) int { return cmp.Compare(len(byShape[a]), len(byShape[b])) })
			patterns = append(patterns, spell(byShape[commonest], withLengths))
		}
	}
	return slices.Compact(patterns)
}

// spell writes the pattern of codes that have one shape, keeping the letters that they all share.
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
