package sqlstore

import (
	"fmt"

	"github.com/assay/assay/internal/period"
)

// upgrade fills the tables of version 2 from those of version 1, while processes of version 1 may still write.
type upgrade struct {
	through int64             // the last run that it has summarized
	zones   map[string]string // by the key of the note
}

// upgradeRuns is how many runs one transaction summarizes.
const upgradeRuns = 100

// advance does the next part of the work, and reports whether there is more.
func (u *upgrade) advance(t tx) (more bool, err error) {
	version, err := t.lock(writing)
	if err != nil || version == schemaVersion {
		return false, err
	}
	n, err := u.summarize(t)
	if err != nil || n == upgradeRuns {
		return true, err
	}
	return false, u.finish(t)
}

// finish blocks every writer, and catches up with what they have saved and pruned meanwhile.
func (u *upgrade) finish(t tx) error {
	if _, err := t.lock(sweeping); err != nil {
		return err
	}
	*u = upgrade{} // A writer may have committed a run after one with a later number.
	for n := upgradeRuns; n == upgradeRuns; {
		var err error
		if n, err = u.summarize(t); err != nil {
			return err
		}
	}
	var labels [][]any
	var digest, definition string
	err := t.each("SELECT digest, definition FROM assay_definitions", nil, []any{&digest, &definition}, func() {
		labels = append(labels, labelRows(digest, definition)...)
	})
	if err != nil {
		return err
	}
	if err := t.insertLabels(labels); err != nil {
		return err
	}
	return t.execAll([]string{
		"DELETE FROM assay_summaries WHERE NOT EXISTS (SELECT 1 FROM assay_runs WHERE seq = run)",
		"UPDATE assay_schema SET version = 2",
	})
}

// summarize gives the next few runs their summaries, and returns how many there were.
func (u *upgrade) summarize(t tx) (int, error) {
	var f filter
	f.and("r.seq > ? AND NOT EXISTS (SELECT 1 FROM assay_summaries s WHERE s.run > ? AND s.run = r.seq)",
		u.through, u.through)
	runs, seqs, err := t.selectRuns(f, "ORDER BY seq", upgradeRuns)
	if err != nil || len(runs) == 0 {
		return 0, err
	}
	if err := t.fillAll(runs, seqs, t.fillTags, t.fillResults); err != nil {
		return 0, err
	}
	if err := u.readZones(t); err != nil {
		return 0, err
	}
	s := newSummarizer()
	err = t.insert(fmt.Sprintf(t.engine.insertNew, insertSummary), len(runs), func(i int) []any {
		r := runs[i]
		return s.row(seqs[i], r, u.zones[period.ZoneNoteKey(r.Suite, r.Series, r.Period)])
	})
	u.through = seqs[len(seqs)-1] // If the transaction fails, finish finds these runs again.
	return len(runs), err
}

// readZones reads the notes in which version 1 keeps each suite's time zone, unless it has done so.
func (u *upgrade) readZones(t tx) error {
	if u.zones != nil {
		return nil
	}
	zones := map[string]string{}
	var key, zone string
	const query = "SELECT note_key, body FROM assay_notes WHERE topic_digest = ? ORDER BY seq"
	err := t.each(query, []any{digest(period.ZoneTopic)}, []any{&key, &zone}, func() { zones[key] = zone })
	if err == nil {
		u.zones = zones
	}
	return err
}
