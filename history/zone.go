package history

import (
	"context"
	"time"

	"github.com/assay/assay/internal/period"
)

// Runs is like [Store.Runs], but returns each run's times in the time zone of its suite, so that a business
// time prints as the day that was checked. The store itself returns UTC, in which a day in Shanghai starts
// on the previous date.
func Runs(ctx context.Context, store Store, q RunQuery) ([]Run, error) {
	runs, err := store.Runs(ctx, q)
	if err != nil {
		return nil, err
	}
	zones, err := readZones(ctx, store, q)
	if err != nil {
		return nil, err
	}
	for i, r := range runs {
		runs[i] = zones.run(r)
	}
	return runs, nil
}

// zones holds the time zones that runners have recorded for their suites.
type zones struct {
	noted map[string]*time.Location // by the key of the note
	lines map[Key]lineZone          // a cache of the keys that have been looked up
}

type lineZone struct {
	zone   *time.Location // nil if none is recorded
	length period.Length
	valid  bool // whether the key's Period is a valid length
}

// readZones reads the time zones of the keys that q may select.
func readZones(ctx context.Context, store Store, q RunQuery) (zones, error) {
	query := NoteQuery{Topic: period.ZoneTopic, Latest: true}
	if q.Suite != "" && q.Series != nil && q.Period != "" {
		query.Key = period.ZoneNoteKey(q.Suite, *q.Series, q.Period)
	}
	notes, err := store.Notes(ctx, query)
	z := zones{map[string]*time.Location{}, map[Key]lineZone{}}
	byName := map[string]*time.Location{}
	for _, n := range notes {
		if _, loaded := byName[n.Body]; !loaded {
			byName[n.Body], _ = period.LoadZone(n.Body) // a zone that this machine lacks counts as not recorded
		}
		z.noted[n.Key] = byName[n.Body]
	}
	return z, err
}

func (z zones) of(key Key) lineZone {
	line, known := z.lines[key]
	if !known {
		length, err := period.Parse(key.Period)
		line = lineZone{z.noted[period.ZoneNoteKey(key.Suite, key.Series, key.Period)], length, err == nil}
		z.lines[key] = line
	}
	return line
}

// in returns t in the time zone that is recorded for key, if there is one.
func (z zones) in(key Key, t time.Time) time.Time {
	if zone := z.of(key).zone; zone != nil {
		return t.In(zone)
	}
	return t
}

// businessTime returns t, which is the start of a period, in a time zone in which a period starts at t.
func (z zones) businessTime(key Key, t time.Time) time.Time {
	const day = 24 * time.Hour
	line := z.of(key)
	if !line.valid {
		return t
	}
	if local := z.in(key, t); line.length.Floor(local).Equal(t) {
		return local
	}
	// The run is older than the recorded zone. A day starts at midnight, which reveals any offset up to
	// +12:00. An earlier hour means a zone west of UTC, and then UTC already shows the same date.
	offset := t.Truncate(day).Add(day).Sub(t)
	if line.length.Step() >= day && offset <= day/2 && offset%(15*time.Minute) == 0 {
		return t.In(time.FixedZone("", int(offset.Seconds())))
	}
	return t
}

func (z zones) run(r Run) Run {
	r.BusinessTime = z.businessTime(r.Key, r.BusinessTime)
	zone := r.BusinessTime.Location()
	r.Started, r.Finished = r.Started.In(zone), r.Finished.In(zone)
	return r
}
