package sqltext

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// TypographicSigns lists the curly quotes and the full-width punctuation that SQL has outside its strings, quoted names
// and comments.
func TypographicSigns(sql string, syntax Syntax) (signs []string) {
	tokens, _ := scan(sql, syntax) // SQL that cannot be scanned is rejected elsewhere.
	for _, t := range tokens {
		r, _ := utf8.DecodeRuneInString(t.text)
		isTypographic := strings.ContainsRune("‘’“”、。【】《》", r) || width.LookupRune(r).Kind() == width.EastAsianFullwidth
		if t.kind == symbol && isTypographic && !slices.Contains(signs, t.text) {
			signs = append(signs, t.text)
		}
	}
	return signs
}
