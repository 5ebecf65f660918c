package suitefile_test

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/suitefile"
)

var update = flag.Bool("update", false, "write schema.json from the tables of kinds and fields")

type object = map[string]any

// beyondASCII matches Chinese words. They have too many spellings to list, so only the reader checks them.
const beyondASCII = "[^ -~]"

func ref(name string) object                  { return object{"$ref": "#/definitions/" + name} }
func ofType(types ...string) object           { return object{"type": types} }
func anyOf(choices ...object) object          { return object{"anyOf": choices} }
func mapOf(values object) object              { return object{"type": "object", "additionalProperties": values} }
func oneOrMany(item object) object            { return anyOf(item, object{"type": "array", "items": item}) }
func needs(keys ...string) object             { return object{"required": keys} }
func with(o object, key string, v any) object { o[key] = v; return o }

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func schemaOf[T any](f field.Field[T]) object {
	text := ref("text")
	if f.Choices != nil {
		text = anyOf(object{"enum": f.Choices}, ref("chinese"))
	}
	switch f.Shape {
	case field.Flag:
		return anyOf(ofType("boolean"), ref("chinese"))
	case field.Bound:
		return ref("value")
	case field.Names, field.Dates, field.Fragments:
		return oneOrMany(text)
	case field.Values:
		return oneOrMany(ref("value"))
	case field.Columns:
		return anyOf(oneOrMany(text), ref("types"))
	case field.Types:
		return mapOf(text)
	case field.Tolerance:
		return anyOf(ref("value"), mapOf(ref("value")))
	case field.Params:
		return mapOf(oneOrMany(ref("value")))
	}
	return text
}

func described(o object, doc string) object {
	if o["$ref"] != nil { // Draft 7 ignores other keys next to $ref.
		o = object{"allOf": []object{o}}
	}
	return with(o, "description", doc)
}

func propertiesOf[T any](fields []field.Field[T]) object {
	properties := object{}
	for _, f := range fields {
		parent, name, nested := strings.Cut(f.Name, ".")
		if !nested {
			properties[f.Name] = described(schemaOf(f), f.Doc)
			continue
		}
		outer, isToggle := field.Find(fields, parent)
		if o, _ := properties[parent].(object); o["properties"] == nil {
			properties[parent] = closed(object{})
		}
		o := properties[parent].(object)
		o["properties"].(object)[name] = described(schemaOf(f), f.Doc)
		if isToggle {
			o["type"] = []string{"boolean", "object", "string", "null"}
			o["pattern"] = beyondASCII
			o["description"] = outer.Doc
		}
	}
	with(properties["matching"].(object), "minProperties", 1)
	return properties
}

// ruleOfKind allows only the keys that a kind takes.
func ruleOfKind(k dq.KindInfo, particular []string) object {
	takes := slices.Concat(k.Args, k.Options)
	if k.TakesColumns {
		takes = append(takes, "column", "columns", "matching")
	} else if slices.Contains(takes, "types") {
		takes = append(takes, "columns")
	}
	if slices.Contains(takes, "group_by") {
		takes = append(takes, "pool_below", "skip_below")
	}
	refused := slices.DeleteFunc(slices.Clone(particular), func(key string) bool { return slices.Contains(takes, key) })
	then := object{"description": k.Summary, "propertyNames": object{"not": object{"pattern": "^(" + strings.Join(refused, "|") + ")$"}}}
	if slices.Contains(k.Args, "types") {
		then["anyOf"] = []object{needs("columns"), needs("types"), needs("exact_types"), needs("forbidden")}
	} else if len(k.Required) > 0 {
		then["required"] = k.Required
	}
	return object{"if": with(needs("kind"), "properties", object{"kind": object{"const": k.Name}}), "then": then}
}

