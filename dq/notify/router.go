package notify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// Router is a dq.Notifier that applies its routes concurrently, so that a slow route does not delay
// the others. It is safe for concurrent use. Use each Router with only one history store.
//
// A message is stored before it is sent, and removed afterwards. A message that could not be sent is
// retried on its suite's next run, or by [Router.SendDue]. After a crash, a message may therefore arrive
// twice, with the same ID. Without a store, this state is kept in memory. Routers in several processes share the state
// of the routes that have the same name.
type Router struct{ routes []*sender }

var _ dq.BatchNotifier = (*Router)(nil)

// NewRouter validates the routes and returns a router for them.
func NewRouter(routes ...Route) (*Router, error) {
	if len(routes) == 0 {
		return nil, errNoRoutes
	}
	var r Router
	var errs []error
	for i, route := range routes {
		err := route.check()
		if slices.ContainsFunc(routes[:i], func(earlier Route) bool { return earlier.Name == route.Name }) {
			err = errors.Join(err, phrase.Errorf("an earlier route has the same name"))
		}
		if err != nil {
			errs = append(errs, phrase.Errorf("route %q: %w", route.Name, err))
		}
		route.To = slices.Clone(route.To)
		route.Statuses = slices.Clone(route.Statuses)
		route.Tags = slices.Clone(route.Tags)
		route.Owners = slices.Clone(route.Owners)
		route.Suites = slices.Clone(route.Suites)
		r.routes = append(r.routes, newSender(route))
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return &r, nil
}

var errNoRoutes = phrase.Errorf("a router needs at least one route; give them to notify.NewRouter")

// Notify implements [dq.Notifier].
func (r *Router) Notify(ctx context.Context, n dq.Notification) error {
	if n.Report == nil {
		return phrase.Errorf("the notification has no report")
	}
	isNamedAbove, err := r.nameAbove(ctx, n)
	english := runOf(n.Report)
	return errors.Join(err, r.each(func(c *sender) error { return c.afterRun(ctx, n, english, isNamedAbove) }))
}

// NotifyBatch implements [dq.BatchNotifier]. It sends the digests.
func (r *Router) NotifyBatch(ctx context.Context, n dq.BatchNotification) error {
	if n.Batch == nil {
		return phrase.Errorf("the notification has no batch")
	}
	return r.each(func(c *sender) error { return c.afterBatch(ctx, n) })
}

// SendDue sends the messages that are still unsent, the reminders that became due between runs, and what is still
// failing after a [Silence]. Call it at startup and then about once a minute, as a job of the scheduler that runs the
// suites. Give it the runner's store.
func (r *Router) SendDue(ctx context.Context, store history.Store) error {
	return r.each(func(c *sender) error { return c.sendDue(ctx, store, nil) })
}

// Forget closes a suite's open alerts without sending a message. Use it when a suite is no longer run. Only a service
// with incidents is told, by the next [Router.SendDue].
// If the key's Period is empty, "1d" is used.
func (r *Router) Forget(ctx context.Context, store history.Store, key history.Key) error {
	key.Period = cmp.Or(key.Period, "1d")
	return r.each(func(c *sender) error { return c.close(ctx, store, c.ledger(keyOf(key))) })
}

func (r *Router) each(do func(*sender) error) error {
	if r == nil || len(r.routes) == 0 {
		return errNoRoutes
	}
	errs := make([]error, len(r.routes))
	var running sync.WaitGroup
	for i, c := range r.routes {
		running.Go(func() {
			defer func() {
				if p := recover(); p != nil {
					errs[i] = phrase.Errorf("route %q panicked: %v", c.Name, p)
				}
			}()
			if err := do(c); err != nil {
				errs[i] = phrase.Errorf("route %q: %w", c.Name, err)
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}
