package dq

import (
	"slices"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/status"
	"github.com/assay/assay/rules"
)

// Status is the verdict on a rule, a group or a run.
type Status string

// The statuses, worst first. A run is blocked, warned or passed; a rule is anything but blocked.
const (
	StatusBlocked  Status = "blocked" // a strong rule is error, failed or no_data
	StatusError    Status = "error"   // it could not be measured
	StatusFailed   Status = "failed"  // the expectation did not hold
	StatusNoData   Status = "no_data" // there was nothing to measure
	StatusWarned   Status = "warned"  // of a run, also that only weak rules did not pass
	StatusPassed   Status = "passed"
	StatusDisabled Status = "disabled"
)

func (s Status) rank() int { return status.Rank(string(s)) }

// OK reports whether s lets a load go on: it is passed, warned or disabled.
func (s Status) OK() bool { return s.rank() >= StatusWarned.rank() }

// Report is what one run found.
type Report struct {
	ID          string // of the run, as in the history
	Suite       string
	Series      string
	Description string
	Owner       string
	Tags        []string
	Source      string
	Table       string // empty for a suite on a query

	Period            string    // the length, such as "1d"
	BusinessTime      time.Time // the period's first instant, in the suite's zone
	Started, Finished time.Time
	Trigger           Trigger
	Backfill          bool
	RolledBack        bool // the load that it checked was never published

	Status  Status
	Score   *float64                    // from 0 to 100; nil if nothing was scored
	Scores  map[rules.Dimension]float64 // by dimension
	Results []Result                    // in the order of the suite's rules

	Statements []Statement // in the order in which they started
	Problems   []string    // what went wrong beside the checks, such as a notifier; they change no verdict
}

// Result is the verdict on one rule. If the rule has groups, it has its worst group's status, and
// its metrics pool them all.
type Result struct {
	ID          string
	Kind        rules.Kind
	Columns     []string
	Where       []string // the rule's own conditions, before parameters are filled in
	Scope       rules.Scope
	Description string
	Strength    rules.Strength
	Dimension   rules.Dimension
	Weight      float64
	Tags        []string
	Expectation string // in the text form, with its parameters filled in
	WarnIf      string
	Terms       []expect.Term // the tests of those two, with their metrics and bounds
	Sample      expect.Value  // the percent of rows that was measured; NULL for all

	Verdict
	// Err is why the rule could not be measured, and is nil for any other status. It wraps the driver's
	// error, if there is one. After a trip through JSON it keeps only its text and its reason.
	Err         error
	Score       *float64 // from 0 to 100; nil if it is not scored
	GroupBy     []string
	Groups      []Group // worst first
	FailingRows []Row   // some of them, with [WithFailingRows]
}

// Group is the verdict on one group of a rule's rows.
type Group struct {
	Key map[string]expect.Value // by column
	Verdict
}

// Verdict is what was measured of a rule or a group, and how that was judged.
type Verdict struct {
	Status      Status
	Reason      reason.Code             // why it has that status, for programs
	Details     map[string]expect.Value // what Message is made from, beside the metrics
	Message     string                  // why it has that status, for people
	Measured    string                  // the tested metrics, in short and rounded
	Notes       []string                // such as that there is no baseline yet
	NoteCauses  []expect.Cause          // for programs, one for each of the Notes
	Metrics     map[string]expect.Value // with every digit; an undefined one is NULL
	Comparisons []expect.Comparison     // with baselines
	Forecast    *expect.Band
}

// Statement is one query of a run or a [Plan].
type Statement struct {
	Source   string
	SQL      string
	Rules    []string // the IDs of those that it serves; none if it only finds out about the table
	Duration time.Duration
	Error    string
}

// Result finds a rule's result by its ID.
func (r *Report) Result(id string) (Result, bool) {
	if r != nil {
		if i := slices.IndexFunc(r.Results, func(result Result) bool { return result.ID == id }); i >= 0 {
			return r.Results[i], true
		}
	}
	return Result{}, false
}

// WorstFirst gives the results in the order in which a reader wants them: those that block the run,
// and then by status.
func (r *Report) WorstFirst() []Result {
	if r == nil {
		return nil
	}
	sorted := slices.Clone(r.Results)
	slices.SortStableFunc(sorted, func(a, b Result) int {
		switch {
		case a.blocks() == b.blocks():
			return a.Status.rank() - b.Status.rank()
		case a.blocks():
			return -1
		}
		return 1
	})
	return sorted
}

func (r Result) blocks() bool { return !r.Status.OK() && r.Strength != rules.Weak }
