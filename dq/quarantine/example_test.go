package quarantine_test

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func payments() *sql.DB {
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.Exec(`CREATE TABLE payments (id INTEGER, note TEXT, amount REAL);
			INSERT INTO payments VALUES (1, 'fine', 5), (2, '=1+1', -2.5), (3, NULL, 7)`)
	}
	if err != nil {
		log.Fatal(err)
	}
	return db
}

var paymentRules = dq.Suite{Table: "payments", Timezone: "UTC", Rules: []rules.Rule{rules.Positive("amount"), rules.NotNull("note")}}

func ExampleNewTable() {
	ctx, db := context.Background(), payments()
	defer db.Close()

	bad, err := quarantine.NewTable(ctx, db, sqlite.Dialect(), "bad_rows", quarantine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(bad))
	_, _ = runner.Run(ctx, paymentRules, dq.On("2026-01-05"))

	var day, description, row string
	err = db.QueryRow(`SELECT dqc_business_time, dqc_rule_description, dqc_row FROM bad_rows WHERE dqc_rule_id = 'positive(amount)'`).
		Scan(&day, &description, &row)
	fmt.Println(day, description, row, err)
	// Output: 2026-01-05T00:00:00Z amount is positive {"id":2,"note":"=1+1","amount":-2.5} <nil>
}

func ExampleFormat_Write() {
	ctx, db := context.Background(), payments()
	defer db.Close()

	rows := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).FailingRows(ctx, paymentRules, "not_null(note)")
	if err := quarantine.JSONLines.Write(os.Stdout, rows); err != nil {
		log.Fatal(err)
	}
	// Output: {"id":3,"note":null,"amount":7}
}

func ExampleNewDirectory() {
	ctx, db := context.Background(), payments()
	defer db.Close()
	path, _ := os.MkdirTemp("", "bad-rows")
	defer func() { _ = os.RemoveAll(path) }()

	bad, err := quarantine.NewDirectory(path, quarantine.CSV, quarantine.Options{MaxRows: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	_, _ = dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(bad)).Run(ctx, paymentRules, dq.On("2026-01-05"))

	files, _ := fs.Glob(os.DirFS(path), "*/*/positive*")
	fmt.Println(files)
	// Output: [payments-dd27994e2835/2026-01-05-0000-bd90aaca6863/positive-amount-d9144d7f4d09.csv]
}

func ExampleTable_List() {
	ctx, db := context.Background(), payments()
	defer db.Close()
	bad, err := quarantine.NewTable(ctx, db, sqlite.Dialect(), "bad_rows", quarantine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	suite := dq.Suite{Table: "payments", Rules: []rules.Rule{
		rules.AtLeast("amount", 6).Quarantine(rules.QuarantineNotPassed, "id", "amount"),
	}}
	_, _ = dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(bad)).Run(ctx, suite)

	page := history.Page{Size: 1}
	for {
		list, err := bad.List(ctx, quarantine.Query{Suite: "payments"}, page)
		if err != nil {
			log.Fatal(err)
		}
		for _, entry := range list.Items {
			fmt.Println(entry.Rules, string(entry.Row))
		}
		if list.Next == "" {
			break
		}
		page.Cursor = list.Next
	}
	// Output:
	// [between(amount, min=6)] {"id":1,"amount":5}
	// [between(amount, min=6)] {"id":2,"amount":-2.5}
}
