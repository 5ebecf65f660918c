package notify_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// ordersRunner reads orders of which one, on each of the 5th and the 6th, has no customer.
func ordersRunner() (runner *dq.Runner, closeDB func()) {
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.Exec(`CREATE TABLE orders (id INTEGER, day DATE, customer_id INTEGER);
			INSERT INTO orders VALUES (1, '2026-01-05', 7), (2, '2026-01-05', NULL), (3, '2026-01-06', NULL), (4, '2026-01-07', 7)`)
	}
	if err != nil {
		log.Fatal(err)
	}
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect())), func() { _ = db.Close() }
}

var orders = dq.Suite{
	Table: "orders", TimeColumn: "day", Owner: "sales-data",
	Rules: []rules.Rule{rules.NotNull("customer_id"), rules.Unique("id")},
}

func printText(_ context.Context, _ notify.Message, text string) error {
	_, err := fmt.Println(text)
	return err
}

func Example() {
	runner, closeDB := ordersRunner()
	defer closeDB()
	screen, err := notify.Func(printText)
	if err != nil {
		log.Fatal(err)
	}
	_, err = runner.Run(context.Background(), orders, dq.On("2026-01-05"), dq.WithNotifier(screen))
	fmt.Println(errors.Is(err, dq.ErrBlocked))
	// Output:
	// orders 2026-01-05: BLOCKED (bad data: 1)
	//
	// Bad data: not_null(customer_id)
	// In orders, 2026-01-05
	// failed 1 of 2; expected failed = 0
	// Rule: customer_id is not NULL
	// Owner: sales-data
	// true
}

func ExampleWithTemplate() {
	runner, closeDB := ordersRunner()
	defer closeDB()
	brief := notify.WithTemplate("{{.Status}}\n{{range .Findings}}{{.Suite}}/{{.Rule}}: {{.Measured}}\n{{end}}")
	screen, err := notify.Func(printText, brief)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = runner.Run(context.Background(), orders, dq.On("2026-01-05"), dq.WithNotifier(screen))
	// Output:
	// blocked
	// orders/not_null(customer_id): failed 1 of 2
}

// The team gets a message when an alert opens and when it closes. The pager is used only if the alert stays open.
func ExampleRouter() {
	runner, closeDB := ordersRunner()
	defer closeDB()
	chat, _ := notify.Func(printText, notify.WithTemplate("chat: {{.Title}}"))
	pager, _ := notify.Func(printText, notify.WithTemplate("pager of {{.To}}: {{.Title}}"))
	store := history.NewMemory()

	router, err := notify.NewRouter(
		notify.Route{Name: "team", Channel: chat, OnChange: true, Recovery: true},
		notify.Route{Name: "on-call", Channel: pager, To: []string{"bo"}, Strength: rules.Strong, After: 2, Remind: 4 * time.Hour},
	)
	if err != nil {
		log.Fatal(err)
	}
	runner = runner.With(dq.WithHistory(store), dq.WithNotifier(router))

	for _, day := range []string{"2026-01-05", "2026-01-06", "2026-01-07"} {
		_, _ = runner.Run(context.Background(), orders, dq.On(day))
	}
	// Output:
	// chat: orders 2026-01-05: BLOCKED (bad data: 1)
	// pager of [bo]: orders 2026-01-06: BLOCKED (bad data: 1)
	// chat: orders 2026-01-07: PASSED (recovered: 1)
}

func ExampleSlack() {
	runner, closeDB := ordersRunner()
	defer closeDB()

	chat, err := notify.Slack(os.Getenv("SLACK_WEBHOOK_URL"), notify.To("U024BE7LH"))
	if err != nil {
		log.Fatal(err)
	}
	report, err := runner.Run(context.Background(), orders, dq.WithNotifier(chat))
	fmt.Println(report, err)
}

func ExampleEmail() {
	mail, err := notify.Email(notify.Mail{
		Server: "mail.example.com:587", From: "Assay <dq@example.com>",
		Username: "dq", Password: "from the host's secret store",
	}, notify.To("data-team@example.com"))
	fmt.Println(mail, err)
	// Output: email <nil>
}

func ExampleHTTP() {
	sms, err := notify.HTTP(notify.Request{
		URL:     "https://sms.example.com/send",
		Header:  http.Header{"Authorization": {"Bearer " + os.Getenv("SMS_TOKEN")}},
		Body:    `{"phones": "{{.To}}", "text": "{{.Text}}", "reference": "{{.ID}}"}`,
		MaxText: 140,
	}, notify.To("+15555550100"), notify.WithTemplate("{{.Title}}"), notify.WithRate(10, time.Minute))
	fmt.Println(sms, err)
	// Output: HTTP <nil>
}

func ExampleWithLanguage() {
	runner, closeDB := ordersRunner()
	defer closeDB()
	screen, err := notify.Func(printText, notify.WithLanguage(dq.Chinese))
	if err != nil {
		log.Fatal(err)
	}
	_, _ = runner.Run(context.Background(), orders, dq.On("2026-01-05"), dq.WithNotifier(screen))
	// Output:
	// orders 2026-01-05：阻断（校验不通过 1 项）
	//
	// 校验不通过：not_null(customer_id)
	// 位置：orders，2026-01-05
	// customer_id 不能为空：2 行中 1 行不通过（50%），要求 0 行
	// 负责人：sales-data
}
