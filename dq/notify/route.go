package notify

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/rules"
)

// Route says what one channel is told, and when. With only a Name and a Channel, it tells of every
// rule that does not pass, each time.
//
// To a route, a rule has an open incident from the first run that its filters pick until the rule passes.
// A pass for want of a baseline, or of data, leaves the incident open.
type Route struct {
	Name    string // under which its incidents are kept, so a new name starts afresh
	Channel *Channel
	To      []string // in place of the channel's people

	// A finding must pass every filter that is set, by matching any one of its values.
	Statuses []dq.Status        // of the rule: error, failed, no_data or warned
	Strength rules.Strength     // of the rule
	Tags     []string           // of the rule or its suite
	Owners   []string           // of the suite
	Suites   []string           // by name, such as those that a person subscribes to
	Match    func(Finding) bool // for anything else

	After    int           // say nothing until the rule has not passed so many times, as an escalation does
	OnChange bool          // tell when an incident opens or its status changes, not on each run
	Remind   time.Duration // as OnChange, but tell again whenever this long has gone by
	Recovery bool          // tell when a rule that was told of passes

	Digest    bool // gather the runs of a batch into one message
	Heartbeat bool // send the title even when there are no findings, so that silence means trouble
}

func (r Route) check() error {
	errs := []error{nearest.OneOf("the strength", r.Strength, rules.Strong, rules.Weak)}
	for _, s := range r.Statuses {
		if choices := []dq.Status{dq.StatusError, dq.StatusFailed, dq.StatusNoData, dq.StatusWarned}; !slices.Contains(choices, s) {
			errs = append(errs, fmt.Errorf("no finding has the status %q; %s (for what blocks a run, set Strength too)", s, nearest.Hint(s, choices)))
		}
	}
	if r.Name == "" {
		errs = append(errs, errors.New("it needs a name"))
	}
	if !r.Channel.made() {
		errs = append(errs, errNoChannel)
	} else if len(r.To) > 0 {
		errs = append(errs, r.Channel.checkPeople(r.To))
	}
	if r.After < 0 || r.Remind < 0 {
		errs = append(errs, errors.New("neither After nor Remind can be negative"))
	}
	return errors.Join(errs...)
}

// among reports whether a filter is unset or has one of the values.
func among[T comparable](filter []T, values ...T) bool {
	return len(filter) == 0 || slices.ContainsFunc(values, func(v T) bool { return slices.Contains(filter, v) })
}

// follows reports whether any rule of a run is the route's concern.
func (r Route) follows(report *dq.Report) bool {
	tagged := func(result dq.Result) bool { return among(r.Tags, result.Tags...) }
	return among(r.Owners, report.Owner) && among(r.Suites, report.Suite) &&
		(among(r.Tags, report.Tags...) || slices.ContainsFunc(report.Results, tagged))
}

// picks reports whether a finding, in a run that the route follows, passes its filters.
func (r Route) picks(f Finding) bool {
	return troubled(f.Status) && among(r.Statuses, f.Status) && among(r.Tags, f.Tags...) &&
		(r.Strength == "" || r.Strength == f.Strength) && (r.Match == nil || r.Match(f))
}

// remembers reports whether the route has any use for incidents.
func (r Route) remembers() bool { return r.After > 1 || r.OnChange || r.Remind > 0 || r.Recovery }

// incident is a rule that has not passed since the route last picked it.
type incident struct {
	Latest Finding   `json:"latest"`
	Told   dq.Status `json:"told,omitzero"` // empty until it has been told of
	ToldAt time.Time `json:"told_at,omitzero"`
}

func (r Route) reminderDue(in incident, now time.Time) bool {
	// Runs take uneven times, so without slack a daily one would often miss a daily reminder.
	return r.Remind > 0 && in.Told != "" && now.Sub(in.ToldAt) >= r.Remind-r.Remind/100
}

// advance gives the incidents that are open after a run, by rule, and what there is to tell.
func (r Route) advance(open map[string]incident, report *dq.Report, now time.Time) (next map[string]incident, news []Finding) {
	next = map[string]incident{}
	if _, unstarted := report.Result(dq.NotStarted); unstarted { // it says nothing of the suite's rules
		maps.Copy(next, open)
	}
	for _, result := range report.WorstFirst() {
		in, wasOpen := open[result.ID]
		if !wasOpen && !troubled(result.Status) {
			continue
		}
		f := findingOf(report, result, r.Channel.rows)
		// A run of an earlier period cannot speak for the one that is known to be bad.
		stale := wasOpen && report.BusinessTime.Before(in.Latest.BusinessTime) && result.ID != dq.NotStarted
		switch {
		case r.picks(f):
			f.Failures = in.Latest.Failures + 1
			changed := in.Told != f.Status
			f.Reminder = !changed && r.reminderDue(in, now)
			if f.Failures >= r.After && (changed || f.Reminder || (!r.OnChange && r.Remind == 0)) {
				news, in.Told, in.ToldAt = append(news, f), f.Status, now
			}
			if in.Latest.Failures = f.Failures; !stale {
				in.Latest = f
			}
		case !wasOpen || f.Status == dq.StatusDisabled:
			continue
		case stale || (f.Status.OK() && untested(result)):
		case f.Status.OK():
			news = r.recovered(news, in, f)
			continue
		default: // still not passing, if in a way that the route does not pick
			f.Failures = in.Latest.Failures
			in.Latest = f
		}
		in.Latest.Rows, in.Latest.Reminder, in.Latest.Err = nil, false, nil
		next[result.ID] = in
	}
	if _, stillOpen := next[dq.NotStarted]; !stillOpen {
		runs := dq.Verdict{Status: dq.StatusPassed, Reason: reason.Met, Message: "the suite runs again"}
		started := dq.Result{ID: dq.NotStarted, Strength: rules.Strong, Verdict: runs}
		news = r.recovered(news, open[dq.NotStarted], findingOf(report, started, false))
	}
	if !r.remembers() {
		next = nil
	}
	worstFirst(news)
	return next, news
}

// untested reports whether a rule, or any of its groups, lacked a baseline, a forecast or data to be judged by.
func untested(result dq.Result) bool {
	excuses := func(c expect.Cause) bool {
		return c.Reason == reason.NoBaseline || c.Reason == reason.NoForecast || c.Reason == reason.NoDataAllowed
	}
	return slices.ContainsFunc(result.NoteCauses, excuses) ||
		slices.ContainsFunc(result.Groups, func(g dq.Group) bool { return slices.ContainsFunc(g.NoteCauses, excuses) })
}

func (r Route) recovered(news []Finding, in incident, f Finding) []Finding {
	if !r.Recovery || in.Told == "" {
		return news
	}
	f.Recovered, f.Failures = true, in.Latest.Failures
	return append(news, f)
}
