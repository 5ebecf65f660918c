package notify

import (
	"context"
	"net/http"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/assay/assay/internal/phrase"
)

// Slack returns a channel that posts to an incoming webhook. It mentions members (U…) and user groups (S…) by ID.
func Slack(url string, options ...Option) (*Channel, error) {
	return newChannel(phrase.Plain("Slack"), options, func(c config) (service, error) {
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
				return r.refusal(phrase.Plain(text), false)
			},
		}, nil
	})
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackSections returns a section for each paragraph, and reports whether it had to cut any.
func slackSections(d draft) (sections []string, anyCut bool) {
	for paragraph := range strings.SplitSeq(slackEscaper.Replace(d.text), "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			section := cutSection(paragraph)
			anyCut = anyCut || section != paragraph
			sections = append(sections, section)
		}
	}
	return sections, anyCut
}

// cutSection truncates escaped text to the size of a section. It splits no character and no escape.
func cutSection(text string) string {
	const maxSection = 3000
	units := utf16.Encode([]rune(text))
	if len(units) <= maxSection {
		return text
	}
	text = string(utf16.Decode(units[:maxSection-1]))
	text = strings.TrimSuffix(text, "\uFFFD") // half of a surrogate pair decodes to this
	if i := strings.LastIndex(text, "&"); i > strings.LastIndex(text, ";") {
		text = text[:i]
	}
	return text + "…"
}

func fitsSlack(d draft) bool {
	const maxBlocks, maxTotal = 50, 40_000
	sections, anyCut := slackSections(d)
	// A template can put many findings in one paragraph. A cut there would lose some without counting them.
	shared := len(sections)-min(d.Omitted, 1) < len(d.Findings)
	if anyCut && shared {
		return false
	}
	return len(sections) < maxBlocks && len(slackBody(d)) <= maxTotal // one block is kept for mentions
}

func slackBody(d draft) []byte {
	var blocks []object
	sections, _ := slackSections(d)
	for _, text := range sections {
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
