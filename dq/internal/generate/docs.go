package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"strings"
)

// argumentDocs returns the help text of each argument by its name, from the comments in a Go file.
func argumentDocs(path string) (map[string]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	docs := map[string]string{}
	for node := range ast.Preorder(file) {
		declared, ok := node.(*ast.TypeSpec)
		if !ok {
			continue
		}
		prefix, wanted := map[string]string{"Args": "", "Target": "to."}[declared.Name.Name]
		if !wanted {
			continue
		}
		for _, field := range declared.Type.(*ast.StructType).Fields.List {
			tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
			name, _, _ := strings.Cut(tag.Get("json"), ",")
			if name == "-" {
				continue
			}
			sentence := opening.FindStringSubmatch(strings.ReplaceAll(field.Doc.Text(), "\n", " "))
			if sentence == nil {
				return nil, fmt.Errorf("the argument %s needs a comment that starts with its name", name)
			}
			docs[prefix+name] = capitalized(sentence[1])
		}
	}
	return docs, nil
}

// opening matches the first sentence of a comment, and captures it without "Name is".
var opening = regexp.MustCompile(`^\w+ (?:is |are )?(.+?\.) `)
