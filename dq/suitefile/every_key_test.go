package suitefile_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// eachLeaf visits the fields of a struct, and those of the plain structs in it. TestEveryGoFieldHasAKey makes sure
// that the current fixture sets each of them.
func eachLeaf(prefix string, v reflect.Value, visit func(path string, leaf reflect.Value)) {
	for f, value := range v.Fields() {
		inner := value
		if value.Kind() == reflect.Pointer && !value.IsNil() {
			inner = value.Elem()
		}
		if inner.Kind() == reflect.Struct && inner.Type().Field(0).IsExported() {
			eachLeaf(prefix+f.Name+".", inner, visit)
		} else if !value.IsZero() {
			visit(prefix+f.Name, value)
		}
	}
}

func TestAnImportSeesEveryField(t *testing.T) {
	seen := map[string]bool{}
	// check compares a suite with the same one without each field of the part.
	check := func(old dq.Suite, part any, edited func() dq.Suite) {
		eachLeaf("", reflect.ValueOf(part).Elem(), func(path string, leaf reflect.Value) {
			path = fmt.Sprintf("%T.%s", part, path)
			if seen[path] || path == "*dq.Suite.Rules" { // An import removes no rule.
				return
			}
			before := reflect.ValueOf(leaf.Interface())
			leaf.SetZero()
			defer leaf.Set(before)
			_, changes, err := suitefile.Import([]dq.Suite{old}, []dq.Suite{edited()}, suitefile.Overwrite)
			seen[path] = err == nil
			differs := func(c suitefile.Change) bool { return c.Action != suitefile.Unchanged }
			assert.True(t, err != nil || slices.ContainsFunc(changes, differs), path)
		})
	}
	copies := currentSuites()
	for i, old := range currentSuites() {
		edited := copies[i]
		check(old, &edited, func() dq.Suite { return edited })
		for _, rule := range old.Rules {
			spec := rule.Spec()
			if spec.Template == nil && spec.Element == nil {
				old.Rules, edited.Rules = []rules.Rule{rule}, []rules.Rule{&spec}
				check(old, &spec, func() dq.Suite { return edited })
			}
		}
	}
	assert.True(t, seen["*dq.Suite.Wait.Every"] && seen["*rules.Spec.Baseline.Tolerance"])
}

func TestABundleHasEveryFieldAndSharesNone(t *testing.T) {
	suites := currentSuites()
	bundle, err := suitefile.File{Suites: suites}.Bundle(dq.Selection{})
	require.NoError(t, err)
	require.Equal(t, currentSuites(), bundle.Suites)
	assertRoundTrip(t, bundle)
	others := map[reflect.Kind]any{reflect.Bool: true, reflect.Int: 3}
	for i := range bundle.Suites {
		eachLeaf("", reflect.ValueOf(&bundle.Suites[i]).Elem(), func(_ string, leaf reflect.Value) {
			switch leaf.Kind() {
			case reflect.Map, reflect.Slice:
				leaf.Clear()
			case reflect.Pointer:
				leaf.Elem().Set(reflect.ValueOf(others[leaf.Elem().Kind()]))
			default:
				leaf.SetZero()
			}
		})
	}
	assert.Equal(t, currentSuites(), suites)
}

func TestEveryFieldOfARuleComesThroughATemplate(t *testing.T) {
	for _, suite := range currentSuites() {
		for _, rule := range suite.Rules {
			spec := rule.Spec()
			if spec.Template != nil || spec.Element != nil || !spec.Matching.IsZero() {
				continue
			}
			suite.Rules, suite.Monitor = []rules.Rule{spec}, nil
			want, err := suite.Expand()
			require.NoError(t, err)
			spec.Template, spec.Kind = &rules.Template{Name: "t", Rule: rules.Spec{Kind: spec.Kind}}, ""
			suite.Rules = []rules.Rule{spec}
			got, err := suite.Expand()
			require.NoError(t, err)
			require.Len(t, got, len(want))
			got[0].Name = want[0].Name
			assert.Equal(t, want[0], got[0])
		}
	}
}

func TestAGoFunctionIsNeverDroppedSilently(t *testing.T) {
	ready := func(context.Context, dq.Suite, time.Time) (bool, error) { return true, nil }
	counted := []rules.Rule{rules.RowCount()}
	for _, suite := range []dq.Suite{
		{Table: "t", Rules: counted, Wait: &dq.Wait{Deadline: time.Hour, Ready: ready}},
		{Table: "t", Rules: counted, Calendar: &expect.Calendar{Func: func(time.Time) expect.Day { return expect.DayClosed }}},
		{Table: "t", Rules: []rules.Rule{rules.Func("f", func(int) bool { return true })}},
	} {
		file := suitefile.File{Suites: []dq.Suite{suite}}
		_, err := file.Bundle(dq.Selection{})
		assert.Error(t, err)
		assert.Error(t, file.WriteJSON(io.Discard))
	}
}

// keysOf returns the names of the fields, and of the sections that they are in.
func keysOf[T any](fields []field.Field[T]) (keys []string) {
	for _, f := range fields {
		section, _, _ := strings.Cut(f.Name, ".")
		keys = append(keys, section, f.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// withKey returns a file in JSON whose suite or rule has a key, which may be in a section.
func withKey(ofRule bool, key string, value any) object {
	rule := object{"kind": "row_count"}
	suite := object{"table": "t", "rules": []any{rule}}
	if section, inner, ok := strings.Cut(key, "."); ok {
		key, value = section, object{inner: value}
	}
	map[bool]object{true: rule, false: suite}[ofRule][key] = value
	return object{"suites": []any{suite}}
}

func byReader(t *testing.T, file object) error {
	text, err := json.Marshal(file)
	require.NoError(t, err)
	_, err = suitefile.Read(strings.NewReader(string(text)))
	return err
}

func TestEveryMisspeltKeyIsRefused(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("schema.json")
	require.NoError(t, err)
	for ofRule, keys := range map[bool][]string{true: keysOf(field.OfRule()), false: keysOf(field.OfSuite())} {
		for _, key := range keys {
			file := withKey(ofRule, key+"x", "1")
			name := key[strings.Index(key, ".")+1:]
			assert.ErrorContains(t, byReader(t, file), name+"x")
			assert.ErrorContains(t, schema.Validate(file), name+"x")
		}
	}
}

func TestTheSchemaLetsNullRemoveADefaultSection(t *testing.T) {
	for _, section := range []string{"calendar", "monitor", "wait"} {
		text := "suites: [{table: t, " + section + ": null, rules: [{kind: row_count}]}]"
		_, err := suitefile.Read(strings.NewReader(text))
		assert.NoError(t, err)
		assert.NoError(t, bySchema(t, text))
	}
}

func TestARangeThatYAMLReadsAsAListIsAnswered(t *testing.T) {
	_, err := suitefile.Read(strings.NewReader(withRules("{kind: row_count, expect: [1, 9]}")))
	assert.ErrorContains(t, err, "put a range in quotes")
}
