package workbook_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
)

func TestEveryMistakeIsPlaced(t *testing.T) {
	b := sheetOf(t,
		"table¦column¦kind¦min¦max¦expect¦strength¦timezone¦format¦pattern",
		"t¦a¦not_nul",
		"t¦a¦between¦9¦1",
		"t¦a¦not_null¦¦¦fail_rate <= 0.5¦sometimes",
		"t¦b¦unique¦3¦¦¦¦Mars/Base",
		"t¦b¦unique",
		"t¦¦sum",
		"t¦c",
		"¦d¦not_null",
		"t¦e¦matches¦¦¦¦¦UTC¦email¦x",
		"t¦f¦between¦1",
		"t¦g¦not_null¦¦¦¦¦¦¦¦stray",
		"Written by Ann",
	).merge("D11", "E11").sheet("More", "table¦column¦template", "t¦a¦absent")
	requireMistakes(t, b.bytes(),
		`C2: did you mean "not_null"`, "E3: min 9 is above max 1", "F4: 0.5%", "G4: no strength", "D5: takes no min", "H5: Mars/Base",
		"C7: needs a column", "A8: has no kind", "B9: no table and no suite", "H10: a setting of the whole suite", "I10: not both",
		"D11: merged across min and max", "K12: has no header", "A13: no rule belongs", "More!C2: no template")
}

func TestNearlyKnownHeadersAreNotIgnored(t *testing.T) {
	for header, like := range map[string]string{
		"wehre": "where", "Where clause": "where", "where 2": "where", "strangth": "strength", "Severity": "strength", "mni": "min",
		"Max value": "max", "max (thousands)": "max", "Expected": "expect", "expected value": "expect", "Threshold": "expect", "value": "values", "Enabled": "disabled",
		"group": "group_by", "warn": "warn_if", "Filter condition": "where", "time zome": "timezone", "过滤条见": "where", "过滤": "where", "是否启用": "disabled", "阈值": "expect",
		"expct": "expect", "Expected result": "expect", "max amount": "max", "amountMin": "min", "ROW_MAX": "max", "Error threshold": "expect",
		"金额最大值": "max", "max " + strings.Repeat("amount ", 20): "max",
	} {
		t.Run(header, func(t *testing.T) {
			requireMistakes(t, sheetOf(t, "table¦kind¦"+header, "t¦row_count¦1", "u¦row_count¦2").bytes(), `C1: is like "`+like+`"`)
		})
	}
	requireMistakes(t, sheetOf(t, "table¦kind¦Reviewer name", "t¦row_count¦Ann").bytes(), "C1: if it is your own, start its name with #")
	requireMistakes(t, sheetOf(t, "table¦kind¦where¦Filter", "t¦row_count¦a¦b").bytes(), "D1: also the header at C1")
}

func TestWhatLooksLikeRulesIsNotIgnored(t *testing.T) {
	valid := func() book { return sheetOf(t, "table¦column¦kind¦Notes¦More", "t¦a¦not_null") }
	for name, lines := range map[string][]string{
		"no headers":      {"t¦b¦unique"},
		"unknown headers": {"对象¦项目¦要求", "t¦b¦唯一"},
		"no kind":         {"table¦column¦min¦max", "t¦b¦0¦9"},
		"misspelled kind": {"table¦column¦knid", "t¦b¦unique"},
		"pasted text":     {"t,b,unique"},
	} {
		e := refused(t, valid().sheet("Extra", lines...).bytes())
		require.Len(t, e.Mistakes, 1, name)
		assert.Equal(t, "Extra", e.Mistakes[0].Sheet)
		assert.Contains(t, e.Mistakes[0].Message, "looks like rules")
	}
	requireMistakes(t, sheetOf(t, "t¦b¦unique", "table¦column¦kind", "t¦a¦not_null").bytes(), "A1: above the headers")
	requireMistakes(t, valid().set("D3", "b").set("E3", "unique").bytes(), "D3: its kind is not under")
	requireMistakes(t, sheetOf(t, "table¦column¦kind").bytes(), "!: has no rules")

	requireMistakes(t, valid().sheet("Extra", "table¦owner¦要求", "t¦Ann¦unique").bytes(), "Extra!A2: its kind is not under")
	requireMistakes(t, sheetOf(t, "table¦column¦kind", "t¦a¦not_null", "source¦template¦uniqe").bytes(), "C3: no kind")

	requireMistakes(t, valid().sheet("Suites", "table¦owner¦where", "t¦Ann¦a > 0").bytes(), "Suites!A2: under the header suite.where")

	covered := replaced(t, sheetOf(t, "table¦kind", "t¦row_count", "u¦row_count").bytes(), "</sheetData>",
		`</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>`)
	requireMistakes(t, covered, "A3: hides a value of its own")
}

