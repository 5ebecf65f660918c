package suitefile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
)

func mistakesOf(t *testing.T, err error) []suitefile.Mistake {
	t.Helper()
	var e *suitefile.Error
	require.ErrorAs(t, err, &e)
	require.ErrorIs(t, err, dq.ErrInvalid)
	return e.Mistakes
}

func TestOneMistakeIsReportedOnceAtItsPlace(t *testing.T) {
	const counted = "\n  rules: [{kind: row_count}]"
	for _, c := range []struct{ text, place, says string }{
		{"", "1:1", "the file is empty"},
		{"# nothing yet\n", "1:1", "the file is empty"},
		{"version: 1\nsuites: []", "1:1", "no suites"},
		{"- table: t", "1:1", "found a list where the keys of a suite file"},
		{"version: 2\nchecks: []", "1:10", "has version 2, and this program reads up to version 1"},
		{"version: one", "1:10", "the version 1"},
		{"suite: []", "1:1", `did you mean "suites"?`},
		{"suites:\n- table: caf\xe9", "2:13", "save it as UTF-8"},
		{"suites:\n\t- table: t", "2:1", "indent with spaces"},
		{"```yaml\nsuites: []\n```", "1:1", "lines of Markdown"},
		{"version: 1\nsuites:\u00a0[]\nformats: {}", "3:1", "line 2 has a no-break"},
		{"// checks\n{\n  \"version\": 1\n}", "3:12", "line 1 starts with //"},
		{withRules("{kind: not_in, column: a, values: [作废，测试]}"), "4:40", "one value or several"},
		{withRules("{kind: between, columns: " + numbered(2000) + ", min: 1, max: 0}"), "4:10931", "swap them"},
		{"defaults: {table: t}", "1:12", `there is no key "table"`},
		{"defaults: {sample: 200}\nsuites:\n- tables: [a, b]" + counted, "1:12", "the sample must be a percent"},
		{"suites:\n- tabel: t" + counted, "2:3", `did you mean "table"`},
		{"suites:\n- table: t", "2:3", "the suite has no rules"},
		{"suites:\n- table: t\n  table: u" + counted, "3:3", "given twice, first at line 2"},
		{"suites:\n- table: t\n  Table: u" + counted, "3:3", "given twice, first at line 2"},
		{"suites:\n- table: t\n  tables: [u]" + counted, "3:3", "only one of table, tables and query"},
		{"suites:\n- table: t\n  timezone: Asia/Shangai" + counted, "3:3", "time zone"},
		{"suites:\n- table: t\n  period: 2d" + counted, "3:3", "period"},
		{"suites:\n- table: t\n  where: #{filter}" + counted, "3:3", "#{filter} as the start of a comment"},
		{"suites:\n- table: t\n  where: a <\n    #{planTime}" + counted, "5:3", "#{planTime} as the start of a comment"},
		{"suites:\n- table: t\n  params: {a: 1,000}" + counted, "3:17", "has no value"},
		{withRules("{kind: between, column: a, min: ${floor}}"), "4:38", "cannot read the unquoted ${floor}"},
		{withRules("{kind: row_count, where: a < #{planTime}}", "{kind: row_count}"), "4:5", "#{planTime} as the start of a comment"},
		{withRules(`{kind: matches, column: a, pattern: "\d+"}`), "4:42", "'single quotes'"},
		{withRules("kind: row_count\n    expect: > 0"), "5:15", "starts with > in quotes"},
		{withRules("kind: row_count\n    expect: != 0"), "5:13", "unquoted != as a tag"},
		{withRules("kind: row_count\n    expect:"), "5:12", "found nothing where a condition"},
		{withRules("{kind: row_count, expect: ''}"), "4:31", `found "" where a condition`},
		{withRules("{kind: row_count, alert_if: ' '}"), "4:33", "where a condition"},
		{withRules("{kind: row_count, warn_if: ''}"), "4:32", "where a condition"},
		{withRules("kind: between\n    column: a\n    min: 0\n    max:"), "7:9", "found nothing where a value"},
		{withRules("kind: row_count\n    expect: valu > 0\n    strength: weak"), "5:5", `did you mean "value"?`},
		{withRules("{kind: between, column: a, max: 10,000}"), "4:40", "a value with a comma needs quotes"},
		{withRules("{kind: between, column: a, max: ten}"), "4:37", "where a number"},
		{withRules("kind: not_in\n    column: a\n    values: x, y"), "6:13", "one value or several"},
		{withRules("{kind: not_null, column: a, expect: fail_rate <= 0.5}"), "4:41", "could mean 0.5% or 50%"},
		{withRules("{kind: not_null, column: a, min: 1}"), "4:33", "not_null takes no min"},
		{withRules("{kind: not_null}"), "4:5", "needs a column"},
		{withRules("{kind: not_null, column: a, columns: [b]}"), "4:42", "column or columns, not both"},
		{withRules("{kind: not_null, column: a, disabled: maybe}"), "4:43", "true or false"},
		{withRules("{kind: not_null, column: a, strength: week}"), "4:43", `did you mean "weak"?`},
		{withRules("{kind: row_count, expect: value > 0, alert_if: value > 9}"), "4:52", "expect or alert_if, not both"},
		{withRules("{kind: row_count, baseline: {run: passed}}"), "4:34", `did you mean "runs"?`},
		{withRules("{kind: references, column: a, to: {tabl: u}}"), "4:40", `did you mean "table"?`},
		{withRules("{kind: matches, column: a, format: emial}"), "4:40", `did you mean "email"?`},
		{withRules("{kind: matches, column: a, format: email, pattern: x}"), "4:32", "a format or a pattern, not both"},
		{withRules("{kind: matches, pattern: '(', column: a}"), "4:21", "pattern"},
		{withRules("{kind: in, column: a, values: [{day: 2026-01-05}]}"), "4:37", `did you mean "date"?`},
		{withRules("{kind: row_count}", "{kind: row_count}"), "5:5", "the same ID"},
		{withRules("row_count"), "4:5", "the keys of a rule"},
		{withRules("{template: mony}") + "templates: {money: {kind: positive}}", "4:16", `did you mean "money"?`},
		{withRules("{template: a}", "{template: a, name: b}") + "templates: {a: {kind: sun}}", "6:23", `"sum"`},
		{"templates: {a: {template: b}, b: {template: a}}", "1:45", `the template "a" uses itself`},
		{"templates: {a: {strength: weak}}", "1:16", "needs a kind"},
		{"elements: {a: []}", "1:15", "the element's rules"},
		{"formats: {a: '('}", "1:14", "pattern"},
		{"suites: &a [*a]", "1:13", "inside its own anchor"},
		{"{\"suites\": [{\"table\": \"表\", \"rules\": [\n  {\"kind\": \"row_count\", \"名\": 1}]}]}", "2:25", `there is no key "名"`},
		{`{"version": 1, "version": 1}`, "1:16", "given twice"},
	} {
		file, err := suitefile.Read(strings.NewReader(c.text))
		assert.Zero(t, file)
		if mistakes := mistakesOf(t, err); assert.Len(t, mistakes, 1, c.text) {
			assert.Equal(t, c.place, fmt.Sprintf("%d:%d", mistakes[0].Line, mistakes[0].Column), c.text)
			assert.Contains(t, mistakes[0].Message, c.says, c.text)
		}
	}
}

