package workbook

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/formats/delimited"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/phrase"
)

// csvSheet is the name of the one sheet that a CSV file has.
const csvSheet = "CSV"

// openBook opens an .xlsx workbook, or a sheet that was saved as CSV.
func openBook(data []byte, budget *syntax.Budget) (*xlsx.Book, error) {
	if xlsx.IsContainer(data) {
		return xlsx.Open(data, budget)
	}
	text, err := delimited.Text(data)
	if err != nil {
		return nil, phrase.Errorf("the file is not an .xlsx workbook, and %w, or save it as .xlsx", err)
	}
	separator, err := separatorOf(text)
	if err != nil {
		return nil, err
	}
	book := xlsx.NewBook(csvSheet, budget)
	words := newVocabulary()
	width := 0 // the number of cells in the widest header row
	for record, err := range delimited.Records(text, separator) {
		switch {
		case err != nil:
			return nil, err
		case len(record.Cells) <= width:
		case words.areHeaders(record.Cells):
			width = len(record.Cells)
		case width > 0 && !isOwn(record.Cells[0]): // An unquoted list may have spilled into the next column.
			return nil, phrase.Errorf("line %d has %d cells and the headers have %d; "+
				"put a cell that holds %q in double quotes",
				record.Line, len(record.Cells), width, separator)
		}
		for i, cell := range record.Cells {
			if err := book.Add(csvCell(record.Row, i+1, cell)); err != nil {
				return nil, err
			}
		}
	}
	return book, nil
}

// separatorOf returns the separator that produces the earliest header row. Counting characters would not work,
// because there may be titles above that row, and lists contain many commas.
func separatorOf(text string) (best byte, err error) {
	const searched = 64 << 10
	words := newVocabulary()
	bestLine := 0
	for _, separator := range []byte(delimited.Separators) {
		for record, err := range delimited.Records(text[:min(len(text), searched)], separator) {
			if err != nil || (best != 0 && record.Line >= bestLine) {
				break
			}
			if words.areHeaders(record.Cells) {
				best, bestLine = separator, record.Line
			}
		}
	}
	if best == 0 {
		return 0, phrase.Errorf("the file is not an .xlsx workbook or a CSV file with a row of headers " +
			"such as table, column and kind; add the headers, or save it as .xlsx")
	}
	return best, nil
}

func (v *vocabulary) areHeaders(cells []string) bool {
	var row xlsx.Row
	for _, cell := range cells[:min(len(cells), excelize.MaxColumns)] {
		row.Cells = append(row.Cells, textCell(cell))
	}
	return v.isHeaderRow(row)
}

var (
	rowNumber = regexp.MustCompile(`^\d{1,7}$`)
	// A spreadsheet saves the text that a cell displays. If it matches one of these, it is not what was typed.
	scientific = regexp.MustCompile(`^-?\d([.,]\d+)?E\+\d\d+$`)
	errorValue = regexp.MustCompile(`^#(N/A|NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!)$`)
)

func csvCell(row, column int, text string) xlsx.Cell {
	content := xlsx.Content{Text: text}
	switch {
	case rowNumber.MatchString(text):
		content.Type = xlsx.Number
	case scientific.MatchString(text):
		content = xlsx.Damage(text,
			phrase.New("the number was saved as %s, so digits may be lost; write it in full", text))
	case errorValue.MatchString(text):
		content = xlsx.Damage(text,
			phrase.New("the cell shows the error %s; if that is a value, put it in double quotes", text))
	}
	return xlsx.Cell{Row: row, Column: column, Content: content}
}

// asXLSX returns a workbook with the cells of a CSV file, each as text.
func asXLSX(data []byte) ([]byte, error) {
	text, err := delimited.Text(data)
	if err != nil {
		return nil, err
	}
	separator, err := separatorOf(text)
	if err != nil {
		return nil, err
	}
	c := &canvas{File: excelize.NewFile()}
	c.check(c.SetSheetName(c.GetSheetName(0), csvSheet))
	asText := c.style(excelize.Style{})
	for record, err := range delimited.Records(text, separator) {
		c.check(err)
		for i, cell := range record.Cells {
			if strings.TrimSpace(cell) != "" {
				c.put(csvSheet, i+1, record.Row, cell, asText)
			}
		}
	}
	var out bytes.Buffer
	err = c.finish(&out)
	return out.Bytes(), err
}
