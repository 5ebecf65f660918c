package history_test

import (
	"context"
	"fmt"
	"log"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/history"
)

func ExamplePointScanner() {
	if scanner, ok := fourDays().(history.PointScanner); ok {
		var total decimal.Decimal
		q := history.PointQuery{Key: history.Key{Suite: "orders", Period: "1d"}}
		err := scanner.ScanPoints(context.Background(), q, func(r history.Reading, _ int) { total = total.Add(r.Value) })
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(total)
	}
	// Output: 494
}
