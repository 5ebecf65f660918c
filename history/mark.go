package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Mark sets a period aside as an incident, which takes it out of every baseline and forecast.
type Mark struct {
	Key
	BusinessTime time.Time // any instant of the period, such as a report's BusinessTime
	Reason       string
	Author       string
	Time         time.Time // when it was marked; now if zero
}

type markBody struct {
	Marked bool   `json:"marked"`
	Reason string `json:"reason,omitzero"`
}

func (k Key) incidentTopic() (string, error) {
	k, err := k.asRecorded()
	parts, _ := json.Marshal([]string{k.Suite, k.Series, k.Period})
	return "incident " + string(parts), err
}

// MarkIncident stores a mark. An empty Period is "1d".
func MarkIncident(ctx context.Context, store Store, m Mark) error { return m.save(ctx, store, true) }

// ClearIncident takes back the mark with m's Key and BusinessTime.
func ClearIncident(ctx context.Context, store Store, m Mark) error { return m.save(ctx, store, false) }

func (m Mark) save(ctx context.Context, store Store, marked bool) error {
	if m.Suite == "" || m.BusinessTime.IsZero() {
		return errors.New("an incident mark needs a suite and a business time")
	}
	topic, err := m.incidentTopic()
	if err != nil {
		return err
	}
	if m.Time.IsZero() {
		m.Time = time.Now()
	}
	body, _ := json.Marshal(markBody{marked, m.Reason})
	return store.AddNote(ctx, Note{
		Topic: topic, Key: m.BusinessTime.UTC().Format(time.RFC3339), Time: m.Time, Author: m.Author, Body: string(body),
	})
}

// Marks lists the periods that are marked as incidents, earliest first.
func Marks(ctx context.Context, store Store, key Key) ([]Mark, error) {
	topic, err := key.incidentTopic()
	if err != nil {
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
			return nil, fmt.Errorf("reading the incident mark %q: %w", n.Key, err)
		}
		if body.Marked {
			marks = append(marks, Mark{key, at, body.Reason, n.Author, n.Time})
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int { return a.BusinessTime.Compare(b.BusinessTime) })
	if len(marks) == 0 {
		return nil, nil
	}
	recorded, _ := key.asRecorded() // incidentTopic has checked it
	zones, err := readZones(ctx, store, recorded.query())
	if err != nil {
		return nil, err
	}
	for i, m := range marks {
		marks[i].BusinessTime, marks[i].Time = zones.in(recorded, m.BusinessTime), zones.in(recorded, m.Time)
	}
	return marks, nil
}
