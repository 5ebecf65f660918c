package expect

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Calendar says which days are worked. With one, forecasts and drift compare each day with days of its own kind.
// Write its dates as 2026-10-01. They are days in the suite's time zone.
type Calendar struct {
	Holidays []string // days off
	Workdays []string // weekend days that are worked
	Closed   []string // days on which no data is due
	// Weekend lists the days off in each week. If it is nil, they are Saturday and Sunday. It may be empty.
	Weekend []time.Weekday

	// Func, if set, is asked about each date that is in none of the lists. It gets the start of the date, and
	// returns DayHoliday, DayClosed, DayWorking, DayWeekend, or "" to let Weekend decide. The dates can be over a
	// year before the period, and up to the end of its month. It must be safe for concurrent use, and cannot be
	// written to a file.
	Func func(date time.Time) Day
}

// Day is a kind of day in a [Calendar].
type Day string

// The kinds of days.
const (
	DayWorking       Day = "working"
	DayWeekend       Day = "weekend"
	DayHoliday       Day = "holiday"
	DayClosed        Day = "closed"
	DayWorkedWeekend Day = "worked_weekend"
	DayMonthEnd      Day = "month_end" // the last day of a month that is worked
)

// IsWorked reports whether d is a working day, a worked weekend or a month end.
func (d Day) IsWorked() bool { return d == DayWorking || d == DayWorkedWeekend || d == DayMonthEnd }

// Day returns the kind of the day that contains t, in the zone of t.
func (c Calendar) Day(t time.Time) Day {
	date := period.Daily.Floor(t)
	day := c.plainDay(date)
	if !day.IsWorked() {
		return day
	}
	for later := period.Daily.Next(date); later.Month() == date.Month(); later = period.Daily.Next(later) {
		if c.plainDay(later).IsWorked() {
			return day
		}
	}
	return DayMonthEnd
}

// plainDay is Day without month ends.
func (c Calendar) plainDay(date time.Time) Day {
	var day Day
	switch text := date.Format(time.DateOnly); {
	case slices.Contains(c.Closed, text):
		day = DayClosed
	case slices.Contains(c.Holidays, text):
		day = DayHoliday
	case slices.Contains(c.Workdays, text):
		day = DayWorking
	case c.Func != nil:
		day = c.Func(date)
	}
	switch isWeekend := c.isWeekend(date.Weekday()); {
	case day.IsWorked() && isWeekend:
		return DayWorkedWeekend
	case day.IsWorked() || (day == "" && !isWeekend):
		return DayWorking
	case day == "":
		return DayWeekend
	}
	return day
}

func (c Calendar) isWeekend(d time.Weekday) bool {
	if c.Weekend == nil {
		return d == time.Saturday || d == time.Sunday
	}
	return slices.Contains(c.Weekend, d)
}

// Validate returns an error for each date that is misspelt, or is listed as both worked and not worked.
func (c Calendar) Validate() error {
	var errs []error
	isOff := map[string]bool{}
	for _, text := range slices.Concat(c.Holidays, c.Closed) {
		isOff[text] = true
	}
	for _, text := range slices.Concat(c.Holidays, c.Closed, c.Workdays) {
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			errs = append(errs, phrase.Errorf("the calendar's %.40q is not a date such as 2026-10-01", text))
		}
	}
	for _, text := range c.Workdays {
		if isOff[text] {
			errs = append(errs, phrase.Errorf("the calendar has %.40s as a workday and as a day off; remove one", text))
		}
	}
	for _, d := range c.Weekend {
		if d < time.Sunday || d > time.Saturday {
			errs = append(errs, phrase.Errorf("the calendar's weekend has %d, which is no day of the week", d))
		}
	}
	return errors.Join(errs...)
}
