package workbook

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// annotation matches a cell in which Annotate used to write its reasons. Reading skips such cells.
var annotation = regexp.MustCompile(`^⚠ [A-Z]{1,3}\d+: `)

// cellMemoryBytes is the approximate memory that excelize uses for a cell, even an empty one.
const cellMemoryBytes = 128

// Annotate writes a copy of the workbook that was read. Each cell with a mistake is coloured, and has the reason in a
// note. The copy opens at a sheet that lists the mistakes, with a link to each cell. It can be corrected and read again
// without removing anything, and annotating it again replaces the marks. The copy of a CSV file is also an .xlsx
// workbook.
//
// The text is in the language that [WithLanguage] gave for reading, or else in that of the workbook's headers.
//
// Annotate returns an error if the file could not be opened as a workbook, or if its sheets, including their empty
// cells, are too large to copy within the limits.
func (e *Error) Annotate(to io.Writer) error { return e.language.translate(e.annotate(to)) }

func (e *Error) annotate(to io.Writer) (err error) {
	if e.original == nil {
		return phrase.Errorf("the file could not be opened as a workbook, so there is nothing to annotate")
	}
	sheets, err := e.sheets()
	if err != nil {
		return phrase.Errorf("annotating the workbook: %w", err)
	}
	defer func() { // excelize can panic if the parts of a file are inconsistent.
		if cause := recover(); cause != nil {
			err = phrase.Errorf("annotating the workbook: it is damaged: %v", cause)
		}
	}()
	data := e.original
	if !xlsx.IsContainer(data) {
		data, err = asXLSX(data)
		if err != nil {
			return phrase.Errorf("annotating the CSV file: %w", err)
		}
	}
	limit := int64(e.limits.budget().ExpandedBytes)
	options := excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit}
	f, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return phrase.Errorf("annotating the workbook: %w", err)
	}
	c := &canvas{File: f}
	c.detectMissingStyles()
	c.clearMarkFills()
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		if isListOfMistakes(name, sheets[name]) {
			c.check(c.DeleteSheet(name))
			continue
		}
		if !isOwn(name) {
			c.clearAnnotations(name, sheets[name])
		}
		c.mark(name, e.reasonsIn(name))
	}
	e.addList(c)
	return c.finish(to)
}

// sheets reads every sheet again, and checks that excelize can load them all within the limit.
func (e *Error) sheets() (map[string]xlsx.Sheet, error) {
	budget := e.limits.budget()
	book, err := openBook(e.original, budget)
	if err != nil {
		return nil, err
	}
	sheets := map[string]xlsx.Sheet{}
	cellsLeft := int64(budget.ExpandedBytes / cellMemoryBytes)
	for i, name := range book.Sheets {
		sheet, err := book.Sheet(i)
		if err != nil {
			return nil, err
		}
		sheets[name] = sheet
		cellsLeft -= sheet.Extent + int64(len(e.Mistakes)*sheet.Width)
		if cellsLeft < 0 {
			return nil, phrase.Errorf("with its empty cells, the sheet %q exceeds the limit of %d bytes; "+
				"delete the cells that are far from the rules", name, budget.ExpandedBytes)
		}
	}
	return sheets, nil
}

func (c *canvas) clearAnnotations(name string, sheet xlsx.Sheet) {
	for _, row := range sheet.Rows {
		for _, cell := range row.Cells {
			if annotation.MatchString(cell.Text) {
				c.put(name, cell.Column, cell.Row, "", 0)
			}
		}
	}
}

func (e *Error) reason(m Mistake) string { return shortened(e.textOf(m).In(e.audience.tag())) }

// reasonsIn returns the mistakes in the cells of a sheet.
func (e *Error) reasonsIn(sheet string) (reasons []cellReason) {
	for _, m := range e.Mistakes {
		if column, row, err := excelize.CellNameToCoordinates(m.Cell); err == nil && m.Sheet == sheet {
			reasons = append(reasons, cellReason{xlsx.Cell{Row: row, Column: column}, e.reason(m)})
		}
	}
	return reasons
}

func listTitles(l Language) []string { return l.sayAll("Sheet", "Cell", "Mistake") }

// isListOfMistakes reports whether Annotate wrote a sheet. The name alone could also be the author's choice.
func isListOfMistakes(name string, sheet xlsx.Sheet) bool {
	if !isOwn(name) || len(sheet.Rows) == 0 {
		return false
	}
	titles := lists.Map(sheet.Rows[0].Cells, func(c xlsx.Cell) string { return c.Text })
	return slices.ContainsFunc(phrase.Languages(), func(tag phrase.Language) bool {
		l := Language(tag)
		own := listTitles(l)
		return strings.HasPrefix(name, listName(l)) && slices.Equal(titles[:min(len(titles), len(own))], own)
	})
}

func listName(l Language) string { return "# " + l.say("sheet|Mistakes") }

// addList adds the sheet that lists the mistakes, and makes the workbook open at it.
func (e *Error) addList(c *canvas) {
	name := listName(e.audience)
	for n := 2; c.hasSheet(name); n++ {
		name = listName(e.audience) + " " + strconv.Itoa(n)
	}
	rows := [][]string{listTitles(e.audience)}
	for _, m := range e.Mistakes {
		rows = append(rows, []string{m.Sheet, m.Cell, e.reason(m)})
	}
	c.addSheet(name, rows, true)
	link := c.style(excelize.Style{
		Font:      &excelize.Font{Family: font, Size: fontSize, Color: "0563C1", Underline: "single"},
		Alignment: &excelize.Alignment{Vertical: "top"},
	})
	for i, m := range e.Mistakes {
		if !c.hasSheet(m.Sheet) {
			continue
		}
		from, text := xlsx.Cell{Row: i + 2, Column: 2}, m.Cell
		if text == "" {
			from.Column, text = 1, m.Sheet
		}
		target := "'" + strings.ReplaceAll(m.Sheet, "'", "''") + "'!" + cmp.Or(m.Cell, "A1")
		c.put(name, from.Column, from.Row, text, link)
		c.check(c.SetCellHyperLink(name, from.Name(), target, "Location", excelize.HyperlinkOpts{Display: &text}))
	}
	index, err := c.GetSheetIndex(name)
	c.check(err)
	c.SetActiveSheet(index)
}

// shortened cuts the middle out of a long message, so that a message that quotes a long cell stays readable.
func shortened(message string) string {
	const most = 600
	if runes := []rune(display.Line(message)); len(runes) > most {
		return string(runes[:most/2]) + " … " + string(runes[len(runes)-most/2:])
	}
	return display.Line(message)
}
