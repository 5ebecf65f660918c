package period

import (
	"cmp"
	"regexp"
	"time"
)

var clockText = regexp.MustCompile(`^(-?\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?$`)

// ParseClock reads a time of day, such as 09:30 or 09:30:00.5, as the time since midnight.
// Like MySQL's TIME, it may be negative or have more than 24 hours.
func ParseClock(text string) (time.Duration, bool) {
	parts := clockText.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	d, err := time.ParseDuration(parts[1] + "h" + parts[2] + "m" + cmp.Or(parts[3], "0") + "s")
	return d, err == nil
}

// RepeatedUntil reports whether clocks show the time of t for the second time, because they were put back.
// If so, it returns the first later clock time that does not occur twice.
func RepeatedUntil(t time.Time) (wall time.Time, repeated bool) {
	change, _ := t.ZoneBounds()
	if change.IsZero() {
		return time.Time{}, false
	}
	wall = Wall(change.Add(-time.Nanosecond)).Add(time.Nanosecond)
	return wall, Wall(t).Before(wall)
}

// InRepeatedTime reports whether t lies inside a span that clocks show twice, other than at its very start.
func InRepeatedTime(t time.Time) bool {
	if _, repeated := RepeatedUntil(t); repeated {
		return true
	}
	_, change := t.ZoneBounds()
	return change.After(t) && Wall(change).Before(Wall(t))
}

// WallFrom returns the earliest clock time that [Instant] reads as t or later. As the edge of a period,
// it puts each time without a zone into exactly one period, although clocks repeat or skip an hour.
func WallFrom(t time.Time) time.Time {
	if wall, repeated := RepeatedUntil(t); repeated {
		return wall
	}
	return Wall(t.Add(-time.Nanosecond)).Add(time.Nanosecond)
}
