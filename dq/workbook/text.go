package workbook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/phrase"
)

const (
	// exactPrefix starts text that is written with Go's escapes, because a cell would not preserve it otherwise.
	exactPrefix = "exact"

	// continuedRemark ends the header of each extra column that holds the rest of a long cell.
	continuedRemark = " (continued)"

	fragmentBreak = "\n---\n"
)

var (
	fragmentBreaks = regexp.MustCompile(`\n[ \t]*---[ \t]*\n`)
	// partMark ends each part of a long cell, so that a missing part is detected.
	partMark = regexp.MustCompile(` \(part (\d{1,5}) of (\d{1,5})\)$`)
	// fileEscape matches the .xlsx escape for special characters. Programs disagree on how to escape the escape
	// itself.
	fileEscape = regexp.MustCompile(`(?i)_(x[0-9a-f]{1,4})`)
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func trim(text string) string { return strings.TrimFunc(text, isSpace) }

// typedText removes what spreadsheets and their users add to text by accident.
func typedText(text string) string { return trim(strings.ReplaceAll(text, "\r\n", "\n")) }

// cutExact reads the exact"..." that text starts with.
func cutExact(text string) (value, rest string, ok bool) {
	if !strings.HasPrefix(text, exactPrefix+`"`) {
		return "", text, false
	}
	quoted, err := strconv.QuotedPrefix(text[len(exactPrefix):])
	if err != nil {
		return "", text, false
	}
	value, err = strconv.Unquote(quoted)
	return value, text[len(exactPrefix)+len(quoted):], err == nil
}

// readText reads a cell that holds one piece of text.
func readText(text string) (value string, isExact bool) {
	text = trim(text)
	if value, rest, ok := cutExact(text); ok && rest == "" {
		return value, true
	}
	return text, false
}

func exactly(text string) string {
	return exactPrefix + fileEscape.ReplaceAllString(strconv.QuoteToGraphic(text), `\x5f$1`)
}

// isPreserved reports whether spreadsheet programs keep every character of text.
func isPreserved(text string) bool {
	return utf8.ValidString(text) && !fileEscape.MatchString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
}

// writeText returns the cell content that readText reads back as text.
func writeText(text string) string {
	if back, _ := readText(text); back != text || text == "" || !isPreserved(text) ||
		partMark.MatchString(text) || annotation.MatchString(text) {
		return exactly(text)
	}
	return text
}

// split cuts text into parts that each fit in a cell.
func split(text string) (parts []string) {
	const most = 32_000 // in bytes; a cell holds 32,767 characters, and each is at least one byte
	for len(text) > most {
		end := most
		for !utf8.RuneStart(text[end]) {
			end--
		}
		parts = append(parts, text[:end])
		text = text[end:]
	}
	parts = append(parts, text)
	if len(parts) > 1 {
		for i := range parts {
			parts[i] += markOf(i+1, len(parts))
		}
	}
	return parts
}

func markOf(part, of int) string { return fmt.Sprintf(" (part %d of %d)", part, of) }

// join undoes split.
func join(parts []string) (string, error) {
	if len(parts) == 1 && (!strings.Contains(parts[0], " (part ") || !partMark.MatchString(trim(parts[0]))) {
		return parts[0], nil
	}
	var whole strings.Builder
	for i, part := range parts {
		text, ok := strings.CutSuffix(strings.TrimRightFunc(part, isSpace), markOf(i+1, len(parts)))
		if !ok {
			return "", phrase.Errorf("the cell is continued in other columns, " +
				"but one of its parts is missing or out of order; " +
				"they must end with (part 1 of 2), (part 2 of 2) and so on")
		}
		whole.WriteString(text)
	}
	return whole.String(), nil
}