func TestOnlyNullLeavesABoundOut(t *testing.T) {
	withMax := func(text string) string { return withRules("{kind: between, column: a, min: 0, max: " + text + "}") }
	for _, blank := range []string{"", "''"} {
		_, err := suitefile.Read(strings.NewReader(withMax(blank)))
		assert.Len(t, mistakesOf(t, err), 1)
	}
	for _, null := range []string{"null", "~"} {
		assert.Equal(t, read(t, withRules("{kind: between, column: a, min: 0}")), read(t, withMax(null)))
	}
}

func TestEveryMistakeOfARuleIsReported(t *testing.T) {
	_, err := suitefile.Read(strings.NewReader(withRules("{kind: between, column: a, min: 5, max: 1, strngth: weak, expect: fails = 0}")))
	assert.Len(t, mistakesOf(t, err), 3, err)
}

func TestMistakesNameTheirFile(t *testing.T) {
	_, err := suitefile.ReadFile(version1, suitefile.WithLimits(suitefile.Limits{Suite: dq.Limits{ListValues: 7}}))
	assert.ErrorContains(t, err, "testdata/version1.yaml:48:36: the list exceeds the limit of 7 values")
}

// doubling returns 40 lines, each of which uses the one before twice.
func doubling(first, next string) string {
	for i := 1; i < 40; i++ {
		first += "\n" + fmt.Sprintf(next, i, i-1)
	}
	return first
}

