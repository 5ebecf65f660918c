package dialecttest

import (
	"testing"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// events has times at the edges of 2026-01-05 in Tokyo, which is nine hours ahead of UTC.
func events() table {
	return table{"events", []Column{
		column("id", Integer, 1, 2, 3, 4, 5),
		column("dated", Date, "2026-01-04", "2026-01-05", "2026-01-05", "2026-01-06"),
		column("clock", Timestamp,
			"2026-01-04 23:59:59.999999", "2026-01-05 00:00:00", "2026-01-05 23:59:59.999999", "2026-01-06 00:00:00"),
		column("moment", Instant,
			"2026-01-04 14:59:59.999999", "2026-01-04 15:00:00", "2026-01-05 14:59:59.999999", "2026-01-05 15:00:00"),
		column("distant", Date, "1900-01-01", "9999-12-31", "1969-12-31"),
		// In New York the first two are the same moments, one in summer and one in winter.
		column("season", Timestamp, "2025-07-01 08:00:00", "2025-12-01 07:00:00", "2025-12-01 08:00:00"),
		column("noon", Instant, "2025-07-01 12:00:00", "2025-12-01 12:00:00", "2025-12-01 12:00:00"),
		column("dt", Text, "2026-01-04", "2026-01-05", "2026-01-05", "2026-01-06"),
		column("ymd", Integer, 20260104, 20260105, 20260105, 20260106),
	}}
}

func (h *harness) times(t *testing.T) {
	suite := h.on(t, events())
	suite.Timezone = "Asia/Tokyo"
	day := expect.Date(2026, 1, 5)
	midnight := time.Date(2026, 1, 4, 15, 0, 0, 0, time.UTC)
	h.verify(t, suite, []check{
		{"a date includes its whole day, for a timestamp",
			rules.Between("clock", day, day), "passed=2 failed=2 skipped=1"},
		{"a date includes its whole day in the suite's zone, for an instant",
			rules.Between("moment", day, day), "passed=2 failed=2"},
		{"an exclusive date leaves out its whole day", rules.AtLeast("clock", day).ExcludeMin(), "passed=1 failed=3"},
		{"a timestamp is read in the suite's zone", rules.AtMost("clock", midnight), "passed=2 failed=2"},
		{"an instant is compared as one", rules.AtLeast("moment", midnight), "passed=3 failed=1"},
		{"a bound may be finer than the column",
			rules.AtLeast("moment", midnight.Add(time.Nanosecond)), "passed=2 failed=2"},
		{"an instant is listed as one", rules.In("moment", midnight), "passed=1 failed=3"},
		{"a bound may be beyond the column's years",
			rules.Between("moment", expect.Date(1900, 1, 1), expect.Date(9999, 12, 31)), "passed=4"},
		{"a date is its midnight", rules.AtLeast("dated", midnight.Add(time.Hour)), "passed=1 failed=3"},
		{"a date equals the timestamp of its midnight", rules.Compare("dated", "=", "clock"), "passed=2 failed=2"},
		{"a date equals the instant of its midnight in the suite's zone",
			rules.Compare("dated", "=", "moment"), "passed=2 failed=2"},
		{"a timestamp equals an instant in the suite's zone", rules.Compare("clock", "=", "moment"), "passed=4"},
		{"a timestamp comes back with its fraction, in the suite's zone",
			rules.Min("clock"), "value=" + h.finest("2026-01-04T23:59:59.999999+09:00")},
		{"an instant comes back with its fraction, in the suite's zone",
			rules.Min("moment"), "value=" + h.finest("2026-01-04T23:59:59.999999+09:00")},
		{"a date may be before 1970", rules.Min("distant"), "value=1900-01-01"},
		{"a date may be the last of 9999", rules.Max("distant"), "value=9999-12-31"},
		{"the age of a timestamp is in the suite's zone",
			rules.Freshness("clock").Expect(expect.Below(22 * time.Hour)), "passed value=21h"},
		{"the age of an instant", rules.Freshness("moment").Expect(expect.Below(21 * time.Hour)), "failed value=21h"},
		{"the age of a date is from its midnight", rules.Freshness("dated"), "value=21h"},
		{"an age may be taken at the period's end",
			rules.FreshnessAtEnd("clock").Where("id = 2").Expect(expect.Equal(24 * time.Hour)), "passed"},
		{"instants a microsecond apart differ", rules.Unique("moment"), "passed distinct=4"},
		{"groups of instants come back as instants", rules.RowCount().GroupBy("noon"),
			"value=5; [2025-07-01T21:00:00+09:00] value=1; [2025-12-01T21:00:00+09:00] value=2; [NULL] value=2"},

		{"${DATE} is a date", rules.Count("dated").Where("dated = ${DATE}"), "value=2"},
		{"${DATE} is text inside quotes, and takes an offset", rules.Count("dt").Where("dt = '${DATE-1}'"), "value=1"},
		{"${bizdate} is an integer", rules.Count("ymd").Where("ymd = ${bizdate}"), "value=2"},
		{"${start} and ${end} are timestamps",
			rules.Sum("id").Where("clock >= ${start} AND clock < ${end}"), "value=5"},
		{"${start_tz} and ${end_tz} are instants",
			rules.Count("moment").Where("id >= 2 AND moment >= ${start_tz} AND moment < ${end_tz}"), "value=2"},
		{"a time variable may be a bound", rules.AtMost("dated", expect.Param("DATE")), "passed=3 failed=1"},
	})

	for _, name := range []string{"dated", "clock", "moment"} {
		suite.TimeColumn = name
		contract := "the time column " + name + " keeps a suite to its period"
		h.verify(t, suite, []check{{contract, rules.Sum("id"), "rows=2 value=5"}})
	}

	suite.TimeColumn = ""
	suite.Timezone = "America/New_York"
	h.verify(t, suite, []check{
		{"a zone's daylight saving counts", rules.Compare("season", "=", "noon"), "passed=2 failed=1"},
	})

	suite.Timezone = ""
	h.verify(t, suite, []check{{"a zone may be an offset", rules.Compare("clock", "=", "moment"), "passed=4"}},
		dq.At(midnight.In(time.FixedZone("", 9*60*60))))
}
