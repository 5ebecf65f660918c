package notify

import (
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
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
	f.Unrepaired = append([]time.Time(nil), alert.badPeriods(f.BusinessTime)...)
	f.Cause = ""
	if !r.Channel.resolves { // Such a service must be told of each rule.
		f.Cause = alert.Latest.Cause
	}
	return append(toSend, f)
}

// resolutions returns what a service with incidents must be told about alerts that close without a recovery.
func (r Route) resolutions(closed openAlerts) (findings []Finding) {
	for _, rule := range slices.Sorted(maps.Keys(closed)) {
		if alert := closed[rule]; r.Channel.resolves && alert.Reported != "" && !alert.Dismissed {
			f := alert.Latest
			f.Recovered, f.Status, f.Detail, f.Cause = true, dq.StatusDisabled, "the alert was closed", ""
			findings = append(findings, f)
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
	ended := map[string]bool{}
	for rule, alert := range open {
		if result, found := report.Result(rule); !found || causeOf(report, result) != alert.Latest.Cause {
			ended[alert.Latest.Cause] = true
		}
	}
	open = maps.Clone(open)
	for rule, alert := range open {
		if ended[alert.Latest.Cause] {
			alert.Latest.Cause = ""
			open[rule] = alert
		}
	}
	return open
}
