// Command gen writes the methods that the builder types share. They are generated, and not
// promoted from an embedded type, so that each shows in go doc with its own result type.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"strings"
	"text/template"
)

//go:embed options.tmpl
var options string

type builder struct {
	Type, Main string
	Metrics    []string // those with a method of their own
	Has        string   // the options that not every builder takes
}

func source() ([]byte, error) {
	row := []string{"passed", "pass_rate", "fail_rate"}
	builders := []builder{
		{"RowRule", "failed", append(row, "skipped"), "where group nulls columns"},
		{"UniqueRule", "failed", append(row, "skipped", "distinct", "distinct_rate", "duplicated", "duplicated_rate",
			"surplus", "surplus_rate", "unique_share", "duplicated_share"), "where group nulls"},
		{"ValueRule", "value", nil, "where group columns"},
		{"SchemaRule", "failed", nil, ""},
		{"SQLRowsRule", "failed", row, "where columns sql"},
		{"SQLValueRule", "value", []string{"rate"}, "where columns sql"},
		{"SameAggregateRule", "difference", []string{"difference_rate"}, "where group"},
		{"SameRowsRule", "failed", []string{"only_here", "only_there", "changed", "fail_rate"}, "where group"},
		{"TemplateRule", "", nil, "where group nulls"},
	}
	t, err := template.New("").Funcs(template.FuncMap{"has": strings.Contains, "method": method}).Parse(options)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, builders); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}

func method(metric string) string {
	words := strings.Split(metric, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func main() {
	code, err := source()
	if err == nil {
		err = os.WriteFile(os.Args[1], code, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
