package odcs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

// english matches two words in a row, which keys and names never are.
const english = `[a-z]{2,} [a-z]{2,}`

func TestOmissionsInChinese(t *testing.T) {
	for fields, want := range map[string]string{
		"required: maybe":        "未检查 required：",
		"requird: true":          "已忽略：",
		"physicalType: geometry": `未检查类型 "geometry"`,
		"logicalTypeOptions: {minimum: 5, maximum: 1}":                                             "已忽略 between 规则：",
		"logicalTypeOptions: {pattern: '(a'}":                                                      "正则表达式有误：缺少 )：`(a`",
		"logicalTypeOptions: {minimum: low}":                                                       "未检查 minimum：",
		"logicalType: timestamp, logicalTypeOptions: {minimum: 2026-01-05, defaultTimezone: Mars}": `无法识别时区 "Mars"`,
		"quality: [{metric: nulls, mustBe: 0}]":                                                    "已忽略该质量规则：",
		"quality: [{metric: nullValues}]":                                                          "没有 mustBe 之类的运算符",
		"quality: [{metric: rowCount, mustBe: many}]":                                              "数字（如 1234.5）",
		"relationships: [{to: u.id}]":                                                              `未检查该关联关系："u.id" 不是本契约中对象的顶层属性`,
	} {
		c, err := odcs.Read(strings.NewReader(onProperty("name: c, "+fields)), odcs.WithLanguage(dq.Chinese))
		require.NoError(t, err)
		require.Len(t, c.Omissions, 1, fields)
		assert.Contains(t, c.Omissions[0].Message, want)
		assert.NotRegexp(t, english, c.Omissions[0].Message)
	}
}

func TestWarningsInChinese(t *testing.T) {
	var warnings []string
	text := onProperty(`name: c, quality: [{query: "select count(*) from {object} where c = '{model}'", mustBe: 0}]`)
	_, err := odcs.Read(strings.NewReader(text), odcs.WithLanguage(dq.Chinese),
		odcs.WithWarnings(func(w odcs.Omission) { warnings = append(warnings, w.Message) }))
	require.NoError(t, err)
	assert.Equal(t, []string{"字符串中的 {model} 不会被替换，因为它可能是数组或 JSON 路径；如果指的是名称，请写成 ${model}"}, warnings)
}

func TestMistakesInChinese(t *testing.T) {
	for text, want := range map[string]string{
		"name: orders":                           "1:1: 这不是数据契约：需要有 kind: DataContract 和 apiVersion（如 v3.1.0）",
		"kind: DataContract":                     "1:1: 契约缺少 apiVersion；请补上，如 v3.1.0",
		"apiVersion: v2.2.0\nkind: DataContract": `1:13: 契约的 apiVersion 是 "v2.2.0"，本程序只支持 v3.0 至 v3.2`,
	} {
		_, err := odcs.Read(strings.NewReader(text), odcs.WithLanguage(dq.Chinese))
		require.EqualError(t, err, want)
		require.ErrorIs(t, err, dq.ErrInvalid)
		_, inEnglish := odcs.Read(strings.NewReader(text))
		assert.Regexp(t, english, inEnglish.Error())
		require.EqualError(t, dq.Chinese.Translate(inEnglish), want)
		require.EqualError(t, dq.English.Translate(err), inEnglish.Error())
	}
}

func TestAnUnknownLanguageIsRefused(t *testing.T) {
	_, err := odcs.Read(strings.NewReader(header), odcs.WithLanguage("xx"))
	require.ErrorIs(t, err, dq.ErrInvalid)
	assert.ErrorContains(t, err, `the language "xx" is not known`)
}
