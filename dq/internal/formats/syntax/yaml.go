package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq/internal/formats/field"
)

// parseYAML gives the documents of a file that are not empty, or none if its syntax is wrong.
func (p *parser) parseYAML(text *source) (roots []*field.Node) {
	loader, err := yaml.NewLoader(bytes.NewReader(text.data))
	tree := yamlTree{parser: p, file: text.name, anchors: map[*yaml.Node]*anchor{}}
	for err == nil && !p.Stopped {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && len(document.Content) > 0 {
			tree.checkComments(&document)
			if root := tree.convert(document.Content[0], 0); !root.IsAbsent() {
				roots = append(roots, root)
			}
		}
	}
	if p.Stopped || (!errors.Is(err, io.EOF) && p.add(p.syntaxMistake(text, err))) {
		return nil
	}
	return roots
}

// yamlTree turns YAML's nodes into the fields' own, with aliases and merges resolved.
type yamlTree struct {
	*parser
	file    string
	anchors map[*yaml.Node]*anchor // of those that are complete
	size    int                    // of all that was converted, aliases written out
	deepest int
}

type anchor struct {
	node         *field.Node
	size, height int
}

func (t *yamlTree) at(y *yaml.Node) *field.Node {
	return &field.Node{File: t.file, Line: y.Line, Column: y.Column}
}

var standardTags = strings.Fields("!!str !!int !!float !!bool !!null !!timestamp !!seq !!map !!merge")

func (t *yamlTree) convert(y *yaml.Node, depth int) *field.Node {
	t.checkComments(y)
	if y.Kind == yaml.AliasNode {
		return t.resolve(y, depth)
	}
	n, sizeBefore, deepestBefore := t.at(y), t.size, t.deepest
	t.size += NodeBytes + len(y.Value)
	t.deepest = depth
	if !slices.Contains(standardTags, y.Tag) {
		y.Value = strings.TrimSpace(y.Tag + " " + y.Value) // as it was meant, so that no other mistake follows
		t.add(n.Mistakef("YAML reads the unquoted %.80s as a tag; put the whole value in quotes", y.Tag))
	}
	switch {
	case y.Kind == yaml.ScalarNode:
		n.Form, n.Text = scalarForm(y), y.Value
	case !t.within(depth+1, n):
	case y.Kind == yaml.MappingNode:
		t.deepest++
		n.Form, n.Entries = field.Map, t.entries(y, depth+1)
		if t.skipsMerges && len(n.Entries) == 0 && len(y.Content) > 0 { // nothing is known of it, not that it is empty
			n.Form = field.Null
		}
	default:
		t.deepest++
		n.Form = field.List
		for _, item := range y.Content {
			n.Items = append(n.Items, t.convert(item, depth+1))
			if y.Style == yaml.FlowStyle && item.Style == 0 && strings.Contains(item.Value, "，") {
				t.add(t.at(item).Mistakef("%.80q could be one value or several; separate them with an ASCII comma, or put the one in quotes", item.Value))
			}
		}
	}
	if y.Anchor != "" {
		t.anchors[y] = &anchor{n, t.size - sizeBefore, t.deepest - depth}
	}
	t.deepest, y.Content = max(t.deepest, deepestBefore), nil // so that a large file is not held twice
	return n
}

func scalarForm(y *yaml.Node) field.Form {
	switch {
	case y.Tag == "!!null" && y.Value == "":
		return field.Blank
	case y.Tag == "!!null":
		return field.Null
	case y.Tag == "!!str" && y.Style != 0:
		return field.Quoted
	}
	return field.Plain
}

func (t *yamlTree) resolve(alias *yaml.Node, depth int) *field.Node {
	at, a := t.at(alias), t.anchors[alias.Alias]
	if a == nil {
		t.stop(at.Mistakef("the alias *%s stands inside its own anchor", alias.Value))
	} else if t.spend(a.size, at) && t.within(depth+a.height, at) {
		t.size, t.deepest = t.size+a.size, max(t.deepest, depth+a.height)
		return a.node
	}
	return at
}

// entries gives a mapping's own entries, then those of its merges that it does not override.
func (t *yamlTree) entries(y *yaml.Node, depth int) []field.Entry {
	var own, merged []field.Entry
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := t.convert(pair[0], depth), t.convert(pair[1], depth)
		if key.Form == field.List || key.Form == field.Map {
			t.add(key.Mistakef("%v; if the value that holds it is meant as text, put it in quotes", key.Wanted("a key")))
		} else if pair[0].Tag != "!!merge" {
			own = append(own, field.Entry{Key: key, Value: value})
		} else if !t.skipsMerges {
			for _, from := range value.AsList() {
				if merged = append(merged, from.Entries...); from.Form != field.Map {
					t.add(from.Wanted("a mapping to merge"))
				}
			}
		}
	}
	if own = t.distinct(own); merged == nil {
		return own
	}
	taken := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(e field.Entry) bool {
		defer func() { taken[e.Key.Text] = true }()
		return taken[e.Key.Text]
	})
}

