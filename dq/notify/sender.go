package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// sender sends the messages of one route, and keeps the route's state.
type sender struct {
	Route

	mu      sync.Mutex
	ledgers map[string]*ledger // by key
	held    map[string]bool    // the IDs of messages that are being sent, and of batches that have not ended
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

func (c *sender) openLedgers() []*ledger {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.ledgers), func(a, b *ledger) int { return cmp.Compare(a.key, b.key) })
}

// hold reserves an ID. It returns false if the ID is already reserved.
func (c *sender) hold(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	free := !c.held[id]
	c.held[id] = true
	return free
}

func (c *sender) isHeld(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.held[id]
}

func (c *sender) release(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.held, id)
}

// moment reads the silences. If it cannot, nothing is silenced.
func (c *sender) moment(ctx context.Context, store history.Store) (moment, error) {
	ctx, cancel := storeContext(ctx)
	defer cancel()
	silences, err := Silences(ctx, store)
	if err != nil {
		err = storeError(err)
	}
	return moment{Route: c.Route, now: c.Channel.now(), silences: silences}, err
}

func isStopped(r *dq.Report) bool {
	return slices.ContainsFunc(r.Results, func(result dq.Result) bool { return result.Reason == reason.Stopped })
}

func (c *sender) afterRun(ctx context.Context, n dq.Notification, english run, isNamedAbove bool) error {
	report := english.Report
	if !c.follows(report) {
		return nil
	}
	m := moment{Route: c.Route, now: c.Channel.now()}
	var silenceErr, renameErr error
	if slices.ContainsFunc(report.Results, func(r dq.Result) bool { return needsAttention(r.Status) }) {
		m, silenceErr = c.moment(ctx, n.History)
	}
	m.isNamedAbove = isNamedAbove
	var batch string
	if c.Digest && n.Batch != "" {
		batch = n.Batch
		c.hold(batch)
	}
	if changesAlerts(report) {
		renameErr = c.followRenames(ctx, n, m.now)
	}
	l := c.ledgerOf(report)
	err := l.update(ctx, n.History, m.now, func(s *state) { c.takeRun(s, l.key, m, english, batch) })
	err = cmp.Or(err, silenceErr, renameErr)
	switch {
	case batch != "":
		return err
	case c.Digest: // An unsent digest is older than this message, and must go first.
		return errors.Join(err, c.sendDue(ctx, n.History, nil))
	}
	return errors.Join(err, c.deliver(ctx, n.History, []*ledger{l}))
}

func changesAlerts(r *dq.Report) bool { return r.Trigger != dq.TriggerTrial && !r.Backfill }

// takeRun applies a run to the state of its suite. It ignores a run that only repeats an earlier one of its batch.
func (c *sender) takeRun(s *state, key string, m moment, report run, batch string) {
	outcome := []string{occasionOf(report.Report)}
	for _, r := range report.Results {
		outcome = append(outcome, r.ID, string(r.Status), string(r.Reason))
	}
	seen := messageID(outcome...)
	if outcome[0] != "" && slices.Contains(s.Seen, seen) {
		return
	}
	var toSend []Finding
	if changesAlerts(report.Report) {
		s.Open, toSend = m.advance(s.Open, report)
	} else {
		_, toSend = m.advance(nil, report)
	}
	isHeartbeat := c.Heartbeat && batch == "" && !isStopped(report.Report)
	if len(toSend) > 0 || isHeartbeat {
		c.queue(s, key, batch, toSend, func(own []Finding) Message { return messageOf("", report, own) })
	}
	if len(toSend) > 0 || isHeartbeat || len(s.Open) > 0 { // Most runs change nothing, and so store nothing.
		s.Seen = append(s.Seen[max(len(s.Seen)-maxSeen+1, 0):], seen)
	}
}

