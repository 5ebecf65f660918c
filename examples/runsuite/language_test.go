package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/workbook"
)

func TestLanguage(t *testing.T) {
	db, blocked := shop(t), ordersWith(t, "{kind: 空值率, column: code, expect: 不超过5%}")
	for _, format := range []string{"text", "markdown", "html", "junit", "json"} {
		o := runsuite(t, "-db", db, "-language", "zh-CN", "-format", format, blocked)
		assert.Equal(t, exitBlocked, o.status, format)
		assert.Contains(t, o.stdout, "空值率 20%（5 行中 1 行）", format)
		assert.Contains(t, o.stderr, "被阻断", format)
	}
	result := runsuite(t, "-db", db, "-language", "zh", "-format", "json", blocked).reports(t)[0].Results[0]
	assert.Equal(t, "fail_rate <= 5%", result.Expectation)

	for name, text := range map[string]string{
		"a.yaml": "suites: [{table: orders, rules: [{kind: 唯1, column: id}]}]",
		"a.csv":  "表名,字段,规则类型\norders,id,唯1\n",
	} {
		o := runsuite(t, "-db", db, "-language", "zh", save(t, name, text))
		assert.Equal(t, exitCouldNotRun, o.status)
		assert.Regexp(t, `: [^a-zA-Z]*"唯1"[^a-zA-Z]*$`, o.stderr)
	}
	for _, unknown := range []string{"fr", "", "中文"} {
		o := runsuite(t, "-db", db, "-language", unknown, blocked)
		assert.Equal(t, outcome{exitCouldNotRun, "", o.stderr}, o)
		assert.Contains(t, o.stderr, "use en or zh")
	}
}

func TestTheChineseReadmesRulesAreValid(t *testing.T) {
	readme, err := os.ReadFile("../../README.zh.md")
	require.NoError(t, err)
	rows := regexp.MustCompile(`(?m)^\| (?:表名|orders) .*`).FindAllString(string(readme), -1)
	file, err := workbook.Read(strings.NewReader(strings.Join(rows, "\n")))
	require.NoError(t, err)
	assert.Len(t, file.Suites[0].Rules, 4)
}
