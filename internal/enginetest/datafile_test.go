package enginetest_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/datafile/parquet"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func TestFilesThatDuckDBWritesGiveTheNumbersOfTheirTable(t *testing.T) {
	t.Parallel()
	db := enginetest.DuckDB(t).DB
	_, err := db.Exec(`CREATE TABLE t AS SELECT i AS id, nullif(i % 7, 0) AS n, ((i - 99) / 8)::DECIMAL(20, 3) AS amount,
		nullif('a,"' || chr(10) || i % 50, 'a,"' || chr(10) || 3) AS code, i % 3 = 0 AS paid,
		DATE '2026-01-01' + (i % 40)::int AS day, TIMESTAMP '2026-01-01' + to_milliseconds(i) AS seen FROM range(4500) r(i)`)
	require.NoError(t, err)
	anything := expect.AtLeast(0)
	suite := dq.Suite{Table: "t", Timezone: "UTC", Rules: []rules.Rule{
		rules.Unique("id"), rules.Unique("code"), rules.NotNull("n"), rules.Positive("amount"), rules.Length("code", 6, 6),
		rules.Sum("amount").Expect(anything), rules.Sum("paid").Expect(anything), rules.Sum("n").Expect(anything),
		rules.Max("day").Expect(expect.Equal(expect.Date(2026, 1, 1))), rules.AtMost("seen", time.Date(2026, 1, 1, 0, 0, 2, 5e8, time.UTC)),
		rules.SameRows(rules.Target{Source: "db", Table: "t"}, "id").Columns("*"),
	}}
	table := dq.SQL(db, duckdb.Dialect())
	measure := func(source dq.Source) (metrics []string) {
		report, err := dq.NewRunner(source, dq.WithSource("db", table)).Run(t.Context(), suite)
		require.NotNil(t, report, err)
		for _, result := range report.Results {
			require.NoError(t, result.Err, result.ID)
			metrics = append(metrics, fmt.Sprint(result.ID, result.Metrics))
		}
		return metrics
	}
	want := measure(table)
	path := filepath.Join(t.TempDir(), "t")
	for options, open := range map[string]func() dq.Source{
		"FORMAT csv":                                           func() dq.Source { return datafile.CSV(path) },
		"FORMAT json, COMPRESSION gzip":                        func() dq.Source { return datafile.JSONLines(path) },
		"FORMAT parquet, ROW_GROUP_SIZE 2048":                  func() dq.Source { return parquet.File(path) },
		"FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd": func() dq.Source { return parquet.File(path) },
	} {
		_, err := db.Exec(fmt.Sprintf("COPY t TO '%s' (%s)", path, options))
		require.NoError(t, err)
		assert.Equal(t, want, measure(open()), options)
	}
}
