package notify_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
)

// pagedRunner has a router that prints the title of each message.
func pagedRunner(route notify.Route) (*dq.Runner, *notify.Router, history.Store, func()) {
	runner, closeDB := ordersRunner()
	route.Name = "on-call"
	route.Channel, _ = notify.Func(printText, notify.WithTemplate("{{.Title}}{{range .To}} @{{.}}{{end}}"))
	router, err := notify.NewRouter(route)
	if err != nil {
		log.Fatal(err)
	}
	store := history.NewMemory()
	return runner.With(dq.WithHistory(store), dq.WithNotifier(router)), router, store, closeDB
}

// The 6th fails too, but nobody is paged again.
func ExampleRouter_Acknowledge() {
	runner, router, store, closeDB := pagedRunner(notify.Route{Recovery: true})
	defer closeDB()
	ctx := context.Background()
	_, _ = runner.Run(ctx, orders, dq.On("2026-01-05"))

	alerts, err := router.OpenAlerts(ctx, store)
	if err != nil {
		log.Fatal(err)
	}
	first := alerts[0]
	err = router.Acknowledge(ctx, store, first.Key, notify.Response{Author: "ann"}, first.Latest.Rule)
	if err != nil {
		log.Fatal(err)
	}

	_, _ = runner.Run(ctx, orders, dq.On("2026-01-06"))
	_, _ = runner.Run(ctx, orders, dq.On("2026-01-07"))
	// Output:
	// orders 2026-01-05: BLOCKED (bad data: 1)
	// orders 2026-01-07: PASSED (recovered: 1)
}

func ExampleRouter_Dismiss() {
	runner, router, store, closeDB := pagedRunner(notify.Route{})
	defer closeDB()
	ctx := context.Background()
	_, _ = runner.Run(ctx, orders, dq.On("2026-01-05"))

	key := history.Key{Suite: "orders"}
	if err := router.Dismiss(ctx, store, key, notify.Response{Author: "ann", Reason: "a test order"}); err != nil {
		log.Fatal(err)
	}
	alarms, err := history.FalseAlarms(ctx, store, key)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(alarms[0].Rule, "was", alarms[0].Reason)
	// Output:
	// orders 2026-01-05: BLOCKED (bad data: 1)
	// not_null(customer_id) was a test order
}

func ExampleAddSilence() {
	runner, router, store, closeDB := pagedRunner(notify.Route{})
	defer closeDB()
	ctx := context.Background()

	id, err := notify.AddSilence(ctx, store, notify.Silence{
		Suites: []string{"orders"}, Until: time.Now().Add(2 * time.Hour), Author: "ann", Reason: "moving the table",
	})
	if err != nil {
		log.Fatal(err)
	}

	_, _ = runner.Run(ctx, orders, dq.On("2026-01-05"))
	fmt.Println("the maintenance ends")
	if err := notify.EndSilence(ctx, store, id, time.Now()); err != nil {
		log.Fatal(err)
	}
	if err := router.SendDue(ctx, store); err != nil {
		log.Fatal(err)
	}
	// Output:
	// the maintenance ends
	// orders: still BLOCKED (bad data: 1)
}

func ExampleRecipient() {
	onCall := map[string][]string{"sales-data": {"bo"}}
	route := notify.Route{Lookup: func(_ context.Context, owner string) (notify.Recipient, error) {
		return notify.Recipient{To: onCall[owner]}, nil
	}}
	runner, _, store, closeDB := pagedRunner(route)
	defer closeDB()
	ctx := context.Background()
	_, _ = runner.Run(ctx, orders, dq.On("2026-01-05"))

	sent, err := history.ListResults(ctx, store, history.Filter{Alerted: true}, history.Page{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sent.Items[0].Rule, "was sent by", sent.Items[0].Alerts[0].Route)
	// Output:
	// orders 2026-01-05: BLOCKED (bad data: 1) @bo
	// not_null(customer_id) was sent by on-call
}
