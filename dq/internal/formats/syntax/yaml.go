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

// parseYAML returns the documents of a file that are not empty, or none if its syntax is wrong.
func (p *parser) parseYAML(text *source) (roots []*field.Node) {
	loader, err := yaml.NewLoader(bytes.NewReader(text.data))
	tree := yamlTree{parser: p, file: text.name, anchors: map[*yaml.Node]*anchor{}}
	for err == nil && !p.Stopped {
		var document yaml.Node
		err = loader.Load(&document)
		if err == nil && len(document.Content) > 0 {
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

// yamlTree converts YAML nodes to field nodes, with aliases and merges resolved.
type yamlTree struct {
	*parser
	file    string
	anchors map[*yaml.Node]*anchor // the anchored nodes that are fully converted
	size    int                    // the size converted so far, with aliases expanded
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
	n := t.at(y)
	sizeBefore := t.size
	deepestBefore := t.deepest
	t.size += NodeBytes + len(y.Value)
	t.deepest = depth
	if !slices.Contains(standardTags, y.Tag) {
		y.Value = strings.TrimSpace(y.Tag + " " + y.Value) // restore the intended text, to avoid further mistakes
		t.add(n.Mistakef("YAML reads the unquoted %.80s as a tag; put the whole value in quotes", y.Tag))
	}
	switch {
	case y.Kind == yaml.ScalarNode:
		n.Form = scalarForm(y)
		n.Text = y.Value
	case !t.within(depth+1, n):
	case y.Kind == yaml.MappingNode:
		t.deepest++
		n.Form = field.Map
		n.Entries = t.entries(y, depth+1)
		if t.skipsMerges && len(n.Entries) == 0 && len(y.Content) > 0 { // its content is unknown, not empty
			n.Form = field.Null
		}
	default:
		t.deepest++
		n.Form = field.List
		for _, item := range y.Content {
			n.Items = append(n.Items, t.convert(item, depth+1))
			if y.Style == yaml.FlowStyle && item.Style == 0 && strings.Contains(item.Value, "，") {
				const fix = "separate them with an ASCII comma, or put the single value in quotes"
				t.add(t.at(item).Mistakef("%.80q could be one value or several; %s", item.Value, fix))
			}
		}
	}
	if y.Anchor != "" {
		t.anchors[y] = &anchor{n, t.size - sizeBefore, t.deepest - depth}
	}
	t.deepest = max(t.deepest, deepestBefore)
	y.Content = nil // so that a large file is not held twice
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
	at := t.at(alias)
	a := t.anchors[alias.Alias]
	if a == nil {
		t.stop(at.Mistakef("the alias *%s is inside its own anchor", alias.Value))
	} else if t.spend(a.size, at) && t.within(depth+a.height, at) {
		t.size += a.size
		t.deepest = max(t.deepest, depth+a.height)
		return a.node
	}
	return at
}

// entries returns a mapping's own entries, and then the merged entries that it does not override.
func (t *yamlTree) entries(y *yaml.Node, depth int) []field.Entry {
	var own, merged []field.Entry
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := t.convert(pair[0], depth), t.convert(pair[1], depth)
		if key.Form == field.List || key.Form == field.Map {
			const fix = "if the value that holds it is meant as text, put it in quotes"
			t.add(key.Mistakef("%v; %s", key.Wanted("a key"), fix))
		} else if pair[0].Tag != "!!merge" {
			own = append(own, field.Entry{Key: key, Value: value})
		} else if !t.skipsMerges {
			for _, from := range value.AsList() {
				merged = append(merged, from.Entries...)
				if from.Form != field.Map {
					t.add(from.Wanted("a mapping to merge"))
				}
			}
		}
	}
	own = t.distinct(own)
	if merged == nil {
		return own
	}
	taken := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(e field.Entry) bool {
		duplicate := taken[e.Key.Text]
		taken[e.Key.Text] = true
		return duplicate
	})
}

// A comment that starts like #{planTime} was meant as a variable, unlike #{kind: row_count}.
var variableAsComment = regexp.MustCompile(`(?m)^#\{ *[\pL_][\pL\pN_.]* *([+-] *\d+ *)?\}`)

func (t *yamlTree) checkComments(y *yaml.Node) {
	for _, comment := range [...]string{y.HeadComment, y.LineComment, y.FootComment} {
		if comment == "" {
			continue
		}
		if variable := variableAsComment.FindString(comment); variable != "" {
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

// syntaxMistake adds the position and the likely cause to an error of the YAML parser.
func (p *parser) syntaxMistake(text *source, err error) error {
	at := &field.Node{File: text.name, Line: 1, Column: 1}
	e, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		return at.Mistakef("%v", err)
	case strings.Contains(e.Message, "max depth"):
		at.Line = max(e.Mark.Line, 1)
		at.Column = max(e.Mark.Column, 1)
		return p.budget.tooDeep(at)
	case e.Mark.Line == 0:
		return text.at(min(e.Mark.Index, len(text.data))).Mistakef("%s; save the file as UTF-8 text", e.Message)
	}
	at.Line = e.Mark.Line
	at.Column = e.Mark.Column
	inFlow := strings.Contains(e.ContextMsg, "flow")
	hint := ""
	number := 0
	for line := range strings.Lines(string(text.data)) {
		number++
		if number > e.Mark.Line {
			break
		} else if number < e.Mark.Line && (!inFlow || number < e.ContextMark.Line) {
			continue
		}
		line = quotedText.ReplaceAllString(line, "$1''")
		if m := unquotedVariable.FindStringSubmatch(line); m != nil { // the parser only notices on a later line
			at.Line = number
			at.Column = 1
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

// distantHint looks for causes that the parser only detects on a later line.
func distantHint(data []byte) string {
	line := func(match []int) int { return bytes.Count(data[:match[0]], []byte("\n")) + 1 }
	if match := oddSpace.FindIndex(data); match != nil {
		const problem = "has a no-break or full-width space after its colon"
		return fmt.Sprintf("; line %d %s, so type an ordinary one", line(match), problem)
	}
	if match := slashComment.FindIndex(data); match != nil {
		return fmt.Sprintf("; line %d starts with //, which is not a comment in JSON or YAML", line(match))
	}
	return ""
}

func syntaxHint(message, line string, inFlow bool) string {
	param := unquotedParam.FindString(line)
	sign := unquotedSign.FindStringSubmatch(line)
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
