package datafile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/cells"
)

// isNull reports whether a value, which is empty if its key is missing, means NULL.
func (s settings) isNull(value json.RawMessage) bool {
	if len(value) == 0 || value[0] == 'n' {
		return true
	}
	return len(s.nulls) > 0 && value[0] == '"' && slices.Contains(s.nulls, unquote(string(value)))
}

// formOf returns no form for NULL. A string is Text even if it has only digits, because JSON has its own numbers.
func (s settings) formOf(value json.RawMessage) cells.Form {
	switch {
	case s.isNull(value):
		return 0
	case value[0] == '{' || value[0] == '[':
		return cells.Other
	case value[0] == '"':
		if form := cells.FormOf(unquote(string(value))); form&cells.Times != 0 {
			return form
		}
		return cells.Text
	}
	if form := cells.FormOf(string(value)); form != cells.Text {
		return form
	}
	return cells.Other // a number with very many digits
}

// jsonKind returns the kind of a key's values. If their types vary it is Dynamic, so that each keeps its own type.
func jsonKind(forms cells.Form) dialect.Kind {
	kind := forms.Kind()
	if kind == dialect.Text && forms&^(cells.Text|cells.Times) != 0 {
		return dialect.Dynamic
	}
	return kind
}

// jsonReader returns a reader whose text is valid JSON.
func jsonReader(kind dialect.Kind) cells.Reader {
	read := cells.ReaderOf(kind)
	switch {
	case kind == dialect.Dynamic:
		return readAny
	case kind == dialect.Text || kind.IsTime():
		return func(value string, into *record.Cell) bool { return value[0] == '"' && read(unquote(value), into) }
	}
	return read
}

func readAny(value string, into *record.Cell) bool {
	decoded, err := cells.DecodeJSON(value)
	*into = record.Cell{Kind: dialect.Dynamic, Any: decoded}
	return err == nil
}

// unquote returns the text of a valid JSON string.
func unquote(value string) string {
	text := value[1 : len(value)-1]
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal([]byte(value), &text) // The whole line has been validated.
	}
	return text
}
