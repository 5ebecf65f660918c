//go:build cgo

// Command files checks a CSV file and a folder of Parquet files in place, through DuckDB's own
// readers. Nothing is loaded into a table. It needs cgo.
package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver

	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

var orderRules = []rules.Rule{
	rules.Unique("order_no"),
	rules.In("status", "new", "paid", "shipped").Named("status"),
	rules.Positive("amount"),
	rules.Matches("postal_code", rules.CNPostalCode).Named("postal_code"),
}

// Types are given where a guess would be wrong: money must not be a float, and a code must keep its leading zeros.
var csvSuite = dq.Suite{
	Name: "orders.csv",
	Query: `SELECT * FROM read_csv(${folder} || '/orders.csv',
		types = {amount: 'DECIMAL(10,2)', postal_code: 'VARCHAR'})`,
	Rules: orderRules,
}

// Only the folder of the day being checked is read.
var parquetSuite = dq.Suite{
	Name:       "orders in Parquet",
	Query:      "SELECT * FROM read_parquet(${folder} || '/orders/*/*.parquet', hive_partitioning = true)",
	TimeColumn: "order_date",
	Rules:      orderRules,
}

func main() {
	folder, err := os.MkdirTemp("", "assay-files")
	if err == nil {
		err = errors.Join(run(context.Background(), os.Stdout, folder), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, folder string) error {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := writeFiles(ctx, db, folder); err != nil {
		return err
	}

	runner := dq.NewRunner(dq.SQL(db, duckdb.Dialect()), dq.WithParams(map[string]any{"folder": folder}))
	for _, suite := range []dq.Suite{csvSuite, parquetSuite} {
		report, err := runner.Run(ctx, suite, dq.On("2026-01-05"))
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			return err // a real pipeline would also stop at ErrBlocked
		}
		if _, err := fmt.Fprintf(out, "%s\n\n", report); err != nil {
			return err
		}
	}
	return nil
}

//go:embed orders.csv
var orders []byte

// writeFiles simulates the delivery of the files: one CSV file, and the same rows in a folder for each day.
func writeFiles(ctx context.Context, db *sql.DB, folder string) error {
	if err := os.WriteFile(filepath.Join(folder, "orders.csv"), orders, 0o600); err != nil {
		return err
	}
	quoted := strings.ReplaceAll(folder, "'", "''")
	from := "'" + quoted + "/orders.csv'"
	to := "'" + quoted + "/orders'"
	_, err := db.ExecContext(ctx, "COPY (FROM "+from+") TO "+to+" (FORMAT parquet, PARTITION_BY order_date)")
	return err
}
