package notify

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
)

// nameAbove adds a run that a suite of another batch holds up to the open alerts of that suite. If no route has one,
// as after a recovery or a backfill, it reports false, and the run needs an alert of its own.
func (r *Router) nameAbove(ctx context.Context, n dq.Notification) (bool, error) {
	report := n.Report
	isUntold := func(r dq.Result) bool { return r.Reason == reason.HeldUp && !isToldAbove(r) }
	at := slices.IndexFunc(report.Results, isUntold)
	if at < 0 || !changesAlerts(report) {
		return false, nil
	}
	above := keyOf(past.RootOf(report.Results[at].Details))
	names := lists.Map(append([]string{report.Suite}, report.HoldsUp...), line)
	var isNamed atomic.Bool
	err := r.each(func(c *sender) error {
		var isOpen bool
		err := c.ledger(above).update(ctx, n.History, c.Channel.now(), func(s *state) { isOpen = s.addHeldUp(names) })
		if isOpen && err == nil {
			isNamed.Store(true)
		}
		return err
	})
	return isNamed.Load(), err
}

// addHeldUp reports false if the suite has no open alert that blocks it.
func (s *state) addHeldUp(names []string) bool {
	for _, rule := range slices.Sorted(maps.Keys(s.Open)) {
		if alert := s.Open[rule]; !alert.Dismissed && alert.Latest.blocks() {
			alert.HeldUp = lists.Distinct(alert.HeldUp, names)
			s.Open[rule] = alert
			return true
		}
	}
	return false
}
