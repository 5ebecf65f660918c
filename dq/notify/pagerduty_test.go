package notify_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/rules"
)

const routingKey = "0123456789abcdef0123456789abcdef"

type pagerEvent struct {
	RoutingKey string `json:"routing_key"`
	Action     string `json:"event_action"`
	Key        string `json:"dedup_key"`
	Payload    struct{ Summary, Source, Severity string }
	Links      []struct{ Href string }
}

func (e pagerEvent) valid() bool {
	p := e.Payload
	complete := p.Summary != "" && utf8.RuneCountInString(p.Summary) <= 1024 && p.Source != "" &&
		slices.Contains([]string{"critical", "error", "warning", "info"}, p.Severity)
	return e.RoutingKey == routingKey && e.Key != "" && len(e.Key) <= 255 &&
		(e.Action == "resolve" || (e.Action == "trigger" && complete))
}

// eventsAPI checks events as the Events API v2 does. It answers the requests in failures with their status.
type eventsAPI struct {
	failures map[int]int
	requests int
	events   []pagerEvent
}

func (a *eventsAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.requests++
	var e pagerEvent
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 512<<10)).Decode(&e)
	switch status := a.failures[a.requests]; {
	case status != 0:
		http.Error(w, "not for "+e.RoutingKey, status)
	case err != nil || !e.valid():
		http.Error(w, "invalid event", http.StatusBadRequest)
	default:
		a.events = append(a.events, e)
		w.WriteHeader(http.StatusAccepted)
	}
}

// RoundTrip serves without a socket, for tests on a fake clock.
func (a *eventsAPI) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	a.ServeHTTP(w, r)
	return w.Result(), nil
}

func (a *eventsAPI) channel(t *testing.T, options ...notify.Option) *notify.Channel {
	options = append(options, notify.WithPagerDutyURL(listen(t, a)), notify.WithRetries(1, time.Millisecond))
	c, err := notify.PagerDuty(routingKey, options...)
	require.NoError(t, err)
	return c
}

// openIncidents returns the summary of each incident that has not been resolved.
func (a *eventsAPI) openIncidents() []string {
	open := map[string]string{}
	for _, e := range a.events {
		open[e.Key] = e.Payload.Summary
		if e.Action == "resolve" {
			delete(open, e.Key)
		}
	}
	return slices.Sorted(maps.Values(open))
}

func failedRules(n int) notify.Message {
	m := notify.Message{ID: "m", Title: "orders", Status: dq.StatusBlocked}
	for i := range n {
		f := notify.Finding{Suite: "orders", Period: "1d", Rule: fmt.Sprint("r", i), Status: dq.StatusFailed}
		m.Findings = append(m.Findings, f)
	}
	return m
}

func TestPagerDutyJoinsTheFindingsOfARule(t *testing.T) {
	api := &eventsAPI{}
	c := api.channel(t)
	assert.True(t, notify.ChannelResolves(c))
	m := failedRules(1)
	m.Findings = slices.Repeat(m.Findings, 7)
	m.Findings[0].BusinessTime = time.Date(2026, 1, 7, 0, 0, 0, 0, time.UTC)
	m.Findings[1].Suite = "other"
	m.Findings[2].Series = "other"
	m.Findings[3].Period = "1h"
	m.Findings[4].Rule = "other"
	m.Findings[5].BusinessTime = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	m.Findings[6].BusinessTime = time.Date(2026, 1, 6, 0, 0, 0, 0, time.UTC)
	m.Findings[6].Recovered = true
	require.NoError(t, c.Send(t.Context(), m))
	actions := map[string][]string{}
	for _, e := range api.events {
		actions[e.Key] = append(actions[e.Key], e.Action)
	}
	assert.Len(t, actions, 5)
	// A change to this key would leave users' incidents open.
	assert.Equal(t, []string{"trigger", "resolve", "trigger"}, actions["msg_d872ac7b777a1cc8c3740114"])
}

func TestPagerDutyDescribesEachFinding(t *testing.T) {
	api := &eventsAPI{}
	m := failedRules(5)
	m.Findings[0].Detail = "3 rows"
	m.Findings[0].URL = "https://example.com/run"
	m.Findings[0].Runbook = "https://example.com/book"
	m.Findings[1].Status = dq.StatusError
	m.Findings[1].Runbook = "ask Ann"
	m.Findings[2].Status = dq.StatusWarned
	m.Findings[3].Strength = rules.Weak
	m.Findings[4].Detail = strings.Repeat("数", 200_000)
	require.NoError(t, api.channel(t).Send(t.Context(), m))
	var severities []string
	for _, e := range api.events {
		severities = append(severities, e.Payload.Severity)
	}
	require.Equal(t, []string{"critical", "error", "warning", "warning", "critical"}, severities)
	assert.Equal(t, "Bad data: r0 in orders: 3 rows", api.events[0].Payload.Summary)
	assert.Equal(t, "[{https://example.com/run} {https://example.com/book}]", fmt.Sprint(api.events[0].Links))
	assert.Empty(t, api.events[1].Links)

	brief := notify.WithTemplate("{{range .Findings}}See {{.Rule}}{{end}}")
	require.NoError(t, api.channel(t, brief).Send(t.Context(), failedRules(2)))
	assert.Equal(t, "See r1", api.events[6].Payload.Summary)
}

func TestPagerDutyTriggersForATitleButNotForAHeartbeat(t *testing.T) {
	api := &eventsAPI{}
	c := api.channel(t)
	for _, status := range []dq.Status{dq.StatusPassed, dq.StatusWarned, dq.StatusDisabled, ""} {
		require.NoError(t, c.Send(t.Context(), notify.Message{ID: "late", Title: "No run", Status: status}))
	}
	require.Len(t, api.events, 1)
	assert.Equal(t, "late", api.events[0].Key)
	assert.Equal(t, "No run", api.events[0].Payload.Summary)
}

func TestPagerDutyLosesNoFindingToAnotherOnesError(t *testing.T) {
	api := &eventsAPI{failures: map[int]int{1: 429, 3: 500, 5: 400}}
	err := api.channel(t).Send(t.Context(), failedRules(4))
	assert.ErrorIs(t, err, notify.ErrChannelPartial)
	assert.ErrorContains(t, err, "not for ***")
	assert.Len(t, api.events, 3)

	api = &eventsAPI{failures: map[int]int{1: 400, 2: 400}}
	err = api.channel(t).Send(t.Context(), failedRules(2))
	require.Error(t, err)
	assert.NotErrorIs(t, err, notify.ErrChannelPartial)

	_, err = notify.PagerDuty(" ", notify.WithPagerDutyURL("http://127.0.0.1/"))
	assert.ErrorContains(t, err, "the routing key is empty")
}

func TestPagerDutyContinuesAMessageThatRanOutOfTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const findings = 510
		api := &eventsAPI{}
		client := &http.Client{Transport: api}
		c, err := notify.PagerDuty(routingKey, notify.WithPagerDutyURL("http://127.0.0.1/"), notify.WithClient(client))
		require.NoError(t, err)
		send := func() error {
			ctx, cancel := context.WithTimeout(t.Context(), 150*time.Second)
			defer cancel()
			return c.Send(ctx, failedRules(findings))
		}
		require.ErrorIs(t, send(), notify.ErrChannelTemporary)
		require.NoError(t, send())
		keys := map[string]bool{}
		for _, e := range api.events {
			keys[e.Key] = true
		}
		assert.Len(t, keys, findings)
		assert.Equal(t, findings, api.requests)
	})
}