// queue adds a message for each owner of some findings, or only one if the route has no Lookup.
//
// Its ID comes from the route, the suite, the period and the number of the message, so every process gives it the same.
// It also comes from what the message says, because the numbers start again if the state is lost.
func (c *sender) queue(s *state, key, batch string, findings []Finding, write func([]Finding) Message) {
	ownerOf := func(f Finding) string {
		if c.Lookup == nil {
			return ""
		}
		return f.Owner
	}
	owners := lists.Distinct(lists.Map(findings, ownerOf))
	if len(owners) == 0 {
		owners = []string{""}
	}
	for _, owner := range owners {
		m := write(slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return ownerOf(f) != owner }))
		s.Sequence++
		about := []string{c.Name, key, strconv.Itoa(s.Sequence), m.Title}
		for _, f := range m.Findings {
			about = append(about, strconv.FormatInt(f.BusinessTime.Unix(), 10), f.Rule, f.Label())
			if f.Reminder {
				about = append(about, m.Time.UTC().Format(time.RFC3339Nano))
			}
		}
		m.ID = messageID(about...)
		s.queue(unsent{Message: m, Owner: owner, Batch: batch})
	}
}

// queueClosed tells a service with incidents of alerts that close without a run.
func (c *sender) queueClosed(s *state, key string, closed openAlerts) {
	if findings := c.resolutions(closed); len(findings) > 0 {
		c.queue(s, key, "", findings, func(own []Finding) Message {
			m := Message{Time: c.Channel.now(), Status: dq.StatusDisabled, Findings: own}
			m.wording.Language = own[0].wording.Language
			m.setTitle(phrase.New("%s: closed", shortName(own[0].Suite, own[0].Series)).In, nil)
			return m
		})
	}
}

// close closes every alert of a suite.
func (c *sender) close(ctx context.Context, store history.Store, l *ledger) error {
	return l.update(ctx, store, c.Channel.now(), func(s *state) {
		c.queueClosed(s, l.key, s.Open)
		s.Open, s.Followed = nil, nil
	})
}

func (c *sender) afterBatch(ctx context.Context, n dq.BatchNotification) error {
	if !c.Digest {
		return nil
	}
	defer c.release(n.Batch.ID)
	followed := slices.DeleteFunc(slices.Clone(n.Batch.Reports), func(r *dq.Report) bool { return !c.follows(r) })
	if len(followed) == 0 {
		return nil
	}
	return c.sendDue(ctx, n.History, &endedBatch{n.Batch.ID, slices.DeleteFunc(followed, isStopped)})
}

// sendDue queues the reminders and the digests that are due, and then sends every unsent message.
func (c *sender) sendDue(ctx context.Context, store history.Store, ended *endedBatch) error {
	m, err := c.moment(ctx, store)
	var stored map[string]state
	if err == nil && store != nil {
		stored, err = c.states(ctx, store)
	}
	due := map[string]bool{}
	for key, s := range stored {
		if len(s.Unsent) > 0 || len(m.due(s.Open)) > 0 {
			due[c.ledger(key).key] = true
		}
	}
	for _, l := range c.openLedgers() {
		if errors.Is(err, errStore) {
			store = nil // do not call a failing store again for each suite
		}
		if store == nil || due[l.key] || l.hasUnsaved() || len(l.snapshot().Unsent) > 0 {
			err = errors.Join(err, l.update(ctx, store, m.now, func(s *state) { c.remind(s, l.key, m) }))
		}
	}
	if errors.Is(err, errStore) {
		store = nil
	}
	return errors.Join(err, c.makeDigests(ctx, store, ended), c.deliver(ctx, store, c.openLedgers()))
}

// states returns the state of each suite that the store has, or that memory has if there is no store.
func (c *sender) states(ctx context.Context, store history.Store) (states map[string]state, err error) {
	states = map[string]state{}
	if store == nil {
		for _, l := range c.openLedgers() {
			states[l.key] = l.snapshot()
		}
		return states, nil
	}
	ctx, cancel := storeContext(ctx)
	defer cancel()
	notes, err := store.Notes(ctx, history.NoteQuery{Topic: c.topic(), Latest: true})
	if err != nil {
		return nil, storeError(err)
	}
	for _, note := range notes {
		s, decodeErr := decodeState(note)
		if decodeErr == nil {
			states[note.Key] = s
		}
		err = errors.Join(err, decodeErr)
	}
	return states, err
}

func (c *sender) remind(s *state, key string, m moment) {
	findings := m.due(s.Open)
	if len(findings) == 0 {
		return
	}
	var batch string
	if c.Digest {
		batch = "reminders" // The reminders of all suites are then sent as one message.
	}
	c.queue(s, key, batch, findings, func(own []Finding) Message { return reminderOf(own, m.now) })
}
