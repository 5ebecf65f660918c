package clickhouse_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleDialect() {
	// The program imports a driver, such as github.com/ClickHouse/clickhouse-go/v2.
	db, err := sql.Open("clickhouse", "clickhouse://127.0.0.1:9000")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	report, err := dq.NewRunner(dq.SQL(db, clickhouse.Dialect())).Run(context.Background(), dq.Suite{
		Table:   "sales.orders",
		Where:   "order_date = ${DATE}",
		Session: []string{"SET final = 1"},
		Rules:   []rules.Rule{rules.Unique("order_no"), rules.Matches("email", rules.Email)},
	})
	fmt.Println(report, err)
}
