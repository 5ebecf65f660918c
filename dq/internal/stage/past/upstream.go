package past

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/status"
)

// RecentSuite is a suite and series that has run lately.
type RecentSuite struct {
	Key       history.Key
	IsRunning bool // it was not disabled, and had no period left to check when the given span started
}

// RecentSuites lists the suites that have a run in a span of time, or in the ten weeks before it. That is enough to
// include the last complete month.
func RecentSuites(
	ctx context.Context, store history.Store, timeout time.Duration, start, end time.Time,
) ([]RecentSuite, error) {
	filter := history.Filter{LatestPeriod: true, From: start.AddDate(0, 0, -70), To: end.Add(-time.Second)}
	suites, err := fetch(ctx, History{Timeout: timeout}, func(ctx context.Context) (suites []RecentSuite, err error) {
		for page := (history.Page{Size: 10_000}); ; {
			list, err := history.ListRuns(ctx, store, filter, page)
			for _, r := range list.Items {
				suites = append(suites, RecentSuite{r.Key, r.Rules.Checked() > 0 && reaches(r.Run, start)})
			}
			if err != nil || list.Next == "" {
				return suites, err
			}
			page.Cursor = list.Next
		}
	})
	return suites, readFailure(err)
}

// RootOf returns the blocked suite that the details of a held-up result name.
func RootOf(details map[string]expect.Value) history.Key {
	return history.Key{
		Suite: details["suite"].String(), Series: details["series"].String(), Period: details["period"].String(),
	}
}

// Upstream returns the run of another suite and series that decides whether a span of time is fit to build on. That is
// a blocked run of any period that starts in the span, or else the run of the last period that had ended by the span's
// end. It is zero if there is neither.
//
// A blocked run for which isVoid returns true is ignored.
func (h History) Upstream(
	ctx context.Context, key history.Key, start, end time.Time, isVoid func(history.Run) bool,
) (history.Run, error) {
	const mostRuns = 200
	q := history.RunQuery{
		Suite: key.Suite, Series: &key.Series, From: start, To: end.Add(-time.Second), OmitResults: true,
	}
	within, err := h.runs(ctx, q)
	if err != nil {
		return history.Run{}, readFailure(err)
	}
	q.From, q.To, q.Limit = time.Time{}, start.Add(-time.Second), mostRuns
	before, err := h.runs(ctx, q)
	if err != nil {
		return history.Run{}, readFailure(err)
	}
	before = slices.DeleteFunc(before, func(r history.Run) bool { return !reaches(r, end) })
	within, before = latestRuns(within, isVoid), latestRuns(before, isVoid)
	if i := slices.IndexFunc(within, func(r history.Run) bool { return r.Status == status.Blocked }); i >= 0 {
		return within[i], nil
	}
	if all := slices.Concat(within, before); len(all) > 0 && reaches(all[0], end) {
		return all[0], nil
	}
	return history.Run{}, nil
}

// reaches reports whether no later period than a run's own had ended by a time.
func reaches(r history.Run, end time.Time) bool {
	length, _ := period.Parse(r.Period)
	return length.Add(period.Zones{}.Locate(r.BusinessTime, r.Period, r.Zone), 2).After(end)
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
