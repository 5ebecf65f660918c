package rules_test

import (
	"fmt"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func Example() {
	for _, rule := range []rules.Rule{
		rules.Between("amount", 0, 10_000).Where("status <> 'refunded'").FailRate(expect.AtMost(expect.Percent(1))),
		rules.Unique("shop", "order_no").WholeTable().Surplus(expect.Below(10)),
		rules.Sum("amount").GroupBy("shop").Expect(expect.Forecast()),
		rules.Freshness("created_at").Expect(expect.Below(2 * time.Hour)),
	} {
		spec := rule.Spec()
		fmt.Printf("%s: %s\n", spec.ID(), spec.Expect)
	}
	// Output:
	// between(amount, min=0, max=10000) where status <> 'refunded': fail_rate <= 1%
	// unique(shop, order_no, scope=table): surplus < 10
	// sum(amount) by shop: forecast(value)
	// freshness(created_at): value < 2h
}

func ExampleFormat_Match() {
	fmt.Println(rules.IPv4.Match("192.0.2.1"))
	fmt.Println(rules.IPv4.Match("192.0.2.01"))
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleCustomFormat() {
	orderNo := rules.CustomFormat{Name: "order_no", Pattern: `ORD-\d{10}`}
	fmt.Println(orderNo.Match("ORD-0000000042"))
	fmt.Println(rules.Matches("ref", orderNo).Spec().ID())
	// Output:
	// true <nil>
	// matches(ref, format=order_no)
}

func ExampleNewTemplate() {
	capped := rules.NewTemplate("capped", rules.Between("", 0, expect.Param("cap")))
	fmt.Println(capped.On("discount").Param("cap", 50).Weak().Spec().ID())
	// Output: capped(discount, cap=50)
}

func ExampleNewElement() {
	mobile := rules.NewElement("mobile", rules.Matches("", rules.CNMobile), rules.NotNull("").Weak())
	fmt.Println(mobile.On("phone").Spec().ID())
	// Output: mobile(phone)
}

func ExampleSQLRows() {
	noFuture := rules.SQLRows("select * from @[tableName] where ${partition} and @[column] >= ${end}")
	fmt.Println(noFuture.On("created_at").Named("no_future").Spec().ID())
	// Output: no_future
}
