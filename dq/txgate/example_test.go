package txgate_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func ExampleRun() {
	ctx := context.Background()
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE orders (id INTEGER)"); err != nil {
		log.Fatal(err)
	}
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()))
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rules.Unique("id")}}

	report, err := txgate.Run(ctx, runner, suite, func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO orders VALUES (1), (2), (2)")
		return err
	})

	var published int
	_ = db.QueryRow("SELECT count(*) FROM orders").Scan(&published)
	fmt.Println(errors.Is(err, dq.ErrBlocked), report.RolledBack, published)
	// Output: true true 0
}

func ExampleGate() {
	ctx := context.Background()
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE orders (id INTEGER PRIMARY KEY, day DATE, amount INTEGER)"); err != nil {
		log.Fatal(err)
	}
	bad, err := quarantine.NewTable(ctx, db, sqlite.Dialect(), "bad_orders", quarantine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()))

	suite := dq.Suite{Table: "orders", TimeColumn: "day", Rules: []rules.Rule{
		rules.PrimaryKey("id").AgainstTable(),
		rules.Positive("amount").Divert(),
	}}
	gate := txgate.Gate{Runner: runner, Mode: txgate.Replace, DivertTo: bad, MaxDiverted: expect.Percent(50)}
	report, err := gate.Run(ctx, suite, func(ctx context.Context, tx txgate.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+tx.Staging("orders")+
			" VALUES (1, '2026-01-05', 10), (2, '2026-01-05', -3), (3, '2026-01-05', 25)")
		return err
	}, dq.On("2026-01-05"))
	if err != nil {
		log.Fatal(err)
	}

	var published int
	_ = db.QueryRow("SELECT count(*) FROM orders").Scan(&published)
	list, _ := bad.List(ctx, quarantine.Query{RunID: report.ID, OnlyDiverted: true}, history.Page{})
	fmt.Println(report.Status, published, list.Items[0].Rules, string(list.Items[0].Row))
	// Output: warned 2 [positive(amount)] {"id":2,"day":"2026-01-05","amount":-3}
}
