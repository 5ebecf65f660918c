package xlsx

import (
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
)

// NewBook returns a book with one empty sheet and no archive. Fill it with [Book.Add].
func NewBook(sheet string, budget *syntax.Budget) *Book {
	return &Book{Sheets: []string{sheet}, budget: budget, loose: &Sheet{}}
}

// Add adds a cell to a book from [NewBook]. Cells must be added row by row, from left to right.
func (b *Book) Add(c Cell) error {
	s := b.loose
	switch {
	case strings.TrimSpace(c.Text) == "":
		return nil
	case c.Row > excelize.TotalRows || c.Column > excelize.MaxColumns:
		return phrase.Errorf("the file has more rows or columns than a sheet can hold; split it")
	}
	s.Rows = withCell(s.Rows, c)
	s.Width = max(s.Width, c.Column)
	s.Extent = int64(c.Row) * int64(s.Width)
	return b.Spend(2*cellBytes+len(c.Text), 1) // In an archive, a cell is also charged for its XML.
}
