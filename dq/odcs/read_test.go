package odcs_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
	"github.com/assay/assay/rules"
)

func shop(t testing.TB) string {
	data, err := os.ReadFile("testdata/shop.odcs.yaml")
	require.NoError(t, err)
	return string(data)
}

func TestLabelsAreCarriedOver(t *testing.T) {
	orders := read(t, shop(t)).Suites[0]
	assert.Equal(t, []string{"orders", "order_lines", "checkout", "One row for each line of an order"},
		[]string{orders.Name, orders.Table, orders.Owner, orders.Description})
	assert.Equal(t, []string{"sales"}, orders.Tags)

	spec := read(t, onProperty("name: n, quality: [{name: nulls, metric: nullValues, mustBe: 0, dimension: cs, tags: [a], description: d}]")).Suites[0].Rules[1].Spec()
	assert.Equal(t, []any{"nulls", rules.Consistency, []string{"a"}, "d"}, []any{spec.Name, spec.Dimension, spec.Tags, spec.Description})
}

func TestEveryRuleHasAnIDOfItsOwn(t *testing.T) {
	const nulls = "metric: nullValues, mustBe: 0"
	c := read(t, onProperty("name: n, required: true, quality: [{"+nulls+", name: 'not_null(n) #2'}, {"+nulls+"}, {"+nulls+"}]"))
	var ids []string
	for _, r := range c.Suites[0].Rules[1:] {
		ids = append(ids, r.Spec().ID())
	}
	assert.Equal(t, []string{"not_null(n)", "not_null(n) #2", "not_null(n) #3", "not_null(n) #4"}, ids)
}

func TestSpellingsThatReadAlike(t *testing.T) {
	clean := shop(t)
	for name, text := range map[string]string{
		"from Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"letter case":  strings.NewReplacer("primaryKey", "primary_key", "rowCount", "RowCount", "percent", "Percent", "true", "True").Replace(clean),
		"quoted":       strings.NewReplacer("10000.50", `"10000.50"`, "[0, 100]", `["0", "100"]`, "true", `"true"`).Replace(clean),
		"no list":      strings.NewReplacer("[sales]", "sales", "- to:", "  to:").Replace(clean),
	} {
		assert.Equal(t, read(t, clean).Suites, read(t, text).Suites, name)
	}
	assert.Equal(t, read(t, onProperty("name: n, required: true")),
		read(t, `{"apiVersion": "v3.0.2", "schema": [{"name": "t", "properties": [{"name": "n", "required": true}]}]}`))
}

func TestWhatIsLeftOutIsListed(t *testing.T) {
	quality := func(entry string) string { return "quality: [{" + entry + "}]" }
	for fields, want := range map[string]string{
		"requird: true":         `6:15: t.n: left out: there is no key "requird"; did you mean "required"?`,
		"required: maybe":       `6:25: t.n: required is not checked: found "maybe"`,
		"required: ":            "required has no value",
		"physicalType: 'int[]'": `the type "int[]" is not checked`,
		"properties: [{name: inner, required: true}]":  "its nested values are not checked",
		"logicalTypeOptions: 5":                        "a mapping",
		"logicalTypeOptions: {format: uri}":            `the format "uri" is not checked`,
		"logicalTypeOptions: {maxItems: 3}":            "the option maxItems is not checked",
		"logicalTypeOptions: {multipleOf: 0.01}":       "multipleOf is checked only on an integer",
		"logicalTypeOptions: {minimum: '1,000'}":       `minimum is not checked: found "1,000"`,
		"logicalTypeOptions: {minimum: 2, maximum: 1}": "the between rule is left out: min 2 is above max 1",
		"logicalTypeOptions: {exclusiveMinimum: true}": "no minimum to exclude",
		"logicalTypeOptions: {pattern: '('}":           "the pattern does not parse",

		"relationships: [{to: other.id}]":                                               `"other.id" is not a top-level property`,
		"relationships: [{to: 'other.yaml#/schema/t/properties/n'}]":                    "is in another contract",
		"relationships: [{to: [t.n, t.n]}]":                                             "1 in from and 2 in to",
		"relationships: [{to: t.n, from: t.n}]":                                         "cannot have the key from",
		"relationships: [{to: t.n, type: lineage}]":                                     "foreignKey",
		quality("type: custom, engine: soda"):                                           `6:25: t.n: the quality rule is left out: it is written for the engine "soda"`,
		quality("description: words"):                                                   "neither a metric nor a query",
		quality("metric: nulValues, mustBe: 0"):                                         `did you mean "nullValues"?`,
		quality("metric: nullValues"):                                                   "it has no operator",
		quality("query: select 1"):                                                      "it has no operator",
		quality("type: sql, mustBe: 0"):                                                 "the sql_value rule is left out",
		quality("metric: nullValues, mustBe: 5%"):                                       `found "5%" where a number`,
		quality("metric: nullValues, mustBe: 0, unit: kg"):                              "rows or percent",
		quality("metric: rowCount, mustBe: 0, unit: percent"):                           "rowCount cannot be a percent",
		quality("metric: rowCount, mustBeBetween: [2, 1]"):                              "first number must be below",
		quality("metric: rowCount, mustBeBetween: 2"):                                   "a list of two numbers",
		quality("metric: invalidValues, mustBe: 0"):                                     "needs validValues or a pattern",
		quality("rule: validValues, validValues: []"):                                   "the list is empty",
		quality("rule: validValues, validValues: a, mustBeLessThan: 2"):                 "the standard does not say",
		quality("metric: invalidValues, validValues: a, pattern: a, mustBeLessThan: 2"): "make it two rules",
	} {
		c := read(t, onProperty("name: n, "+fields))
		if assert.Len(t, c.Omissions, 1, fields) {
			assert.Contains(t, c.Omissions[0].String(), want)
		}
		assert.Len(t, c.Suites[0].Rules, 1, "%s: only that the column is there", fields)
	}
}