// A comment that starts like #{planTime} was meant as a variable, unlike #{kind: row_count}.
var swallowed = regexp.MustCompile(`(?m)^#\{ *[\pL_][\pL\pN_.]* *([+-] *\d+ *)?\}`)

func (t *yamlTree) checkComments(y *yaml.Node) {
	for _, comment := range [...]string{y.HeadComment, y.LineComment, y.FootComment} {
		if comment == "" {
			continue
		}
		if variable := swallowed.FindString(comment); variable != "" {
			t.add(t.at(y).Mistakef("%s", commentHint(variable)))
		}
	}
}

func commentHint(variable string) string {
	return "YAML reads the unquoted " + variable + " as the start of a comment; put the whole value in quotes"
}

var (
	unquotedParam    = regexp.MustCompile(`[$#]\{[^{}]*\}`)
	unquotedVariable = regexp.MustCompile(`\s(#\{[^{}:]*\})`)
	unquotedSign     = regexp.MustCompile(`[:\[,-]\s*([>|@*%!&` + "`" + `])`)
	quotedText       = regexp.MustCompile(`([:\[{,-]\s*)("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

// syntaxMistake places an error of the YAML parser, and adds the likely cause.
func (p *parser) syntaxMistake(text *source, err error) error {
	at := &field.Node{File: text.name, Line: 1, Column: 1}
	e, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		return at.Mistakef("%v", err)
	case strings.Contains(e.Message, "max depth"):
		at.Line, at.Column = max(e.Mark.Line, 1), max(e.Mark.Column, 1)
		return p.budget.tooDeep(at)
	case e.Mark.Line == 0:
		return text.at(min(e.Mark.Index, len(text.data))).Mistakef("%s; save the file as UTF-8 text", e.Message)
	}
	at.Line, at.Column = e.Mark.Line, e.Mark.Column
	inFlow, hint, number := strings.Contains(e.ContextMsg, "flow"), "", 0
	for line := range strings.Lines(string(text.data)) {
		if number++; number > e.Mark.Line {
			break
		} else if number < e.Mark.Line && (!inFlow || number < e.ContextMark.Line) {
			continue
		}
		line = quotedText.ReplaceAllString(line, "$1''")
		if m := unquotedVariable.FindStringSubmatch(line); m != nil { // the parser only notices on a later line
			at.Line, at.Column = number, 1
			if number == e.ContextMark.Line {
				at.Column = e.ContextMark.Column
			}
			return at.Mistakef("%s", commentHint(m[1]))
		} else if number == e.Mark.Line {
			hint = syntaxHint(e.Message, line, inFlow)
		}
	}
	if hint == "" || strings.Contains(e.Message, "mapping values") {
		hint = cmp.Or(distantHint(text.data), hint)
	}
	if hint == "" && e.ContextMark.Line > 0 && e.ContextMark.Line != e.Mark.Line {
		return at.Mistakef("%s, %s from line %d", e.Message, e.ContextMsg, e.ContextMark.Line)
	}
	return at.Mistakef("%s%s", e.Message, hint)
}

var (
	oddSpace     = regexp.MustCompile(`(?m)^[ -]*\w+:[\x{A0}\x{3000}]`)
	slashComment = regexp.MustCompile(`(?m)^[ \t]*//`)
)

// distantHint looks for the causes that the parser only trips over on some later line.
func distantHint(data []byte) string {
	line := func(match []int) int { return bytes.Count(data[:match[0]], []byte("\n")) + 1 }
	if match := oddSpace.FindIndex(data); match != nil {
		return fmt.Sprintf("; line %d has a no-break or full-width space after its colon, so type an ordinary one", line(match))
	}
	if match := slashComment.FindIndex(data); match != nil {
		return fmt.Sprintf("; line %d starts with //, which is no comment in JSON or YAML", line(match))
	}
	return ""
}

func syntaxHint(message, line string, inFlow bool) string {
	param, sign := unquotedParam.FindString(line), unquotedSign.FindStringSubmatch(line)
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && !inFlow:
		return "; indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "; remove the ``` lines of Markdown"
	case strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal"):
		return `; a backslash is special in "double quotes", so put a pattern in 'single quotes'`
	case inFlow && param != "":
		return "; inside { } or [ ], YAML cannot read the unquoted " + param + ", so put the whole value in quotes"
	case sign != nil:
		return "; put a value that starts with " + sign[1] + " in quotes"
	case strings.Contains(line, "："):
		return "; after a key, write a colon and a space in place of the full-width colon"
	case strings.Contains(message, "mapping values"):
		return "; check the indentation, and put a value that holds a colon in quotes"
	case inFlow:
		return "; check the brackets, and put a value that holds a comma or a bracket in quotes"
	}
	return ""
}
