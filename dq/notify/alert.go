package notify

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// openAlert is a rule that has not passed since the route last selected it.
type openAlert struct {
	Latest     Finding   `json:"latest"`
	Reported   dq.Status `json:"told,omitzero"` // the status that was last reported; empty if none was
	ReportedAt time.Time `json:"told_at,omitzero"`

	// The first release did not store the remaining fields.
	Since     time.Time   `json:"since,omitzero"`
	Periods   []time.Time `json:"periods,omitempty"` // the starts of those in which it has not passed, earliest first
	Occasion  string      `json:"occasion,omitzero"` // of the last run that counted as a failure
	HeldUp    []string    `json:"held_up,omitempty"` // Only one of a run's alerts has the suites that it held up.
	Owners    []string    `json:"owners,omitempty"`  // those who were told, on a route with a Lookup
	Response  *Response   `json:"response,omitzero"`
	Dismissed bool        `json:"dismissed,omitzero"` // It is kept only so that its periods do not open it again.

	needsIncident bool // It shared an incident with other rules until this run. That incident may now be resolved.
}

const maxPeriods = 100

// openAlerts holds the open alerts of one suite, by rule ID.
type openAlerts = map[string]openAlert

func (a *openAlert) setLatest(f Finding) {
	f.Rows, f.Reminder, f.Err = nil, false, nil
	a.Latest = f
}

// badPeriods returns a copy of Periods, without the period that starts at a time.
func (a openAlert) badPeriods(without time.Time) []time.Time {
	periods := slices.Clone(a.Periods)
	if periods == nil && !a.Latest.BusinessTime.IsZero() {
		periods = []time.Time{a.Latest.BusinessTime}
	}
	return slices.DeleteFunc(periods, without.Equal)
}

// occasionOf is the same for the runs of one period in one batch, and so for each attempt at a scheduled run.
func occasionOf(r *dq.Report) string {
	if r.Batch == "" && r.ID == "" {
		return ""
	}
	return messageID(cmp.Or(r.Batch, r.ID), strconv.FormatInt(r.BusinessTime.Unix(), 10))
}

// moment is a route at one time, with the silences that the store has.
type moment struct {
	Route
	now      time.Time
	silences []Silence

	isNamedAbove bool // the run is held up by a suite of another batch, and an open alert of that suite names it
}

// advance returns the alerts that are open after a run, and the findings to send.
func (m moment) advance(open openAlerts, report run) (next openAlerts, toSend []Finding) {
	next = openAlerts{}
	saysNothing := func(r dq.Result) bool {
		isNamed := isToldAbove(r) || (r.Reason == reason.HeldUp && m.isNamedAbove)
		return r.Reason == reason.Stopped || (isNamed && !m.HeldUp)
	}
	if _, unstarted := report.Result(dq.NotStarted); unstarted || slices.ContainsFunc(report.Results, saysNothing) {
		maps.Copy(next, open)
	}
	closed, heldUp := maps.Clone(open), lists.Map(report.HoldsUp, line)
	open = m.withoutResolvedLeads(open, report.Report)
	for _, result := range report.WorstFirst() {
		alert, wasOpen := open[result.ID]
		if saysNothing(result) || (!wasOpen && !needsAttention(result.Status)) {
			continue
		}
		f := findingOf(report, result, m.Channel.rows)
		if alert.Dismissed && report.BusinessTime.After(alert.Latest.BusinessTime) {
			alert, wasOpen = openAlert{}, false
		}
		// A run of an earlier period says nothing about the period that is known to be bad.
		stale := wasOpen && report.BusinessTime.Before(alert.Latest.BusinessTime) && result.ID != dq.NotStarted
		delete(next, result.ID)
		switch {
		case alert.Dismissed && alert.isAbout(f):
		case m.isOwned(report.Report, result) && m.selects(f):
			if alert.Dismissed {
				alert, stale = openAlert{}, false
			}
			alert.HeldUp, heldUp = lists.Distinct(alert.HeldUp, heldUp), nil
			if m.fail(&alert, &f, occasionOf(report.Report), stale) {
				toSend = append(toSend, f)
			}
		case !wasOpen || f.Status == dq.StatusDisabled:
			continue
		case f.Status.OK() && untested(result):
		case stale && f.Status.OK():
			alert.Periods = alert.badPeriods(f.BusinessTime)
		case stale:
		case f.Status.OK():
			toSend = m.recovered(toSend, alert, f)
			delete(closed, result.ID)
			continue
		default: // the rule still does not pass, but the route does not select this finding
			f.Failures = alert.Latest.Failures
			alert.setLatest(f)
		}
		alert.needsIncident = false
		next[result.ID] = alert
	}
	if _, stillOpen := next[dq.NotStarted]; !stillOpen {
		runs := dq.Verdict{Status: dq.StatusPassed, Reason: reason.Met}
		if alert, wasOpen := open[dq.NotStarted]; wasOpen {
			started := findingOf(report, dq.Result{ID: dq.NotStarted, Strength: rules.Strong, Verdict: runs}, false)
			started.setDetail(phrase.Word("the suite runs again"))
			toSend = m.recovered(toSend, alert, started)
		}
		delete(closed, dq.NotStarted)
	}
	maps.DeleteFunc(closed, func(rule string, _ openAlert) bool { return next[rule].Latest.Rule != "" })
	toSend = append(toSend, m.resolutions(closed)...)
	worstFirst(toSend)
	return next, toSend
}

