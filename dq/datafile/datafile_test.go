package datafile_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type format func(string, ...datafile.Option) dq.Source

func (f format) of(text string, options ...datafile.Option) dq.Source {
	return f("data", append(options, datafile.WithFS(fstest.MapFS{"data": {Data: []byte(text)}}))...)
}

var csv, jsonLines format = datafile.CSV, datafile.JSONLines

func suiteOf(list ...rules.Rule) dq.Suite {
	return dq.Suite{Name: "data", Timezone: "UTC", Rules: list}
}

func run(t *testing.T, source dq.Source, rule rules.Rule, options ...dq.Option) dq.Result {
	t.Helper()
	report, err := dq.NewRunner(source, dq.WithFailingRows(dq.RowOptions{Limit: 10})).Run(t.Context(), suiteOf(rule), options...)
	require.NotNil(t, report, err)
	return report.Results[0]
}

// failing returns a column of a result's failing rows.
func failing(result dq.Result, column string) (values []string) {
	for _, row := range result.FailingRows {
		values = append(values, row.Value(column).String())
	}
	return values
}

func fixture(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

func zipped(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return b.String()
}

// savedForms returns the ways in which any text file may have been saved.
func savedForms(t *testing.T, clean string) map[string]string {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	return map[string]string{
		"clean":          clean,
		"Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Python":         strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"classic Mac":    strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":         utf16,
		"blank lines":    "\n" + strings.ReplaceAll(clean, "\n", "\n \n\n"),
		"no final break": strings.TrimSpace(clean),
		"gzip":           zipped(t, clean),
		"gzip in parts":  zipped(t, clean[:50]) + zipped(t, clean[50:]),
	}
}

func number(t *testing.T, text string) expect.Condition {
	condition, err := expect.Parse("value = " + text)
	require.NoError(t, err)
	return condition
}

func TestACSVIsReadHoweverItWasSaved(t *testing.T) {
	clean := fixture(t, "orders.csv")
	forms := savedForms(t, clean)
	forms["semicolons"] = strings.ReplaceAll(clean, ",", ";")
	forms["tabs"] = strings.ReplaceAll(clean, ",", "\t")
	forms["Excel's hint"] = "sep=|\n" + strings.ReplaceAll(clean, ",", "|")
	forms["an empty column"] = ",,,,,,,,\n" + strings.ReplaceAll(clean, "\n", ",\n")
	suite := suiteOf(
		rules.Schema(map[string]rules.ColumnType{
			"id": "integer", "customer_id": "integer", "amount": "number", "gift": "boolean", "zip": "text",
			"day": "date", "created_at": "timestamp", "note": "text",
		}).Exact(),
		rules.RowCount().Expect(expect.Equal(4)), rules.Sum("amount").Expect(number(t, "1270.25")),
		rules.Sum("gift").Expect(expect.Equal(2)), rules.Length("zip", 5, 5),
		rules.Count("note").Expect(expect.Equal(2)), rules.MaxLength("note").Expect(expect.Equal(16)),
		rules.Max("day").Expect(number(t, "2026-01-13")), rules.Min("created_at").Expect(number(t, "2026-01-05T08:00:00Z")),
	)
	for name, text := range forms {
		t.Run(name, func(t *testing.T) { dqtest.RequirePass(t, csv.of(text), suite) })
	}
}

func TestJSONLinesAreReadHoweverTheyWereSaved(t *testing.T) {
	suite := suiteOf(
		rules.RowCount().Expect(expect.Equal(2)), rules.Sum("credit").Expect(number(t, "12345678901234567.3")),
		rules.MaxLength("name").Expect(expect.Equal(6)), rules.Max("since").Expect(number(t, "2025-03-14")),
		rules.NotNull("address.zip").Expect(expect.Equal(1)), rules.In("tags[*]", "new"),
	)
	for name, text := range savedForms(t, fixture(t, "customers.jsonl")) {
		t.Run(name, func(t *testing.T) { dqtest.RequirePass(t, jsonLines.of(text), suite) })
	}
}

func TestAJSONValueKeepsItsType(t *testing.T) {
	source := jsonLines.of(`{"n": 9007199254740993, "code": "7", "big": 1e400, "m": "NA"}
{"n": 9007199254740992, "code": 7, "big": 123456789012345678901234567890, "m": 2}
{"n": null, "code": "\u0037", "m": "N\u0041"}`, datafile.WithNulls("NA"))
	dqtest.RequirePass(t, source, suiteOf(
		rules.Unique("n"), rules.Positive("code").Expect(expect.Equal(2)), rules.NotNull("m").Expect(expect.Equal(2)),
		rules.Min("big").Expect(number(t, "123456789012345678901234567890")),
	))
}

func TestRulesOnTextSeeACellAsItWasWritten(t *testing.T) {
	european := rules.DateFormat("day", "dd/MM/yyyy")
	csv := format(datafile.CSV).of("day,price\n2026-01-05,1.50\n")
	assert.Equal(t, dq.StatusFailed, run(t, csv, european).Status)
	assert.Equal(t, dq.StatusFailed, run(t, format(datafile.JSONLines).of(`{"day": "2026-01-05"}`), european).Status)
	for _, rule := range []rules.Rule{
		rules.DateFormat("day", "yyyy-MM-dd"), rules.DateFormat("day"), rules.NotEmpty("day"), rules.Matches("price", `\d\.\d\d`),
	} {
		result := run(t, csv, rule)
		assert.Equal(t, dq.StatusPassed, result.Status, result.Message)
	}
}

func TestRowsAreNotCountedInAFileWithABadLine(t *testing.T) {
	result := run(t, format(datafile.CSV).of("a,b\n1,2\n3\n"), rules.RowCount().Expect(expect.Above(0)))
	assert.Equal(t, dq.StatusFailed, result.Status)
}

func TestEmptyCellsAreNull(t *testing.T) {
	assert.Equal(t, "failed 2 of 3", run(t, csv.of("a,b,c\n1,2,3\n,,\n\"\",5,6\n"), rules.NotNull("a")).Measured)
	assert.Equal(t, "failed 1 of 3", run(t, csv.of("a\n1\n\n3\n"), rules.NotNull("a")).Measured, "one column")
	assert.Equal(t, "failed 1 of 1", run(t, csv.of("a,b\n1,\n"), rules.NotNull("b")).Measured, "a column of NULLs")
	assert.Equal(t, "failed 1 of 2", run(t, csv.of("a,b\n,1\nNA,2\n", datafile.WithNulls("NA")), rules.NotNull("a")).Measured)
}

func TestTheLastRowCanDecideAType(t *testing.T) {
	text := "n\n" + strings.Repeat("1\n", 40_000)
	dqtest.RequirePass(t, csv.of(text+"0.5\n"), suiteOf(rules.Sum("n").Expect(expect.Equal(40_000.5))))
	assert.ErrorContains(t, run(t, csv.of(text+"n/a\n"), rules.Positive("n")).Err, "text")
}

func TestTimesWithoutAnOffsetAreInTheSuitesZone(t *testing.T) {
	for _, text := range []string{"at\n2026-01-05 23:00\n2026-01-04\n", "at\n2026-01-05 23:00\n2026-01-04 10:00:00+00\n"} {
		suite := suiteOf(rules.RowCount().Expect(expect.Equal(1)))
		suite.Timezone = "Asia/Shanghai"
		suite.TimeColumn = "at"
		dqtest.RequirePass(t, csv.of(text), suite, dq.On("2026-01-05"))
	}
}

func TestALineThatCannotBeReadIsAFailingRow(t *testing.T) {
	for name, c := range map[string]struct {
		source          dq.Source
		measured        string
		lines, problems []string
	}{
		"CSV": {
			csv.of("n,note\n1,\"two\nlines\"\n2\n3,a,b\n4,\"open\n5,M\xfcller\n-6,a\n7, \"b\"\n8,\"open\n9,a\n"),
			"failed 7 of 9", []string{"4", "5", "6", "7", "8", "9", "10"},
			[]string{"has 1 cells", "has 3 cells", "starts with a quote", "not UTF-8", "NULL", "a space", "starts with a quote"},
		},
		"JSON Lines": {
			jsonLines.of("{\"n\":1}\n\n[1]\nnull\n{\"n\":1}{\"n\":1}\n{\"n\":-1}\n{\"n\":1,\"s\":\"\xfc\"}\n{\"n\":"),
			"failed 6 of 7", []string{"3", "4", "5", "6", "7", "8"},
			[]string{"not a JSON object", "not a JSON object", "not valid JSON", "NULL", "not UTF-8", "not valid JSON"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := run(t, c.source, rules.Positive("n"))
			assert.Equal(t, c.measured, result.Measured)
			require.Equal(t, c.lines, failing(result, "file.line"))
			for i, problem := range failing(result, "file.problem") {
				assert.Contains(t, problem, c.problems[i])
			}
			assert.False(t, run(t, c.source, rules.Sum("n").Expect(expect.Between(-100, 100))).Status.OK())
		})
	}
}

func TestAFileThatCannotBeReadIsAnError(t *testing.T) {
	rows := zipped(t, "n\n"+strings.Repeat("1\n", 100))
	emptyGzip := datafile.WithFS(fstest.MapFS{"n.jsonl.gz": {}})
	var keys strings.Builder
	for i := range 10_001 {
		keys.WriteString(`{"` + expect.ValueOf(i).String() + "\":1}\n")
	}
	for says, source := range map[string]dq.Source{
		"absent.csv: ":                     datafile.CSV("absent.csv"),
		"not a regular file":               datafile.CSV("testdata"),
		"it is empty":                      csv.of(""),
		"not UTF-8":                        csv.of("n\x00,\x00m\x00"),
		"two columns":                      csv.of("n,N\n"),
		"column 1 has no name":             csv.of(",n\n0,1\n"),
		"one kind of line break":           csv.of("n,m\r1,2\r3,4\n"),
		"cannot be the separator":          csv.of("n\n", datafile.WithSeparator('，')),
		"data: the gzip data":              csv.of(rows[:len(rows)-4]),
		"invalid checksum":                 csv.of(rows[:len(rows)-8] + "12345678"),
		"n.jsonl.gz: the gzip data":        datafile.JSONLines("n.jsonl.gz", emptyGzip),
		"it is not JSON Lines":             jsonLines.of("[\n  {\n    \"n\": 1\n  }\n]\n"),
		"limit of 10000 different keys":    jsonLines.of(keys.String()),
		"line 1 exceeds the limit of 1000": csv.of(strings.Repeat("n,", 100_000)),
	} {
		assert.ErrorContains(t, run(t, source, rules.RowCount().Expect(expect.AtLeast(0))).Err, says)
	}
}

func TestEachRunSeesTheFileAsItIsThen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "n.csv")
	source := datafile.CSV(path)
	for text, want := range map[string]string{"n\n1\n": "value 1", "m,n\nx,2.5\n": "value 2.5"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		assert.Equal(t, want, run(t, source, rules.Sum("n").Expect(expect.AtLeast(0))).Measured)
	}
}

