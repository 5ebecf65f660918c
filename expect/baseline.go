package expect

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/internal/forecast"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
)

// Baseline names the earlier value that a [Change] or [Delta] is measured against.
type Baseline struct {
	mean bool
	n    int
	unit baselineUnit
}

type baselineUnit string

const (
	days    baselineUnit = "d"
	months  baselineUnit = "mo"
	periods baselineUnit = " periods"
)

// Previous is the period just before.
func Previous() Baseline { return Baseline{n: 1, unit: periods} }

// DaysAgo is the same clock time, n calendar days before.
func DaysAgo(n int) Baseline { return Baseline{n: n, unit: days} }

// MonthAgo is the same day of the month before. There is none if that month lacks the day.
func MonthAgo() Baseline { return Baseline{n: 1, unit: months} }

// MeanOfDays is the mean of those of DaysAgo(1) to DaysAgo(n) that exist.
func MeanOfDays(n int) Baseline { return Baseline{true, n, days} }

// MeanOfMonth is [MeanOfDays] back to the same day of the month before, or to that month's last day.
func MeanOfMonth() Baseline { return Baseline{true, 1, months} }

// MeanOfPeriods is the mean of those of the last n periods that exist.
func MeanOfPeriods(n int) Baseline { return Baseline{true, n, periods} }

// String gives the text form, such as "7d" or "mean 30d".
func (b Baseline) String() string {
	switch {
	case b == Previous():
		return "previous"
	case b.mean:
		return "mean " + strconv.Itoa(b.n) + string(b.unit)
	}
	return strconv.Itoa(b.n) + string(b.unit)
}

// MarshalText gives the text form.
func (b Baseline) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

var baselineText = regexp.MustCompile(`^(mean )?(\d{1,9})(d|mo| periods?)$`)

// UnmarshalText reads the text form.
func (b *Baseline) UnmarshalText(text []byte) error {
	if string(text) == "previous" {
		*b = Previous()
		return nil
	}
	if m := baselineText.FindStringSubmatch(string(text)); m != nil {
		n, _ := strconv.Atoi(m[2])
		*b = Baseline{m[1] != "", n, baselineUnit(m[3])}
		if m[3][0] == ' ' {
			b.unit = periods
		}
		if b.unit == days || (b.unit == months && n == 1) || (b.unit == periods && b.mean) {
			return nil
		}
	}
	return fmt.Errorf("%q is no baseline; use previous, 7d, 1mo, mean 7d, mean 1mo or mean 10 periods", text)
}

func (b Baseline) validate() error {
	if b.n < 1 {
		return fmt.Errorf("the baseline %s must look back by at least 1", b)
	}
	return nil
}

// Days is the most calendar days that b looks back, for periods of the given length, such as "1h".
func (b Baseline) Days(periodLength string) int {
	switch b.unit {
	case months:
		return 31
	case periods:
		length, _ := period.Parse(periodLength)
		return int(min(float64(b.n)*length.Step().Hours()/24, 1<<30))
	}
	return b.n
}

// Periods is the number of latest periods that b takes in: 1 for [Previous], and n for
// [MeanOfPeriods]. It is 0 for a baseline that goes by the calendar.
func (b Baseline) Periods() int {
	if b.unit != periods {
		return 0
	}
	return b.n
}

// among picks from a metric's past the points that make up the baseline of the period starting at start.
func (b Baseline) among(past []Point, start time.Time, length period.Length) []Point {
	if len(past) == 0 {
		return nil
	}
	place := func(t time.Time) (int, bool) {
		return slices.BinarySearchFunc(past, t, func(p Point, t time.Time) int { return p.Time.Compare(t) })
	}
	var picked []Point
	if b.unit != periods {
		for _, t := range b.times(start, length) {
			if i, found := place(t); found {
				picked = append(picked, past[i])
			}
		}
		return picked
	}
	// There may be millions of periods, so this goes through the points and not through the periods.
	first, _ := place(length.Add(start, -b.n))
	end, _ := place(length.Floor(start))
	for _, p := range past[min(first, end):end] {
		if length.Floor(p.Time.In(start.Location())).Equal(p.Time) {
			picked = append(picked, p)
		}
	}
	return picked
}

