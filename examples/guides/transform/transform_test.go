package transform

import (
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/rules"
)

func TestBuildTotals(t *testing.T) {
	type Order struct {
		Customer, Status string
		Amount           float64
	}
	type Total struct {
		Customer string
		Orders   int
		Amount   float64
	}
	fixture := dqtest.Load(t, dqtest.Rows("orders", []Order{
		{"ann", "paid", 10}, {"ann", "paid", 20}, {"bob", "paid", 15}, {"bob", "refunded", 99},
	}))
	if err := BuildTotals(t.Context(), fixture.DB); err != nil {
		t.Fatal(err)
	}
	dqtest.RequireQuery(t, fixture.Source, "SELECT * FROM totals", []Total{{"ann", 2, 30}, {"bob", 1, 15}}, "customer")
	dqtest.RequirePass(t, fixture.Source, dq.Suite{Table: "totals", Rules: []rules.Rule{
		rules.PrimaryKey("customer"), rules.Positive("amount"),
	}})
}
