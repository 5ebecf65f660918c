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

// CSV is a table from a file of up to 32 MiB whose first line names the columns. Commas separate the
// cells, or else semicolons, tabs or bars (|). A quote inside an unquoted cell is an ordinary character.
// An empty cell is NULL, and a row of nothing but those is left out.
//
// A column whose cells are all integers, numbers, true or false, or ISO 8601 dates or times has that
// type. Any other is text, as is one with a leading zero. See [Table.Types] and [Table.Nulls].
func CSV(name, path string) Table {
	return Table{name: name, nulls: []string{""}, read: func(_ context.Context, table Table) (*content, error) {
		c, err := readCSV(path, table)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return c, nil
	}}
}

// Nulls says how a [CSV] file spells NULL, such as "NA", in place of the empty cell.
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
		switch name = strings.TrimSpace(name); {
		case name == "" && isBlank(cells): // as spreadsheets leave them
			continue
		case name == "":
			return nil, fmt.Errorf("column %d has no name; the first line must name every column", i+1)
		case slices.ContainsFunc(c.columns, func(other string) bool { return strings.EqualFold(name, other) }):
			return nil, fmt.Errorf("two columns are named %q; rename one", name)
		}
		values := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return slices.Contains(table.nulls, cell) })
		c.columns, c.types, columns = append(c.columns, name), append(c.types, commonType(values)), append(columns, cells)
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
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileBytes:
		return "", fmt.Errorf("it exceeds the limit of %d MiB for a fixture", maxFileBytes>>20)
	}
	return delimited.Text(data)
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

// split gives the header, and the records below it, which are as long.
func split(text string) (header []string, records [][]string, err error) {
	between := separator(text)
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		between, text = rune(m[1][0]), text[len("sep=,"):] // its line break stays, for the numbers of the lines
	}
	for record, err := range delimited.Records(text, between) {
		switch cells := record.Cells; {
		case err != nil:
			return nil, nil, err
		case isBlank(cells) && len(header) != 1:
		case header == nil:
			header = cells
		case len(cells) != len(header):
			return nil, nil, fmt.Errorf("line %d has %d cells and the first has %d; the first line must name the columns, "+
				"each other must be a whole row, and a cell that holds %q needs quotes", record.Line, len(cells), len(header), between)
		default:
			records = append(records, cells)
		}
	}
	if header == nil {
		return nil, nil, errors.New("it is empty; its first line must name the columns")
	}
	return header, records, nil
}

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^sep=([` + delimited.Separators + `])\r?\n`)

// quoted finds a cell in quotes. A quote in the middle of a cell opens nothing.
var quoted = regexp.MustCompile(`(^|[` + delimited.Separators + `])(?:"[^"]*")+`)

// separator is the first of a comma, a semicolon, a tab and a bar that the header has outside quotes.
// A bar that no row has is part of the only column's name.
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
	switch slices.Sort(found); {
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

// storedCell leaves numbers as text, which a column of their type converts.
func storedCell(cell string, typ rules.ColumnType, nulls []string) any {
	switch {
	case slices.Contains(nulls, cell):
		return nil
	case typ == rules.TypeBoolean && cellType(cell) == typ:
		return strings.EqualFold(cell, "true")
	}
	return cell
}
