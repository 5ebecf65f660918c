package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func folderOf(t *testing.T, files map[string]string) (url string) {
	path := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(path, name), []byte(text), 0o600))
	}
	return "file:" + path
}

func TestAFolderOfFiles(t *testing.T) {
	payments, err := os.ReadFile("../../dq/datafile/parquet/testdata/payments.parquet")
	require.NoError(t, err)
	db := folderOf(t, map[string]string{
		"Orders.TSV": "id\tcode\n1\ta\n2\tNA\n4\tb\n", "codes.jsonl": `{"code": "a"}`, "payments.parquet": string(payments),
	})
	file := save(t, "suites.yaml", `
suites:
  - {table: orders, rules: [{kind: not_null, column: code}, {kind: references, column: code, to: {table: codes}}]}
  - {table: payments, rules: [{kind: references, column: id, to: {table: orders}}]}`)
	got := runsuite(t, "-db", db+"?null=NA", "-format", "json", file)
	assert.Equal(t, exitBlocked, got.status, got.stderr)
	var measured []string
	for _, report := range got.reports(t) {
		for _, result := range report.Results {
			measured = append(measured, result.Measured)
		}
	}
	assert.Equal(t, []string{"failed 1 of 3", "failed 1 of 3", "failed 1 of 3"}, measured)
}

func TestAFileAndATableAreComparedFromEitherSide(t *testing.T) {
	files := folderOf(t, map[string]string{"orders.csv": "id,code,day\n1,007,2026-01-01\n2,7,2026-01-01\n" +
		"3,,2026-01-02\n4,x,2026-01-02\n5,x,2026-01-03\n"})
	suite := ordersWith(t, "{kind: same_rows, key: id, columns: [code, day], to: {source: other, table: orders}}")
	for db, other := range map[string]string{files: shop(t), shop(t): files} {
		got := runsuite(t, "-db", db, "-source", "other="+other, suite)
		assert.Equal(t, exitPassed, got.status, got)
	}
}

func TestMistakesWithAFolder(t *testing.T) {
	twice := folderOf(t, map[string]string{"orders.csv": "id\n1\n", "orders.jsonl.gz": ""})
	for _, c := range []struct {
		db, says string
		status   int
	}{
		{folderOf(t, nil), "orders: file does not exist in", exitBlocked},
		{twice, "has both orders.csv and orders.jsonl.gz", exitCouldNotRun},
		{twice + "/orders.csv", "give a folder", exitCouldNotRun},
		{twice + "?nul=NA", `no option "nul"`, exitCouldNotRun},
	} {
		got := runsuite(t, "-db", c.db, ordersWith(t, "{kind: unique, column: id}"))
		assert.Equal(t, c.status, got.status, c.db)
		assert.Contains(t, got.stderr, c.says)
	}
}
