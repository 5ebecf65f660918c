package delimited

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

// MaxColumns is the limit on the number of columns of a Table.
const MaxColumns = 100_000

// Table reads a file whose first row names its columns. It keeps one row in memory, and can go on after a bad row.
type Table struct {
	Header []string
	// SkipBlank makes Next skip empty lines, and also rows of empty cells if there are several columns.
	SkipBlank bool

	splitter
}

// Row is a row of a Table.
type Row struct {
	Line    int64    // where the row starts, from 1
	Cells   []string // one for each column, unless there is a Problem; the next row overwrites them
	Bytes   int      // the length of the row's text
	Problem error    // why the row could not be read; its text starts with the line
}

// NewTable reads the header. If the separator is 0, it finds the separator from the start of the file.
func NewTable(lines *input.Lines, separator byte) (*Table, error) {
	if m := separatorLine.FindStringSubmatch(lines.Start); m != nil {
		if _, err := lines.Next(); err != nil {
			return nil, err
		}
		if separator == 0 {
			separator = m[1][0]
		}
	}
	if separator == 0 {
		separator = findSeparator(lines.Start)
	}
	t := &Table{splitter: splitter{lines: lines, separator: separator, width: MaxColumns}}
	for {
		row, err := t.splitWhole()
		switch {
		case errors.Is(err, io.EOF):
			return nil, phrase.Errorf("it is empty; its first line must name the columns")
		case err != nil:
			return nil, err
		case !isBlank(row.Cells):
			return t, t.setHeader(row.Cells)
		}
	}
}

func (t *Table) setHeader(cells []string) error {
	for _, cell := range cells {
		name := strings.TrimSpace(cell)
		if strings.Contains(name, "\r") { // Otherwise several rows would be taken for the header.
			return phrase.Errorf(`some lines end with \r and others with \n; save it with one kind of line break`)
		}
		t.Header = append(t.Header, name)
	}
	t.width = len(cells)
	return nil
}

// Next returns the next row, or io.EOF.
func (t *Table) Next() (Row, error) {
	for {
		row, err := t.split()
		if err != nil || t.accepts(&row) {
			return row, err
		}
	}
}

// accepts returns false if the row that was just split is only spacing. It gives the row a Problem if it has the
// wrong number of cells.
func (t *Table) accepts(row *Row) bool {
	switch {
	case row.Problem != nil:
	case t.skips(row):
		return false
	case t.count != t.width:
		const format = "line %d has %d cells and the first has %d; the first line must name the columns, " +
			"every other line must be a whole row, and a cell that contains %q needs quotes"
		row.Problem = phrase.Errorf(format, row.Line, t.count, t.width, t.separator)
	}
	return true
}

// skips reports whether a row is only spacing. With one column, an empty line is how databases write a NULL.
func (t *Table) skips(row *Row) bool {
	if t.width == 1 {
		return t.SkipBlank && row.Bytes == 0
	}
	return (t.SkipBlank || t.count == 1) && isBlank(row.Cells)
}

func isBlank(cells []string) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			return false
		}
	}
	return true
}

// separatorLine matches the line with which a file declares its separator to Excel.
var separatorLine = regexp.MustCompile(`^sep=([` + Separators + `])\r?\n`)

// quoted matches a quoted cell. A quote in the middle of a cell does not start one.
var quoted = regexp.MustCompile(`(^|[` + Separators + `])(?:"[^"]*")+`)

// findSeparator returns the first of comma, semicolon, tab and bar that the header has outside quotes.
// If no row has a bar, a bar in the header is part of the only column's name.
func findSeparator(text string) byte {
	line, rows, _ := strings.Cut(strings.TrimLeft(text, " \r\n"), "\n")
	isOneColumn := strings.TrimSpace(rows) != "" && !strings.Contains(rows, "|")
	line = quoted.ReplaceAllString(line, "$1")
	for _, separator := range []byte(Separators) {
		if strings.IndexByte(line, separator) >= 0 && (separator != '|' || !isOneColumn) {
			return separator
		}
	}
	return ','
}
