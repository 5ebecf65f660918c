package display

import (
	"strconv"
	"strings"

	"github.com/assay/assay/expect"
)

// The most characters that are shown of a value from the data, and of any other text.
const (
	longestValue   = 200
	longestMessage = 10_000
)

// shorten gives the first characters of a text with what is not UTF-8 replaced, and what to say of the rest.
func shorten(text string, characters int) (head, rest string) {
	for i := range text {
		if characters == 0 {
			head, _ = shorten(text[:i], i)
			return head, "… (" + strconv.Itoa(len(text)) + " bytes)"
		}
		characters--
	}
	return strings.ToValidUTF8(text, "\uFFFD"), ""
}

// Value shortens a value from the data, and replaces the bytes that are not UTF-8.
func Value(text string) string {
	head, rest := shorten(text, longestValue)
	return head + rest
}

// Quoted is [Value] in quotes, with escapes for what cannot be seen.
func Quoted(text string) string {
	head, rest := shorten(text, longestValue)
	if rest == "" {
		head = text // an escape shows which bytes are not UTF-8
	}
	return strconv.Quote(head) + rest
}

// Message is [Line] for text of any length, such as an engine's error that repeats a value.
func Message(text string) string {
	head, rest := shorten(text, longestMessage)
	return Line(head) + rest
}

// Row writes each column with its value.
func Row(columns []string, values []expect.Value) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		write := Value
		if values[i].Type() == expect.TypeText {
			write = Quoted
		}
		parts[i] = column + "=" + write(values[i].String())
	}
	return strings.Join(parts, " ")
}
