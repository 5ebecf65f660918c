package history

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Alert records that a message told people of one result. A router of package notify records its own.
type Alert struct {
	RunID     string    `json:"run"`
	Rule      string    `json:"rule"` // its ID in that run
	Route     string    `json:"route"`
	MessageID string    `json:"message"`
	Time      time.Time `json:"time"` // when it was sent
}

// alertsTopic is part of the stored format. Its notes share one key, so that Prune deletes the old ones.
const alertsTopic = "sent alerts"

// RecordAlerts stores alerts, so that [Totals] counts them and [ListResults] lists them. An alert counts only if its
// result is stored, and only once for each MessageID.
func RecordAlerts(ctx context.Context, store Store, alerts ...Alert) error {
	if len(alerts) == 0 {
		return nil
	}
	if own, ok := store.(QueryStore); ok {
		return own.AddAlerts(ctx, alerts)
	}
	body, err := json.Marshal(alerts)
	if err != nil {
		return err
	}
	return store.AddNote(ctx, Note{Topic: alertsTopic, Time: alerts[0].Time, Body: string(body)})
}

// sentAlerts has the alerts by the ID of a run, and then of a rule.
type sentAlerts map[string]map[string][]Alert

func readAlerts(ctx context.Context, store Store) (sentAlerts, error) {
	notes, err := store.Notes(ctx, NoteQuery{Topic: alertsTopic})
	if err != nil {
		return nil, err
	}
	sent := sentAlerts{}
	for _, note := range notes {
		var alerts []Alert
		if err := json.Unmarshal([]byte(note.Body), &alerts); err != nil {
			return nil, phrase.Errorf("reading the sent alerts: %w", err)
		}
		for _, a := range alerts {
			sent.add(a)
		}
	}
	return sent, nil
}

func (s sentAlerts) add(a Alert) {
	if s[a.RunID] == nil {
		s[a.RunID] = map[string][]Alert{}
	}
	known := s[a.RunID][a.Rule]
	if !slices.ContainsFunc(known, func(other Alert) bool { return other.MessageID == a.MessageID }) {
		a.Time = stored(a.Time)
		known = append(known, a)
		slices.SortStableFunc(known, func(a, b Alert) int { return a.Time.Compare(b.Time) })
		s[a.RunID][a.Rule] = known
	}
}
