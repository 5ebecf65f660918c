package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
)

var daily = schedule.Timetable{Cron: []string{"@daily"}, Timezone: "UTC"}

func printing(text string) schedule.Job {
	return schedule.Job{Name: "nightly", When: daily, Work: func(_ context.Context, run schedule.Run) error {
		fmt.Println(text, run.Planned.Format(time.DateOnly))
		return nil
	}}
}

// startWith runs a scheduler with one job, until stop is called.
func startWith(config schedule.Config, job schedule.Job) (scheduler *schedule.Scheduler, stop func()) {
	config.OnOutcome = func(schedule.Outcome) {}
	ctx, cancel := context.WithCancel(context.Background())
	scheduler, err := schedule.New(config)
	if err == nil {
		err = scheduler.Add(ctx, job)
	}
	if err != nil {
		log.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- scheduler.Run(ctx) }()
	return scheduler, func() {
		cancel()
		<-ended
	}
}

// Each replica would be a process of its own, and the store would be one of package sqlstore.
func Example_replicas() {
	store := history.NewMemory()
	config := schedule.Config{History: store, Lease: "checks", Grace: time.Minute}
	first, stopFirst := startWith(config, printing("first"))
	defer stopFirst()
	for !first.IsActive() {
		time.Sleep(time.Millisecond)
	}
	second, stopSecond := startWith(config, printing("second"))
	defer stopSecond()
	_, err := second.RunNow("nightly")
	fmt.Println(errors.Is(err, schedule.ErrStandby))
	// Output: true
}

func ExampleScheduler_Backfill() {
	store := history.NewMemory()
	scheduler, stop := startWith(schedule.Config{History: store}, printing("old rules"))
	if err := scheduler.Replace(printing("new rules")); err != nil {
		log.Fatal(err)
	}
	from := time.Date(2025, 1, 5, 0, 0, 0, 0, time.UTC)
	outcomes, err := scheduler.Backfill("nightly", from, from.AddDate(0, 0, 1))
	if err != nil {
		log.Fatal(err)
	}
	for range cap(outcomes) {
		<-outcomes
	}
	stop()

	instances, err := history.JobInstances(context.Background(), store, history.JobQuery{Job: "nightly", Limit: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(instances), instances[0].Status)
	// Output:
	// new rules 2025-01-05
	// new rules 2025-01-06
	// 2 succeeded
}
