package txgate_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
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
