// Package delimited reads CSV files as people and spreadsheets save them.
package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/internal/phrase"
)

// Separators lists the separators that a file may use, the most likely first.
const Separators = ",;\t|"

// ErrNotText means that a file is binary, or in an unsupported encoding.
var ErrNotText = phrase.Errorf("it is not UTF-8 text; save it as CSV in UTF-8")

// Text converts a file in UTF-8, or in UTF-16 with a byte order mark, to UTF-8 whose lines end with \n.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", ErrNotText
	}
	if !bytes.Contains(data, []byte("\n")) { // lines end with \r, as on classic Mac OS
		return strings.ReplaceAll(string(data), "\r", "\n"), nil
	}
	return string(data), nil
}

// Record is the cells of one row.
type Record struct {
	Cells []string
	Line  int // the line on which the record starts, counted from 1
	Row   int // the row number in a spreadsheet, which counts blank rows but not line breaks inside cells
}

// Records yields the rows, skipping empty lines, and stops at the first error. If a cell does not start
// with a quote, a quote inside it is an ordinary character, as in 27" monitor.
func Records(text string, separator rune) iter.Seq2[Record, error] {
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
