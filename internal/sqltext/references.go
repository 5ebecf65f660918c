package sqltext

import (
	"regexp"
	"strings"
)

var referenceText = regexp.MustCompile(`^[$#]\{\s*([\p{L}_][\p{L}\p{N}_.:+\- ]{0,200}?)\s*\}`)

// leadingReference returns the name in a ${name} or #{name} at the start of text, and the reference's size in bytes.
func leadingReference(text string) (name string, size int) {
	if len(text) < 2 || text[1] != '{' {
		return "", 0
	}
	if m := referenceText.FindStringSubmatch(text); m != nil {
		return m[1], len(m[0])
	}
	return "", 0
}

// WholeReference returns the name if text is one reference and nothing else.
func WholeReference(text string) (string, bool) {
	name, size := leadingReference(text)
	return name, size > 0 && size == len(text)
}

// piece is a run of plain text, a reference, or a reference escaped as $${name} or ##{name}.
type piece struct {
	text               string
	reference, escaped bool
}

func split(text string) []piece {
	var pieces []piece
	start := 0
	for i := 0; i < len(text); i++ {
		name, size := leadingReference(text[i:])
		if size == 0 {
			continue
		}
		if i > start && text[i-1] == text[i] {
			pieces = append(pieces, piece{text: text[start : i-1]}, piece{text: text[i : i+size], escaped: true})
		} else {
			pieces = append(pieces, piece{text: text[start:i]}, piece{text: name, reference: true})
		}
		start = i + size
		i = start - 1
	}
	return append(pieces, piece{text: text[start:]})
}

// HasReference reports whether text contains a reference that is not escaped.
func HasReference(text string) bool {
	for _, p := range split(text) {
		if p.reference {
			return true
		}
	}
	return false
}

// References lists the names in the references of text that are not escaped.
func References(text string) (names []string) {
	for _, p := range split(text) {
		if p.reference {
			names = append(names, p.text)
		}
	}
	return names
}

// Expand replaces each reference in plain text with the result of lookup for its name.
func Expand(text string, lookup func(name string) (string, error)) (string, error) {
	if !strings.Contains(text, "{") {
		return text, nil
	}
	var out strings.Builder
	for _, p := range split(text) {
		if p.reference {
			var err error
			p.text, err = lookup(p.text)
			if err != nil {
				return "", err
			}
		}
		out.WriteString(p.text)
	}
	return out.String(), nil
}

// Escape escapes the references in text, so that Expand returns the original text.
func Escape(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if _, size := leadingReference(text[i:]); size > 0 {
			out.WriteByte(text[i])
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
