package workbook

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// sheetName is the name of a sheet that is written, in each language.
type sheetName struct{ english, chinese string }

var (
	rulesSheet       = sheetName{"Rules", "规则"}
	suitesSheet      = sheetName{"Suites", "规则集"}
	definitionsSheet = sheetName{"Definitions", "定义"}
	examplesSheet    = sheetName{"Examples", "示例"}
	kindsSheet       = sheetName{"Kinds", "规则类型说明"}
	guideSheet       = sheetName{"Guide", "填写说明"}
)

func (n sheetName) in(l Language) string { return l.pick(n.english, n.chinese) }

func (n sheetName) is(name string) bool { return name == n.english || name == n.chinese }

func isGuide(name string) bool { return kindsSheet.is(name) || guideSheet.is(name) }

// The columns that each sheet starts with.
const (
	suiteHeaders      = "suite table suite.where period timezone owner"
	blankSuiteHeaders = suiteHeaders + " " + schemaHeader + " " + tablesHeader + " time_column monitor"
	definitionHeaders = "defines.template defines.element defines.format kind pattern"

	blankDefinitionHeaders = definitionHeaders + " expect strength min max values format where description"
)

// save writes the rows to their sheets. A blank workbook has every column. Any other workbook has the common
// columns and those that its rows use.
func (w *writer) save(to io.Writer, blank bool) error {
	c := &canvas{File: excelize.NewFile()}
	c.check(c.SetSheetName(c.GetSheetName(0), rulesSheet.in(w.language)))
	c.check(c.SetCustomProps(excelize.CustomProperty{Name: versionProperty, Value: strconv.Itoa(version)}))
	c.check(c.SetDocProps(&excelize.DocProperties{Creator: "Assay"}))
	if blank {
		w.addBlankSheets(c)
	} else {
		w.addTable(c, rulesSheet, w.headersNamed(commonHeaders), w.rules)
		w.addTable(c, suitesSheet, w.headersNamed(suiteHeaders), w.suites)
	}
	if len(w.definitions) > 0 {
		w.addTable(c, definitionsSheet, w.headersNamed(definitionHeaders), w.definitions)
	}
	c.addSheet(kindsSheet.in(w.language), w.kindsGuide(), true)
	c.addSheet(guideSheet.in(w.language), w.columnsGuide(), true)
	return c.finish(to)
}

func (w *writer) headersNamed(names string) []*header {
	return lists.Map(strings.Fields(names), func(name string) *header { return w.named[name] })
}

func (w *writer) addBlankSheets(c *canvas) {
	ofRules := w.addFolded(c, rulesSheet, commonHeaders, ofRule)
	w.addFolded(c, suitesSheet, blankSuiteHeaders, ofSuite)
	w.addFolded(c, definitionsSheet, blankDefinitionHeaders, ofRule)
	examples, err := w.examples()
	c.check(err)
	// Use the same columns as the Rules sheet, so that a row can be copied there.
	w.addTable(c, examplesSheet, ofRules, examples)
}

// addFolded writes the named headers, and folds all others of a role away behind them. It returns all of them.
func (w *writer) addFolded(c *canvas, sheet sheetName, names string, rest role) []*header {
	headers := w.headersNamed(names)
	shown := len(headers)
	for _, h := range w.headers {
		if h.role == rest && !slices.Contains(headers, h) {
			headers = append(headers, h)
		}
	}
	w.addTable(c, sheet, headers, nil)
	c.afterwards(func(e *xlsx.Editor) error { return e.Fold(sheet.in(w.language), shown+1, len(headers)) })
	return headers
}

// wideHeaders get wide columns even when they are empty.
const wideHeaders = "table column kind expect values where description sql suite.where query"

// addTable writes rows under the given headers, and any others that they use.
func (w *writer) addTable(c *canvas, sheet sheetName, headers []*header, rows []row) {
	widths := map[string]int{} // how many columns each header needs
	for _, cells := range rows {
		w.escapeHeaderWords(cells)
		for name, text := range cells {
			widths[name] = max(widths[name], len(split(text)))
		}
	}
	for _, h := range w.headers {
		if widths[h.name] > 0 && !slices.Contains(headers, h) {
			headers = append(headers, h)
		}
	}
	headers = slices.Concat(headers, w.remarkHeaders(rows))
	table := make([][]string, 1, len(rows)+1)
	starts := map[string]int{}
	for _, h := range headers {
		starts[h.name] = len(table[0])
		if len(utf16.Encode([]rune(h.ownTitle))) > excelize.TotalCellChars { // excelize would cut it silently.
			c.check(phrase.Errorf("the key %.40q of a remark is too long for a header; shorten it", h.ownTitle))
		}
		table[0] = append(table[0], w.titles(h, widths[h.name])...)
	}
	for _, cells := range rows {
		line := make([]string, len(table[0]))
		for name, text := range cells {
			copy(line[starts[name]:], split(text))
		}
		table = append(table, line)
	}
	c.addSheet(sheet.in(w.language), table, false)
	for _, h := range headers {
		if widths[h.name] == 0 && slices.Contains(strings.Fields(wideHeaders), h.name) {
			name := columnName(starts[h.name] + 1)
			c.check(c.SetColWidth(sheet.in(w.language), name, name, 16))
		}
		w.addDropDown(c, sheet.in(w.language), starts[h.name]+1, h)
	}
}

// titles returns the text of a header, and that of each further column that its longest cell needs.
func (w *writer) titles(h *header, columns int) []string {
	first, further := h.ownTitle, "#"+continuedRemark
	if first == "" {
		first = w.language.header(h)
		further = first + continuedRemark
	}
	return append([]string{first}, slices.Repeat([]string{further}, max(columns-1, 0))...)
}

// escapeHeaderWords escapes the cells of a row that would be read as a header row. An example is a suite named
// "table" whose owner is "owner".
func (w *writer) escapeHeaderWords(cells row) {
	var written xlsx.Row
	for _, text := range cells {
		written.Cells = append(written.Cells, textCell(text))
	}
	if cells[kindHeader] != "" || !w.isHeaderRow(written) {
		return
	}
	for name, text := range cells {
		if h, _ := w.find(text); h == nil {
			continue
		}
		shape := field.Text
		if h := w.named[name]; h != nil {
			shape = h.shape
		}
		parts := fragmentBreaks.Split(text, 2)
		switch {
		case shape == field.Params || shape == field.Types:
			cells[name] = "{" + text + "}"
		case shape == field.Fragments && len(parts) == 2:
			cells[name] = exactly(parts[0]) + fragmentBreak + parts[1]
		default:
			cells[name] = exactly(text)
		}
	}
}
