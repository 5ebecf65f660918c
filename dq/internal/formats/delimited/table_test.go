package delimited

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/assay/assay/dq/internal/formats/input"
)

func rowsOf(t require.TestingT, text string) (rows []Row) {
	lines, err := input.NewLines(strings.NewReader(text))
	require.NoError(t, err)
	table, err := NewTable(lines, ',')
	require.NoError(t, err)
	for {
		row, err := table.Next()
		if errors.Is(err, io.EOF) {
			return rows
		}
		require.NoError(t, err)
		row.Cells = slices.Clone(row.Cells)
		rows = append(rows, row)
	}
}

func TestATableAgreesWithPackageCSVUpToTheFirstBadRow(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"x", " ", ",", `"`, `""`, "\n", "\r\n", "x,x\n", `"x",`}), 0, 20)
	rapid.Check(t, func(t *rapid.T) {
		text := "a,b\n" + strings.Join(pieces.Draw(t, "pieces"), "")
		rows := rowsOf(t, text)
		for record, err := range csvRecords(text, ',') {
			if err == nil && (record.Line == 1 || len(record.Cells) == 1 && isBlank(record.Cells)) {
				continue
			}
			require.NotEmpty(t, rows)
			if err != nil || len(record.Cells) != 2 {
				require.Error(t, rows[0].Problem)
				return
			}
			require.NoError(t, rows[0].Problem)
			require.Equal(t, record.Cells, rows[0].Cells)
			require.EqualValues(t, record.Line, rows[0].Line)
			rows = rows[1:]
		}
		require.Empty(t, rows)
	})
}

func TestAStrayQuoteHidesNoRow(t *testing.T) {
	for _, line := range []string{"1,\"a\n", "a\",\"b\n"} {
		rows := rowsOf(t, "a,b\n"+strings.Repeat(line, 1000)+"\n2,x\n")
		require.Len(t, rows, 1001)
		assert.ErrorContains(t, rows[999].Problem, "line 1001: ")
		assert.Equal(t, Row{Line: 1003, Cells: []string{"2", "x"}, Bytes: 3}, rows[1000])
	}
}

func TestALineWithoutQuotesIsCutAtEverySeparator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := string(rapid.SliceOfN(rapid.SampledFrom([]byte{',', '-', '+', 'a', 0, 0xac, 0xff}), 0, 40).Draw(t, "line"))
		s := splitter{separator: ',', width: MaxColumns}
		s.cutPlain(line)
		require.Equal(t, strings.Split(line, ","), s.cells)
	})
}
