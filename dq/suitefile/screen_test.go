package suitefile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/suitefile"
)

// hugeInvalid is a file with very many items, and the mistake that it should report.
type hugeInvalid struct{ name, before, item, after, says string }

func (h hugeInvalid) text(items int) string {
	return h.before + strings.Repeat(h.item, items) + h.after
}

var hugeInvalidFiles = []hugeInvalid{
	{"repeated keys", "", "a:\n", "", `"a" is given twice`},
	{"dashes", "", "-\n", "", "found a list where the keys of a suite file"},
	{"blank suites", "suites:\n", "-\n", "", "found nothing where a suite should be"},
	{"blank rules", "suites:\n- table: t\n  rules:\n", "  -\n", "", "limit on rules of 10000"},
	{"values", "# it's [long\nsuites: [{table: 'it''s', rules: [{kind: in, column: a, values: &v [", "1,", "1]}]}]", "limit of 100000 values"},
	{"JSON", `{"suites": [{"table": "t", "rules": [{"kind": "in", "values": [`, `"a",`, "1]}]}]}", "limit of 100000 values"},
}

func TestAHopelessFileIsRefusedByItsStart(t *testing.T) {
	for _, h := range hugeInvalidFiles {
		// If the whole file were parsed, this syntax error would hide every other mistake.
		_, err := suitefile.Read(strings.NewReader(h.text(230_000) + "\n]{"))
		assert.ErrorContains(t, err, h.says, h.name)
	}
}

func TestALargeFileIsNotRefusedForWhatItsStartLacks(t *testing.T) {
	const items = 110_100 // enough to extend past the first part that is screened
	padding := "\n#" + strings.Repeat(" ", 1<<20)
	for _, h := range []hugeInvalid{
		{name: "a long parameter, and later definitions", item: "1,",
			before: "suites: [{rules: [{template: later}], params: {ids: [",
			after:  "1]}, table: t}]\ntemplates: {later: {kind: row_count}}"},
		{name: "a merge that is overridden", item: "1,",
			before: "suites: [{table: t, rules: [{kind: in, column: a, <<: {values: [",
			after:  "1]}, values: [1]}]}]"},
		{name: "a value that is only a merge", item: "\n",
			before: "suites:\n- <<: {table: u, rules: {kind: row_count}}\n- table: t\n  rules:\n" +
				"  - {kind: between, column: a, min: {<<: {date: 2026-01-05}}}\n  - {kind: row_count}\n  - {kind: unique, column: a}"},
		{name: "a cut before a value", item: "\n",
			before: "suites:\n- table: t\n  rules:\n  - kind: between\n    column: a\n    min:",
			after:  "      date: 2026-01-05"},
		{name: "brackets in text", item: "1,",
			before: "suites:\n- table: t\n  rules: {kind: row_count}\n  description: |\n    [",
			after:  ""},
	} {
		file, err := suitefile.Read(strings.NewReader(h.text(items) + padding))
		require.NoError(t, err, h.name)
		assert.NotEmpty(t, file.Suites)
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, h := range hugeInvalidFiles {
		text := h.text(4_000_000)
		b.Run(h.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := suitefile.Read(strings.NewReader(text))
				require.ErrorContains(b, err, h.says)
			}
		})
	}
}
