// Package forecast predicts the range, or band, in which a metric's next value should be, from the
// metric's past values. It is deterministic: the same input always gives the same band.
package forecast

import (
	"math"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Point is a metric's value for one period.
type Point struct {
	// Time is the period's first instant, in the suite's zone.
	Time  time.Time
	Value float64
}

// Input is a series and the period to forecast.
type Input struct {
	// Past is oldest first and may have gaps. Points that are not finite, not before At, or neither
	// within Window periods nor listed by Earlier are ignored.
	Past []Point
	// At is the first instant of the period to forecast.
	At time.Time
	// Step is a period's nominal length: some minutes or hours, 24h, 7*24h, or
	// 30*24h for calendar months.
	Step time.Duration
	// Sensitivity is "low", "medium" or "high". Anything else means "medium".
	Sensitivity string
	// Rate is true if the metric is a fraction within [0, 1].
	Rate bool
	// DayOf returns the kind of the day that contains a time. It is nil without a calendar.
	DayOf func(time.Time) Day
}

// Band is the range of normal values, including both ends. Its numbers are
// finite, and Lower <= Expected <= Upper.
type Band struct {
	Lower, Expected, Upper float64
	// Reason is a short phrase that explains what the band is based on.
	Reason phrase.Text
}

// join returns b widened to include other.
func (b Band) join(other Band) Band {
	b.Lower = min(b.Lower, other.Lower)
	b.Upper = max(b.Upper, other.Upper)
	return b
}

// including returns b widened to include a value.
func (b Band) including(v float64) Band { return b.join(Band{Lower: v, Upper: v}) }

func (b Band) holds(v float64) bool { return b.Lower <= v && v <= b.Upper }

// Predict returns the band for in.At, or false if there is not enough history.
func Predict(in Input) (Band, bool) {
	if in.Step < time.Minute {
		return Band{}, false
	}
	cal := calendarFor(in.Step)
	past := cal.place(in.Past, in.At)
	if len(past) < minSamples || past[0].age < cal.minAge {
		return Band{}, false
	}

	// A rate close to 1 behaves like its complement close to 0.
	mirrored := in.Rate && median(past.values()) > 0.5
	if mirrored {
		for i := range past {
			past[i].value = max(0, 1-past[i].value)
		}
	}
	f := forecaster{
		calendar: cal, stretch: Stretch(in.Sensitivity), material: material, counts: !in.Rate && past.whole(),
	}
	band, ok := f.bandFor(in, past, mirrored)
	if !ok {
		return Band{}, false
	}
	if mirrored {
		band.Lower, band.Expected, band.Upper = 1-band.Upper, 1-band.Expected, 1-band.Lower
	}

	if last := past[len(past)-1].value; !in.Rate && onlyGrows(past) { // A pause in its growth must not allow a loss.
		band.Lower = max(band.Lower, last-f.stretch*material*math.Abs(last))
	}

	// The slack prevents a rounding error, here or in the metric's own sum, from raising an alarm.
	const slack = 1e-12
	band.Lower -= slack * math.Abs(band.Lower)
	band.Upper += slack * math.Abs(band.Upper)

	lowest, highest := -math.MaxFloat64, math.MaxFloat64
	if in.Rate {
		lowest, highest = 0, 1
	} else if !past.signed() {
		lowest = 0
	}
	band.Expected = clamp(band.Expected, lowest, highest)
	band.Lower = clamp(band.Lower, lowest, band.Expected)
	band.Upper = clamp(band.Upper, band.Expected, highest)
	return band, true
}

// Window returns how many periods back Predict looks.
func Window(step time.Duration) int {
	return calendarFor(max(step, time.Minute)).window
}

// Stretch returns the factor by which a sensitivity widens the band.
func Stretch(sensitivity string) float64 {
	switch sensitivity {
	case "low":
		return 1.5
	case "high":
		return 0.65
	default:
		return 1
	}
}

// forecaster holds what stays the same throughout one prediction.
type forecaster struct {
	calendar
	stretch  float64
	material float64 // the relative change that the band tolerates
	counts   bool    // every past value is a whole number

	lead    int // periods that were added to every age, to forecast the target as another day of the week
	skipped int // periods just before the target that are absent on purpose, and so are no gap
}

// bandFor uses the calendar, if there is one.
func (f forecaster) bandFor(in Input, past series, mirrored bool) (Band, bool) {
	switch {
	case in.DayOf == nil:
		return f.band(past).Band, true
	case in.Step > day:
		return f.weightedBand(in, past), true
	}
	d := newDays(in)
	if isRunningTotal(past, d) && !in.Rate {
		return f.totalBand(past, d), true
	}
	return f.dayBand(past, d, func() []float64 { return d.sameClock(in.Past, mirrored) })
}

// band picks the model that suits the series.
func (f forecaster) band(past series) estimate {
	past = f.likeTarget(f.sinceStart(past), isZero)
	if r, ok := f.timetable(past); ok {
		return estimate{Band: f.timetableBand(past, r)}
	}
	if f.steady(past) { // One quiet weekday must not widen the band of the others.
		past = f.likeTarget(past, f.departsClearly(past))
	}
	if f.steady(past) {
		return estimate{Band: f.steadyBand(past)}
	}
	return f.movingBand(past)
}
