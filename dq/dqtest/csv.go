package dqtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/formats/cells"
	"github.com/assay/assay/dq/internal/formats/delimited"
	"github.com/assay/assay/dq/internal/formats/input"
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
	survey := delimited.NewSurvey(header, table.nulls)
	for _, record := range records {
		survey.Add(record)
	}
	columns, err := survey.Columns()
	if err != nil {
		return nil, err
	}
	c := &content{rows: make([][]any, len(records))}
	for _, column := range columns {
		c.columns = append(c.columns, column.Name)
		c.types = append(c.types, commonType(column.Forms))
	}
	if err := c.declare(table.types); err != nil {
		return nil, err
	}
	for j, record := range records {
		for i, column := range columns {
			c.rows[j] = append(c.rows[j], storedCell(record[column.Index], c.types[i], table.nulls))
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

// split returns the header and the records below it. Each record has as many cells as the header.
func split(text string) (header []string, records [][]string, err error) {
	lines, err := input.NewLines(strings.NewReader(text))
	if err != nil {
		return nil, nil, err
	}
	table, err := delimited.NewTable(lines, 0)
	if err != nil {
		return nil, nil, err
	}
	table.SkipBlank = true
	for {
		row, err := table.Next()
		switch {
		case errors.Is(err, io.EOF):
			return table.Header, records, nil
		case err != nil || row.Problem != nil:
			return nil, nil, cmp.Or(err, row.Problem)
		}
		records = append(records, slices.Clone(row.Cells))
	}
}

func commonType(forms cells.Form) rules.ColumnType {
	kind := forms.Kind()
	if kind == dialect.Dynamic && forms != 0 { // SQLite can hold times with and without an offset in one column.
		return rules.TypeTimestamp
	}
	return typeOf(dialect.Type{Kind: kind})
}

// storedCell leaves numbers as text, because a numeric column converts them.
func storedCell(cell string, typ rules.ColumnType, nulls []string) any {
	switch {
	case slices.Contains(nulls, cell):
		return nil
	case typ == rules.TypeBoolean && cells.FormOf(cell) == cells.Boolean:
		return strings.EqualFold(cell, "true")
	}
	return cell
}
