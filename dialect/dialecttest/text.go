package dialecttest

import (
	"strings"
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// awkward is text that ends a string early, or changes, if a dialect quotes it wrongly.
func awkward() []any {
	return []any{
		`it's`, `a\d`, `z\`, `\'; --`, `"q" ?`, "${system:user.name}", "$1 %s :x", "a\nb\r\t",
		"{0} /* `", "订单😀 {1} é",
	}
}

// texts has values that collations, padding and encodings confuse.
func texts() table {
	long := strings.Repeat("x", 1500)
	return table{"texts", []Column{
		column("id", Integer, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
		column("usual", Text, "a", "A", "a ", "", " ", "á"),
		column("folded", FoldedText, "a", "A", "a ", "", " ", "á"),
		column("letter", Text, "A", "a", "a", " ", "", "b"),
		column("padded", PaddedText, "ab", "ab", "abcd", " a"),
		column("wide", Text, "中文", "😀", "e\u0301", "😁", "abc"),
		column("odd", Text, awkward()...),
		column("signs", Text, "50%", "50x", "a_b", "axb", `a\b`, "A_B"),
		column("blank", Text, "ab", "a b", "a\tb", "a\n", "\u00a0", "中\u3000文", "\u200b", ""),
		column("lengthy", Text, long+"a", long+"b", long+"a", long+"c"),
	}}
}

func (h *harness) text(t *testing.T) {
	checks := []check{
		{"the padding of CHAR(n) is not part of a value", rules.In("padded", "ab", " a"), "passed=3 failed=1"},
		{"a CHAR(n) does not equal text with trailing spaces", rules.In("padded", "ab  "), "passed=0 failed=4"},
		{"the padding of CHAR(n) has no length", rules.Length("padded", 2, 2), "passed=3 failed=1"},
		{"a pattern does not see the padding of CHAR(n)", rules.Matches("padded", "ab"), "passed=2 failed=2"},
		{"a keyword does not see the padding of CHAR(n)", rules.Contains("padded", " "), "passed=1 failed=3"},
		{"length is in code points, not bytes or UTF-16 units", rules.Length("wide", 1, 1), "passed=2 failed=3"},
		{"length may have no max", rules.Length("wide", 2, expect.Value{}), "passed=3 failed=2"},
		{"max_length is in code points", rules.MaxLength("wide"), "value=3"},
		{"two emoji differ", rules.In("wide", "😀"), "passed=1 failed=4"},
		{"text is not normalised", rules.In("wide", "\u00e9"), "passed=0"},
		{"% in a keyword is ordinary", rules.Contains("signs", "0%"), "passed=1 failed=5"},
		{"_ in a keyword is ordinary, and case counts", rules.NotContains("signs", "a_b"), "passed=5 failed=1"},
		{"a backslash in a keyword is ordinary", rules.Contains("signs", `\`), "passed=1 failed=5"},
		{"no_whitespace knows all of Unicode's", rules.NoWhitespace("blank"), "passed=3 failed=5 skipped=2"},
		{"long text differs by its last character", rules.Unique("lengthy"), "passed=2 failed=2 distinct=3"},
		{"an integer matches as its digits", rules.Matches("id", `\d`), "passed=9 failed=1"},
		{"an integer's length is that of its digits", rules.MaxLength("id"), "value=2"},
		{"text is never coerced to a number", rules.Between("usual", 0, 5), "error needs a number"},

		{"a listed value with quotes or a backslash matches itself",
			rules.In("odd", quotable()...), "passed=9 failed=1"},
		{"a quote is stored as one character", rules.Matches("odd", `it\x27s`), "passed=1"},
		{"a backslash is stored as one character", rules.Matches("odd", `a\x5Cd|z\x5C|\x5C\x27; --`), "passed=3"},
		{"the engine does not substitute ${…} in a literal",
			rules.Matches("odd", `[$][{]system:user\.name[}]`), "passed=1"},
		{"control characters are stored as they are", rules.Matches("odd", `a\nb\r\t`), "passed=1"},
		{"the driver takes nothing in a literal for a parameter",
			rules.Matches("odd", `\x22q\x22 \x3F|\x241 \x25s \x3Ax`), "passed=2"},
		{"a final backslash does not run on", rules.MinLength("odd"), "value=2"},
	}
	for _, name := range []string{"usual", "folded"} {
		checks = append(checks, []check{
			{"case, accents and trailing spaces count in a list", rules.In(name, "a"), "passed=1 failed=5"},
			{"a space is not empty", rules.NotEmpty(name), "passed=5 failed=1"},
			{"a space is not missing", rules.Complete(name), "passed=5 failed=5"},
			{"case, accents and trailing spaces count in a key", rules.Unique(name), "passed distinct=6"},
			{"case and accents count in a keyword", rules.Contains(name, "a"), "passed=2 failed=4"},
			{"case and accents count in a pattern", rules.ContainsMatch(name, "a"), "passed=2 failed=4"},
			{"a trailing space has a length", rules.Length(name, 1, 1), "passed=4 failed=2"},
			{"columns of text are equal only if exactly so", rules.Compare(name, "=", "letter"), "passed=0 failed=6"},
			{"text is ordered by code point", rules.Compare(name, ">", "letter"), "passed=4 failed=2"},
			{"case, accents and trailing spaces count in groups", rules.RowCount().GroupBy(name),
				"value=10; [a] value=1; [A] value=1; [a ] value=1; " +
					"[] value=1; [ ] value=1; [á] value=1; [NULL] value=4"},
		}...)
	}
	checks = append(checks, []check{
		{"case, accents and trailing spaces count in a foreign key",
			rules.References("folded").To("texts", "letter"), "passed=4 failed=2"},
		{"a pattern matched in Go sees values that a collation would merge",
			rules.Matches("folded", "(?=a)a"), "passed=1 failed=5"},
		{"a parameter is data outside quotes", rules.Satisfies("odd IN ${all}"), "passed=10"},
		{"a parameter is data inside quotes", rules.Satisfies("odd = '${head}; --'"), "passed=1"},
	}...)
	h.verify(t, h.on(t, texts()), checks, dq.WithParams(map[string]any{"all": awkward(), "head": `\'`}))
}

// quotable returns the awkward texts, except those that a rule would read as a parameter.
func quotable() (values []string) {
	for _, value := range awkward() {
		if text := value.(string); !strings.Contains(text, "${") {
			values = append(values, text)
		}
	}
	return values
}

func (h *harness) names(t *testing.T) {
	tb := table{name: "names"}
	var checks []check
	names := []string{
		"values", "col 1", "Phone No.", `a"b`, "a`b", "a'b", `a\b`, "订单号", "MixedCase", "x?", "a--b", "2024", "sum",
	}
	for i, name := range names {
		tb.columns = append(tb.columns, column(name, Integer, i, i, nil))
		contract := "the column " + name + " is one name"
		checks = append(checks, check{contract, rules.In(name, i), "passed passed=2 skipped=1"})
	}
	h.verify(t, h.on(t, tb), append(checks, []check{
		{"a name matches in another case, if only one does", rules.Count("mixedcase"), "value=2"},
		{"an alias never hides a column", rules.Sum("sum"), "value=24"},
		{"a keyword can name a key and a group",
			rules.Unique("values").GroupBy("sum"), "failed=2; [12] failed=2; [NULL] skipped=1"},
		{"a misspelt column is an error that suggests the right one", rules.NotNull("valeus"), `error "values"`},
	}...))

	const name = "Odd table.1"
	if !h.canName(name) {
		h.skip(t, "a quoted table name is one name", "the engine does not allow such a table name")
		return
	}
	suite := h.on(t, table{name, []Column{column("id", Integer, 1)}})
	suite.Table = `"` + name + `"`
	h.verify(t, suite, []check{{"a quoted table name is one name", rules.RowCount(), "value=1"}})
}
