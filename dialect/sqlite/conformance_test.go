package sqlite_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
)

func open(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func TestConformance(t *testing.T) {
	dialecttest.Run(t, dialecttest.Engine{
		Dialect: sqlite.Dialect(),
		DB:      open(t),
		Types: map[dialecttest.ColumnType]string{
			dialecttest.FoldedText: "TEXT COLLATE NOCASE", dialecttest.Instant: "TIMESTAMPTZ", dialecttest.WideDecimal: "", dialecttest.Single: "",
		},
		NaN:      "'NaN'",
		Infinity: "9e999",
	})
}
