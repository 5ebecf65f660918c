package workbook_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func allocated(do func()) (bytes float64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// manyRules has a table cell that is merged over each ten rows.
func manyRules(t testing.TB, count int) []byte {
	suite := dq.Suite{Table: "orders"}
	for i := range count {
		column := fmt.Sprint("c", i)
		suite.Rules = append(suite.Rules, []rules.Rule{
			rules.NotNull(column).Weak(), rules.Between(column, 0, i).Where("a > 0"), rules.In(column, "new", "paid", column),
			rules.Sum(column).Expect(expect.Above(i)),
		}[i%4])
	}
	var merged strings.Builder
	for top := 2; top < count; top += 10 {
		fmt.Fprintf(&merged, `<mergeCell ref="B%d:B%d"/>`, top, top+9)
	}
	data := written(t, workbook.File{Suites: []dq.Suite{suite}}, workbook.WithLimits(workbook.Limits{Suite: dq.Limits{Rules: count}}))
	return replaced(t, data, "</sheetData>", "</sheetData><mergeCells>"+merged.String()+"</mergeCells>")
}

func TestMemoryFollowsTheNumberOfRules(t *testing.T) {
	few, many := manyRules(t, 1000), manyRules(t, 10_000)
	assert.Less(t, allocated(func() { assert.Len(t, read(t, many).Suites[0].Rules, 10_000) })/allocated(func() { read(t, few) }), 12.0)
	assert.ErrorContains(t, refused(t, few, workbook.WithLimits(workbook.Limits{Suite: dq.Limits{Rules: 999}})), "limit on rules of 999")
}

func TestFarCellsAndHugeMergesCostLittle(t *testing.T) {
	data := sheetOf(t, "table¦kind¦Notes", "t¦row_count¦a note").bytes()
	var far strings.Builder
	for row := 1_048_000; row <= 1_048_576; row++ {
		fmt.Fprintf(&far, `<row r="%d"><c r="XFD%[1]d" t="inlineStr"><is><t># far</t></is></c></row>`, row)
	}
	for _, end := range []string{far.String() + "</sheetData>", `</sheetData><mergeCells><mergeCell ref="C2:XFD1048576"/><mergeCell ref="A2:A1048576"/></mergeCells>`} {
		spread := replaced(t, data, "</sheetData>", end)
		assert.Less(t, allocated(func() { assert.Equal(t, read(t, data), read(t, spread)) }), 10e6)

		wrong := refused(t, edited(t, spread, "xl/sharedStrings.xml", strings.NewReplacer("row_count", "rows").Replace))
		assert.Less(t, allocated(func() { assert.ErrorContains(t, wrong.Annotate(io.Discard), "exceeds the limit") }), 10e6)
	}
	assert.ErrorContains(t, refused(t, replaced(t, data, `<row r="2"`, `<row r="2000000000"`)), "damaged")
}

// bomb declares a part of a gibibyte, which is never unpacked.
func bomb(t testing.TB) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return data.Bytes()
}

// understated has a sheet that unpacks to far more than it declares.
func understated(t testing.TB, valid []byte) []byte {
	padded := replaced(t, valid, "</sheetData>", strings.Repeat(" ", 20<<20)+"</sheetData>")
	archive, err := zip.NewReader(bytes.NewReader(padded), int64(len(padded)))
	require.NoError(t, err)
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, f := range archive.File {
		f.UncompressedSize64 = min(f.UncompressedSize64, 50_000)
		require.NoError(t, w.Copy(f))
	}
	require.NoError(t, w.Close())
	return data.Bytes()
}

func TestPastTheLimits(t *testing.T) {
	valid := sheetOf(t, "table¦kind¦description", "t¦row_count¦"+strings.Repeat("x", 30_000)).bytes()
	repeated := replaced(t, valid, "</sheetData>", strings.Repeat(`<row><c t="s"><v>5</v></c></row>`, 20_000)+"</sheetData>")
	doubling := []string{"defines.element¦element¦kind", "e0¦¦not_null"}
	chain := []string{"defines.template¦template¦kind", "t999¦¦not_null"}
	for i := 1; i <= 200; i++ {
		doubling = append(doubling, fmt.Sprintf("e%d¦e%d", i, i-1), fmt.Sprintf("e%d¦e%d", i, i-1))
		chain = append(chain, fmt.Sprintf("t%d¦t%d", 999-i, 1000-i))
	}
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"declared":    {bomb(t), "limit of 268435456 bytes"},
		"understated": {understated(t, valid), "damaged"},
		"shared text": {repeated, "limit of 268435456 bytes"},
		"deep XML":    {replaced(t, valid, "</sheetData>", strings.Repeat("<a>", 1e6)), "levels of nesting"},
		"long text":   {replaced(t, valid, "</sheetData>", strings.Repeat("x", 5<<20)), "limit of 4194304 bytes"},
		"attributes":  {replaced(t, valid, "</sheetData>", "<a"+strings.Repeat(` b=""`, 1001)+">"), "1000 attributes"},
		"wide CSV":    {[]byte("table,kind\n#" + strings.Repeat(",", 5e6)), "limit of 100000 columns"},
		"doubling":    {sheetOf(t, doubling[:60]...).bytes(), "limit of 268435456 bytes"},
		"chain":       {sheetOf(t, chain...).bytes(), "limit of 100 levels"},
		"mistakes":    {sheetOf(t, strings.Split("table¦kind"+strings.Repeat("\nt¦what", 1100), "\n")...).bytes(), "more than 1000 mistakes"},
	} {
		assert.Less(t, allocated(func() { assert.ErrorContains(t, refused(t, c.data), c.want, name) }), 100e6, name)
	}
	assert.ErrorContains(t, refused(t, valid, workbook.WithLimits(workbook.Limits{FileBytes: 100})), "limit of 100 bytes")
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		data := manyRules(b, count)
		b.Run(fmt.Sprint(count, " rules"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(b, data)
			}
		})
	}
	for name, data := range map[string][]byte{"10001 rules": manyRules(b, 10_001), "zip bomb": bomb(b)} {
		b.Run(name+" refused", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.NotEmpty(b, refused(b, data).Mistakes)
			}
		})
	}
}
