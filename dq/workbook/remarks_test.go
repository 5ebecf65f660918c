package workbook_test

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestOwnColumnsSurviveAnImportAndAnExport(t *testing.T) {
	const headers = "表名¦字段¦规则类型¦备注¦# 阈值"
	before := read(t, sheetOf(t, "表名¦字段¦规则类型", "t¦a¦非空", "t¦b¦唯一", "t¦c¦非空").bytes())
	edited := read(t, sheetOf(t, headers, "t¦b¦唯一¦财务要求¦=5", "t¦a¦非空", "t¦d¦非空¦新增").
		sheet("规则集", "表名¦负责人¦备注", "t¦Ann¦月结", "t¦¦待确认").bytes())

	merged, changes, err := suitefile.Import(before.Suites, edited.Suites, suitefile.Overwrite)
	require.NoError(t, err)
	assert.Contains(t, changes, suitefile.Change{Suite: "t", Rule: "unique(b)", Action: suitefile.Changed, Fields: []string{"remarks"}})
	var yaml strings.Builder
	require.NoError(t, suitefile.File{Suites: merged}.WriteYAML(&yaml))
	b := open(t, written(t, fromYAML(t, yaml.String()), inChinese))

	columns, err := b.GetCols("规则")
	require.NoError(t, err)
	assert.Equal(t, []string{"字段", "a", "b", "c", "d"}, columns[2])
	assert.Equal(t, []string{"# 阈值", "", "=5", ""}, columns[len(columns)-2])
	assert.Equal(t, []string{"备注", "", "财务要求", "", "新增"}, columns[len(columns)-1])
	assert.Equal(t, map[string]string{"备注": "月结\n待确认"}, read(t, b.bytes()).Suites[0].Remarks)
}

func TestAnOwnCellIsNeverAMistake(t *testing.T) {
	b := sheetOf(t, "table¦kind¦note¦note¦note¦note¦note¦note¦note¦note", "t¦row_count¦a;b\"").
		set("D2", 110101199003071234).set("E2", shown{46024, 14}).set("F2", shown{46024, 16}).
		set("G2", shown{0.3958333333333333, 20}).set("H2", true).set("I2", 7)
	require.NoError(t, b.SetCellFormula("Sheet1", "J2", "1+1"))
	f := read(t, replaced(t, b.bytes(), `<c r="I2"><v>7</v>`, `<c r="I2" t="e"><v>#N/A</v>`))
	assert.Equal(t, map[string]string{
		"note": `a;b"`, "note (2)": "110101199003071234", "note (3)": "2026-01-02", "note (4)": "2026-01-02",
		"note (5)": "9:30", "note (6)": "TRUE", "note (7)": "#N/A", "note (8)": "=1+1",
	}, f.Suites[0].Rules[0].Spec().Remarks)
	assert.Equal(t, f, read(t, written(t, f)))
}

func TestAnyRemarksAreReadBack(t *testing.T) {
	remarks := map[string]string{"long": strings.Repeat("长", 30_000)}
	for _, text := range []string{
		"", " ", "where", "table", "kind", "owner", "Threshold", "step", "unique", "#", `#exact"a"`, `exact"a"`, "a\r\nb", "⚠ A1: x",
		"a (part 1 of 2)", "where (continued)", "_x0041_", "remarks", "rule.remarks",
	} {
		remarks[text] = text
		remarks["of "+strconv.Itoa(len(remarks))] = text
	}
	gaps := rules.NoGaps("id").Spec()
	gaps.Remarks = remarks
	template := rules.Template{Name: "gaps", Rule: gaps}
	want := workbook.File{Templates: []rules.Template{template}, Suites: []dq.Suite{{
		Table: "t", Remarks: remarks, Rules: []rules.Rule{gaps, rules.Spec{Template: &template, Remarks: remarks}},
	}}}
	assert.True(t, assert.ObjectsAreEqual(want, read(t, written(t, want))))
	assert.True(t, assert.ObjectsAreEqual(want, read(t, written(t, want, inChinese))))

	want.Suites[0].Remarks = map[string]string{strings.Repeat("k", 40_000): "v"}
	assert.ErrorContains(t, want.Write(io.Discard), "too long for a header")
}

func TestRunsIgnoreRemarks(t *testing.T) {
	suite := read(t, sheetOf(t, "suite¦column¦kind¦Notes", "t¦A¦positive¦private ${x}", "t¦¦¦private too").bytes()).Suites[0]
	require.Len(t, suite.Remarks, 1)
	store := history.NewMemory()
	runner := dq.NewRunner(dq.Slice([]struct{ A int }{{-1}}), dq.WithHistory(store))

	report, err := runner.Run(t.Context(), suite)
	require.Error(t, err)
	assert.Equal(t, "positive(A)", report.Results[0].ID)
	runs, err := store.Runs(t.Context(), history.RunQuery{Suite: "t"})
	require.NoError(t, err)
	require.Contains(t, runs[0].Results[0].Definition, "positive")
	encoded, err := json.Marshal([]any{report, runs})
	require.NoError(t, err)
	assert.NotContains(t, string(encoded), "private")
}
