package syntax

import (
	"bytes"
	"errors"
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
				t.add(t.at(item).Mistakef("%.80q could be one value or several; "+
					"separate them with an ASCII comma, or put the single value in quotes", item.Value))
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
			t.add(key.Mistakef("%v; if the value that holds it is meant as text, put it in quotes",
				key.Wanted("a key")))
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
			t.add(takenForComment(t.at(y), variable))
		}
	}
}

func takenForComment(at *field.Node, variable string) error {
	return at.Mistakef("YAML reads the unquoted %s as the start of a comment; put the whole value in quotes", variable)
}
