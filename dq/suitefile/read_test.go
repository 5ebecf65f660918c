package suitefile_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func read(t *testing.T, text string) suitefile.File {
	t.Helper()
	file, err := suitefile.Read(strings.NewReader(text))
	require.NoError(t, err, text)
	return file
}

// withRules returns a file in which the first rule starts at line 4, column 5.
func withRules(lines ...string) string {
	return "suites:\n- table: t\n  rules:\n  - " + strings.Join(lines, "\n  - ") + "\n"
}

func TestAFileAsItIsSaved(t *testing.T) {
	data, err := os.ReadFile(version1)
	require.NoError(t, err)
	clean := string(data)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	var asJSON strings.Builder
	require.NoError(t, read(t, clean).WriteJSON(&asJSON))

	for name, text := range map[string]string{
		"byte order mark":   "\ufeff" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":            utf16,
		"trailing spaces":   strings.ReplaceAll(clean, "\n", "  \n"),
		"document markers":  "---\n" + clean + "...\n---\n",
		"no last newline":   strings.TrimSpace(clean),
		"quoted version":    strings.Replace(clean, "version: 1", `Version: "1.0"`, 1),
		"sample of ten":     strings.Replace(clean, "10%", "10", 1),
		"JSON from Windows": "\ufeff" + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(asJSON.String()),
	} {
		assert.Equal(t, version1Suites(), read(t, text).Suites, name)
	}
}

func TestARuleAsItIsTyped(t *testing.T) {
	long := decimal.RequireFromString("12345678901234567890.123456789012345678901")
	for text, want := range map[string]rules.Rule{
		"{Kind: NOT_NULL, Column: Id, STRENGTH: Weak, groupBy: shop, tags: pii}":    rules.NotNull("Id").Weak().GroupBy("shop").Tags("pii"),
		"{kind: not null, columns: id, Disabled: Yes, allow-no-data: 'true'}":       rules.NotNull("id").Disabled().AllowNoData(),
		"{kind: not_null, column: [a, b], where: null, description: , tags: }":      rules.NotNull("a", "b"),
		"{kind: not_null, column: 010}":                                             rules.NotNull("010"),
		"{kind: not_null, column: 'a, b'}":                                          rules.NotNull("a, b"),
		"{kind: between, column: a, min: '010', max: " + long.String() + "}":        rules.Between("a", 10, long),
		"{kind: between, column: a, min: －１, max: '2e3', weight: '2'}":              rules.Between("a", -1, 2000).Weight(2),
		`{kind: between, column: a, min: "2026-01-05", max: '#{DATE}'}`:             atMostDate(),
		"{kind: in, column: a, values: [010, 1.50, +86, 0x1F, 1e3, no, 12:30, 5m]}": rules.In("a", "010", "1.50", "+86", "0x1F", "1e3", "no", "12:30", "5m"),
		"{kind: in, column: a, values: [" + long.String() + "]}":                    rules.In("a", long),
		`{kind: in, column: a, values: ["1", 'true', "null", !!str 2]}`:             rules.In("a", "1", "true", "null", "2"),
		"{kind: in, column: a, values: true}":                                       rules.In("a", true),
		"{kind: complete, column: a, missing: null}":                                rules.CompleteWithout([]any{nil}, "a"),
		"{kind: complete, column: a, missing: [0.00, 000]}":                         rules.CompleteWithout([]any{0, "000"}, "a"),
		"{kind: matches, column: a, format: CN_Mobile}":                             rules.Matches("a", rules.CNMobile),
		"{kind: date_format, column: a, layouts: YYYY-MM-DD hh:mm:ss}":              rules.DateFormat("a", "yyyy-MM-dd HH:mm:ss"),
		"{kind: compare, column: a, op: ≥, other: b}":                               rules.Compare("a", ">=", "b"),
		"{kind: compare, column: a, op: <>, other: b}":                              rules.Compare("a", "!=", "b"),
		"{kind: schema, columns: {Id: INTEGER}}":                                    rules.Schema(map[string]rules.ColumnType{"Id": rules.TypeInteger}),
		"{kind: not_null, column: a, expect: FAIL_RATE ＜＝ 0.5％}":                    rules.NotNull("a").FailRate(expect.AtMost(expect.Percent(0.5))),
		"{kind: row_count} #{kind: row_count} is switched off, as is #{planTime}":   rules.RowCount(),
	} {
		assert.Equal(t, specs(want), read(t, withRules(text)).Suites[0].Rules, text)
	}
}

