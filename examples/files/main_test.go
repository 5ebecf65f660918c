//go:build cgo

package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
)

func TestTheWholeFileIsBlockedAndItsGoodDayPasses(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "Jo's files")
	require.NoError(t, os.Mkdir(folder, 0o700))
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, folder))
	reports := strings.Split(strings.TrimSpace(out.String()), "\n\n")
	require.Len(t, reports, 2)
	require.Contains(t, reports[0], "BLOCKED")
	require.Contains(t, reports[0], "failed 2 of 6")
	require.Contains(t, reports[1], "PASSED")
	require.Contains(t, reports[1], "failed 0 of 3")
}

func TestMissingFilesDoNotPass(t *testing.T) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	require.NoError(t, err)
	defer db.Close()
	runner := dq.NewRunner(dq.SQL(db, duckdb.Dialect()), dq.WithParams(map[string]any{"folder": t.TempDir()}))
	for _, suite := range []dq.Suite{csvSuite, parquetSuite} {
		_, err := runner.Run(t.Context(), suite)
		require.ErrorContains(t, err, "No files found")
	}
}
