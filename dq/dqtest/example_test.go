package dqtest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func Example() {
	testOrders := func(t testing.TB) { // the body of func TestOrders(t *testing.T)
		type Order struct {
			ID     int     `db:"id"`
			Status string  `db:"status"`
			Amount float64 `db:"amount"`
		}
		suite := dq.Suite{Table: "orders", Rules: []rules.Rule{
			rules.Unique("id"),
			rules.Positive("amount").Where("status <> 'refunded'").Named("amounts"),
		}}
		fixture := dqtest.Load(t, dqtest.Rows("orders", []Order{{1, "refunded", -5}, {2, "paid", -3}}))
		dqtest.RequireFail(t, fixture.Source, suite, []string{"amounts"})
		dqtest.RequirePass(t, fixture.Source, suite, dq.On("2026-01-05"))
	}
	fmt.Println(failureOf(testOrders))
	// Output:
	// amounts should pass
	// orders 2026-01-05: BLOCKED, score 50 (1 failed, 1 passed)
	// STATUS  RULE        MEASURED       EXPECTED
	// failed  amounts     failed 1 of 1  failed = 0
	//           row: id=2 status="paid" amount=-3
	// passed  unique(id)  failed 0 of 2  failed = 0
}

func ExampleHistory() {
	failureOf(func(t testing.TB) {
		steady := expect.Change(expect.MeanOfDays(3), expect.Within(expect.Percent(20)))
		suite := dq.Suite{Table: "orders", TimeColumn: "day", Timezone: "UTC", Rules: []rules.Rule{rules.RowCount().Expect(steady)}}
		fixture := dqtest.Load(t, dqtest.CSV("orders", "testdata/orders.csv"))

		store := dqtest.History(t, suite, "2026-01-05", map[string][]float64{"row_count": {11, 9, 10}})
		clock := dqtest.Clock(t, "2026-01-06T08:00:00Z")
		var sent dqtest.Recorder
		dqtest.RequireFail(t, fixture.Source, suite, []string{"row_count"}, dq.WithHistory(store), clock, dq.WithNotifier(&sent))
		fmt.Println(sent.Notifications()[0].Report.Results[0].Measured)
	})
	// Output: value 3, -70% on mean 3d (10)
}

func ExampleDamage() {
	failureOf(func(t testing.TB) {
		type Payment struct {
			CustomerID int       `db:"customer_id"`
			Amount     float64   `db:"amount"`
			PaidAt     time.Time `db:"paid_at"`
		}
		now := time.Now()
		fixture := dqtest.Load(t, dqtest.Rows("payments", []Payment{{7, 12.5, now}, {8, 40, now}}))
		suite := dq.Suite{Table: "payments", Rules: []rules.Rule{
			rules.NotNull("customer_id", "amount", "paid_at"),
			rules.Positive("amount"),
			rules.Freshness("paid_at").Expect(expect.Below(time.Hour)),
		}}

		coverage := dqtest.Damage(t, fixture, suite)
		fmt.Println(coverage.Uncaught)
		fmt.Println(coverage.Caught["too_low(amount)"])
	})
	// Output:
	// [duplicates lost_rows orphans(customer_id) too_high(amount)]
	// [positive(amount)]
}

func ExampleDamage_ownDatabase() {
	fmt.Print(failureOf(func(t testing.TB) {
		db, err := sqlite.Open(":memory:")
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		_, err = db.Exec(`CREATE TABLE stock (item text PRIMARY KEY NOT NULL, units integer CHECK (units >= 0));
			INSERT INTO stock VALUES ('bolt', 40), ('nut', 25)`)
		if err != nil {
			t.Fatal(err)
		}
		suite := dq.Suite{Table: "stock", Rules: []rules.Rule{rules.NotNull("units"), rules.In("item", "bolt", "nut")}}

		coverage := dqtest.Damage(t, dqtest.Fixture{Source: dq.SQL(db, sqlite.Dialect())}, suite)
		fmt.Println("uncaught:", coverage.Uncaught)
		fmt.Println("prevented:", coverage.Prevented)
	}))
	// Output:
	// uncaught: [lost_rows too_high(units)]
	// prevented: [duplicates nulls(item) too_low(units)]
}

type Total struct {
	Customer string  `db:"customer"`
	Orders   int     `db:"orders"`
	Amount   float64 `db:"amount"`
}

func ExampleRequireRows() {
	fmt.Println(failureOf(func(t testing.TB) {
		got := []Total{{"dan", 1, 8}, {"ann", 2, 30}, {"bob", 1, 12.5}}
		want := []Total{{"ann", 2, 30}, {"bob", 1, 15}, {"cy", 3, 99}}
		dqtest.RequireRows(t, got, want, "customer")
	}))
	// Output:
	// the rows differ: 1 missing, 1 unexpected, 1 changed
	// ROW         customer  orders  amount
	// changed     "bob"             12.5 (want 15)
	// missing     "cy"      3       99
	// unexpected  "dan"     1       8
}

func ExampleRequireQuery() {
	fmt.Println(failureOf(func(t testing.TB) {
		type Order struct {
			Customer string
			Amount   float64
		}
		fixture := dqtest.Load(t, dqtest.Rows("orders", []Order{{"ann", 10}, {"ann", 20}, {"bob", 15}}))
		const totals = "SELECT customer, count(*) AS orders, max(amount) AS amount FROM orders GROUP BY customer"
		dqtest.RequireQuery(t, fixture.Source, totals, []Total{{"ann", 2, 30}, {"bob", 1, 15}}, "customer")
	}))
	// Output:
	// the rows differ: 1 changed
	// ROW      customer  amount
	// changed  "ann"     20 (want 30)
}
