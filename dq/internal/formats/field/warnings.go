package field

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
)

var (
	separators = regexp.MustCompile(`[/／\\｜、；\s\x{3000}]+|或者?`)
	// joinedByAnd needs whole words on both sides, because these characters are also in words such as 呼和浩特.
	joinedByAnd = regexp.MustCompile(`(\p{Han}{2,}?)(?:以及|[和与及])(\p{Han}{2})`)
	// wellKnown matches values that contain a separator but are clearly one value: N/A, a date, a time or a URL.
	wellKnown = regexp.MustCompile(`^(?i:#?n/a)$|^\d{1,4}[-/]\d\d?[-/]\d{1,4}\b|://`)
)

// Warnings returns what is valid but probably unintended in a node that [Typed.SetRule] has stored in a field.
func (t *Typed) Warnings(f Field[spec], s *spec, n *Node) []Mistake {
	switch {
	case f.Shape == Values:
		return append(joinedValues(n), strayCharacters(n)...)
	case f.Name == "keyword" && strings.Contains(n.Text, "、"):
		return []Mistake{*n.mistake("%.80q is read as one keyword; for several, use a pattern such as %s",
			n.Text, "a|b")}
	case f.Name == "pattern":
		if format, _ := words.Formats.Find(n.Text); format != "" && words.Fold(n.Text) == n.Text {
			return []Mistake{*n.mistake("%.80q is the name of a format, but as a pattern it matches only that word; "+
				"use it as the format", n.Text)}
		}
	case f.Name == "expect" || f.Name == "alert_if":
		return t.uselessExpectation(s, n)
	case f.Name == "forbidden": // Unlike any other pattern, one that matches nothing lets its rule pass.
		return foreignPatterns(n)
	}
	return nil
}

// uselessExpectation looks only at rules in Chinese words, whose authors have not seen the names of the metrics.
func (t *Typed) uselessExpectation(s *spec, n *Node) []Mistake {
	kind, err := kinds.Find(s.Kind)
	if err != nil || s.Expect.IsZero() || (t.term.Kind == "" && !words.HasChinese(n.Text)) {
		return nil
	}
	isBare := func(term expect.Term) bool {
		return term.Metric == "" && term.Function == "" && !slices.Equal(term.Bounds, []expect.Value{expect.ValueOf(0)})
	}
	switch {
	case kind.CannotFail(s.Expect):
		return []Mistake{*n.mistake("with %.200q the rule can never fail; check its bounds", n.Text)}
	case words.JudgesNumbers(s.Kind) && !words.HasChinese(n.Text) && slices.ContainsFunc(s.Expect.Terms(), isBare):
		return []Mistake{*n.mistake("%.200q is about the number of rows that do not pass, "+
			"not about the column's values; if that is right, write %q", n.Text, "不通过行数"+n.Text)}
	}
	return nil
}

var (
	// enclosed matches a value with a quote or a bracket that was probably meant to be around it or its list.
	enclosed = regexp.MustCompile(`^[“‘「『【]|[”’」』】。]$`)
	// nullWords are what Chinese calls NULL and the empty string.
	nullWords = regexp.MustCompile(`^(?:空值|空字符串|空串)$`)
)

// strayCharacters returns a warning for each unquoted value that would probably match no row.
func strayCharacters(list *Node) (warnings []Mistake) {
	for _, item := range list.AsList() {
		switch {
		case item.Form != Plain:
		case enclosed.MatchString(item.Text):
			warnings = append(warnings, *item.mistake("the punctuation in %.80q is read as part of the value; "+
				"remove it or, to keep it, put the value in straight double quotes", item.Text))
		case nullWords.MatchString(item.Text):
			warnings = append(warnings, *item.mistake("%.80q is read as that text; for NULL write null "+
				`in a suite file or hive_none in a workbook, and for the empty string write ""`, item.Text))
		}
	}
	return warnings
}

// foreignSigns matches the signs of SQL's LIKE and of regular expressions, full-width wildcards, and a space that
// seems to separate two patterns.
var foreignSigns = regexp.MustCompile(`(^|[^\\])([%|＊？]|\.\*|\s\*)|\*\s`)

func foreignPatterns(list *Node) (warnings []Mistake) {
	for _, item := range list.AsList() {
		if foreignSigns.MatchString(item.Text) {
			warnings = append(warnings, *item.mistake(
				"%.80q may match no column; write * for any text and ? for any character, "+
					"and separate patterns with commas", item.Text))
		}
	}
	return warnings
}

// joinedValues returns a warning for each unquoted item of a list of values that looks like several values.
func joinedValues(list *Node) (warnings []Mistake) {
	items := list.AsList()
	for i, item := range items {
		if parts := joinedParts(item, i, len(items)); parts != nil {
			warnings = append(warnings, *item.mistake(
				"%.80q is read as one value; if it is the %d values %.80s, separate them with commas; "+
					"to keep it as one, put it in double quotes", item.Text, len(parts), strings.Join(parts, ", ")))
		}
	}
	return warnings
}

// joinedParts returns the separate values that an item may have been meant as, or nil. If the list has several
// items, its author knows how to separate values. Then only Chinese words are suspected, because they are often
// joined with a slash, and the last two with 和.
func joinedParts(item *Node, index, items int) []string {
	if item.Form != Plain || (items > 1 && !words.HasChinese(item.Text)) {
		return nil
	}
	if wellKnown.MatchString(item.Text) || sqltext.HasReference(item.Text) {
		return nil
	}
	text := item.Text
	if index == items-1 {
		text = joinedByAnd.ReplaceAllString(text, "$1 $2")
	}
	if parts := strings.Fields(separators.ReplaceAllString(text, " ")); len(parts) > 1 {
		return parts
	}
	return nil
}
