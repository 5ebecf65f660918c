package sqlite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// SQLite allows text in a column of integers. A rule counts such a value as failed.
func ExampleOpen() {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE stock (units INTEGER); INSERT INTO stock VALUES (3), (12), ('n/a')"); err != nil {
		log.Fatal(err)
	}

	suite := dq.Suite{Table: "stock", Rules: []rules.Rule{rules.Positive("units")}}
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).Run(context.Background(), suite)
	fmt.Println(report.Status, "-", report.Results[0].Message)
	// Output: blocked - failed 1 of 3; expected failed = 0
}
