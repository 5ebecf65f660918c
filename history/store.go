// Package history keeps what runs measured, so that later runs can be judged against it.
//
// A [Store] holds flat records and only ever appends to them, but for retention. [NewMemory] lasts
// as long as the process, package sqlstore keeps history in a database, and package historytest
// checks a store of the host's own.
//
// [Runs], [MetricSeries], [Scores], [Failures], [FailingRules] and [Changes] answer what a dashboard
// asks, from any store, with times in each suite's own zone. [ExcludePeriod] takes a bad period out of
// every baseline.
package history

import (
	"context"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/internal/period"
)

// Store keeps runs and notes. It must be safe for concurrent use. It keeps times as instants, to the
// microsecond, and returns them in UTC. It keeps text byte for byte, and compares it exactly.
type Store interface {
	// Save stores a run whole or not at all. If its ID is already there, nothing changes.
	// An empty ID is an error.
	Save(ctx context.Context, run Run) error
	// Runs lists runs with their Results but without their Points, latest business time first and,
	// within one, the latest started first, and then the latest saved.
	Runs(ctx context.Context, q RunQuery) ([]Run, error)
	// Points lists the points of one series, earliest business time first and, within one, by when
	// their run started and then by when it was saved. A run's points keep their order.
	Points(ctx context.Context, q PointQuery) ([]Reading, error)
	// AddNote appends a note.
	AddNote(ctx context.Context, note Note) error
	// Notes lists notes in the order in which they were added.
	Notes(ctx context.Context, q NoteQuery) ([]Note, error)
	// Prune deletes the runs whose business time is before the given one. Of the notes added before
	// it, it deletes those that are superseded.
	Prune(ctx context.Context, before time.Time) error
}

// Key names one line of history: runs with the same Key are comparable.
type Key struct {
	Suite  string
	Series string // tells tenants of one suite apart
	Period string // the length, such as "1d"
}

// asRecorded spells the period as a runner records it: "1d" if it is empty, and "1h" for "60m".
func (k Key) asRecorded() (Key, error) {
	length, err := period.Parse(k.Period)
	k.Period = length.String()
	return k, err
}

// Run is one run of a suite. Its enumerations are spelt as in package dq.
type Run struct {
	ID string
	Key
	BusinessTime      time.Time
	Started, Finished time.Time
	Trigger           string
	Backfill          bool
	RolledBack        bool // the load that it checked was never published
	Status            string
	Score             *float64 // 0 to 100; nil if nothing was scored
	Table             string
	Tags              []string
	Author            string // of the definition that ran
	Results           []Result
	Points            []Point
}

// Result is the verdict on one rule in a [Run].
type Result struct {
	Rule       string // its ID
	Status     string
	Strength   string
	Dimension  string
	Weight     float64
	Score      *float64 // 0 to 100; nil if it was not scored
	Message    string
	Definition string // JSON: the rule as it ran, its template applied, before parameters were filled in
}

// Point is one measured metric. An undefined one has no point.
type Point struct {
	Rule   string
	Group  string // a JSON object of the group's columns; empty for all of the rule's rows
	Sample string // the percent of rows that was measured; empty for all of them
	Metric string
	Value  decimal.Decimal // a duration in seconds, and a date or time in seconds since 1970
	Type   string          // "number", "float", "duration", "date" or "instant"
}

// Reading is a [Point] with what a reader needs to know of its run.
type Reading struct {
	Point
	RunID        string
	BusinessTime time.Time
	Trigger      string
	RolledBack   bool
	Status       string // of the rule in that run
}

// RunQuery selects runs. A zero field selects all.
type RunQuery struct {
	Suite    string
	Series   *string
	Period   string
	Tag      string
	Statuses []string
	Triggers []string
	From, To time.Time // of the business time, both included
	Limit    int

	OmitResults bool // list the runs without their Results, which is much less to read
}

// PointQuery selects points with the given Key. Any other zero field selects all.
type PointQuery struct {
	Key
	Rules    []string
	Metrics  []string
	From, To time.Time   // of the business time, both included
	Times    []time.Time // only these business times
}

// Note is a fact kept beside the runs, such as an incident or the state of an alert.
// A later note with the same Topic and Key supersedes an earlier one.
type Note struct {
	Topic, Key string
	Time       time.Time // when it was added
	Author     string
	Body       string
}

// NoteQuery selects the notes of one topic.
type NoteQuery struct {
	Topic  string
	Key    string // only this one; empty for all
	Latest bool   // only the last of each key
}