// numbered returns a list of n different names.
func numbered(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("n", i)
	}
	return "[" + strings.Join(names, ",") + "]"
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	var chain strings.Builder
	for i := range 200 {
		fmt.Fprintf(&chain, "  t%d: {template: t%d}\n", i, i+1)
	}
	const expanded, deep = "limit of 268435456 bytes", "limit of 100 levels"
	for name, c := range map[string]struct{ text, says string }{
		"items":       {"[" + strings.Repeat("1,", 4<<20+1) + "1]", "limit of 4194304 items"},
		"brackets":    {strings.Repeat("[", 4<<20+1), "limit of 4194304 items"},
		"bare dashes": {strings.Repeat("-\n", 4<<20+1), "limit of 4194304 items"},
		"size":        {strings.Repeat(" ", 32<<20+1), "limit of 33554432 bytes"},
		"YAML":        {"suites: " + nested(101), deep},
		"deeper YAML": {"suites: " + nested(20_000), deep},
		"JSON":        {nested(101), deep},
		"deep alias":  {"a: &a " + nested(99) + "\nb: [*a]", deep},
		"templates":   {"templates:\n" + chain.String() + "  t200: {kind: row_count}", deep},
		"aliases":     {doubling("a0: &a0 [x]", "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]"), expanded},
		"merges":      {doubling("a0: &a0 {x: 1}", "a%[1]d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}"), expanded},
		"elements":    {doubling("elements:\n  e0: {kind: not_null}", "  e%[1]d: [{element: e%[2]d}, {element: e%[2]d}]"), expanded},
		"columns":     {withRules("{kind: in, columns: " + numbered(5000) + ", values: " + numbered(5000) + "}"), expanded},
		"tables":      {"suites: {tables: " + numbered(5000) + ", rules: {kind: not_null, columns: " + numbered(5000) + "}}", expanded},
		"rules":       {withRules("{kind: not_null, columns: " + numbered(10_001) + "}"), "limit on rules of 10000"},
		"mistakes":    {"suites: " + numbered(5000), "more than 1000 mistakes"},
	} {
		_, err := suitefile.Read(strings.NewReader(c.text))
		assert.ErrorContains(t, err, c.says, name)
		assert.LessOrEqual(t, len(mistakesOf(t, err)), 1001)
	}
}

func TestAHostSetsTheLimits(t *testing.T) {
	text := withRules("{kind: not_null, columns: " + numbered(10_001) + "}")
	readUnder := func(l suitefile.Limits) error {
		l.Suite.Rules = 20_000
		_, err := suitefile.Read(strings.NewReader(text), suitefile.WithLimits(l))
		return err
	}
	assert.NoError(t, readUnder(suitefile.Limits{FileBytes: len(text), Nesting: 6}))
	assert.ErrorContains(t, readUnder(suitefile.Limits{FileBytes: len(text) - 1}), "split it")
	assert.ErrorContains(t, readUnder(suitefile.Limits{Nesting: 5}), "5 levels")
	assert.ErrorContains(t, readUnder(suitefile.Limits{ExpandedBytes: len(text)}), "templates expanded")
}

// BenchmarkRead shows how the time grows with the number of rules.
func BenchmarkRead(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		lines := make([]string, n)
		for i := range lines {
			lines[i] = fmt.Sprintf("{kind: between, column: c%d, min: 0, max: 100, expect: fail_rate < 1%%}", i)
		}
		text := withRules(lines...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				_, err := suitefile.Read(strings.NewReader(text))
				require.NoError(b, err)
			}
		})
	}
}
