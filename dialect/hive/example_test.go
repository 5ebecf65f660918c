package hive_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/hive"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleDialect() {
	// The program registers a driver for HiveServer2's protocol, such as the one in examples/sparksql.
	db, err := sql.Open("spark", "spark://etl@127.0.0.1:10000?hive.resultset.use.unique.column.names=false")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	report, err := dq.NewRunner(dq.SQL(db, hive.Dialect())).Run(context.Background(), dq.Suite{
		Table:   "sales.orders",
		Where:   "dt = '${date}'",
		Session: []string{"SET mapreduce.job.queuename=checks"},
		Rules:   []rules.Rule{rules.Unique("order_no"), rules.Matches("email", rules.Email)},
	})
	fmt.Println(report, err)
}
