package suitefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
)

// checkText refuses bytes that neither YAML nor JSON can hold.
func checkText(n *field.Node) (err error) {
	if !utf8.ValidString(n.Text) {
		return fmt.Errorf("the text %.80q is %w, since it is not UTF-8", n.Text, dq.ErrInvalid)
	}
	for _, child := range children(n) {
		if err := checkText(child); err != nil {
			return err
		}
	}
	return nil
}

// children lists the items of a list, or the keys and values of a mapping in turn.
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
		_ = text.Encode(n.Text) // a string into a buffer cannot fail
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

// lineWidth is about how wide a list or a rule may be to stand on one line.
const lineWidth = 100

// toYAML also tells how wide the node is on one line.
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
	if y = (&yaml.Node{Kind: yaml.SequenceNode}); n.Form == field.Map {
		y.Kind = yaml.MappingNode
	}
	for _, child := range children(n) {
		converted, w := toYAML(child, depth+1)
		y.Content, width = append(y.Content, converted), width+w+len(", ")
	}
	holdsRules := slices.ContainsFunc(n.Items, func(item *field.Node) bool { return item.Form == field.Map && depth <= 3 })
	if holdsRules {
		return y, lineWidth
	} else if depth > 1 && width < lineWidth {
		y.Style = yaml.FlowStyle
	}
	return y, width
}

// Lines that a literal block keeps as they are: the first starts, and each ends, with no white space.
var tidyLines = regexp.MustCompile(`^\S(.*\S)?(\n+.*\S)*\n?$`)

// What readers of YAML 1.1 take for a boolean, a number in base 60 or an instruction.
var specialInOldYAML = regexp.MustCompile(`^(?i:yes|no|on|off|<<|=|[+-]?\d[\d_]*(:\d\d?)+(\.\d*)?)$`)

func textStyle(n *field.Node) yaml.Style {
	special := strings.ContainsFunc(n.Text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
	switch multiline := strings.Contains(n.Text, "\n"); {
	case multiline && !special && tidyLines.MatchString(n.Text):
		return yaml.LiteralStyle
	case multiline || special:
		return yaml.DoubleQuotedStyle
	case n.Form == field.Quoted || strings.Contains(n.Text, "，") || specialInOldYAML.MatchString(n.Text):
		return yaml.SingleQuotedStyle
	}
	return 0
}
