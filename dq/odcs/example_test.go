package odcs_test

import (
	"fmt"
	"log"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/odcs"
)

func ExampleReadFile() {
	contract, err := odcs.ReadFile("testdata/shop.odcs.yaml", odcs.WithSchema("sales"))
	if err != nil {
		log.Fatal(err)
	}
	for _, omission := range contract.Omissions {
		fmt.Println(omission)
	}
	for _, suite := range contract.Suites {
		fmt.Println(suite.Table)
		for _, rule := range suite.Rules {
			fmt.Println(" ", rule.Spec().ID())
		}
	}
	// Output:
	// testdata/shop.odcs.yaml:44:9: orders: the quality rule is left out: it is text for a person to read
	// sales.order_lines
	//   schema(columns)
	//   schema(types)
	//   primary_key(order_no, line)
	//   not_null(customer_id)
	//   references(customer_id, to=sales.customers[id])
	//   between(amount, min=0, max=10000.5, min_exclusive)
	//   known_status
	//   row_count
	// sales.customers
	//   schema(columns)
	//   schema(types)
	//   unique(id)
	//   matches(email, format=email)
}

func ExampleWithLanguage() {
	contract, err := odcs.ReadFile("testdata/shop.odcs.yaml", odcs.WithSchema("sales"), odcs.WithLanguage(dq.Chinese))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(contract.Omissions[0])
	// Output:
	// testdata/shop.odcs.yaml:44:9: orders: 已忽略该质量规则：它只是供人阅读的文字
}