func TestAChangeThatKeepsTheSizeAndTimeIsNoticed(t *testing.T) {
	for _, changed := range []string{"n,m\n1,b\n", "n,m\nx,a\n", "m,n\n1,a\n", "n,m\n1;a\n"} {
		file := &fstest.MapFile{Data: []byte("n,m\n1,a\n"), ModTime: time.Unix(1, 0)}
		source := datafile.CSV("data", datafile.WithFS(fstest.MapFS{"data": file}))
		require.NoError(t, run(t, source, rules.NotNull("n")).Err)
		file.Data = []byte(changed)
		assert.ErrorContains(t, run(t, source, rules.NotNull("n")).Err, "the file changed", changed)
		assert.NoError(t, run(t, source, rules.NotNull("n")).Err, "the next run describes it again")
	}
}

func TestACancelledRunDoesNotPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := dq.NewRunner(csv.of("n\n1\n")).Run(ctx, suiteOf(rules.Positive("n")))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestReferencesBetweenFiles(t *testing.T) {
	customers := dq.WithSource("customers", datafile.JSONLines("testdata/customers.jsonl"))
	result := run(t, datafile.CSV("testdata/orders.csv"), rules.References("customer_id").To("customers", "id"), customers)
	assert.Equal(t, []string{"5"}, failing(result, "file.line"))

	result = run(t, csv.of("id,parent\n1,2\n2,\n3,4\n"), rules.References("parent").To("data", "id"))
	assert.Equal(t, []string{"4"}, failing(result, "file.line"), "a reference to the same file")
}

