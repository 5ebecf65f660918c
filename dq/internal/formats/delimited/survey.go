package delimited

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/cells"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

// Survey finds the columns of a Table, and their types, from all its rows.
type Survey struct {
	Rows        int64 // that have no Problem
	HasProblems bool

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

// Survey reads the remaining rows. Other cores cut the lines that have no quote, and find their types.
func (t *Table) Survey(ctx context.Context, nulls []string) (*Survey, error) {
	whole := NewSurvey(t.Header, nulls)
	var parts []*Survey
	var consumers []record.Consumer
	shares := record.UsefulConsumers()
	for share := range shares {
		part := NewSurvey(t.Header, nulls)
		own := &Table{SkipBlank: t.SkipBlank, splitter: splitter{separator: t.separator, width: t.width}}
		parts = append(parts, part)
		consumers = append(consumers, func(plain *record.Row) error {
			if plain.Line%int64(shares) != int64(share) {
				return nil
			}
			return part.addFrom(own, plain.Cells[0].Text, plain.Line)
		})
	}
	err := input.Deliver(ctx, 1, func(plain *input.Queue) error { return t.sortLines(plain, whole) }, consumers...)
	for _, part := range parts {
		whole.merge(part)
	}
	return whole, err
}

// sortLines queues each line that has no quote, and adds the other rows to a survey.
func (t *Table) sortLines(plain *input.Queue, quoted *Survey) error {
	for {
		line, err := t.lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case isPlain(line):
			row, err := plain.Add(t.lines.Number, len(line))
			if err != nil {
				return err
			}
			row.Cells[0].Text = line
		default:
			if err := quoted.addFrom(t, line, t.lines.Number); err != nil {
				return err
			}
		}
	}
}

// addFrom adds the row that starts with a line.
func (s *Survey) addFrom(t *Table, line string, number int64) error {
	row, err := t.splitFrom(line, number)
	switch {
	case err != nil || !t.accepts(&row):
	case row.Problem != nil:
		s.HasProblems = true
	default:
		s.Add(row.Cells)
	}
	return err
}

func (s *Survey) merge(part *Survey) {
	s.Rows += part.Rows
	s.HasProblems = s.HasProblems || part.HasProblems
	for i := range s.forms {
		s.forms[i] |= part.forms[i]
		s.used[i] = s.used[i] || part.used[i]
	}
}

// Add takes the cells of a Row that has no Problem.
func (s *Survey) Add(row []string) {
	s.Rows++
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
			return nil, phrase.Errorf("column %d has no name; the first line must name every column", i+1)
		case seen[folded]:
			return nil, phrase.Errorf("two columns are named %q; rename one", name)
		case name != "":
			seen[folded] = true
			columns = append(columns, Column{Name: name, Index: i, Forms: s.forms[i]})
		}
	}
	return columns, nil
}
