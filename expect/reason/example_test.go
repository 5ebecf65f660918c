package reason_test

import (
	"context"
	"fmt"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

func Example() {
	type order struct{ Amount int }
	suite := dq.Suite{Name: "orders", Rules: []rules.Rule{rules.Positive("amount"), rules.Positive("price")}}
	report, _ := dq.NewRunner(dq.Slice([]order{{5}, {-1}})).Run(context.Background(), suite)
	for _, result := range report.Results {
		switch result.Reason {
		case reason.NotMet:
			failed, _ := result.Metrics["failed"].Int64()
			fmt.Println("bad rows:", failed)
		case reason.MissingColumn:
			fmt.Println("missing column:", result.Details["column"])
		}
	}
	// Output:
	// bad rows: 1
	// missing column: price
}
