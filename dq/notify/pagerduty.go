package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// PagerDuty returns a channel that sends one event for each finding to the Events API v2. The routing
// key is the integration key of a PagerDuty service, which decides who is called, so [To] has no effect.
//
// The findings of one rule, suite, series and period length join one incident. A [Router] resolves it
// when the rule passes. A message without findings opens an incident of its own, unless its status is
// passed, warned or disabled.
func PagerDuty(routingKey string, options ...Option) (*Channel, error) {
	p := &pagerDuty{key: strings.TrimSpace(routingKey), accepted: map[eventID]time.Time{}}
	var err error
	p.channel, err = newChannel(phrase.Plain("PagerDuty"), options, func(c config) (service, error) {
		if p.key == "" {
			return service{}, phrase.Errorf("the routing key is empty")
		}
		u, err := parseURL(c.pagerDutyURL)
		if err != nil {
			return service{}, err
		}
		p.url = u
		return service{
			rates: []rate{{120, time.Minute}}, secrets: secretsOf(u, p.key), attempt: p.attempt, resolves: true,
		}, nil
	})
	return p.channel, err
}

// WithPagerDutyURL sets the address to which [PagerDuty] sends events. An account in the EU needs
// https://events.eu.pagerduty.com/v2/enqueue. The default is https://events.pagerduty.com/v2/enqueue.
// Other channels ignore this option.
func WithPagerDutyURL(url string) Option { return option(func(c *config) { c.pagerDutyURL = url }) }

const defaultPagerDutyURL = "https://events.pagerduty.com/v2/enqueue"

type pagerDuty struct {
	channel *Channel
	key     string
	url     *url.URL

	// accepted has the events of unfinished messages. Without it, a message with more findings than the
	// rate allows in one delivery would start again each time, and never reach its last finding.
	mu       sync.Mutex
	accepted map[eventID]time.Time
}

// incident is what makes findings join one incident.
type incident struct{ suite, series, period, rule string }

func incidentOf(f Finding) incident { return incident{f.Suite, f.Series, f.Period, f.Rule} }

// key must stay the same in later versions, or they could not resolve the incidents that are open.
func (i incident) key() string { return messageID(i.suite, i.series, i.period, i.rule) }

type eventID struct {
	incident
	message, run string
	businessTime int64
	recovered    bool
}

func eventIDOf(m Message, f Finding) eventID {
	return eventID{incidentOf(f), m.ID, f.RunID, f.BusinessTime.Unix(), f.Recovered}
}

// attempt sends only the next event, so that each event is paced and retried by itself.
func (p *pagerDuty) attempt(ctx context.Context, d draft) error {
	if len(d.Findings) == 0 {
		return p.sendTitle(ctx, d)
	}
	findings := p.unsent(d.Message)
	result := progress{delivered: len(findings) < len(d.Findings)}
	if len(findings) > 0 {
		i := nextFinding(findings)
		err := p.sendFinding(ctx, d.Message, findings[i])
		if errors.Is(err, errTemporary) {
			return err
		}
		if err == nil {
			p.remember(eventIDOf(d.Message, findings[i]))
			result.delivered = true
		}
		result.refused = err
		d.Findings = slices.Delete(findings, i, i+1)
	}
	if len(findings) > 1 {
		result.rest = &d
	} else {
		p.forget(d.ID)
	}
	return result
}

// nextFinding chooses the earliest period of the first finding's incident. A message has its recoveries
// at the end, and in that order an old recovery would resolve a newer failure.
func nextFinding(findings []Finding) (next int) {
	for i, f := range findings {
		if incidentOf(f) == incidentOf(findings[0]) && f.BusinessTime.Before(findings[next].BusinessTime) {
			next = i
		}
	}
	return next
}

func (p *pagerDuty) unsent(m Message) []Finding {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.Findings), func(f Finding) bool {
		_, accepted := p.accepted[eventIDOf(m, f)]
		return accepted
	})
}

