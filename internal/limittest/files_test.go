//go:build limits && linux

package limittest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

const (
	tooLarge    = "limit of 33554432 bytes"
	tooExpanded = "limit of 268435456 bytes"
	manyItems   = "limit of 4194304 items"
	tooDeep     = "limit of 100 levels"
)

// format reads a file.
type format func(io.Reader) ([]dq.Suite, error)

func asSuiteFile(r io.Reader) ([]dq.Suite, error) {
	f, err := suitefile.Read(r)
	return f.Suites, err
}

func asContract(r io.Reader) ([]dq.Suite, error) {
	c, err := odcs.Read(r)
	return c.Suites, err
}

func asWorkbook(r io.Reader) ([]dq.Suite, error) {
	f, err := workbook.Read(r)
	return f.Suites, err
}

// reading returns a try that reads a text, in which it expects some number of rules.
func (read format) reading(want int, text func(n int) string) func(*testing.T, int) error {
	return func(t *testing.T, n int) error {
		suites, err := read(strings.NewReader(text(n)))
		found := 0
		for _, suite := range suites {
			expanded, err := suite.Expand()
			require.NoError(t, err)
			found += len(expanded)
		}
		if err == nil {
			require.Equal(t, want, found)
		}
		return err
	}
}

func TestSuiteFiles(t *testing.T) {
	const start = "suites:\n- table: t\n  rules:\n  - {kind: row_count}\n"
	file := format(asSuiteFile).reading
	lists := func(start, list, end string) func(int) string {
		return func(n int) string { return start + numbered(n, list+strings.Repeat("1,", 99_990)+"1]}", ",") + end }
	}
	tryAll(t, []limit{
		{name: "bytes of text", at: 32 * mib, past: 32*mib + 1, far: 256 * mib, says: tooLarge,
			try: file(1, func(n int) string { return filled(n, start+"  description: |\n", "    a\n", "") })},
		{name: "bytes of comments", at: 32 * mib, try: file(1, func(n int) string { return filled(n, start, "#\n", "") })},
		{name: "bytes of rules", at: 32 * mib, cap: 4 * gib, try: file(410_000, func(n int) string {
			list := numbered(10_000, "  - {kind: between, column: c%04d, min: 0, max: 100, description: in the range}\n", "")
			return filled(n, "suites:\n"+numbered(41, "- table: t%d\n  rules:\n"+list, ""), " ", "")
		})},
		{name: "rules", at: 10_000, past: 10_001, far: 700_000, says: "limit on rules of 10000", try: file(10_000, func(n int) string {
			return start + numbered(n-1, "  - {kind: between, column: c%d, max: 1}\n", "")
		})},
		{name: "items in YAML", at: 41, past: 42, far: 160, says: manyItems, cap: 4 * gib,
			try: file(41, lists("suites:\n- table: t\n  rules: [", "{kind: in, column: c%d, values: [", "]"))},
		{name: "items in JSON", at: 41, past: 42, says: manyItems, cap: 4 * gib,
			try: file(41, lists(`{"suites": [{"table": "t", "rules": [`, `{"kind": "in", "column": "c%d", "values": [`, "]}]}"))},
		{name: "items in brackets", far: 32 * mib, says: manyItems,
			try: file(0, func(n int) string { return filled(n, "suites: [", nested(90, "[", "", "]")+",", "[]]") })},
		{name: "nesting", past: 101, far: 4e6, says: tooDeep,
			try: file(0, func(n int) string { return "suites: " + nested(n-1, "[", "", "]") })},
		{name: "nesting of blocks", past: 101, far: 4e6, says: tooDeep,
			try: file(0, func(n int) string { return strings.Repeat("- ", n) })},
		{name: "expansion of tables", at: 20, far: 5000, says: tooExpanded, try: file(200_000, func(n int) string {
			return "suites: {tables: [" + numbered(n, "t%d", ",") + "], rules: {kind: not_null, columns: [" + numbered(10_000, "c%d", ",") + "]}}"
		})},
		{name: "expansion of aliases", at: 120, far: 5000, says: tooExpanded, cap: 4 * gib, try: file(122, func(n int) string {
			return start + "  - {kind: in, column: a, values: &v [" + numbered(100_000, "%d", ",") + "]}\n" +
				numbered(n, "  - {kind: in, column: c%d, values: *v}\n", "")
		})},
		{name: "condition in Chinese", at: 4096, past: 4097, far: 16 * mib, says: "limit of 4096 bytes", try: file(2, func(n int) string {
			return start + "  - {kind: sum, column: a, expect: '" + filled(n, "", "大于1或", "大于2") + "'}"
		})},
		{name: "nesting in Chinese", at: 40, past: 41, far: 2000, says: "limit of 40 levels", try: file(2, func(n int) string {
			return start + "  - {kind: sum, column: a, expect: '" + nested(n, "(", "大于2", ")") + "'}"
		})},
	})
}

