package trino_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleDialect() {
	// The program imports github.com/trinodb/trino-go-client/trino.
	db, err := sql.Open("trino", "http://etl@127.0.0.1:8080?catalog=lake")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	report, err := dq.NewRunner(dq.SQL(db, trino.Dialect())).Run(context.Background(), dq.Suite{
		Table:   "sales.orders",
		Where:   "order_date = ${DATE}",
		Session: []string{"SET SESSION query_max_run_time = '10m'"},
		Rules:   []rules.Rule{rules.Unique("order_no"), rules.Matches("email", rules.Email)},
	})
	fmt.Println(report, err)
}

func ExamplePresto() {
	// The program registers an HTTP client named presto, with the Transport of examples/prestohttp.
	db, err := sql.Open("trino", "http://etl@127.0.0.1:8080?catalog=hive&custom_client=presto")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	suite := dq.Suite{Table: "sales.orders", Rules: []rules.Rule{rules.Unique("order_no")}}
	fmt.Println(dq.NewRunner(dq.SQL(db, trino.Presto())).Run(context.Background(), suite))
}

func ExampleWithoutTransactions() {
	behindAGateway := trino.WithoutTransactions(trino.Dialect()) // Give this to dq.SQL.
	fmt.Println(behindAGateway.Features().Name, behindAGateway.Features().ReadOnlyTx)
	// Output: Trino false
}
