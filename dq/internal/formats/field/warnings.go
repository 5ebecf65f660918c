package field

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/sqltext"
)

var (
	separators = regexp.MustCompile(`[/／\\｜、；\s\x{3000}]+`)
	// wellKnown matches values that contain a separator but are clearly one value: N/A, a date, a time or a URL.
	wellKnown = regexp.MustCompile(`^(?i:#?n/a)$|^\d{1,4}[-/]\d\d?[-/]\d{1,4}\b|://`)
)

// Warnings returns what is valid but probably unintended in the content of a field.
func (f Field[T]) Warnings(n *Node) []Mistake {
	switch {
	case f.Shape == Values:
		return joinedValues(n)
	case f.Name == "forbidden": // Unlike any other pattern, one that matches nothing lets its rule pass.
		return foreignPatterns(n)
	}
	return nil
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
	for _, item := range items {
		if parts := joinedParts(item, len(items) == 1); parts != nil {
			warnings = append(warnings, *item.mistake(
				"%.80q is read as one value; if it is the %d values %.80s, separate them with commas; "+
					"to keep it as one, put it in double quotes", item.Text, len(parts), strings.Join(parts, ", ")))
		}
	}
	return warnings
}

// joinedParts returns the separate values that an item may have been meant as, or nil. If the list has several
// items, its author knows how to separate values. Then only Chinese words are suspected, because they are often
// joined with a slash.
func joinedParts(item *Node, alone bool) []string {
	isChinese := strings.ContainsFunc(item.Text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	if item.Form != Plain || (!alone && !isChinese) {
		return nil
	}
	if wellKnown.MatchString(item.Text) || sqltext.HasReference(item.Text) {
		return nil
	}
	if parts := strings.Fields(separators.ReplaceAllString(item.Text, " ")); len(parts) > 1 {
		return parts
	}
	return nil
}
