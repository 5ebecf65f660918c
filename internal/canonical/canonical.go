// Package canonical normalizes values that can be written in several ways, so that they can be compared in Go.
package canonical

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/exact"
)

// UUID writes 16 bytes in lower case, with hyphens.
func UUID(b []byte) string {
	var text [36]byte
	written := hex.AppendEncode(text[:0], b[:4])
	for _, part := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
		written = hex.AppendEncode(append(written, '-'), part)
	}
	return string(written)
}

// Lower converts the ASCII letters of text to lower case, and leaves every other byte unchanged.
func Lower(text string) string {
	first := strings.IndexFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	if first < 0 {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// JSON returns text that is equal for equal documents. Keys are sorted, the last value of a repeated key
// is used, and numbers are exact. Text that cannot be decoded without loss is returned unchanged.
func JSON(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var document any
	if err := decoder.Decode(&document); err != nil {
		return text
	}
	var written bytes.Buffer
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(withPlainNumbers(document))
	// The decoder replaces bad bytes and lone surrogates, which would make different strings equal.
	if err != nil || bytes.ContainsRune(written.Bytes(), utf8.RuneError) {
		return text
	}
	return strings.TrimSuffix(written.String(), "\n")
}

func withPlainNumbers(node any) any {
	switch node := node.(type) {
	case json.Number:
		if d, ok := exact.Parse(node.String()); ok {
			return json.Number(d.String())
		}
	case []any:
		for i, item := range node {
			node[i] = withPlainNumbers(item)
		}
	case map[string]any:
		for key, item := range node {
			node[key] = withPlainNumbers(item)
		}
	}
	return node
}
