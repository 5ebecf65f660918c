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

// The statuses, worst first. A run is blocked, warned or passed, or disabled if its suite is. A rule can have any
// status except blocked.
const (
	StatusBlocked  Status = "blocked" // a strong rule has the status error, failed or no_data
	StatusError    Status = "error"   // the rule could not be measured
	StatusFailed   Status = "failed"  // the expectation is false
	StatusNoData   Status = "no_data" // there was nothing to measure
	StatusWarned   Status = "warned"  // warn_if is true; for a run, a rule warned or a weak rule did not pass
	StatusPassed   Status = "passed"
	StatusDisabled Status = "disabled"
)

func (s Status) rank() int { return status.Rank(string(s)) }

// OK reports whether s is passed, warned or disabled. These statuses never block a load.
func (s Status) OK() bool { return s.rank() >= StatusWarned.rank() }

// Report is the outcome of one run.
type Report struct {
	ID          string // the run's ID, which the history also uses
	Suite       string
	Series      string
	Description string
	Owner       string
	Tags        []string
	Source      string
	Table       string // empty for a suite on a query

	Period            string    // the length of the period, such as "1d"
	BusinessTime      time.Time // the period's first instant, in the suite's zone
	Started, Finished time.Time
	Trigger           Trigger
	Backfill          bool
	RolledBack        bool   // the load that it checked was never published
	Batch             string // the ID of its [Batch], if it had one
	// HoldsUp names the suites of its batch that depend on this one, directly or not, if this one has an error.
	HoldsUp []string
	// Partial is true if [FindReport] had no stored report, and made this one from the run's statuses, messages and
	// metrics.
	Partial bool
	// Language is the language of its text for people. It is empty for English. See [Report.In].
	Language Language

	Status  Status
	Score   *float64                    // from 0 to 100; nil if nothing was scored
	Scores  map[rules.Dimension]float64 // by dimension
	Results []Result                    // in the order of the suite's rules
	// Rechecked has a report on each earlier period that [Suite.Recheck] covers, oldest first. These reports are
	// not recorded, and their statements are listed in this one.
	Rechecked []*Report

	Statements []Statement // in the order in which they started
	Problems   []string    // failures that change no verdict, such as a notifier's error
	phrases
}

// Result is the verdict on one rule. If the rule has groups, its status is that of the worst group, and its metrics
// cover all the groups together.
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
	Owner       string // the rule's own; if it is empty, the suite's owner answers for the rule
	Runbook     string
	Metadata    map[string]string
	Expectation string // in the text form, with its parameters filled in
	WarnIf      string
	Terms       []expect.Term // the tests in Expectation and WarnIf, with their metrics and bounds
	Sample      expect.Value  // the percentage of rows that was measured; NULL for all rows

	Verdict
	// Err says why the rule could not be measured. It is nil unless the status is error. It wraps the driver's error,
	// if there is one. In a result that was read from JSON, it has only its text and its reason.
	Err         error
	Score       *float64 // from 0 to 100; nil if it is not scored
	GroupBy     []string
	Groups      []Group    // worst first, and those of one status by how much they matter
	Drift       *Drift     // of a drift rule that had something to compare with
	Diagnosis   *Diagnosis // why it did not pass, if you use [WithDiagnosis]
	FailingRows []Row      // some of the failing rows, if you use [WithFailingRows]
	phrases
}

// Drift shows the aspect of a distribution that has moved most.
type Drift struct {
	Aspect  rules.Aspect `json:"aspect"`
	Buckets []Bucket     `json:"buckets"` // ranges in their order, or labels with the largest first
}

// Bucket is the share of a column's values that have one label or lie in one range. A share is from 0 to 1.
type Bucket struct {
	Label  string  `json:"label"`  // the same in every language
	Before float64 `json:"before"` // in the recent periods, or in the other table
	Now    float64 `json:"now"`
}

// Group is the verdict on one group of a rule's rows.
type Group struct {
	Key map[string]expect.Value // by column
	Verdict
}

// Verdict contains the measurements of a rule or a group, and how they were judged.
type Verdict struct {
	Status      Status
	Reason      reason.Code             // why it has that status, for programs
	Details     map[string]expect.Value // the values in Message, other than the metrics
	Message     string                  // why it has that status, for people
	Measured    string                  // a short text with the tested metrics, rounded
	Notes       []string                // for example, that there is no baseline yet
	NoteCauses  []expect.Cause          // for programs, one for each of the Notes
	Metrics     map[string]expect.Value // not rounded; an undefined metric is NULL
	Comparisons []expect.Comparison     // the comparisons with baselines
	Forecast    *expect.Band
}

// Statement is one query of a run or a [Plan].
type Statement struct {
	Source   string
	SQL      string
	Rules    []string // the IDs of the rules that it measures; empty if it only inspects the table
	Duration time.Duration
	Error    string
}

// Result returns the result of the rule with the given ID, and reports whether there is one.
func (r *Report) Result(id string) (Result, bool) {
	if r != nil {
		if i := slices.IndexFunc(r.Results, func(result Result) bool { return result.ID == id }); i >= 0 {
			return r.Results[i], true
		}
	}
	return Result{}, false
}

// WorstFirst returns the results sorted by status, worst first. Those that block the run come before all others.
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
