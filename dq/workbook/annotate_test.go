package workbook_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/rules"
)

const markColour = "FFC6CD"

func annotated(t *testing.T, data []byte, options ...workbook.Option) []byte {
	var copied bytes.Buffer
	require.NoError(t, refused(t, data, options...).Annotate(&copied))
	return copied.Bytes()
}

// notes returns the text of each note by its cell.
func (b book) notes(sheet string) map[string]string {
	comments, err := b.GetComments(sheet)
	require.NoError(b.t, err)
	notes := map[string]string{}
	for _, c := range comments {
		require.NotContains(b.t, notes, c.Cell)
		notes[c.Cell] = c.Text
		for _, run := range c.Paragraph {
			notes[c.Cell] += run.Text
		}
	}
	return notes
}

func (b book) style(cell string) *excelize.Style {
	id, err := b.GetCellStyle("Sheet1", cell)
	require.NoError(b.t, err)
	style, err := b.GetStyle(id)
	require.NoError(b.t, err)
	return style
}

// fill returns the colour of a cell. GetStyle loses it in a workbook without a theme.
func (b book) fill(cell string) string {
	id, err := b.GetCellStyle("Sheet1", cell)
	require.NoError(b.t, err)
	if fill := b.Styles.Fills.Fill[*b.Styles.CellXfs.Xf[id].FillID].PatternFill; fill.FgColor != nil {
		return strings.TrimPrefix(fill.FgColor.RGB, "FF")
	}
	return ""
}

func (b book) styled(cell string, style excelize.Style) book {
	id, err := b.NewStyle(&style)
	require.NoError(b.t, err)
	require.NoError(b.t, b.SetCellStyle("Sheet1", cell, cell, id))
	return b
}

// list returns the name and the rows of the sheet at which the workbook opens.
func (b book) list() (string, [][]string) {
	name := b.GetSheetName(b.GetActiveSheetIndex())
	rows, err := b.GetRows(name)
	require.NoError(b.t, err)
	return name, rows
}

func (b book) overlaid() []string {
	formats, err := b.GetConditionalFormats("Sheet1")
	require.NoError(b.t, err)
	return slices.Sorted(maps.Keys(formats))
}

