package notify_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
)

var teams = service{
	name: "Teams", open: unsigned(notify.Teams), windows: []window{{25, 5 * time.Minute}, {4, time.Second}},
	read: readTeams, tooFast: answer(429, "%s"), fault: answer(400, "%s"),
}

// readTeams refuses a TextBlock with anything but mentions, because the service reads it as Markdown.
func readTeams(_ *http.Request, body []byte) (p post, fault string) {
	var m struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body          []struct {
					Type, Text, Spacing string
					Inlines             []struct{ Type, Text string }
				}
				Actions []struct{ Type, URL string }
				Msteams struct {
					Entities []struct {
						Type, Text string
						Mentioned  struct{ ID, Name string }
					}
				}
			}
		}
	}
	if json.Unmarshal(body, &m) != nil || m.Type != "message" || len(m.Attachments) != 1 || len(body) > 28_000 {
		return p, "bad body"
	}
	card := m.Attachments[0].Content
	if m.Attachments[0].ContentType != "application/vnd.microsoft.card.adaptive" || card.Type != "AdaptiveCard" {
		return p, "not a card"
	}
	var tags []string
	for _, e := range card.Msteams.Entities {
		if e.Type == "mention" && e.Mentioned.Name != "" {
			tags = append(tags, e.Text)
			p.mentions = append(p.mentions, e.Mentioned.ID)
		}
	}
	var shownTags string
	for _, b := range card.Body {
		switch {
		case b.Type == "TextBlock":
			shownTags += b.Text
		case b.Type != "RichTextBlock" || len(b.Inlines) != 1 || b.Inlines[0].Type != "TextRun":
			return p, "unknown element"
		case b.Spacing == "None":
			p.text += "\n" + b.Inlines[0].Text
		default:
			p.text += "\n\n" + b.Inlines[0].Text
		}
	}
	if shownTags != strings.Join(tags, " ") {
		return p, "the mentions do not match the text"
	}
	for _, a := range card.Actions {
		p.text += fmt.Sprintf("\n[%s %s]", a.Type, a.URL)
	}
	p.text = strings.TrimSpace(p.text)
	return p, ""
}

func TestTeamsMentionsOnlyItsRecipients(t *testing.T) {
	people := []string{"o'neil@example.com", "0a1b2c3d-0000-4000-8000-0123456789ab"}
	srv, c := teams.onLoopback(t, notify.To(people...))
	title := "**a** [b](c) <at>o'neil@example.com</at> {{DATE(2026-01-05T00:00:00Z)}}"
	require.NoError(t, c.Send(t.Context(), notify.Message{Title: title}))
	want := "**a** [b](c) ＜at>o'neil@example.com</at> { {DATE(2026-01-05T00:00:00Z)}}"
	assert.Equal(t, []post{{want, people}}, srv.posts)

	for _, person := range []string{notify.Everyone, "ann", "a</at>@example.com"} {
		_, err := notify.Teams("http://127.0.0.1/", notify.To(person))
		assert.ErrorContains(t, err, "cannot be mentioned")
	}
}

func TestTeamsHasAButtonForOneRun(t *testing.T) {
	srv, c := teams.onLoopback(t, notify.WithTemplate("{{.Title}}"))
	const link = "https://example.com/runs/1"
	for _, findings := range [][]notify.Finding{{{URL: link}, {URL: link}}, {{URL: link}, {}}, {{URL: "file:///x"}}} {
		require.NoError(t, c.Send(t.Context(), notify.Message{Title: "t", Findings: findings}))
	}
	assert.Equal(t, []post{{text: "t\n[Action.OpenUrl " + link + "]"}, {text: "t"}, {text: "t"}}, srv.posts)
}

func TestTeamsKeepsToItsSizeAndRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv, c := teams.inMemory(t, notify.WithRetries(0, 0))
		for range 26 {
			require.NoError(t, c.Notify(t.Context(), blocked()))
		}
		assert.Equal(t, blockedText, srv.posts[0].text)
		assert.Equal(t, 5*time.Minute, srv.times[25].Sub(srv.times[0]))

		var results []dq.Result
		for i := range 100 {
			results = append(results, result(fmt.Sprint("规则", i), dq.StatusFailed))
		}
		require.NoError(t, c.Notify(t.Context(), notification(results...)))
		text := srv.posts[26].text
		assert.Contains(t, text, fmt.Sprintf("and %d more findings", 100-strings.Count(text, "Owner: ann")))
	})
}

func TestTeamsJudgesTheReply(t *testing.T) {
	srv, c := teams.onLoopback(t)
	srv.script = []http.HandlerFunc{reply(429, ""), reply(202, ""), reply(200, "Sign in"), reply(401, "bad "+token)}
	require.NoError(t, c.Notify(t.Context(), blocked()))
	assert.ErrorContains(t, c.Notify(t.Context(), blocked()), "Sign in")
	assert.EqualError(t, c.Notify(t.Context(), blocked()), "Teams: the server answered 401 Unauthorized: bad ***")
}
