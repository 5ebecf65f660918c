package notify

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/phrase"
)

// Feishu returns a channel that posts to a custom bot of Feishu or Lark. Leave the secret empty if the
// bot does not require a signature. The channel mentions people by open ID or user ID.
// A bot cannot mention an email address. The message is then sent without that mention, and an error says so.
func Feishu(url, secret string, options ...Option) (*Channel, error) {
	const maxBody, tooFast, tooFastOrBad = 20_000, 11232, 9499
	replies := codes{field: "code", textField: "msg", temporary: []int{tooFast}, doubtful: []int{tooFastOrBad}}
	secret = strings.TrimSpace(secret)
	return newChannel(phrase.Word("channel|Feishu"), options, func(c config) (service, error) {
		u, err := parseURL(url)
		if err != nil {
			return service{}, err
		}
		body := func(d draft) []byte {
			fields := object{"msg_type": "interactive", "card": feishuCard(d)}
			if secret != "" {
				now := strconv.FormatInt(c.now().Unix(), 10)
				fields["timestamp"] = now
				fields["sign"] = sign([]byte(now+"\n"+secret), "")
			}
			return encode(fields)
		}
		return service{
			rates: []rate{{100, time.Minute}, {5, time.Second}}, secrets: secretsOf(u, secret), checkTo: checkMentions,
			fits: func(d draft) bool { return len(body(d)) <= maxBody },
			attempt: func(ctx context.Context, d draft) error {
				r, err := c.postJSON(ctx, u, nil, body(d))
				if err != nil {
					return err
				}
				if err := replies.check(r); err != nil {
					return err
				}
				if _, addresses := feishuPeople(d.To); len(addresses) > 0 {
					const problem = "%q could not be mentioned; give an open ID or a user ID, not an email address"
					return progress{delivered: true, refused: phrase.Errorf(problem, addresses)}
				}
				return nil
			},
		}, nil
	})
}

// feishuPeople separates email addresses from IDs, because one address makes the service refuse the whole card.
func feishuPeople(people []string) (ids, addresses []string) {
	for _, person := range people {
		if strings.Contains(person, "@") {
			addresses = append(addresses, person)
		} else {
			ids = append(ids, person)
		}
	}
	return ids, addresses
}

// feishuCard puts the text in plain_text elements, where <at …> is not treated as a mention.
func feishuCard(d draft) object {
	title, body := d.titleAndBody()
	elements := []object{{"tag": "div", "text": object{"tag": "plain_text", "content": cmp.Or(body, title)}}}
	if ids, _ := feishuPeople(d.To); len(ids) > 0 {
		people := "<at id=" + strings.Join(ids, "></at> <at id=") + "></at>"
		elements = append(elements, object{"tag": "div", "text": object{"tag": "lark_md", "content": people}})
	}
	colors := map[dq.Status]string{dq.StatusPassed: "green", dq.StatusWarned: "orange"}
	color := cmp.Or(colors[d.Status], "red")
	header := object{"title": object{"tag": "plain_text", "content": title}, "template": color}
	return object{"header": header, "elements": elements}
}
