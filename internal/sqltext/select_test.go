package sqltext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/internal/sqltext"
)

func TestCutAfterSelect(t *testing.T) {
	for sql, want := range map[string]string{
		"select 1":                               " 1",
		"SELECT(SELECT 1)":                       "(SELECT 1)",
		"WITH `select` AS (SELECT ')') SELECT 2": " 2",
		"(SELECT 1)":                             "",
		"WITH 'never closed SELECT 1":            "",
	} {
		before, after, found := sqltext.CutAfterSelect(sql, sqltext.Syntax{})
		assert.Equal(t, want, after, sql)
		assert.Equal(t, want != "", found, sql)
		assert.Equal(t, sql, before+after)
	}
}
