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

// sender sends the messages of one route, and keeps the route's state.
type sender struct {
	Route

	mu      sync.Mutex
	ledgers map[string]*ledger // by key
	held    map[string]bool    // the IDs of messages that are being sent, or whose batch has not ended
}

func newSender(r Route) *sender {
	return &sender{Route: r, ledgers: map[string]*ledger{}, held: map[string]bool{}}
}

func (c *sender) topic() string { return "alerts " + c.Name }

func (c *sender) ledger(key string) *ledger {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ledgers[key] == nil {
		c.ledgers[key] = &ledger{topic: c.topic(), key: key}
	}
	return c.ledgers[key]
}

func (c *sender) ledgerOf(r *dq.Report) *ledger {
	return c.ledger(keyOf(history.Key{Suite: r.Suite, Series: r.Series, Period: r.Period}))
}

// hold reserves a message ID. It returns false if the ID is already reserved.
func (c *sender) hold(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	free := !c.held[id]
	c.held[id] = true
	return free
}

func (c *sender) release(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.held, id)
}

func (c *sender) afterRun(ctx context.Context, n dq.Notification) error {
	report := n.Report
	now := c.Channel.now()
	if !c.follows(report) {
		return nil
	}
	id := messageID(c.Name, report.ID)
	gathering := c.Digest && n.Batch != ""
	if gathering {
		id = messageID(c.Name, n.Batch)
		c.hold(id)
	}
	l := c.ledgerOf(report)
	changesAlerts := report.Trigger != dq.TriggerTrial && !report.Backfill
	var renameErr error
	if changesAlerts {
		renameErr = c.followRenames(ctx, n, now)
	}
	err := l.update(ctx, n.History, now, func(s *state) {
		var toSend []Finding
		if !changesAlerts {
			_, toSend = c.advance(nil, report, now)
		} else {
			s.Open, toSend = c.advance(s.Open, report, now)
		}
		if len(toSend) > 0 || (c.Heartbeat && !gathering) {
			s.queue(messageOf(id, report, toSend))
		}
	})
	err = cmp.Or(err, renameErr)
	if gathering {
		return err
	}
	if c.Digest { // an unsent digest has parts in other suites' ledgers, and must be sent as one message
		return errors.Join(err, c.sendDue(ctx, n.History))
	}
	return errors.Join(err, c.deliver(ctx, n.History, []*ledger{l}, nil))
}

func (c *sender) afterBatch(ctx context.Context, n dq.BatchNotification) error {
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

func (c *sender) sendDue(ctx context.Context, store history.Store) error {
	ledgers, err := c.allLedgers(ctx, store)
	return errors.Join(err, c.deliver(ctx, store, ledgers, nil))
}

// allLedgers returns every ledger. It first updates those that have something due, and queues their reminders.
func (c *sender) allLedgers(ctx context.Context, store history.Store) ([]*ledger, error) {
	now := c.Channel.now()
	due, err := c.dueInStore(ctx, store, now)
	c.mu.Lock()
	ledgers := slices.SortedFunc(maps.Values(c.ledgers), func(a, b *ledger) int { return cmp.Compare(a.key, b.key) })
	c.mu.Unlock()
	for _, l := range ledgers {
		if errors.Is(err, errStore) {
			store = nil // do not call a failing store again for each suite
		}
		if store == nil || due[l.key] || l.hasUnsaved() || len(l.unsent()) > 0 {
			err = errors.Join(err, l.update(ctx, store, now, func(s *state) { c.remind(s, l.key, now) }))
		}
	}
	return ledgers, err
}

// dueInStore finds the keys that have a message or a reminder to send, and opens their ledgers.
func (c *sender) dueInStore(ctx context.Context, store history.Store, now time.Time) (due map[string]bool, err error) {
	if store == nil {
		return nil, nil
	}
	ctx, cancel := storeContext(ctx)
	defer cancel()
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: c.topic(), Latest: true})
	if err != nil {
		return nil, storeError(err)
	}
	due = map[string]bool{}
	for _, note := range notes {
		s, decodeErr := decodeState(note)
		c.remind(&s, note.Key, now)
		if decodeErr == nil && len(s.Unsent) > 0 {
			due[c.ledger(note.Key).key] = true
		}
		err = errors.Join(err, decodeErr)
	}
	return due, err
}

func (c *sender) remind(s *state, key string, now time.Time) {
	var findings []Finding
	for _, rule := range slices.Sorted(maps.Keys(s.Open)) {
		if alert := s.Open[rule]; c.reminderDue(alert, now) {
			f := alert.Latest
			f.Reminder = true
			findings = append(findings, f)
			alert.ReportedAt = now
			s.Open[rule] = alert
		}
	}
	if len(findings) == 0 {
		return
	}
	if c.Digest {
		key = "" // the reminders of all suites then share an ID, and are sent as one message
	}
	s.queue(reminderOf(messageID(c.Name, key, now.Format(time.RFC3339Nano)), findings, now))
}

// keepRefused is how long a message that the service refuses is retried, because the cause may be a
// wrong token that is corrected later. If such messages were kept forever, they would use up the rate limit.
const keepRefused = 7 * 24 * time.Hour

// deliver sends the unsent messages of the ledgers, oldest first. Then it sends the digest, if a batch has just ended.
func (c *sender) deliver(ctx context.Context, store history.Store, ledgers []*ledger, digest *Message) error {
	var errs []error
	send := func(p messageGroup, m Message) (proceed bool) {
		m.To = c.To
		err := c.Channel.Send(ctx, m)
		refused := err != nil && !errors.Is(err, errTemporary)
		if err == nil || errors.Is(err, errPartial) || (refused && c.Channel.now().Sub(m.Time) > keepRefused) {
			for _, l := range p.ledgers {
				if err := l.update(ctx, store, c.Channel.now(), func(s *state) { s.remove(m.ID) }); err != nil {
					errs = append(errs, err)
					store = nil
				}
			}
		}
		if (err == nil || errors.Is(err, errPartial)) && store != nil {
			if err := c.recordSent(ctx, store, m); err != nil {
				errs = append(errs, err)
			}
		}
		if err != nil && !slices.ContainsFunc(errs, func(e error) bool { return e.Error() == err.Error() }) {
			errs = append(errs, err)
		}
		// A message that is permanently refused must not block the later ones.
		return err == nil || refused
	}
	sendIfFree := func(p messageGroup) (proceed bool) {
		if !c.hold(p.id) {
			return true
		}
		defer c.release(p.id)
		p = gather(p.id, p.ledgers) // another run may have sent it meanwhile
		return len(p.parts) == 0 || send(p, p.message())
	}
	for _, p := range messageGroups(ledgers) {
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
