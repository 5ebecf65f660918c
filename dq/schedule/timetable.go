package schedule

import (
	"errors"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Timetable says when a job is planned.
//
// A time that daylight saving skips is moved later by the length of the gap. A time that daylight saving
// repeats is planned once, unless its expression also names the hour before or after it.
type Timetable struct {
	// Cron holds expressions of five fields (minute, hour, day of month, month, weekday), or @hourly,
	// @daily, @weekly, @monthly or @yearly. A time that matches several of them is planned once.
	Cron []string
	// Timezone is the IANA name of the zone of the expressions. If it is empty, the local zone is used.
	Timezone string
	// Delay is how long after its planned time a run is due. Use it to wait for late data. The default is 0.
	Delay time.Duration
	// From and Until are the first and last times that may be planned. A zero time means no limit.
	From, Until time.Time
}

const maxPreview = 10_000

// Next returns the next n runs that are due after the given time, without running them. The maximum
// for n is 10,000. Next returns fewer runs if the timetable ends.
func (t Timetable) Next(after time.Time, n int) ([]Run, error) {
	c, err := t.compile()
	if err != nil {
		return nil, err
	}
	if n < 0 || n > maxPreview {
		return nil, phrase.Errorf("a preview must have from 0 to %d runs, not %d", maxPreview, n)
	}
	var runs []Run
	for at := c.next(after.Add(-t.Delay)); !at.IsZero() && len(runs) < n; at = c.next(at) {
		runs = append(runs, Run{Planned: at, Due: at.Add(t.Delay)})
	}
	return runs, nil
}

// calendar is a parsed timetable.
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
		c.zone = zone
		errs = append(errs, err)
	}
	for _, text := range t.Cron {
		spec, err := parse(text)
		if err != nil {
			errs = append(errs, phrase.Errorf("cron %q: %w", text, err))
			continue
		}
		spec.Location = c.zone
		c.specs = append(c.specs, spec)
	}
	if len(t.Cron) == 0 {
		errs = append(errs, phrase.Errorf("the timetable has no cron expression, so it would never run"))
	}
	if t.Delay < 0 {
		errs = append(errs, phrase.Errorf("the delay cannot be negative"))
	}
	if !t.Until.IsZero() && t.Until.Before(t.From) {
		errs = append(errs, phrase.Errorf("the timetable ends before it starts; swap From and Until"))
	}
	return c, errors.Join(errs...)
}

func parse(text string) (*cron.SpecSchedule, error) {
	const (
		fields = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor
		days   = cron.DowOrDom | cron.StrictDays | cron.DomL | cron.DomW | cron.DowNth | cron.DowLast
		years  = 30 // enough for the rarest days, such as a fifth Monday in February
	)
	if strings.Contains(text, "TZ=") {
		return nil, phrase.Errorf("give the zone as the timetable's Timezone")
	}
	parsed, err := cron.MustNewParser(fields | days).WithMaxSearchYears(years).Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, phrase.Errorf("an interval would count from each restart; use clock times, as in */5 * * * *")
	}
	return spec, nil
}

// next returns the first planned time after t, or zero if there is none.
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

// isRepeat reports whether the clock shows t for the second time, and the expression names neither
// the hour before nor the hour after.
func isRepeat(spec *cron.SpecSchedule, t time.Time) bool {
	first, _ := period.Instant(period.Wall(t), t.Location())
	neighbours := uint64(1)<<((t.Hour()+1)%24) | uint64(1)<<((t.Hour()+23)%24)
	return first.Before(t) && spec.Hour&neighbours == 0
}
