// Package period does the calendar arithmetic of runs: period boundaries, wall clocks and time variables.
//
// A "wall" time is a time.Time in UTC whose fields are those on a clock in some other zone.
package period

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

const (
	day   = 24 * time.Hour
	week  = 7 * day
	month = 30 * day // represents a calendar month
)

// Length is how long each period of a suite is. Periods shorter than a day start again at midnight.
type Length struct{ step time.Duration }

// Daily is the default length.
var Daily = Length{day}

var shortLength = regexp.MustCompile(`^(\d{1,4})([mh])$`)

// Parse reads Nm, Nh, 1d, 1w or 1mo. Empty text is 1d.
func Parse(text string) (Length, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	switch lower {
	case "", "1d":
		return Daily, nil
	case "1w":
		return Length{week}, nil
	case "1mo":
		return Length{month}, nil
	}
	if shortLength.MatchString(lower) {
		if step, err := time.ParseDuration(lower); err == nil && step > 0 && step <= day {
			return Length{step}, nil
		}
	}
	return Length{}, phrase.Errorf(
		"period %q is not known; use minutes or hours up to a day (5m, 1h), 1d, 1w or 1mo", text)
}

// String returns the canonical form of the length, under which history is stored.
func (l Length) String() string {
	switch {
	case l.step == month:
		return "1mo"
	case l.step == week:
		return "1w"
	case l.step == day:
		return "1d"
	case l.step%time.Hour == 0:
		return strconv.Itoa(int(l.step/time.Hour)) + "h"
	}
	return strconv.Itoa(int(l.step/time.Minute)) + "m"
}

// Step returns the nominal length. A month counts as 30 days.
func (l Length) Step() time.Duration { return l.step }

// slot returns the wall times at which the period that contains the wall time of t starts and ends.
func (l Length) slot(t time.Time) (start, end time.Time) {
	wall := Wall(t)
	midnight := wall.Truncate(day)
	switch l.step {
	case month:
		start = midnight.AddDate(0, 0, 1-wall.Day())
		return start, start.AddDate(0, 1, 0)
	case week:
		start = midnight.AddDate(0, 0, -(int(wall.Weekday())+6)%7)
		return start, start.Add(week)
	}
	offset := wall.Sub(midnight).Truncate(l.step)
	return midnight.Add(offset), midnight.Add(min(offset+l.step, day))
}

// Floor returns the first instant of the period that contains t, in t's zone.
func (l Length) Floor(t time.Time) time.Time {
	wallStart, _ := l.slot(t)
	start := t.Add(-Wall(t).Sub(wallStart))
	changed, _ := t.ZoneBounds()
	// An hour that the clock repeats is a period of its own; a repeated midnight starts no new day.
	if changed.IsZero() || start.After(changed) || (start.Equal(changed) && l.step < day) {
		return start
	}
	before := changed.Add(-time.Nanosecond)
	if earlier, _ := l.slot(before); !earlier.Equal(wallStart) {
		return changed
	}
	return l.Floor(before)
}

// Next returns the first instant of the period after the one that contains t.
func (l Length) Next(t time.Time) time.Time {
	_, wallEnd := l.slot(t)
	end := t.Add(wallEnd.Sub(Wall(t)))
	_, changes := t.ZoneBounds()
	switch {
	case changes.IsZero() || end.Before(changes) || !changes.After(t):
		return end
	case l.Floor(changes).Equal(changes):
		return changes
	}
	return l.Next(changes)
}

// Previous returns the first instant of the period before the one that contains t.
func (l Length) Previous(t time.Time) time.Time {
	return l.Floor(l.Floor(t).Add(-time.Nanosecond))
}

// Add moves the start of a period by n periods.
func (l Length) Add(start time.Time, n int) time.Time {
	for ; n > 0; n-- {
		start = l.Next(start)
	}
	for n < 0 {
		var skipped int
		start, skipped = l.skipBack(l.Previous(start), -n-1)
		n += 1 + skipped
	}
	return start
}

// skipBack moves the start of a period back by up to n periods at once. It stops before it reaches the
// last change of the zone's offset, because periods repeat evenly only after that change.
func (l Length) skipBack(start time.Time, n int) (earlier time.Time, skipped int) {
	if l.step == month {
		return start, 0
	}
	cycle, periods := l.step, 1
	if l.step < day && day%l.step != 0 { // each day ends with a short period
		cycle, periods = day, int(day/l.step)+1
	}
	changed, _ := start.ZoneBounds()
	cycles := min(n/periods, int(start.Sub(changed)/cycle)-1)
	if cycles <= 0 {
		return start, 0
	}
	return start.Add(-time.Duration(cycles) * cycle), cycles * periods
}

// Moved returns the instant that shows the same clock time as the period starting at start, on the
// date that move returns. It reports false when daylight saving skipped that time.
func (l Length) Moved(start time.Time, move func(wall time.Time) time.Time) (time.Time, bool) {
	wall, _ := l.slot(start)
	t, exists := Instant(move(wall), start.Location())
	return t, exists || l.step >= day // a day whose midnight was skipped still has a period
}
