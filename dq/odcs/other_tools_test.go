package odcs_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
	"github.com/assay/assay/history"
)

func ExampleWithWarnings() {
	const contract = `apiVersion: v3.1.0
schema:
- name: orders
  quality: [{query: "select count(*) from loads where target = '{model}'", mustBe: 1}]`
	_, err := odcs.Read(strings.NewReader(contract), odcs.WithWarnings(func(w odcs.Omission) { fmt.Println(w) }))
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 4:21: orders: {model} is not filled in inside a string, where it could be an array or a JSON path; for the name, write ${model}
}

const version32 = `apiVersion: v3.2.0
kind: DataContract
context: {instructions: Use it well}
schema:
- name: t
  synonyms: [{synonym: things}]
  deprecated: false
  context: Ten rows
  properties:
  - name: s
    semanticType: dimension
    enum: [{value: a, label: The first}, {value: 010}, {value: null}]
  - {name: n, enum: [0, 5, 7], deprecated: true}
`

func TestAnEnumOfVersion32IsAnInRule(t *testing.T) {
	c := read(t, version32)
	assert.Empty(t, c.Omissions)
	results := run(t, open(t, tenRows), c.Suites[0]).Results
	require.Len(t, results, 3)
	assert.Equal(t, "failed 5 of 10", results[1].Measured)
	assert.Equal(t, "failed 4 of 10", results[2].Measured)

	older := read(t, onProperty("name: n, enum: [0]"))
	assert.Len(t, older.Suites[0].Rules, 1, "an older contract keeps its rules")
	assert.Len(t, older.Omissions, 1)
}

func TestWhatVersion32AsksThatIsNotCheckedIsListed(t *testing.T) {
	for property, want := range map[string]string{
		"{name: x, enum: []}":                                  "the list is empty",
		"{name: x, enum: [{value: a}, {label: b}]}":            "has no value",
		"{name: x, map: {key: {required: true}}}":              "its nested values are not checked",
		"{name: x, logicalTypeOptions: {dimensions: 3}}":       "dimensions is not checked",
		"{name: total, semanticType: measure, required: true}": "is an aggregate",
	} {
		c := read(t, version32+"  - "+property)
		require.Len(t, c.Omissions, 1, property)
		assert.Contains(t, c.Omissions[0].Message, want)
	}
}

func TestThePlaceholdersOfDatacontractCLIAreFilledIn(t *testing.T) {
	db := open(t, tenRows+"; CREATE TABLE other AS SELECT 1 AS n")
	for query, want := range map[string]string{
		"select count(${field}) from ${model}":                              "8",
		"select count({model}.{field}) from {model} -- it's {field}":        "8",
		`select count("{field}") from "{schema}"."{model}"`:                 "8",
		"select count({column}) from ${schema}.${table}":                    "8",
		"select count(*) from '{model}' where s = 'a' and {field} - 1 >= 0": "2",
		"select count(*) from {schema}.other":                               "1",
		"select count(*) from {schema}":                                     "10",
		"select '${model}.${field}' = 't.n'":                                "1",
		"select length('{model}')":                                          "7",
	} {
		text := onProperty(fmt.Sprintf("name: n, quality: [{query: %q, mustBe: 0}]", query))
		for _, schema := range []string{"", "main"} {
			c, err := odcs.Read(strings.NewReader(text), odcs.WithSchema(schema))
			require.NoError(t, err)
			require.Empty(t, c.Omissions, query)
			result := run(t, db, c.Suites[0]).Results[1]
			assert.Equal(t, want, result.Metrics["value"].String(), "%s: %s", query, result.Message)
		}
	}
	for query, want := range map[string]string{"select {field}": "not a property's rule", "select '${schema}'": "is not known"} {
		c := read(t, header+fmt.Sprintf("schema: [{name: t, quality: [{query: %q, mustBe: 0}]}]", query))
		assert.Contains(t, fmt.Sprint(c.Omissions), want)
	}
}

func TestTableNamesAreExactAndIDsStayAsTheyWere(t *testing.T) {
	c := read(t, header+`schema:
- {name: Orders, properties: [{name: id}]}
- {name: lines, physicalName: Sales.lines, properties: [{name: id, relationships: [{to: Orders.id}]}]}`)
	assert.Equal(t, []string{"Orders", `"Orders"?`}, []string{c.Suites[0].Name, c.Suites[0].Table})
	assert.Equal(t, []string{"lines", `"Sales"?.lines`}, []string{c.Suites[1].Name, c.Suites[1].Table})
	reference := c.Suites[1].Rules[1].Spec()
	assert.Equal(t, `"Orders"?`, reference.To.Table)
	assert.Equal(t, "references(id, to=Orders[id])", reference.ID())
}

func TestALargeFileOfAnotherSortIsRefusedByItsStart(t *testing.T) {
	_, err := odcs.Read(strings.NewReader("suites: [" + strings.Repeat("1,", 250_000) + "{ a syntax error"))
	assert.ErrorIs(t, err, odcs.ErrNotContract)
}

func TestExactTableNamesAreNoChangeToARule(t *testing.T) {
	db := open(t, `CREATE TABLE Orders (id INTEGER); CREATE TABLE lines (id INTEGER)`)
	c := read(t, header+`schema:
- {name: Orders, properties: [{name: id}]}
- {name: lines, properties: [{name: id, relationships: [{to: Orders.id}]}]}`)
	store := history.NewMemory()
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store)).Run(t.Context(), c.Suites[1])
	require.NotNil(t, report)
	reference, _ := report.Result("references(id, to=Orders[id])")
	assert.Equal(t, "id is found in Orders", reference.Description)

	changes, err := history.Changes(t.Context(), store, history.Key{Suite: "lines"})
	require.NoError(t, err)
	const storedByVersion1 = `{"kind":"references","name":"references(id, to=Orders[id])","columns":["id"],` +
		`"to":{"table":"Orders","columns":["id"]}}`
	assert.Equal(t, storedByVersion1, changes[0].After)
}