// isAbout reports whether a finding has the alert's status, in one of its periods.
func (a openAlert) isAbout(f Finding) bool {
	return f.Status == a.Latest.Status && slices.ContainsFunc(a.badPeriods(time.Time{}), f.BusinessTime.Equal)
}

// fail counts a run in which the rule did not pass, and reports whether to send the finding.
func (m moment) fail(alert *openAlert, f *Finding, occasion string, stale bool) bool {
	isNew := alert.Latest.Rule == ""
	if isNew {
		alert.Since = m.now
	}
	if occasion == "" || occasion != alert.Occasion {
		alert.Latest.Failures++
	}
	alert.Occasion = occasion
	f.Failures = alert.Latest.Failures
	periods := append(alert.badPeriods(f.BusinessTime), f.BusinessTime)
	slices.SortFunc(periods, time.Time.Compare)
	alert.Periods = periods[max(len(periods)-maxPeriods, 0):]

	// What somebody has acknowledged is the trouble that they saw, and not a different one.
	isDifferent := !isNew && f.Label() != alert.Latest.Label()
	if alert.Response != nil && f.Status == dq.StatusError && f.Reason != alert.Latest.Reason {
		isDifferent = true
	}
	if isDifferent {
		alert.Response = nil
	}
	// Another rule may have stood for this one, and its recovery would then be the last word.
	wasMerged := isOfWholeSuite(alert.Latest.Cause) || m.Channel.resolves
	isNews := alert.Reported != f.Status || (isDifferent && f.Status == alert.Latest.Status) ||
		(wasMerged && !stale && f.Cause != alert.Latest.Cause)
	isDue := m.isDue(*alert, *f)
	f.Reminder = !isNews && isDue
	if !stale {
		alert.setLatest(*f)
	}
	if !m.maySend(*alert, *f) || (!isNews && !isDue && (m.OnChange || m.Remind > 0)) {
		return false
	}
	m.markReported(alert, *f)
	return true
}

func (m moment) markReported(alert *openAlert, f Finding) {
	alert.Reported, alert.ReportedAt = f.Status, m.now
	if m.Lookup != nil {
		alert.Owners = lists.Distinct(alert.Owners, []string{f.Owner})
	}
}

// maySend reports whether an alert has lasted long enough, and is neither acknowledged nor silenced.
func (m moment) maySend(alert openAlert, f Finding) bool {
	count := alert.Latest.Failures
	if m.CountPeriods {
		count = len(alert.badPeriods(time.Time{}))
	}
	return count >= m.After && (alert.Response == nil || alert.needsIncident) && !m.isSilenced(f)
}

func (m moment) isSilenced(f Finding) bool {
	return slices.ContainsFunc(m.silences, func(s Silence) bool {
		return s.covers(m.Name, f) && !m.now.Before(s.From) && m.now.Before(s.Until)
	})
}

// isDue reports whether it is time for a reminder, or a silence has ended since the alert was last sent.
func (m moment) isDue(alert openAlert, f Finding) bool {
	// Run times vary, so without this 1% margin a daily run would often miss a daily reminder.
	if m.Remind > 0 && alert.Reported != "" && m.now.Sub(alert.ReportedAt) >= m.Remind-m.Remind/100 {
		return true
	}
	return slices.ContainsFunc(m.silences, func(s Silence) bool {
		hasEnded := s.From.Before(s.Until) && !s.Until.After(m.now)
		return hasEnded && s.covers(m.Name, f) && s.Until.After(alert.ReportedAt) && s.Until.After(alert.Since)
	})
}

// due returns the findings to send between runs, and marks them as reported.
func (m moment) due(open openAlerts) (findings []Finding) {
	for _, rule := range slices.Sorted(maps.Keys(open)) {
		alert := open[rule]
		f := alert.Latest
		if m.isDue(alert, f) && m.maySend(alert, f) && m.selects(f) {
			f.Reminder, f.HoldsUp = alert.Reported == f.Status, alert.HeldUp
			findings = append(findings, f)
			m.markReported(&alert, f)
			open[rule] = alert
		}
	}
	return findings
}
