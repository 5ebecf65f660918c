package workbook_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/rules"
)

func TestSheetsAsPeopleKeepThem(t *testing.T) {
	want := fromYAML(t, `
suites:
  - table: orders
    rules:
      - {kind: unique, columns: [shop, no]}
      - {kind: in, column: status, values: [new, paid], strength: weak}
  - {table: users, rules: [{kind: not_null, column: id}]}`)
	const (
		headers = "table¦column¦kind¦values¦strength"
		first   = "orders¦shop, no¦unique"
		second  = "orders¦status¦in¦new, paid¦weak"
		third   = "users¦id¦not_null"
	)
	clean := func() book { return sheetOf(t, headers, first, second, third) }
	hidden := clean()
	require.NoError(t, hidden.SetRowVisible("Sheet1", 3, false))
	rich := clean()
	require.NoError(t, rich.SetCellRichText("Sheet1", "C2", []excelize.RichTextRun{{Text: "uni", Font: &excelize.Font{Bold: true}}, {Text: "que"}}))
	for name, b := range map[string]book{
		"clean":        clean(),
		"hidden row":   hidden,
		"rich text":    rich,
		"titles":       sheetOf(t, "Quality rules, 2026", "Owner¦Ann", "", headers, "", first, second, " ¦\u00a0", third, "# Checked in May").merge("A1", "E1"),
		"reordered":    sheetOf(t, "¦¦strength¦kind¦column¦values¦table", "¦¦¦unique¦shop, no¦¦orders", "¦¦weak¦in¦status¦new, paid¦orders", "¦¦¦not_null¦id¦¦users"),
		"row numbers":  sheetOf(t, "¦"+headers, "¦"+first, "¦"+second, "¦"+third).set("A2", 0).set("A3", 1),
		"spaces, case": sheetOf(t, " Table Name ¦COLUMNS¦Kind *¦Values:¦Strength (optional)", " orders¦shop ,no,¦UNIQUE", "Orders\u3000¦status ¦In¦ new,\r\n paid¦Weak ", "\ufeffusers¦id¦Not Null"),
		"merged":       sheetOf(t, headers, first, "", "¦status¦in¦new, paid¦weak", third).merge("A2", "A4"),
		"headings":     sheetOf(t, headers, "About orders", first, second, "About users", third).merge("A2", "E2").merge("A5", "E5"),
		"two headers":  sheetOf(t, "table¦What¦kind¦Settings", "¦column¦¦values¦strength", first, second, third).merge("A1", "A2").merge("C1", "C2"),
		"two tables":   sheetOf(t, headers, first, second, "", "kind¦table¦column", "not_null¦users¦id"),
		"two sheets":   sheetOf(t, headers, first, second).sheet("More", headers, third),
		"other sheets": clean().sheet("Cover", "Rules for sales", "Version¦3").sheet("Fields", "table¦column¦description", "a¦b¦c").sheet("# Old", headers, "a¦b¦c"),
		"Chinese":      sheetOf(t, "表名¦字段¦规则类型（必填）¦枚举值¦强弱\nstrength¦停用", "orders¦shop、no¦唯一", "orders¦status¦枚举¦new，paid¦弱规则¦否", "users¦id¦非空"),
		"full width":   sheetOf(t, "ｔａｂｌｅ¦column¦kind¦values¦strength", "orders¦shop\nno¦ｕｎｉｑｕｅ", "orders¦status¦in¦“new”，‘paid’¦weak", third),
		"as in SQL":    sheetOf(t, headers, "orders¦[shop, no]¦unique", "orders¦status¦in¦('new', 'paid')¦weak", third),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, read(t, b.bytes())) })
	}

	own := sheetOf(t, headers+"¦No.¦Notes¦Status¦Date¦Assigned to¦备注¦# max amount", first+"¦¦¦1¦unique¦done¦today¦Ann¦好¦7", second, third, "¦¦¦¦¦4")
	remarked := want.Suites[0].Rules[0].Spec()
	remarked.Remarks = map[string]string{
		"No.": "1", "Notes": "unique", "Status": "done", "Date": "today", "Assigned to": "Ann", "备注": "好", "# max amount": "7",
	}
	want.Suites[0].Rules[0] = remarked
	assert.Equal(t, want, read(t, own.bytes()))
}