// withOwnStyles has mistakes in a bold cell with a note, in a yellow cell and in a plain one.
func withOwnStyles(t *testing.T) book {
	b := sheetOf(t, "Title", "table¦column¦kind¦strength¦Notes", "t¦a¦uniq¦soft¦mine", "t¦b¦unique", "t¦¦sum").merge("A1", "F1").
		styled("C3", excelize.Style{Font: &excelize.Font{Bold: true}, NumFmt: 49}).
		styled("D3", excelize.Style{Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFFF00"}}})
	require.NoError(t, b.AddComment("Sheet1", excelize.Comment{Cell: "C3", Author: "Ann", Text: "⚠ ask <Bob>"}))
	require.NoError(t, b.AddComment("Sheet1", excelize.Comment{Cell: "A4", Author: "Ann", Text: "fine"}))
	return b
}

func requireMarksAreReplaced(t *testing.T, first []byte) {
	b := open(t, first)
	notes := b.notes("Sheet1")
	assert.Len(t, notes, 4)
	assert.Regexp(t, "^⚠ ask <Bob>\n⚠ Assay: there is no kind [^\n]*$", notes["C3"])
	assert.Regexp(t, "^⚠ Assay: there is no strength", notes["D3"])
	assert.Equal(t, markColour, b.fill("C3"))
	assert.True(t, b.style("C3").Font.Bold)
	assert.Equal(t, []string{"D3"}, b.overlaid())

	second := annotated(t, b.set("C3", "unique").set("D3", "weak").bytes())
	b = open(t, annotated(t, second))
	assert.Equal(t, map[string]string{"C3": "⚠ ask <Bob>", "A4": "fine", "C5": "⚠ Assay: sum needs a column"}, b.notes("Sheet1"))
	drawing, _ := b.Pkg.Load("xl/drawings/vmlDrawing1.vml")
	assert.Equal(t, 3, bytes.Count(drawing.([]byte), []byte(`ObjectType="Note"`)))
	assert.Empty(t, b.fill("C3"))
	assert.True(t, b.style("C3").Font.Bold)
	assert.Equal(t, "FFFF00", b.fill("D3"))
	assert.Equal(t, markColour, b.fill("C5"))
	assert.Empty(t, b.overlaid())
	assert.Equal(t, []string{"Sheet1", "# Mistakes"}, b.GetSheetList())
	_, rows := b.list()
	assert.Equal(t, [][]string{{"Sheet", "Cell", "Mistake"}, {"Sheet1", "C5", "sum needs a column"}}, rows)

	corrected := read(t, b.set("B5", "c").bytes()).Suites[0].Rules
	require.Len(t, corrected, 3)
	assert.Equal(t, map[string]string{"Notes": "mine"}, corrected[0].Spec().Remarks)
}

func TestAnAnnotatedCopyCanBeCorrectedAndRead(t *testing.T) {
	first := annotated(t, withOwnStyles(t).bytes())
	assert.Equal(t, 49, open(t, first).style("C3").NumFmt)
	requireMarksAreReplaced(t, first)
}

func TestMarksAreReplacedAfterLibreOfficeHasSavedThem(t *testing.T) {
	data := withOwnStyles(t).bytes()
	saved := throughLibreOffice(t, annotated(t, data), data)
	requireMarksAreReplaced(t, saved[0])
	requireMarksAreReplaced(t, annotated(t, saved[1]))
}

func TestNotesAreFoundUnderAnyName(t *testing.T) {
	b := open(t, withOwnStyles(t).bytes())
	for old, name := range map[string]string{"xl/comments1.xml": "xl/comments/comment1.xml", "xl/drawings/vmlDrawing1.vml": "xl/drawings/boxes.vml"} {
		content, _ := b.Pkg.LoadAndDelete(old)
		b.Pkg.Store(name, content)
	}
	rename := strings.NewReplacer("../comments1.xml", "/xl/comments/comment1.xml", "../drawings/vmlDrawing1.vml", "/xl/drawings/boxes.vml")
	data := edited(t, b.bytes(), "xl/worksheets/_rels/sheet1.xml.rels", rename.Replace)
	assert.Len(t, open(t, annotated(t, data)).notes("Sheet1"), 4)
}

func TestACopyWithReasonsInCellsIsReadAndCleared(t *testing.T) {
	b := sheetOf(t, "table¦column¦kind", "t¦a¦unique¦⚠ C2: there is no kind").
		sheet("# Mistakes", "Sheet¦Cell¦Mistake", "Sheet1¦C2¦there is no kind")
	assert.Equal(t, []rules.Rule{rules.Unique("a").Spec()}, read(t, b.bytes()).Suites[0].Rules)

	b = open(t, annotated(t, b.set("B2", "").bytes(), inChinese))
	old, _ := b.GetCellValue("Sheet1", "D2")
	assert.Empty(t, old)
	assert.Equal(t, []string{"Sheet1", "# 错误清单"}, b.GetSheetList())
}

func TestTheListLinksToEachCell(t *testing.T) {
	const name = `Ann's "<规则>"`
	b := sheetOf(t, "表名¦规则类型", "t¦行数").sheet(name, "表名¦字段¦规则类型¦值列表", "t¦a¦枚举¦=1+1;<b>_y").sheet("# 错误清单", "my own")
	require.NoError(t, b.SetSheetVisible(name, false))
	b = open(t, annotated(t, b.bytes()))

	list, rows := b.list()
	assert.Equal(t, "# 错误清单 2", list)
	assert.Equal(t, []string{"工作表", "单元格", "错误原因"}, rows[0])
	_, target, err := b.GetCellHyperLink(list, "B2")
	require.NoError(t, err)
	assert.Equal(t, `'Ann''s "<规则>"'!D2`, target)
	assert.Contains(t, b.notes(name)["D2"], `"=1+1;<b>_y" 可能是一个值`)
	visible, _ := b.GetSheetVisible(name)
	assert.True(t, visible)
	own, _ := b.GetCellValue("# 错误清单", "A1")
	assert.Equal(t, "my own", own)

	list, _ = open(t, annotated(t, b.bytes(), workbook.WithLanguage(workbook.English))).list()
	assert.Equal(t, "# Mistakes", list)
}

func TestMarksAreWhereTheyCanBeSeen(t *testing.T) {
	b := sheetOf(t, "table¦kind¦min¦strength¦max", "t¦row_count", "u¦row_count¦¦soft")
	require.NoError(t, b.SetColVisible("Sheet1", "C:E", false))
	require.NoError(t, b.SetRowVisible("Sheet1", 3, false))
	invalid := refused(t, replaced(t, b.bytes(), "</sheetData>", `</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>`))
	invalid.Mistakes = append(invalid.Mistakes,
		workbook.Mistake{Sheet: "Sheet1", Cell: "A2", Message: "=ask Ann"}, workbook.Mistake{Sheet: "Sheet1", Cell: "G9", Message: "blank"})
	var copied bytes.Buffer
	require.NoError(t, invalid.Annotate(&copied))

	b = open(t, copied.Bytes())
	assert.Regexp(t, "^⚠ Assay: the cell is merged with A2.*\n⚠ Assay: =ask Ann$", b.notes("Sheet1")["A2"])
	assert.Equal(t, markColour, b.fill("G9"))
	for column, want := range map[string]bool{"C": false, "D": true, "E": false} {
		visible, _ := b.GetColVisible("Sheet1", column)
		assert.Equal(t, want, visible, column)
	}
	visible, _ := b.GetRowVisible("Sheet1", 3)
	assert.True(t, visible)
	formula, _ := b.GetCellFormula("# Mistakes", "C4")
	assert.Empty(t, formula)
}

func TestTheMostMistakesAreAnnotated(t *testing.T) {
	lines := append([]string{"table¦kind"}, slices.Repeat([]string{"t¦rows"}, 1200)...)
	first := annotated(t, sheetOf(t, lines...).bytes())
	var second []byte
	assert.Less(t, allocated(func() { second = annotated(t, first) }), 400e6)
	assert.Len(t, open(t, second).notes("Sheet1"), 1001)
	assert.InEpsilon(t, len(first), len(second), 0.05)
}

func TestAnnotatingAnOddFileDoesNotPanic(t *testing.T) {
	data := sheetOf(t, "table¦kind", "t¦rows").bytes()
	odd := replaced(t, data, "</sheetData>", `<row><c r="A9"/><c r="B3"/></row><row r="4"><c r="C4"/><c r="A4"/></row></sheetData>`)
	invalid := refused(t, edited(t, odd, "xl/workbook.xml", strings.NewReplacer(`sheetId="1"`, `sheetId="0"`).Replace))
	assert.NotPanics(t, func() { _ = invalid.Annotate(&bytes.Buffer{}) })
}
