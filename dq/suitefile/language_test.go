package suitefile_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
)

func ExampleWithLanguage() {
	text := "suites: [{table: orders, rules: [{kind: 行数, expect: 日环比<20%}]}]"
	_, err := suitefile.Read(strings.NewReader(text), suitefile.WithLanguage(dq.Chinese))
	fmt.Println(err)
	// Output:
	// 1:53: "日环比<20%" 有两种理解："日环比涨幅<20%"（只看上涨）或 "日环比绝对值<20%"（涨跌都算）；请写明是哪一种
}

func TestMistakesComeInTheLanguage(t *testing.T) {
	englishWords := regexp.MustCompile(`[a-z]{2,} [a-z]{2,}`)
	for _, text := range []string{
		"", "- a", "version: one", "suites:\n\t- table: t", "suites:\n- table: t\n rules: []", "a: 1\nb\nc: 2", "a: 1\na: 2",
		"a: [1, 2\nb: 3", "a: 'b", "a: b: c", "a: *b", "suites:\n- table: t\n  where: #{filter}", "formats: {a: []}",
		withRules("kind: 行数\n    expect: >1万"), withRules("{kind: 行数, expect: <2小时}"), withRules("{kind: 空值绿}"),
		withRules("{kind: 正数, column: a, strength: 高, nulls: [a], weight: 重, matching: {}}"), withRules("{template: {}}"),
		withRules("{kind: 范围, column: a, min: 2万, max: 1万}"), withRules("{kind: 行数, expect: '>0', alert_if: '>9'}"),
	} {
		_, english := suitefile.Read(strings.NewReader(text))
		_, chinese := suitefile.Read(strings.NewReader(text), suitefile.WithLanguage("zh-CN"))
		for _, m := range mistakesOf(t, chinese) {
			assert.Regexp(t, `\p{Han}`, m.Message)
			assert.NotRegexp(t, englishWords, m.Message)
		}
		assert.EqualError(t, dq.Chinese.Translate(english), chinese.Error())
		assert.EqualError(t, dq.English.Translate(chinese), english.Error())
	}
}

func TestWarningsComeInTheLanguageAndQuoteWhatWasTyped(t *testing.T) {
	var warnings []string
	_, err := suitefile.Read(strings.NewReader(withRules("{kind: 行数, warn_if: 小于0}", "{kind: 枚举, column: a, values: 退款/待付}")),
		suitefile.WithLanguage(dq.Chinese), suitefile.WithWarnings(func(w suitefile.Mistake) { warnings = append(warnings, w.Message) }))
	require.NoError(t, err)
	require.Len(t, warnings, 2)
	assert.Regexp(t, `^"小于0"：.*\p{Han}`, warnings[0])
	assert.Contains(t, warnings[1], "逗号")
}

func TestOtherErrorsComeInTheLanguage(t *testing.T) {
	_, err := suitefile.ReadFile("absent.yaml", suitefile.WithLanguage("tlh"))
	assert.ErrorContains(t, err, `the language "tlh" is not known`)

	_, err = suitefile.ReadFile("absent.yaml", suitefile.WithLanguage(dq.Chinese))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.Regexp(t, `\p{Han}`, err.Error())

	twice := []dq.Suite{{Table: "t"}, {Table: "t"}}
	_, _, err = suitefile.Import(nil, twice, suitefile.Skip)
	assert.NotContains(t, dq.Chinese.Translate(err).Error(), "suite")
}

func TestSchemaAcceptsChineseWords(t *testing.T) {
	const text = `suites: [{table: t, period: 每天, monitor: 开启, calendar: {weekend: [周六]}, disabled: 否, rules: [
  {kind: 空值率, column: a, expect: <=5%, strength: 弱, scope: 全表}, {kind: 表结构, columns: {a: 整数}},
  {kind: matches, column: a, format: 手机号, nulls: 跳过}, {kind: between, column: a, max: 1万}]}]`
	require.Len(t, read(t, text).Suites, 1)
	assert.NoError(t, bySchema(t, text))
}

func ExampleWithValidation() {
	type order struct{ Amount int }
	runner := dq.NewRunner(dq.Slice([]order{}))
	validate := func(suite dq.Suite) error { return runner.Validate(context.Background(), suite) }
	text := `suites:
- table: orders
  rules:
  - {kind: positive, column: amont}`
	_, err := suitefile.Read(strings.NewReader(text), suitefile.WithValidation(validate))
	fmt.Println(err)
	// Output:
	// 4:22: orders has no column "amont"; did you mean "Amount"?
}

func TestValidationSeesEachValidSuite(t *testing.T) {
	const text = `suites:
- {tables: [a, b], rules: [{kind: row_count}]}
- {table: c, rules: [{kind: nothing}]}
- {table: d, rules: [{kind: row_count}]}`
	var seen []string
	var failure error
	validation := suitefile.WithValidation(func(s dq.Suite) error {
		seen = append(seen, s.Table)
		if s.Table == "b" && failure == nil {
			return &dq.InvalidError{Mistakes: []dq.Mistake{{Index: 0, Field: "kind", Message: "not here"}, {Index: 7, Message: "odd"}}}
		}
		return failure
	})
	_, err := suitefile.Read(strings.NewReader(text), validation)
	assert.Equal(t, []string{"a", "b", "d"}, seen)
	assert.ErrorContains(t, err, "2:3: odd\n2:29: not here\n3:29: there is no kind")

	seen, failure = nil, errors.New("the database is down")
	_, err = suitefile.Read(strings.NewReader(text), validation)
	assert.Same(t, failure, err)
	assert.Equal(t, []string{"a"}, seen)
}
