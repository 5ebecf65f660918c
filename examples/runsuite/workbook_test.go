package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
	"github.com/assay/assay/rules"
)

func TestAWorkbookServesAsTheFile(t *testing.T) {
	db := shop(t)
	var filled, blank strings.Builder
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rules.NotNull("code")}}
	require.NoError(t, workbook.File{Suites: []dq.Suite{suite}}.Write(&filled))
	require.NoError(t, workbook.WriteBlank(&blank))

	o := runsuite(t, "-db", db, "-format", "json", save(t, "Orders.XLSX", filled.String()))
	assert.Equal(t, exitBlocked, o.status)
	result, found := o.reports(t)[0].Result("not_null(code)")
	require.True(t, found)
	assert.Equal(t, "failed 1 of 5", result.Measured)

	for says, path := range map[string]string{"has no rules": save(t, "blank.xlsx", blank.String()), "save it as .xlsx": save(t, "old.xls", "a\tb")} {
		o = runsuite(t, "-db", db, path)
		assert.Equal(t, exitCouldNotRun, o.status)
		assert.Contains(t, o.stderr, says)
	}
}

func TestWarningsGoToStandardErrorAndRefuseNothing(t *testing.T) {
	db := shop(t)
	for name, c := range map[string]struct{ text, says string }{
		"rules.csv":  {"table;column;kind;values\norders;code;not_in;退款/待付\n", `warning: CSV!D2: "退款/待付" is read as one value`},
		"rules.yaml": {"suites: {table: orders, rules: {kind: not_null, column: id, warn_if: failed > 0}}", "1:61: warn_if can never"},
	} {
		o := runsuite(t, "-db", db, save(t, name, c.text))
		assert.Equal(t, exitPassed, o.status, o.stderr)
		assert.Contains(t, o.stderr, c.says)
	}
}

func TestAnnotateMarksWhatTheDatabaseRejects(t *testing.T) {
	db := shop(t)
	marked := filepath.Join(t.TempDir(), "marked.xlsx")
	o := runsuite(t, "-db", db, "-annotate", marked, save(t, "good.csv", "table,column,kind\norders,code,not_null\n"))
	assert.Equal(t, exitPassed, o.status, o.stderr)
	assert.NoFileExists(t, marked)

	bad := save(t, "bad.csv", "table,column,kind\norders,cdoe,not_null\norders,id,uniqe\n")
	o = runsuite(t, "-db", db, "-annotate", marked, bad)
	assert.Equal(t, exitCouldNotRun, o.status)
	assert.Regexp(t, `CSV!B2: orders has no column.*\nCSV!C3: there is no kind`, o.stderr)
	_, err := workbook.ReadFile(marked)
	assert.ErrorContains(t, err, "CSV!C3")

	assert.Contains(t, runsuite(t, "-db", db, "-annotate", bad, bad).stderr, "would overwrite")
	assert.Contains(t, runsuite(t, "-db", db, "-annotate", marked, ordersWith(t, "{kind: row_count}")).stderr, "needs a workbook")
}
