package dq_test

import (
	"context"
	"fmt"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func Example_gaps() {
	type Invoice struct{ Number int }
	invoices := []Invoice{{1001}, {1002}, {1006}, {1007}, {1009}}

	suite := dq.Suite{Name: "invoices", Rules: []rules.Rule{rules.NoGaps("Number")}}
	report, _ := dq.NewRunner(dq.Slice(invoices)).Run(context.Background(), suite,
		dq.WithFailingRows(dq.RowOptions{Limit: 10}))
	fmt.Println(report.Results[0].Message)
	fmt.Println(report.Results[0].FailingRows)
	// Output:
	// gaps 2 (4 missing); expected gaps = 0
	// [Number=1002 Number=1007]
}

func Example_overlaps() {
	type Price struct {
		Product string
		From    time.Time
		Until   *time.Time // nil while the price is current
	}
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	prices := []Price{
		{"tea", day(1), new(day(10))}, {"tea", day(10), nil},
		{"milk", day(1), nil}, {"milk", day(20), nil}, // The first price was never closed.
	}

	suite := dq.Suite{Name: "prices", Timezone: "UTC", Rules: []rules.Rule{rules.NoOverlaps("From", "Until", "Product")}}
	report, _ := dq.NewRunner(dq.Slice(prices)).Run(context.Background(), suite,
		dq.WithFailingRows(dq.RowOptions{Limit: 10}))
	fmt.Println(report.Results[0].Message)
	fmt.Println(report.Results[0].FailingRows)
	// Output:
	// failed 1 of 4; expected failed = 0
	// [Product="milk" From=2026-01-01T00:00:00Z Until=NULL]
}
