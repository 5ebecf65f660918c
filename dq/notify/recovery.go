package notify

import (
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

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
	if (!r.Recovery && !r.Channel.resolves) || alert.Reported == "" || alert.Dismissed {
		return toSend
	}
	f.Recovered = true
	f.Failures, f.HoldsUp = alert.Latest.Failures, alert.HeldUp
	// A suite that could not start may have had no period.
	f.Unrepaired = append([]time.Time(nil), slices.DeleteFunc(alert.badPeriods(f.BusinessTime), time.Time.IsZero)...)
	f.Cause = ""
	if !r.Channel.resolves { // Such a service must be told of each rule.
		f.Cause = alert.Latest.Cause
	}
	return append(toSend, r.forEachOwner(alert, f)...)
}

// forEachOwner repeats the end of an alert for each owner who was told of it, in case the owner has changed since.
func (r Route) forEachOwner(alert openAlert, f Finding) []Finding {
	if r.Lookup == nil {
		return []Finding{f}
	}
	return lists.Map(lists.Distinct([]string{f.Owner}, alert.Owners), func(owner string) Finding {
		f.Owner = owner
		return f
	})
}

// resolutions returns what a service with incidents must be told about alerts that close without a recovery.
func (r Route) resolutions(closed openAlerts) (findings []Finding) {
	for _, rule := range slices.Sorted(maps.Keys(closed)) {
		if alert := closed[rule]; r.Channel.resolves && alert.Reported != "" && !alert.Dismissed {
			f := alert.Latest
			f.Recovered, f.Status, f.Cause = true, dq.StatusDisabled, ""
			f.setDetail(phrase.Word("the alert was closed"))
			findings = append(findings, r.forEachOwner(alert, f)...)
		}
	}
	return findings
}

// withoutResolvedLeads forgets a cause if a rule that had it is gone or has another one now. That rule may have had the
// only incident of the cause, so a service with incidents must be told of the others again.
func (m moment) withoutResolvedLeads(open openAlerts, report *dq.Report) openAlerts {
	if !m.Channel.resolves || !slices.ContainsFunc(report.Results, isNews) {
		return open
	}
	// For each cause, the causes that its rules have now. A rule that has none, or is gone, has the empty one.
	became := map[string][]string{}
	for rule, alert := range open {
		result, _ := report.Result(rule)
		became[alert.Latest.Cause] = lists.Distinct(became[alert.Latest.Cause], []string{causeOf(report, result)})
	}
	open = maps.Clone(open)
	for rule, alert := range open {
		if before := alert.Latest.Cause; before != "" && !slices.Equal(became[before], []string{before}) {
			alert.Latest.Cause = ""
			alert.needsIncident = len(became[before]) > 1 && alert.Reported != ""
			open[rule] = alert
		}
	}
	return open
}
