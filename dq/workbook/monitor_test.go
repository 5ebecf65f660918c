package workbook_test

import (
	"bytes"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/expect"
)

func TestARowThatOnlyMonitorsIsASuite(t *testing.T) {
	want := fromYAML(t, `suites: [{table: a, monitor: true}, {table: b, monitor: {without: [drift, nulls]}}]`)
	for _, text := range []string{
		"table,suite.monitor,suite.monitor.without\na,TRUE,\nb,,\"drift, nulls\"\n",
		"表名;规则类型;规则集.监控;规则集.停用监控项\na;;是;\nb;;是;drift、nulls\n",
	} {
		assert.Equal(t, want, read(t, []byte(text)), text)
	}
}

func TestASensitivityInChinese(t *testing.T) {
	want := fromYAML(t, "suites: {table: a, monitor: {sensitivity: high}}")
	assert.Equal(t, want, read(t, sheetOf(t, "表名¦规则集.监控灵敏度", "a¦高").bytes()))
}

func TestAForbiddenPatternInAnotherSyntaxGivesAWarning(t *testing.T) {
	_, warnings := readWithWarnings(t, sheetOf(t, "table¦kind¦rule.forbidden", "t¦schema¦*_key, %_pin").bytes())
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `C2: "%_pin" may match no column`)
}

func TestRowsBelongToTheirPatternOfTables(t *testing.T) {
	b := sheetOf(t, "suite.matching.schema¦suite.matching.names¦kind¦rule.matching.names¦suite.matching.except",
		"¦ods_*¦not_null¦*_id", "sales¦ods_*¦row_count", "¦ODS_*¦row_count¦¦*_old")
	assert.Equal(t, fromYAML(t, `
suites:
  - matching: {names: ods_*, except: "*_old"}
    rules: [{kind: not_null, matching: {names: "*_id"}}, {kind: row_count}]
  - {matching: {schema: sales, names: ods_*}, rules: {kind: row_count}}`), read(t, b.bytes()))
}

func TestASheetMayGiveASuiteOnlyItsPattern(t *testing.T) {
	b := sheetOf(t, "suite¦kind", "staged¦row_count").sheet("Suites", "suite¦suite.matching.names", "staged¦ods_*")
	want := fromYAML(t, "suites: {name: staged, matching: {names: ods_*}, rules: {kind: row_count}}")
	assert.Equal(t, want, read(t, b.bytes()))
}

func TestSuitesWithoutRulesKeepTheirPlaces(t *testing.T) {
	f := fromYAML(t, `
defaults: {monitor: true}
suites:
  - {table: a}
  - {table: b, rules: {kind: row_count}}
  - {tables: [c, d]}
  - {table: e, rules: {kind: row_count}}
  - {table: f}`)
	assert.Equal(t, f, read(t, written(t, f)))
}

func TestLaterCellsAsASpreadsheetStoresThem(t *testing.T) {
	b := sheetOf(t,
		"table¦kind¦group_by¦rule.pool_below¦suite.calendar.closed¦suite.calendar.holidays¦规则集.周末¦rule.exact_types",
		"t¦row_count¦shop¦¦¦2026/10/1、2026年10月2日¦无", "t¦schema¦¦¦¦¦¦a: decimal(12,2), b: numeric(5, 1)").
		set("D2", shown{0.05, 9}).set("E2", shown{time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC), 14})
	assert.Equal(t, fromYAML(t, `
suites:
  table: t
  calendar: {closed: 2026-12-25, holidays: [2026-10-01, 2026-10-02], weekend: []}
  rules:
    - {kind: row_count, group_by: shop, pool_below: 5%}
    - {kind: schema, exact_types: {a: "decimal(12,2)", b: "numeric(5, 1)"}}`), read(t, b.bytes()))
}

func TestTheToleranceOfAForecastIsAPercent(t *testing.T) {
	b := sheetOf(t, "table¦kind¦expect¦rule.baseline.tolerance¦baseline.zero", "t¦row_count¦forecast(value)¦¦fail")
	want := fromYAML(t, `
suites: {table: t, rules: {kind: row_count, expect: forecast(value), baseline: {tolerance: 10%, zero: fail}}}`)
	for _, cell := range []any{"10%", "１０％", shown{0.1, 9}} {
		assert.Equal(t, want, read(t, b.set("D2", cell).bytes()), cell)
	}
	requireMistakes(t, b.set("D2", "0.1").bytes(), "D2: such as 10%")
}

func TestMistakesOfMonitorsAndPatternsAreAnnotated(t *testing.T) {
	b := sheetOf(t,
		"table¦suite.monitor¦suite.monitor.except¦suite.calendar.holidays¦suite.matching.names¦kind¦rule.matching.names",
		"a¦no", "b¦no¦x", `c¦yes¦"["`, "d¦yes¦¦10/01/2026", `¦yes¦¦¦"["`, `f¦¦¦¦¦not_null¦"["`, "g¦yes¦¦¦g*")
	want := []string{
		"A2: set suite.monitor", "B3: switched off, but has settings", "C4: not a pattern", "D5: starts with its year",
		"E6: not a pattern", "G7: not a pattern", "E8: only one of",
	}
	requireMistakes(t, b.bytes(), want...)

	var annotated bytes.Buffer
	require.NoError(t, refused(t, b.bytes()).Annotate(&annotated))
	assert.Contains(t, open(t, annotated.Bytes()).notes("Sheet1")["C4"], "not a pattern")
	requireMistakes(t, annotated.Bytes(), want...)
}

func TestAnAuthorsColumnsKeepTheirNames(t *testing.T) {
	b := sheetOf(t, "table¦column¦kind¦Monitor¦Calendar¦Forbidden¦Of¦监控", "t¦id: integer¦schema¦yes¦x¦y¦z¦是")
	var warned []string
	f := read(t, b.bytes(), workbook.WithWarnings(func(m workbook.Mistake) { warned = append(warned, m.Cell) }))
	assert.Equal(t, fromYAML(t, "suites: {table: t, rules: {kind: schema, columns: {id: integer}, "+
		"remarks: {Monitor: yes, Calendar: x, Forbidden: y, Of: z, 监控: 是}}}"), f)
	assert.Equal(t, []string{"D1", "E1", "F1", "H1"}, warned)
	requireMistakes(t, sheetOf(t, "table¦column¦kind¦of", "t¦a¦drift¦nulls").bytes(), `D1: write "rule.of"`)
}

func TestACalendarWithAFunctionIsNotWritten(t *testing.T) {
	calendar := &expect.Calendar{Func: func(time.Time) expect.Day { return "" }}
	f := workbook.File{Suites: []dq.Suite{{Table: "t", Monitor: &dq.Monitor{}, Calendar: calendar}}}
	assert.ErrorContains(t, f.Write(io.Discard), "Go function")
}
