package forecast

import (
	"math"
	"time"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Day is a kind of day. It has the values of expect.Day.
type Day string

const (
	working       Day = "working"
	weekendDay    Day = "weekend"
	holiday       Day = "holiday"
	closedDay     Day = "closed"
	workedWeekend Day = "worked_weekend"
	monthEnd      Day = "month_end"
)

// ordinary reports whether the weekly rhythm explains the day. The other kinds are called special.
func (k Day) ordinary() bool { return k == working || k == weekendDay }

func (k Day) worked() bool { return k == working || k == workedWeekend || k == monthEnd }

// days is the calendar as seen from a target period of at most a day. A day is named by how many days back it
// is, so the target's day is 0.
type days struct {
	step  time.Duration
	zone  *time.Location
	date  time.Time     // the target's midnight, as a wall time
	clock time.Duration // how long after that the target starts
	dayOf func(time.Time) Day
	kinds []Day // the answers of dayOf so far
}

func newDays(in Input) *days {
	wall := period.Wall(in.At)
	d := &days{step: in.Step, zone: in.At.Location(), date: wall.Truncate(day), dayOf: in.DayOf}
	if in.Step < day {
		d.clock = wall.Sub(d.date)
	}
	return d
}

func (d *days) kind(back int) Day {
	for len(d.kinds) <= back {
		// Daylight saving can skip a midnight, but not a noon.
		noon := time.Date(d.date.Year(), d.date.Month(), d.date.Day()-len(d.kinds), 12, 0, 0, 0, d.zone)
		d.kinds = append(d.kinds, d.dayOf(noon))
	}
	return d.kinds[back]
}

// kindAt returns the kind of the day of the period that has the given age.
func (d *days) kindAt(age int) Day { return d.kind(d.back(age)) }

// back returns the day of the period that has the given age.
func (d *days) back(age int) int {
	return int((time.Duration(age)*d.step - d.clock + day - 1) / day)
}

// periods returns how many periods some days have.
func (d *days) periods(count int) int {
	return int(math.Round(float64(count) * float64(day) / float64(d.step)))
}

// usualKind returns the kind that the weekday of a day has when it is ordinary, or "" if it never is.
func (d *days) usualKind(back int) Day {
	const weeks = 6
	for week := range weeks {
		if kind := d.kind(back + 7*week); kind.ordinary() {
			return kind
		}
	}
	return ""
}

// start returns the start of the period at the target's clock time on a day. It reports false if there is none.
func (d *days) start(back int) (time.Time, bool) {
	t, exists := period.Instant(d.date.AddDate(0, 0, -back).Add(d.clock), d.zone)
	return t, exists || d.step == day
}

// sameClock returns the value at the target's clock time on each earlier day, or NaN if there is none.
func (d *days) sameClock(points []Point, mirrored bool) []float64 {
	values := make([]float64, Reach+1)
	for i := range values {
		values[i] = math.NaN()
	}
	for _, p := range points {
		wall := period.Wall(p.Time.In(d.zone))
		date := wall.Truncate(day)
		back := int(d.date.Sub(date) / day)
		if back < 1 || back >= len(values) || (d.step < day && wall.Sub(date) != d.clock) {
			continue
		}
		if !math.IsNaN(values[back]) || math.IsInf(p.Value, 0) {
			continue
		}
		values[back] = p.Value
		if mirrored {
			values[back] = max(0, 1-p.Value)
		}
	}
	return values
}

// points turns samples back into points.
func (d *days) points(s series) []Point {
	points := make([]Point, len(s))
	for i, p := range s {
		t, _ := period.Instant(d.date.Add(d.clock-time.Duration(p.age)*d.step), d.zone)
		points[i] = Point{t, p.value}
	}
	return points
}

// openBetween counts the periods between two ages that are neither on holidays nor on closed days.
func (d *days) openBetween(older, newer int) int {
	count := 0
	for age := newer + 1; age < older; age++ {
		if kind := d.kindAt(age); kind != closedDay && kind != holiday {
			count++
		}
	}
	return count
}

// hasHolidays reports whether the last year had a holiday.
func (d *days) hasHolidays() bool {
	for back := range searchedDays {
		if d.kind(back) == holiday {
			return true
		}
	}
	return false
}

// bridgeShare returns the factor that lowers the band while many people are away: on a bridge day, which joins a
// holiday to a weekend, and on that weekend. It is 1 on other days.
func (d *days) bridgeShare() float64 {
	for back, share := range [...]float64{0.8, 0.9, 0.9} {
		if !d.kind(back).worked() {
			continue
		}
		// The day after is known by its weekday, which is that of six days before.
		if d.kind(back+1) == holiday && d.usualKind(back) == working && d.usualKind(back+6) == weekendDay {
			return share
		}
		break
	}
	return 1
}

var dayWords = map[Day]phrase.Format{
	working: "day|working", weekendDay: "day|weekend", holiday: "day|holiday", closedDay: "day|closed",
	workedWeekend: "day|worked weekend", monthEnd: "day|month end",
}
