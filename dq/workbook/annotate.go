package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

// annotation matches a cell that Annotate wrote, which reading passes over.
var annotation = regexp.MustCompile(`^⚠ [A-Z]{1,3}\d+: `)

const mistakesSheet = "# Mistakes"

// heldCellBytes is about what excelize spends on a cell, even an empty one.
const heldCellBytes = 128

// Annotate writes a copy of the workbook that was read, with the reasons beside each row that has
// mistakes, and a sheet that lists them all. The copy can be corrected and read as it is. That of a CSV file
// is an .xlsx workbook too.
// It fails if the file could not be opened as a workbook, or reaches too far to copy within the limits.
func (e *Error) Annotate(to io.Writer) (err error) {
	if e.original == nil {
		return errors.New("the file could not be opened as a workbook, so there is nothing to annotate")
	}
	sheets, err := e.sheets()
	if err != nil {
		return fmt.Errorf("annotating the workbook: %w", err)
	}
	defer func() { // excelize trusts the parts of a file to agree
		if cause := recover(); cause != nil {
			err = fmt.Errorf("annotating the workbook: it is damaged: %v", cause)
		}
	}()
	data := e.original
	if !xlsx.IsContainer(data) {
		if data, err = asXLSX(data); err != nil {
			return fmt.Errorf("annotating the CSV file: %w", err)
		}
	}
	limit := int64(e.limits.budget().ExpandedBytes)
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return fmt.Errorf("annotating the workbook: %w", err)
	}
	c := &canvas{File: f}
	c.dropMissingStyles()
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

// sheets reads every sheet again, and makes sure that excelize can hold them all.
func (e *Error) sheets() (map[string]xlsx.Sheet, error) {
	budget := e.limits.budget()
	book, err := openBook(e.original, budget)
	if err != nil {
		return nil, err
	}
	sheets, room := map[string]xlsx.Sheet{}, int64(budget.ExpandedBytes/heldCellBytes)
	for i, name := range book.Sheets {
		if sheets[name], err = book.Sheet(i); err != nil {
			return nil, err
		}
		if room -= sheets[name].Extent + int64(len(e.Mistakes)*sheets[name].Width); room < 0 {
			return nil, fmt.Errorf("with its empty cells, the sheet %q passes the limit of %d bytes; delete what stands far from the rules", name, budget.ExpandedBytes)
		}
	}
	return sheets, nil
}

func (e *Error) annotateSheet(c *canvas, name string, sheet xlsx.Sheet) {
	free := 1 // the first column after all that is the author's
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
	red := c.style(excelize.Style{Font: &excelize.Font{Family: font, Size: fontSize, Color: "C00000"}, Alignment: &excelize.Alignment{Vertical: "top", WrapText: true}})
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

// shortened keeps a message that quotes a long cell readable.
func shortened(message string) string {
	const most = 600
	if runes := []rune(display.Line(message)); len(runes) > most {
		return string(runes[:most/2]) + " … " + string(runes[len(runes)-most/2:])
	}
	return display.Line(message)
}
