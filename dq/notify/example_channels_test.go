package notify_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/dq/notify"
)

func ExampleTeams() {
	const url = "https://workflows.example.com/invoke?sig=from-the-secret-store"
	chat, err := notify.Teams(url, notify.To("ann@example.com"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chat)
	// Output: Teams
}

func ExamplePagerDuty() {
	const routingKey = "from the host's secret store"
	pager, err := notify.PagerDuty(routingKey, notify.WithPagerDutyURL("https://events.eu.pagerduty.com/v2/enqueue"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pager)
	// Output: PagerDuty
}

func ExampleWithOAuth() {
	accessToken := func(context.Context) (string, error) {
		token, err := os.ReadFile("/run/secrets/mail-token") // another program keeps this file up to date
		return string(token), err
	}
	mail, err := notify.Email(notify.Mail{
		Server: "mail.example.com:587", From: "dq@example.com", Username: "dq@example.com", Hello: "dq.example.com",
	}, notify.WithOAuth(accessToken), notify.To("data-team@example.com"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mail)
	// Output: email
}
