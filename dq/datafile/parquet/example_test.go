package parquet_test

import (
	"context"
	"fmt"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile/parquet"
	"github.com/assay/assay/rules"
)

func ExampleFile() {
	suite := dq.Suite{Name: "payments", Rules: []rules.Rule{
		rules.NotNull("actor.login"),
		rules.Positive("items[*].quantity"),
	}}
	report, _ := dq.NewRunner(parquet.File("testdata/payments.parquet")).Run(context.Background(), suite)
	for _, result := range report.Results {
		fmt.Println(result.ID, result.Measured)
	}
	// Output:
	// not_null(actor.login) failed 2 of 3
	// positive("items[*].quantity") failed 1 of 3
}
