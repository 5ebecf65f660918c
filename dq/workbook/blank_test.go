package workbook_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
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
