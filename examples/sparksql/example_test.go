package sparksql_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay/examples/sparksql"
)

func ExampleOpen() {
	db, err := sparksql.Open("spark://etl@127.0.0.1:10000/sales?spark.sql.session.timeZone=UTC")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	var orders int
	if err := db.QueryRowContext(context.Background(), "SELECT COUNT(*) FROM orders").Scan(&orders); err != nil {
		log.Print(err)
		return
	}
	fmt.Println(orders)
}
