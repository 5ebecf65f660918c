package sqlstore

import (
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/status"
)

// A run's summary has the counts of its results, so that most totals read one row for each run. Its effect is the
// largest of its results, or NULL if it has none. has_owners and has_tags say that a rule has an owner or a tag of its
// own, so that a total by owner or by tag must read the results. repeats_tags says that the suite has a tag twice.

const (
	countColumns  = "passed, warned, failed, no_data, errors, disabled"
	insertSummary = "assay_summaries (run, suite_id, key_id, business_time, started, day_number, " + countColumns +
		", effect, counted, has_owners, has_tags, repeats_tags, suite, time_zone, owner, source, batch) %s"
)

// countsOf returns the fields in the order of countColumns.
func countsOf(c *history.Counts) []any {
	return []any{&c.Passed, &c.Warned, &c.Failed, &c.NoData, &c.Errors, &c.Disabled}
}

// keyID differs from keyHash in that no two keys give the same text to hash. It is part of the stored format.
func keyID(k history.Key) int64 {
	return hash(fmt.Sprintf("%d %d %s%s%s", len(k.Suite), len(k.Series), k.Suite, k.Series, k.Period))
}

const secondsInADay = 24 * 60 * 60

// dayNumber counts the days from 1970 to the date of t in its own zone.
func dayNumber(t time.Time) int64 {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / secondsInADay
}

func dayText(number int64) string {
	return time.Unix(number*secondsInADay, 0).UTC().Format(time.DateOnly)
}

// summarizer makes the rows of assay_summaries. It parses each definition, and loads each zone, only once.
type summarizer struct {
	zones  period.Zones
	labels map[string]history.Labels // by definition
}

func newSummarizer() summarizer { return summarizer{period.Zones{}, map[string]history.Labels{}} }

// row returns the values for insertSummary. The zone decides the run's day.
func (s summarizer) row(seq int64, r history.Run, zone string) []any {
	var c history.Counts
	var largest status.Effect
	var hasOwners, hasTags bool
	for _, result := range r.Results {
		c.Add(result.Status, 1)
		largest = max(largest, status.EffectOf(result.Status, result.Strength))
		if _, known := s.labels[result.Definition]; !known {
			s.labels[result.Definition] = result.Labels()
		}
		hasOwners = hasOwners || s.labels[result.Definition].Owner != ""
		hasTags = hasTags || len(s.labels[result.Definition].Tags) > 0
	}
	var effect any
	if len(r.Results) > 0 {
		effect = int(largest)
	}
	day := dayNumber(s.zones.Locate(r.BusinessTime.UTC(), r.Period, zone))
	return []any{
		seq, hash(r.Suite), keyID(r.Key), r.BusinessTime, r.Started, day,
		c.Passed, c.Warned, c.Failed, c.NoData, c.Errors + c.Blocked, c.Disabled,
		effect, status.Counted(r.Trigger, r.RolledBack, r.Status), hasOwners, hasTags,
		len(lists.Distinct(r.Tags)) < len(r.Tags),
		r.Suite, r.Zone, r.Owner, r.Source, r.Batch,
	}
}

// The kinds of row in assay_labels.
const (
	ownerLabel  = "1"
	columnLabel = "2"
	tagLabel    = "3"
)

// labelRows returns the rows of assay_labels for one definition.
func labelRows(digest, definition string) (rows [][]any) {
	l := history.Result{Definition: definition}.Labels()
	owners := slices.DeleteFunc([]string{l.Owner}, func(owner string) bool { return owner == "" })
	for i, labels := range [][]string{owners, l.Columns, l.Tags} { // in the order of the kinds
		for ordinal, label := range labels {
			rows = append(rows, []any{digest, i + 1, ordinal, label})
		}
	}
	return rows
}

func (t tx) insertLabels(rows [][]any) error {
	format := fmt.Sprintf(t.engine.insertNew, "assay_labels (definition_digest, kind, ordinal, label) %s")
	return t.insert(format, len(rows), func(i int) []any { return rows[i] })
}

// correctDays applies a note of a suite's time zone to its runs that have no zone, as those of version 1. Until then,
// their days were guessed from their business times, which goes wrong beyond +12:00.
func (t tx) correctDays(note history.Note) error {
	suite, series, length, ok := period.ParseNoteKey(note.Key)
	if !ok {
		return nil
	}
	key := history.Key{Suite: suite, Series: series, Period: length}
	zones := period.Zones{}
	var updates []string
	var seq, start, day int64
	const query = "SELECT run, business_time, day_number FROM assay_summaries WHERE key_id = ? AND time_zone = ?"
	err := t.each(query, []any{keyID(key), ""}, []any{&seq, &start, &day}, func() {
		if right := dayNumber(zones.Locate(instant(start), key.Period, note.Body)); right != day {
			set := fmt.Sprintf(" SET day_number = %d WHERE run = %d", right, seq)
			updates = append(updates, "UPDATE assay_summaries"+set, "UPDATE assay_alerts"+set)
		}
	})
	if err != nil {
		return err
	}
	return t.execAll(updates)
}
