package history

import (
	"cmp"
	"context"
	"time"

	"github.com/assay/assay/internal/period"
)

// Runs is like [Store.Runs], but returns each run's times in the time zone of its suite, so that a business
// time prints as the day that was checked. The store itself returns UTC, in which a day in Shanghai starts
// on the previous date.
func Runs(ctx context.Context, store Store, q RunQuery) ([]Run, error) {
	store, err := view(ctx, store)
	if err != nil {
		return nil, err
	}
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
	loaded period.Zones
	noted  map[string]string // the names of the zones, by the key of the note
	lines  map[Key]string    // a cache of the keys that have been looked up
}

func newZones() zones { return zones{period.Zones{}, map[string]string{}, map[Key]string{}} }

// readZones reads the time zones of the keys that q may select.
func readZones(ctx context.Context, store Store, q RunQuery) (zones, error) {
	query := NoteQuery{Topic: period.ZoneTopic, Latest: true}
	if q.Suite != "" && q.Series != nil && q.Period != "" {
		query.Key = period.ZoneNoteKey(q.Suite, *q.Series, q.Period)
	}
	notes, err := store.Notes(ctx, query)
	z := newZones()
	for _, n := range notes {
		z.noted[n.Key] = n.Body
	}
	return z, err
}

// of returns the name of the zone that is recorded for key, or "".
func (z zones) of(key Key) string {
	name, known := z.lines[key]
	if !known {
		name = z.noted[period.ZoneNoteKey(key.Suite, key.Series, key.Period)]
		z.lines[key] = name
	}
	return name
}

// in returns t in the time zone that is recorded for key, if there is one.
func (z zones) in(key Key, t time.Time) time.Time {
	if zone := z.loaded.Named(z.of(key)); zone != nil {
		return t.In(zone)
	}
	return t
}

// businessTime returns t, which is the start of a period, in a time zone in which a period starts at t.
func (z zones) businessTime(key Key, t time.Time) time.Time {
	return z.loaded.Locate(t, key.Period, z.of(key))
}

func (z zones) run(r Run) Run {
	r.BusinessTime = z.loaded.Locate(r.BusinessTime, r.Period, cmp.Or(r.Zone, z.of(r.Key)))
	zone := r.BusinessTime.Location()
	r.Started, r.Finished = r.Started.In(zone), r.Finished.In(zone)
	return r
}

// localize puts the times of runs into their zones. It reads the notes only if a run has no zone of its own.
func localize(ctx context.Context, store Store, runs []*Run) (err error) {
	z, hasNotes := newZones(), false
	for _, r := range runs {
		if r.Zone == "" && !hasNotes {
			if z, err = readZones(ctx, store, RunQuery{}); err != nil {
				return err
			}
			hasNotes = true
		}
		*r = z.run(*r)
	}
	return nil
}
