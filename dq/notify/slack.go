package notify

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// Slack returns a channel that posts to an incoming webhook. It mentions members (U…) and user groups (S…) by ID.
func Slack(url string, options ...Option) (*Channel, error) {
	return newChannel("Slack", options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		return service{
			rates: []rate{{1, time.Second}}, secrets: secretsOf(u), checkTo: checkMentions, fits: fitsSlack,
			attempt: func(ctx context.Context, d draft) error {
				r, err := c.postJSON(ctx, u, nil, slackBody(d))
				text := strings.TrimSpace(string(r.body))
				if err != nil || (r.status == http.StatusOK && text == "ok") {
					return err
				}
				return r.refusal(text, false)
			},
		}, nil
	})
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackSections returns a section for each paragraph.
func slackSections(d draft) []string {
	paragraphs := strings.Split(slackEscaper.Replace(d.text), "\n\n")
	return slices.DeleteFunc(paragraphs, func(s string) bool { return strings.TrimSpace(s) == "" })
}

func fitsSlack(d draft) bool {
	const maxSection, maxBlocks, maxTotal = 3000, 50, 40_000
	sections := slackSections(d)
	return len(sections) < maxBlocks && len(slackBody(d)) <= maxTotal && // one block is kept for mentions
		!slices.ContainsFunc(sections, func(s string) bool { return len(utf16.Encode([]rune(s))) > maxSection })
}

func slackBody(d draft) []byte {
	var blocks []object
	for _, text := range slackSections(d) {
		content := object{"type": "plain_text", "text": text, "emoji": false}
		blocks = append(blocks, object{"type": "section", "text": content})
	}
	var people []string
	for _, id := range d.To {
		switch {
		case id == Everyone:
			people = append(people, "<!channel>")
		case strings.HasPrefix(id, "S"):
			people = append(people, "<!subteam^"+id+">")
		default:
			people = append(people, "<@"+id+">")
		}
	}
	if len(people) > 0 {
		content := object{"type": "mrkdwn", "text": strings.Join(people, " ")}
		blocks = append(blocks, object{"type": "section", "text": content})
	}
	title, _ := d.titleAndBody()
	return encode(object{
		"text": slackEscaper.Replace(title), "blocks": blocks,
		"mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
	})
}
