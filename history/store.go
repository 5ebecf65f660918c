// Package history keeps what runs measured, so that later runs can be judged against it.
//
// # Concepts
//
// A [Run] is one execution of a suite. It checks one period, such as a day, and the start of that period
// is the run's business time. A run has a [Result] for each rule, and a [Point] for each metric that it
// measured. Runs are comparable if they have the same [Key]: the same suite, the same series (such as one
// tenant) and the same period length. A baseline is a value computed from the points of earlier periods.
//
// Baselines never use a trial run, which only tests a definition, or a run whose load was rolled back.
// To keep a period with unusual data out of every baseline too, call [ExcludePeriod].
//
// # Stores
//
// A [Store] holds flat records. It only appends to them, except when [Store.Prune] deletes old ones.
// [NewMemory] returns a store that lasts as long as the process, and package sqlstore keeps history in a
// database. If you write your own store, test it with package historytest.
//
// A store may also implement [ReportStore] and [QueryStore]. Without them everything still works, by a slower way.
//
// # Queries
//
// [ListRuns] and [ListResults] return pages of a list, and [Totals] counts what passed. [Runs], [MetricSeries],
// [Scores], [Failures], [FailingRules] and [Changes] return the other data that a dashboard needs. They all work
// on any store, return times in each suite's own time zone, and follow each [Rename].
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
	// Save stores a run atomically. If a run with the same ID already exists, nothing changes.
	// An empty ID is an error.
	Save(ctx context.Context, run Run) error
	// Runs lists runs with their Results but without their Points. They are sorted by business time,
	// then by start time, then by when they were saved, each with the latest first.
	Runs(ctx context.Context, q RunQuery) ([]Run, error)
	// Points lists the points of one Key. They are sorted by business time, then by when their run
	// started, then by when it was saved, each with the earliest first. A run's points keep their order.
	Points(ctx context.Context, q PointQuery) ([]Reading, error)
	// AddNote appends a note.
	AddNote(ctx context.Context, note Note) error
	// Notes lists notes in the order in which they were added.
	Notes(ctx context.Context, q NoteQuery) ([]Note, error)
	// Prune deletes the runs whose business time is before the given time. It also deletes the notes
	// that were added before that time and that a later note has replaced.
	Prune(ctx context.Context, before time.Time) error
}

// Key identifies a sequence of runs that can be compared with each other.
type Key struct {
	Suite  string
	Series string // separates runs of one suite on different data, such as tenants
	Period string // the length of a period, such as "1d"
}

// asRecorded spells the period as a runner records it: "1d" if it is empty, and "1h" for "60m".
func (k Key) asRecorded() (Key, error) {
	length, err := period.Parse(k.Period)
	k.Period = length.String()
	return k, err
}

// Run is one run of a suite. Trigger and Status have the same values as in package dq.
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
	Author            string // the author of the definition that ran
	Results           []Result
	Points            []Point

	// Only a [ReportStore] must keep the remaining fields. They are empty in a run of version 1.
	Zone   string // the suite's time zone: an IANA name, or an offset such as "+05:30"
	Owner  string // the suite's owner
	Source string
	Batch  string // the ID of the run's batch, if it had one
	Report []byte // the whole report, in a form that package dq reads; only FindRun returns it
}

// Result is the verdict on one rule in a [Run].
type Result struct {
	Rule       string // the rule's ID
	Status     string
	Strength   string
	Dimension  string
	Weight     float64
	Score      *float64 // 0 to 100; nil if it was not scored
	Message    string
	Definition string // the rule as JSON, with its template applied but its parameters not filled in
}

// Point is one measured metric. A metric that is undefined in a run has no point.
type Point struct {
	Rule   string
	Group  string // a JSON object of the group's columns; empty for all of the rule's rows
	Sample string // the percentage of rows that was measured; empty if all were
	Metric string
	Value  decimal.Decimal // a duration in seconds, and a date or time in seconds since 1970
	Type   string          // "number", "float", "duration", "date" or "instant"
}

// Reading is a [Point] together with facts about its run.
type Reading struct {
	Point
	RunID        string
	BusinessTime time.Time
	Trigger      string
	RolledBack   bool
	Status       string // the status of the rule in that run
}

// RunQuery selects runs. A zero field matches every run.
type RunQuery struct {
	Suite    string
	Series   *string
	Period   string
	Tag      string
	Statuses []string
	Triggers []string
	From, To time.Time // the range of business times, including both ends
	Limit    int       // the maximum number of runs; 0 for no limit

	OmitResults bool // list the runs without their Results, which reads much less data
}

// PointQuery selects points with the given Key. Any other field matches every point if it is zero.
type PointQuery struct {
	Key
	Rules    []string
	Metrics  []string
	From, To time.Time   // the range of business times, including both ends
	Times    []time.Time // only these business times
}

// Note is a fact that is stored with the runs, such as an excluded period or an open alert.
// A later note with the same Topic and Key replaces an earlier one.
type Note struct {
	Topic, Key string
	Time       time.Time // when it was added
	Author     string
	Body       string
}

// NoteQuery selects the notes of one topic.
type NoteQuery struct {
	Topic  string
	Key    string // selects only the notes with this key; empty for all keys
	Latest bool   // selects only the last note of each key
}
