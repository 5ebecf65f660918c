package dialecttest

import (
	"reflect"
	"testing"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// staged is a file that was loaded as text. In each column, the first three values are readable, and the last two
// are not. One time has the given digits after the point.
func staged(fraction string) table {
	text := func(name string, a, b, c, badOne, badTwo string) Column {
		return column(name, Text, a, b, c, nil, badOne, badTwo)
	}
	return table{"staged", []Column{
		column("id", Integer, 1, 2, 3, 4, 5, 6),
		text("price", "9.50", "-1e2", "+.25", "1,5", "1e20"),
		text("amount", "9223372036854775807", "-007", "5.00", "9223372036854775808", "1.5"),
		text("paid", "TRUE", "f", "1", "ja", ""),
		text("dt", "20260104", "20260105", "20260105", "20260230", "20260105x"),
		column("ymd", Integer, 20260104, 20260105, 20260105, nil, 20260230, 0),
		text("dmy", "04/01/2026", "05/01/2026", "29/02/2024", "29/02/2026", "5/1/2026"),
		text("us", "1/4/2026 12:05 AM", "12/25/2026 1:00 PM", "1/5/2026 12:00 PM",
			"13/1/2026 1:00 PM", "1/5/2026 0:00 AM"),
		text("named", "4 Jan 26", "05 May 26", "31 Dec 26", "31 Nov 26", "4 January 26"),
		text("logged", "2026年01月05日 09:00:00.250+0900", "2026年01月04日 19:00:00.000-0330",
			"2026年01月05日 00:00:00.000+0000",
			"2026年01月05日 24:00:00.000+0000", "2026年01月05日 09:00:00+0900"),
		text("iso", "2026-01-05T00:00:00."+fraction+"+05:30", "2026-01-05 09:30", "2026-01-06",
			"2026-01-05 25:00", "today"),
		text("zoned", "2026-01-04T15:00:00Z", "2026-01-05 01:00:00-0030", "2026-01-05 00:00:00+00",
			"2026-01-05Z", "+09:00"),
		column("seen", Integer, 1767538799999, 1767538800000, -1, nil, 99999999999999, -9999999999999),
		text("seconds", "1767538799", "1767538800", "0", "1767538800000", "1.5"),
	}}
}

// hasPatterns is like supports, for the regular expressions that decide which text is readable.
func (h *harness) hasPatterns(t *testing.T, cases string) bool {
	t.Helper()
	if reflect.ValueOf(h.Dialect.Features().Regexp).IsZero() {
		h.skip(t, cases, "the engine has no regular expressions")
		return false
	}
	return true
}

func (h *harness) readAs(t *testing.T) {
	if !h.supports(t, dialect.OpCapture, dialect.Text, "read_as") || !h.hasPatterns(t, "read_as") {
		return
	}
	written, kept := "1234567", "123456"
	if h.hasOnlyMilliseconds() {
		written, kept = "1230009", "123"
		h.readFinerTimes(t)
	}
	suite := h.on(t, staged(written))
	suite.Timezone = "Asia/Tokyo"
	suite.ReadAs = map[string]string{
		"PRICE": "number", "amount": "integer", "paid": "boolean", "dt": "yyyyMMdd", "ymd": "yyyyMMdd",
		"dmy": "dd/MM/yyyy", "us": "M/d/yyyy h:mm a", "named": "d MMM yy", "logged": "yyyy年MM月dd日 HH:mm:ss.SSSZ",
		"iso": "timestamp", "zoned": "timestamp", "seen": "epoch_millis", "seconds": "epoch_seconds",
	}
	var checks []check
	for _, c := range staged(written).columns[1:] {
		contract := "read_as tells which values of " + c.Name + " are readable"
		checks = append(checks, check{contract, rules.Readable(c.Name), "passed=3 failed=2 skipped=1"})
	}
	const good = "id <= 4"
	h.verify(t, suite, append(checks, []check{
		{"an unreadable value fails a row rule", rules.NotIn("price", 0), "passed=3 failed=2 skipped=1"},
		{"an unreadable value fails not_null", rules.NotNull("price"), "passed=3 failed=3"},
		{"an unreadable value fails is_null", rules.IsNull("price"), "passed=1 failed=5"},
		{"an unreadable value fails a key", rules.Unique("dt"), "passed=1 failed=4 skipped=1 distinct=2"},
		{"an unreadable value makes a sum NaN", rules.Sum("price"), "failed value=NaN"},
		{"an unreadable value makes a count NaN, in its own group", rules.Count("price").GroupBy("paid"),
			"value=NaN; [true] value=2; [false] value=1; [NULL] value=NaN"},
		{"a where sees the stored text", rules.Count("price").Where("price = '9.50'"), "value=1"},
		{"numbers are read exactly", rules.Sum("price").Where(good), "value=-90.25"},
		{"integers are read to 64 bits", rules.Sum("amount").Where(good), "value=9223372036854775805"},
		{"booleans are read in any case", rules.In("paid", true).Where(good), "passed=2 failed=1"},
		{"a date is read from its parts", rules.Min("dmy").Where(good), "value=2024-02-29"},
		{"a month is read from its name", rules.Max("named").Where("id <= 2"), "value=2026-05-05"},
		{"12 AM is midnight", rules.Min("us").Where(good), "value=2026-01-04T00:05:00+09:00"},
		{"1 PM is 13:00", rules.Max("us").Where(good), "value=2026-12-25T13:00:00+09:00"},
		{"a layout's offset is applied", rules.Min("logged").Where(good), "value=2026-01-05T07:30:00+09:00"},
		{"a layout's fraction is kept", rules.Max("logged").Where(good), "value=2026-01-05T09:00:00.25+09:00"},
		{"ISO 8601 is cut to microseconds", rules.Min("iso").Where(good),
			"value=2026-01-05T03:30:00." + kept + "+09:00"},
		{"ISO 8601 without an offset is in the suite's zone",
			rules.Max("iso").Where(good), "value=2026-01-06T00:00:00+09:00"},
		{"an offset may be less than an hour", rules.Max("zoned").Where(good), "value=2026-01-05T10:30:00+09:00"},
		{"milliseconds may be before 1970", rules.Min("seen").Where(good), "value=1970-01-01T08:59:59.999+09:00"},
		{"times that were read can be compared",
			rules.Compare("seconds", "=", "seen").Where(good), "passed=1 failed=2"},
		{"a date that was read has an age", rules.Freshness("ymd").Where(good), "value=1d21h"},
		{"dates that were read have gaps", rules.NoGaps("dmy").Where("id <= 2"), "passed gaps=0"},
	}...))
	h.verifyRows(t, suite, rules.Positive("price"), "id=2", "id=5", "id=6")

	for name, want := range map[string]string{
		"dt": "5", "ymd": "5", "dmy": "2", "us": "3", "seen": "2", "seconds": "2",
	} {
		suite.TimeColumn = name
		contract := "the time column " + name + " is read before it picks the period"
		h.verify(t, suite, []check{{contract, rules.Sum("id"), "value=" + want}})
	}
}

// readFinerTimes is for an engine that has only milliseconds.
func (h *harness) readFinerTimes(t *testing.T) {
	suite := h.on(t, table{"finer", []Column{
		column("clock", Text, "2026-01-05 00:00:00.000001"),
		column("zoned", Text, "2026-01-05 00:00:00.0001Z"),
		column("whole", Text, "2026-01-05 23:59:59.999000", "2026-01-06 00:00:00"),
	}})
	suite.ReadAs = map[string]string{"clock": "timestamp", "zoned": "timestamp", "whole": "timestamp"}
	h.verify(t, suite, []check{
		{"a time that the engine would cut is an error", rules.Max("clock"), "error"},
		{"an instant that the engine would cut is an error", rules.Max("zoned"), "error"},
		{"a bound may be finer than a time that was read",
			rules.AtMost("whole", expect.Date(2026, 1, 5)), "passed=1 failed=1"},
	})
}
