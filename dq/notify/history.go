package notify

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
)

// recordSent lets the history count the alerts of each rule. A recovery is not an alert.
func (c *sender) recordSent(ctx context.Context, store history.Store, m Message) error {
	var alerts []history.Alert
	for _, f := range m.Findings {
		if !f.Recovered {
			alert := history.Alert{RunID: f.RunID, Rule: f.Rule, Route: c.Name, MessageID: m.ID, Time: c.Channel.now()}
			alerts = append(alerts, alert)
		}
	}
	ctx, cancel := storeContext(ctx)
	defer cancel()
	if err := history.RecordAlerts(ctx, store, alerts...); err != nil {
		return storeError(err)
	}
	return nil
}

// followRenames moves the open alerts of each former name to the current one. Otherwise a rename would repeat an
// alert, lose its recovery, and leave reminders about a suite that no longer runs.
func (c *sender) followRenames(ctx context.Context, n dq.Notification, now time.Time) error {
	if len(n.Renames) == 0 || !c.tracksAlerts() {
		return nil
	}
	var errs []error
	var former []*ledger
	inherited := openAlerts{}
	for _, r := range n.Renames {
		if r.Rule == "" {
			l := c.ledger(keyOf(history.Key{Suite: r.Former, Series: n.Report.Series, Period: n.Report.Period}))
			errs = append(errs, l.update(ctx, n.History, now, func(s *state) { maps.Copy(inherited, s.Open) }))
			former = append(former, l)
		}
	}
	hasInherited := len(inherited) > 0
	errs = append(errs, c.ledgerOf(n.Report).update(ctx, n.History, now, func(s *state) {
		maps.Copy(inherited, s.Open)
		s.Open = inherited
		for _, r := range n.Renames {
			s.renameRule(r)
		}
	}))
	if err := errors.Join(errs...); err != nil || !hasInherited { // The old alerts stay until the new are stored.
		return err
	}
	for _, l := range former {
		errs = append(errs, l.update(ctx, n.History, now, func(s *state) { s.Open = nil }))
	}
	return errors.Join(errs...)
}

func (s *state) renameRule(r history.Rename) {
	alert, wasOpen := s.Open[r.Former]
	if _, isOpen := s.Open[r.Rule]; r.Rule != "" && wasOpen && !isOpen {
		s.Open[r.Rule] = alert
		delete(s.Open, r.Former)
	}
}
