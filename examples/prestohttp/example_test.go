package prestohttp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/examples/prestohttp"
	"github.com/assay/assay/rules"
)

func ExampleOpen() {
	db, err := prestohttp.Open("http://etl@127.0.0.1:8080?catalog=tpch&schema=tiny")
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()

	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rules.Unique("orderkey")}}
	fmt.Println(dq.NewRunner(dq.SQL(db, trino.Presto())).Run(context.Background(), suite))
}
