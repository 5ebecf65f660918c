package notify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Each run of a batch stores its part of the digest with its own open alerts. When the batch has ended, one write moves
// the parts into a message in the ledger of digests. So after any crash, each part is in exactly one digest.

// digestsKey is the key of that ledger. It is part of the stored format.
const digestsKey = "digests"

// endedBatch is a batch that has just ended, with the reports that the route follows.
type endedBatch struct {
	id      string
	reports []*dq.Report
}

// makeDigests joins the parts of the batches that are no longer running in this process.
func (c *sender) makeDigests(ctx context.Context, store history.Store, ended *endedBatch) error {
	isReady := func(m unsent) bool {
		return m.Batch != "" && (!c.isHeld(m.Batch) || (ended != nil && m.Batch == ended.id))
	}
	sources := slices.DeleteFunc(c.openLedgers(), func(l *ledger) bool {
		return !slices.ContainsFunc(l.snapshot().Unsent, isReady)
	})
	needsHeartbeat := c.Heartbeat && ended != nil && len(ended.reports) > 0
	if len(sources) == 0 && !needsHeartbeat {
		return nil
	}
	now := c.Channel.now()
	var taken []string
	var readErr error
	err := c.ledger(digestsKey).update(ctx, store, now, func(s *state) {
		taken = slices.Concat(lists.Map(s.Unsent, func(m unsent) []string { return m.Parts })...)
		var parts []unsent
		for _, l := range sources {
			if readErr == nil { // Another process may have used the parts, so they are read after the digests.
				readErr = l.update(ctx, store, now, func(*state) {})
			}
			isOther := func(m unsent) bool { return !isReady(m) || slices.Contains(taken, m.ID) }
			parts = append(parts, slices.DeleteFunc(l.snapshot().Unsent, isOther)...)
		}
		for _, digest := range c.digestsOf(parts, ended, now) {
			s.queue(digest)
			taken = append(taken, digest.Parts...)
		}
	})
	if err = cmp.Or(err, readErr); err != nil {
		store = nil
	}
	for _, l := range sources {
		if removeErr := l.update(ctx, store, now, func(s *state) { s.remove(taken...) }); removeErr != nil {
			err, store = errors.Join(err, removeErr), nil
		}
	}
	return err
}

// digestsOf makes a digest for each batch and owner. Its ID comes from those of its parts.
func (c *sender) digestsOf(parts []unsent, ended *endedBatch, now time.Time) (digests []unsent) {
	type addressee struct{ batch, owner string }
	addresseeOf := func(m unsent) addressee { return addressee{m.Batch, m.Owner} }
	addressees := lists.Map(parts, addresseeOf)
	hasReports := ended != nil && len(ended.reports) > 0
	if hasReports && c.Heartbeat {
		addressees = append(addressees, addressee{batch: ended.id})
	}
	for _, a := range lists.Distinct(addressees) {
		own := slices.DeleteFunc(slices.Clone(parts), func(m unsent) bool { return addresseeOf(m) != a })
		digest := unsent{Message: joined(own), Owner: a.owner}
		digest.Parts = lists.Map(own, func(m unsent) string { return m.ID })
		about := slices.Concat([]string{c.Name, a.batch}, digest.Parts)
		if hasReports && a == (addressee{batch: ended.id}) {
			digest.sumUp(ended.reports)
			digest.Time = now
			if len(own) == 0 { // A heartbeat must differ from that of an earlier attempt.
				about = append(about, lists.Map(ended.reports, func(r *dq.Report) string { return r.ID })...)
			}
		}
		digest.ID = messageID(about...)
		digests = append(digests, digest)
	}
	return digests
}

// joined makes one message of some parts. Unlike [Message.sumUp], it cannot count the suites that had no findings.
func joined(parts []unsent) (m Message) {
	if len(parts) == 0 {
		return m
	}
	m = parts[0].Message
	if len(parts) == 1 {
		return m
	}
	m.Findings = nil
	for _, part := range parts {
		m.Status = worse(m.Status, part.Status)
		m.Findings = append(m.Findings, part.Findings...)
	}
	worstFirst(m.Findings)
	suites := phrase.Count(len(parts), "%d suite", "%d suites")
	m.setTitle(phrase.New("Findings in %s: %s", suites, display.LoudStatus(m.Status)).In, m.Findings)
	return m
}

func worse(a, b dq.Status) dq.Status {
	if status.Rank(string(b)) < status.Rank(string(a)) {
		return b
	}
	return a
}

// sumUp sets the title, the status and the language of the message about a batch's runs.
func (m *Message) sumUp(reports []*dq.Report) {
	m.Status = dq.StatusDisabled
	counts := map[dq.Status]int{}
	for _, r := range reports {
		m.Status = worse(m.Status, r.Status)
		counts[r.Status]++
	}
	m.setTitle(display.Batch(m.Status, counts).In, nil)
	m.wording.Language = phrase.Language(reports[0].Language)
}

// summaryOf returns a short line for each suite. It returns nil if there is only one. The worst come first and, among
// those, the rarest kinds of trouble, so that a summary that is too long does not lose the one suite that differs.
func summaryOf(findings []Finding, l phrase.Language) (lines []string) {
	nameOf := func(f Finding) string { return shortName(f.Suite, f.Series) }
	names := lists.Distinct(lists.Map(findings, nameOf))
	if len(names) < 2 {
		return nil
	}
	bySuite := map[string][]Finding{}
	for _, f := range findings {
		bySuite[nameOf(f)] = append(bySuite[nameOf(f)], f)
	}
	trouble, suitesWith := map[string]string{}, map[string]int{}
	for name, own := range bySuite {
		trouble[name] = phrase.List(lists.Distinct(labelsOf(own, l))).In(l)
		suitesWith[trouble[name]]++
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(bySuite[a][0].rank()-bySuite[b][0].rank(), suitesWith[trouble[a]]-suitesWith[trouble[b]])
	})
	for _, name := range names {
		text := phrase.Clauses(phrase.Plain(trouble[name]), holdsUpText(bySuite[name]))
		lines = append(lines, l.Sprintf("%s: %s", name, text))
	}
	return lines
}

func holdsUpText(findings []Finding) phrase.Text {
	var n int
	for _, f := range findings {
		if !f.Recovered {
			n += len(f.HoldsUp)
		}
	}
	if n == 0 {
		return phrase.Text{}
	}
	return phrase.New("holds up %d", n)
}

func reminderOf(findings []Finding, now time.Time) Message {
	worstFirst(findings)
	findings = bySuiteCause(findings)
	first := findings[0]
	worst := dq.StatusWarned
	if first.blocks() {
		worst = dq.StatusBlocked
	}
	m := Message{Time: now, Status: worst, Findings: findings, wording: wording{Language: first.wording.Language}}
	m.setTitle(phrase.New("%s: still %s", shortName(first.Suite, first.Series), display.LoudStatus(worst)).In, findings)
	return m
}
