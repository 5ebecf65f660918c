package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
)

// courier does the work of one route.
type courier struct {
	Route

	mu      sync.Mutex
	ledgers map[string]*ledger // by key
	held    map[string]bool    // the IDs of messages that are being sent, or whose batch has not ended
}

func newCourier(r Route) *courier {
	return &courier{Route: r, ledgers: map[string]*ledger{}, held: map[string]bool{}}
}

func (c *courier) topic() string { return "alerts " + c.Name }

func (c *courier) ledger(key string) *ledger {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ledgers[key] == nil {
		c.ledgers[key] = &ledger{topic: c.topic(), key: key}
	}
	return c.ledgers[key]
}

func (c *courier) ledgerOf(r *dq.Report) *ledger {
	return c.ledger(keyOf(history.Key{Suite: r.Suite, Series: r.Series, Period: r.Period}))
}

// hold reports whether the message was free to take.
func (c *courier) hold(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	free := !c.held[id]
	c.held[id] = true
	return free
}

func (c *courier) release(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.held, id)
}

func (c *courier) afterRun(ctx context.Context, n dq.Notification) error {
	report, now := n.Report, c.Channel.now()
	if !c.follows(report) {
		return nil
	}
	id, gathering := messageID(c.Name, report.ID), c.Digest && n.Batch != ""
	if gathering {
		id = messageID(c.Name, n.Batch)
		c.hold(id)
	}
	l := c.ledgerOf(report)
	err := l.update(ctx, n.History, now, func(s *state) {
		var news []Finding
		if report.Trigger == dq.TriggerTrial || report.Backfill { // these open and close no incident
			_, news = c.advance(nil, report, now)
		} else {
			s.Open, news = c.advance(s.Open, report, now)
		}
		if len(news) > 0 || (c.Heartbeat && !gathering) {
			s.queue(messageOf(id, report, news))
		}
	})
	if gathering {
		return err
	}
	if c.Digest { // an unsent digest has parts in other suites' ledgers, and must go whole
		return errors.Join(err, c.sendDue(ctx, n.History))
	}
	return errors.Join(err, c.deliver(ctx, n.History, []*ledger{l}, nil))
}

func (c *courier) afterBatch(ctx context.Context, n dq.BatchNotification) error {
	if !c.Digest {
		return nil
	}
	id := messageID(c.Name, n.Batch.ID)
	followed := slices.DeleteFunc(slices.Clone(n.Batch.Reports), func(r *dq.Report) bool { return !c.follows(r) })
	if len(followed) == 0 {
		return nil
	}
	defer c.release(id)
	digest := digestOf(id, followed, c.Channel.now())
	ledgers, err := c.allLedgers(ctx, n.History)
	return errors.Join(err, c.deliver(ctx, n.History, ledgers, &digest))
}

func (c *courier) sendDue(ctx context.Context, store history.Store) error {
	ledgers, err := c.allLedgers(ctx, store)
	return errors.Join(err, c.deliver(ctx, store, ledgers, nil))
}

// allLedgers gives every ledger, those with something due brought up to date and their reminders queued.
func (c *courier) allLedgers(ctx context.Context, store history.Store) ([]*ledger, error) {
	now := c.Channel.now()
	due, err := c.dueInStore(ctx, store, now)
	c.mu.Lock()
	ledgers := slices.SortedFunc(maps.Values(c.ledgers), func(a, b *ledger) int { return cmp.Compare(a.key, b.key) })
	c.mu.Unlock()
	for _, l := range ledgers {
		if errors.Is(err, errStore) {
			store = nil // it is not asked once for each suite
		}
		if store == nil || due[l.key] || l.hasUnsaved() || len(l.unsent()) > 0 {
			err = errors.Join(err, l.update(ctx, store, now, func(s *state) { c.remind(s, l.key, now) }))
		}
	}
	return ledgers, err
}

// dueInStore finds the keys that have a message or a reminder to send, and opens their ledgers.
func (c *courier) dueInStore(ctx context.Context, store history.Store, now time.Time) (due map[string]bool, err error) {
	if store == nil {
		return nil, nil
	}
	ctx, cancel := forStore(ctx)
	defer cancel()
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: c.topic(), Latest: true})
	if err != nil {
		return nil, storeError(err)
	}
	due = map[string]bool{}
	for _, note := range notes {
		s, decodeErr := decodeState(note)
		if c.remind(&s, note.Key, now); decodeErr == nil && len(s.Unsent) > 0 {
			due[c.ledger(note.Key).key] = true
		}
		err = errors.Join(err, decodeErr)
	}
	return due, err
}

func (c *courier) remind(s *state, key string, now time.Time) {
	var findings []Finding
	for _, rule := range slices.Sorted(maps.Keys(s.Open)) {
		if in := s.Open[rule]; c.reminderDue(in, now) {
			f := in.Latest
			f.Reminder, in.ToldAt = true, now
			findings, s.Open[rule] = append(findings, f), in
		}
	}
	if len(findings) == 0 {
		return
	}
	if c.Digest {
		key = "" // so that the reminders of all suites share an ID, and go as one
	}
	s.queue(reminderOf(messageID(c.Name, key, now.Format(time.RFC3339Nano)), findings, now))
}

// keepRefused is how long a message that the service refuses is offered again, in case the cause is a
// wrong token that gets put right. Kept for ever, such messages would use up the channel's rate.
const keepRefused = 7 * 24 * time.Hour

// deliver sends what the ledgers hold, oldest first, and last the digest of a batch that has just ended.
func (c *courier) deliver(ctx context.Context, store history.Store, ledgers []*ledger, digest *Message) error {
	var errs []error
	send := func(p parcel, m Message) (goOn bool) {
		m.To = c.To
		err := c.Channel.Send(ctx, m)
		refused := err != nil && !errors.Is(err, errPassing)
		if err == nil || errors.Is(err, errPartial) || (refused && c.Channel.now().Sub(m.Time) > keepRefused) {
			for _, l := range p.ledgers {
				if err := l.update(ctx, store, c.Channel.now(), func(s *state) { s.strike(m.ID) }); err != nil {
					errs, store = append(errs, err), nil
				}
			}
		}
		if err != nil && !slices.ContainsFunc(errs, func(e error) bool { return e.Error() == err.Error() }) {
			errs = append(errs, err)
		}
		// A message that is refused for good must not keep back those after it.
		return err == nil || refused
	}
	sendIfFree := func(p parcel) (goOn bool) {
		if !c.hold(p.id) {
			return true
		}
		defer c.release(p.id)
		p = gather(p.id, p.ledgers) // another run may have sent it meanwhile
		return len(p.parts) == 0 || send(p, p.message())
	}
	for _, p := range parcels(ledgers) {
		if !sendIfFree(p) {
			return errors.Join(errs...)
		}
	}
	if digest != nil {
		if p := gather(digest.ID, ledgers); len(p.parts) > 0 || c.Heartbeat {
			digest.Findings = p.findings()
			send(p, *digest)
		}
	}
	return errors.Join(errs...)
}