// times lists the business times whose values make up the baseline of the period starting at start.
func (b Baseline) times(start time.Time, length period.Length) []time.Time {
	var times []time.Time
	if b.unit == periods {
		for range b.n {
			start = length.Previous(start)
			times = append(times, start)
		}
		return times
	}
	back := b.n
	if b.unit == months {
		lengthBefore := period.Wall(start).AddDate(0, 0, -start.Day()).Day()
		if !b.mean && start.Day() > lengthBefore {
			return nil
		}
		back = max(lengthBefore, start.Day())
	}
	for n := back; n > 0 && (b.mean || n == back); n-- {
		if t, ok := length.Moved(start, func(wall time.Time) time.Time { return wall.AddDate(0, 0, -n) }); ok {
			times = append(times, t)
		}
	}
	return times
}

// Lookback lists, oldest first, the business times whose values c reads when it judges the period
// that starts at start. periodLength is a suite's period, such as "1d".
func (c Condition) Lookback(start time.Time, periodLength string) ([]time.Time, error) {
	length, err := period.Parse(periodLength)
	if err != nil {
		return nil, err
	}
	var times []time.Time
	for _, t := range c.Terms() {
		if t.Function == FuncForecast {
			t.Baseline = MeanOfPeriods(forecast.Window(length.Step()))
		}
		times = append(times, t.Baseline.times(start, length)...)
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal), nil
}

// BaselineOptions tune how a rule uses its history. The zero value is the default of each.
type BaselineOptions struct {
	Runs        Runs        `json:"runs,omitzero"`
	Missing     Missing     `json:"missing,omitzero"`
	Zero        Zero        `json:"zero,omitzero"`
	Signed      bool        `json:"signed,omitzero"` // divide a change by the baseline, not by its size
	Sensitivity Sensitivity `json:"sensitivity,omitzero"`
}

// Runs says which runs may supply a baseline. Trial runs and rolled-back loads never do.
type Runs string

// The choices of runs.
const (
	RunsAll    Runs = "all"    // the latest that measured a value; the default
	RunsPassed Runs = "passed" // only scheduled runs in which the rule passed
)

// Missing says what a test does when it has no baseline.
type Missing string

// The choices for a missing baseline.
const (
	MissingUnknown Missing = "unknown" // it is unknown, which passes with a note; the default
	MissingZero    Missing = "zero"    // the change is taken as 0
	MissingFail    Missing = "fail"    // it fails, even under Not
)

// Zero says what a change does when its baseline is 0.
type Zero string

// The choices for a baseline of zero.
const (
	ZeroUnchanged Zero = "unchanged" // the change is taken as 0, with a note; the default
	ZeroFail      Zero = "fail"      // it fails, even under Not, unless the value is 0 too
)

// Sensitivity sets the width of a [Forecast] band: the higher, the narrower.
type Sensitivity string

// The sensitivities. The default is medium.
const (
	SensitivityLow    Sensitivity = "low"
	SensitivityMedium Sensitivity = "medium"
	SensitivityHigh   Sensitivity = "high"
)

// Validate reports any option that is not one of its constants.
func (o BaselineOptions) Validate() error {
	return errors.Join(
		nearest.OneOf("baseline runs", o.Runs, RunsAll, RunsPassed),
		nearest.OneOf("baseline missing", o.Missing, MissingUnknown, MissingZero, MissingFail),
		nearest.OneOf("baseline zero", o.Zero, ZeroUnchanged, ZeroFail),
		nearest.OneOf("baseline sensitivity", o.Sensitivity, SensitivityLow, SensitivityMedium, SensitivityHigh),
	)
}
