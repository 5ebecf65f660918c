package dq_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func Example_reconciliation() {
	warehouse, oltp := shop(), shop()
	defer warehouse.Close()
	defer oltp.Close()
	if _, err := oltp.Exec("UPDATE orders SET amount = 11 WHERE id = 1; DELETE FROM orders WHERE id = 3"); err != nil {
		log.Fatal(err)
	}

	runner := dq.NewRunner(dq.SQL(warehouse, sqlite.Dialect()), dq.WithSource("oltp", dq.SQL(oltp, sqlite.Dialect())))
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{
		rules.SameRows(rules.Target{Source: "oltp", Table: "orders"}, "id").Columns("email", "amount").Tolerance(0.01),
	}}
	report, _ := runner.Run(context.Background(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 10, Mask: []string{"email"}}))

	result := report.Results[0]
	fmt.Println(result.Metrics["passed"], result.Metrics["only_here"], result.Metrics["changed.amount"])
	for _, row := range result.FailingRows {
		fmt.Println(row)
	}
	// Output:
	// 3 1 1
	// diff.kind="changed" diff.columns="amount" id=1 here.email="***" there.email="***" here.amount=10 there.amount=11
	// diff.kind="only_here" diff.columns=NULL id=3 here.email="***" there.email=NULL here.amount=12.5 there.amount=NULL
}

func ExampleWithChecksums() {
	near, far := shop(), shop()
	defer near.Close()
	defer far.Close()

	runner := dq.NewRunner(dq.SQL(near, sqlite.Dialect()), dq.WithSource("far", dq.SQL(far, sqlite.Dialect())))
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{
		rules.SameRows(rules.Target{Source: "far", Table: "orders"}, "id").Columns("*"),
	}}
	report, err := runner.Run(context.Background(), suite, dq.WithChecksums(true))
	fmt.Println(report.Results[0].Notes, err)
	// Output: [checksums showed 5 rows to be equal without reading them] <nil>
}
