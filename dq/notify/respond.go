package notify

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// OpenAlert is an alert that is open on one route. The rules of a suite that have one cause share it.
type OpenAlert struct {
	Route        string
	Key          history.Key
	Latest       Finding   // in the language in which the route sends it
	Since        time.Time // when it opened; zero if the first release opened it
	Sent         time.Time // when it was last sent; zero if it has not been
	Acknowledged *Response // nil if nobody has
	Silenced     bool
}

// Response is what somebody says about an open alert, when they acknowledge or dismiss it.
type Response struct {
	Author string    `json:"author"` // required
	Reason string    `json:"reason,omitzero"`
	Time   time.Time `json:"time"` // the default is now
}

// ErrNotOpen means that no route has an open alert for the given suite and rules.
var ErrNotOpen = phrase.Errorf("there is no such open alert")

// OpenAlerts lists the open alerts of every route, in the order of the routes and then of the suites. Any process can
// call it, with a router whose routes have the same names.
func (r *Router) OpenAlerts(ctx context.Context, store history.Store) ([]OpenAlert, error) {
	if r == nil || len(r.routes) == 0 {
		return nil, errNoRoutes
	}
	var all []OpenAlert
	for _, c := range r.routes {
		m, err := c.moment(ctx, store)
		if err != nil {
			return nil, err
		}
		states, err := c.states(ctx, store)
		if err != nil {
			return nil, err
		}
		for _, key := range slices.Sorted(maps.Keys(states)) {
			all = append(all, m.list(key, states[key].Open)...)
		}
	}
	return all, nil
}

func (m moment) list(key string, open openAlerts) (alerts []OpenAlert) {
	suite, series, length, _ := period.ParseNoteKey(key) // Only the digests have another key, and they have no alerts.
	var findings []Finding
	for _, rule := range slices.Sorted(maps.Keys(open)) {
		if f := open[rule].Latest; !open[rule].Dismissed {
			f.Rule = rule // It may have been renamed.
			findings = append(findings, f)
		}
	}
	worstFirst(findings)
	for _, f := range byCause(findings) {
		a := open[f.Rule]
		for _, rule := range f.Also { // The message may have been about only some of them.
			if sent := open[rule].ReportedAt; sent.After(a.ReportedAt) {
				a.ReportedAt = sent
			}
		}
		isHeard := func(rule string) bool { return !m.isSilenced(open[rule].Latest) }
		isSilenced := !isHeard(f.Rule) && !slices.ContainsFunc(f.Also, isHeard)
		alerts = append(alerts, OpenAlert{
			Route: m.Name, Key: history.Key{Suite: suite, Series: series, Period: length},
			Latest: f.in(m.Channel.languageFor(Message{wording: f.wording})),
			Since:  a.Since, Sent: a.ReportedAt, Acknowledged: a.Response, Silenced: isSilenced,
		})
	}
	return alerts
}

// Acknowledge says that somebody is working on the open alerts of some rules of a suite, or of all its rules if none
// are given. It includes the rules that have the same cause. On every route, it stops their reminders, repeats and
// escalation. The recovery is still sent, and so is a change to another kind of finding, which ends the
// acknowledgement.
//
// If the key's Period is empty, "1d" is used. If no alert is open, the error matches [ErrNotOpen].
func (r *Router) Acknowledge(
	ctx context.Context, store history.Store, key history.Key, by Response, rules ...string,
) error {
	_, err := r.respond(ctx, store, key, by, rules, false)
	return err
}

// Dismiss is like [Router.Acknowledge], but closes the alerts as false alarms, without a recovery. It records a
// [history.FalseAlarm] for each of their periods. If a rule does not pass in a later period, that is a new alert.
func (r *Router) Dismiss(
	ctx context.Context, store history.Store, key history.Key, by Response, rules ...string,
) error {
	alarms, err := r.respond(ctx, store, key, by, rules, true)
	for _, alarm := range alarms {
		if store != nil {
			err = cmp.Or(err, history.RecordFalseAlarm(ctx, store, alarm))
		}
	}
	return err
}

// respond returns a false alarm for each rule and period that it has responded to.
func (r *Router) respond(
	ctx context.Context, store history.Store, key history.Key, by Response, rules []string, dismisses bool,
) (alarms []history.FalseAlarm, err error) {
	if by.Author == "" {
		return nil, phrase.Errorf("a response to an alert needs an author")
	}
	key.Period = cmp.Or(key.Period, "1d")
	var mu sync.Mutex
	found := false
	err = r.each(func(c *sender) error {
		response := by
		if response.Time.IsZero() {
			response.Time = c.Channel.now()
		}
		var chosen openAlerts
		l := c.ledger(keyOf(key))
		err := l.update(ctx, store, response.Time, func(s *state) {
			chosen = s.alertsOf(rules)
			for rule, alert := range chosen {
				alert.Response, alert.Dismissed = &response, dismisses
				s.Open[rule] = alert
			}
			if dismisses {
				c.queueClosed(s, l.key, chosen)
			}
		})
		mu.Lock()
		defer mu.Unlock()
		found = found || len(chosen) > 0
		alarms = addFalseAlarms(alarms, key, response, chosen)
		return err
	})
	if err == nil && !found {
		err = ErrNotOpen
	}
	return alarms, err
}

// alertsOf returns the alerts of some rules and of those with the same cause, or all alerts if there are no rules.
func (s *state) alertsOf(rules []string) openAlerts {
	causes := map[string]bool{}
	for _, rule := range rules {
		cause := s.Open[rule].Latest.Cause
		causes[cause] = cause != ""
	}
	chosen := maps.Clone(s.Open)
	maps.DeleteFunc(chosen, func(rule string, a openAlert) bool {
		return a.Dismissed || (!among(rules, rule) && !causes[a.Latest.Cause])
	})
	return chosen
}

// addFalseAlarms leaves out those that another route has already added.
func addFalseAlarms(alarms []history.FalseAlarm, key history.Key, by Response, alerts openAlerts) []history.FalseAlarm {
	known := alarms
	for _, rule := range slices.Sorted(maps.Keys(alerts)) {
		for _, start := range alerts[rule].badPeriods(time.Time{}) {
			isSame := func(a history.FalseAlarm) bool { return a.Rule == rule && a.BusinessTime.Equal(start) }
			if !slices.ContainsFunc(known, isSame) {
				alarms = append(alarms, history.FalseAlarm{
					Key: key, Rule: rule, BusinessTime: start, Reason: by.Reason, Author: by.Author, Time: by.Time,
				})
			}
		}
	}
	return alarms
}
