// Package delimited reads CSV files as people and spreadsheets save them.
package delimited

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/dq/internal/formats/input"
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
func Records(text string, separator byte) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		lines, err := input.NewLines(strings.NewReader(text))
		s := splitter{lines: lines, separator: separator, width: MaxColumns}
		for number := 1; err == nil; number++ {
			var row Row
			row, err = s.splitWhole()
			if err == nil && row.Bytes > 0 && !yield(Record{slices.Clone(row.Cells), int(row.Line), number}, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Record{}, err)
		}
	}
}
