package parquet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func stored(data []byte) fstest.MapFS { return fstest.MapFS{"data": {Data: data}} }

// readAll returns the cells of each column.
func readAll(t *testing.T, data []byte) (map[string][]record.Cell, error) {
	layout, err := input.NewFile(input.Location{FS: stored(data), Path: "data"}, describe).Describe(t.Context())
	if err != nil {
		return nil, err
	}
	var all []int
	for i := range layout.Columns {
		all = append(all, i)
	}
	columns := map[string][]record.Cell{}
	return columns, layout.Read(t.Context(), all, func(row *record.Row) error {
		for i, column := range layout.Columns {
			columns[column.Name] = append(columns[column.Name], row.Cells[i])
		}
		return nil
	})
}

func written[T any](t *testing.T, rows []T, options ...pq.WriterOption) []byte {
	var b bytes.Buffer
	require.NoError(t, pq.Write(&b, rows, options...))
	return b.Bytes()
}

func timeCell(t *testing.T, kind dialect.Kind, text string) record.Cell {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return record.Cell{Kind: kind, Time: at}
}

func dynamic(value any) record.Cell { return record.Cell{Kind: dialect.Dynamic, Any: value} }

type object = map[string]any

func TestTheTypesThatDuckDBWrites(t *testing.T) {
	data, err := os.ReadFile("testdata/payments.parquet")
	require.NoError(t, err)
	columns, err := readAll(t, data)
	require.NoError(t, err)
	exact := func(text string) record.Cell {
		return record.Cell{Kind: dialect.Decimal, Decimal: decimal.RequireFromString(text)}
	}
	for name, want := range map[string]record.Cell{
		"name":     {Kind: dialect.Text, Text: "Müller"},
		"paid":     {Kind: dialect.Boolean, Int: 1},
		"amount":   exact("12.50"),
		"fee":      exact("-1.001"),
		"large":    exact("-12345678901234567890.12"),
		"single":   {Kind: dialect.Float, Float: 0.1},
		"double":   {Kind: dialect.Float, Float: math.Inf(1)},
		"tiny":     {Kind: dialect.Integer, Int: -128},
		"u32":      {Kind: dialect.Integer, Int: math.MaxUint32},
		"u64":      exact("18446744073709551615"),
		"day":      timeCell(t, dialect.Date, "1969-12-31T00:00:00Z"),
		"clock":    {Kind: dialect.Text, Text: "08:30:00.25"},
		"wall":     timeCell(t, dialect.Timestamp, "1969-12-31T23:59:58.5Z"),
		"millis":   timeCell(t, dialect.Timestamp, "2026-01-05T08:00:00.001Z"),
		"nanos":    timeCell(t, dialect.Timestamp, "2026-01-05T08:00:00.000000001Z"),
		"instant":  timeCell(t, dialect.Instant, "2026-01-05T00:00:00Z"),
		"uuid":     {Kind: dialect.Text, Text: "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		"document": dynamic(object{"n": json.Number("9007199254740993")}),
		"bytes":    dynamic([]byte{0xff}),
		"actor":    dynamic(object{"login": "ann", "since": "2025-03-14"}),
		"items":    dynamic([]any{object{"quantity": int64(2), "tags": []any{"a", nil}}, nil, object{"quantity": int64(-1), "tags": []any{}}}),
		"grids":    dynamic(object{"1": []any{[]any{int64(1), int64(2)}, []any{}, nil, []any{int64(3)}}, "2": nil}),
	} {
		assert.Equal(t, want, columns[name][0], name)
		assert.Zero(t, columns[name][2], name)
	}
	for name, want := range map[string]record.Cell{
		"name": {Kind: dialect.Text}, "bytes": dynamic([]byte{}), "actor": dynamic(object{"login": nil, "since": nil}),
		"items": dynamic([]any{}), "grids": dynamic(object{}),
	} {
		assert.Equal(t, want, columns[name][1], "an empty %s is not NULL", name)
	}
}

func TestWhatOlderWritersWrite(t *testing.T) {
	type row struct {
		At      deprecated.Int96
		Numbers []int32 // a repeated field that is not marked as a list
	}
	columns, err := readAll(t, written(t, []row{{At: deprecated.Int96{1, 1, 2_440_589}, Numbers: []int32{1, 2}}, {}}))
	require.NoError(t, err)
	assert.Equal(t, timeCell(t, dialect.Instant, "1970-01-02T00:00:04.294967297Z"), columns["At"][0])
	assert.Equal(t, []record.Cell{dynamic([]any{int64(1), int64(2)}), dynamic([]any{})}, columns["Numbers"])
}

// countingFS counts the bytes that are read from its files.
type countingFS struct {
	fstest.MapFS
	bytes int
}

func (c *countingFS) Open(name string) (fs.File, error) {
	file, err := c.MapFS.Open(name)
	return struct {
		fs.File
		io.ReaderAt
	}{file, c}, err
}

func (c *countingFS) ReadAt(p []byte, offset int64) (int, error) {
	n, err := bytes.NewReader(c.MapFS["data"].Data).ReadAt(p, offset)
	c.bytes += n
	return n, err
}

type note struct {
	ID   int64  `parquet:"id"`
	Text string `parquet:"text,plain"`
}

func notes(t *testing.T, n int) []byte {
	rows := make([]note, n)
	for i := range rows {
		rows[i] = note{int64(i), fmt.Sprint(i, strings.Repeat("x", 200))}
	}
	return written(t, rows, pq.MaxRowsPerRowGroup(700), pq.PageBufferSize(2048))
}

func run(t *testing.T, source dq.Source, rule rules.Rule, options ...dq.Option) dq.Result {
	report, err := dq.NewRunner(source, options...).Run(t.Context(), dq.Suite{Name: "notes", Rules: []rules.Rule{rule}})
	require.NotNil(t, report, err)
	return report.Results[0]
}

func TestOnlyTheColumnsOfTheRulesAreRead(t *testing.T) {
	data := notes(t, 2000)
	bytesFor := func(rule rules.Rule) int {
		files := &countingFS{MapFS: stored(data)}
		require.Equal(t, dq.StatusPassed, run(t, File("data", WithFS(files)), rule).Status)
		return files.bytes
	}
	assert.Less(t, bytesFor(rules.Sum("id").Expect(expect.Equal(1999*1000))), len(data)/10)
	assert.Greater(t, bytesFor(rules.Unique("text")), len(data)/2)
}

func TestFailingRowsHaveTheirNumbers(t *testing.T) {
	source := File("data", WithFS(stored(notes(t, 2000))))
	result := run(t, source, rules.AtMost("id", 1998), dq.WithFailingRows(dq.RowOptions{Limit: 10}))
	require.Len(t, result.FailingRows, 1)
	assert.Equal(t, "2000", result.FailingRows[0].Value("file.line").String())
}

func TestADamagedFileIsAnError(t *testing.T) {
	data := notes(t, 20)
	for name, bad := range map[string][]byte{
		"empty": {}, "CSV": []byte("id,text\n1,a\n2,b\n"), "truncated": data[:len(data)-1],
		"a changed value": bytes.Replace(data, []byte("\x00\x0012xxx"), []byte("\x00\x0013xxx"), 1),
	} {
		result := run(t, File("data", WithFS(stored(bad))), rules.Unique("text"))
		assert.ErrorContains(t, result.Err, "data: it is not a Parquet file, or is incomplete or damaged", name)
	}
}

func TestNoDamagedByteLosesARowUnnoticed(t *testing.T) {
	type row struct{ Tags []string }
	data := written(t, []row{{[]string{"a", "b"}}, {}, {[]string{"c"}}})
	for i := range data {
		bad := bytes.Clone(data)
		bad[i] ^= 2
		columns, err := readAll(t, bad)
		if err == nil {
			require.Len(t, columns, 1, "byte %d", i)
			for _, cells := range columns {
				assert.Len(t, cells, 3, "byte %d", i)
			}
		}
	}
}
