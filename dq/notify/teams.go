package notify

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Teams returns a channel that posts an Adaptive Card to a Workflows webhook of Microsoft Teams. It
// mentions people by user principal name or Microsoft Entra object ID. A card cannot mention [Everyone].
//
// A workflow accepts a request before it posts the card. If posting fails, only its run history shows that.
func Teams(url string, options ...Option) (*Channel, error) {
	const maxBody = 20_000 // the limit is about 28 KB, but that includes what the service adds
	return newChannel(phrase.Plain("Teams"), options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		return service{
			// The longer window is the limit of the bot that posts for a workflow.
			rates: []rate{{25, 5 * time.Minute}, {4, time.Second}}, secrets: secretsOf(u), checkTo: checkTeamsUsers,
			fits: func(d draft) bool { return len(teamsBody(d)) <= maxBody },
			attempt: func(ctx context.Context, d draft) error {
				r, err := c.postJSON(ctx, u, nil, teamsBody(d))
				text := strings.TrimSpace(string(r.body))
				// A 200 with a body comes from something else, such as a proxy's login page.
				if err != nil || r.status == http.StatusAccepted || (r.successful() && text == "") {
					return err
				}
				return r.refusal(phrase.Plain(text), false)
			},
		}, nil
	})
}

var teamsUser = regexp.MustCompile(`^([\w.'+#-]+@[\w.-]+|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$`)

func checkTeamsUsers(people []string) error {
	for _, person := range people {
		if !teamsUser.MatchString(person) {
			fix := phrase.Word("give one person's user principal name, such as ann@example.com, or object ID")
			return phrase.Errorf("%q cannot be mentioned; %s", person, fix)
		}
	}
	return nil
}

func teamsBody(d draft) []byte {
	body := teamsText(d)
	var tags []string
	entities := []object{}
	for _, person := range d.To {
		tag := "<at>" + person + "</at>"
		tags = append(tags, tag)
		mentioned := object{"id": person, "name": person}
		entities = append(entities, object{"type": "mention", "text": tag, "mentioned": mentioned})
	}
	if len(tags) > 0 {
		body = append(body, object{"type": "TextBlock", "text": strings.Join(tags, " "), "wrap": true})
	}
	card := object{
		"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
		"body": body, "msteams": object{"width": "Full", "entities": entities},
	}
	if link := sharedURL(d.Findings); isLink(link) {
		title := d.wording.shown.Sprintf("Open the run")
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": title, "url": link}}
	}
	attachment := object{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil, "content": card}
	return encode(object{"type": "message", "attachments": []object{attachment}})
}

// teamsEscaper breaks mention tags and the date and time functions, which have no escape.
var teamsEscaper = strings.NewReplacer("<at>", "＜at>", "{{DATE(", "{ {DATE(", "{{TIME(", "{ {TIME(")

// teamsText puts each line in a TextRun, because a TextBlock would read it as Markdown.
func teamsText(d draft) (blocks []object) {
	startsParagraph := true
	for line := range strings.SplitSeq(teamsEscaper.Replace(d.text), "\n") {
		if strings.TrimSpace(line) == "" {
			startsParagraph = true
			continue
		}
		run := object{"type": "TextRun", "text": line}
		if len(blocks) == 0 {
			run["weight"] = "Bolder"
		}
		block := object{"type": "RichTextBlock", "inlines": []object{run}}
		if !startsParagraph {
			block["spacing"] = "None"
		}
		blocks = append(blocks, block)
		startsParagraph = false
	}
	return blocks
}

// sharedURL returns the URL of the findings if they all have the same one. In a digest, they do not.
func sharedURL(findings []Finding) string {
	if len(findings) == 0 || slices.ContainsFunc(findings, func(f Finding) bool { return f.URL != findings[0].URL }) {
		return ""
	}
	return findings[0].URL
}
