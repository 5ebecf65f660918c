//go:build clickhouse

package chdbsql

import (
	"database/sql/driver"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var unescape = strings.NewReplacer(
	`\\`, `\`, `\'`, `'`, `\t`, "\t", `\n`, "\n", `\r`, "\r", `\b`, "\b", `\f`, "\f", `\0`, "\x00",
)

// rows reads the format TabSeparatedWithNamesAndTypes.
type rows struct {
	names, types []string
	rest         string
}

func newRows(output string) *rows {
	r := &rows{rest: output}
	r.names = r.line()
	r.types = r.line()
	return r
}

func (r *rows) line() []string {
	line, rest, found := strings.Cut(r.rest, "\n")
	if !found {
		return nil
	}
	r.rest = rest
	return strings.Split(line, "\t")
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.names))
	for i, name := range r.names {
		names[i] = unescape.Replace(name)
	}
	return names
}

// ColumnTypeDatabaseTypeName returns the whole type, such as Nullable(Decimal(9, 2)).
func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return unescape.Replace(r.types[i]) }

func (r *rows) Next(dest []driver.Value) (err error) {
	cells := r.line()
	if cells == nil {
		return io.EOF
	}
	if len(cells) != len(r.types) {
		return fmt.Errorf("chdbsql: a row has %d values for %d columns", len(cells), len(r.types))
	}
	for i, cell := range cells {
		dest[i], err = value(r.types[i], cell)
		if err != nil {
			return fmt.Errorf("chdbsql: %w", err)
		}
	}
	return nil
}

func (*rows) Close() error { return nil }

func value(typeName, cell string) (driver.Value, error) {
	if cell == `\N` {
		return nil, nil
	}
	switch strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(typeName, "LowCardinality("), "Nullable("), ")") {
	case "Int8", "Int16", "Int32", "Int64":
		return strconv.ParseInt(cell, 10, 64)
	case "UInt8", "UInt16", "UInt32", "UInt64":
		return strconv.ParseUint(cell, 10, 64)
	case "Float32", "Float64":
		return strconv.ParseFloat(strings.Replace(cell, "-nan", "nan", 1), 64)
	case "Bool":
		return strconv.ParseBool(cell)
	}
	return unescape.Replace(cell), nil
}
