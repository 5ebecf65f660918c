package dq_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func ExampleSlice() {
	type Order struct {
		ID       int     `db:"id"`
		Customer int     `db:"customer_id"`
		Email    *string `db:"email"`
	}
	type Customer struct{ ID int }
	orders := []Order{{1, 7, new("ann@example.com")}, {2, 7, nil}, {3, 9, new("bo at home")}}
	customers := []Customer{{7}, {8}}

	suite := dq.Suite{Name: "orders", Rules: []rules.Rule{
		rules.Unique("id"),
		rules.Matches("email", rules.Email).Weak(),
		rules.References("customer_id").To("customers", "id").Named("known customer"),
	}}
	runner := dq.NewRunner(dq.Slice(orders), dq.WithSource("customers", dq.Slice(customers)))
	report, _ := runner.Run(context.Background(), suite, dq.On("2026-01-05"))
	fmt.Println(report)
	// Output:
	// orders 2026-01-05: BLOCKED, score 77.7 (2 failed, 1 passed)
	// STATUS         RULE                          MEASURED       EXPECTED
	// failed         known customer                failed 1 of 3  failed = 0
	// failed (weak)  matches(email, format=email)  failed 1 of 3  failed = 0
	// passed         unique(id)                    failed 0 of 3  failed = 0
}

func ExampleStream() {
	type Payment struct {
		ID     string  `db:"id"`
		Amount float64 `db:"amount"`
	}
	incoming := slices.Values([]Payment{{"a", 12.5}, {"b", -3}, {"a", 40}, {"c", 7}})

	suite := dq.Suite{Name: "payments", Rules: []rules.Rule{rules.Unique("id"), rules.Positive("amount")}}
	source := dq.Stream(incoming, func(p Payment, v dq.RowVerdict) error {
		if v.Status.OK() {
			fmt.Println("send on:", p)
		} else {
			fmt.Println("set aside:", p, v.Broken)
		}
		return nil
	})
	report, _ := dq.NewRunner(source).Run(context.Background(), suite)
	fmt.Println(report.Status)
	// Output:
	// send on: {a 12.5}
	// set aside: {b -3} [positive(amount)]
	// set aside: {a 40} [unique(id)]
	// send on: {c 7}
	// blocked
}
