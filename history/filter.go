package history

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// ErrInvalidQuery marks a mistake in a filter, a page or a grouping, as opposed to a failure of the store.
var ErrInvalidQuery = phrase.Errorf("the query is invalid")

// Filter selects runs and results. A zero field matches everything, and texts are compared exactly.
type Filter struct {
	Suites   []string // any one of these names
	Series   *string
	Period   string
	Table    string
	Source   *string // the empty name is the runner's own source
	Batch    string
	Triggers []string

	// The next six fields select results. A run matches if one of its results matches them all.
	Owner     string // the rule's owner or, if it has none, its suite's; a run also matches by its suite's owner
	Tag       string // a tag of the rule or of its suite
	Rule      string // the rule's ID
	Column    string // one of the rule's columns
	Dimension string
	Alerted   bool // an alert was sent about it

	// Statuses are those of the runs in [ListRuns], and otherwise those of the results.
	Statuses []string

	From, To time.Time // the range of business times, including both ends
	// FromDay and ToDay are a range of dates such as "2026-01-05", including both ends. A run's day is the date on
	// which its period starts, in the time zone of its suite.
	FromDay, ToDay string

	// LatestPerPeriod keeps only the run that counts for each period. That is its latest run, leaving out trials
	// and the rolled-back loads that were not blocked. The other fields do not change which run that is.
	LatestPerPeriod bool
	// LatestPerKey is like LatestPerPeriod, but keeps only the last such run of each [Key] within the ranges of time.
	LatestPerKey bool
}

var (
	statusesOfRuns    = []string{status.Blocked, status.Warned, status.Passed, status.Disabled}
	statusesOfResults = []string{
		status.Error, status.Failed, status.NoData, status.Warned, status.Passed, status.Disabled,
	}
)

// checked returns the filter as a [QueryStore] receives it. It refuses a filter that could select nothing, because an
// empty list of failures would look like a pass.
func (f Filter) checked(possible []string) (Filter, error) {
	f.LatestPerPeriod = f.LatestPerPeriod || f.LatestPerKey
	length, err := period.Parse(f.Period)
	if f.Period != "" {
		f.Period = length.String()
	}
	errs := []error{err, checkStatuses(f.Statuses, possible)}
	for _, day := range []string{f.FromDay, f.ToDay} {
		if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
			errs = append(errs, phrase.Errorf("%.40q is not a date such as 2026-01-05", day))
		}
	}
	if (f.ToDay != "" && f.FromDay > f.ToDay) || (!f.To.IsZero() && f.From.After(f.To)) {
		errs = append(errs, phrase.Errorf("the range of time ends before it starts"))
	}
	if err := errors.Join(errs...); err != nil {
		return f, phrase.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	return f, nil
}

// checkStatuses accepts a status that is not possible here if another is, so that one filter can serve both lists.
func checkStatuses(wanted, possible []string) error {
	isAnyPossible := slices.ContainsFunc(wanted, func(s string) bool { return slices.Contains(possible, s) })
	for _, s := range wanted {
		if !isAnyPossible || status.Rank(s) < 0 {
			return phrase.Errorf("nothing here has the status %.40q; use %s", s, phrase.List(possible))
		}
	}
	return nil
}

// query selects at least the runs that the filter does, in any time zone.
func (f Filter) query() RunQuery {
	q := RunQuery{Series: f.Series, Period: f.Period, From: f.From, To: f.To}
	if len(f.Suites) == 1 {
		q.Suite = f.Suites[0]
	}
	if first, err := time.Parse(time.DateOnly, f.FromDay); err == nil && q.From.IsZero() {
		q.From = first.AddDate(0, 0, -1)
	}
	if last, err := time.Parse(time.DateOnly, f.ToDay); err == nil && q.To.IsZero() {
		q.To = last.AddDate(0, 0, 2)
	}
	return q
}

// day needs a run whose times are in its own zone.
func (r Run) day() string { return r.BusinessTime.Format(time.DateOnly) }

func (f Filter) hasDay(day string) bool { return day >= f.FromDay && (f.ToDay == "" || day <= f.ToDay) }

// is reports whether a field of a filter is unset or has the value.
func is(field, value string) bool { return field == "" || field == value }

func has(field string, values []string) bool { return field == "" || slices.Contains(values, field) }

func (f Filter) matchesRun(r Run) bool {
	return oneOf(f.Suites, r.Suite) && is(f.Table, r.Table) && (f.Source == nil || *f.Source == r.Source) &&
		is(f.Batch, r.Batch) && oneOf(f.Triggers, r.Trigger)
}

// matchesSuite reports whether a run matches the fields that select results, whatever its results are.
func (f Filter) matchesSuite(r Run) bool {
	return f.Rule == "" && f.Column == "" && f.Dimension == "" && !f.Alerted &&
		is(f.Owner, r.Owner) && has(f.Tag, r.Tags)
}

func (f Filter) matchesResult(r Result, l Labels) bool {
	return is(f.Rule, r.Rule) && is(f.Dimension, r.Dimension) &&
		is(f.Owner, l.Owner) && has(f.Tag, l.Tags) && has(f.Column, l.Columns)
}
