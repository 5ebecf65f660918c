package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/status"
)

// messageGroup holds the unsent messages that share an ID. That is one message, or for a digest one from each suite.
type messageGroup struct {
	id      string
	parts   []Message
	ledgers []*ledger // the ledgers that hold the parts
}

// messageGroups lists the unsent messages of the ledgers, oldest first.
func messageGroups(ledgers []*ledger) []messageGroup {
	var all []messageGroup
	places := map[string]int{}
	for _, l := range ledgers {
		for _, m := range l.unsent() {
			at, seen := places[m.ID]
			if !seen {
				at = len(all)
				places[m.ID] = at
				all = append(all, messageGroup{id: m.ID})
			}
			p := &all[at]
			p.parts = append(p.parts, m)
			if len(p.ledgers) == 0 || p.ledgers[len(p.ledgers)-1] != l {
				p.ledgers = append(p.ledgers, l)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b messageGroup) int { return a.parts[0].Time.Compare(b.parts[0].Time) })
	return all
}

func gather(id string, ledgers []*ledger) messageGroup {
	for _, p := range messageGroups(ledgers) {
		if p.id == id {
			return p
		}
	}
	return messageGroup{id: id}
}

func (p messageGroup) findings() (all []Finding) {
	for _, part := range p.parts {
		all = append(all, part.Findings...)
	}
	worstFirst(all)
	return all
}

// message joins the parts. Unlike [digestOf], it cannot count the suites that had no findings.
func (p messageGroup) message() Message {
	m := p.parts[0]
	if len(p.parts) == 1 {
		return m
	}
	for _, part := range p.parts {
		m.Status = worse(m.Status, part.Status)
	}
	m.Findings = p.findings()
	suites := display.Count(len(p.parts), "suite")
	m.Title = fmt.Sprintf("Findings in %s: %s%s", suites, strings.ToUpper(string(m.Status)), tally(m.Findings))
	return m
}

func worse(a, b dq.Status) dq.Status {
	if status.Rank(string(b)) < status.Rank(string(a)) {
		return b
	}
	return a
}

// digestOf returns the message about a batch's runs. The caller adds the findings.
func digestOf(id string, reports []*dq.Report, now time.Time) Message {
	worst := dq.StatusDisabled
	counts := map[dq.Status]int{}
	for _, r := range reports {
		worst = worse(worst, r.Status)
		counts[r.Status]++
	}
	return Message{ID: id, Time: now, Title: display.Batch(worst, counts), Status: worst}
}

func reminderOf(id string, findings []Finding, now time.Time) Message {
	worstFirst(findings)
	first := findings[0]
	status := dq.StatusWarned
	if first.blocks() {
		status = dq.StatusBlocked
	}
	suite := cut(suiteName(first.Suite, first.Series), maxTitle/2)
	title := suite + ": still " + strings.ToUpper(string(status)) + tally(findings)
	return Message{ID: id, Time: now, Title: title, Status: status, Findings: findings}
}