func TestCellsThatTheSpreadsheetConverted(t *testing.T) {
	day := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		kind, header string
		cell         any
		want         string // in a suite file, or after a ! a part of the mistake
	}{
		{"between", "min", 0.30000000000000004, "0.3"},
		{"between", "min", 1e-7, "0.0000001"},
		{"between", "min", shown{12345.678, 4}, "12345.678"},
		{"between", "min", shown{0.07, 9}, "0.07"},
		{"between", "min", shown{5, `0 "days";[Red]0`}, "5"},
		{"between", "min", shown{day, 14}, "2026-01-05"},
		{"between", "min", shown{day, `[$-804]yyyy"年"m"月"d"日";@`}, "2026-01-05"},
		{"between", "min", shown{day, 22}, "2026-01-05 00:00:00"},
		{"between", "min", shown{day.Add(8*time.Hour + 59*time.Second), 14}, "2026-01-05 08:00:59"},
		{"between", "min", "2026/1/5", "2026-01-05"},
		{"between", "min", "2026年1月15日", "2026-01-15"},
		{"between", "min", "01/02/2026", "!a time such as 2026-01-05"},
		{"between", "min", "1,234", "!a number such as 1234.5"},
		{"between", "min", "2026/1/5 9:30", "2026-01-05 09:30:00"},
		{"between", "min", shown{0.0625, 20}, "1:30"},
		{"between", "min", shown{0.3958333333333333, 18}, "9h30m"},
		{"between", "max", shown{0.7291782407407407, `[$-F400]h:mm:ss\ AM/PM`}, "17:30:01"},
		{"between", "max", shown{1.0625, 46}, "25h30m"},
		{"between", "max", shown{1.0625, "[h]:mm"}, "25h30m"},
		{"between", "min", shown{0.0625, 47}, "!what was typed is lost"},
		{"between", "min", shown{day.Add(time.Hour), 20}, "!what was typed is lost"},
		{"in", "values", shown{0.0625, 20}, "!what was typed is lost"},
		{"not_null", "description", shown{0.0625, 20}, "!what was typed is lost"},
		{"between", "max", 110101199003071234, "!only 15 digits"},
		{"percentile", "p", "９５％", "0.95"},
		{"percentile", "p", shown{0.95, 9}, "0.95"},
		{"in", "values", 7, "[7]"},
		{"in", "values", 999999999999999, "[999999999999999]"},
		{"in", "values", shown{1234, "000000"}, "['001234']"},
		{"in", "values", shown{0.075, 10}, "['7.5%']"},
		{"in", "values", true, "[true]"},
		{"in", "values", shown{day, 14}, "[2026-01-05]"},
		{"in", "values", 1.10101199003071e17, "!already lost"},
		{"in", "values", "110101199003071234", "[110101199003071234]"},
		{"in", "values", shown{day, 16}, "!as it does with 1:30 or 1-2"},
		{"in", "values", shown{day, 58}, "!as it does with 1:30 or 1-2"},
		{"in", "values", shown{100200300, 3}, "!the one number 100200300"},
		{"in", "values", shown{100000, 11}, "!the one number 100000"},
		{"in", "values", shown{0.5, 12}, "!the one number 0.5"},
		{"in", "values", "hive_none, HIVE_EMPTY, \"hive_none\", O'Brien", `[null, "", hive_none, O'Brien]`},
		{"in", "values", "100,200,404", "[100, 200, 404]"},
		{"in", "values", "010,020", "['010', '020']"},
		{"in", "values", `"a, ""b""", (none), c\d`, `['a, "b"', (none), 'c\d']`},
		{"in", "values", "a, NULL", "!could be NULL or text"},
		{"in", "values", "a;b", "!one value or several"},
		{"in", "values", "a,,b", "!a value is missing"},
		{"in", "values", "500, 1,500", "!one number or several"},
		{"in", "values", "500,1,000", "!one number or several"},
		{"in", "values", "a','b'", "!never opened"},
		{"in", "values", `"a, b`, "!never closed"},
		{"in", "values", `"a" b`, "!a comma is missing"},
		{"in", "values", "Doe, Jane\nRoe, Ann", "!both commas and line breaks"},
		{"in", "values", "a\nb, c", "!both commas and line breaks"},
		{"in", "values", strings.Repeat("[", 200), "!levels of nesting"},
		{"contains", "keyword", 404, "'404'"},
		{"contains", "keyword", true, "!how it was typed is lost"},
		{"contains", "keyword", shown{day, 14}, "!how it was typed is lost"},
		{"not_null", "disabled", true, "true"},
		{"not_null", "disabled", 0, "false"},
		{"not_null", "disabled", "x", "!true or false"},
		{"not_null", "params", "a = 1，b：x\nc: 12:30", "{a: 1, b: x, c: '12:30'}"},
		{"not_null", "params", "a: 1, a: 2", "!given twice"},
		{"not_null", "params", "a: 1, 2", "!has no value"},
	} {
		t.Run(c.header+" "+c.want, func(t *testing.T) {
			data := sheetOf(t, "table¦column¦kind¦"+c.header, "t¦a¦"+c.kind).set("D2", c.cell).bytes()
			if message, wrong := strings.CutPrefix(c.want, "!"); wrong {
				requireMistakes(t, data, "D2: "+message)
			} else {
				assert.Equal(t, fromYAML(t, "suites: {table: t, rules: {column: a, kind: "+c.kind+", "+c.header+": "+c.want+"}}"), read(t, data))
			}
		})
	}
}

