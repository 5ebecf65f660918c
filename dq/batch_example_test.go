package dq_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// A pipeline gives the checks a minute. After that it goes on, and they finish behind it.
func ExampleRunner_Start() {
	runner, closeDB := parcelRunner()
	defer func() { _ = closeDB() }()
	ctx, suite := context.Background(), parcelSuite("parcels", rules.NotNull("id"))

	run := runner.Start(ctx, suite)
	switch _, err := run.WaitFor(time.Minute); {
	case errors.Is(err, dq.ErrPending):
		fmt.Println("released without a verdict")
	case err != nil:
		fmt.Println("held:", err)
	default:
		fmt.Println("passed")
	}
	<-run.Done() // before the process exits
	// Output: passed
}

func ExampleRunner_RunAll() {
	runner, closeDB := parcelRunner()
	defer func() { _ = closeDB() }()
	ctx, all := context.Background(), []dq.Suite{
		{Name: "ids", Table: "parcels", Tags: []string{"nightly"}, Rules: []rules.Rule{rules.Unique("id")}},
		{Name: "notes", Table: "parcels", Tags: []string{"nightly"}, Rules: []rules.Rule{rules.NotNull("note")}},
		{Name: "volume", Table: "parcels", Rules: []rules.Rule{rules.RowCount()}},
	}

	suites, err := dq.Select(all, dq.Selection{Tags: []string{"nightly"}})
	if err != nil {
		log.Fatal(err)
	}
	batch, err := runner.RunAll(ctx, suites, dq.WithConcurrency(4), dq.WithRunTimeout(10*time.Minute), dq.WithRetries(2))
	fmt.Println(batch)
	fmt.Println(errors.Is(err, dq.ErrBlocked))
	// Output:
	// 2 suites: BLOCKED (1 blocked, 0 warned, 1 passed)
	//
	// notes 2026-01-05: BLOCKED, score 50 (1 failed)
	// STATUS  RULE            MEASURED       EXPECTED
	// failed  not_null(note)  failed 1 of 2  failed = 0
	// true
}
