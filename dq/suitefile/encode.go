package suitefile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// checkText returns an error for text that is not UTF-8, which neither YAML nor JSON can represent.
func checkText(n *field.Node) (err error) {
	if !utf8.ValidString(n.Text) {
		return phrase.Errorf("the text %.80q is %w, because it is not UTF-8", n.Text, dq.ErrInvalid)
	}
	for _, child := range children(n) {
		if err := checkText(child); err != nil {
			return err
		}
	}
	return nil
}

// children returns the items of a list, or the alternating keys and values of a mapping.
func children(n *field.Node) []*field.Node {
	all := n.Items
	for _, e := range n.Entries {
		all = append(all, e.Key, e.Value)
	}
	return all
}

func encodeJSON(root *field.Node) ([]byte, error) {
	if err := checkText(root); err != nil {
		return nil, err
	}
	var compact, indented bytes.Buffer
	text := json.NewEncoder(&compact)
	text.SetEscapeHTML(false)
	appendJSON(&compact, text, root)
	err := json.Indent(&indented, compact.Bytes(), "", "  ")
	return append(indented.Bytes(), '\n'), err
}

func appendJSON(out *bytes.Buffer, text *json.Encoder, n *field.Node) {
	switch {
	case n.Form == field.Null:
		out.WriteString("null")
	case n.Type == expect.TypeNumber || n.Type == expect.TypeBoolean:
		out.WriteString(n.Text)
	case n.Type != "":
		appendJSON(out, text, field.WithType(n.Type, n.Text))
	case n.IsText():
		_ = text.Encode(n.Text) // Encoding a string into a buffer cannot fail.
	default:
		brackets, separators := "[]", ",,"
		if n.Form == field.Map {
			brackets, separators = "{}", ",:"
		}
		out.WriteByte(brackets[0])
		for i, child := range children(n) {
			if i > 0 {
				out.WriteByte(separators[i%2])
			}
			appendJSON(out, text, child)
		}
		out.WriteByte(brackets[1])
	}
}

func encodeYAML(root *field.Node) ([]byte, error) {
	if err := checkText(root); err != nil {
		return nil, err
	}
	y, _ := toYAML(root, 0)
	return yaml.Dump(y, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

// lineWidth is the approximate maximum width of a list or a rule that is written on one line.
const lineWidth = 100

// toYAML converts a node. It also returns the width of the node when it is written on one line.
func toYAML(n *field.Node, depth int) (y *yaml.Node, width int) {
	switch {
	case n.Form == field.Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, len("null")
	case n.Type == expect.TypeTimestamp || n.Type == expect.TypeInstant: // their colons would be quoted
		return toYAML(field.WithType(n.Type, n.Text), depth)
	case n.Type != "":
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}, len(n.Text)
	case n.IsText():
		y = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: n.Text, Style: textStyle(n)}
		if y.Style == yaml.LiteralStyle {
			return y, lineWidth
		}
		return y, len(n.Text)
	}
	y = &yaml.Node{Kind: yaml.SequenceNode}
	if n.Form == field.Map {
		y.Kind = yaml.MappingNode
	}
	for _, child := range children(n) {
		converted, w := toYAML(child, depth+1)
		y.Content = append(y.Content, converted)
		width += w + len(", ")
	}
	isMap := func(item *field.Node) bool { return item.Form == field.Map }
	holdsRules := depth <= 3 && slices.ContainsFunc(n.Items, isMap)
	if holdsRules {
		return y, lineWidth
	}
	if depth > 1 && width < lineWidth {
		y.Style = yaml.FlowStyle
	}
	return y, width
}

// literalBlockText matches text that a literal block preserves: the first line does not start with white space, and
// no line ends with it.
var literalBlockText = regexp.MustCompile(`^\S(.*\S)?(\n+.*\S)*\n?$`)

// specialInOldYAML matches text that YAML 1.1 parsers read as a boolean, a base-60 number or a special key.
var specialInOldYAML = regexp.MustCompile(`^(?i:yes|no|on|off|<<|=|[+-]?\d[\d_]*(:\d\d?)+(\.\d*)?)$`)

func textStyle(n *field.Node) yaml.Style {
	special := strings.ContainsFunc(n.Text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
	switch multiline := strings.Contains(n.Text, "\n"); {
	case multiline && !special && literalBlockText.MatchString(n.Text):
		return yaml.LiteralStyle
	case multiline || special:
		return yaml.DoubleQuotedStyle
	case n.Form == field.Quoted || strings.Contains(n.Text, "，") || specialInOldYAML.MatchString(n.Text):
		return yaml.SingleQuotedStyle
	}
	return 0
}