func TestOtherWaysToStoreACell(t *testing.T) {
	data := sheetOf(t, "table¦column¦kind¦min", "t¦a¦between").set("D2", shown{46027, 14}).bytes()
	want := func(day string) workbook.File {
		return fromYAML(t, "suites: {table: t, rules: {column: a, kind: between, min: "+day+"}}")
	}
	const cell = `<c r="D2" s="1"><v>46027</v></c>`
	assert.Equal(t, want("2030-01-06"), read(t, edited(t, data, "xl/workbook.xml", strings.NewReplacer(`date1904="false"`, "", "<workbookPr", `<workbookPr date1904="1"`).Replace)))
	for _, stored := range []string{
		`<c s="1" t="d"><v>2026-01-05T00:00:00Z</v></c>`,
		`<c r="D2" s="1"><f>DATE(2026,1,5)</f><v>46027</v></c>`,
		`<c r="D2" t="inlineStr"><is><r><t>2026-01</t></r><r><t>_x002D_05</t></r><rPh><t>ヒ</t></rPh></is></c><c r="E2" t="str"><f>""</f><v></v></c>`,
	} {
		assert.Equal(t, want("2026-01-05"), read(t, replaced(t, data, cell, stored)))
	}
	requireMistakes(t, replaced(t, data, cell, `<c r="D2"><f>1+1</f><v/></c>`), "D2: never calculated")
	requireMistakes(t, replaced(t, data, cell, `<c r="D2" t="e"><f>x</f><v>#NAME?</v></c>`), "D2: the error #NAME?")
	requireMistakes(t, replaced(t, data, cell, `<c r="D2" t="s"><v>99</v></c>`), "D2: text is missing")
}

func TestSuitesAndDefinitionsMayStandAnywhere(t *testing.T) {
	host := workbook.File{Templates: []rules.Template{rules.NewTemplate("given", rules.NotNull())}}
	b := sheetOf(t,
		"suite¦table¦owner¦sample¦column¦kind¦format¦template¦element",
		"daily¦orders¦Ann¦¦no¦matches¦Order No",
		"¦orders¦¦¦id: integer¦schema",
		"daily¦¦Ann¦¦id¦¦¦given",
		"daily¦¦¦¦zip¦¦¦¦zip").set("D2", shown{0.1, 9}).
		sheet("Settings", "suite¦suite where", "daily¦day = ${DATE}").
		sheet("Shared", "defines format¦defines element¦kind¦pattern", `order_no¦¦¦\d+`, "¦zip¦not_null", "¦zip¦not_empty")
	want := fromYAML(t, `
formats: {order_no: '\d+'}
elements: {zip: [{kind: not_null}, {kind: not_empty}]}
suites:
  - name: daily
    table: orders
    owner: Ann
    sample: 10%
    where: day = ${DATE}
    rules:
      - {kind: matches, column: no, format: order_no}
      - {template: {name: given, rule: {kind: not_null}}, column: id}
      - {element: zip, column: zip}
  - {table: orders, rules: {kind: schema, columns: {id: integer}}}`)
	assert.Equal(t, want, read(t, b.bytes(), workbook.WithDefinitions(host)))
}
