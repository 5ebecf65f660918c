package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/assay/assay/internal/period"
)

// Timetable says when a job is planned.
//
// A time that daylight saving skips is moved on by the length of the gap. One that it repeats is
// planned once, unless its expression also names an hour next to it.
type Timetable struct {
	// Cron holds expressions of five fields (minute, hour, day of month, month, weekday), or @hourly,
	// @daily, @weekly, @monthly or @yearly. A time that several of them name is planned once.
	Cron        []string
	Timezone    string        // an IANA name; the process's if empty
	Delay       time.Duration // how long after its planned time a run is due, to let late data arrive
	From, Until time.Time     // the first and the last time that may be planned; zero for no limit
}

const maxPreview = 10_000

// Next previews the next n runs, up to 10,000, that are due after a time. It gives fewer if the
// timetable ends.
func (t Timetable) Next(after time.Time, n int) ([]Run, error) {
	c, err := t.compile()
	if err != nil {
		return nil, err
	}
	if n < 0 || n > maxPreview {
		return nil, fmt.Errorf("a preview is of 0 to %d runs, not %d", maxPreview, n)
	}
	var runs []Run
	for at := c.next(after.Add(-t.Delay)); !at.IsZero() && len(runs) < n; at = c.next(at) {
		runs = append(runs, Run{Planned: at, Due: at.Add(t.Delay)})
	}
	return runs, nil
}

// calendar is a timetable that has been read.
type calendar struct {
	Timetable
	zone  *time.Location
	specs []*cron.SpecSchedule
}

func (t Timetable) compile() (calendar, error) {
	c := calendar{Timetable: t, zone: time.Local}
	var errs []error
	if name := strings.TrimSpace(t.Timezone); name != "" {
		zone, err := period.LoadZone(name)
		c.zone, errs = zone, append(errs, err)
	}
	for _, text := range t.Cron {
		spec, err := parse(text)
		if err != nil {
			errs = append(errs, fmt.Errorf("cron %q: %w", text, err))
			continue
		}
		spec.Location, c.specs = c.zone, append(c.specs, spec)
	}
	if len(t.Cron) == 0 {
		errs = append(errs, errors.New("the timetable has no cron expression, so it would never run"))
	}
	if t.Delay < 0 {
		errs = append(errs, errors.New("the delay cannot be negative"))
	}
	if !t.Until.IsZero() && t.Until.Before(t.From) {
		errs = append(errs, errors.New("the timetable ends before it starts; swap From and Until"))
	}
	return c, errors.Join(errs...)
}

func parse(text string) (*cron.SpecSchedule, error) {
	const (
		fields = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor
		days   = cron.DowOrDom | cron.StrictDays | cron.DomL | cron.DomW | cron.DowNth | cron.DowLast
		years  = 30 // enough for the rarest of days, such as a fifth Monday in February
	)
	if strings.Contains(text, "TZ=") {
		return nil, errors.New("give the zone as the timetable's Timezone")
	}
	parsed, err := cron.MustNewParser(fields | days).WithMaxSearchYears(years).Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, errors.New("an interval would count from each restart; name times on the clock, as */5 * * * * does")
	}
	return spec, nil
}

// next gives the first planned time after t, or zero if there is none.
func (c calendar) next(t time.Time) (first time.Time) {
	if t.Before(c.From) {
		t = c.From.Add(-time.Nanosecond)
	}
	for _, spec := range c.specs {
		at := spec.Next(t.In(c.zone))
		for !at.IsZero() && isRepeat(spec, at) {
			at = spec.Next(at)
		}
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	if !c.Until.IsZero() && first.After(c.Until) {
		return time.Time{}
	}
	return first
}

// isRepeat reports whether the clock shows t for the second time, to an expression that does not
// go from hour to hour.
func isRepeat(spec *cron.SpecSchedule, t time.Time) bool {
	first, _ := period.Instant(period.Wall(t), t.Location())
	neighbours := uint64(1)<<((t.Hour()+1)%24) | uint64(1)<<((t.Hour()+23)%24)
	return first.Before(t) && spec.Hour&neighbours == 0
}
