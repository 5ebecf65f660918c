package spark_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleDialect() {
	// The program registers a driver, such as the one in examples/sparksql.
	db, err := sql.Open("spark", "spark://etl@127.0.0.1:10000")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	report, err := dq.NewRunner(dq.SQL(db, spark.Dialect())).Run(context.Background(), dq.Suite{
		Table:   "sales.orders",
		Where:   "dt = '${DATE}'",
		Session: []string{"SET spark.sql.shuffle.partitions=64"},
		Rules:   []rules.Rule{rules.Unique("order_no"), rules.Matches("email", rules.Email)},
	})
	fmt.Println(report, err)
}
