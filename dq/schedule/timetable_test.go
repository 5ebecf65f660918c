package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/schedule"
)

func instant(t *testing.T, text string) time.Time {
	at, err := time.Parse("2006-01-02 15:04Z07", text)
	require.NoError(t, err)
	return at
}

func TestPlannedTimes(t *testing.T) {
	const newYear, spring, autumn = "2026-01-01 00:00Z", "2026-03-08 00:00-05", "2026-11-01 00:00-04"
	for _, c := range []struct{ cron, zone, after, want string }{
		{"*/20 * * * *", "UTC", newYear, "01-01 00:20Z, 01-01 00:40Z, 01-01 01:00Z"},
		{" @hourly\r\n", "UTC", newYear, "01-01 01:00Z, 01-01 02:00Z"},
		{"10 8 * * *", "Asia/Shanghai", newYear, "01-01 08:10+08, 01-02 08:10+08"},
		{"0 6 * * MON", "UTC", newYear, "01-05 06:00Z, 01-12 06:00Z"},
		{"0 6 L * ?", "UTC", newYear, "01-31 06:00Z, 02-28 06:00Z"},
		{"0 6 31 * *", "UTC", newYear, "01-31 06:00Z, 03-31 06:00Z"},
		{"0 6 * * FRI#2", "UTC", newYear, "01-09 06:00Z, 02-13 06:00Z"},
		{"0 6 3 * MON", "UTC", newYear, "01-03 06:00Z, 01-05 06:00Z"},
		{"0 9 * * *|0 9,17 * * *", "UTC", newYear, "01-01 09:00Z, 01-01 17:00Z, 01-02 09:00Z"},

		{"30 2 * * *", "America/New_York", spring, "03-08 03:30-04, 03-09 02:30-04"},
		{"30 * * * *", "America/New_York", spring, "03-08 00:30-05, 03-08 01:30-05, 03-08 03:30-04, 03-08 04:30-04"},
		{"30 1 * * *", "America/New_York", autumn, "11-01 01:30-04, 11-02 01:30-05"},
		{"30 1 * * *", "America/New_York", "2026-11-01 01:10-05", "11-02 01:30-05"},
		{"@hourly", "America/New_York", autumn, "11-01 01:00-04, 11-01 01:00-05, 11-01 02:00-05"},
		{"@daily", "America/Sao_Paulo", "2018-11-03 12:00-03", "11-04 01:00-02, 11-05 00:00-02"},
		{"@daily", "America/Havana", "2026-10-31 12:00-04", "11-01 00:00-04, 11-02 00:00-05"},
	} {
		table := schedule.Timetable{Cron: strings.Split(c.cron, "|"), Timezone: c.zone}
		runs, err := table.Next(instant(t, c.after), strings.Count(c.want, ",")+1)
		require.NoError(t, err)
		var got []string
		for _, run := range runs {
			got = append(got, run.Planned.Format("01-02 15:04Z07"))
		}
		assert.Equal(t, c.want, strings.Join(got, ", "), "%s in %s", c.cron, c.zone)
	}
}

func TestEffectiveDatesIncludeTheirEnds(t *testing.T) {
	from, until := instant(t, "2026-02-01 00:00Z"), instant(t, "2026-02-03 00:00Z")
	table := schedule.Timetable{Cron: []string{"@daily"}, Timezone: "UTC", From: from, Until: until, Delay: time.Hour}
	runs, err := table.Next(instant(t, "2020-01-01 00:00Z"), 10)
	require.NoError(t, err)
	require.Len(t, runs, 3)
	assert.WithinDuration(t, from, runs[0].Planned, 0)
	assert.WithinDuration(t, until.Add(time.Hour), runs[2].Due, 0)

	runs, err = table.Next(until.Add(time.Minute), 10)
	require.NoError(t, err)
	assert.Len(t, runs, 1, "it is planned, but not yet due")
}

func TestTimetableThatCannotWorkIsRefused(t *testing.T) {
	daily := []string{"@daily"}
	for want, table := range map[string]schedule.Timetable{
		"no cron expression":   {},
		`cron ""`:              {Cron: []string{""}},
		`cron "0 0 8 * * ?"`:   {Cron: []string{"0 0 8 * * ?"}},
		`cron "0 24 * * *"`:    {Cron: []string{"0 24 * * *"}},
		`cron "0 0 30 2 *"`:    {Cron: []string{"0 0 30 2 *"}},
		"from each restart":    {Cron: []string{"@every 5m"}},
		"timetable's Timezone": {Cron: []string{"CRON_TZ=UTC 0 8 * * *"}},
		`zone "Mars"`:          {Cron: daily, Timezone: "Mars"},
		"negative":             {Cron: daily, Delay: -1},
		"swap":                 {Cron: daily, From: time.Unix(2, 0), Until: time.Unix(1, 0)},
	} {
		_, err := table.Next(time.Now(), 1)
		assert.ErrorContains(t, err, want)
	}
	_, err := schedule.Timetable{Cron: daily}.Next(time.Now(), 1<<30)
	assert.ErrorContains(t, err, "10000")
}
