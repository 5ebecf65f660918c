package delimited

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/cells"
)

// Survey finds the columns of a Table, and their types, from all its rows.
type Survey struct {
	header []string
	nulls  []string
	forms  []cells.Form
	used   []bool // for a column without a name, whether it has a cell that is not blank
}

// Column is a column that has a name.
type Column struct {
	Name  string
	Index int        // of its cell in a Row
	Forms cells.Form // of its cells that are not NULL
}

// NewSurvey starts a survey. The nulls are the texts that mean NULL.
func NewSurvey(header, nulls []string) *Survey {
	n := len(header)
	return &Survey{header: header, nulls: nulls, forms: make([]cells.Form, n), used: make([]bool, n)}
}

// Add takes the cells of a Row that has no Problem.
func (s *Survey) Add(row []string) {
	for i, cell := range row {
		switch {
		case s.header[i] == "":
			s.used[i] = s.used[i] || strings.TrimSpace(cell) != ""
		case s.forms[i]&cells.Text == 0 && !slices.Contains(s.nulls, cell): // One text makes the column text.
			s.forms[i] |= cells.FormOf(cell)
		}
	}
}

// Columns returns the result. It leaves out empty columns without a name, which spreadsheets often save.
func (s *Survey) Columns() ([]Column, error) {
	var columns []Column
	seen := map[string]bool{}
	for i, name := range s.header {
		folded := strings.ToLower(strings.ToUpper(name))
		switch {
		case s.used[i]:
			return nil, fmt.Errorf("column %d has no name; the first line must name every column", i+1)
		case seen[folded]:
			return nil, fmt.Errorf("two columns are named %q; rename one", name)
		case name != "":
			seen[folded] = true
			columns = append(columns, Column{Name: name, Index: i, Forms: s.forms[i]})
		}
	}
	return columns, nil
}