func atMostDate() rules.Rule {
	day, _ := expect.TypeParam.Parse("#{DATE}")
	return rules.Between("a", expect.Date(2026, 1, 5), day)
}

func TestAnchorsAndMerges(t *testing.T) {
	file := read(t, withRules(
		"&first {kind: in, column: a, values: &codes [x, y], strength: weak}",
		"{kind: not_in, column: b, values: *codes}",
		"{column: c, <<: [*first, {strength: strong, tags: old}]}",
	))
	want := specs(rules.In("a", "x", "y").Weak(), rules.NotIn("b", "x", "y"), rules.In("c", "x", "y").Weak().Tags("old"))
	assert.Equal(t, want, file.Suites[0].Rules)
}

func TestJSONThatYAMLWouldRefuse(t *testing.T) {
	file := read(t, `{"suites": {"table": "\ud83d\ude00\/", "rules": {"kind": "row_count"}}}`)
	assert.Equal(t, "😀/", file.Suites[0].Table)
}

func files(texts map[string]string) fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func TestFilesShareDefinitionsAndDefaults(t *testing.T) {
	file, err := suitefile.ReadFS(files(map[string]string{
		"a.yaml":         "defaults: {owner: mine, params: {y: 2}}\n" + withRules("{element: code, column: a}"),
		"b.YML":          "suites: [{table: u, rules: [{kind: row_count}]}]\nformats: {code: '\\d+'}",
		"shared/e.json":  `{"elements": {"code": [{"template": "shaped"}]}, "formats": {"code": "\\d+"}}`,
		"shared/t.yaml":  "defaults: {owner: ours, period: 1h, params: {x: 1}}\ntemplates: {shaped: {kind: matches, format: code}}",
		"README.md":      "not a suite",
		".git/conf.yaml": "nor: this",
	}), ".")
	require.NoError(t, err)
	code := rules.CustomFormat{Name: "code", Pattern: `\d+`}
	element := rules.NewElement("code", rules.NewTemplate("shaped", rules.Matches("", code)).On())
	assert.Equal(t, []dq.Suite{
		{Table: "t", Owner: "mine", Period: "1h", Params: map[string]any{"x": 1, "y": 2}, Rules: specs(element.On("a"))},
		{Table: "u", Owner: "ours", Period: "1h", Params: map[string]any{"x": 1}, Rules: specs(rules.RowCount())},
	}, file.Suites)
	assert.Equal(t, []rules.CustomFormat{code}, file.Formats)
}

func TestMistakesAcrossFiles(t *testing.T) {
	_, err := suitefile.ReadFS(files(map[string]string{
		"a.yaml": "formats: {f: a}\n" + withRules("{kind: row_count}"),
		"b.yaml": "formats: {f: b}\n" + withRules("{kind: row_count}"),
		"c.yaml": "defaults: {owner: x}",
		"d.yaml": "defaults: {owner: y}",
	}), "*.yaml")
	assert.EqualError(t, err, `b.yaml:1:11: the format "f" is defined in another way at a.yaml:1; rename one
b.yaml:3:3: the suite at a.yaml:3 is also named "t", so they would share a history; rename one
d.yaml:1:12: "owner" is given twice, first at c.yaml:1; keep one`)
}

func TestSuitesOfOneNameInOtherSeries(t *testing.T) {
	file := read(t, "suites: [{table: t, series: a, rules: &r {kind: row_count}}, {table: t, series: b, rules: *r}]")
	assert.Len(t, file.Suites, 2)
}

func TestNothingToRead(t *testing.T) {
	_, err := suitefile.ReadFS(files(map[string]string{"notes.txt": ""}), "*.yaml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = suitefile.ReadFile("testdata/absent.yaml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = suitefile.Read(iotest.ErrReader(fs.ErrClosed))
	assert.ErrorIs(t, err, fs.ErrClosed)
}
