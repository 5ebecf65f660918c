package quarantine

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// Format is a file format. Its value is the file extension.
type Format string

// The formats.
const (
	// CSV has a header line. Text is always quoted, and NULL is an empty cell. An apostrophe is added before
	// text that a spreadsheet would read as a formula, and before text that starts with an apostrophe.
	CSV Format = "csv"
	// JSONLines has one JSON object for each row. Values are not changed, and the document in a JSON column is
	// nested in the object. Text that is not UTF-8 is written in hexadecimal, after \x.
	JSONLines Format = "jsonl"
)

func (f Format) check() error {
	if f != CSV && f != JSONLines {
		return phrase.Errorf("there is no format %q; use csv or jsonl", f)
	}
	return nil
}

// Write writes rows to w in the format f. The rows can come from dq.Runner.FailingRows, for example.
// If a column name is repeated, a number is appended to it.
func (f Format) Write(w io.Writer, rows iter.Seq2[dq.Row, error]) error { return f.write(w, rows, "") }

// byteOrderMark tells a spreadsheet that a CSV file is in UTF-8.
const byteOrderMark = "\ufeff"

// write puts the mark before the header of CSV, so that it writes nothing if there are no rows.
func (f Format) write(w io.Writer, rows iter.Seq2[dq.Row, error], mark string) error {
	if err := f.check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	var names []string
	for row, err := range rows {
		if err != nil {
			return err
		}
		var line []byte
		if names == nil {
			names = distinctNames(row.Columns)
			if f == CSV {
				line = append([]byte(mark), csvHeader(names)...)
			}
		}
		if f == CSV {
			line = csvLine(line, row.Values)
		} else {
			line = append(jsonObject(names, row), '\n')
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func distinctNames(columns []string) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column
		for n := 2; slices.Contains(names[:i], names[i]); n++ {
			names[i] = column + "_" + strconv.Itoa(n)
		}
	}
	return names
}

func jsonObject(names []string, row dq.Row) []byte {
	object := []byte{'{'}
	for i, v := range row.Values {
		if i > 0 {
			object = append(object, ',')
		}
		name, _ := json.Marshal(names[i])
		value := jsonValue(v, len(row.JSONColumns) > 0 && slices.Contains(row.JSONColumns, row.Columns[i]))
		object = append(append(append(object, name...), ':'), value...)
	}
	return append(object, '}')
}

func jsonValue(v expect.Value, isDocument bool) []byte {
	var document bytes.Buffer
	switch text := v.String(); {
	case v.Type() != expect.TypeText:
	case !utf8.ValidString(text): // A JSON string would lose those bytes.
		v = expect.ValueOf(`\x` + hex.EncodeToString([]byte(text)))
	case isDocument && json.Compact(&document, []byte(text)) == nil:
		return document.Bytes()
	}
	value, _ := v.MarshalJSON()
	return value
}

func csvHeader(names []string) []byte {
	values := make([]expect.Value, len(names))
	for i, name := range names {
		values[i] = expect.ValueOf(name)
	}
	return csvLine(nil, values)
}

var formulaStart = regexp.MustCompile(`^(['\t\r\n]|[\s\p{Z}\p{C}]*[=+\-@＝＋－＠])`)

// csvLine quotes all text, so that NULL and the empty string differ. Package encoding/csv cannot do that.
func csvLine(line []byte, values []expect.Value) []byte {
	for i, v := range values {
		if i > 0 {
			line = append(line, ',')
		}
		switch text := v.String(); {
		case v.IsNull():
		case v.Rat() != nil || (v.Type() != expect.TypeText && v.Type() != expect.TypeFloat):
			line = append(line, text...)
		default:
			if formulaStart.MatchString(text) {
				text = "'" + text
			}
			line = append(line, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
		}
	}
	return append(line, '\r', '\n')
}
