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
		LeftOut: map[string][]string{
			"Numbers": {
				"a sum of wide decimals keeps every digit",
				"wide decimals are compared exactly",
				"a small decimal comes back as it is",
				"a single's 0.1 is within the bound 0.1",
				"a single's 0.1 is the listed 0.1",
				"singles are added up in doubles",
				"a single is added as its shortest decimal",
				"a single equals the decimal that it prints as",
				"a single is found as the decimal that it prints as",
				"a lower bound is not rounded to a single",
				"an upper bound is not rounded to a single",
				"a single comes back with every digit",
			},
			"SameRows": {"singles differ as the decimals that they print as"},
		},
	})
}
