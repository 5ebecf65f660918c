package xlsx

import (
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/formats/syntax"
)

// NewBook gives a book of one sheet that comes from no archive, to be filled by [Book.Add].
func NewBook(sheet string, budget *syntax.Budget) *Book {
	return &Book{Sheets: []string{sheet}, budget: budget, loose: &Sheet{}}
}

// Add puts a cell into a book from [NewBook]. Cells must come in the order in which they are read.
func (b *Book) Add(c Cell) error {
	s := b.loose
	switch {
	case strings.TrimSpace(c.Text) == "":
		return nil
	case c.Row > excelize.TotalRows || c.Column > excelize.MaxColumns:
		return errors.New("the file has more rows or columns than a sheet can hold; split it")
	case len(s.Rows) == 0 || s.Rows[len(s.Rows)-1].Number != c.Row:
		s.Rows = append(s.Rows, Row{Number: c.Row})
	}
	row := &s.Rows[len(s.Rows)-1]
	row.Cells = append(row.Cells, c)
	s.Width = max(s.Width, c.Column)
	s.Extent = int64(c.Row) * int64(s.Width)
	return b.Spend(cellBytes+len(c.Text), 1)
}