func (p *pagerDuty) remember(id eventID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.accepted[id] = time.Now()
}

// forget removes the events of a finished message, and those of messages that nobody sent again.
func (p *pagerDuty) forget(message string) {
	const keep = 48 * time.Hour
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.accepted, func(id eventID, at time.Time) bool {
		return id.message == message || time.Since(at) > keep
	})
}

// These are the limits of the Events API, in characters and for the whole event in bytes.
const (
	maxSummary = 1024
	maxField   = 255
	maxEvent   = 512_000
)

func (p *pagerDuty) sendTitle(ctx context.Context, d draft) error {
	if !needsAttention(d.Status) || d.Status == dq.StatusWarned {
		return nil
	}
	severity := "error"
	if d.Status == dq.StatusBlocked {
		severity = "critical"
	}
	key := d.ID
	if len(key) > maxField {
		key = messageID(key)
	}
	title, _ := d.titleAndBody()
	payload := object{
		"summary": cmp.Or(title, "Assay"), "source": "Assay", "severity": severity,
		"timestamp": d.Time.UTC().Format(time.RFC3339), "custom_details": object{"text": cut(d.text, maxEvent/10)},
	}
	return p.post(ctx, p.trigger(key, payload))
}

func (p *pagerDuty) sendFinding(ctx context.Context, m Message, f Finding) error {
	key := incidentOf(f).key()
	if f.Recovered {
		return p.post(ctx, object{"routing_key": p.key, "event_action": "resolve", "dedup_key": key})
	}
	summary, err := p.summary(m, f)
	if err != nil {
		return err
	}
	payload := object{
		"summary": summary, "source": cut(cmp.Or(f.Table, f.Suite, "Assay"), maxField), "severity": severityOf(f),
		"group": cut(display.Suite(f.Suite, f.Series), maxField), "class": f.label().String(),
		"timestamp": m.Time.UTC().Format(time.RFC3339), "custom_details": f,
	}
	event := p.trigger(key, payload)
	event["links"] = linksOf(f)
	if len(encode(event)) > maxEvent {
		payload["custom_details"] = object{"omitted": m.wording.shown.Sprintf("the finding is too large")}
	}
	return p.post(ctx, event)
}

func (p *pagerDuty) trigger(key string, payload object) object {
	return object{
		"routing_key": p.key, "event_action": "trigger", "dedup_key": key, "client": "Assay", "payload": payload,
	}
}

// summary names the finding, because the default title is the same for all findings of a message.
func (p *pagerDuty) summary(m Message, f Finding) (string, error) {
	shown := f.forPeople()
	standard := m.wording.shown.Sprintf("%s: %s in %s: %s", f.Label(), shown.Rule, f.Place(), shown.Detail)
	standard = cut(display.Line(standard), maxSummary)
	if p.channel.text == defaultTemplate {
		return standard, nil
	}
	m.Findings = []Finding{f}
	d, err := p.channel.write(m, 1)
	title, _ := d.titleAndBody()
	return cmp.Or(title, standard), err
}

func severityOf(f Finding) string {
	switch {
	case !f.blocks():
		return "warning"
	case f.Status == dq.StatusError:
		return "error"
	}
	return "critical"
}

func linksOf(f Finding) []object {
	links := []object{}
	if isLink(f.URL) {
		links = append(links, object{"href": f.URL, "text": f.wording.shown.Sprintf("Open the run")})
	}
	if isLink(f.Runbook) {
		links = append(links, object{"href": f.Runbook, "text": f.wording.shown.Sprintf("Runbook")})
	}
	return links
}

func (p *pagerDuty) post(ctx context.Context, event object) error {
	r, err := p.channel.postJSON(ctx, p.url, nil, encode(event))
	if err != nil || r.status == http.StatusAccepted {
		return err
	}
	return r.refusal(phrase.Plain(strings.TrimSpace(string(r.body))), false)
}
