package dq_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// hinting is a dialect that has one hint for every error.
type hinting struct {
	dialect.Dialect
	hint string
}

func (d hinting) Diagnose(error) dialect.Diagnosis { return dialect.Diagnosis{Hint: d.hint} }

func TestOnlyOurWordsAroundTheErrorOfADatabaseAreTranslated(t *testing.T) {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	defer db.Close()
	suite := dq.Suite{Name: "s", Query: "select * from absent", Rules: []rules.Rule{rules.RowCount()}}
	for hint, want := range map[string]string{
		"name the table as catalog.schema.table": "请将表名写成 catalog.schema.table",
		"own|write 100%% of it":                  "own|write 100%% of it",
	} {
		runner := dq.NewRunner(dq.SQL(db, hinting{sqlite.Dialect(), hint}), dq.WithLanguage(dq.Chinese))
		report, _ := runner.Run(t.Context(), suite)
		message := report.Results[0].Message
		assert.Contains(t, message, "无法读取规则集的查询：")
		assert.Contains(t, message, "no such table: absent")
		assert.Contains(t, message, "；"+want)
	}
}
