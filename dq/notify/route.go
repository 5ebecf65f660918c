package notify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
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
	// Lookup, if set, sends each finding to whoever owns its rule or, if the rule has no owner, its suite. Each owner
	// gets a message of their own. It is called when a message is sent. If it returns an error, the message goes to the
	// route's own channel and recipients, so that it is not lost.
	Lookup func(ctx context.Context, owner string) (Recipient, error)

	// The next six fields are filters. A finding must match every filter that is set.
	// It matches a list if it has any one of the list's values.
	Statuses []dq.Status        // the rule's status: error, failed, no_data or warned
	Strength rules.Strength     // the rule's strength
	Tags     []string           // tags of the rule or its suite
	Owners   []string           // the owner of the rule or of its suite
	Suites   []string           // suite names, such as those that a person subscribes to
	Match    func(Finding) bool // any other condition; it gets the finding in English

	// After sends nothing about a rule until it has not passed in this many runs. Use it to escalate.
	// With 0 or 1, the first such run is reported.
	// Running a scheduled batch again, as a retry or a catch-up does, counts only once.
	After int
	// CountPeriods makes After count the periods in which the rule did not pass, up to 100, in place of the runs.
	CountPeriods bool
	// OnChange sends a finding only when its alert opens or its status changes.
	// By default a finding is sent on every run.
	OnChange bool
	// Remind, if above 0, works like OnChange, but also repeats an open alert at this interval.
	Remind time.Duration
	// Recovery sends a message when a rule passes again, if the route had reported that rule.
	Recovery bool
	// HeldUp also sends the findings of a suite that is held up. By default only the suite above it is reported.
	HeldUp bool

	// Digest combines the runs of a batch into one message. By default each run has its own message.
	Digest bool
	// Heartbeat sends the title even when there are no findings, so that a missing message shows a problem.
	Heartbeat bool
}

// Recipient says where the findings of one owner are sent. A zero field keeps the setting of the [Route].
type Recipient struct {
	Channel *Channel
	To      []string
}

func (r Route) check() error {
	errs := []error{nearest.OneOf(phrase.Word("the strength"), r.Strength, rules.Strong, rules.Weak)}
	choices := []dq.Status{dq.StatusError, dq.StatusFailed, dq.StatusNoData, dq.StatusWarned}
	for _, s := range r.Statuses {
		if !slices.Contains(choices, s) {
			hint := phrase.New("%s (to select the rules that block a run, also set Strength)", nearest.Hint(s, choices))
			errs = append(errs, phrase.Errorf("no finding has the status %q; %s", s, hint))
		}
	}
	if r.Name == "" {
		errs = append(errs, phrase.Errorf("it needs a name"))
	}
	if !r.Channel.initialized() {
		errs = append(errs, errNoChannel)
	} else if len(r.To) > 0 {
		errs = append(errs, r.Channel.checkPeople(r.To))
	}
	if r.After < 0 || r.Remind < 0 {
		errs = append(errs, phrase.Errorf("neither After nor Remind can be negative"))
	}
	if r.CountPeriods && r.After > maxPeriods {
		errs = append(errs, phrase.Errorf("a route can count up to %d periods, not %d", maxPeriods, r.After))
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
