package expect

import (
	"regexp"
	"strconv"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Baseline selects the earlier value that a [Change] or [Delta] compares a metric with.
type Baseline struct {
	average average // empty if one value is selected
	n       int
	unit    baselineUnit
}

type average string

const (
	mean   average = "mean "
	median average = "median "
)

type baselineUnit string

const (
	days    baselineUnit = "d"
	months  baselineUnit = "mo"
	years   baselineUnit = "y"
	periods baselineUnit = " periods"

	lastRun    baselineUnit = "last run"
	workingDay baselineUnit = "previous working day"
	monthEnd   baselineUnit = "previous month end"
)

// How far back the baselines look that must search.
const (
	lastRunPeriods = 366
	searchedDays   = 62
)

// Previous selects the period immediately before the one that is checked.
func Previous() Baseline { return Baseline{n: 1, unit: periods} }

// LastRun selects the latest earlier period that has a value, among the last 366. Unlike [Previous], it skips gaps.
func LastRun() Baseline { return Baseline{n: 1, unit: lastRun} }

// PreviousWorkingDay selects the same clock time on the latest earlier day that the suite's [Calendar] has as
// worked. Without a calendar, those are Monday to Friday.
func PreviousWorkingDay() Baseline { return Baseline{n: 1, unit: workingDay} }

// PreviousMonthEnd selects the same clock time on the last day of the previous month that is worked, as for
// [PreviousWorkingDay].
func PreviousMonthEnd() Baseline { return Baseline{n: 1, unit: monthEnd} }

// DaysAgo selects the period that starts at the same clock time, n calendar days earlier.
func DaysAgo(n int) Baseline { return Baseline{n: n, unit: days} }

// MonthAgo selects the same day of the previous month. If that month has no such day, the baseline is missing.
func MonthAgo() Baseline { return Baseline{n: 1, unit: months} }

// YearAgo selects the same date of the previous year. For 29 February that is the 28th, and for a week it is the
// week that was 52 weeks earlier.
func YearAgo() Baseline { return Baseline{n: 1, unit: years} }

// MeanOfDays selects the mean of DaysAgo(1) to DaysAgo(n). Days without a value are skipped.
func MeanOfDays(n int) Baseline { return Baseline{mean, n, days} }

// MeanOfMonth is like [MeanOfDays], but goes back to the same day of the previous month. If that month
// has no such day, it goes back to the last day of that month.
func MeanOfMonth() Baseline { return Baseline{mean, 1, months} }

// MeanOfPeriods selects the mean of the last n periods. Periods without a value are skipped.
func MeanOfPeriods(n int) Baseline { return Baseline{mean, n, periods} }

// MedianOfDays is like [MeanOfDays], but selects the median, which one unusual day does not move.
func MedianOfDays(n int) Baseline { return Baseline{median, n, days} }

// MedianOfPeriods is like [MeanOfPeriods], but selects the median.
func MedianOfPeriods(n int) Baseline { return Baseline{median, n, periods} }

// String returns the text form, such as "7d" or "mean 30d".
func (b Baseline) String() string {
	switch {
	case b == Previous():
		return "previous"
	case b.unit == lastRun || b.unit == workingDay || b.unit == monthEnd:
		return string(b.unit)
	}
	return string(b.average) + strconv.Itoa(b.n) + string(b.unit)
}

// MarshalText returns the text form.
func (b Baseline) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

var baselineText = regexp.MustCompile(`^(mean |median )?(\d{1,9})(d|mo| periods?)$`)

// UnmarshalText reads the text form.
func (b *Baseline) UnmarshalText(text []byte) error {
	for _, named := range []Baseline{Previous(), LastRun(), PreviousWorkingDay(), PreviousMonthEnd(), YearAgo()} {
		if string(text) == named.String() {
			*b = named
			return nil
		}
	}
	if m := baselineText.FindStringSubmatch(string(text)); m != nil {
		n, _ := strconv.Atoi(m[2])
		*b = Baseline{average(m[1]), n, baselineUnit(m[3])}
		if m[3][0] == ' ' {
			b.unit = periods
		}
		if b.unit == days || (b.unit == months && n == 1) || (b.unit == periods && b.average != "") {
			return nil
		}
	}
	return phrase.Errorf("%q is not a baseline; use previous, 7d, 1mo, mean 7d, mean 1mo or mean 10 periods, "+
		"or 1y, median 7d, last run, previous working day or previous month end", text)
}

func (b Baseline) validate() error {
	if b.n < 1 {
		return phrase.Errorf("the baseline %s must look back by at least 1", b)
	}
	return nil
}

// Days returns the maximum number of calendar days that b looks back, for periods of the given length, such as "1h".
// For [LastRun] it is at most 366, although longer periods reach further.
func (b Baseline) Days(periodLength string) int {
	const year = 366
	length, _ := period.Parse(periodLength)
	inPeriods := int(min(float64(b.Periods())*length.Step().Hours()/24, 1<<30))
	switch b.unit {
	case months:
		return 31
	case years:
		return year
	case workingDay, monthEnd:
		return searchedDays
	case lastRun:
		return min(inPeriods, year)
	case periods:
		return inPeriods
	}
	return b.n
}

// Periods returns the number of recent periods that b may use: 1 for [Previous], and n for
// [MeanOfPeriods]. It returns 0 for a baseline that is defined by the calendar.
func (b Baseline) Periods() int {
	switch b.unit {
	case periods:
		return b.n
	case lastRun:
		return lastRunPeriods
	}
	return 0
}
