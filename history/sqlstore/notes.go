package sqlstore

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
)

// AddNote implements [history.Store].
func (s *Store) AddNote(ctx context.Context, n history.Note) error {
	// The token prevents a retry from adding the note twice if the commit succeeded but its reply was lost.
	token := rand.Text()
	return failed("adding a note", s.transact(ctx, writing, func(t tx) error {
		if _, err := t.insertNote(n, token); err != nil || n.Topic != period.ZoneTopic {
			return err
		}
		return t.correctDays(n)
	}))
}

// insertNote adds a note unless another has the token, and reports whether it did.
func (t tx) insertNote(n history.Note, token string) (bool, error) {
	values := []any{digest(token), digest(n.Topic), digest(n.Key), n.Topic, n.Key, n.Time, n.Author, n.Body}
	const columns = "token, topic_digest, key_digest, topic, note_key, added, author, body"
	into := "assay_notes (" + columns + ") VALUES " + parameters(len(values))
	added, err := t.change(fmt.Sprintf(t.engine.insertNew, into), values...)
	return added > 0, err
}

// Notes implements [history.Store].
func (s *Store) Notes(ctx context.Context, q history.NoteQuery) ([]history.Note, error) {
	where, args := "topic_digest = ?", []any{digest(q.Topic)}
	if q.Key != "" {
		where += " AND key_digest = ?"
		args = append(args, digest(q.Key))
	}
	from := "assay_notes n WHERE " + where
	if q.Latest {
		latest := "SELECT MAX(seq) AS seq FROM assay_notes WHERE " + where + " GROUP BY key_digest"
		from = "(" + latest + ") latest JOIN assay_notes n ON n.seq = latest.seq"
	}
	var notes []history.Note
	err := s.transact(ctx, reading, func(t tx) error {
		notes = nil
		var n history.Note
		var added int64
		into := []any{&n.Topic, &n.Key, &added, &n.Author, &n.Body}
		return t.each("SELECT topic, note_key, added, author, body FROM "+from+" ORDER BY n.seq", args, into, func() {
			n.Time = instant(added)
			notes = append(notes, n)
		})
	})
	if err != nil {
		return nil, failed("reading notes", err)
	}
	return notes, nil
}
