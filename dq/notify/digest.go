package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
)

// parcel is the unsent messages that share an ID: one, or for a digest one from each suite.
type parcel struct {
	id      string
	parts   []Message
	ledgers []*ledger // that hold them
}

// parcels lists what the ledgers have to send, oldest first.
func parcels(ledgers []*ledger) []parcel {
	var all []parcel
	places := map[string]int{}
	for _, l := range ledgers {
		for _, m := range l.unsent() {
			at, seen := places[m.ID]
			if !seen {
				at, places[m.ID], all = len(all), len(all), append(all, parcel{id: m.ID})
			}
			p := &all[at]
			if p.parts = append(p.parts, m); len(p.ledgers) == 0 || p.ledgers[len(p.ledgers)-1] != l {
				p.ledgers = append(p.ledgers, l)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b parcel) int { return a.parts[0].Time.Compare(b.parts[0].Time) })
	return all
}

func gather(id string, ledgers []*ledger) parcel {
	for _, p := range parcels(ledgers) {
		if p.id == id {
			return p
		}
	}
	return parcel{id: id}
}

func (p parcel) findings() (all []Finding) {
	for _, part := range p.parts {
		all = append(all, part.Findings...)
	}
	worstFirst(all)
	return all
}

// message joins the parts. Unlike [digestOf] it cannot count the suites that had nothing to tell.
func (p parcel) message() Message {
	m := p.parts[0]
	if len(p.parts) == 1 {
		return m
	}
	for _, part := range p.parts {
		m.Status = worse(m.Status, part.Status)
	}
	m.Findings = p.findings()
	m.Title = fmt.Sprintf("Findings in %s: %s%s", display.Count(len(p.parts), "suite"), strings.ToUpper(string(m.Status)), tally(m.Findings))
	return m
}

func worse(a, b dq.Status) dq.Status {
	if a == dq.StatusPassed || b == dq.StatusBlocked {
		return b
	}
	return a
}

// digestOf gives the message about a batch's runs, as yet without findings.
func digestOf(id string, reports []*dq.Report, now time.Time) Message {
	status, counts := dq.StatusPassed, map[dq.Status]int{}
	for _, r := range reports {
		status = worse(status, r.Status)
		counts[r.Status]++
	}
	title := fmt.Sprintf("%s: %s (%d blocked, %d warned, %d passed)", display.Count(len(reports), "suite"),
		strings.ToUpper(string(status)), counts[dq.StatusBlocked], counts[dq.StatusWarned], counts[dq.StatusPassed])
	return Message{ID: id, Time: now, Title: title, Status: status}
}

func reminderOf(id string, findings []Finding, now time.Time) Message {
	worstFirst(findings)
	first, status := findings[0], dq.StatusWarned
	if first.blocks() {
		status = dq.StatusBlocked
	}
	title := cut(suiteName(first.Suite, first.Series), maxTitle/2) + ": still " + strings.ToUpper(string(status)) + tally(findings)
	return Message{ID: id, Time: now, Title: title, Status: status, Findings: findings}
}
