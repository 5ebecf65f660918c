package schedule_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func Example() {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	store := history.NewMemory()
	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(store))
	suites := []dq.Suite{{Name: "orders", Query: "SELECT 1 AS id", Rules: []rules.Rule{rules.Unique("id")}}}
	ctx, stop := context.WithCancel(context.Background())
	onOutcome := func(o schedule.Outcome) {
		fmt.Println(o.Job, o.Status, o.Err)
		stop()
	}

	scheduler, err := schedule.New(schedule.Config{OnOutcome: onOutcome, History: store, Grace: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	err = scheduler.Add(ctx, schedule.Job{
		Name:    "nightly",
		When:    schedule.Timetable{Cron: []string{"0 6 * * *"}, Timezone: "Asia/Shanghai"},
		Work:    schedule.Suites(runner, suites),
		Timeout: time.Hour, Retries: 2, CatchUp: 3,
	})
	if err != nil {
		log.Fatal(err)
	}

	if _, err := scheduler.RunNow("nightly"); err != nil {
		log.Fatal(err)
	}
	if err := scheduler.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output: nightly succeeded <nil>
}

func ExampleTimetable_Next() {
	when := schedule.Timetable{Cron: []string{"0 0 * * MON-FRI", "0 0 L * *"}, Timezone: "Europe/Berlin", Delay: 90 * time.Minute}
	runs, err := when.Next(time.Date(2026, 1, 29, 12, 0, 0, 0, time.UTC), 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range runs {
		fmt.Println(run.Planned.Format("Mon 2 Jan 15:04"), "is due at", run.Due.Format("15:04"))
	}
	// Output:
	// Fri 30 Jan 00:00 is due at 01:30
	// Sat 31 Jan 00:00 is due at 01:30
	// Mon 2 Feb 00:00 is due at 01:30
}