func TestContracts(t *testing.T) {
	const start = "apiVersion: v3.1.0\nkind: DataContract\nid: a\nversion: 1.0.0\nstatus: active\nschema:\n"
	const object = start + "- name: t\n  properties:\n  - {name: a}\n"
	file := format(asContract).reading
	tryAll(t, []limit{
		{name: "bytes", at: 32 * mib, past: 32*mib + 1, far: 256 * mib, says: tooLarge,
			try: file(1, func(n int) string { return filled(n, object+"  description: |\n", "    a\n", "") })},
		{name: "rules", at: 10_000, past: 10_001, far: 200_000, says: "exceeds the limit",
			try: file(10_000, func(n int) string { return object + numbered(n-1, "  - {name: c%d, required: true}\n", "") })},
		{name: "items", past: 4<<20 + 1, says: manyItems,
			try: file(0, func(n int) string { return object + "tags: [" + strings.Repeat("a,", n) + "a]" })},
		{name: "nesting", at: 100, past: 101, far: 4e6, says: tooDeep,
			try: file(1, func(n int) string { return object + "customProperties: " + nested(n-1, "[", "", "]") })},
		{name: "expansion", at: 12, far: 5000, says: tooExpanded, try: file(120_000, func(n int) string {
			return start + "- name: t\n  properties: &p\n" + numbered(9999, "  - {name: c%d, required: true}\n", "") +
				numbered(n-1, "- {name: t%d, properties: *p}\n", "")
		})},
	})
}

// archive returns a workbook whose sheet has one rule, and then an item that is repeated up to a number of bytes.
func archive(bytesOfItems int, start, item, end string) string {
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationships><Relationship Id="a" Type="x/%s" Target="%s"/></Relationships>`, kind, target)
	}
	cells := func(a, b string) string {
		return fmt.Sprintf(`<row><c t="str"><v>%s</v></c><c t="str"><v>%s</v></c></row>`, a, b)
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	add := func(name, text string) io.Writer { // A buffer cannot fail.
		part, _ := w.Create(name)
		_, _ = io.WriteString(part, text)
		return part
	}
	add("_rels/.rels", link("officeDocument", "book.xml"))
	add("_rels/book.xml.rels", link("worksheet", "sheet.xml"))
	add("book.xml", `<workbook><sheets><sheet name="a" id="a"/></sheets></workbook>`)
	sheet := add("sheet.xml", "<worksheet><sheetData>"+cells("table", "kind")+cells("t", "row_count")+start)
	chunk := []byte(filled(mib, "", item, ""))
	for range bytesOfItems / mib {
		_, _ = sheet.Write(chunk)
	}
	_, _ = io.WriteString(sheet, end+"</sheetData></worksheet>")
	_ = w.Close()
	return data.String()
}

func TestWorkbooks(t *testing.T) {
	file := format(asWorkbook).reading
	sheet := func(start, item, end string) func(*testing.T, int) error {
		return file(1, func(n int) string { return archive(n, start, item, end) })
	}
	cells := sheet("", "<row>"+strings.Repeat(`<c t="str"><v>a</v></c>`, 50)+"</row>", "")
	tryAll(t, []limit{
		{name: "bytes", at: 32 * mib, past: 32*mib + 1, far: 256 * mib, says: tooLarge, try: file(1, func(n int) string {
			return filled(n, "table,kind\nt,row_count\n", "#"+strings.Repeat(",", 99_999)+"\n", "")
		})},
		{name: "commas in a line", past: 100_000, far: 33e6, says: "limit of 100000 columns",
			try: file(1, func(n int) string { return "table,kind\nt,row_count\n#" + strings.Repeat(",", n) })},
		{name: "bytes of cells", far: 32 * mib, says: tooExpanded,
			try: file(1, func(n int) string {
				return filled(n, "table,kind\nt,row_count\n", "#"+strings.Repeat(",a", 20)+"\n", "")
			})},
		{name: "rules", at: 10_000, past: 10_001, far: 300_000, says: "limit on rules of 10000",
			try: file(10_000, func(n int) string { return "table,kind,column\n" + numbered(n, "t,not_null,c%d\n", "") })},
		{name: "list", at: 100_000, past: 100_001, far: 15e6, says: "limit of 100000",
			try: file(1, func(n int) string { return "table,kind,column,values\nt,in,a,\"" + strings.Repeat("a,", n-1) + "a\"" })},
		{name: "unpacked spaces", at: 255 * mib, past: 256 * mib, says: tooExpanded, try: sheet("", "<a/>"+strings.Repeat(" ", 1020), "")},
		{name: "unpacked cells", past: 83 * mib, says: tooExpanded, try: cells},
		{name: "unpacked cells that just fit", far: 80 * mib, says: "the cell has no header", try: cells},
		{name: "unpacked text", far: 255 * mib, says: "limit of 4194304 bytes", try: sheet(`<row><c t="str"><v>#`, "a", "</v></c></row>")},
		{name: "unpacked attributes", far: 255 * mib, says: "limit of 4194304 bytes", try: sheet("<row", ` a=""`, "/>")},
		{name: "unpacked merges", far: 200 * mib, says: tooExpanded, try: sheet("", `<mergeCell ref="A1"/>`, "")},
	})
}