func ruleSchema() object {
	properties := propertiesOf(field.OfRule())
	inPlace := func(key string, body object) object { return closed(object{"name": ref("text"), key: body}) }
	format, _ := field.Find(field.OfRule(), "format")
	properties["format"] = described(anyOf(schemaOf(format), ref("text"), inPlace("pattern", ref("text"))), format.Doc)
	properties["template"] = described(anyOf(ref("text"), inPlace("rule", ref("rule"))), "The template to apply.")
	properties["element"] = described(anyOf(ref("text"), inPlace("rules", oneOrMany(ref("rule")))), "The data element to bind to the column.")

	particular := []string{"column", "columns", "matching", "pool_below", "skip_below"}
	for _, k := range dq.Kinds() {
		particular = slices.Concat(particular, k.Args, k.Options)
	}
	slices.Sort(particular)
	particular = slices.Compact(particular)
	all := []object{{"oneOf": []object{needs("kind"), needs("template"), needs("element")}}}
	for _, k := range dq.Kinds() {
		all = append(all, ruleOfKind(k, particular))
	}
	return with(closed(properties), "allOf", all)
}

func fileSchema() object {
	suite, defaults := propertiesOf(field.OfSuite()), propertiesOf(field.OfSuite())
	suite["tables"] = described(oneOrMany(ref("text")), "Makes a suite for each of these tables.")
	suite["rules"] = oneOrMany(ref("rule"))
	for _, own := range []string{"name", "formerly", "table", "query", "matching"} {
		delete(defaults, own)
	}
	with(suite["matching"].(object), "required", []string{"names"})
	types, _ := field.Find(field.OfRule(), "types")
	file := closed(object{
		"$schema":   ofType("string"),
		"version":   object{"const": 1},
		"formats":   described(mapOf(ref("text")), "Patterns, by name."),
		"templates": described(mapOf(ref("rule")), "Reusable rules, by name."),
		"elements":  described(mapOf(oneOrMany(ref("rule"))), "The rules of standard fields, by name."),
		"defaults":  described(closed(defaults), "Settings for each suite that does not give its own."),
		"suites":    oneOrMany(closed(suite)), // It needs no rules if it has monitors, perhaps from another file.
	})
	file["$schema"], file["title"] = "http://json-schema.org/draft-07/schema#", "Assay suite file"
	return with(file, "definitions", object{
		"rule":    ruleSchema(),
		"text":    ofType("string", "number", "boolean"),
		"chinese": with(ofType("string"), "pattern", beyondASCII),
		"types":   schemaOf(types),
		"value": anyOf(ofType("string", "number", "boolean", "null"),
			object{"type": "object", "propertyNames": object{"enum": field.ValueTypes()}, "minProperties": 1, "maxProperties": 1}),
	})
}

func TestSchemaIsCurrent(t *testing.T) {
	var want strings.Builder
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	require.NoError(t, encoder.Encode(fileSchema()))
	if *update {
		require.NoError(t, os.WriteFile("schema.json", []byte(want.String()), 0o644))
	}
	committed, err := os.ReadFile("schema.json")
	require.NoError(t, err)
	assert.True(t, want.String() == string(committed), "schema.json is out of date; run go generate ./dq/suitefile")
}

func bySchema(t *testing.T, text string) error {
	schema, err := jsonschema.NewCompiler().Compile("schema.json")
	require.NoError(t, err)
	var document any
	require.NoError(t, yaml.Load([]byte(text), &document))
	data, err := json.Marshal(document)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &document))
	return schema.Validate(document)
}

func TestSchemaAcceptsEveryKey(t *testing.T) {
	fixture, err := os.ReadFile(current)
	require.NoError(t, err)
	assert.NoError(t, bySchema(t, string(fixture)))

	var written strings.Builder
	require.NoError(t, suitefile.File{Suites: currentSuites()}.WriteJSON(&written))
	assert.NoError(t, bySchema(t, written.String()))
}

func TestSchemaRefusesMistakes(t *testing.T) {
	for _, rule := range []string{
		"{kind: not_nul, column: a}", "{kind: not_null, colum: a}", "{kind: not_null, column: a, min: 1}", "{kind: in, column: a}",
		"{kind: row_count, column: a}", "{kind: schema}", "{column: a}", "{kind: row_count, baseline: {runs: some}}",
		"{kind: not_null, matching: {}}", "{kind: row_count, matching: {names: a}}",
		"{kind: drift, column: a, of: [size]}",
	} {
		assert.Error(t, bySchema(t, withRules(rule)), rule)
	}
}
