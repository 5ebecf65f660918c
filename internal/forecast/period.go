package forecast

import (
	"math"
	"time"

	"github.com/assay/assay/internal/phrase"
)

const (
	day   = 24 * time.Hour
	week  = 7 * day
	month = 30 * day

	minSamples = 8
)

// rhythm is a seasonal pattern that repeats every length periods. A slot is one position in it, such as
// Mondays. The period to forecast is always in slot 0, which is called the target slot.
type rhythm struct {
	name   phrase.Format
	length int
	sparse bool // special days were taken out, so a cycle may have only a few of its slots
}

// longest returns the length of the last rhythm, or 1 if there is none.
func longest(rhythms []rhythm) int {
	if len(rhythms) == 0 {
		return 1
	}
	return rhythms[len(rhythms)-1].length
}

// calendar holds the settings that depend on the length of a period.
type calendar struct {
	step    time.Duration
	window  int      // periods to look back
	minAge  int      // periods that the history must reach back
	rhythms []rhythm // those worth trying, shortest first
}

func calendarFor(step time.Duration) calendar {
	periods := func(d time.Duration) int { return int(d / step) }
	c := calendar{step: step}
	switch {
	case step == month:
		c.window = 60
		c.rhythms = []rhythm{{name: "yearly rhythm", length: 12}}
	case step > day:
		c.window = 52
	case step == day:
		c.window, c.minAge = 84, 21
		c.rhythms = []rhythm{{name: "weekly rhythm", length: 7}}
	default:
		c.window, c.minAge = periods(6*week), periods(3*day)
		// Series with the shortest periods look less far back, to limit the number of points that are read.
		if step < 5*time.Minute {
			c.window = periods(week)
		} else if step < time.Hour {
			c.window = periods(4 * week)
		}
		if day%step == 0 {
			c.rhythms = append(c.rhythms, rhythm{name: "daily rhythm", length: periods(day)})
		}
		if week%step == 0 {
			c.rhythms = append(c.rhythms, rhythm{name: "weekly rhythm", length: periods(week)})
		}
	}
	return c
}

// place converts the usable points to samples. If daylight saving repeats a wall time, it keeps the
// first point with that time.
func (c calendar) place(points []Point, at time.Time) series {
	past := make(series, 0, min(len(points), c.window))
	previous := c.window + 1
	for _, p := range points {
		age := c.periodsBetween(p.Time.In(at.Location()), at)
		if age < 1 || age >= previous || math.IsNaN(p.Value) || math.IsInf(p.Value, 0) {
			continue
		}
		past = append(past, sample{age, p.Value})
		previous = age
	}
	return past
}

// periodsBetween counts by the wall clock, so that 09:00 is a whole number of
// days after 09:00 even if daylight saving started or ended in between.
func (c calendar) periodsBetween(from, to time.Time) int {
	if c.step == month {
		return 12*(to.Year()-from.Year()) + int(to.Month()-from.Month())
	}
	return int(math.Round(float64(wallSeconds(to)-wallSeconds(from)) / c.step.Seconds()))
}

func wallSeconds(t time.Time) int64 {
	_, offset := t.Zone()
	return t.Unix() + int64(offset)
}
