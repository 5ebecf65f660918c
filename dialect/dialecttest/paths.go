package dialecttest

import (
	"testing"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/rules"
)

// documents has JSON in a text column.
func documents() table {
	return table{"documents", []Column{
		column("id", Integer, 1, 2, 3, 4, 5, 6, 7),
		column("doc", Text,
			`{"user": {"login": "ann", "a.b": 1}, "n": 2, "m": 10, "ok": true, "at": "2026-01-05T09:00:00+09:00",`+
				` "items": [{"q": 1, "tags": ["x"]}, {"q": 2.5, "tags": []}], "void": null, "flags": [true, "y", 3]}`,
			` {"user": {"login": "Ann "}, "n": 2.0, "m": 1, "ok": false, `+
				`"at": "2026-01-04", "items": [{"q": 0}, {"q": 3}]}`,
			`{"user": {"login": ""}, "n": "2", "m": "3", "ok": "true", "items": [{"q": null, "tags": ["x", ""]}]}`,
			`{"user": {"login": null}, "n": -1.5e1, "items": []}`,
			`{"user": 5, "n": {}, "items": {"q": 1}}`,
			nil,
			`{"user": `),
	}}
}

func (h *harness) paths(t *testing.T) {
	if !h.supports(t, dialect.OpJSON, dialect.Text, "paths into JSON") || !h.hasPatterns(t, "paths into JSON") {
		return
	}
	suite := h.on(t, documents())
	const valid = "id < 7"
	h.verify(t, suite, []check{
		{"a missing key and a JSON null are NULL", rules.IsNull("doc.user.login"), "passed=3 failed=4"},
		{"text that is not JSON fails", rules.NotNull("doc.user.login"), "passed=3 failed=4"},
		{"strings are compared exactly", rules.In("doc.user.login", "ann"), "passed=1 failed=3 skipped=3"},
		{"a string may be empty", rules.NotEmpty("doc.user.login"), "passed=2 failed=2"},
		{"a string has a pattern", rules.Matches("doc.user.login", "[a-z]+"), "passed=1 failed=3"},
		{"a string is not a number", rules.Between("doc.n", -20, 2), "passed=3 failed=3 skipped=1"},
		{"a value of the wrong type fails a negated rule", rules.NotIn("doc.n", 7), "passed=3 failed=3"},
		{"a string is not a boolean", rules.In("doc.ok", true).Where(valid), "passed=1 failed=2"},
		{"a key may have a dot", rules.Positive(`doc.user."a.b"`).Where(valid), "passed=1 skipped=5"},
		{"2 and 2.0 are one key, and the string 2 is another",
			rules.Unique("doc.n").Where(valid), "failed=2 distinct=4 skipped=1"},
		{"groups keep their JSON types", rules.RowCount().GroupBy("doc.n").Where("id IN (1, 2, 4, 6)"),
			"value=4; [2] value=2; [-15] value=1; [NULL] value=1"},
		{"numbers are added exactly", rules.Sum("doc.n").Where("id IN (1, 2, 4, 6)"), "value=-11"},
		{"a value of the wrong type makes a sum NaN", rules.Sum("doc.n").Where(valid), "value=NaN"},
		{"strings can be times", rules.Max("doc.at").Where(valid), "value=2026-01-05T00:00:00Z"},
		{"two numbers are ordered as numbers", rules.Compare("doc.n", "<", "doc.m").Where(valid), "passed=2 failed=1"},
		{"a path can be compared with a column", rules.Compare("doc.n", "=", "id").Where(valid), "passed=1 failed=4"},
		{"a path can be a foreign key",
			rules.References("doc.m").To("documents", "id").Where(valid), "passed=1 failed=2"},
		{"a list has a length", rules.Length("doc.items", 2, 2).Where(valid), "passed=2 failed=3 skipped=1"},
		{"a list may be empty", rules.NotEmpty("doc.items").Where(valid), "passed=3 failed=2"},
		{"a row fails if any item does", rules.Positive("doc.items[*].q"), "passed=1 failed=3 skipped=3"},
		{"a null item fails not_null", rules.NotNull("doc.items[*].q").Where(valid), "passed=2 failed=2 skipped=2"},
		{"lists may be nested", rules.NotEmpty("doc.items[*].tags[*]").Where("id < 5"), "passed=1 failed=1 skipped=2"},
		{"items keep their JSON types", rules.In[string]("doc.flags[*]", "true", "y", "3").Where(valid), "passed=1"},
		{"an item can be compared with a column",
			rules.Compare("doc.items[*].q", ">=", "id").Where("id < 3"), "passed=1 failed=1"},
		{"a path that no row has is an error", rules.Positive("doc.user.age"), "error no row in scope has that path"},
		{"a path that no item has is an error",
			rules.Positive("doc.items[*].size").Where("id < 5"), "error no row in scope has that path"},
		{"a path that is only null is not an error", rules.Positive("doc.void").Where(valid), "passed skipped=6"},
		{"is_null needs no row to have the path", rules.IsNull("doc.user.age").Where(valid), "passed"},
	})
	h.verifyRows(t, suite, rules.Positive("doc.items[*].q"), "id=2", "id=5", "id=7")

	suite.ReadAs = map[string]string{"doc.m": "integer", "doc.user.age": "integer"}
	suite.TimeColumn = "doc.at"
	suite.Where = valid
	h.verify(t, suite, []check{{"a path can be the time column", rules.Sum("id"), "value=1"}})
	suite.TimeColumn = ""
	h.verify(t, suite, []check{
		{"read_as reads strings and numbers alike", rules.Sum("doc.m"), "value=14"},
		{"read_as declares a path that no row has", rules.Positive("doc.user.age"), "passed skipped=6"},
	})
}
