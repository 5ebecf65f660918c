package notify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
)

// messageGroup holds the unsent messages that share an ID. That is one message, except for a digest of the first
// release, which had a part in the ledger of each suite.
type messageGroup struct {
	id      string
	parts   []unsent
	ledgers []*ledger // the ledgers that hold the parts
}

// messageGroups lists the messages of the ledgers that can be sent, oldest first.
func messageGroups(ledgers []*ledger) []messageGroup {
	var all []messageGroup
	places := map[string]int{}
	for _, l := range ledgers {
		for _, m := range l.snapshot().Unsent {
			if m.Batch != "" {
				continue
			}
			at, seen := places[m.ID]
			if !seen {
				at = len(all)
				places[m.ID] = at
				all = append(all, messageGroup{id: m.ID})
			}
			g := &all[at]
			g.parts = append(g.parts, m)
			if len(g.ledgers) == 0 || g.ledgers[len(g.ledgers)-1] != l {
				g.ledgers = append(g.ledgers, l)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b messageGroup) int { return a.parts[0].Time.Compare(b.parts[0].Time) })
	return all
}

// keepRefused is how long a message that the service refuses is retried, because the cause may be a
// wrong token that is corrected later. If such messages were kept forever, they would use up the rate limit.
const keepRefused = 7 * 24 * time.Hour

// delivery is one round of sending.
type delivery struct {
	*sender
	store   history.Store // nil once it has failed
	errs    []error
	waiting map[string]bool // the owners whose later messages must wait for one that could not be sent
}

// deliver sends the unsent messages of the ledgers, oldest first.
func (c *sender) deliver(ctx context.Context, store history.Store, ledgers []*ledger) error {
	d := &delivery{sender: c, store: store, waiting: map[string]bool{}}
	for _, g := range messageGroups(ledgers) {
		if !d.waiting[g.parts[0].Owner] && c.hold(g.id) {
			d.sendGroup(ctx, g)
		}
	}
	return errors.Join(d.errs...)
}

func (d *delivery) note(err error) {
	if err != nil && !slices.ContainsFunc(d.errs, func(e error) bool { return e.Error() == err.Error() }) {
		d.errs = append(d.errs, err)
	}
	if errors.Is(err, errStore) {
		d.store = nil
	}
}

func (d *delivery) sendGroup(ctx context.Context, g messageGroup) {
	defer d.release(g.id)
	current := messageGroups(g.ledgers) // Another run may have sent it meanwhile.
	at := slices.IndexFunc(current, func(other messageGroup) bool { return other.id == g.id })
	if at < 0 {
		return
	}
	g = current[at]
	m := joined(g.parts)
	m.Findings = withoutRepaired(ctx, d.store, m.Findings)
	m.Summary = summaryOf(m.Findings, phrase.English)
	channel, to := d.recipientsOf(ctx, g.parts[0].Owner)
	if len(m.To) == 0 {
		m.To = to
	}
	pending, err := channel.send(ctx, m)
	d.note(err)
	isSent := err == nil || (errors.Is(err, errPartial) && pending == nil)
	isRefused := err != nil && !errors.Is(err, errTemporary)
	switch {
	case isSent || (isRefused && d.Channel.now().Sub(m.Time) > keepRefused):
		d.change(ctx, g, func(s *state) { s.remove(m.ID) })
	case pending != nil:
		d.change(ctx, g, func(s *state) { s.narrow(m.ID, pending) })
	case !isRefused: // A message that is refused for good must not hold back the later ones.
		d.waiting[g.parts[0].Owner] = true
	}
	if (isSent || pending != nil) && d.store != nil {
		d.note(d.recordSent(ctx, d.store, m))
	}
}

func (d *delivery) change(ctx context.Context, g messageGroup, change func(*state)) {
	for _, l := range g.ledgers {
		d.note(l.update(ctx, d.store, d.Channel.now(), change))
	}
}

// narrow keeps a message for only some of its recipients.
func (s *state) narrow(id string, to []string) {
	for i := range s.Unsent {
		if s.Unsent[i].ID == id {
			s.Unsent[i].To = to
		}
	}
}

// recipientsOf falls back on the route's own channel and recipients if the lookup fails.
func (d *delivery) recipientsOf(ctx context.Context, owner string) (*Channel, []string) {
	if d.Lookup == nil || owner == "" {
		return d.Channel, d.To
	}
	r, err := d.Lookup(ctx, owner)
	switch {
	case err != nil:
	case r.Channel == nil && len(r.To) == 0:
		return d.Channel, d.To
	case r.Channel == nil:
		r.Channel = d.Channel
	case !r.Channel.initialized():
		err = errNoChannel
	case r.Channel.resolves && !d.Channel.resolves:
		err = phrase.Errorf("this route would never resolve its incidents; " +
			"make the route's own channel a PagerDuty one")
	}
	if err == nil && len(r.To) > 0 {
		err = r.Channel.checkPeople(r.To)
	}
	if err != nil {
		d.note(phrase.Errorf("looking up the owner %q: %w", owner, err))
		return d.Channel, d.To
	}
	return r.Channel, r.To
}
