package datafile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/rules"
)

func TestMistakesInChinese(t *testing.T) {
	for want, source := range map[string]dq.Source{
		"文件为空；首行必须是表头":     csv.of(""),
		`有两列都叫 "id"`:       csv.of("id,id\n1,2\n"),
		"第 2 列没有名称":        csv.of("id,,x\n1,2,3\n"),
		"不是 UTF-8 文本":      csv.of("id,\xbd\xf0\xb6\xee\n1,2\n"),
		"不能用作分隔符":          csv.of("id\n1\n", datafile.WithSeparator('"')),
		"第 1 行：不是 JSON 对象": jsonLines.of("[1]\n"),
		"文件或目录不存在":         datafile.CSV("testdata/absent.csv"),
	} {
		_, err := dq.NewRunner(source, dq.WithLanguage(dq.Chinese)).Run(t.Context(), suiteOf(rules.NotNull("id")))
		require.ErrorContains(t, err, want)
		assert.NotRegexp(t, `[a-z]{2,} [a-z]{2,}`, err.Error())
	}
}

func TestTheProblemOfARowIsInTheLanguageOfItsRun(t *testing.T) {
	chinese := dq.WithLanguage(dq.Chinese)
	result := run(t, csv.of("id,note\n1,a\n2\n3, \"b\"\n"), rules.NotNull("id"), chinese)
	assert.Equal(t, []string{
		"第 3 行有 1 个单元格，而首行有 2 个；首行必须是表头，其余每行必须完整，含有 ',' 的单元格要加引号",
		"第 4 行：第 2 个单元格开头的引号前有空格；请删除空格",
	}, failing(result, "file.problem"))
	result = run(t, jsonLines.of("{\"id\": 1}\n2\n"), rules.NotNull("id"), chinese)
	assert.Equal(t, []string{"第 2 行：不是 JSON 对象"}, failing(result, "file.problem"))
}