func TestWhatIsCarriedOverInPartIsListed(t *testing.T) {
	c := read(t, header+`servers: [{server: main, type: postgres, schema: sales}]
slaProperties: [{property: latency, value: 4, unit: d}]
schema:
- name: t
  quality:
  - {metric: rowCount, mustBe: 1, schedule: '@daily', severity: low, dimension: beauty, arguments: {pattern: a}}
  - {metric: nullValues, mustBe: 0}
  - {query: 'select max({property}) from {object}', mustBe: 0}
  properties:
  - {name: a, logicalTypeOptions: {minimum: '2026-01-01 00:00:00'}}
  - {name: b, logicalTypeOptions: {minimum: '2026-01-01 00:00:00', defaultTimezone: Asia/Tokyo}}
  - {required: true}
- name: t
- name: empty
- physicalName: nameless`)
	wants := []string{
		`3:50: the server's schema "sales"`, `4:17: the service level "latency"`, "t: the schedule", "t: the severity", "t: the dimension",
		"t: the argument pattern", "belongs on a property", "its query has {property}", "t.b: its times without a zone are read in UTC",
		"a property without a name", `a second object named "t"`, "empty: it has nothing", "an object without a name",
	}
	require.Len(t, c.Omissions, len(wants))
	for i, want := range wants {
		assert.Contains(t, c.Omissions[i].String(), want)
	}
	require.Len(t, c.Suites, 1)
	assert.Len(t, c.Suites[0].Rules, 4)

	none := read(t, header)
	assert.Empty(t, none.Suites)
	assert.Len(t, none.Omissions, 1)
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "- a list", "suites: !tag a", "version: 1\nsuites: []", "apiVersion: v1\nkind: Pod"} {
		_, err := odcs.Read(strings.NewReader(text))
		assert.ErrorIs(t, err, odcs.ErrNotContract, text)
	}
	bomb := header + "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	manyRules := onProperty("name: n, quality: [&q {metric: nullValues, mustBe: 0}" + strings.Repeat(", *q", 200) + "]")
	for _, c := range []struct {
		text, want string
		limits     odcs.Limits
	}{
		{text: "kind: DataContract", want: "1:1: the contract has no apiVersion"},
		{text: "apiVersion: v3.3.0", want: `1:13: the contract has the apiVersion "v3.3.0", and this program reads v3.0 to v3.2`},
		{text: "apiVersion: v3.1.0\nkind: Contract", want: `2:7: found "Contract" where the kind DataContract`},
		{text: "apiVersion: v2.2.2", want: `"v2.2.2"`},
		{text: header + "schema: [\n", want: "4:1: "},
		{text: onProperty("name: n, required: true, required: false"), want: `"required" is given twice`},
		{text: bomb, want: "the limit of 268435456 bytes"},
		{text: header + "a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), want: "100 levels of nesting"},
		{text: header, want: "the limit of 10 bytes", limits: odcs.Limits{FileBytes: 10}},
		{text: manyRules, want: "the limit of 100000 bytes", limits: odcs.Limits{ExpandedBytes: 100_000}},
		{text: manyRules, want: "of 100;", limits: odcs.Limits{Suite: dq.Limits{Rules: 100}}},
	} {
		contract, err := odcs.Read(strings.NewReader(c.text), odcs.WithLimits(c.limits))
		assert.ErrorContains(t, err, c.want)
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.NotErrorIs(t, err, odcs.ErrNotContract)
		assert.Zero(t, contract)
	}
	_, err := odcs.ReadFile("testdata/absent.yaml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func FuzzRead(f *testing.F) {
	f.Add(shop(f))
	f.Add(onProperty("name: n, logicalType: integer, logicalTypeOptions: {minimum: 1, exclusiveMinimum: true, multipleOf: 2, format: u8}"))
	f.Add(onProperty("name: n, quality: [{query: 'select {property} from {object}', mustNotBeBetween: [1, 2]}], relationships: {to: t.n}"))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := odcs.Read(strings.NewReader(text), odcs.WithLimits(odcs.Limits{ExpandedBytes: 1 << 20}))
		if err != nil {
			require.ErrorIs(t, err, dq.ErrInvalid)
			return
		}
		require.NotZero(t, len(c.Suites)+len(c.Omissions), "it neither checks anything nor says so")
		for _, suite := range c.Suites {
			require.NoError(t, suite.Validate())
		}
		for _, o := range c.Omissions {
			require.Positive(t, o.Line, o)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{1000, 9000} {
		var text strings.Builder
		text.WriteString(header + "schema:\n- name: t\n  properties:\n")
		for i := range n {
			fmt.Fprintf(&text, "  - {name: c%d, logicalType: string, required: true}\n", i)
		}
		b.Run(fmt.Sprint(n, " rules"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := odcs.Read(strings.NewReader(text.String()))
				require.NoError(b, err)
			}
		})
	}
}
