package suitefile_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func printRules(suites ...dq.Suite) {
	for _, suite := range suites {
		expanded, err := suite.Expand()
		if err != nil {
			log.Fatal(err)
		}
		for _, rule := range expanded {
			fmt.Println(suite.Table, rule.Name)
		}
	}
}

func ExampleRead() {
	file, err := suitefile.Read(strings.NewReader(`
version: 1
suites:
  - tables: [orders, refunds]
    rules:
      - {kind: not_null, columns: [id, amount]}
`))
	if err != nil {
		log.Fatal(err)
	}
	printRules(file.Suites...)
	// Output:
	// orders not_null(id)
	// orders not_null(amount)
	// refunds not_null(id)
	// refunds not_null(amount)
}

func ExampleRead_mistakes() {
	_, err := suitefile.Read(strings.NewReader(`version: 1
suites:
  - table: orders
    where: created_at < #{planTime}
    rules:
      - {kind: not_nul, column: id}
      - {kind: unique, colum: id}
      - {kind: between, column: amount, min: 10, max: 1}
`))
	fmt.Println(err)
	// Output:
	// 4:12: YAML reads the unquoted #{planTime} as the start of a comment; put the whole value in quotes
	// 6:16: there is no kind "not_nul"; did you mean "not_null"?
	// 7:24: there is no key "colum"; did you mean "column"?
	// 8:50: min 10 is above max 1; swap them
}

func ExampleReadFS() {
	checks := fstest.MapFS{ // or an embed.FS, or os.DirFS
		"checks/shared.yaml": {Data: []byte("elements: {mobile: [{kind: not_null}, {kind: matches, format: cn_mobile}]}")},
		"checks/users.yaml":  {Data: []byte("suites: [{table: users, rules: [{element: mobile, column: phone}]}]")},
	}
	file, err := suitefile.ReadFS(checks, "checks")
	if err != nil {
		log.Fatal(err)
	}
	printRules(file.Suites...)
	// Output:
	// users mobile.not_null(phone)
	// users mobile.matches(phone, format=cn_mobile)
}

func ExampleWithDefinitions() {
	house := suitefile.File{Templates: []rules.Template{rules.NewTemplate("money", rules.AtLeast("", 0))}}
	text := "suites: [{table: orders, rules: [{template: money, column: amount}]}]"
	file, err := suitefile.Read(strings.NewReader(text), suitefile.WithDefinitions(house))
	if err != nil {
		log.Fatal(err)
	}
	printRules(file.Suites...)
	// Output: orders money(amount)
}

func ExampleFile_WriteYAML() {
	suite := dq.Suite{
		Table: "sales.orders",
		Where: "order_date = ${DATE}",
		Rules: []rules.Rule{
			rules.RowCount().Expect(expect.Above(0)),
			rules.In("status", "new", "paid", "010"),
			rules.Matches("order_no", rules.CustomFormat{Name: "order_no", Pattern: `ORD-\d{10}`}).Weak(),
		},
	}
	err := suitefile.File{Suites: []dq.Suite{suite}}.WriteYAML(os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// version: 1
	// formats:
	//   order_no: ORD-\d{10}
	// suites:
	//   - table: sales.orders
	//     where: order_date = ${DATE}
	//     rules:
	//       - {kind: row_count, expect: value > 0}
	//       - {kind: in, column: status, values: [new, paid, '010']}
	//       - {kind: matches, column: order_no, format: order_no, strength: weak}
}

func ExampleFile_Bundle() {
	file, err := suitefile.Read(strings.NewReader(`
formats: {order_no: 'ORD-\d+', sku: '[A-Z]{3}\d+'}
suites:
  - {table: orders, rules: [{kind: matches, column: no, format: order_no}]}
  - {table: stock, rules: [{kind: matches, column: sku, format: sku}]}
`))
	if err != nil {
		log.Fatal(err)
	}
	bundle, err := file.Bundle(dq.Selection{Names: []string{"orders"}})
	if err == nil {
		err = bundle.WriteYAML(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// version: 1
	// formats:
	//   order_no: ORD-\d+
	// suites:
	//   - table: orders
	//     rules:
	//       - {kind: matches, column: 'no', format: order_no}
}

func ExampleImport() {
	existing := []dq.Suite{{Table: "orders", Rules: []rules.Rule{rules.NotNull("id", "email")}}}
	incoming := []dq.Suite{{Table: "orders", Rules: []rules.Rule{rules.NotNull("email").Weak(), rules.Unique("id")}}}

	merged, changes, err := suitefile.Import(existing, incoming, suitefile.Overwrite)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Println(change)
	}
	printRules(merged...)
	// Output:
	// unchanged orders
	// changed orders: not_null(email) (strength)
	// added orders: unique(id)
	// kept orders: not_null(id)
	// orders not_null(id)
	// orders not_null(email)
	// orders unique(id)
}

func ExampleCopyTo() {
	orders := dq.Suite{Name: "orders", Table: "sales.orders", Rules: []rules.Rule{rules.Unique("id")}}
	archive := suitefile.CopyTo(orders, "archive.orders")
	printRules(archive)
	// Output: archive.orders unique(id)
}

func ExampleReassign() {
	suites := []dq.Suite{{Table: "orders", Owner: "sales"}, {Table: "refunds"}}
	suites = suitefile.Reassign(suites, "finance")
	fmt.Println(suites[0].Owner, suites[1].Owner)
	// Output: finance finance
}
