// Command gate loads two days of payments into embedded SQLite through a gate. The first load is published without
// its one bad row. The second repeats a payment, so it is blocked, and the table stays as it was.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

type payment struct {
	id     int
	amount float64
}

func load(ctx context.Context, db *sql.DB, day string, payments []payment) (*dq.Report, error) {
	suite := dq.Suite{Table: "payments", TimeColumn: "paid_on", Rules: []rules.Rule{
		rules.RowCount().Expect(expect.Above(0)),
		rules.PrimaryKey("id").AgainstTable(), // The key must be new to the whole table.
		rules.Positive("amount").Nulls(rules.NullsFail).Divert(),
	}}
	bad, err := quarantine.NewTable(ctx, db, sqlite.Dialect(), "bad_payments", quarantine.Options{})
	if err != nil {
		return nil, err
	}
	gate := txgate.Gate{
		Runner:   dq.NewRunner(dq.SQL(db, sqlite.Dialect())),
		Mode:     txgate.Replace, // Loading a day again replaces its rows.
		DivertTo: bad, MaxDiverted: expect.Percent(25),
	}
	return gate.Run(ctx, suite, func(ctx context.Context, tx txgate.Tx) error {
		insert := "INSERT INTO " + tx.Staging("payments") + " (id, paid_on, amount) VALUES (?, ?, ?)"
		for _, p := range payments {
			if _, err := tx.ExecContext(ctx, insert, p.id, day, p.amount); err != nil {
				return err
			}
		}
		return nil
	}, dq.On(day))
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	const create = "CREATE TABLE payments (id INTEGER, paid_on DATE, amount DECIMAL(12, 2))"
	if _, err := db.ExecContext(ctx, create); err != nil {
		return err
	}
	days := []struct {
		date     string
		payments []payment
	}{
		{"2026-01-05", []payment{{1, 20}, {2, 35.5}, {3, -8}, {4, 12}, {5, 60}}},
		{"2026-01-06", []payment{{5, 60}, {6, 18}, {7, 42}}},
	}
	for _, day := range days {
		report, err := load(ctx, db, day.date, day.payments)
		if err != nil && !errors.Is(err, dq.ErrBlocked) {
			return err // A real job would also stop at ErrBlocked.
		}
		var rows int
		if err := db.QueryRowContext(ctx, "SELECT COUNT(*) FROM payments").Scan(&rows); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s\nThe table has %d rows.\n\n", report, rows); err != nil {
			return err
		}
	}
	return nil
}
