package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
)

// recordSent lets the history count the alerts of each rule. A recovery is not an alert.
func (c *sender) recordSent(ctx context.Context, store history.Store, m Message) error {
	var alerts []history.Alert
	for _, f := range m.Findings {
		for _, rule := range append([]string{f.Rule}, f.Also...) {
			if !f.Recovered {
				alerts = append(alerts, history.Alert{
					RunID: f.RunID, Rule: rule, Route: c.Name, MessageID: m.ID, Time: c.Channel.now(),
				})
			}
		}
	}
	ctx, cancel := storeContext(ctx)
	defer cancel()
	if err := history.RecordAlerts(ctx, store, alerts...); err != nil {
		return storeError(err)
	}
	return nil
}

// withoutRepaired takes from each recovery the periods that the history shows as repaired, as by a backfill. If the
// history cannot tell, the period stays.
func withoutRepaired(ctx context.Context, store history.Store, findings []Finding) []Finding {
	ctx, cancel := storeContext(ctx)
	defer cancel()
	findings = slices.Clone(findings)
	for i, f := range findings {
		if store == nil || len(f.Unrepaired) == 0 {
			continue
		}
		filter := history.Filter{
			Suites: []string{f.Suite}, Series: &f.Series, Period: f.Period, Rule: f.Rule, LatestPerPeriod: true,
			Statuses: []string{string(dq.StatusPassed)}, From: f.Unrepaired[0], To: f.Unrepaired[len(f.Unrepaired)-1],
		}
		passed, _ := history.ListResults(ctx, store, filter, history.Page{Size: 10 * maxPeriods})
		findings[i].Unrepaired = slices.DeleteFunc(slices.Clone(f.Unrepaired), func(start time.Time) bool {
			isOfPeriod := func(r history.RunResult) bool { return r.Run.BusinessTime.Equal(start) }
			return slices.ContainsFunc(passed.Items, isOfPeriod)
		})
	}
	return findings
}

func renamesOf(n dq.Notification) []history.Rename {
	if renames := hidden.Get[*[]history.Rename](n); renames != nil {
		return *renames
	}
	return nil
}

// followRenames moves the open alerts of each former name to the current one. Otherwise a rename would repeat an
// alert, lose its recovery, and leave reminders about a suite that no longer runs. It does so only once for a suite's
// name, because a later alert shows that a suite still has that name.
func (c *sender) followRenames(ctx context.Context, n dq.Notification, now time.Time) error {
	renames, own := renamesOf(n), c.ledgerOf(n.Report)
	if len(renames) == 0 {
		return nil
	}
	var names []string
	err := own.update(ctx, n.History, now, func(s *state) {
		names = nil
		for _, r := range renames {
			if r.Rule == "" && !slices.Contains(s.Followed, r.Former) {
				names = append(names, r.Former)
			}
		}
	})
	former := lists.Map(names, func(name string) *ledger {
		return c.ledger(keyOf(history.Key{Suite: name, Series: n.Report.Series, Period: n.Report.Period}))
	})
	// A service with incidents knows each by its name, so there the old one is resolved and a new one is opened.
	if !c.Channel.resolves {
		err = errors.Join(err, c.inherit(ctx, n, former, now))
	}
	for _, l := range former {
		if err == nil { // The old alerts stay until the new ones are stored.
			err = c.close(ctx, n.History, l)
		}
	}
	if err != nil || len(names) == 0 {
		return err
	}
	return own.update(ctx, n.History, now, func(s *state) { s.Followed = lists.Distinct(s.Followed, names) })
}

func (c *sender) inherit(ctx context.Context, n dq.Notification, former []*ledger, now time.Time) error {
	var errs []error
	inherited := openAlerts{}
	for _, l := range former {
		errs = append(errs, l.update(ctx, n.History, now, func(s *state) { maps.Copy(inherited, s.Open) }))
	}
	return errors.Join(append(errs, c.ledgerOf(n.Report).update(ctx, n.History, now, func(s *state) {
		open := maps.Clone(inherited)
		maps.Copy(open, s.Open)
		s.Open = open
		for _, r := range renamesOf(n) {
			s.renameRule(r)
		}
	}))...)
}

func (s *state) renameRule(r history.Rename) {
	alert, wasOpen := s.Open[r.Former]
	if _, isOpen := s.Open[r.Rule]; r.Rule != "" && wasOpen && !isOpen {
		s.Open[r.Rule] = alert
		delete(s.Open, r.Former)
	}
}
