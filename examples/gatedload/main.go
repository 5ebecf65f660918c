// Command gatedload copies payments from a CSV file into PostgreSQL, and commits them only if their
// checks pass. The failing rows of a rejected load are kept in the table bad_payments.
//
//	go run ./examples/gatedload postgres://localhost/db 2026-01-05 < payments.csv
//
// The file has a header, and the columns id, paid_on, email and amount.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/jackc/pgx/v5/stdlib"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

var suite = dq.Suite{
	Table:      "payments",
	TimeColumn: "paid_on",
	Rules: []rules.Rule{
		rules.RowCount().Expect(
			expect.Above(0),
			expect.Change(expect.MeanOfDays(7), expect.Within(expect.Percent(50))),
		),
		rules.PrimaryKey("id").WholeTable(),
		rules.NotNull("paid_on").WholeTable(),
		rules.Positive("amount").Nulls(rules.NullsFail),
		rules.Matches("email", rules.Email).Weak(),
	},
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gatedload URL DATE < payments.csv")
	}
	db, err := sql.Open("pgx", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	report, err := load(context.Background(), db, os.Args[2], os.Stdin)
	fmt.Println(report)
	if err != nil {
		log.Fatal(err)
	}
}

func load(ctx context.Context, db *sql.DB, day string, csv io.Reader) (*dq.Report, error) {
	runner, err := setUp(ctx, db)
	if err != nil {
		return nil, err
	}
	return txgate.Run(ctx, runner, suite, func(ctx context.Context, tx txgate.Tx) error {
		return tx.Raw(func(conn any) error {
			const copyPayments = "COPY payments FROM STDIN (FORMAT csv, HEADER)"
			_, err := conn.(*stdlib.Conn).Conn().PgConn().CopyFrom(ctx, csv, copyPayments)
			return err
		})
	}, dq.On(day))
}

func setUp(ctx context.Context, db *sql.DB) (*dq.Runner, error) {
	const create = "CREATE TABLE IF NOT EXISTS payments (id bigint, paid_on date, email text, amount numeric(12, 2))"
	if _, err := db.ExecContext(ctx, create); err != nil {
		return nil, err
	}
	store, err := sqlstore.New(db, postgres.Dialect())
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx); err != nil {
		return nil, err
	}
	bad, err := quarantine.NewTable(ctx, db, postgres.Dialect(), "bad_payments", quarantine.Options{})
	if err != nil {
		return nil, err
	}
	return dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithHistory(store), dq.WithRowSink(bad),
		dq.WithFailingRows(dq.RowOptions{Limit: 5, Mask: []string{"email"}})), nil
}
