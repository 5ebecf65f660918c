package schedule_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// tradingDays returns a job whose data came on the 1st, a worked Saturday, and on the 5th. The 2nd and 3rd are closed.
// Data is due on the holiday of the 4th too, but is missing. The suites are a daily table, a whole one, and one below.
func tradingDays(t *testing.T) (schedule.Config, schedule.Job) {
	db, runner := shop(t)
	_, err := db.Exec("CREATE TABLE trades (day TEXT); INSERT INTO trades VALUES ('19991231'), ('20000101'), ('20000105')")
	require.NoError(t, err)
	daily := dq.Suite{
		Name: "daily", Table: "trades", TimeColumn: "day", ReadAs: map[string]string{"day": "yyyyMMdd"}, Recheck: 2,
		Rules: []rules.Rule{rules.RowCount().Expect(expect.Above(0))}, Wait: &dq.Wait{Deadline: time.Hour, Every: time.Hour},
		Calendar: &expect.Calendar{
			Workdays: []string{"2000-01-01"}, Closed: []string{"2000-01-02", "2000-01-03"}, Holidays: []string{"2000-01-04"},
		},
	}
	whole, below := notNull("whole", "orders", "id"), notNull("below", "orders", "id")
	whole.Calendar, below.DependsOn = daily.Calendar, []string{"daily", "whole"}
	whole.Wait = &dq.Wait{Deadline: time.Hour, Every: time.Hour, Until: "EXISTS (SELECT 1 FROM trades WHERE day = '${date}')"}
	store := history.NewMemory()
	return schedule.Config{History: store}, schedule.Job{
		Name: "nightly", When: schedule.Timetable{Cron: []string{"0 6 * * *"}, Timezone: "UTC"}, CatchUp: 5,
		Work: schedule.Suites(runner, []dq.Suite{daily, whole, below}, dq.WithHistory(store)),
	}
}

func reasonsByDay(outcomes []schedule.Outcome) map[int]string {
	found := map[int]string{}
	for _, o := range outcomes {
		for _, r := range o.Batch.Reports {
			found[r.BusinessTime.Day()] += fmt.Sprint(r.Status, ":", r.Results[0].Reason, " ")
		}
	}
	return found
}

func TestOnlyAClosedDayIsNotWaitedFor(t *testing.T) {
	const day = 24 * time.Hour
	want := map[int]string{
		1: "passed:met passed:met passed:met ",
		2: "passed:no_data_allowed passed:met passed:met ",
		3: "passed:no_data_allowed passed:met passed:met ",
		4: "blocked:deadline_missed blocked:deadline_missed blocked:held_up ",
		5: "passed:met passed:met passed:met ",
	}
	for name, downtime := range map[string]time.Duration{"on time": 0, "catching up": 5 * day} {
		synctest.Test(t, func(t *testing.T) {
			config, job := tradingDays(t)
			first := start(t, config, job)
			require.Len(t, first.after(12*time.Hour), 1)
			first.stop()
			time.Sleep(downtime)
			outcomes := start(t, config, job).after(5*day - downtime + 2*time.Hour)
			assert.Equal(t, want, reasonsByDay(outcomes), name)
		})
	}
}
