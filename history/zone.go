package history

import (
	"context"
	"time"

	"github.com/assay/assay/internal/period"
)

// Runs is [Store.Runs] with each run's times in the zone of its suite, so that a business time prints
// as the day that was checked. The store itself gives UTC, in which a day in Shanghai starts the day before.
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

// zones is the time zones that runners have noted for their suites.
type zones struct {
	noted map[string]*time.Location // by the key of the note
	lines map[Key]lineZone          // those that have been looked up
}

type lineZone struct {
	zone   *time.Location // nil if none is noted
	length period.Length
	valid  bool // the key's period is a length
}

// readZones reads the zones of the lines that q may select.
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
			byName[n.Body], _ = period.LoadZone(n.Body) // a zone that this machine lacks counts as not noted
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

// in gives an instant in the noted zone of a line, if there is one.
func (z zones) in(key Key, t time.Time) time.Time {
	if zone := z.of(key).zone; zone != nil {
		return t.In(zone)
	}
	return t
}

// businessTime gives the start of a period in a zone in which a period does start then.
func (z zones) businessTime(key Key, t time.Time) time.Time {
	const day = 24 * time.Hour
	line := z.of(key)
	if !line.valid {
		return t
	}
	if local := z.in(key, t); line.length.Floor(local).Equal(t) {
		return local
	}
	// The run is from before the zone was noted, or changed. A day starts at midnight, which tells the
	// offset up to +12:00. An earlier hour is midnight in the west, where UTC shows the same date.
	offset := t.Truncate(day).Add(day).Sub(t)
	if line.length.Step() >= day && offset <= day/2 && offset%(15*time.Minute) == 0 {
		return t.In(time.FixedZone("", int(offset.Seconds())))
	}
	return t
}

func (z zones) run(r Run) Run {
	r.BusinessTime = z.businessTime(r.Key, r.BusinessTime)
	r.Started, r.Finished = r.Started.In(r.BusinessTime.Location()), r.Finished.In(r.BusinessTime.Location())
	return r
}
