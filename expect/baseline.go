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

// Baseline selects the earlier value that a [Change] or [Delta] compares a metric with.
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

// Previous selects the period immediately before the one that is checked.
func Previous() Baseline { return Baseline{n: 1, unit: periods} }

// DaysAgo selects the period that starts at the same clock time, n calendar days earlier.
func DaysAgo(n int) Baseline { return Baseline{n: n, unit: days} }

// MonthAgo selects the same day of the previous month. If that month has no such day, the baseline is missing.
func MonthAgo() Baseline { return Baseline{n: 1, unit: months} }

// MeanOfDays selects the mean of DaysAgo(1) to DaysAgo(n). Days without a value are skipped.
func MeanOfDays(n int) Baseline { return Baseline{true, n, days} }

// MeanOfMonth is like [MeanOfDays], but goes back to the same day of the previous month. If that month
// has no such day, it goes back to the last day of that month.
func MeanOfMonth() Baseline { return Baseline{true, 1, months} }

// MeanOfPeriods selects the mean of the last n periods. Periods without a value are skipped.
func MeanOfPeriods(n int) Baseline { return Baseline{true, n, periods} }

// String returns the text form, such as "7d" or "mean 30d".
func (b Baseline) String() string {
	switch {
	case b == Previous():
		return "previous"
	case b.mean:
		return "mean " + strconv.Itoa(b.n) + string(b.unit)
	}
	return strconv.Itoa(b.n) + string(b.unit)
}

// MarshalText returns the text form.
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
	return fmt.Errorf("%q is not a baseline; use previous, 7d, 1mo, mean 7d, mean 1mo or mean 10 periods", text)
}

func (b Baseline) validate() error {
	if b.n < 1 {
		return fmt.Errorf("the baseline %s must look back by at least 1", b)
	}
	return nil
}

// Days returns the maximum number of calendar days that b looks back, for periods of the given length, such as "1h".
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

// Periods returns the number of recent periods that b uses: 1 for [Previous], and n for
// [MeanOfPeriods]. It returns 0 for a baseline that is defined in days or months.
func (b Baseline) Periods() int {
	if b.unit != periods {
		return 0
	}
	return b.n
}

// among selects from past the points that form the baseline of the period that begins at start.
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
	// There may be millions of periods, so this iterates over the points instead.
	first, _ := place(length.Add(start, -b.n))
	end, _ := place(length.Floor(start))
	for _, p := range past[min(first, end):end] {
		if length.Floor(p.Time.In(start.Location())).Equal(p.Time) {
			picked = append(picked, p)
		}
	}
	return picked
}

// times lists the business times whose values form the baseline of the period that begins at start.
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

// BaselineOptions control how a rule uses its history. They apply to [Change], [Delta] and [Forecast].
// A zero field selects its default.
type BaselineOptions struct {
	// Runs selects the runs that may supply a baseline. The default is [RunsAll].
	Runs Runs `json:"runs,omitzero"`
	// Missing sets the outcome of a test that has no baseline. The default is [MissingUnknown].
	Missing Missing `json:"missing,omitzero"`
	// Zero sets the outcome of a [Change] whose baseline is 0. The default is [ZeroUnchanged].
	Zero Zero `json:"zero,omitzero"`
	// Signed makes a [Change] divide by the baseline itself. By default it divides by the absolute value
	// of the baseline. The two differ only if the baseline is negative.
	Signed bool `json:"signed,omitzero"`
	// Sensitivity sets the width of a [Forecast] band. The default is [SensitivityMedium].
	Sensitivity Sensitivity `json:"sensitivity,omitzero"`
}

// Runs says which runs may supply a baseline. Trial runs and rolled-back loads never do.
type Runs string

// The choices of runs.
const (
	RunsAll    Runs = "all"    // the latest run that measured a value; the default
	RunsPassed Runs = "passed" // only scheduled runs in which the rule passed
)

// Missing says what a test does when it has no baseline.
type Missing string

// The choices for a missing baseline.
const (
	MissingUnknown Missing = "unknown" // the outcome is unknown, so the rule passes with a note; the default
	MissingZero    Missing = "zero"    // the change counts as 0
	MissingFail    Missing = "fail"    // the test fails, even inside Not
)

// Zero says what a change does when its baseline is 0.
type Zero string

// The choices for a baseline of zero.
const (
	ZeroUnchanged Zero = "unchanged" // the change counts as 0, with a note; the default
	ZeroFail      Zero = "fail"      // the test fails, even inside Not, unless the value is 0 too
)

// Sensitivity sets the width of a [Forecast] band. A higher sensitivity gives a narrower band.
type Sensitivity string

// The sensitivities. The default is medium.
const (
	SensitivityLow    Sensitivity = "low"
	SensitivityMedium Sensitivity = "medium"
	SensitivityHigh   Sensitivity = "high"
)

// Validate returns an error for each option that is neither empty nor one of its constants.
func (o BaselineOptions) Validate() error {
	return errors.Join(
		nearest.OneOf("baseline runs", o.Runs, RunsAll, RunsPassed),
		nearest.OneOf("baseline missing", o.Missing, MissingUnknown, MissingZero, MissingFail),
		nearest.OneOf("baseline zero", o.Zero, ZeroUnchanged, ZeroFail),
		nearest.OneOf("baseline sensitivity", o.Sensitivity, SensitivityLow, SensitivityMedium, SensitivityHigh),
	)
}
