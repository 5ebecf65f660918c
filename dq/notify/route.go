package notify

import (
	"cmp"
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

// Route says which findings are sent to one channel, and when. With only a Name and a Channel, it
// sends every rule that does not pass, on every run.
//
// On a route, a rule has an open alert from the first run in which the filters select it until the rule
// passes. If a rule passes only because it has no baseline, no forecast or no data, the alert stays open.
type Route struct {
	// Name identifies the route's stored state. A route with a new name starts with no open alerts.
	Name string
	// Channel is where the messages are sent.
	Channel *Channel
	// To replaces the channel's recipients, unless it is empty.
	To []string

	// The next six fields are filters. A finding must match every filter that is set.
	// It matches a list if it has any one of the list's values.
	Statuses []dq.Status        // the rule's status: error, failed, no_data or warned
	Strength rules.Strength     // the rule's strength
	Tags     []string           // tags of the rule or its suite
	Owners   []string           // the owner of the rule or of its suite
	Suites   []string           // suite names, such as those that a person subscribes to
	Match    func(Finding) bool // any other condition

	// After sends nothing about a rule until it has not passed in this many runs. Use it to escalate.
	// With 0 or 1, the first such run is reported.
	After int
	// OnChange sends a finding only when its alert opens or its status changes.
	// By default a finding is sent on every run.
	OnChange bool
	// Remind, if above 0, works like OnChange, but also repeats an open alert at this interval.
	Remind time.Duration
	// Recovery sends a message when a rule passes again, if the route had reported that rule.
	Recovery bool

	// Digest combines the runs of a batch into one message. By default each run has its own message.
	Digest bool
	// Heartbeat sends the title even when there are no findings, so that a missing message shows a problem.
	Heartbeat bool
}

func (r Route) check() error {
	errs := []error{nearest.OneOf("the strength", r.Strength, rules.Strong, rules.Weak)}
	choices := []dq.Status{dq.StatusError, dq.StatusFailed, dq.StatusNoData, dq.StatusWarned}
	for _, s := range r.Statuses {
		if !slices.Contains(choices, s) {
			hint := nearest.Hint(s, choices) + " (to select the rules that block a run, also set Strength)"
			errs = append(errs, fmt.Errorf("no finding has the status %q; %s", s, hint))
		}
	}
	if r.Name == "" {
		errs = append(errs, errors.New("it needs a name"))
	}
	if !r.Channel.initialized() {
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

// follows reports whether the route applies to any rule of a run.
func (r Route) follows(report *dq.Report) bool {
	hasRule := func(result dq.Result) bool {
		return r.isOwned(report, result) && (among(r.Tags, report.Tags...) || among(r.Tags, result.Tags...))
	}
	return among(r.Suites, report.Suite) && (hasRule(dq.Result{}) || slices.ContainsFunc(report.Results, hasRule))
}

func (r Route) isOwned(report *dq.Report, result dq.Result) bool {
	return among(r.Owners, report.Owner, cmp.Or(result.Owner, report.Owner))
}

// selects reports whether a finding matches the filters. The route must follow the finding's run.
func (r Route) selects(f Finding) bool {
	return needsAttention(f.Status) && among(r.Statuses, f.Status) && among(r.Tags, f.Tags...) &&
		(r.Strength == "" || r.Strength == f.Strength) && (r.Match == nil || r.Match(f))
}

// tracksAlerts reports whether the route needs to store open alerts.
func (r Route) tracksAlerts() bool { return r.After > 1 || r.OnChange || r.Remind > 0 || r.Recovery }

// openAlert is a rule that has not passed since the route last selected it.
type openAlert struct {
	Latest     Finding   `json:"latest"`
	Reported   dq.Status `json:"told,omitzero"` // the status that was last reported; empty if none was
	ReportedAt time.Time `json:"told_at,omitzero"`
}

func (r Route) reminderDue(alert openAlert, now time.Time) bool {
	// Run times vary, so without this 1% margin a daily run would often miss a daily reminder.
	return r.Remind > 0 && alert.Reported != "" && now.Sub(alert.ReportedAt) >= r.Remind-r.Remind/100
}

// openAlerts holds the open alerts of one suite, by rule ID.
type openAlerts = map[string]openAlert

// advance returns the alerts that are open after a run, and the findings to send.
func (r Route) advance(open openAlerts, report *dq.Report, now time.Time) (next openAlerts, toSend []Finding) {
	next = openAlerts{}
	if _, unstarted := report.Result(dq.NotStarted); unstarted { // such a report has no results for the suite's rules
		maps.Copy(next, open)
	}
	for _, result := range report.WorstFirst() {
		alert, wasOpen := open[result.ID]
		if !wasOpen && !needsAttention(result.Status) {
			continue
		}
		f := findingOf(report, result, r.Channel.rows)
		// A run of an earlier period says nothing about the period that is known to be bad.
		stale := wasOpen && report.BusinessTime.Before(alert.Latest.BusinessTime) && result.ID != dq.NotStarted
		switch {
		case r.isOwned(report, result) && r.selects(f):
			f.Failures = alert.Latest.Failures + 1
			changed := alert.Reported != f.Status
			f.Reminder = !changed && r.reminderDue(alert, now)
			if f.Failures >= r.After && (changed || f.Reminder || (!r.OnChange && r.Remind == 0)) {
				toSend = append(toSend, f)
				alert.Reported = f.Status
				alert.ReportedAt = now
			}
			alert.Latest.Failures = f.Failures
			if !stale {
				alert.Latest = f
			}
		case !wasOpen || f.Status == dq.StatusDisabled:
			continue
		case stale || (f.Status.OK() && untested(result)):
		case f.Status.OK():
			toSend = r.recovered(toSend, alert, f)
			continue
		default: // the rule still does not pass, but the route does not select this finding
			f.Failures = alert.Latest.Failures
			alert.Latest = f
		}
		alert.Latest.Rows = nil
		alert.Latest.Reminder = false
		alert.Latest.Err = nil
		next[result.ID] = alert
	}
	if _, stillOpen := next[dq.NotStarted]; !stillOpen {
		runs := dq.Verdict{Status: dq.StatusPassed, Reason: reason.Met, Message: "the suite runs again"}
		started := dq.Result{ID: dq.NotStarted, Strength: rules.Strong, Verdict: runs}
		toSend = r.recovered(toSend, open[dq.NotStarted], findingOf(report, started, false))
	}
	if !r.tracksAlerts() {
		next = nil
	}
	worstFirst(toSend)
	return next, toSend
}

// untested reports whether a rule, or any of its groups, had no baseline, no forecast or no data to test, or if
// another result has its finding.
func untested(result dq.Result) bool {
	isUntested := func(c expect.Cause) bool {
		codes := []reason.Code{reason.NoBaseline, reason.NoForecast, reason.NoDataAllowed, reason.Explained}
		return slices.Contains(codes, c.Reason)
	}
	groupIsUntested := func(g dq.Group) bool { return slices.ContainsFunc(g.NoteCauses, isUntested) }
	return slices.ContainsFunc(result.NoteCauses, isUntested) ||
		slices.ContainsFunc(result.Groups, groupIsUntested)
}

func (r Route) recovered(toSend []Finding, alert openAlert, f Finding) []Finding {
	if !r.Recovery || alert.Reported == "" {
		return toSend
	}
	f.Recovered = true
	f.Failures = alert.Latest.Failures
	return append(toSend, f)
}
