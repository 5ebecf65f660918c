package period

import (
	"os"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Layouts of dates and wall times, in SQL and in messages.
const (
	DateLayout = time.DateOnly
	WallLayout = "2006-01-02 15:04:05.999999999"
)

// Form says which parts a written time has.
type Form int

// The forms of a written time.
const (
	DateForm    Form = iota + 1 // a day
	WallForm                    // a day and a clock time, without a zone
	InstantForm                 // with an offset from UTC
)

// Wall returns the wall time of t.
func Wall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Instant returns the first moment at which clocks in zone show wall. For a time that daylight
// saving skipped, it returns the moment of the skip and false.
func Instant(wall time.Time, zone *time.Location) (time.Time, bool) {
	if zone == time.UTC {
		return wall, true
	}
	var t time.Time
	for _, near := range [...]time.Duration{-day, day} {
		_, offset := wall.Add(near).In(zone).Zone()
		t = wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if Wall(t).Equal(wall) {
			return t, true
		}
	}
	_, skip := t.ZoneBounds()
	return skip, false
}

// ParseTime reads an ISO 8601 date or time, with a space or a T, and what time.Time.String prints.
// Dates and times without a zone are returned as wall times.
func ParseTime(text string) (time.Time, Form, bool) {
	if t, form, ok := parsePlain(text); ok {
		return t, form, true
	}
	return parseAny(text)
}

func parseAny(text string) (time.Time, Form, bool) {
	const dateEnd, minuteEnd = len("2006-01-02"), len("2006-01-02 15:04")
	if len(text) == dateEnd {
		t, err := time.Parse(DateLayout, text)
		return t, DateForm, err == nil
	}
	if len(text) < minuteEnd || !strings.Contains(" Tt", text[dateEnd:dateEnd+1]) {
		return time.Time{}, 0, false
	}
	rest := strings.TrimLeft(text[minuteEnd:], ":.0123456789")
	clock := text[dateEnd+1 : len(text)-len(rest)]
	layout := WallLayout
	if len(clock) == len("15:04") {
		layout = "2006-01-02 15:04"
	}
	wall, err := time.Parse(layout, text[:dateEnd]+" "+clock)
	if err != nil || rest == "" {
		return wall, WallForm, err == nil
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, " "), " ")
	zone, ok := fixedZone(name)
	if !ok {
		return time.Time{}, 0, false
	}
	t, _ := Instant(wall, zone)
	return t, InstantForm, true
}

// ParseIn is like ParseTime, but also accepts yyyyMMdd. It reads a time without an offset in zone.
func ParseIn(text string, zone *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	t, form, ok := ParseTime(text)
	if compact, err := time.Parse("20060102", text); err == nil {
		t, form, ok = compact, DateForm, true
	}
	if !ok {
		return t, phrase.Errorf("%q is not a time; write 2026-01-05, 2026-01-05 08:00 or RFC 3339", text)
	}
	if form != InstantForm {
		t, _ = Instant(t, zone)
	}
	return t.In(zone), nil
}

func fixedZone(name string) (*time.Location, bool) {
	if name == "Z" || name == "z" || name == "UTC" {
		return time.UTC, true
	}
	for _, layout := range [...]string{"-07:00", "-0700", "-07", "-07:00:00"} {
		if t, err := time.Parse(layout, name); err == nil {
			_, offset := t.Zone()
			return time.FixedZone("", offset), true
		}
	}
	return nil, false
}

// LoadZone finds a zone by its IANA name, or by an offset such as +08:00.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := fixedZone(name); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, phrase.Errorf("time zone %q is not known; use an IANA name such as Asia/Shanghai", name)
	}
	return zone, nil
}

// ZoneName names the zone of t for a database: by its IANA name if it has one, else by t's offset.
func ZoneName(t time.Time) string {
	name := t.Location().String()
	if name == "Local" {
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	if name == "UTC" || strings.Contains(name, "/") {
		if zone, err := time.LoadLocation(name); err == nil && Wall(t.In(zone)).Equal(Wall(t)) {
			return name
		}
	}
	return t.Format("-07:00")
}
