package delimited

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/phrase"
)

func TestRecordsAgreeWithPackageCSV(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"x", " ", ",", `"`, `""`, "\n", "\r\n", "x,x\n", `"x",`}), 0, 20)
	all := func(records iter.Seq2[Record, error]) (found []any) {
		for record, err := range records {
			found = append(found, record, fmt.Sprint(err))
		}
		return found
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		require.Equal(t, all(csvRecords(text, ',')), all(Records(text, ',')))
	})
}

// csvRecords is like Records, but it is built on package csv, so it is an independent check.
func csvRecords(text string, separator rune) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma = separator
		r.FieldsPerRecord = -1
		r.LazyQuotes = true
		for innerBreaks := 0; ; {
			start := r.InputOffset()
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(Record{}, err)
				return
			}
			line, _ := r.FieldPos(0)
			if err := checkQuotes(text[start:r.InputOffset()], cells, separator); err != nil {
				yield(Record{}, phrase.Errorf("line %d: %w", line, err))
				return
			}
			if !yield(Record{Cells: cells, Line: line, Row: line - innerBreaks}, nil) {
				return
			}
			for _, cell := range cells {
				innerBreaks += strings.Count(cell, "\n")
			}
		}
	}
}

// checkQuotes compares a record's cells with its text. LazyQuotes accepts too much: a quote that is
// never closed would make all later rows part of its cell.
func checkQuotes(text string, cells []string, separator rune) error {
	if !strings.Contains(text, `"`) {
		return nil
	}
	text = strings.TrimLeft(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, cell := range cells {
		switch {
		case strings.HasPrefix(text, `"`):
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		case strings.HasPrefix(strings.TrimSpace(cell), `"`):
			return phrase.Errorf("cell %d has a space before its opening quote; remove the space", i+1)
		}
		rest, matches := strings.CutPrefix(text, cell)
		if !matches {
			return phrase.Errorf("cell %d starts with a quote, so it must end with one; "+
				"double each quote inside it", i+1)
		}
		text = strings.TrimPrefix(rest, string(separator))
	}
	return nil
}
