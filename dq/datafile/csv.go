package datafile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/cells"
	"github.com/assay/assay/dq/internal/formats/delimited"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

// csvFile is what was found by reading a CSV file for the first time.
type csvFile struct {
	settings
	text        input.Text
	header      []string
	columns     []delimited.Column
	rows        int64
	hasProblems bool
}

func (s settings) describeCSV(ctx context.Context, version input.Version) (input.Contents, error) {
	if s.separator < 0 || s.separator > unicode.MaxASCII || strings.ContainsRune("\"\r\n", s.separator) {
		const format = "%q cannot be the separator; use an ASCII character other than a quote or a line break"
		return input.Contents{}, phrase.Errorf(format, s.separator)
	}
	f := &csvFile{settings: s}
	var err error
	f.text, err = input.ReadText(ctx, version, func(lines *input.Lines) error { return f.survey(ctx, lines) })
	if err != nil {
		return input.Contents{}, err
	}
	contents := input.Contents{Rows: f.rows, HasProblems: f.hasProblems, Read: f.read}
	for _, column := range f.columns {
		contents.Columns = append(contents.Columns, cells.Column(column.Name, column.Forms.Kind()))
	}
	return contents, nil
}

func (f *csvFile) survey(ctx context.Context, lines *input.Lines) error {
	table, err := delimited.NewTable(lines, byte(f.separator))
	if err != nil {
		return err
	}
	f.header = table.Header
	survey, err := table.Survey(ctx, f.nulls)
	if err != nil {
		return err
	}
	f.rows, f.hasProblems = survey.Rows, survey.HasProblems
	f.columns, err = survey.Columns()
	return err
}

func (f *csvFile) read(ctx context.Context, wanted []int, rows *input.Queue) error {
	readers := make([]cells.Reader, len(f.columns))
	for _, i := range wanted {
		readers[i] = cells.ReaderOf(f.columns[i].Forms.Kind())
	}
	return f.text.Reread(ctx, func(lines *input.Lines) error {
		table, err := delimited.NewTable(lines, byte(f.separator))
		if err != nil {
			return err
		}
		if !slices.Equal(table.Header, f.header) {
			return input.ErrChanged
		}
		for {
			from, err := table.Next()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			row, err := rows.Add(from.Line, from.Bytes)
			if err != nil {
				return err
			}
			if !f.fill(row, from, wanted, readers) {
				return input.ErrChanged
			}
		}
	})
}

// fill returns false if the row does not agree with the survey.
func (f *csvFile) fill(row *record.Row, from delimited.Row, wanted []int, readers []cells.Reader) bool {
	if from.Problem != nil {
		row.Problem = from.Problem
		return f.hasProblems
	}
	for _, i := range wanted {
		text := from.Cells[f.columns[i].Index]
		if slices.Contains(f.nulls, text) {
			row.Cells[i] = record.Cell{}
		} else if !readers[i](text, &row.Cells[i]) {
			return false
		}
	}
	return true
}
