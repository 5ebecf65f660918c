package profile_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/profile"
)

func Example() {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`
		CREATE TABLE orders (id INTEGER, status TEXT, phone TEXT);
		WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
		INSERT INTO orders SELECT i, iif(i % 4, 'paid', 'new'), iif(i % 100, '555-' || (1000 + i), 'n/a') FROM n`); err != nil {
		log.Fatal(err)
	}

	p, err := profile.Table(context.Background(), dq.SQL(db, sqlite.Dialect()), "orders", profile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p)
	if err := p.Suggest().WriteYAML(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// orders: 5000 rows
	// COLUMN  TYPE     NULLS  DISTINCT  RANGE          MOSTLY
	// id      integer  0      5000      1 to 5000
	// status  text     0      2         length 3 to 4  paid (3750), new (1250)
	// phone   text     0      4951      length 3 to 8  \d{3}-\d{4} (4950)
	// version: 1
	// suites:
	//   - table: orders
	//     rules:
	//       - {kind: row_count, expect: value > 0, description: 'when profiled, it had 5000 rows'}
	//       - {kind: not_null, column: id, description: 'when profiled, 0 of 5000 rows were NULL'}
	//       - {kind: unique, column: id, description: 'when profiled, 0 of 5000 values were repeats'}
	//       - {kind: between, column: id, min: 0, description: 'when profiled, 0 of 5000 rows were below 0'}
	//       - {kind: not_null, column: status, description: 'when profiled, 0 of 5000 rows were NULL'}
	//       - kind: in
	//         column: status
	//         values: [new, paid]
	//         description: when profiled, 0 of 5000 rows had another value
	//       - {kind: not_null, column: phone, description: 'when profiled, 0 of 5000 rows were NULL'}
	//       - kind: matches
	//         column: phone
	//         pattern: \d{3}-\d{4}
	//         expect: fail_rate <= 2%
	//         description: when profiled, 50 of 5000 rows had another form
}

func ExampleDraft_WriteGo() {
	type Visit struct {
		Address string `db:"address"`
	}
	var visits []Visit
	for i := range 200 {
		visits = append(visits, Visit{fmt.Sprint("10.0.0.", i%50)})
	}
	p, err := profile.Table(context.Background(), dq.Slice(visits), "visits", profile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := p.Suggest().WriteGo(os.Stdout, "checks", "Visits"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// package checks
	//
	// import (
	// 	"github.com/assay/assay/dq"
	// 	"github.com/assay/assay/expect"
	// 	"github.com/assay/assay/rules"
	// )
	//
	// // Visits was suggested from a profile of its table.
	// func Visits() dq.Suite {
	// 	return dq.Suite{
	// 		Table: "visits",
	// 		Rules: []rules.Rule{
	// 			// it had 200 rows
	// 			rules.RowCount().Expect(expect.Above(0)),
	// 			// 0 of 200 rows had another form
	// 			rules.Matches("address", rules.IPv4),
	// 		},
	// 	}
	// }
}

func ExampleTables() {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE ods_orders (id); CREATE TABLE "ODS Returns" (id); CREATE TABLE dim_shops (id)`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(profile.Tables(context.Background(), dq.SQL(db, sqlite.Dialect()), "main", "ods*"))
	// Output: [main."ODS Returns" main.ods_orders] <nil>
}

func ExampleOptions_language() {
	orders := []struct{ Amount int }{{5}, {5}, {20}}
	p, err := profile.Table(context.Background(), dq.Slice(orders), "orders", profile.Options{Language: dq.Chinese})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p)
	fmt.Println(p.Suggest().Suggestions[0].Evidence)
	// Output:
	// orders：3 行
	// 字段    类型     空值个数  唯一值个数  范围     常见值
	// Amount  integer  0         2           5 至 20  5 (2)
	// 共有 3 行
}