func TestMistakesInDefinitions(t *testing.T) {
	requireMistakes(t, sheetOf(t,
		"defines.template¦defines.format¦kind¦template¦pattern¦table",
		"a¦¦¦b", "b¦¦¦a", "c¦¦not_null", "c¦¦unique", "¦f¦¦¦(", "¦g", "d¦h¦¦¦x", "e¦¦not_null¦¦¦t",
	).bytes(), "D3: uses itself", "C5: also defined at Sheet1!C4", "E6: missing closing )", "B7: needs a pattern",
		"A8: must name exactly one template", "A8: has no kind", "F9: belongs to no suite")
	requireMistakes(t, sheetOf(t, "table¦suite key¦kind", "t¦1¦row_count", "t¦2¦row_count").bytes(), "A3: share a history")
}

func TestFilesThatAreNotWorkbooks(t *testing.T) {
	valid := sheetOf(t, "table¦kind", "t¦row_count", "u¦row_count")
	data := valid.bytes()
	old, err := os.ReadFile("testdata/old.xls")
	require.NoError(t, err)
	encrypted, err := excelize.Encrypt(data, &excelize.Options{Password: "secret"})
	require.NoError(t, err)
	require.NoError(t, valid.SetCustomProps(excelize.CustomProperty{Name: "assay.workbook.version", Value: "2"}))

	requireMistakes(t, old, "!: old .xls format; save it as .xlsx")
	requireMistakes(t, encrypted, "!: encrypted")
	requireMistakes(t, nil, "!: not an .xlsx workbook")
	requireMistakes(t, []byte("id,amount\n1,2\n"), "!: not an .xlsx workbook")
	requireMistakes(t, data[:len(data)/2], "!: is damaged")
	requireMistakes(t, valid.bytes(), "!: has version 2")
	cut := edited(t, data, "xl/worksheets/sheet1.xml", func(s string) string { return s[:strings.Index(s, `<row r="3"`)] })
	assert.ErrorContains(t, refused(t, cut), "Sheet1: the workbook is damaged")
	assert.ErrorContains(t, refused(t, old).Annotate(&bytes.Buffer{}), "nothing to annotate")
}

func TestMistakesInChinese(t *testing.T) {
	data := sheetOf(t, "表名¦字段¦规则类型¦枚举值¦时区¦最小值", "t¦a¦枚举¦a;b¦UTC", "t¦b¦唯一¦¦PRC¦1", "t¦c¦枚举").
		set("D4", 110101199003071234).bytes()
	chinese := refused(t, data, inChinese)
	require.Len(t, chinese.Mistakes, 4, chinese.Error())
	assert.Equal(t, `"a;b" 可能是一个值，也可能是几个；几个值请用逗号分隔，一个值请加双引号`, chinese.Mistakes[0].Message)
	assert.Regexp(t, "^时区是整个规则集", chinese.Mistakes[1].Message)
	assert.Contains(t, chinese.Mistakes[2].Message, "最小值")
	assert.Contains(t, chinese.Mistakes[3].Message, "请把单元格格式设为")

	english := refused(t, data)
	assert.Contains(t, english.Mistakes[2].Message, "takes no 最小值")
	translated := dq.Chinese.Translate(fmt.Errorf("upload: %w", english))
	assert.EqualError(t, translated, "upload: "+chinese.Error())
	assert.ErrorIs(t, translated, dq.ErrInvalid)
	assert.EqualError(t, dq.English.Translate(chinese), english.Error())
	assert.Equal(t, english.Error(), refused(t, data, workbook.WithLanguage("tlh")).Error())

	var warned []string
	read(t, sheetOf(t, "表名¦规则类型¦监控", "t¦行数¦是").bytes(), inChinese,
		workbook.WithWarnings(func(m workbook.Mistake) { warned = append(warned, m.Message) }))
	require.Len(t, warned, 1)
	assert.Contains(t, warned[0], "请改为规则集.监控")
}

// FuzzCell checks that any text under any header produces either mistakes with positions,
// or suites that can be written and read back.
func FuzzCell(f *testing.F) {
	f.Add("in", "values", `a, "b""", {date: 2026-01-05}, exact"\t", hive_none`)
	f.Add("not_null", "suite.params", "{a: [1, ${b}], c = 2}")
	f.Add("between", "min", "2026/1/5 08:00")
	f.Add("not_null", "where", "a\n---\nb")
	f.Fuzz(func(t *testing.T, kind, header, text string) {
		data := sheetOf(t, "table¦column¦kind", "t¦a").set("C2", kind).set("D1", header).set("D2", text).bytes()
		file, err := workbook.Read(bytes.NewReader(data))
		if err != nil {
			require.NotEmpty(t, refused(t, data).Mistakes)
			return
		}
		require.Equal(t, file, read(t, written(t, file)))
	})
}
