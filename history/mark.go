package history

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Mark describes an excluded period, which is a period that no baseline or forecast uses.
type Mark struct {
	Key
	BusinessTime time.Time // any instant of the period, such as a report's BusinessTime
	Reason       string
	Author       string
	Time         time.Time // when the mark was made; the default is now
}

type markBody struct {
	Marked bool   `json:"marked"`
	Reason string `json:"reason,omitzero"`
}

// markTopic returns the topic of the notes that hold the marks of k. Its text is part of the stored format.
func (k Key) markTopic() (string, error) {
	k, err := k.asRecorded()
	parts, _ := json.Marshal([]string{k.Suite, k.Series, k.Period})
	return "incident " + string(parts), err
}

// ExcludePeriod excludes a period from every baseline and forecast of m's Key, even if the period is
// run again. The period itself is still checked. An empty Period means "1d".
func ExcludePeriod(ctx context.Context, store Store, m Mark) error { return m.save(ctx, store, true) }

// IncludePeriod undoes the [ExcludePeriod] that had the same Key and BusinessTime as m.
func IncludePeriod(ctx context.Context, store Store, m Mark) error { return m.save(ctx, store, false) }

func (m Mark) save(ctx context.Context, store Store, marked bool) error {
	if m.Suite == "" || m.BusinessTime.IsZero() {
		return phrase.Errorf("a mark needs a suite and a business time to exclude or include a period")
	}
	topic, err := m.markTopic()
	if err != nil {
		return err
	}
	if m.Time.IsZero() {
		m.Time = time.Now()
	}
	body, _ := json.Marshal(markBody{marked, m.Reason})
	key := m.BusinessTime.UTC().Format(time.RFC3339)
	return store.AddNote(ctx, Note{Topic: topic, Key: key, Time: m.Time, Author: m.Author, Body: string(body)})
}

// Marks lists the excluded periods, earliest first.
func Marks(ctx context.Context, store Store, key Key) ([]Mark, error) {
	topic, err := key.markTopic()
	if err != nil {
		return nil, err
	}
	if store, err = view(ctx, store); err != nil {
		return nil, err
	}
	notes, err := store.Notes(ctx, NoteQuery{Topic: topic, Latest: true})
	if err != nil {
		return nil, err
	}
	var marks []Mark
	for _, n := range notes {
		var body markBody
		at, err := time.Parse(time.RFC3339, n.Key)
		if err == nil {
			err = json.Unmarshal([]byte(n.Body), &body)
		}
		if err != nil {
			return nil, phrase.Errorf("reading the excluded period %q: %w", n.Key, err)
		}
		if body.Marked {
			marks = append(marks, Mark{key, at, body.Reason, n.Author, n.Time})
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int { return a.BusinessTime.Compare(b.BusinessTime) })
	if len(marks) == 0 {
		return nil, nil
	}
	recorded, _ := key.asRecorded() // markTopic has checked it
	zones, err := readZones(ctx, store, recorded.query())
	if err != nil {
		return nil, err
	}
	for i, m := range marks {
		marks[i].BusinessTime = zones.in(recorded, m.BusinessTime)
		marks[i].Time = zones.in(recorded, m.Time)
	}
	return marks, nil
}
