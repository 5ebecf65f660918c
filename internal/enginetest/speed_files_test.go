package enginetest_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/internal/enginetest"
)

var ordersFolder = flag.String("orders-folder", "", "has the CSV files of BenchmarkOneReaderOfCSV")

// BenchmarkCSVAgainstDuckDB reports the medians of the time and the peak memory of package datafile, divided by those
// of DuckDB. Each run has a process of its own, because DuckDB's memory is outside the Go heap.
func BenchmarkCSVAgainstDuckDB(b *testing.B) {
	folder := saveOrders(b)
	figures := map[string][]float64{}
	for b.Loop() {
		own, other := runReader(b, "datafile", folder), runReader(b, "duckdb", folder)
		for unit, figure := range map[string]float64{
			"x-time": own.seconds / other.seconds, "x-memory": own.megabytes / other.megabytes,
			"ns/op": own.seconds * 1e9, "MB": own.megabytes, "duckdb-s": other.seconds, "duckdb-MB": other.megabytes,
		} {
			figures[unit] = append(figures[unit], figure)
		}
	}
	for unit, each := range figures {
		b.ReportMetric(median(each), unit)
	}
}

// saveOrders writes NULL as \N, because the suite counts empty text separately.
func saveOrders(b *testing.B) (folder string) {
	db := enginetest.Postgres(b).DB
	buildOrders(b, db, 1_000_000)
	conn, err := db.Conn(b.Context())
	require.NoError(b, err)
	defer conn.Close()
	folder = b.TempDir()
	for _, table := range []string{"orders", "customers"} {
		file, err := os.Create(filepath.Join(folder, table+".csv"))
		require.NoError(b, err)
		require.NoError(b, conn.Raw(func(driver any) error {
			statement := "COPY " + table + ` TO STDOUT (FORMAT csv, HEADER, NULL '\N')`
			_, err := driver.(*stdlib.Conn).Conn().PgConn().CopyTo(b.Context(), file, statement)
			return err
		}))
		require.NoError(b, file.Close())
	}
	return folder
}

type cost struct{ seconds, megabytes float64 }

func runReader(b *testing.B, reader, folder string) cost {
	out, err := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.benchtime=1x",
		"-test.bench=OneReaderOfCSV/"+reader, "-orders-folder="+folder).CombinedOutput()
	require.NoError(b, err, string(out))
	return cost{numberIn(b, `(\S+) ns/op`, out) / 1e9, numberIn(b, `(\S+) peak-MB`, out)}
}

func numberIn(b *testing.B, pattern string, text []byte) float64 {
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	require.NotNil(b, match, string(text))
	number, err := strconv.ParseFloat(string(match[1]), 64)
	require.NoError(b, err)
	return number
}

// BenchmarkOneReaderOfCSV is one side of BenchmarkCSVAgainstDuckDB. Both readers start with no knowledge of the files.
func BenchmarkOneReaderOfCSV(b *testing.B) {
	if *ordersFolder == "" {
		b.Skip("BenchmarkCSVAgainstDuckDB runs it")
	}
	path := func(table string) string { return filepath.Join(*ordersFolder, table+".csv") }
	b.Run("datafile", func(b *testing.B) {
		nulls := datafile.WithNulls(`\N`)
		checkOrders(b, func() *dq.Runner {
			customers := datafile.CSV(path("customers"), nulls)
			return dq.NewRunner(datafile.CSV(path("orders"), nulls), dq.WithSource("customers", customers))
		})
	})
	b.Run("duckdb", func(b *testing.B) {
		db := enginetest.DuckDB(b).DB
		checkOrders(b, func() *dq.Runner {
			for _, table := range []string{"orders", "customers"} {
				_, err := db.Exec(fmt.Sprintf(`CREATE OR REPLACE VIEW %s AS FROM read_csv('%s', nullstr = '\N')`, table, path(table)))
				require.NoError(b, err)
			}
			return dq.NewRunner(dq.SQL(db, duckdb.Dialect()))
		})
	})
}

func checkOrders(b *testing.B, newRunner func() *dq.Runner) {
	for b.Loop() {
		report, _ := newRunner().Run(b.Context(), speedSuite())
		require.NotNil(b, report)
		for _, result := range report.Results {
			require.Equal(b, dq.StatusPassed, result.Status, "%s: %s", result.ID, result.Message)
		}
	}
	status, err := os.ReadFile("/proc/self/status")
	require.NoError(b, err, "the peak memory is known only on Linux")
	b.ReportMetric(numberIn(b, `VmHWM:\s*(\d+) kB`, status)*1024/1e6, "peak-MB")
}
