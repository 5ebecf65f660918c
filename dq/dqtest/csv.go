package dqtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/dq/internal/formats/delimited"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

const maxFileBytes = 32 << 20

// CSV returns a table that is read from a file of up to 32 MiB. The first line names the columns.
// The separator is a comma, or else a semicolon, a tab or a bar (|). A quote inside an unquoted cell
// is an ordinary character. An empty cell is NULL, and a row with only empty cells is skipped.
//
// If a column's cells are all integers, all numbers, all true or false, or all ISO 8601 dates or times,
// the column has that type. Any other column is text, including one in which a number has a leading zero.
// See [Table.Types] and [Table.Nulls].
func CSV(name, path string) Table {
	return Table{name: name, nulls: []string{""}, read: func(_ context.Context, table Table) (*content, error) {
		c, err := readCSV(path, table)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return c, nil
	}}
}

// Nulls sets the texts that mean NULL in a [CSV] file, such as "NA". They replace the default, which
// is the empty cell. Nulls has no effect on a table from [Rows].
func (t Table) Nulls(spellings ...string) Table {
	t.nulls = slices.Clone(spellings)
	return t
}

func readCSV(path string, table Table) (*content, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	header, records, err := split(text)
	if err != nil {
		return nil, err
	}
	c := &content{rows: make([][]any, len(records))}
	var columns [][]string
	for i, name := range header {
		cells := make([]string, len(records))
		for j, record := range records {
			cells[j] = record[i]
		}
		name = strings.TrimSpace(name)
		switch {
		case name == "" && isBlank(cells): // spreadsheets often save such empty columns
			continue
		case name == "":
			return nil, fmt.Errorf("column %d has no name; the first line must name every column", i+1)
		case slices.ContainsFunc(c.columns, func(other string) bool { return strings.EqualFold(name, other) }):
			return nil, fmt.Errorf("two columns are named %q; rename one", name)
		}
		isNull := func(cell string) bool { return slices.Contains(table.nulls, cell) }
		values := slices.DeleteFunc(slices.Clone(cells), isNull)
		c.columns = append(c.columns, name)
		c.types = append(c.types, commonType(values))
		columns = append(columns, cells)
	}
	if err := c.declare(table.types); err != nil {
		return nil, err
	}
	for i, cells := range columns {
		for j, cell := range cells {
			c.rows[j] = append(c.rows[j], storedCell(cell, c.types[i], table.nulls))
		}
	}
	return c, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err) // the caller names the path
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileBytes:
		return "", fmt.Errorf("it exceeds the limit of %d MiB for a fixture", maxFileBytes>>20)
	}
	return delimited.Text(data)
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

// split returns the header and the records below it. Each record has as many cells as the header.
func split(text string) (header []string, records [][]string, err error) {
	delimiter := separator(text)
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		delimiter = rune(m[1][0])
		text = text[len("sep=,"):] // keep the line break, so that line numbers stay correct
	}
	for record, err := range delimited.Records(text, delimiter) {
		switch cells := record.Cells; {
		case err != nil:
			return nil, nil, err
		case isBlank(cells) && len(header) != 1:
		case header == nil:
			header = cells
		case len(cells) != len(header):
			const format = "line %d has %d cells and the first has %d; the first line must name the columns, " +
				"every other line must be a whole row, and a cell that contains %q needs quotes"
			return nil, nil, fmt.Errorf(format, record.Line, len(cells), len(header), delimiter)
		default:
			records = append(records, cells)
		}
	}
	if header == nil {
		return nil, nil, errors.New("it is empty; its first line must name the columns")
	}
	return header, records, nil
}

// separatorLine matches the line with which a file declares its separator to Excel.
var separatorLine = regexp.MustCompile(`^sep=([` + delimited.Separators + `])\r?\n`)

// quoted matches a quoted cell. A quote in the middle of a cell does not start one.
var quoted = regexp.MustCompile(`(^|[` + delimited.Separators + `])(?:"[^"]*")+`)

// separator returns the first of comma, semicolon, tab and bar that the header has outside quotes.
// If no row has a bar, a bar in the header is part of the only column's name.
func separator(text string) rune {
	line, rows, _ := strings.Cut(strings.TrimLeft(text, " \r\n"), "\n")
	isOneColumn := strings.TrimSpace(rows) != "" && !strings.Contains(rows, "|")
	line = quoted.ReplaceAllString(line, "$1")
	for _, r := range delimited.Separators {
		if strings.ContainsRune(line, r) && (r != '|' || !isOneColumn) {
			return r
		}
	}
	return ','
}

var plainNumber = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][+-]?\d{1,2})?$`)

func cellType(cell string) rules.ColumnType {
	if plainNumber.MatchString(cell) {
		if strings.ContainsAny(cell, ".eE") {
			return rules.TypeNumber
		}
		if _, err := strconv.ParseInt(cell, 10, 64); err == nil { // a longer one would lose digits
			return rules.TypeInteger
		}
	}
	switch _, form, isTime := period.ParseTime(cell); {
	case strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false"):
		return rules.TypeBoolean
	case isTime && form == period.DateForm:
		return rules.TypeDate
	case isTime:
		return rules.TypeTimestamp
	}
	return rules.TypeText
}

func commonType(cells []string) rules.ColumnType {
	var found []rules.ColumnType
	for _, cell := range cells {
		if t := cellType(cell); !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	slices.Sort(found)
	switch {
	case len(found) == 0:
		return rules.TypeAny
	case len(found) == 1:
		return found[0]
	case slices.Equal(found, []rules.ColumnType{rules.TypeInteger, rules.TypeNumber}),
		slices.Equal(found, []rules.ColumnType{rules.TypeDate, rules.TypeTimestamp}):
		return found[1]
	}
	return rules.TypeText
}

// storedCell leaves numbers as text, because a numeric column converts them.
func storedCell(cell string, typ rules.ColumnType, nulls []string) any {
	switch {
	case slices.Contains(nulls, cell):
		return nil
	case typ == rules.TypeBoolean && cellType(cell) == typ:
		return strings.EqualFold(cell, "true")
	}
	return cell
}
