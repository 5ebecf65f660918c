package dq_test

import (
	"context"
	"fmt"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func Example_pathsAndReadAs() {
	type Event struct{ Day, Kind, Payload string }
	events := []Event{
		{"20260105", "push", `{"actor": {"login": "ann"}, "items": [{"price": "9.50"}]}`},
		{"20260105", "push", `{"actor": null, "items": [{"price": "2"}, {"price": "n/a"}]}`},
		{"20260104", "push", `{}`},
	}
	suite := dq.Suite{
		Name: "events", TimeColumn: "day", Timezone: "UTC",
		ReadAs: map[string]string{"day": "yyyyMMdd", "payload.items[*].price": "number"},
		Rules: []rules.Rule{
			rules.NotNull("payload.actor.login").Where("kind = 'push'").Named("actor"),
			rules.Readable("payload.items[*].price").Named("prices"),
			rules.Length("payload.items", 1, 10).Named("items"),
		},
	}
	report, _ := dq.NewRunner(dq.Slice(events)).Run(context.Background(), suite, dq.On("2026-01-05"))
	for _, r := range report.Results {
		fmt.Println(r.ID+":", r.Measured)
	}
	// Output:
	// actor: failed 1 of 2
	// prices: failed 1 of 2
	// items: failed 0 of 2
}

func ExampleTrustTypes() {
	type Order struct{ CustomerID int64 } // as sqlc writes a NOT NULL column
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{rules.NotNull("customer_id")}}
	report, err := dq.NewRunner(dq.Slice([]Order{{7}}), dq.TrustTypes()).Run(context.Background(), suite)
	fmt.Println(report.Results[0].Notes, err)
	// Output: ["CustomerID" is a Go int64, which can never break this rule] <nil>
}

func ExampleNewChecker() {
	type Order struct {
		Price, Discount int
		Email           string
	}
	ctx := context.Background()
	suite := dq.Suite{Name: "orders", Rules: []rules.Rule{
		rules.Matches("email", rules.Email),
		rules.Func("discount", func(o Order) bool { return o.Discount <= o.Price }),
	}}
	checker, err := dq.NewChecker[Order](ctx, suite)
	if err != nil {
		fmt.Println(err)
		return
	}
	order := Order{Price: 10, Discount: 20, Email: "bo at home"}
	verdict, err := checker.Check(order)
	if err != nil {
		panic(err)
	}
	fmt.Println(verdict.Status)
	for _, fault := range verdict.Faults {
		fmt.Println(fault)
	}
	// Output:
	// failed
	// matches(email, format=email): not_met Email="bo at home"
	// discount: not_met
}