func TestAFileIsComparedWithATable(t *testing.T) {
	table := dqtest.Load(t, dqtest.CSV("orders", "testdata/orders.csv"))
	same := rules.SameRows(rules.Target{Source: "db", Table: "orders"}, "id").Columns("*")
	file := datafile.CSV("testdata/orders.csv")
	result := run(t, file, same, dq.WithSource("db", table.Source))
	assert.Equal(t, dq.StatusPassed, result.Status, result.Message)

	_, err := table.DB.Exec("UPDATE orders SET amount = 21 WHERE id = 2")
	require.NoError(t, err)
	assert.Equal(t, []string{"2"}, failing(run(t, file, same, dq.WithSource("db", table.Source)), "id"))

	broken := csv.of(strings.Replace(fixture(t, "orders.csv"), "2,7,20,", "2,7,21,", 1) + "5,cut\n")
	assert.False(t, run(t, broken, same, dq.WithSource("db", table.Source)).Status.OK(), "a bad line is not ignored")
}

func TestAFileIsProfiled(t *testing.T) {
	p, err := profile.Table(t.Context(), datafile.CSV("testdata/orders.csv"), "orders", profile.Options{})
	require.NoError(t, err)
	require.Len(t, p.Columns, 8)
	amount := p.Columns[2]
	assert.Equal(t, []any{int64(4), int64(1), "-0.25"}, []any{p.Rows, amount.Nulls, amount.Min.String()})

	p, err = profile.Table(t.Context(), datafile.JSONLines("testdata/customers.jsonl"), "customers", profile.Options{})
	require.NoError(t, err)
	require.Len(t, p.Columns, 6)
	name := p.Columns[3]
	assert.Equal(t, []any{"name", int64(2), int64(6)}, []any{name.Name, name.Distinct, name.MaxLength})
}
