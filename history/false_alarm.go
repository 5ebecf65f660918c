package history

import (
	"context"
	"encoding/json"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// FalseAlarm says that the data of a period was fine, although a rule did not pass. The verdict stays as it is, but the
// period's values count for a baseline that takes only the runs that passed. Dismissing an alert records one.
type FalseAlarm struct {
	Key
	Rule         string    // its ID
	BusinessTime time.Time // the start of the period
	Reason       string
	Author       string
	Time         time.Time // when it was recorded; the default is now
}

type falseAlarmBody struct {
	BusinessTime time.Time `json:"business_time"`
	Reason       string    `json:"reason,omitzero"`
}

// falseAlarmTopic is part of the stored format. The key of each note is a rule's ID.
func (k Key) falseAlarmTopic() (string, error) {
	k, err := k.asRecorded()
	return "dismissed " + k.noteKey(), err
}

// RecordFalseAlarm stores a false alarm. An empty Period means "1d".
func RecordFalseAlarm(ctx context.Context, store Store, a FalseAlarm) error {
	if a.Suite == "" || a.Rule == "" || a.BusinessTime.IsZero() {
		return phrase.Errorf("a false alarm needs a suite, a rule and a business time")
	}
	topic, err := a.falseAlarmTopic()
	if err != nil {
		return err
	}
	if a.Time.IsZero() {
		a.Time = time.Now()
	}
	body, _ := json.Marshal(falseAlarmBody{a.BusinessTime, a.Reason})
	return store.AddNote(ctx, Note{Topic: topic, Key: a.Rule, Time: a.Time, Author: a.Author, Body: string(body)})
}

// FalseAlarms lists the false alarms of one [Key], in the order in which they were recorded.
func FalseAlarms(ctx context.Context, store Store, key Key) ([]FalseAlarm, error) {
	topic, err := key.falseAlarmTopic()
	if err != nil {
		return nil, err
	}
	if store, err = view(ctx, store); err != nil {
		return nil, err
	}
	notes, err := store.Notes(ctx, NoteQuery{Topic: topic})
	if err != nil {
		return nil, err
	}
	var alarms []FalseAlarm
	for _, note := range notes {
		var body falseAlarmBody
		if err := json.Unmarshal([]byte(note.Body), &body); err != nil {
			return nil, phrase.Errorf("reading a false alarm of rule %q: %w", note.Key, err)
		}
		alarms = append(alarms, FalseAlarm{key, note.Key, body.BusinessTime, body.Reason, note.Author, note.Time})
	}
	return alarms, nil
}
