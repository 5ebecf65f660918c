// Package nested has the code for lists, maps, structs and JSON that the dialects share.
package nested

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

var container = regexp.MustCompile(`(?is)^(array|map|struct|row|tuple)\s*[(<](.*)[)>]$`)

// Of reads the declaration of a nested type, in any engine's syntax. It returns nil for another type, and for a map
// whose keys are not text. typeOf is the dialect's TypeOf.
func Of(c dialect.Column, typeOf func(dialect.Column) dialect.Type) *dialect.Nested {
	inner := func(declared string) dialect.Type {
		return typeOf(dialect.Column{
			TypeName: strings.ToUpper(declared), Declared: declared, DriverTypeName: c.DriverTypeName,
		})
	}
	declared := cmp.Or(c.Declared, c.TypeName)
	if open := strings.LastIndex(declared, "["); open > 0 && strings.HasSuffix(declared, "]") {
		return &dialect.Nested{Shape: dialect.List, Item: inner(declared[:open])}
	}
	found := container.FindStringSubmatch(declared)
	if found == nil {
		return nil
	}
	switch name, parts := strings.ToLower(found[1]), split(found[2]); {
	case name == "array":
		return &dialect.Nested{Shape: dialect.List, Item: inner(parts[0])}
	case name == "map" && len(parts) == 2 && inner(parts[0]).Kind == dialect.Text:
		return &dialect.Nested{Shape: dialect.Map, Item: inner(parts[1])}
	case name == "map":
		return nil
	default:
		return structOf(parts, inner)
	}
}

// field matches a name, which may be quoted, and the start of its type.
var field = regexp.MustCompile("^(?:\"((?:[^\"]|\"\")*)\"|`((?:[^`]|``)*)`|([^\\s:(<]+))[\\s:]+")

func structOf(parts []string, typeOf func(string) dialect.Type) *dialect.Nested {
	nested := &dialect.Nested{Shape: dialect.Struct}
	for _, part := range parts {
		if found := field.FindStringSubmatch(part); found != nil { // A field without a name has no path.
			name := strings.ReplaceAll(found[1], `""`, `"`) + strings.ReplaceAll(found[2], "``", "`") + found[3]
			nested.Fields = append(nested.Fields, dialect.Field{Name: name, Type: typeOf(part[len(found[0]):])})
		}
	}
	return nested
}

// split cuts a list at the commas that are outside brackets and quotes.
func split(list string) (parts []string) {
	var quote rune
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case strings.ContainsRune("\"'`", r):
			quote = r
		case strings.ContainsRune("(<", r):
			depth++
		case strings.ContainsRune(")>", r):
			depth--
		case r == ',' && depth == 0:
			parts = append(parts, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}

// IsJSON reports whether an operation's first operand is a JSON value.
func IsJSON(o dialect.Operation) bool { return o.Args[0].Type.Kind == dialect.Dynamic }

// IsStruct reports whether an operation's first operand is a struct.
func IsStruct(o dialect.Operation) bool {
	nested := o.Args[0].Type.Nested
	return nested != nil && nested.Shape == dialect.Struct
}

// StructField writes an OpField of a struct, with a dot.
func StructField(d dialect.Dialect, o dialect.Operation) (string, error) {
	name, err := d.Render(dialect.Operation{Op: dialect.OpName, Text: o.Text})
	return o.Args[0].SQL + "." + name, err
}

// JSONField writes an OpField of a JSON value. In the template, {1} is a literal of the JSON path that format makes
// of the key.
func JSONField(d dialect.Dialect, o dialect.Operation, template, format string) (string, error) {
	if strings.ContainsAny(o.Text, `"\`) { // Engines disagree on how to escape them.
		return "", phrase.Errorf("a JSON key with a quote or a backslash: %w", errors.ErrUnsupported)
	}
	literal := dialect.Operation{Op: dialect.OpLiteral, Type: dialect.Type{Kind: dialect.Text}}
	literal.Text = fmt.Sprintf(format, o.Text)
	path, err := d.Render(literal)
	o.Args = []dialect.Operand{o.Args[0], {SQL: path}}
	return o.Format(template), err
}

// JSONIs writes an OpJSONIs, given a template for the first character of the value's JSON text.
func JSONIs(o dialect.Operation, first string) string {
	starts := map[string]string{
		"string": `"`, "number": "-0123456789", "boolean": "tf", "null": "n", "array": "[", "object": "{",
	}
	var characters []string
	for name := range strings.FieldsSeq(o.Text) {
		characters = append(characters, strings.Split(starts[name], "")...)
	}
	return "(" + o.Format(first) + " IN ('" + strings.Join(characters, "', '") + "'))"
}
