package workbook_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/expect"
)

func ExampleWithWarnings() {
	csv := strings.NewReader("table,column,kind,values\norders,status,not_in,refunded/unpaid\n")
	_, err := workbook.Read(csv, workbook.WithWarnings(func(w workbook.Mistake) { fmt.Println(w) }))
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// CSV!D2: "refunded/unpaid" is read as one value; if it is the 2 values refunded, unpaid, separate them with commas; to keep it as one, put it in double quotes
}

func readWithWarnings(t *testing.T, data []byte) (f workbook.File, warnings []string) {
	f = read(t, data, workbook.WithWarnings(func(w workbook.Mistake) { warnings = append(warnings, w.String()) }))
	return f, warnings
}

func TestValuesJoinedByAChineseConjunctionGetAWarning(t *testing.T) {
	for cell, parts := range map[string]string{
		"坏或新建": "2 values 坏, 新建", "取消, 退款或者待付": "2 values 退款, 待付", "退款、取消和待付": "待付", "退款及待付": "2 values 退款, 待付",
		`"坏或新建"`: "", "或有负债": "", "呼和浩特": "", "中华人民共和国": "", "文化和旅游, 科技": "",
	} {
		_, warnings := readWithWarnings(t, sheetOf(t, "table¦column¦kind¦values", "t¦a¦not_in¦"+cell).bytes())
		assert.Equal(t, parts == "", len(warnings) == 0, cell)
		assert.Contains(t, strings.Join(warnings, ""), parts)
	}
}

func TestACellWithTwoReadingsOpensAsBeforeWithAWarning(t *testing.T) {
	data := sheetOf(t,
		"table¦column¦kind¦expect¦values¦suite.where",
		"t¦a, b¦not_null¦>95",
		"t¦a¦not_in¦¦退款/待付",
		"t¦b¦not_in¦¦取消, 退款 待付¦m = ${year}${month-1}",
		`t¦c¦not_in¦¦"退款/待付"`,
		"t¦d¦in¦¦Asia/Shanghai, New York",
		"t¦e¦not_in¦¦N/A",
		"t¦f¦not_in¦¦2026-01-05 08:00:00",
	).bytes()
	f, warnings := readWithWarnings(t, data)
	assert.Equal(t, read(t, data), f)
	assert.Equal(t, expect.Above(95), f.Suites[0].Rules[0].Spec().Expect)
	assert.Equal(t, []expect.Value{expect.ValueOf("退款/待付")}, f.Suites[0].Rules[1].Spec().Values)
	require.Len(t, warnings, 4)
	assert.Regexp(t, `^Sheet1!D2: .*read as failed > 95.*write pass_rate > 95%`, warnings[0])
	assert.Regexp(t, `^Sheet1!E3: "退款/待付" is read as one value; if it is the 2 values 退款, 待付`, warnings[1])
	assert.Regexp(t, `^Sheet1!E4: "退款 待付" is read as one value`, warnings[2])
	assert.Regexp(t, `^Sheet1!F4: .*\$\{month-1:yyyyMM\}`, warnings[3])

	_, warnings = readWithWarnings(t, written(t, f))
	assert.NotContains(t, strings.Join(warnings, "\n"), "one value", "the writer quotes what it knows to be one value")
}
