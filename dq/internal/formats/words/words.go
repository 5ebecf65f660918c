// Package words reads the Chinese that analysts type in workbooks and suite files: keywords, amounts and conditions.
//
// These words are a stored format, so they are here and not in the catalogue of messages. You can add a word, but
// must never remove one or change its meaning. What has two readings is refused, with words for each of them.
package words

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Table has the Chinese names of some keywords, separated by spaces. The first name of each is the one that is written
// or suggested. A name that several keywords have is ambiguous.
type Table map[string]string

// Names returns the Chinese names of a keyword.
func (t Table) Names(keyword string) []string { return strings.Fields(t[keyword]) }

// First returns the usual name of a keyword, or "" if it has none.
func (t Table) First(keyword string) string { return first(t[keyword]) }

// Find returns the keyword that text names, or "" if it names none. It returns an error if text is ambiguous.
func (t Table) Find(text string) (string, error) {
	if !HasChinese(text) {
		return "", nil
	}
	word := Fold(text)
	found := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(keyword string) bool { return !has(t[keyword], word) })
	switch len(found) {
	case 0:
		return "", nil
	case 1:
		return found[0], nil
	}
	for i, keyword := range found {
		found[i] = t.First(keyword)
	}
	return "", ambiguous(text, found...)
}

func first(names string) string {
	name, _, _ := strings.Cut(names, " ")
	return name
}

// has reports whether a folded word is one of the names.
func has(names, word string) bool {
	for name := range strings.FieldsSeq(names) {
		if strings.EqualFold(name, word) {
			return true
		}
	}
	return false
}

// LongestWord is an upper bound on the bytes in a header or keyword, including any spaces.
const LongestWord = 120

// Fold normalizes a word, so that case, character width, spaces and punctuation do not matter.
func Fold(word string) string {
	if len(word) > LongestWord {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(word))
}

// HasChinese reports whether text has a Chinese character.
func HasChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// ambiguous returns the error for text that has several readings. Each reading can be typed in its place.
func ambiguous(text string, readings ...string) error {
	return phrase.Errorf("%.200q could mean %s; write the one you mean", text, either(slices.Compact(readings)))
}

func either(readings []string) phrase.Text {
	texts := make([]phrase.Text, len(readings))
	for i, reading := range readings {
		texts[i] = phrase.Plain(strconv.Quote(reading))
	}
	return phrase.Join(texts, phrase.Word(" or "))
}

// Hint suggests the names that are like text, or else lists the first few. Chinese words are so short that any two
// would look like typing mistakes for each other, so a similar name must also share half its characters.
func Hint(text string, names []string) phrase.Text {
	word := Fold(text)
	similar := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		characters := []rune(name)
		others := slices.DeleteFunc([]rune(name), func(r rune) bool { return strings.ContainsRune(word, r) })
		return 2*len(others) > len(characters)
	})
	if len(similar) > 0 {
		return nearest.Hint(text, similar)
	}
	return phrase.New("write %s", either(names[:min(len(names), mostListed)]))
}

const mostListed = 8
