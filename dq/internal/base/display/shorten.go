package display

import (
	"strconv"
	"strings"

	"github.com/assay/assay/expect"
)

// The maximum number of characters that are shown of a value from the data, and of any other text.
const (
	longestValue   = 200
	longestMessage = 10_000
)

// shorten returns the first characters of text, with invalid UTF-8 replaced, and a suffix if text was cut.
func shorten(text string, characters int) (head, rest string) {
	for i := range text {
		if characters == 0 {
			head, _ = shorten(text[:i], i)
			return head, "… (" + strconv.Itoa(len(text)) + " B)"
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

// Quoted is like [Value], but adds quotes and escapes invisible characters.
func Quoted(text string) string {
	head, rest := shorten(text, longestValue)
	if rest == "" {
		head = text // an escape shows which bytes are not UTF-8
	}
	return strconv.Quote(head) + rest
}

// Message is like [Line], but also shortens long text, such as an engine's error that repeats a value.
func Message(text string) string {
	head, rest := shorten(text, longestMessage)
	return Line(head) + rest
}

// Row formats each column with its value.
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
