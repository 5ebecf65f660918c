package datafile_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/rules"
)

func ExampleCSV() {
	suite := dq.Suite{Name: "orders", Rules: []rules.Rule{
		rules.Positive("amount"),
		rules.References("customer_id").To("customers", "id").Named("known customer"),
	}}
	orders := datafile.CSV("testdata/orders.csv")
	customers := datafile.JSONLines("testdata/customers.jsonl")
	runner := dq.NewRunner(orders, dq.WithSource("customers", customers))
	report, _ := runner.Run(context.Background(), suite)
	for _, result := range report.Results {
		fmt.Println(result.ID, result.Measured)
	}
	// Output:
	// positive(amount) failed 1 of 4
	// known customer failed 1 of 4
}

func ExampleJSONLines() {
	files := fstest.MapFS{"events.jsonl": {Data: []byte(`{"id": 1, "actor": {"login": "ann"}}
{"id": 2, "actor": {}}
{"id": 3, "actor": {"log
`)}}
	events := datafile.JSONLines("events.jsonl", datafile.WithFS(files))
	suite := dq.Suite{Name: "events", Rules: []rules.Rule{rules.NotNull("actor.login")}}
	report, _ := dq.NewRunner(events, dq.WithFailingRows(dq.RowOptions{Limit: 10})).Run(context.Background(), suite)
	for _, row := range report.Results[0].FailingRows {
		fmt.Println(row.Value("file.line"), row.Value("file.problem"))
	}
	// Output:
	// 2 NULL
	// 3 line 3: it is not valid JSON: unexpected end of JSON input
}

func ExampleWithNulls() {
	files := fstest.MapFS{"birds.txt": {Data: []byte("name:mass\nAdelie:3750\nGentoo:NA\nChinstrap:\n")}}
	birds := datafile.CSV("birds.txt", datafile.WithFS(files), datafile.WithSeparator(':'), datafile.WithNulls("NA", ""))
	suite := dq.Suite{Name: "birds", Rules: []rules.Rule{rules.NotNull("mass")}}
	report, _ := dq.NewRunner(birds).Run(context.Background(), suite)
	fmt.Println(report.Results[0].Measured)
	// Output: failed 2 of 3
}
