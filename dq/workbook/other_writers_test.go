package workbook_test

import (
	"archive/zip"
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestASheetSavedAsCSVReadsAsTheWorkbookDoes(t *testing.T) {
	want := read(t, sheetOf(t,
		"table¦column¦kind¦min¦values", "t¦at¦between¦2026/1/2", "t¦size¦in¦¦27\" or 28\"\n007", "t¦a, b¦not_null",
	).bytes())
	const clean = "table,column,kind,min,values\nt,at,between,2026/1/2,\nt,size,in,,\"27\"\" or 28\"\"\n007\"\nt,\"a, b\",not_null\n"
	with := func(separator string) string {
		return strings.NewReplacer(`"a, b"`, "a, b", ",", separator).Replace(clean)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with("\t"))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"commas":       clean,
		"from Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons":   "sep=;\nRules for sales, 2026;;;;\n;;;;\n" + with(";"),
		"bars":         with("|"),
		"Unicode text": wide,
	} {
		assert.Equal(t, want, read(t, []byte(text)), name)
	}
}

func TestTheMistakesOfACSVFile(t *testing.T) {
	data := []byte("table,column,kind,values\nt,a,in,\"x\ny\"\n\nt,b,uniqe\nt,c,not_in,1.10101E+17\nt,d,not_in,#NAME?\n")
	requireMistakes(t, data, `CSV!C4: did you mean "unique"`, "CSV!D5: digits may be lost", "CSV!D6: shows the error")
	requireMistakes(t, []byte("table,column,kind\nt,\"a,not_null\nt,b,unique\n"), "!: line 2: cell 2 starts with a quote")
	requireMistakes(t, []byte("table,column,kind,values,tags\nt,a,not_in,x,y,\n"), "!: line 2 has 6 cells")
	requireMistakes(t, []byte("table,kind\n\xb6\xa9\xb5\xa5,row_count\n"), "!: save it as CSV in UTF-8")

	var annotated bytes.Buffer
	require.NoError(t, refused(t, data).Annotate(&annotated))
	assert.Contains(t, open(t, annotated.Bytes()).notes("CSV")["C4"], `did you mean "unique"`)
}

// without removes one part of a workbook.
func without(t *testing.T, data []byte, part string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		if f.Name != part {
			require.NoError(t, w.Copy(f))
		}
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestAWorkbookWithoutStylesIsAnnotated(t *testing.T) {
	const styles = "xl/styles.xml"
	data := sheetOf(t, "table¦column¦kind", "t¦a¦uniqe").bytes()
	unlinked := edited(t, data, "xl/_rels/workbook.xml.rels", func(s string) string {
		return regexp.MustCompile(`<Relationship [^>]*styles.xml[^>]*>(</Relationship>)?`).ReplaceAllString(s, "")
	})
	for name, data := range map[string][]byte{
		"never there": without(t, unlinked, styles),
		"lost":        without(t, data, styles),
		"empty": edited(t, data, styles, func(string) string {
			return `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>`
		}),
	} {
		var annotated bytes.Buffer
		require.NoError(t, refused(t, data).Annotate(&annotated), name)
		marked := open(t, annotated.Bytes())
		assert.Contains(t, marked.notes("Sheet1")["C2"], `did you mean "unique"`, name)
		assert.Len(t, read(t, marked.set("C2", "unique").bytes()).Suites, 1, name)
	}

	dated := sheetOf(t, "table¦column¦kind¦min", "t¦a¦between").set("D2", shown{46024, 14}).bytes()
	requireMistakes(t, without(t, dated, styles), "D2: could be a date")
}

func TestACellWithBothAValueAndInlineText(t *testing.T) {
	data := sheetOf(t, "table¦column¦kind", "t¦¦not_null").set("B2", 7).bytes()
	for cell, want := range map[string]string{
		`<c r="B2" t="inlineStr"><v>k</v><is><t>k</t></is></c>`: "k",
		`<c r="B2" t="inlineStr"><v>0</v><is><t>k</t></is></c>`: "k",
		`<c r="B2" t="inlineStr"><v>k</v></c>`:                  "k",
		`<c r="B2" t="str"><v>k</v><is><t>k</t></is></c>`:       "k",
		`<c r="B2"><v>12</v><is><t>12</t></is></c>`:             "12",
	} {
		f := read(t, replaced(t, data, `<c r="B2"><v>7</v></c>`, cell))
		assert.Equal(t, []string{want}, f.Suites[0].Rules[0].Spec().Columns, cell)
	}
}
