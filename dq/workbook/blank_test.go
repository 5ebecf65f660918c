package workbook_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/expect"
)

func TestTheBlankWorkbook(t *testing.T) {
	for language, words := range map[workbook.Language]struct{ rules, examples, kinds, strengths string }{
		workbook.English: {"Rules", "Examples", "Kinds", `"strong,weak"`},
		workbook.Chinese: {"规则", "示例", "规则类型说明", `"强,弱"`},
	} {
		var data bytes.Buffer
		require.NoError(t, workbook.WriteBlank(&data, workbook.WithLanguage(language)))
		requireMistakes(t, data.Bytes(), "!: has no rules")

		b := open(t, data.Bytes())
		kinds := dq.Kinds()
		dropDowns, err := b.GetDataValidations(words.rules)
		require.NoError(t, err)
		offers := map[string]string{}
		for _, d := range dropDowns {
			offers[d.Sqref] = d.Formula1
		}
		assert.Equal(t, fmt.Sprintf("'%s'!$A$2:$A$%d", words.kinds, len(kinds)+1), offers["D2:D1048576"])
		assert.Equal(t, words.strengths, offers["F2:F1048576"])

		// Given a real table, each example is a valid rule of the kind that the guide has in its row.
		for i := range kinds {
			offered, _ := b.GetCellValue(words.kinds, fmt.Sprint("A", i+2))
			shown, _ := b.GetCellValue(words.examples, fmt.Sprint("D", i+2))
			require.Equal(t, offered, shown)
			require.NoError(t, b.SetCellStr(words.examples, fmt.Sprint("B", i+2), "orders"))
		}
		suite := read(t, b.bytes()).Suites[0]
		require.Len(t, suite.Rules, len(kinds))
		for i, k := range kinds {
			assert.Equal(t, k.Name, suite.Rules[i].Spec().Kind)
		}
	}
}

func TestTheBlankWorkbookFoldsTheLessCommonColumns(t *testing.T) {
	var data bytes.Buffer
	require.NoError(t, workbook.WriteBlank(&data))
	b := open(t, data.Bytes())
	for sheet, want := range map[string]string{
		"Rules":  "suite table column kind expect strength min max values format pattern where name description",
		"Suites": "suite table suite.where period timezone owner suite.matching.schema suite.matching.names time_column suite.monitor",
	} {
		rows, err := b.GetRows(sheet)
		require.NoError(t, err)
		var shown []string
		for i, header := range rows[0] {
			name, _ := excelize.ColumnNumberToName(i + 1)
			level, _ := b.GetColOutlineLevel(sheet, name)
			visible, _ := b.GetColVisible(sheet, name)
			assert.Equal(t, visible, level == 0, "a click on + opens %s", header)
			if visible {
				shown = append(shown, header)
			}
		}
		assert.Equal(t, strings.Fields(want), shown)
		assert.Greater(t, len(rows[0]), 2*len(shown))
	}
}

func TestChineseExamplesExpectTheSameInChineseWords(t *testing.T) {
	expectations := func(l workbook.Language, sheet string) (typed []string, meant []expect.Condition) {
		var data bytes.Buffer
		require.NoError(t, workbook.WriteBlank(&data, workbook.WithLanguage(l)))
		b := open(t, data.Bytes())
		for i := range dq.Kinds() {
			require.NoError(t, b.SetCellStr(sheet, fmt.Sprint("B", i+2), "orders"))
			text, _ := b.GetCellValue(sheet, fmt.Sprint("E", i+2))
			typed = append(typed, text)
		}
		for _, rule := range read(t, b.bytes()).Suites[0].Rules {
			meant = append(meant, rule.Spec().Expect)
		}
		return typed, meant
	}
	_, want := expectations(workbook.English, "Examples")
	typed, got := expectations(workbook.Chinese, "示例")
	assert.Equal(t, fmt.Sprint(want), strings.ReplaceAll(fmt.Sprint(got), "default", "value"), "value is the default metric")
	assert.NotRegexp(t, "[a-z]", strings.Join(typed, " "))
}
