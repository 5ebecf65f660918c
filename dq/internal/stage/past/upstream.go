package past

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/pages"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/status"
)

// Span is the period that a run checks.
type Span struct {
	Start  time.Time // in the suite's zone
	Length period.Length
}

func spanOf(r history.Run) Span {
	length, _ := period.Parse(r.Period)
	return Span{period.Zones{}.Locate(r.BusinessTime, r.Period, r.Zone), length}
}

func (s Span) end() time.Time { return s.Length.Next(s.Start) }

// Equal reports whether two spans cover the same time.
func (s Span) Equal(other Span) bool { return s.Start.Equal(other.Start) && s.end().Equal(other.end()) }

// Vouches reports whether a run of s checks what a period below it builds on. It does if it contains that period, or if
// it is the last period that had ended when that one did.
func (s Span) Vouches(below Span) bool {
	if s.end().After(below.end()) {
		return !s.Start.After(below.Start)
	}
	return s.Length.Add(s.Start, 2).After(below.end())
}

// Concerns reports whether a blocked run of s holds up a period below it.
func (s Span) Concerns(below Span) bool {
	return s.Vouches(below) || (s.Start.Before(below.end()) && s.end().After(below.Start))
}

// recentDays reaches back to the start of the last complete month, from any day.
const recentDays = 70

// RecentSuite is a suite and series that has run lately.
type RecentSuite struct {
	Key       history.Key
	IsEnabled bool // in its latest run
}

// RecentSuites lists the suites that have a run in a span, or in the ten weeks before it.
func RecentSuites(ctx context.Context, store history.Store, timeout time.Duration, s Span) ([]RecentSuite, error) {
	from, to := s.Start.AddDate(0, 0, -recentDays), s.end().Add(-time.Second)
	filter := history.Filter{LatestPerKey: true, From: from, To: to}
	runs, err := fetch(ctx, History{Timeout: timeout}, func(ctx context.Context) ([]history.RunSummary, error) {
		return pages.AllRuns(ctx, store, filter)
	})
	suiteOf := func(r history.RunSummary) RecentSuite { return RecentSuite{r.Key, r.Rules.Checked() > 0} }
	return lists.Map(runs, suiteOf), readFailure(err)
}

// RootOf returns the blocked suite that the details of a held-up result name.
func RootOf(details map[string]expect.Value) history.Key {
	return history.Key{
		Suite: details["suite"].String(), Series: details["series"].String(), Period: details["period"].String(),
	}
}

// Upstream returns the run of a suite and series that decides whether a span is fit to build on. That is a blocked run
// that concerns the span, or else one that vouches for it. It is zero if there is neither.
//
// A blocked run for which isVoid returns true is ignored.
func Upstream(
	ctx context.Context, store history.Store, timeout time.Duration, key history.Key, below Span,
	isVoid func(history.Run) bool,
) (history.Run, error) {
	length, _ := period.Parse(key.Period)
	q := history.RunQuery{
		Suite: key.Suite, Series: &key.Series, OmitResults: true,
		From: length.Add(below.Start, -3), To: below.end().Add(-time.Second), // The third period allows for zones.
	}
	runs, err := fetch(ctx, History{Timeout: timeout}, func(ctx context.Context) ([]history.Run, error) {
		return history.Runs(ctx, store, q)
	})
	runs = slices.DeleteFunc(runs, func(r history.Run) bool { return !spanOf(r).Concerns(below) })
	var vouching history.Run
	for _, r := range latestRuns(runs, isVoid) {
		if r.Status == status.Blocked {
			return r, nil
		}
		if spanOf(r).Vouches(below) {
			vouching = r
		}
	}
	return vouching, readFailure(err)
}

// latestRuns returns the run that counts for each period. The runs must be sorted with the latest first.
func latestRuns(runs []history.Run, isVoid func(history.Run) bool) (latest []history.Run) {
	type checked struct {
		length string
		start  int64
	}
	seen := map[checked]bool{}
	for _, r := range runs {
		p := checked{r.Period, r.BusinessTime.Unix()}
		if !seen[p] && status.Counted(r.Trigger, r.RolledBack, r.Status) && (r.Status != status.Blocked || !isVoid(r)) {
			seen[p] = true
			latest = append(latest, r)
		}
	}
	return latest
}
