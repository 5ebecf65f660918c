package workbook

import (
	"bytes"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/phrase"
)

// annotation matches a cell that Annotate wrote. Reading skips such cells.
var annotation = regexp.MustCompile(`^⚠ [A-Z]{1,3}\d+: `)

const mistakesSheet = "# Mistakes"

// cellMemoryBytes is the approximate memory that excelize uses for a cell, even an empty one.
const cellMemoryBytes = 128

// Annotate writes a copy of the workbook that was read, with a message next to each row that has mistakes, and a
// sheet that lists all of them. The copy can be corrected and read again without removing the messages. The copy of
// a CSV file is also an .xlsx workbook.
//
// Annotate returns an error if the file could not be opened as a workbook, or if its sheets, including their empty
// cells, are too large to copy within the limits.
func (e *Error) Annotate(to io.Writer) (err error) {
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
	c.check(c.DeleteSheet(mistakesSheet))
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		if !isOwn(name) {
			e.annotateSheet(c, name, sheets[name])
		}
	}
	list := [][]string{{"Sheet", "Cell", "Mistake"}}
	for _, m := range e.Mistakes {
		list = append(list, []string{m.Sheet, m.Cell, shortened(m.Message)})
	}
	c.addSheet(mistakesSheet, list, true)
	index, err := c.GetSheetIndex(mistakesSheet)
	c.check(err)
	c.SetActiveSheet(index)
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

func (e *Error) annotateSheet(c *canvas, name string, sheet xlsx.Sheet) {
	free := 1 // the first column to the right of the author's cells
	for _, row := range sheet.Rows {
		for _, cell := range row.Cells {
			if annotation.MatchString(cell.Text) {
				c.put(name, cell.Column, cell.Row, "", 0)
			} else {
				free = max(free, cell.Column+1, cell.Through+1)
			}
		}
	}
	reasons := map[int][]string{}
	for _, m := range e.Mistakes {
		if _, row, err := excelize.CellNameToCoordinates(m.Cell); err == nil && m.Sheet == name {
			reasons[row] = append(reasons[row], "⚠ "+m.Cell+": "+m.Message)
		}
	}
	if len(reasons) == 0 || free > excelize.MaxColumns {
		return
	}
	const width = 90
	red := c.style(excelize.Style{
		Font:      &excelize.Font{Family: font, Size: fontSize, Color: "C00000"},
		Alignment: &excelize.Alignment{Vertical: "top", WrapText: true},
	})
	for _, row := range slices.Sorted(maps.Keys(reasons)) {
		for i, reason := range reasons[row] {
			reasons[row][i] = shortened(reason)
		}
		text := strings.Join(reasons[row], "\n")
		c.put(name, free, row, text, red)
		c.makeRoom(name, row, linesOf(text, width))
	}
	c.check(c.SetColWidth(name, columnName(free), columnName(free), width))
}

// shortened cuts the middle out of a long message, so that a message that quotes a long cell stays readable.
func shortened(message string) string {
	const most = 600
	if runes := []rune(display.Line(message)); len(runes) > most {
		return string(runes[:most/2]) + " … " + string(runes[len(runes)-most/2:])
	}
	return display.Line(message)
}
